"""Recognises mail that a program sent, to which nobody expects an answer."""

import re
from collections.abc import Iterable

from mailwright_core.mail import renaming
from mailwright_core.mail.headers import Headers
from mailwright_core.mail.invitations.invitation import Invitation
from mailwright_core.mail.message import Automated
from mailwright_core.mail.mime import Part
from mailwright_core.mail.receipts import is_receipt
from mailwright_core.mail.subjects import is_forward, is_reply
from mailwright_core.text.words import any_of

_DAEMON = re.compile(r"mail(?:er)?[-_. ]?daemon|^post[-_]?master\b|mail delivery (?:sub)?system", re.IGNORECASE)
_LIST_SERVER = re.compile(r"\bowner-|-(?:owner|admin|bounces|request)@")
_NO_REPLY = re.compile(rf"(?:^|[-_.+]){any_of('automated.senders')}(?:[-_.+\d][^@]*+)?@")
_NEWS_SENDER = re.compile(rf"(?:^|[-_.+]){any_of('automated.newsletter_senders')}[-_.+@]")
_BOUNCE_SUBJECT = re.compile(rf"\W*+{any_of('automated.bounce_subject')}")
_BOUNCE_TEXT = re.compile(any_of("automated.bounce_text"))
_DELAY_TEXT = re.compile(any_of("automated.delay_text"))
_AWAY_SUBJECT = re.compile(rf"\W*+{any_of('automated.auto_reply_subject')}")
_MACHINE_TEXT = re.compile(any_of("automated.notification_text"))
_UNSUBSCRIBE_TEXT = re.compile(any_of("automated.newsletter_text"))
_ID_FIELDS = (*renaming.FIELDS, "Message-ID")
"""The id that the author gave a message comes before the one that a server put in its place."""
_QUOTED_IDS = [re.compile(rf"(?im)^[> ]*+{field}:\s{{0,20}}<([^<>\s]{{1,500}})>") for field in _ID_FIELDS]

_AUTO_REPLY_FIELDS = ("X-Autoreply", "X-Autorespond", "X-Autoresponder", "X-Vacation")
_DISCUSSION_FIELDS = ("Mailing-List", "X-Mailing-List", "X-BeenThere", "X-Mailman-Version", "X-Loop", "X-List")
_CAMPAIGN_FIELDS = ("List-Unsubscribe", "X-Campaign", "X-CampaignID", "X-Campaign-ID", "X-MC-User")
_EXCERPT = 2000


def kind_of(message: Part, headers: Headers, written: str, events: Iterable[Invitation]) -> Automated | None:
    """Return the kind of automated mail, or None for a person's. `written` is the text with footers, unquoted."""
    subject, opening = headers.text("Subject").lower(), _flat(written[:_EXCERPT])
    sender = next(iter(headers.addresses("From")), None)
    address = sender.address if sender else ""
    submitted = headers.text("Auto-Submitted").lower().partition(";")[0].strip()
    precedence = (headers.text("Precedence") or headers.text("X-Precedence")).lower()
    has_no_sender = "<>" in (headers.text("Return-Path"), headers.text("From"))
    unanswerable = has_no_sender or bool(_NO_REPLY.search(address))
    declared = submitted not in ("", "no")

    if report := _report_type(message):
        return "bounce" if "delivery-status" in report else "notification"
    if _DAEMON.search(str(sender and sender.name)) or _DAEMON.search(address) or "X-Failed-Recipients" in headers:
        return "bounce"
    if submitted == "auto-replied" and not _BOUNCE_SUBJECT.match(subject):
        return "auto-reply"
    if precedence == "auto_reply" or _AWAY_SUBJECT.match(subject) or any(f in headers for f in _AUTO_REPLY_FIELDS):
        return "auto-reply"
    hints = sum(map(bool, (unanswerable or declared, _BOUNCE_SUBJECT.match(subject), _BOUNCE_TEXT.search(opening))))
    # A parcel "could not be delivered" too. A bounce has no sender (RFC 5321 §4.5.5), or names an address or a message.
    if hints >= 2 and (has_no_sender or "@" in subject + written or bounced_id(message, headers, written)):
        return "bounce"
    if not is_forward(subject) and is_receipt(str(sender or ""), subject, written):
        return "auto-reply"
    # Whoever declines may add a question, and then waits for the answer.
    if declared or (any(one.kind == "reply" for one in events) and "?" not in written):
        return "notification"
    if _through_discussion_list(headers) and not unanswerable:
        return "notification" if _LIST_SERVER.search(address) else None

    conversation = is_reply(subject) or is_forward(subject) or "In-Reply-To" in headers
    ends = f"{opening} {_flat(written[-_EXCERPT:])}"
    if not conversation and (
        any(field in headers for field in _CAMPAIGN_FIELDS)
        or precedence == "bulk"
        or _NEWS_SENDER.search(address)
        or _UNSUBSCRIBE_TEXT.search(ends)
    ):
        return "newsletter"
    return "notification" if unanswerable or (not conversation and _MACHINE_TEXT.search(ends)) else None


def bounced_id(message: Part, headers: Headers, text: str) -> str | None:
    """Return the id of the message that a bounce gives up on; None when it only tells of a delay or a delivery."""
    actions = {part.header.get("Action", "").strip().lower().partition(" ")[0] for part in message.walk()} - {""}
    if actions and not actions & {"failed", "failure", "expired"}:  # RFC 3464 §2.3.3
        return None
    if not actions and _DELAY_TEXT.search(_flat(f"{headers.text('Subject')} {text[:500]}")):
        return None
    for part in message.walk():
        if part is not message and (ids := [one for field in _ID_FIELDS for one in Headers(part.header).ids(field)]):
            return ids[0]
        content = part.content.decode("ascii", "ignore") if part.header.get_content_maintype() == "text" else ""
        if quoted := next(filter(None, (pattern.search(content) for pattern in _QUOTED_IDS)), None):
            return quoted[1] if quoted[1].isprintable() else None
    return next(iter(headers.ids("In-Reply-To") or headers.ids("References")[-1:]), None)


def _report_type(message: Part) -> str:
    """Return the type of a report (RFC 6522). One inside an attached message does not count."""
    if message.content_type == "multipart/report":
        return message.parameter("report-type").lower() or "delivery-status"
    reports = ("message/delivery-status", "message/global-delivery-status", "message/feedback-report")
    parts = message.children if message.header.get_content_maintype() == "multipart" else []
    return next((part.content_type for part in parts if part.content_type in reports), "")


def _through_discussion_list(headers: Headers) -> bool:
    # Members can post to a discussion list; a list for announcements says "List-Post: NO" (RFC 2369 §3.4).
    if "List-Post" in headers:
        return not headers.text("List-Post").upper().startswith("NO")
    by_list_server = _LIST_SERVER.search(headers.text("Sender"))
    return bool(by_list_server) or any(field in headers for field in _DISCUSSION_FIELDS)


def _flat(text: str) -> str:
    return " ".join(text.lower().split())
