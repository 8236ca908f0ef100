"""The command line, and all the wiring of the services."""

import io
import sys

from mailwright.cli.app import dispatch
from mailwright.cli.output import warn
from mailwright_core.errors import MailwrightError


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        dispatch(sys.argv[1:])
    except MailwrightError as error:
        warn(f"mailwright: {error}")
        sys.exit(1)
