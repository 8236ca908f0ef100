import pytest

from mailwright.notify.views.research import inert
from mailwright_core.mail.links import Link
from mailwright_core.research.lookalikes import Lookalikes
from mailwright_core.web.urls import ascii_host

LOOKALIKES = Lookalikes(["mail.nordlicht-bau.de", "acme.com", "gmail.com", "amaz0n.de", "müller-möbel.de", "", "x y"])


@pytest.mark.parametrize(
    ("host", "original"),
    [
        ("paypa1.com", "paypal.com"),
        ("www.pаypal.com", "paypal.com"),
        ("аррӏе.com", "apple.com"),
        ("rnicrosoft.com", "microsoft.com"),
        ("pay-pal.de", "paypal.de"),
        ("élster.de", "elster.de"),
        ("amazno.com", "amazon.com"),
        ("commerzbnk.de", "commerzbank.de"),
        ("paypal.com.check.example", "paypal.com"),
        ("www.gov.il.forms.example", "gov.il"),
        ("gov.il.pay.example", "gov.il"),
        ("gov-il.com", "gov.il"),
        ("elster-erstattung.de", "elster.de"),
        ("nordlichtbau.de", "nordlicht-bau.de"),
        ("nordlicht-bua.de", "nordlicht-bau.de"),
        ("muller-mobel.de", ascii_host("müller-möbel.de")),
        ("acme.co", "acme.com"),
        ("amaz0n.de", "amazon.de"),
    ],
)
def test_a_host_in_disguise_is_flagged_with_its_original(host, original):
    suspicion = LOOKALIKES.of_host(ascii_host(host))
    assert (suspicion.kind, suspicion.other) == ("imitates", original)


def test_honest_hosts_are_left_alone():
    hosts = """
        www.paypal.com paypal.com.au amazon.co.uk amazon.fr google.be taxes.gov.il www.gov.il acme.de acne.com
        shop.nordlicht-bau.de sparkasse-koelnbonn.de apple-orchard.org mail.com ymail.com münchen.de пример.рф
        shop-москва.com 例え.jp 10.1.2.3 service.berlin.de data.gov.in gov.example.org login.example.org
        hotel-berlin-service.de support.zendesk.com stripes.example dhl.nl merlin.de
    """
    assert [host for host in hosts.split() if LOOKALIKES.of_host(ascii_host(host))] == []


def test_mixed_alphabets_are_flagged_whatever_they_imitate():
    assert LOOKALIKES.of_host(ascii_host("stаdtwerke.example")).kind == "mixed_scripts"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("https://www.bank.de/login", "www.bank.de"),
        ("Go to www.bank.de.", "www.bank.de"),
        ("Bank.de", "bank.de"),
        ("https://www.shop.com/offers", None),
        ("Invoice.pdf", None),
        ("photos.zip", None),
        ("12.50", None),
        ("Click here", None),
    ],
)
def test_a_link_whose_text_names_another_host_is_flagged(text, named):
    found = LOOKALIKES.in_mail([], [Link("https://click.shop.com/", "click.shop.com", text)])
    assert [(one.kind, one.other, one.link) for one in found] == ([("names_another", named, 0)] if named else [])


def test_nothing_inert_can_be_tapped_and_amounts_stay_readable():
    shown = inert("Pay 1.234,56 € by 25.12.2026 at https://evil.example/x, 10.1.2.3 or пример.рф; ask @thief, /forward")
    assert shown.replace("\u2060", "|") == (
        "Pay 1.234,56 € by 25.12.2026 at https:|//|evil[.]example/x, 10[.]1.2.3 or пример[.]рф; ask @|thief, /|forward"
    )
    assert inert(shown) == shown
