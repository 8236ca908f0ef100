"""Logs. They hold ids, never mail text, addresses or secrets."""

import logging
import sys
import traceback
from pathlib import Path

import structlog

from mailwright_core.errors import MailwrightError

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


def start_logging(level: str) -> None:
    # Libraries log what we must not: httpx the bot's token, IMAPClient whole messages, aio-pika its URL.
    logging.disable(logging.CRITICAL)
    logging.captureWarnings(True)
    render = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            render,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


def describe(error: BaseException) -> str:
    """Our own errors are safe to repeat. Any other may quote its input, so only its type and place are given."""
    if isinstance(error, BaseExceptionGroup):
        return describe(error.exceptions[0])
    if isinstance(error, MailwrightError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "mailwright" in "".join(Path(frame.filename).parts[-3:])]
    place = f" at {Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else ""
    return f"{type(error).__name__}{place}"
