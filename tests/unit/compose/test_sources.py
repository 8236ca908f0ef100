import pytest

from mailwright.compose import sources
from mailwright.compose.brief import Letter, Related
from mailwright_core.store.contexts import Context, Match
from tests.unit.compose.letters import PRIYA, TOM, brief, mail

ASKED = mail("Hi Mira,\n\nIs the cobalt glaze safe for food?\n\nThanks,\nTom")
ON_THE_MATTER = "The cobalt glaze has passed its test."


def is_shown(other, similarity, overlap):
    related = Related(Letter("other", other, own=False), other.new_text, similarity, overlap, None)
    match = Match(message="other", start=0, end=9, similarity=similarity, overlap=overlap, answer=None)
    (source,) = sources.of(brief(ASKED, related=[related]), Context(related=[match]))
    return source.passage is not None


@pytest.mark.parametrize(
    ("other", "similarity", "overlap", "shown"),
    [
        (mail(ON_THE_MATTER, PRIYA), 0.7, 0.3, True),
        (mail(ON_THE_MATTER, PRIYA), None, 0.3, True),
        (mail(ON_THE_MATTER, PRIYA), 0.6, 0.15, False),
        (mail(ON_THE_MATTER, TOM), 0.6, 0.15, True),
        (mail(ON_THE_MATTER, PRIYA, automated="newsletter"), 0.7, 0.3, False),
        (mail("Hi Mira,\n\nCould you quote for forty cups?\n\nThanks", PRIYA), 0.7, 0.3, False),
        (mail("Die Kobaltglasur ist lebensmittelecht.", PRIYA, language="de"), 0.7, 0.0, True),
        (mail("Der Markt beginnt um neun.", PRIYA, language="de"), 0.45, 0.0, False),
    ],
)
def test_card_shows_only_mail_that_is_near_in_meaning_and_in_words(other, similarity, overlap, shown):
    assert is_shown(other, similarity, overlap) == shown
