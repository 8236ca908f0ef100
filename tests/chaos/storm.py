"""One run of chaos: mail comes while things break, and then everything has to come to rest by itself."""

import random
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from threading import Event, Lock

from imapclient.exceptions import IMAPClientError
from sqlalchemy import func, select, update

from mailwright_core import clock
from mailwright_core.db import schema
from mailwright_core.db.database import DatabaseUnavailable
from mailwright_core.llm.registry import HOSTED_SECONDS
from tests.chaos import faults, promises
from tests.chaos.owners import Owner
from tests.chaos.world import World

_SOON = 20 * 60
"""What is due later than this many seconds, such as a reminder, is not waited for."""
_LONGEST_SILENCE = 150
_delivery = schema.deliveries.c


@dataclass(frozen=True)
class Plan:
    seed: int
    mails: int
    owners: int
    replicas: int
    """Of each service. With none, one process runs them all on SQLite."""
    seconds: float
    """Mail comes and faults begin during this time."""
    rounds: int
    """How often each server has each of its faults."""
    process_faults: int
    outage_seconds: tuple[float, float]
    """The least and the most."""
    patient: bool
    """Waits out every time-out and every pause before a retry. Otherwise those are cut short once the faults end."""


class Storm:
    """The seed fixes the mail, the owners' habits and the faults with their times; the scheduler does the rest."""

    def __init__(self, plan, logs, certificate):
        self.plan, self._logs, self._certificate = plan, logs, certificate
        self._chance, self._ending = random.Random(plan.seed), Event()
        self._faults, self._quiet = Counter(), (None, 0)

    def run(self):
        """Returns the promises that were broken."""
        plan = self.plan
        with ExitStack() as stack:
            world = self._world = World(stack, self._logs, self._certificate, plan.replicas, 10 if plan.patient else 2)
            self._owners = [Owner(world, number) for number in range(plan.owners)]
            self._began = time.monotonic()
            self._until(lambda: all(one.desk.phone.showing("is indexed") for one in self._owners), "a start", 600)
            self._began = time.monotonic()
            threads = stack.enter_context(ThreadPoolExecutor(64))
            stack.callback(self._ending.set)
            world.smtp.stall_at("dot")
            under_way = [threads.submit(self._deliver, self._post())]
            # Chance would seldom hit the worst moment: SMTP has the mail, and has not said so.
            self._until(lambda: world.smtp.received, "a first reply", 600)
            faults.kill_senders(world)
            self._note("sender killed in a send")
            under_way += self._schedule(threads)
            self._until(lambda: all(one.done() for one in under_way), "the faults' end", 3 * plan.seconds + 600)
            for one in under_way:
                one.result()
            self._say("The faults have ended.")
            calm_at, untold = time.monotonic(), self._drain()
            self._report(time.monotonic() - calm_at)
            return [*untold, *promises.broken(world, self._owners)]

    def _post(self):
        owners = [self._owners[number % len(self._owners)] for number in range(self.plan.mails)]
        times = sorted(self._chance.uniform(0, self.plan.seconds) for _ in owners)
        return deque((at, owner, owner.expect(self._chance)) for at, owner in zip(times, owners, strict=True))

    def _deliver(self, post):
        again = False
        while post and not self._ending.wait(max(post[0][0] - self._elapsed(), 0.2 * again)):
            _, owner, mail = post[0]
            again = True
            # As between real servers, mail whose receipt was never confirmed comes again, and so may come twice.
            with suppress(OSError, IMAPClientError):
                owner.desk.mailbox.deliver(mail.raw)
                if mail.number % 8 == 0:
                    owner.ask()
                again = not post.popleft()

    def _schedule(self, threads):
        plan, chance, world, start = self.plan, self._chance, self._world, self._elapsed()
        catalogue = faults.catalogue(world)
        turns = {part: Lock() for part, _ in catalogue.values()} | {name: Lock() for name in world.services}
        # SMTP's time-outs are counted by the sending process, where they cannot be cut short.
        wanted = [name for name in catalogue if plan.patient or not name.startswith("SMTP silent")] * plan.rounds
        chosen = [(name, *catalogue[name]) for name in wanted]
        for number in range(plan.process_faults):
            name = ("process killed", "process killed", "process stopped", "process frozen")[number % 4]
            victim = chance.choice(list(world.services))
            chosen.append((name, victim, lambda name=name, victim=victim: faults.of_processes(world, victim)[name]()))

        def inflict(name, part, fault, at, seconds):
            if name == "model silent" and plan.patient:
                seconds += HOSTED_SECONDS
            if name == "RabbitMQ killed":  # Any earlier, and its young queues may be wedged: slow, though survived.
                at = max(at, 5)
            if self._ending.wait(start + at - self._elapsed()):
                return
            with turns[part], fault():
                self._note(name, part if part in world.services else "")
                self._ending.wait(seconds)

        timed = [(*one, chance.uniform(0, plan.seconds), chance.uniform(*plan.outage_seconds)) for one in chosen]
        return [threads.submit(inflict, *one) for one in sorted(timed, key=lambda one: one[3])]

    def _drain(self):
        """An owner may ask for the cards that a summary has folded. No outcome may need that in order to be told."""
        untold = []
        if self.plan.patient:  # Asking before the long waits are over saves going through them twice.
            self._until(lambda: not self._owners[0].desk.read(_counts, 15).open, "a lull", 3600)
            for owner in self._owners:
                if owner.summaries():
                    owner.ask_for_pending()
        for _ in range(3):
            self._until(self._is_at_rest, "rest", 1500)
            states = Counter(one.state for owner in self._owners for one in owner.desk.drafts())
            untold += [
                f"at rest, a draft is {one}" for one in states.keys() - {"pending", "sent", "rejected", "superseded"}
            ]
            if not (waiting := [owner for owner in self._owners if owner.left_over()]):
                break
            for owner in waiting:
                for mail in owner.left_over():
                    mail.typed = False  # A crash kept the card, or the prompt for their text, from being recorded.
                    if not owner.shown(mail) and not owner.summaries():
                        untold.append(f"{owner.desk.address} never heard of {mail.subject}")
                owner.ask_for_pending()
        return untold

    def _is_at_rest(self):
        if not self.plan.patient:
            self._owners[0].desk.write(_cut_waits_short)
        read = self._owners[0].desk.read
        counts = read(_counts)
        if counts.open or self._world.telegram.waiting or any(one.look() for one in self._owners):
            return False
        if counts != self._quiet[0]:
            self._quiet = counts, time.monotonic()
        # Mail that is not stored yet may only wait for its mailbox to be read. If it never comes, the checks say so.
        whole = counts.stored >= self.plan.mails + len(self._world.smtp.received)
        return read(_counts) == counts and (whole or time.monotonic() - self._quiet[1] > _LONGEST_SILENCE)

    def _until(self, reached, what, seconds):
        deadline, next_word = time.monotonic() + seconds, time.monotonic() + 30
        while True:
            self._world.revive()
            for owner in self._owners:
                owner.look()
            with suppress(DatabaseUnavailable):
                if reached():
                    return
                if time.monotonic() > next_word:
                    next_word += 30
                    self._say(self._progress())
            assert time.monotonic() < deadline, f"No sign of {what}. {self._progress()}"
            time.sleep(0.5)

    def _progress(self):
        desk = self._owners[0].desk
        waiting = select(_delivery.subscription, func.count()).where(_is_open()).group_by(_delivery.subscription)
        queues = dict(desk.read(lambda tx: tx.execute(waiting).all()))
        return f"{desk.read(_counts).stored} stored, {len(self._world.smtp.received)} sent; waiting: {queues}"

    def _report(self, drain_seconds):
        world, owners = self._world, self._owners
        states = Counter(one.state for owner in owners for one in owner.desk.drafts())
        chats = [one.text for owner in owners for one in owner.desk.phone.user.messages]
        self._say(f"At rest, {drain_seconds:.0f} s after the last fault. {self.plan}")
        self._say(f"Faults: {dict(sorted(self._faults.items()))}")
        self._say(f"{len(world.services)} processes were started {world.starts.total()} times.")
        self._say(f"{len(world.smtp.received)} replies went out. Drafts: {dict(states)}")
        failed, doubted = (sum(text.startswith(f"{sign} Your mail") for text in chats) for sign in "❌❓")
        self._say(f"Owners were told of {failed} failed and {doubted} uncertain sends.")
        for log in self._logs.glob("*.log"):
            if "Traceback" in log.read_text(errors="replace"):
                self._say(f"{log.name} holds a traceback.")
        if not world.disk.mounted:
            self._say("No disk was filled: only root can mount the small one that this takes.")

    def _note(self, fault, victim=""):
        self._faults[fault] += 1
        self._say(f"{fault} {victim}".strip())

    def _elapsed(self):
        return time.monotonic() - self._began

    def _say(self, text):
        print(f"{self._elapsed():5.0f} s  {text}", flush=True)


def _is_open(within=_SOON):
    return (_delivery.state == "open") & (_delivery.due_at < clock.after(within))


def _counts(tx, within=_SOON):
    counted = {
        "stored": select(func.count()).select_from(schema.messages),
        "events": select(func.count()).select_from(schema.events),
        "open": select(func.count()).where(_is_open(within)),
    }
    return tx.execute(select(*(query.scalar_subquery().label(name) for name, query in counted.items()))).one()


def _cut_waits_short(tx):
    """Only while nothing is being worked on, so that no sender who is alive is taken for dead."""
    now = clock.now()
    if not tx.scalar(select(func.count()).where(_delivery.state == "open", _delivery.leased_until > now)):
        tx.execute(update(schema.drafts).where(schema.drafts.c.deadline > now).values(deadline=now))
        tx.execute(update(schema.deliveries).where(_is_open(), _delivery.due_at > now).values(due_at=now))
        tx.execute(update(schema.deliveries).where(_is_open()).values(offered_until=None))
