"""The demo, as a newcomer meets it."""

import os
import pty
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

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
    for language in ("English", "German", "Russian", "Ukrainian", "Hebrew"):
        assert f"Outline · {language}" in done.stdout
    assert "No reply needed (newsletter)" in done.stdout
    assert "keywords only" not in done.stdout + done.stderr


def test_in_a_terminal_only_what_was_shown_is_sent_and_a_paste_stays_whole(mailwright):
    ours, theirs = pty.openpty()

    def types(keys, until=b"\n> "):
        os.write(ours, keys.encode())
        shown = b""
        while until not in shown:
            shown += os.read(ours, 4096)
        return shown.decode().replace("\r", "")

    with subprocess.Popen([MAILWRIGHT, "demo"], env=mailwright.env, stdin=theirs, stdout=theirs, stderr=theirs) as demo:
        os.close(theirs)
        try:
            types("")
            assert "typed before its card was shown: s" in types("o\ns\n")
            assert "┃ Send\n┃ me a photo" in types("Send\nme a photo\n")
            assert "To Priya Nair: ⏳ Approved" in types("s\n")
            types("f\n")
            assert "┃ Ja, 60 Tassen.\n┃ Grüße\n┃ s\n" in types("Ja, 60 Tassen.\nGrüße\ns")
            assert "┃ Sixty cups are fine." in types("Sixty cups are fine.\n")
            assert re.search(r"\[o2\] \D+2\b", types("/inbox\n"))
            end = types("q\n", until=b"mailwright setup")
        except BaseException:
            demo.kill()
            raise
    os.close(ours)

    assert (demo.returncode, "You sent 1." in end) == (0, True)
    sent = [read(path.read_bytes()) for path in (mailwright.home / "demo" / "mailbox" / "Sent").iterdir()]
    assert [one["To"] for one in sent if "priya" in one["To"]] == ["Priya Nair <priya.nair@example.net>"]


def test_a_second_demo_leaves_the_files_of_a_running_one_alone(mailwright):
    (kept := mailwright.home / "demo" / "mailbox").mkdir(parents=True)
    with FileLock(mailwright.home / "demo" / "lock"):
        assert "Another demo is running" in mailwright("demo", status=1).stderr
    assert kept.exists()
