"""The draft that needs no model: a frame, the owner's own earlier answer if there is one, and a gap for the rest."""

from mailwright.compose import asks, reference
from mailwright.compose.brief import Brief
from mailwright.compose.earlier_answer import earlier_answer
from mailwright.compose.frame import Frame, frame_for
from mailwright.compose.words import by_language
from mailwright_core import gaps
from mailwright_core.privacy import without_secrets
from mailwright_core.reply import Caution, Tone, Wording
from mailwright_core.wrapping import first_line

_MOST_GAPS = 5
_GAP_WIDTH = 200


def outline(brief: Brief, tone: Tone) -> tuple[Wording, tuple[Caution, ...]]:
    words = by_language().get(brief.language)
    questions = asks.to_answer(brief)
    if words is None:
        frame, short_answers = Frame(), {}
        paragraphs = _gaps(questions or [by_language()["en"].your_reply])
        cautions = [Caution(kind="no_phrases", detail=brief.language)]
    else:
        frame = frame_for(brief, tone, words)
        short_answers = {
            kind: reference.cited(frame.around(text), brief) for kind, text in words.tones[tone].short_answers.items()
        }
        paragraphs, cautions = _gaps(questions or [words.your_reply]), []
        if earlier := earlier_answer(brief, questions, words.reuse):
            paragraphs = [earlier.text, *_gaps([each for each in questions if each not in earlier.settles])]
            cautions = [Caution(kind="earlier_answer", detail=earlier.written_to.name or earlier.written_to.address)]
    wording = Wording(
        body=reference.cited(frame.around("\n\n".join(paragraphs)), brief),
        author="outline",
        language=brief.language,
        tone=tone,
        gist=without_secrets(brief.gist),
        short_answers=short_answers,
    )
    return wording, tuple(cautions)


def _gaps(questions: list[str]) -> list[str]:
    """Where there are too many, questions go before requests; the sender's order stays."""
    kept = sorted(questions, key=lambda question: "?" not in question)[:_MOST_GAPS]
    return [gaps.mark(first_line(question, _GAP_WIDTH)) for question in sorted(kept, key=questions.index)]
