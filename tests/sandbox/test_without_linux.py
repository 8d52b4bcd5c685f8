"""The warden as macOS runs it: with `ps`, and none of Linux's calls."""

import sys
from pathlib import Path

import psutil
import pytest

from processes_support import wait_until
from refute.environment.discovery import Interpreters
from refute.sandbox import Limits, Policy, run_command, watched


@pytest.fixture
def run(monkeypatch, tool):
    tool("ps")
    # `subprocess` is imported first, since it too asks what the platform is.
    disguise = "import subprocess, sys; sys.platform = 'darwin'; "
    monkeypatch.setattr(watched, "START_WARDEN", disguise + watched.START_WARDEN)
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    interpreter = Interpreters().choose(Path.cwd(), "self")

    def start(code, **limits):
        policy = Policy(interpreter, limits=Limits(**{"wall_seconds": 90} | limits))
        return run_command([sys.executable, "-c", f"import os, time\n{code}"], policy)

    return start


def test_memory_is_watched_and_a_detached_child_is_ended(run):
    code = """
if not os.fork():
    os.setsid()
    print(os.getpid(), flush=True)
    held = b"x" * 100 * 2**20
time.sleep(100)
"""
    finished = run(code, memory_mb=80)
    assert finished.reason == "used more than 80 MB of memory"

    def has_ended():
        try:
            return psutil.Process(int(finished.output)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended)


def test_a_run_ends_on_time_where_ps_is_refused(run, monkeypatch):
    refusing = "import warden.tree as t; t.PS = '/dev/null'; import warden.main"
    warden = watched.START_WARDEN.replace("import warden.main", refusing)
    monkeypatch.setattr(watched, "START_WARDEN", warden)
    assert run("time.sleep(0.3); os._exit(3)").returncode == 3
    assert run("time.sleep(100)", wall_seconds=0.5).timed_out


def test_an_exit_status_comes_back(run):
    assert run("os._exit(3)").returncode == 3
