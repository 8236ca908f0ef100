"""`mailwright run` in real processes, forked from one that has imported everything: a fresh start costs seconds."""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress

from mailwright.cli import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.chaos.warm"])


class Fork:
    """`prepare` is called in the new process, before the command."""

    def __init__(self, services, env, log, prepare=None):
        self._process = _FORKS.Process(target=_run, args=(services, env, log, prepare))
        self._process.start()

    @property
    def status(self):
        """None while it runs."""
        return self._process.exitcode

    def stop(self):
        """In good order, if it will."""
        self._process.terminate()
        self._process.join(60)
        self.kill()

    def kill(self):
        self._process.kill()
        self._process.join()

    def signal(self, number):
        if self.status is None:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, number)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def _run(services, env, log, prepare):
    with log.open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.environ.clear()
    os.environ.update(env)
    threading.Thread(target=_die_with_the_test, daemon=True).start()
    if prepare:
        prepare()
    sys.argv = ["mailwright", "run", *services]
    main()


def _die_with_the_test():
    multiprocessing.parent_process().join()
    die()
