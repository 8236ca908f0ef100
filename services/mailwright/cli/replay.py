"""`mailwright replay`."""

from mailwright.cli.home import opened
from mailwright.cli.options import OwnerName
from mailwright.cli.output import counted, say
from mailwright.ingest import connecting
from mailwright_core.bus import deliveries
from mailwright_core.store import accounts, locations, owners


def replay(owner: OwnerName = owners.DEFAULT) -> None:
    """Try parked events and unreadable mail again. No reply is sent twice by this."""
    with opened() as home:
        whose = home.owner(owner)
        with home.db.writing() as tx:
            events, unreadable = deliveries.unpark(tx, whose.id), locations.unreadable(tx, whose.id)
            for account in accounts.of_owner(tx, whose.id):
                if any(one.address == account.address for one in unreadable):
                    connecting.read_unstored_again(tx, account, as_new=True)
    if events or unreadable:
        say(f"`mailwright run` tries {counted(events, 'event')} and {counted(len(unreadable), 'mail')} again.")
    else:
        say("Nothing is parked.")
