"""What the owner has said to the assistant, what can be taken back, and their reminders."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from mailwright_core.db.schema.columns import Moment, metadata, own_id, part_of

turns = Table(
    "turns",
    metadata,
    own_id(),
    part_of("owner", index=True),
    Column("channel", Text, nullable=False),
    Column("chat", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("voice", LargeBinary),
    Column("heard", Text),
    Column("prompt", Integer),
    Column("is_reply", Boolean, nullable=False),
    Column("message", Text, ForeignKey("messages.id", ondelete="SET NULL"), index=True),
    Column("draft", Text),
    Column("question", Text),
    Column("card", Text),
    Column("result", Text),
    Column("at", Moment, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    own_id(),
    part_of("owner", index=True),
    Column("steps", Text, nullable=False),
    Column("at", Moment, nullable=False),
)

reminders = Table(
    "reminders",
    metadata,
    own_id(),
    part_of("owner"),
    Column("text", Text, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("state", Text, nullable=False),
    Index(None, "owner", "due_at"),
)
