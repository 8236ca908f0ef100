"""The stand-in's time."""

import time


class Clock:
    """Things expire by `elapsed`, which only a test moves, so that a slow machine expires nothing."""

    def __init__(self) -> None:
        self.elapsed = 0.0

    def date(self) -> int:
        return int(time.time() + self.elapsed)
