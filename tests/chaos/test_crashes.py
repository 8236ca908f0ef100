"""The program is killed after each step from a mail to its sent reply, and must end as if nothing had happened."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from queue import SimpleQueue

import pytest

from tests.chaos.journey import Journey
from tests.chaos.model import Parrot
from tests.servers.smtp import SmtpServer
from tests.standins.telegram import Telegram

_AT_ONCE = 3


@pytest.fixture
def take(dovecot, certificate, tmp_path):
    """Takes the journey once for each of some fatal steps."""
    free = SimpleQueue()
    with ExitStack() as stack:
        model = stack.enter_context(closing(Parrot()))
        for number in range(_AT_ONCE):
            stack.callback((smtp := SmtpServer(certificate)).stop)
            mailbox, telegram = dovecot.account(folders=["Sent"]), stack.enter_context(Telegram())
            free.put(Journey(stack, tmp_path / str(number), mailbox, smtp, telegram, model))

        def one(fatal):
            journey = free.get()
            try:
                # The bot gives up on acknowledging a tap after two real seconds, so a busy machine can miss that step.
                trips = (journey.take(fatal) for _ in range(5))
                return next((trip for trip in trips if fatal in (None, trip.steps[-1])), None)
            finally:
                free.put(journey)

        threads = ThreadPoolExecutor(_AT_ONCE)
        stack.callback(threads.shutdown, cancel_futures=True)
        yield lambda steps: threads.map(one, steps)


@pytest.mark.timeout(1800)
def test_a_crash_after_any_step_changes_nothing_but_a_doubt_or_a_repeated_card(take):
    [undisturbed] = take([None])
    whole, steps = undisturbed.outcome, undisturbed.steps
    [(card, buttons)] = whole["chat"]
    assert card.endswith("✅ Sent.")
    assert len(whole["sent"]) == len(whole["filed"]) == 1
    assert (buttons, whole["unfinished"], whole["indexed"]) == ([], [], [True, True])
    for outside in ("IMAP", "index", "model", "Telegram", "SMTP"):
        assert any(f": {outside} " in step for step in steps)

    # What follows is the copy in Sent, which takes the same steps as any mail.
    path = steps[: _last(steps, "send.filing") + 1]
    # From the commit of `sending`, which the first byte follows, to the last step before its outcome is committed.
    sending = path[_first(path, "SMTP") - 1 : _last(path, "SMTP") + 1]
    accepted = path[_first(path, "SMTP DATA content") :]
    wrong = {}
    for step, trip in zip(path, take(path), strict=True):
        assert trip, f"{step} never came again"
        allowed = [whole]
        if step in sending:
            allowed = [_in_doubt(whole, arrived=step in accepted)]
        elif "Telegram sendMessage" in step:
            # The first copy was never recorded, so it keeps its buttons. They are those of the same revision.
            allowed.append(whole | {"chat": [undisturbed.tapped[0].shown, *whole["chat"]]})
        if trip.outcome not in allowed or len({tap.data for tap in trip.tapped}) != 1:
            wrong[step] = {name: found for name, found in trip.outcome.items() if found != allowed[-1][name]}
    assert not wrong, "\n".join(f"After {step}: {difference}" for step, difference in wrong.items())
    print(f"{len(path)} steps, of which {sum('commit to' in step for step in path)} commits; {len(sending)} in doubt")


def _in_doubt(whole, *, arrived):
    [(card, _)], [(revision, _, text)] = whole["chat"], whole["drafts"]
    question = (
        "❓ Your mail to Anna Berg about “Re: Floor plan” may or may not have gone out: the mail server never "
        "confirmed it. If you send it again, they may get it twice. What shall I do?"
    )
    return whole | {
        "sent": whole["sent"] if arrived else [],
        "filed": [],
        "chat": [
            (card.replace("✅ Sent.", "❓ I do not know whether this was sent."), []),
            (question, ["It arrived", "Send again", "Leave it"]),
        ],
        "drafts": [(revision, "uncertain", text)],
        "stored": whole["stored"][:1],
        "indexed": [True],
    }


def _first(steps, text):
    return next(number for number, step in enumerate(steps) if text in step)


def _last(steps, text):
    return len(steps) - 1 - _first(steps[::-1], text)
