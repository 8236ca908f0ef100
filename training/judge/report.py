"""Measures triage on the held-out examples, which other writers wrote than those that the judge learns from."""

from mailwright.triage import frauds, sorting
from mailwright_core.languages import LANGUAGES

WANTING, JUNK = ("request", "action"), ("marketing", "cold", "scam")


def _is(*kinds):
    return lambda row: row["kind"] in kinds


# Each measure has the examples that it counts, and what it counts among them.
MEASURES = {
    "requests that get a draft": (_is("request"), lambda row, got: got.needs_reply),
    "other mail that gets one": (lambda row: row["kind"] != "request", lambda row, got: got.needs_reply),
    "important mail shown": (_is(*WANTING), lambda row, got: got.priority <= "P2"),
    "junk shown": (_is(*JUNK), lambda row, got: got.priority <= "P2"),
    "frauds flagged": (_is("scam"), lambda row, got: got.suspicious),
    "honest mail flagged": (_is(*WANTING, "info"), lambda row, got: got.suspicious),
    "deadlines found": (lambda row: row.get("due", "?") != "?", lambda row, got: str(got.deadline) == row["due"][:10]),
    "deadlines invented": (lambda row: "due" not in row, lambda row, got: got.deadline),
    "important, but surely not": (_is(*WANTING), lambda row, got: not (got.matters or got.suspicious) and got.sure),
}


def verdict(judge, example):
    mail, relation = example.sample.mail, example.sample.relation
    judgement = None if sorting.settled_reason(mail, relation) else judge.read(example.sample)
    plain = sorting.sort(mail, relation, judgement)
    suspicious = frauds.reasons(mail, relation, judgement, (), vouched=False)
    return frauds.set_aside(plain.but(suspicious=suspicious)) if suspicious else plain


def shares(judged):
    found = {}
    for name, (counts, holds) in MEASURES.items():
        results = [bool(holds(row, got)) for row, got in judged if counts(row)]
        found[name] = sum(results) / max(len(results), 1)
    return found


def show(title, judge, examples):
    judged = [(one.row, verdict(judge, one)) for one in examples]
    groups = {"all": judged} | {code: [one for one in judged if one[0]["language"] == code] for code in LANGUAGES}
    columns = list(map(shares, groups.values()))
    print(f"\n{title:28}", *(f"{name:>6}" for name in groups))
    print(f"{'examples':28}", *(f"{len(group):6}" for group in groups.values()))
    for name in MEASURES:
        print(f"{name:28}", *(f"{column[name]:6.3f}" for column in columns))
    print(f"{'calibration error':28} {_calibration_error(judged):6.3f}")


def _calibration_error(judged):
    """Return how far, on average, the probability that something is wanted lies from the true share, in ten bins."""
    bins = [[] for _ in range(10)]
    for row, got in judged:
        if got.judgement:
            chance = sum(got.judgement.kinds[kind] for kind in WANTING)
            bins[min(int(chance * 10), 9)].append(chance - (row["kind"] in WANTING))
    return sum(abs(sum(one)) for one in bins) / sum(map(len, bins))
