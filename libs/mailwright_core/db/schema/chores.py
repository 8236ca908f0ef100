"""What is to be done in a mailbox."""

from sqlalchemy import Boolean, Column, Table, Text, UniqueConstraint, false

from mailwright_core.db.schema.columns import Moment, metadata, own_id, part_of

chores = Table(
    "chores",
    metadata,
    own_id(),
    part_of("owner"),
    Column("message", Text, nullable=False),  # A move outlives its message, which is forgotten once it is in Trash.
    Column("kind", Text, nullable=False),
    Column("folder", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("ordered_at", Moment, nullable=False),
    Column("back", Boolean, nullable=False, server_default=false()),
    Column("copies", Text),
    UniqueConstraint("message", "kind", "folder"),
)
