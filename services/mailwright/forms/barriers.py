"""The forms that are left to the owner."""

from mailwright_core.forms.sheet import Field, Page
from mailwright_core.forms.words import says


def of_page(page: Page, *, captcha: bool = False) -> str | None:
    """Why nothing may be entered here, as a code."""
    labels = [field.label for field in page.fields]
    declared = " ".join(field.autocomplete for field in page.fields)
    headings = [page.title, *(field.section for field in page.fields)]
    if "cc-" in declared or says("field.payment", *labels, *headings) or says("button.payment", page.button):
        return "payment"
    if says("title.payment", page.title):
        return "payment"
    if says("field.medical", *labels) or says("title.medical", *headings):
        return "medical"
    if captcha or says("field.captcha", *labels):
        return "captcha"
    secret = "one-time-code" in declared or any(field.control == "password" for field in page.fields)
    if secret or says("field.login", *labels) or says("title.login", page.title, page.button):
        return "login"
    return "account" if any(map(is_about_an_account, page.fields)) else None


def is_about_an_account(field: Field) -> bool:
    return says("field.account", field.label, field.name, field.section)
