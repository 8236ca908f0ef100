"""From a message in Telegram until the bot's answer is there, in one process with no server and no model.

The messages take turns: lists, a reminder, undo, and orders on a card. The first round, which loads the classifier, is
not counted. A question about past mail is measured apart, since it waits for search too.
"""

import random
import time
from statistics import median

from benchmarks.speed import mail
from benchmarks.speed.bench import CannotMeasure, Result, p95
from benchmarks.speed.rig import rigged

_ROUNDS = 8
_SECONDS = 0.5
_ON_ITS_OWN = ("anything urgent?", "erinnere mich morgen um 15 Uhr an den Zahnarzt", "undo", "що ще не оплачено?")
_ON_A_CARD = ("is this a scam?", "что от меня хотят?", "tell her yes but not before Thursday")


def measure(bench):
    with rigged(bench, with_model=False) as rig:
        desk = rig.desk()
        rig.run()
        desk.pair()
        desk.mailbox.deliver(bench.question(0, desk.address))
        card = desk.phone.sees(mail.subject(0), "Reject", seconds=120)
        orders = [*((text, None) for text in _ON_ITS_OWN), *((text, card) for text in _ON_A_CARD)]
        rounds = range(bench.size(_ROUNDS) + 1)
        yield _result("An order to its answer", [[_one(desk, *order) for order in orders] for _ in rounds])
        questions = (f"When did they send me invoice {number}?" for number in rounds)
        yield _result("A question to its answer", [[_one(desk, text, None)] for text in questions])


def _one(desk, text, card):
    time.sleep(random.Random(len(desk.phone.user.messages)).uniform(0.3, 0.8))  # Out of step with every timer.
    seen, started = len(desk.phone.user.messages), time.perf_counter()
    desk.phone.user.say(text, reply_to=card)
    while len(desk.phone.user.messages) == seen:
        if time.perf_counter() - started > 120:
            raise CannotMeasure(f"{text!r} got no answer")
        time.sleep(0.005)
    return time.perf_counter() - started


def _result(work, rounds):
    times = [one for its in rounds[1:] for one in its]
    measured = f"p95 {p95(times):.2f} s, median {median(times):.2f} s, of {len(times)} messages"
    return Result(work, measured, "", f"{_SECONDS} s", p95(times) <= _SECONDS)
