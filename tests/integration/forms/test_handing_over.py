from mailwright_core.owners import preferences
from tests.integration.forms.applicant import GERMAN, ISRAELI
from tests.integration.forms.sites import AMT, MISRAD, OUTSIDE, field, form, german, hebrew

WHO = field("שם פרטי", "a") + field("תעודת זהות", "b")


def test_payment_form_is_only_summarised_and_a_captcha_brings_the_values_to_copy(olga, sites):
    olga.is_(ISRAELI)
    payment = sites.serve(f"https://{MISRAD}/agra", hebrew(form(WHO, field("מספר כרטיס אשראי", "c"), button="שליחה")))
    summary = olga.opens(payment, "bank or payment form")
    assert "It asks for: שם פרטי, תעודת זהות, מספר כרטיס אשראי" in summary.text
    assert (payment in summary.text, "אולגה" in summary.text, summary.buttons) == (True, False, {})

    captcha = sites.serve(f"https://{MISRAD}/tor", hebrew(form(WHO, '<div class="h-captcha"></div>', button="שליחה")))
    card = olga.opens(captcha, "The site has a captcha", "Show masked values")
    assert f"{captcha}\n\nTo copy:\n• שם פרטי: אולגה\n• תעודת זהות: ••••23" in card.text
    olga.phone.tap(card, "Show masked values")
    olga.phone.settled(card, "• תעודת זהות: 039337423")
    assert sites.posted == []


def test_plain_card_of_a_notice_offers_its_form(olga, sites):
    olga.is_(GERMAN)
    url = sites.serve(f"https://{AMT}/antrag", german(form(field("Vorname", "vn"))))
    notice = (
        "Sehr geehrte Frau Lind,\n\nfür Ihren Bewohnerparkausweis benötigen wir noch Ihren Antrag. Bitte füllen Sie "
        f"das Formular aus:\n\n{url}\n\nMit freundlichen Grüßen\nIhr Bürgeramt"
    )
    olga.desk.receive(notice, subject="Ihr Bewohnerparkausweis", sender=f"Bürgeramt <no-reply@{AMT}>")
    card = olga.phone.sees("Ihr Bewohnerparkausweis", "Done")
    [offer] = [label for label in card.buttons if "Prepare" in label]
    olga.taps(card, offer, "• Vorname: Olga", "Submit")
    assert (olga.desk.drafts(), sites.posted) == ([], [])


def test_only_an_allowed_domain_is_offered_and_only_while_forms_are_on(olga):
    elsewhere = olga.phone.sees(olga.is_asked(f"https://{OUTSIDE}/form"), "Reject")
    assert not any("Prepare" in label for label in elsewhere.buttons)

    card, offer = olga.offered(f"https://{MISRAD}/tofes")
    olga.desk.write(preferences.change, olga.desk.owner, forms=False)
    assert olga.phone.tap(card, offer) == "That button is out of date."
    assert olga.events("form.requested") == []
