"""Names the features of a mail, of a sentence and of a date, for the linear models."""

import math
from collections.abc import Iterator

from mailwright.triage.judge.sample import Sample
from mailwright_core.classifiers.features import Groups, letters, tokens_of, words
from mailwright_core.text.dates import DateMention

_OPENING, _ENDING = 2500, 600
_AROUND = 80
_DAYS_AHEAD = (-30, -1, 0, 1, 3, 7, 14, 31, 62, 180)


def facts(sample: Sample) -> dict[str, float]:
    """Return what is known of a mail besides its words."""
    mail, relation = sample.mail, sample.relation
    audience = relation.audience(mail)
    return {
        "familiar": relation.familiar,
        "in conversation": relation.in_conversation,
        "copied": audience == "copied",
        "to many": audience in ("broadcast", "list"),
        "newsletter": mail.automated == "newsletter",
        "notification": mail.automated == "notification",
        "asks": bool(mail.asks),
        "question mark": "?" in sample.text,
        "link": "http" in sample.text or "www." in sample.text,
        "many links": sample.text.count("http") >= 4,
        "length": math.log(min(len(sample.whole), _OPENING) + 1) / 6,
    }


def of_mail(sample: Sample) -> Groups:
    whole, sender = sample.whole, sample.mail.author
    tokens = tokens_of(f"{whole[:_OPENING]} {whole[_OPENING:][-_ENDING:]}")
    # Without the domain's ending, which is the same in all examples.
    names = tokens_of(f"{sender.name} {sender.address.rpartition('.')[0]}"[:_AROUND])
    known = (name for name, value in facts(sample).items() if value is True)
    return [
        (1.0, set(letters("", tokens, 2, 5))),
        (0.7, set(words("word", tokens))),
        (0.5, set(letters("from", names, 3, 4))),
        *((0.3, {f"fact {name}"}) for name in known),
    ]


def of_sentence(sample: Sample, number: int) -> Groups:
    sentence = sample.sentences[number]
    tokens = tokens_of(sentence)
    place = "subject" if number == 0 else "last" if number == len(sample.sentences) - 1 else "text"
    shape = {f"in {place}", f"asks {sentence in sample.mail.asks}", f"one of {min(len(sample.sentences), 6)}"}
    return [(1.0, set(letters("", tokens, 2, 5))), (0.7, set(words("word", ["^", *tokens]))), (0.5, shape)]


def of_date(sample: Sample, mention: DateMention) -> Groups:
    whole, number = sample.whole, sample.sentence_at(mention.start)
    before = ["^", "^", "^", *tokens_of(whole[max(0, mention.start - _AROUND) : mention.start])]
    after = [*tokens_of(whole[mention.end : mention.end + _AROUND]), "$", "$"]
    next_to = {f"before {' '.join(before[-count:])}" for count in (1, 2, 3)} | {f"two before {before[-2]}"}
    next_to |= {f"after {' '.join(after[:count])}" for count in (1, 2)} | set(words("date", tokens_of(mention.text)))
    near = {*letters("before", before[-5:], 4, 5), *letters("after", after[:4], 4, 5)}
    sentence = set() if number is None else set(letters("", tokens_of(sample.sentences[number]), 4, 4))
    shape = {*_among_dates(sample, mention), f"form {mention.form}", f"hour {mention.time is not None}"}
    shape |= {f"range {mention.first is not None}", f"in {'signature' if number is None else min(number, 1)}"}
    return [(1.0, next_to), (0.8, near), (0.7, sentence), *((0.4, {one}) for one in shape)]


def _among_dates(sample: Sample, mention: DateMention) -> Iterator[str]:
    today = sample.relation.date.date()
    if mention.day is None:
        yield "no day"
        return
    yield f"ahead {sum((mention.day - today).days > days for days in _DAYS_AHEAD)}"
    coming = sorted({one.day for one in sample.dates if one.day and one.day >= today})
    if mention.day in coming:
        yield f"number {min(coming.index(mention.day), 2)} of {min(len(coming), 3)}"
    yield f"repeated {sum(one.day == mention.day for one in sample.dates) > 1}"
