"""The demo, as a newcomer meets it."""

import os
import pty
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from filelock import FileLock

from tests.acceptance.conftest import MAILWRIGHT
from tests.servers.process import unavailable
from tests.support.letters import read

PROJECT = Path(__file__).parents[2]


def test_from_a_built_wheel_with_no_terminal_it_prints_a_card_in_each_language(mailwright, tmp_path):
    uv = shutil.which("uv", path=os.pathsep.join([str(MAILWRIGHT.parent), *os.get_exec_path()]))
    if uv is None:
        unavailable("uv is not installed")
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, PROJECT], check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    # Without `site`, the editable install is not seen, and only the wheel's files can be imported.
    path = os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")])
    unreachable = {"MAILWRIGHT_DATABASE_URL": "postgresql://127.0.0.1:1/real", "PYTHONPATH": path}

    done = subprocess.run(
        [sys.executable, "-S", "-m", "mailwright", "demo"],
        cwd=tmp_path,
        env=mailwright.env | unreachable,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    for greeting in (
        "Hi Priya,",
        "Sehr geehrte Damen und Herren,",
        "Привет, Катя!",
        "Добрий день, Оксано!",
        "היי נועה,",
    ):
        assert f"┃ {greeting}\n" in done.stdout
    assert "No reply needed (newsletter)" in done.stdout
    assert "keywords only" not in done.stdout + done.stderr


class Keyboard:
    """The user's side of the terminal in which the demo runs."""

    def __init__(self, terminal, demo):
        self._terminal, self._demo = terminal, demo

    def types(self, keys, until=b"\n> "):
        os.write(self._terminal, keys.encode())
        shown = b""
        while until not in shown:
            shown += os.read(self._terminal, 4096)
        return shown.decode().replace("\r", "")

    def writes(self, text):
        """Put words into the draft. An assistant that is unsure of them offers that first."""
        shown = self.types(text)
        return self.types(f"{offer[1]}\n") if (offer := re.search(r"\[(\d)\] Write “", shown)) else shown

    def quits(self):
        end = self.types("q\n", until=b"mailwright setup")
        assert self._demo.wait() == 0
        return end


@pytest.fixture
def user(mailwright):
    ours, theirs = pty.openpty()
    with subprocess.Popen([MAILWRIGHT, "demo"], env=mailwright.env, stdin=theirs, stdout=theirs, stderr=theirs) as demo:
        os.close(theirs)
        yield Keyboard(ours, demo)
        demo.kill()
    os.close(ours)


def test_in_a_terminal_only_what_was_shown_is_sent_and_a_paste_stays_whole(mailwright, user):
    user.types("")
    assert "typed before its card was shown: s" in user.types("o\ns\n")
    assert "┃ Send\n┃ me a photo" in user.writes("Send\nme a photo\n")
    assert "Typed words never send a mail." in user.types("send\n")
    assert "6 drafts waiting" in user.types("\n")
    assert "To Priya Nair: ⏳ Approved" in user.types("s\n")
    user.types("f\n")
    assert "┃ Ja, 60 Tassen.\n┃ Grüße\n┃ s\n" in user.types("Ja, 60 Tassen.\nGrüße\ns")
    assert "┃ Sixty cups are fine." in user.writes("Sixty cups are fine.\n")
    assert re.search(r"\[o2\] \D+2\b", user.types("/inbox\n"))

    assert "You sent 1." in user.quits()
    sent = [read(path.read_bytes()) for path in (mailwright.home / "demo" / "mailbox" / "Sent").iterdir()]
    assert [one["To"] for one in sent if "priya" in one["To"]] == ["Priya Nair <priya.nair@example.net>"]


def test_in_a_terminal_the_last_draft_is_followed_by_the_assistant(user):
    assert "6 drafts waiting" in user.types("")
    *_, last = (user.types("\n") for _ in range(6))
    assert "This is the assistant" in last
    assert "1. Daniel Okafor" in user.types("anything urgent?\n")
    assert "You sent 0." in user.quits()


def test_a_second_demo_leaves_the_files_of_a_running_one_alone(mailwright):
    (kept := mailwright.home / "demo" / "mailbox").mkdir(parents=True)
    with FileLock(mailwright.home / "demo" / "lock"):
        assert "Another demo is running" in mailwright("demo", status=1).stderr
    assert kept.exists()
