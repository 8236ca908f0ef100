"""A mail arrives, a draft reaches Telegram, one tap sends it: in one process, over the servers, and with Gmail."""

import subprocess
from dataclasses import dataclass
from typing import Any

import pytest

from mailwright.app.wiring import SERVICES
from mailwright_core.index.index import open_index
from mailwright_core.settings import model_folder
from tests.acceptance.conftest import MAILWRIGHT
from tests.support.letters import letter, read, text_of
from tests.support.phone import Phone
from tests.support.waiting import eventually

# Seven processes take their time to start on two cores, and a killed one's leases have to run out.
PATIENCE = 150


@dataclass
class Provider:
    mailbox: Any
    sent: list
    sent_folder: str
    secret: str


def imap(request, mailwright):
    mailbox, smtp = request.getfixturevalue("dovecot").account(), request.getfixturevalue("smtp")
    mailbox.deliver(letter("The key to the new office is with the porter.", to=mailbox.address, subject="Key"))
    mailwright.env["SSL_CERT_FILE"] = str(request.getfixturevalue("ca_file"))
    smtp.allow(mailbox.address, mailbox.password)
    servers = ("--imap", mailbox.tls_url, "--smtp", smtp.tls_url)
    mailwright("account", "add", mailbox.address, *servers, "--password-stdin", stdin=mailbox.password)
    return Provider(mailbox, smtp.received, "Sent", mailbox.password)


def gmail_api(request, mailwright):
    gmail = request.getfixturevalue("gmail")
    gmail.deliver(letter("The key to the new office is with the porter.", to=gmail.address, subject="Key"))
    mailwright.set(gmail_url=gmail.url)
    client = gmail.oauth.client_file(request.getfixturevalue("tmp_path"))
    # The second time, nothing but the address is needed to sign in anew.
    for options in (["--google-client", client], []):
        command = [MAILWRIGHT, "account", "add", gmail.address, *options]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=mailwright.env, **pipes) as adding:
            link = next(line.strip() for line in adding.stderr if line.startswith("http"))
            _, complaints = adding.communicate(f"{gmail.oauth.agree(link)}\n")
        assert adding.returncode == 0, complaints
    return Provider(gmail, gmail.sent, "SENT", "refresh_token")


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    ("shape", "connect"), [("one process", imap), ("separate processes", imap), ("one process", gmail_api)]
)
def test_mail_becomes_a_card_and_the_edited_reply_arrives_exactly_once(shape, connect, request, mailwright, telegram):
    open_index(mailwright.home / "unused", model_folder()).prepare_encoder()
    mailwright.set(telegram_token=telegram.token, telegram_url=telegram.url, undo_seconds=1, log_level="debug")
    processes = [()]
    if shape == "separate processes":
        servers = {"database_url": "postgres_url", "broker_url": "rabbitmq_url"}
        mailwright.set(secret_key="a key that only the tests use")
        mailwright.set(**{setting: request.getfixturevalue(fixture) for setting, fixture in servers.items()})
        processes = [(service,) for service in SERVICES]
    provider, phone = connect(request, mailwright), Phone(telegram.user(1001))
    mailbox = provider.mailbox
    [invitation] = mailwright.json("pair")
    assert invitation["link"] == f"https://t.me/{telegram.username}?start={invitation['code']}"
    for services in processes:
        mailwright.start(*services)
    phone.user.say(f"/start {invitation['code']}")
    assert "keywords only" not in phone.sees("is indexed", seconds=PATIENCE).text

    asked = letter("Hello Olga,\n\nWho has the key to the new office?\n\nAnna", to=mailbox.address, subject="Zebra")
    mailbox.deliver(asked)
    first = phone.sees("Who has the key", "Edit", PATIENCE)
    assert "is with the porter" in phone.details(first)
    edited = phone.type("The quokka has it.", to=phone.prompted(first, "Edit"))
    for data in [edited.buttons["Send"]] * 2:
        phone.user.press_data(edited, data)
    phone.settled(edited, "Sent")
    eventually(lambda: mailbox.messages(provider.sent_folder))
    assert mailwright.json("search", "porter")[0]["hits"][0]["subject"] == "Key"

    mailwright.kill()
    mailbox.deliver(letter("Can you come on Monday?", sender="bo@example.net", to=mailbox.address))
    for services in processes:
        mailwright.start(*services)
    phone.sees("Can you come on Monday?", "Edit", PATIENCE)
    [status] = mailwright.json("status")
    mailwright.stop()

    [sent] = provider.sent
    assert (text_of(sent.raw), sent.recipients) == ("The quokka has it.", ["anna@example.net"])
    assert read(sent.raw)["In-Reply-To"] == read(sent.raw)["References"] == read(asked)["Message-ID"]
    assert read(sent.raw)["Subject"] == "Re: Zebra"
    assert len(mailbox.messages(provider.sent_folder)) == 1
    assert len(phone.showing("Can you come on Monday?")) == 1
    assert (status["parked"], status["drafts"]) == ([], {"pending": 1})
    assert [refusal for refusal in telegram.refusals if refusal.status != 409] == []

    for private in ("Zebra", "quokka", "anna@", mailbox.address, provider.secret, telegram.token):
        assert private not in mailwright.logged()
    stored = b"".join(path.read_bytes() for path in mailwright.home.glob("mailwright.db*"))
    assert provider.secret.encode() not in stored
    assert mailwright.logged().count('"stopping"') == len(processes)
