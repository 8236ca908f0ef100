"""One search: gather candidates by keywords and by meaning, then measure each of them both ways."""

import math
from collections import defaultdict

from mailwright_core.index import keywords
from mailwright_core.index.documents import Hit
from mailwright_core.index.ranking import rank
from mailwright_core.index.stores.interface import Store

_CANDIDATES = 40
# Several of the nearest passages tend to come from one message.
_PASSAGES_A_CANDIDATE = 2


def search(
    store: Store, owner: str, query: str, vector: list[float] | None, limit: int, without: list[str]
) -> list[Hit]:
    messages = store.count(owner)
    depth = min(max(limit, _CANDIDATES), messages)
    if not depth:
        return []
    votes = keywords.of_query(query)
    rarities = dict(zip(votes, store.rarity(owner, list(votes)), strict=True))
    weights = {term: votes[term] * (rarities[term] or math.log(2 * messages + 2)) for term in votes}
    known = [term for term in votes if rarities[term]]

    candidates = store.by_keywords(owner, known, [votes[term] for term in known], depth, without) if known else []
    similarities: dict[str, dict[int, float]] = defaultdict(dict)
    if vector:
        nearest = store.by_vector(owner, vector, depth * _PASSAGES_A_CANDIDATE, without)
        candidates = list(dict.fromkeys(candidates + [each["message"] for each in nearest]))
        for each in store.similarities(owner, vector, candidates) if candidates else []:
            similarities[each["message"]][each["passage"]] = each["similarity"]
    return rank(weights, store.keywords_of(owner, candidates, known), similarities)[:limit]
