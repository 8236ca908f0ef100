"""The schema. A change here needs a migration; a test holds the two equal."""

from mailwright_core.store.tables.answers import cache_counts, cache_entries, cache_generations, questions
from mailwright_core.store.tables.attention import agendas, corrections, items, rules, senders, signals
from mailwright_core.store.tables.chores import chores
from mailwright_core.store.tables.columns import metadata
from mailwright_core.store.tables.documents import papers, personal_fields
from mailwright_core.store.tables.forms import form_files, forms, profiles
from mailwright_core.store.tables.mail import (
    accounts,
    addressees,
    departed,
    folders,
    holdings,
    index_versions,
    locations,
    messages,
    originals,
    thread_keys,
)
from mailwright_core.store.tables.people import (
    addresses,
    audit,
    exclusions,
    installation,
    lessons,
    owners,
    pairings,
    preferences,
    spending,
    spent_days,
    tones,
)
from mailwright_core.store.tables.replies import (
    contexts,
    drafts,
    files,
    instructions,
    posts,
    saved_replies,
    updates,
    verdicts,
)
from mailwright_core.store.tables.research import links, research_reports
from mailwright_core.store.tables.work import deliveries, events, leases

__all__ = [
    "accounts",
    "addressees",
    "addresses",
    "agendas",
    "audit",
    "cache_counts",
    "cache_entries",
    "cache_generations",
    "chores",
    "contexts",
    "corrections",
    "deliveries",
    "departed",
    "drafts",
    "events",
    "exclusions",
    "files",
    "folders",
    "form_files",
    "forms",
    "holdings",
    "index_versions",
    "installation",
    "instructions",
    "items",
    "leases",
    "lessons",
    "links",
    "locations",
    "messages",
    "metadata",
    "originals",
    "owners",
    "pairings",
    "papers",
    "personal_fields",
    "posts",
    "preferences",
    "profiles",
    "questions",
    "research_reports",
    "rules",
    "saved_replies",
    "senders",
    "signals",
    "spending",
    "spent_days",
    "thread_keys",
    "tones",
    "updates",
    "verdicts",
]
