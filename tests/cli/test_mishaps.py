"""What goes wrong around a run loses nothing, and leaves no process behind."""

import glob
import signal
import subprocess
import sys

import psutil
import pytest

from processes_support import descendants, kill, still_running, wait_until

FILES = {f"m{n}.py": f"import json\njson.absent_{n}\n" for n in range(10)}
SLOW = """
import pathlib, time
open("begun", "w")
while not (pathlib.Path(__file__).parent / "signals/go").exists():
    time.sleep(0.05)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a check with a cache of the test's own."""
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path / "cache"))
    started = []

    def run(root):
        command = [sys.executable, "-P", "-m", "refute", "check", "--format=concise"]
        started.append(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def importing(project, environment, start, tmp_path, monkeypatch):
    """A check, and all its processes, once it is in an import that lasts until `go` is made."""
    root = project({"app.py": "import slow\nslow.absent\n"})
    site = environment(root / ".venv")("slow", SLOW)
    (site / "signals").mkdir()
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    process = start(root)
    wait_until(lambda: glob.glob(f"{tmp_path}/scratch/*/work/begun"))
    return process, descendants(psutil.Process(process.pid)), site / "signals/go"


def test_checks_that_share_a_cold_cache_agree(project, start):
    root = project(FILES)
    at_once = [process.communicate()[0] for process in [start(root), start(root)]]
    assert at_once == [start(root).communicate()[0]] * 2
    assert at_once[0].count(" ATTR ") == len(FILES)


def test_a_cache_that_cannot_be_written_costs_no_finding(project, start, tmp_path):
    (tmp_path / "cache").write_text("a file, which even root cannot write into")
    assert start(project(FILES)).communicate()[0].count(" ATTR ") == len(FILES)


def test_a_killed_oracle_costs_no_finding(importing):
    process, family, go = importing
    oracles = [each for each, words in family.items() if words[-1] == "oracle"]
    kill(oracles)
    assert oracles
    wait_until(lambda: not still_running(oracles))
    go.touch()
    assert "app.py:2:6: ATTR" in process.communicate()[0]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_check_that_is_ended_leaves_nothing(importing, tmp_path, name):
    process, family, _ = importing
    process.send_signal(signal.Signals[name])
    assert process.communicate()[0] == ""
    wait_until(lambda: not still_running(family) and not list((tmp_path / "scratch").iterdir()))
