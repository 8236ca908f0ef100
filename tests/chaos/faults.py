"""What goes wrong. Each fault is a context manager: it lasts as long as its block, and then mends itself."""

import signal
from contextlib import contextmanager
from functools import partial


def catalogue(world):
    """By name, each with the part that it occupies: one part has one fault at a time."""
    faults = {
        "Dovecot killed": ("Dovecot", partial(_down, lambda: world.dovecot.process.kill(), world.dovecot.start)),
        "model refuses": ("model", partial(_down, partial(world.model.fail, 503), world.model.behave)),
        "model hangs up": ("model", partial(_down, world.model.hang_up, world.model.behave)),
        "model silent": ("model", partial(_down, world.model.stall, world.model.release)),
        "Telegram down": ("Telegram", partial(_down, world.telegram.down, world.telegram.up)),
        "Telegram refuses": ("Telegram", partial(_once, _telegram_refuses, world.telegram)),
        "Telegram silent": ("Telegram", partial(_muted, world.telegram)),
        "SMTP puts off": ("SMTP", partial(_once, world.smtp.defer, 3)),
        "SMTP refuses": ("SMTP", partial(_once, world.smtp.answer_at, "dot", "554 5.7.1 Refused")),
        "SMTP hangs up early": ("SMTP", partial(_once, world.smtp.hang_up_at, "RCPT")),
        "SMTP hangs up late": ("SMTP", partial(_once, world.smtp.hang_up_at, "dot")),
        "SMTP silent early": ("SMTP", partial(_once, world.smtp.stall_at, "MAIL")),
        "SMTP silent late": ("SMTP", partial(_once, world.smtp.stall_at, "dot")),
    }
    if world.disk.mounted:
        faults["disk full"] = ("database", partial(_disk_full, world))
    if world.postgres:
        kill_postgres = lambda: world.postgres.process.kill()  # noqa: E731
        faults |= {
            "PostgreSQL killed": ("database", partial(_down, kill_postgres, world.postgres.start)),
            "RabbitMQ killed": ("RabbitMQ", partial(_down, world.rabbitmq.kill, world.rabbitmq.start)),
            "Redis killed": ("Redis", partial(_down, world.redis.kill, world.redis.start)),
        }
    return faults


def of_processes(world, name):
    """The world revives a process that has ended."""
    process = world.processes[name]
    return {
        "process killed": partial(_once, process.signal, signal.SIGKILL),
        "process stopped": partial(_once, process.signal, signal.SIGTERM),
        "process frozen": partial(
            _down, partial(process.signal, signal.SIGSTOP), partial(process.signal, signal.SIGCONT)
        ),
    }


def kill_senders(world):
    for name, services in world.services.items():
        if services in ([], ["send"]):
            world.processes[name].kill()


@contextmanager
def _down(begin, end):
    begin()
    try:
        yield
    finally:
        end()


@contextmanager
def _once(act, *arguments):
    act(*arguments)
    yield


def _muted(telegram):
    return _down(partial(setattr, telegram, "mute", True), partial(setattr, telegram, "mute", False))


def _telegram_refuses(telegram):
    for method in ("sendMessage", "editMessageText", "getUpdates"):
        telegram.fail_next(method, 429, retry_after=1)
        telegram.fail_next(method, 502)


@contextmanager
def _disk_full(world):
    with world.disk.full():
        yield
    if world.postgres:  # It stops when it cannot write its log.
        world.postgres.start()
