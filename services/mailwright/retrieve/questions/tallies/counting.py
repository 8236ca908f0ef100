"""Works out a count or a sum from the database. Neither the index, the cache nor a model has a part in it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, timedelta, tzinfo

from mailwright.retrieve.questions import topics
from mailwright.retrieve.questions.tallies import bills, charges, doubts
from mailwright.retrieve.questions.tallies.bills import Bill
from mailwright.retrieve.questions.tallies.charges import Charge
from mailwright_core.db.database import Tx
from mailwright_core.inbox import verdicts
from mailwright_core.inbox.verdict import Verdict
from mailwright_core.messages.messages import Message
from mailwright_core.questions import matching_mail
from mailwright_core.questions.tally import Tally, TallyItem, TallyRequest

_NEWEST = 50
_NEWSLETTER = '"automated":"newsletter"'


def tally(tx: Tx, owner: str, request: TallyRequest, zone: tzinfo) -> Tally:
    narrowing, kind = request.narrowing, request.kind or "mail"
    is_money = request.measure == "sum" or kind not in ("mail", "newsletter")
    if not is_money and kind == "mail" and not request.topics:
        newest = matching_mail.newest(tx, owner, narrowing, zone, _NEWEST)
        items = tuple(TallyItem(message=one) for one in newest)
        return Tally(request=request, count=matching_mail.count(tx, owner, narrowing, zone), items=items)

    first = narrowing.days[0] if narrowing.days else date.min
    marks: list[Collection[str]] = [topics.marks(request.topics)] if request.topics else []
    if is_money:
        marks.append(bills.marks())
        # January's reminder may be about December's invoice.
        if narrowing.days and first > date.min + charges.LONGEST_WAIT:
            narrowing = narrowing.model_copy(update={"days": (first - charges.LONGEST_WAIT, narrowing.days[1])})
    elif kind == "newsletter":
        marks.append([_NEWSLETTER])
    scan = matching_mail.scan(tx, owner, narrowing, zone, marks)
    stopped = scan.stopped_at.astimezone(zone).date() if scan.stopped_at else None
    read_from = stopped + timedelta(days=1) if stopped and stopped >= first else None
    found = [one for one in scan.messages if not request.topics or topics.is_about(one.mail, request.topics)]
    recent = {one.id for one in found if one.date.astimezone(zone).date() >= (read_from or first)}
    if is_money:
        counted = _of_bills(tx, owner, request, found, recent)
    else:
        items = tuple(TallyItem(message=one.id) for one in found if one.id in recent)
        counted = Tally(request=request, count=len(items), items=items[:_NEWEST])
    return counted.model_copy(update={"read_from": read_from})


def _of_bills(tx: Tx, owner: str, request: TallyRequest, found: Sequence[Message], recent: Collection[str]) -> Tally:
    """Count the charges whose first mail is among `recent`."""
    judged: Mapping[str, Verdict] = verdicts.of_many(tx, [one.id for one in found])
    read = [bill for one in found if (bill := bills.read(one, judged.get(one.id)))]
    doubted = doubts.about(tx, owner, [one.message for one in read], judged)
    honest = [one for one in read if one.message.id not in doubted]
    if request.kind == "reminder" and request.measure == "count":
        every = [Charge([one]) for one in honest if one.role == "reminder"]
    else:
        every = charges.of(honest)
    timely = [one for one in every if one.bills[0].message.id in recent]
    refunds = [one for one in timely if one.main.role == "credit"]
    asked = refunds if request.kind == "refund" else [one for one in timely if _is_of_kind(one, request)]

    def counts(charge: Charge) -> bool:
        return charge.main.doubt is None or (request.measure == "count" and charge.main.doubt != "cancelled")

    beside = refunds if request.measure == "sum" and request.kind != "refund" else []
    counted = [one for one in asked if counts(one)]
    unsure = (TallyItem(message=one.main.message.id, doubt=one.main.doubt) for one in asked + beside if not counts(one))
    suspects = (one.message.id for one in read if one.message.id in doubted and one.message.id in recent)
    return Tally(
        request=request,
        count=len(counted),
        items=tuple(_item(one.main) for one in counted),
        credits=tuple(_item(one.main) for one in beside if counts(one)),
        left_out=(*unsure, *(TallyItem(message=one, doubt=doubted[one]) for one in suspects)),
        repeats=sum(len(one.bills) - 1 for one in counted),
    )


def _is_of_kind(charge: Charge, request: TallyRequest) -> bool:
    is_order = any(one.role == "order" or "order" in one.numbers for one in charge.bills)
    return charge.main.role != "credit" and (is_order or request.kind != "order")


def _item(bill: Bill) -> TallyItem:
    amount, currency = bill.amount or (None, "")
    return TallyItem(message=bill.message.id, amount=amount, currency=currency)
