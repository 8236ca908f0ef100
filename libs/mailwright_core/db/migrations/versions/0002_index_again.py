"""Has stored mail indexed again, records when lessons were forgotten, and keeps a choice not to read attachments."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "outdated",
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["message"], ["messages.id"], name="outdated_message_fk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["owner"], ["owners.id"], name="outdated_owner_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("message", name="outdated_pk"),
    )
    op.execute("INSERT INTO outdated (message, owner) SELECT id, owner FROM messages")
    op.create_table(
        "lesson_cutoffs",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["owner"], ["owners.id"], name="lesson_cutoffs_owner_fk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("owner", name="lesson_cutoffs_pk"),
    )
    # "never" was the default and so was not stored. Whoever has changed any preference may have chosen it.
    connection = op.get_bind()
    for owner, chosen in connection.execute(sa.text("SELECT owner, chosen FROM preferences")).all():
        kept = json.dumps({"attachments": "never"} | json.loads(chosen))
        change = sa.text("UPDATE preferences SET chosen = :chosen WHERE owner = :owner")
        connection.execute(change, {"chosen": kept, "owner": owner})
