"""A simulation: four weeks of invented mail, and an owner of fixed tastes who corrects every wrong priority.

python benchmarks/month.py [SEED...]

The owner corrects each such mail, makes no rule and accepts none. With --silent they correct nothing.
"""

import random
import sys
import tomllib
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

from household import household

from mailwright.triage import feedback
from mailwright_core import clock
from mailwright_core.inbox import verdicts
from mailwright_core.learning import corrections
from mailwright_core.workflows import correction_effects

WORLD = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
OWNER = "mira@example.org"
START = datetime(2031, 3, 3, 7, tzinfo=UTC)
CORRECTIONS = {"P1": "urgent", "P2": "important", "P3": "not_important", "P4": "spam"}
WEEKS, MAILS_A_DAY = 4, 30


def invent(chance, known):
    """Returns the mail, its kind, and whether its sender is new. Each kind has its own share of strangers."""
    (kind,) = chance.choices(WORLD["kinds"], [kind["weight"] for kind in WORLD["kinds"]])
    senders = known.setdefault(kind.get("shares_senders_with", kind["name"]), [])
    if is_new := not senders or chance.random() < kind["strangers"]:
        name = "".join(chance.choices(WORLD["syllables"], k=3))
        senders.append(f"{name.title()} <{kind['mailbox']}@{name}.example>")
    subject, text = chance.choice(kind["mails"])
    slots = {slot: chance.choice(values) for slot, values in WORLD["slots"].items()} | {"n": chance.randrange(10, 9999)}
    mail = EmailMessage()
    mail["From"], mail["To"] = senders[-1] if is_new else chance.choice(senders), OWNER
    mail["Subject"], mail["Date"] = subject.format(**slots), clock.now()
    if kind.get("bulk"):
        mail["List-Unsubscribe"] = "<https://example.com/u>"
    mail.set_content(text.format(**slots))
    return bytes(mail), kind, is_new


def correct(home, message, priority):
    correction = corrections.Correction(home.id, CORRECTIONS[priority], message=message.id, state="applied")
    corrections.put(home.tx, correction_effects.apply(home.tx, home.owner, correction, has_writer=False))
    feedback.learn(home.tx, home.id, correction.id)


def simulate(seed, *, corrects):
    """For each week, whether each mail's priority was wrong and whether its sender was new."""
    chance, known, weeks = random.Random(seed), {}, [[] for _ in range(WEEKS)]
    with household(OWNER) as home:
        for day in range(7 * WEEKS):
            for number in range(MAILS_A_DAY):
                home.pass_time_until(START + timedelta(days=day, minutes=25 * number))
                raw, kind, is_new = invent(chance, known)
                message = home.receive(raw)
                wrong = verdicts.find(home.tx, message).priority != kind["taste"]
                weeks[day // 7].append((wrong, is_new))
                if wrong and corrects:
                    correct(home, message, kind["taste"])
    return weeks


def main(arguments):
    for seed in [int(one) for one in arguments if one.isdigit()] or range(1, 6):
        weeks = simulate(seed, corrects="--silent" not in arguments)
        rates = "  ".join(f"{sum(wrong for wrong, _ in week) / len(week):5.1%}" for week in weeks)
        strangers = [wrong for wrong, is_new in weeks[-1] if is_new]
        print(f"seed {seed}: {rates}   last week, from new senders: {sum(strangers)} of {len(strangers)}")


if __name__ == "__main__":
    main(sys.argv[1:])
