import pytest

from mailwright_core.errors import PermanentError
from mailwright_core.mailboxes.servers import Server, require_https

ADDRESS = "ann@example.org"


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("imaps://mail.example", Server("mail.example", 993, ADDRESS, "tls")),
        ("IMAP://Mail.Example/", Server("mail.example", 143, ADDRESS, "starttls")),
        ("imaps://bob@example.com@mail.example:1993", Server("mail.example", 1993, "bob@example.com", "tls")),
        ("imaps://bob%40example.com@mail.example", Server("mail.example", 993, "bob@example.com", "tls")),
        ("smtp://bob+x@mail.example", Server("mail.example", 587, "bob+x", "starttls")),
        ("smtps://bücher.example", Server("xn--bcher-kva.example", 465, ADDRESS, "tls")),
        ("smtp://localhost:25", Server("localhost", 25, ADDRESS, "none")),
        ("imap://[::1]", Server("::1", 143, ADDRESS, "none")),
        ("imap://127.0.0.1.example", Server("127.0.0.1.example", 143, ADDRESS, "starttls")),
    ],
)
def test_a_url_gives_host_port_user_and_security(url, server):
    assert Server.parse(url, url[:4].lower(), ADDRESS) == server


@pytest.mark.parametrize(
    "url",
    ["", "mail.example", "smtps://mail.example", "imaps://", "imaps://h:port", "imaps://h/INBOX", "imaps://a%0Ab@h"],
)
def test_a_malformed_url_is_refused_with_an_example(url):
    with pytest.raises(PermanentError, match="imaps://user@host:993"):
        Server.parse(url, "imap", ADDRESS)


@pytest.mark.parametrize("password", ["hunter2", "hunter2/x", "hunter2#", "1/hunter2"])
def test_a_password_in_the_url_is_refused_and_not_repeated(password):
    with pytest.raises(PermanentError) as refusal:
        Server.parse(f"imaps://ann:{password}@mail.example", "imap", ADDRESS)
    assert "hunter2" not in str(refusal.value)


def test_tokens_go_unencrypted_only_to_this_machine():
    assert require_https("https://login.example/token")
    assert require_https("http://127.0.0.1:8080/token")
    with pytest.raises(PermanentError):
        require_https("http://login.example/token")
