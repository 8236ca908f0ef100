"""One search: gather candidates by keywords and by meaning, then measure each of them both ways."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from mailwright_core.index import keywords
from mailwright_core.index.documents import Hit
from mailwright_core.index.ranking import rank
from mailwright_core.index.stores.interface import Store, Within
from mailwright_core.index.terms import mailbox_term

CANDIDATES = 30
# Several of the nearest passages tend to come from one message.
PASSAGES_A_CANDIDATE = 2
# Above BM25's 1, so that the small words of a question do not favour every mail in the question's language.
_RARITY_POWER = 1.5


def search(
    store: Store, owner: str, query: str, encoded: Callable[[], list[float] | None], limit: int, within: Within
) -> list[Hit]:
    messages = store.count(owner)
    depth = min(max(limit, CANDIDATES), messages)
    votes, query_words = keywords.of_query(owner, query)
    floor, *found = store.rarity(owner, [mailbox_term(owner), *votes])
    if not (depth and floor and votes):
        return []
    rarities = {term: rarity for term, rarity in zip(votes, found, strict=True) if rarity}
    shares = _shares(votes, rarities, floor, messages)

    # The store multiplies each weight by its own idea of the term's rarity.
    weights = [shares[term] / rarity for term, rarity in rarities.items()]
    candidates = store.by_keywords(owner, list(rarities), weights, depth, within) if rarities else []
    similarities: dict[str, dict[int, float]] = defaultdict(dict)
    if vector := encoded():
        nearest = store.by_vector(owner, vector, depth * PASSAGES_A_CANDIDATE, within)
        candidates = list(dict.fromkeys(candidates + [each["message"] for each in nearest]))
        for each in store.similarities(owner, vector, candidates) if candidates else []:
            similarities[each["message"]][each["passage"]] = each["similarity"]
    best_first = rank(shares, query_words, store.keywords_of(owner, candidates, list(rarities)), similarities)
    return list(islice(best_first, limit))


def _shares(votes: dict[int, float], rarities: dict[int, float], floor: float, messages: int) -> dict[int, float]:
    """Each term's part of the query, by its IDF in this owner's mail alone.

    Qdrant's IDF is ln((N + 1) / (n + 0.5)) for a term in n of all owners' N messages. The floor is that of a term in
    all of this owner's, so N drops out of their difference.
    """
    least = math.log((messages + 1) / (messages + 0.5))
    unseen = math.log((messages + 1) / 0.5)
    idf = {term: least + max(0.0, rarity - floor) for term, rarity in rarities.items()}
    weights = {term: vote * idf.get(term, unseen) ** _RARITY_POWER for term, vote in votes.items()}
    total = sum(weights.values())
    return {term: weight / total for term, weight in weights.items()}
