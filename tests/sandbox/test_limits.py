"""What a run cannot use up or leave behind. With the limit lifted, each payload gets to its end."""

import json
import signal
from pathlib import Path

import pytest

from processes_support import has_file, wait_until
from refute.environment.discovery import Interpreters
from refute.sandbox import Level, Policy
from refute.sandbox.run import start

# Its children wait for the end of a pipe, so they cannot outlast it.
CHILDREN = """
reader, writer = os.pipe()
for _ in range({count}):
    if not os.fork():
        os.setsid()
        os.close(writer)
        held = b"x" * {megabytes} * 2**20
        os.read(reader, 1)
        os._exit(0)
"""
DETACH = """
reader, writer = os.pipe()
if not os.fork():
    os.setsid()
    if not os.fork():
        os.write(writer, b"!")
        time.sleep(100)
    os._exit(0)
os.read(reader, 1)
"""
# For each limit: a value, a payload that passes it, and what is then said.
EXCESSES = {
    "wall_seconds": (0.1, "time.sleep(0.15)", "timed out after 0.1 s"),
    "cpu_seconds": (0.05, "while time.process_time() < 0.1: pass", "used more than 0.05 s of CPU"),
    "memory_mb": (50, CHILDREN.format(count=3, megabytes=20), "used more than 50 MB of memory"),
    "processes": (6, CHILDREN.format(count=8, megabytes=0), "ran more than 6 processes"),
    "output_mb": (1, "print('x' * 2**21, flush=True)", "printed more than 1 MB"),
}


@pytest.mark.parametrize("limit", EXCESSES)
def test_a_run_past_a_limit_is_stopped(box, limit):
    value, payload, reason = EXCESSES[limit]
    finished = box.run(f"{payload}\ntime.sleep(60)", **{limit: value})
    assert (finished.returncode, finished.reason) == (None, reason)
    assert finished.timed_out == limit.endswith("seconds")
    assert box.processes() == []


@pytest.mark.parametrize("level", [Level.NAMESPACES], ids=str)
@pytest.mark.parametrize("limit", EXCESSES)
def test_the_same_run_ends_by_itself_under_a_higher_limit(box, limit):
    assert box.run(f"{EXCESSES[limit][1]}\ntime.sleep(0.2)").reason == "exited with status 0"


def test_a_file_cannot_grow_past_its_limit(box):
    payload = "print(open('big', 'wb', buffering=0).write(b'x' * 2**21))"
    assert int(box.run(payload, file_mb=1).output) == 2**20
    assert int(box.run_unguarded(payload).output) == 2**21


def test_a_detached_descendant_ends_with_the_run(box):
    assert (box.run(DETACH).returncode, box.processes()) == (0, [])
    box.run_unguarded(DETACH)
    assert box.processes()


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_nothing_outlives_refute(box, blow):
    with box.user.start() as refute:
        payload = f"{DETACH}\nopen('ready', 'w')\ntime.sleep(100)"
        print(json.dumps(box.request(payload)), file=refute.stdin)
        wait_until(lambda: has_file(box.temporary, "ready"))
        assert len(box.processes()) >= 2
        refute.send_signal(blow)
    wait_until(lambda: not list(box.temporary.iterdir()))
    assert box.processes() == []


def test_a_guest_that_leaves_as_its_pipes_close_has_its_folder_deleted():
    """They close a moment before the warden can see that refute has gone."""
    run = start(["cat"], Policy(Interpreters().choose(Path.cwd(), "self")), is_guest=True)
    with run, run.process.stdout:
        run.process.stdin.close()
        run.process.wait()
        assert not run.folder.path.exists()
