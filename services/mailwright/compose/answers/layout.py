"""Lays out an answer for the owner: what was found, in which mail, and what was not searched."""

from collections.abc import Sequence

from mailwright.compose.answers import phrases
from mailwright.compose.answers.excerpts import Excerpt
from mailwright.compose.answers.words import words
from mailwright.compose.answers.writing import WrittenAnswer
from mailwright_core.privacy import without_secrets
from mailwright_core.questions.answer import Answer, Evidence

_SHOWN_PASSAGES = 3
_LONGEST_PASSAGE = 600
_LONGEST_HEADER = 80


def written(language: str, evidence: Evidence, answer: WrittenAnswer, given: Sequence[Excerpt]) -> Answer:
    """Lay out a model's answer. A correction of its sources that it passed over is quoted below."""
    if not answer.text:
        return passages(language, evidence, ())
    warning = words(language, "unsupported", facts=", ".join(answer.unsupported)) if answer.unsupported else ""
    named = [f"• {_heading(language, one)}" for one in answer.sources]
    sources = "\n".join([words(language, "sources"), *named]) if named else ""
    missed = _corrections(answer.sources, given)
    partial = _partial(language, evidence, len(answer.sources))
    paragraphs = [partial, answer.text, warning, *_corrected(language, missed), sources, _limits(language, evidence)]
    return _answer(paragraphs, [*answer.sources, *missed])


def passages(language: str, evidence: Evidence, excerpts: Sequence[Excerpt], model_failure: str = "") -> Answer:
    """Lay out the mail's own words, where no model has written an answer."""
    best = [one for one in excerpts if not one.corrects][:_SHOWN_PASSAGES]
    # A correction may be the best passage of all, so none is left out, nor what it corrects.
    later = [one for one in excerpts if one.corrects]
    best += [one for one in excerpts if one not in best + later and any(c.corrects == one.message.id for c in later)]
    if not best:
        searched_all = not (evidence.coverage.behind or evidence.keywords_only)
        nothing = words(language, "not_found" if searched_all else "not_found_yet")
        return _answer([_partial(language, evidence, 0), nothing, _limits(language, evidence, found=False)], ())
    failure = model_failure and words(language, "model_failed", cause=model_failure)
    opening = f"{failure} {words(language, 'passages_corrected' if later else 'passages')}".strip()
    quoted = [*(_quoted(language, one) for one in best), *_corrected(language, later)]
    partial = _partial(language, evidence, len(best))
    return _answer([partial, opening, *quoted, _limits(language, evidence)], best + later)


def no_search(language: str, evidence: Evidence) -> Answer:
    return Answer(text=words(language, "no_search", cause=evidence.trouble))


def _answer(paragraphs: Sequence[str], sources: Sequence[Excerpt]) -> Answer:
    return Answer(text="\n\n".join(filter(None, paragraphs)), sources=tuple(one.message.id for one in sources))


def _corrections(sources: Sequence[Excerpt], given: Sequence[Excerpt]) -> list[Excerpt]:
    """Return the corrections of the sources, and theirs in turn, that came after the last one among the sources."""
    followed = {one.message.id for one in sources}
    missed: list[Excerpt] = []
    for one in given:
        if one.corrects in followed:
            followed.add(one.message.id)
            missed = [] if one in sources else [*missed, one]
    return missed


def _corrected(language: str, corrections: Sequence[Excerpt]) -> list[str]:
    return [f"{words(language, 'correction')}\n{_quoted(language, one)}" for one in corrections]


def _quoted(language: str, excerpt: Excerpt) -> str:
    return f"{_heading(language, excerpt)}\n{phrases.one_line(excerpt.passage, _LONGEST_PASSAGE)}".strip()


def _partial(language: str, evidence: Evidence, sources: int) -> str:
    """Return the warning that comes first where a few passages could pass for all there are, or for someone's."""
    if evidence.unknown:
        return phrases.unknown(language, evidence.unknown)
    if _is_a_total(evidence):
        return words(language, "few")
    return words(language, "more") if evidence.more and sources > 1 else ""


def _is_a_total(evidence: Evidence) -> bool:
    several = sum(not passage.corrects for passage in evidence.passages) > 1
    return evidence.coverage.total == "yes" or (evidence.coverage.total == "perhaps" and several)


def _heading(language: str, excerpt: Excerpt) -> str:
    message, sender = excerpt.message, excerpt.message.mail.author
    who = words(language, "you") if message.own else phrases.one_line(sender.name or sender.address, _LONGEST_HEADER)
    who = words(language, "quoted_by", who=who) if excerpt.is_quoted else who
    subject = phrases.one_line(without_secrets(message.mail.subject), _LONGEST_HEADER)
    return f"{who}, {phrases.day(language, excerpt.date.date())}: {subject}".removesuffix(": ")


def _limits(language: str, evidence: Evidence, *, found: bool = True) -> str:
    narrowed = ", ".join(
        filter(None, [phrases.whose(language, evidence.narrowing), phrases.when(language, evidence.narrowing)])
    )
    notes = [words(language, "searched", what=narrowed.removesuffix("."))] if narrowed else []
    coverage = evidence.coverage
    if coverage.since and (coverage.too_far or _is_a_total(evidence) or not (found or evidence.narrowing.days)):
        notes.append(words(language, "since", day=phrases.day(language, coverage.since).removesuffix(".")))
    if coverage.behind:
        notes.append(words(language, "behind"))
    return " ".join(notes + [words(language, "keywords_only")] * evidence.keywords_only)
