"""Questions and the cache."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "cache_counts",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("layer", sa.Text(), nullable=False),
        sa.Column("hits", sa.BigInteger(), nullable=False),
        sa.Column("misses", sa.BigInteger(), nullable=False),
        sa.Column("rejected", sa.BigInteger(), nullable=False),
        sa.Column("stale", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("microdollars", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["owner"], ["owners.id"], name="cache_counts_owner_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("owner", "layer", name="cache_counts_pk"),
    )
    op.create_table(
        "cache_entries",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("version", sa.BigInteger()),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("microdollars", sa.BigInteger(), nullable=False),
        sa.Column("hits", sa.Integer(), nullable=False),
        sa.Column("in_demand", sa.Boolean(), nullable=False),
        sa.Column("messages", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["owner"], ["owners.id"], name="cache_entries_owner_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("owner", "key", name="cache_entries_pk"),
    )
    op.create_index("cache_entries_owner_scope_ix", "cache_entries", ["owner", "scope"])
    op.create_table(
        "cache_generations",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["owner"], ["owners.id"], name="cache_generations_owner_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("owner", name="cache_generations_pk"),
    )
    op.create_table(
        "questions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("follows", sa.Text()),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("fresh", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("findings", sa.Text()),
        sa.Column("answer", sa.Text()),
        sa.Column("messages", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["follows"], ["questions.id"], name="questions_follows_fk", ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["owner"], ["owners.id"], name="questions_owner_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="questions_pk"),
    )
    op.create_index("questions_follows_ix", "questions", ["follows"])
    op.create_index("questions_owner_ix", "questions", ["owner"])
