import json
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from mailwright_core.errors import PermanentError
from mailwright_core.mailboxes.interface import LoginRefused
from mailwright_core.mailboxes.oauth import Tokens
from mailwright_core.mailboxes.signin import sign_in_google, sign_in_microsoft


@pytest.fixture
def google(gmail):
    return gmail.oauth


@pytest.fixture
def sign_in(google, tmp_path):
    """Signs in with an owner who, at each prompt, does something with the link and types what that returns."""

    def run(owner):
        links = []
        file = google.client_file(tmp_path)
        return sign_in_google(file, "owner@gmail.com", show=links.append, ask=lambda prompt: owner(*links) or "")

    return run


async def works(secret, provider):
    return await Tokens(secret, None).current() in provider.access_tokens


async def test_a_browser_on_this_machine_completes_the_sign_in(google, sign_in):
    assert await works(sign_in(google.browse), google)


async def test_on_a_server_the_pasted_address_completes_it(google, sign_in):
    assert await works(sign_in(lambda link: f" {google.agree(link)}\n"), google)


async def test_a_wrong_paste_or_an_early_enter_is_asked_for_again(google, sign_in):
    tries = iter([lambda link: "", lambda link: link, lambda link: "пароль", google.agree])
    assert await works(sign_in(lambda link: next(tries)(link)), google)


async def test_without_a_keyboard_the_browser_is_enough(google, sign_in):
    def owner(link):
        google.browse(link)
        raise EOFError

    assert await works(sign_in(owner), google)


def test_the_answer_to_another_sign_in_is_not_taken(sign_in):
    def owner(link):
        [listener] = parse_qs(urlsplit(link).query)["redirect_uri"]
        stale = f"{listener}/?code=old&state=old"
        assert httpx.get(stale).status_code == 404
        return stale

    with pytest.raises(LoginRefused, match="no answer came"):
        sign_in(owner)


def test_declining_is_reported(google, sign_in):
    google.owner_agrees = False
    with pytest.raises(LoginRefused, match="access_denied"):
        sign_in(google.browse)


def test_an_unticked_permission_is_noticed_at_once(google, sign_in):
    google.granted_scope = "openid"
    with pytest.raises(LoginRefused, match="tick the box"):
        sign_in(google.browse)


@pytest.mark.parametrize("content", ["", "[]", '{"web": {}}', '{"installed": {"client_id": "x"}}'])
def test_a_file_that_is_no_desktop_client_is_explained(tmp_path, content):
    (tmp_path / "client.json").write_text(content)
    with pytest.raises(PermanentError, match="Desktop app"):
        sign_in_google(tmp_path / "client.json", "owner@gmail.com", show=pytest.fail, ask=pytest.fail)


@pytest.mark.parametrize("tenant", [None, "contoso.example"])
async def test_microsoft_signs_in_a_public_client(microsoft, tenant):
    microsoft.tenant = tenant or "common"
    secret = sign_in_microsoft(
        microsoft.client_id,
        "owner@outlook.com",
        show=microsoft.browse,
        ask=pytest.fail,
        tenant=tenant,
        authority=microsoft.url,
    )
    assert json.loads(secret)["refresh_token"] in microsoft.refresh_tokens
    assert await works(secret, microsoft)
