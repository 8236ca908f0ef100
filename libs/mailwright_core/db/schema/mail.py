"""Mailboxes and their mail."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from mailwright_core.db.schema.columns import Moment, metadata, own_id, part_of

accounts = Table(
    "accounts",
    metadata,
    own_id(),
    part_of("owner"),
    Column("address", Text, nullable=False),
    Column("connection", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("version", Integer, nullable=False, default=0),
    Column("connected_at", Moment, nullable=False),
    Column("history_since", Moment),
    Column("history_done", Boolean, nullable=False, default=False),
    Column("synced_at", Moment),
    Column("problem", Text),
    Column("problem_reported", Boolean, nullable=False, default=False),
    UniqueConstraint("owner", "address"),
)

folders = Table(
    "folders",
    metadata,
    part_of("account", key=True),
    Column("name", Text, primary_key=True),
    part_of("owner"),
    Column("epoch", Text, nullable=False),
    Column("mark", BigInteger, nullable=False),
    Column("caught_up", Boolean, nullable=False, default=False),
    Column("live_since", Moment),
    Column("backlog", Integer),
)

messages = Table(
    "messages",
    metadata,
    own_id(),
    part_of("owner"),
    Column("fingerprint", Text, nullable=False),
    Column("id_key", Text),
    Column("subject_key", Text),
    Column("thread", Text, nullable=False, index=True),
    Column("sender", Text, nullable=False),
    Column("date", Moment, nullable=False),
    Column("arrived", Moment, nullable=False),
    Column("own", Boolean, nullable=False),
    Column("standing", Text, nullable=False),
    Column("imported", Boolean, nullable=False),
    Column("indexed", Integer, nullable=False, default=0),
    Column("mail", Text, nullable=False),
    UniqueConstraint("owner", "fingerprint"),
    # SQLite takes an owner to have ten rows, and without this would rather read all of theirs than look up a few ids.
    Index(None, "owner", "id"),
    Index(None, "owner", "id_key"),
    Index(None, "owner", "subject_key", "date"),
    Index(None, "owner", "sender", "date"),
    Index(None, "owner", "own", "date"),
    Index(None, "indexed", "date", "owner"),
)

originals = Table(
    "originals",
    metadata,
    part_of("message", key=True),
    part_of("owner"),
    Column("compressed", LargeBinary, nullable=False),
)

# The hashes of live mail that was deleted. If it comes back, it is not announced a second time.
departed = Table("departed", metadata, part_of("owner", key=True), Column("fingerprint", Text, primary_key=True))

addressees = Table(
    "addressees",
    metadata,
    part_of("message", key=True),
    Column("address", Text, primary_key=True),
    part_of("owner"),
    Index(None, "owner", "address"),
)

thread_keys = Table(
    "thread_keys",
    metadata,
    part_of("owner", key=True),
    Column("key", Text, primary_key=True),
    Column("thread", Text, nullable=False, index=True),
)

holdings = Table(
    "holdings",
    metadata,
    part_of("account", key=True),
    part_of("message", key=True, index=True),
    part_of("owner"),
    Column("size", BigInteger, nullable=False),
    Column("provider_thread", Text),
    Column("found_at", Moment),
    Column("first", Boolean, nullable=False, default=False),  # The stored original came from this account.
    Column("inbox", Text),  # For live mail that came to the inbox: "in", and later "left".
)

locations = Table(
    "locations",
    metadata,
    own_id(),
    part_of("owner"),
    part_of("account"),
    Column("folder", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("message", Text, ForeignKey("messages.id", ondelete="SET NULL"), index=True),
    Column("arrived", Moment, nullable=False),
    Column("problem", Text),
    Column("in_inbox", Boolean),  # Like `unread`, as of the last scan, and NULL until it is known.
    Column("unread", Boolean),
    UniqueConstraint("account", "folder", "key"),
)

index_versions = Table(
    "index_versions", metadata, part_of("owner", key=True), Column("version", BigInteger, nullable=False)
)

# Mail that can be found as it is, and is to be read and indexed again because the rules for that have changed.
outdated = Table("outdated", metadata, part_of("message", key=True), part_of("owner"))
