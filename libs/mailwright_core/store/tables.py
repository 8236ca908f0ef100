"""The schema. A change here needs a migration; a test holds the two equal."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)


class Moment(TypeDecorator[datetime]):
    """A point in time, kept as UTC because SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_uq",
        "ix": "%(table_name)s_%(column_0_N_name)s_ix",
    }
)


def _id() -> Column[str]:
    return Column("id", Text, primary_key=True)


def _part_of(noun: str, *, key: bool = False, index: bool = False) -> Column[str]:
    parent = ForeignKey(f"{noun}s.id", ondelete="CASCADE")
    return Column(noun, Text, parent, nullable=False, primary_key=key, index=index)


installation = Table(
    "installation",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

owners = Table(
    "owners",
    metadata,
    _id(),
    Column("name", Text, nullable=False, unique=True),
    Column("full_name", Text, nullable=False, default=""),
    Column("language", Text),
    Column("signature", Text, nullable=False, default=""),
    Column("postal_address", Text, nullable=False, default=""),
    Column("chat", BigInteger, unique=True),
)

addresses = Table("addresses", metadata, _part_of("owner", key=True), Column("address", Text, primary_key=True))

exclusions = Table("exclusions", metadata, _part_of("owner", key=True), Column("sender", Text, primary_key=True))

pairings = Table(
    "pairings",
    metadata,
    _part_of("owner", key=True),
    Column("code_hash", Text, nullable=False, unique=True),
    Column("expires_at", Moment, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    _id(),
    _part_of("owner"),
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
    _part_of("account", key=True),
    Column("name", Text, primary_key=True),
    _part_of("owner"),
    Column("epoch", Text, nullable=False),
    Column("mark", BigInteger, nullable=False),
    Column("caught_up", Boolean, nullable=False, default=False),
    Column("live_since", Moment),
    Column("backlog", Integer),
)

messages = Table(
    "messages",
    metadata,
    _id(),
    _part_of("owner"),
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
    Index(None, "owner", "id_key"),
    Index(None, "owner", "subject_key", "date"),
    Index(None, "owner", "sender", "date"),
    Index(None, "owner", "own", "date"),
    Index(None, "indexed", "date"),
)

originals = Table(
    "originals",
    metadata,
    _part_of("message", key=True),
    _part_of("owner"),
    Column("compressed", LargeBinary, nullable=False),
)

# The hashes of live mail that was deleted. If it comes back, it is not announced a second time.
departed = Table("departed", metadata, _part_of("owner", key=True), Column("fingerprint", Text, primary_key=True))

addressees = Table(
    "addressees",
    metadata,
    _part_of("message", key=True),
    Column("address", Text, primary_key=True),
    _part_of("owner"),
    Index(None, "owner", "address"),
)

thread_keys = Table(
    "thread_keys",
    metadata,
    _part_of("owner", key=True),
    Column("key", Text, primary_key=True),
    Column("thread", Text, nullable=False, index=True),
)

holdings = Table(
    "holdings",
    metadata,
    _part_of("account", key=True),
    _part_of("message", key=True, index=True),
    _part_of("owner"),
    Column("size", BigInteger, nullable=False),
    Column("provider_thread", Text),
    Column("found_at", Moment),
)

locations = Table(
    "locations",
    metadata,
    _id(),
    _part_of("owner"),
    _part_of("account"),
    Column("folder", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("message", Text, ForeignKey("messages.id", ondelete="SET NULL"), index=True),
    Column("arrived", Moment, nullable=False),
    Column("problem", Text),
    UniqueConstraint("account", "folder", "key"),
)

verdicts = Table(
    "verdicts",
    metadata,
    _part_of("message", key=True),
    _part_of("owner"),
    Column("verdict", Text, nullable=False),
)

contexts = Table(
    "contexts",
    metadata,
    _part_of("message", key=True),
    _part_of("owner"),
    Column("context", Text, nullable=False),
)

drafts = Table(
    "drafts",
    metadata,
    _id(),
    _part_of("owner"),
    _part_of("message"),
    Column("revision", Integer, nullable=False),
    Column("reply", Text, nullable=False),
    Column("seen", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("turn", Integer, nullable=False, default=0),
    Column("reason", Text, nullable=False, default=""),
    Column("detail", Text, nullable=False, default=""),
    Column("doubted", Boolean, nullable=False, default=False),
    Column("approval", Text),
    Column("send_at", Moment),
    Column("deadline", Moment),
    Column("outgoing_id", Text),
    Column("outgoing", LargeBinary),
    Column("ticket", Text),
    UniqueConstraint("message", "revision"),
    Index(None, "owner", "state"),
    Index(None, "owner", "outgoing_id"),
)

instructions = Table(
    "instructions",
    metadata,
    _id(),
    _part_of("owner"),
    _part_of("draft", index=True),
    Column("text", Text, nullable=False),
    Column("problem", Text),
)

tones = Table(
    "tones",
    metadata,
    _part_of("owner", key=True),
    Column("contact", Text, primary_key=True),
    Column("tone", Text, nullable=False),
)

lessons = Table(
    "lessons",
    metadata,
    _id(),
    _part_of("owner", index=True),
    Column("message", Text, ForeignKey("messages.id", ondelete="SET NULL"), index=True),
    Column("contact", Text),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("learned_at", Moment, nullable=False),
)

spending = Table(
    "spending",
    metadata,
    _part_of("owner", key=True),
    Column("day", Date, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("calls", Integer, nullable=False),
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("microdollars", BigInteger, nullable=False),
)

spent_days = Table("spent_days", metadata, _part_of("owner", key=True), Column("day", Date, primary_key=True))

# A post outlives its message, so that the card of a deleted mail can still be withdrawn.
posts = Table(
    "posts",
    metadata,
    _part_of("owner", key=True),
    Column("chat", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("message", Text, index=True),
    Column("draft", Text),
    Column("shown", Text, nullable=False),
    Column("awaits", Boolean, nullable=False),
    Column("posted_at", Moment, nullable=False),
    Index(None, "owner", "chat", "number"),
)

updates = Table(
    "updates",
    metadata,
    _id(),
    Column("owner", Text, nullable=False),
    Column("payload", Text),
    Column("received_at", Moment, nullable=False, index=True),
)

events = Table(
    "events",
    metadata,
    _id(),
    Column("owner", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("published", Boolean, nullable=False, default=False),
    Index(None, "published", "due_at"),
)

deliveries = Table(
    "deliveries",
    metadata,
    _part_of("event", key=True),
    Column("subscription", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("state", Text, nullable=False, default="open"),
    Column("due_at", Moment, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("holder", Text),
    Column("leased_until", Moment),
    Column("offered_until", Moment),
    Column("error", Text),
    Index(None, "state", "subscription", "due_at"),
)

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("until", Moment, nullable=False),
)
