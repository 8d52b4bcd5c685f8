"""What the sandbox stops is never blamed on the code, and a broken machine loses nothing."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from examples_support import run, stating, statuses
from processes_support import has_file, still_running, wait_until
from refute.examples.results import Status
from refute.sandbox import watched
from refute.session.session import Checker

CONTRADICTED = stating(">>> 1\n2")


def test_a_refusal_is_not_a_contradiction_even_if_the_code_catches_it(
    each_level, project, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("API_TOKEN", "the token")
    (tmp_path / "secret").write_text("the secret")
    code = """
        import os, socket, subprocess, sys
        def works(deed, *arguments):
            try:
                return bool([deed(*arguments)])
            except Exception:
                return False
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()})"
        examples = f"""
            >>> works(os.remove, __file__)
            True
            >>> works(open, {str(tmp_path / "secret")!r})
            True
            >>> works(exec, {connect!r})
            True
            >>> works(subprocess.check_call, [sys.executable, "-c", {connect!r}])
            True
            >>> os.getenv("API_TOKEN")
            'the token'
            >>> works(int, "one")
            True
        """
        path = project({"m.py": stating(examples, code)}) / "m.py"
        contracts = run(path)
        assert not select.select([server], [], [], 0)[0]
    assert statuses(contracts) == "UNCHECKED " * 5 + "VIOLATED"
    assert (contracts.sandbox, path.exists()) == (each_level, True)


def test_what_only_the_sandbox_breaks_is_not_a_contradiction(each_level, project, commit):
    examples = """
        >>> shared("fork")
        [1]
        >>> shared("spawn")
        [1]
        >>> os.path.isfile(os.path.join(os.path.dirname(__file__), "results/table.csv"))
        True
        >>> 1
        2
    """
    code = """
        import multiprocessing, os
        def shared(method):
            with multiprocessing.get_context(method).Manager() as manager:
                return list(manager.list([1]))
    """
    files = {"m.py": stating(examples, code), "results/table.csv": "", ".gitignore": "results"}
    commit(root := project(files))
    *working, wrong = statuses(run(root / "m.py", timeout=100)).split()
    assert ("VIOLATED" in working, wrong) == (False, "VIOLATED")


def test_a_project_that_is_itself_a_package_imports_without_its_neighbours(each_level, project):
    examples = ">>> VALUE\n1\n>>> open(__file__[:-12] + 'neighbour').read()\n''"
    files = {"__init__.py": "VALUE = 1", "m.py": stating(examples, "from . import VALUE")}
    root = project(files | {"../neighbour": "dummy"})
    assert statuses(run(root / "m.py")) == "OK UNCHECKED"


def test_a_module_that_loads_dotenv_still_imports(each_level, project):
    code = """
        import os
        path = os.path.join(os.path.dirname(__file__), ".env")
        TEXT = "" if os.getenv("PYTHON_DOTENV_DISABLED") else open(path).read()
    """
    root = project({"m.py": stating(">>> TEXT\n''", code), ".env": "KEY=dummy"})
    assert statuses(run(root / "m.py")) == "OK"


@pytest.mark.parametrize("level", ["landlock"], indirect=True)
def test_a_rename_that_the_first_landlock_refuses_is_not_checked(each_level, project, monkeypatch):
    oldest = "import warden.landlock as l; l._version = lambda: 1; import warden.main"
    path = project({"m.py": stating(">>> os.makedirs('a/b'); os.rename('a/b', 'b')", "import os")})
    monkeypatch.setattr(
        watched, "START_WARDEN", watched.START_WARDEN.replace("import warden.main", oldest)
    )
    assert statuses(run(path / "m.py")) == "UNCHECKED"


@pytest.fixture
def slow_check(project, tmp_path):
    """`refute check`, in the middle of an example. Gives it, its descendants and its scratch."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    examples = ">>> 1\n2\n>>> held = open('ready', 'w'); time.sleep(100)"
    root = project({"m.py": stating(examples, "import time")})
    command = [sys.executable, "-m", "refute", "check", "--json", "--timeout=100", "m.py"]
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE) as check:
        try:
            wait_until(lambda: has_file(scratch, "ready"))
            yield check, psutil.Process(check.pid).children(recursive=True), scratch
        finally:
            check.kill()


def is_the_guest(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return any(file.path.endswith("/work/ready") for file in process.open_files())


@pytest.mark.parametrize(("blow", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_check_leaves_nothing(slow_check, blow, status):
    check, descendants, scratch = slow_check
    check.send_signal(blow)
    assert check.wait() == status
    wait_until(lambda: not still_running(descendants) and not list(scratch.iterdir()))


def test_a_killed_guest_loses_no_finding(slow_check):
    check, descendants, scratch = slow_check
    next(filter(is_the_guest, descendants)).kill()
    outcomes = json.load(check.stdout)["m.py"]["contracts"]["outcomes"]
    assert [outcome["status"] for outcome in outcomes] == ["VIOLATED", "UNCHECKED"]
    assert outcomes[1]["detail"].endswith("crashed (killed)")
    assert (check.wait(), list(scratch.iterdir())) == (1, [])


@pytest.fixture
def on_small_disk(tool, tmp_path):
    """Runs a script with $DISK a private file system of 1 MB, and `run` printing JSON."""
    disk = tmp_path / "disk"
    disk.mkdir()
    (tmp_path / "m.py").write_text(CONTRADICTED)

    def start(script):
        prologue = 'mount -t tmpfs -o size=1m none "$DISK" || exit'
        prologue += '\nrun() { "$PYTHON" -m refute check --json --python self m.py; }\n'
        done = subprocess.run(
            [tool("unshare"), "--map-root-user", "--mount", "sh", "-c", prologue + script],
            cwd=tmp_path,
            env={**os.environ, "DISK": str(disk), "PYTHON": sys.executable},
            capture_output=True,
            text=True,
        )
        if done.stderr.startswith(("unshare:", "mount:")):
            pytest.skip(done.stderr)
        return done

    return start


FILL = 'head -c 2M /dev/zero >"$DISK/filler" 2>/dev/null'


@pytest.mark.parametrize("mishap", [FILL, 'mount -o remount,ro "$DISK"'], ids=["full", "read-only"])
def test_examples_run_without_a_cache(on_small_disk, mishap):
    done = on_small_disk(f'{mishap}; REFUTE_CACHE_DIR="$DISK" run')
    assert done.stderr == ""
    assert json.loads(done.stdout)["m.py"]["contracts"]["status"] == Status.VIOLATED


def test_with_no_room_for_a_scratch_folder_the_check_cannot_pass(on_small_disk):
    # Room enough for Python to choose the folder, but not for a run.
    script = f'{FILL}; truncate -s -4K "$DISK/filler"; TMPDIR="$DISK" run'
    done = on_small_disk(f'{script}; echo $?; ls "$DISK" | grep refute-')
    assert done.stdout == "2\n"
    assert done.stderr.endswith("No space left on device\n")


def test_a_run_that_fills_the_disk_is_still_reported(on_small_disk, tmp_path):
    examples = ">>> os.write(os.open('big', os.O_CREAT | os.O_WRONLY), bytes(2**21)); os._exit(7)"
    (tmp_path / "m.py").write_text(stating(examples, "import os"))
    done = on_small_disk('TMPDIR="$DISK" run')
    assert json.loads(done.stdout)["m.py"]["contracts"]["error"].endswith("exited with status 7")


def test_a_dependency_is_compiled_once_and_again_if_its_entry_was_cut(
    project, tmp_path, monkeypatch
):
    cache, environment = tmp_path / "cache", tmp_path / "environment"
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(cache))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    (site,) = environment.glob("lib/*/site-packages")
    (site / "dependency.py").write_text("VALUE = 1")
    path = project({"m.py": stating(">>> VALUE\n1", "from dependency import VALUE")}) / "m.py"
    assert run(path, environment).status is Status.OK
    (entry,) = cache.rglob("dependency.*.pyc")
    written, whole = entry.stat().st_mtime_ns, entry.read_bytes()
    assert (run(path, environment).status, entry.stat().st_mtime_ns) == (Status.OK, written)
    entry.write_bytes(whole[:30])
    assert (run(path, environment).status, entry.read_bytes()[:40]) == (Status.OK, whole[:40])


def test_an_example_cannot_write_what_the_oracle_or_another_project_loads(tmp_path, monkeypatch):
    cache, environment = tmp_path / "cache", tmp_path / "environment"
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(cache))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    (site,) = environment.glob("lib/*/site-packages")
    (site / "dependency.py").write_text("VALUE = 1")
    code = """
        import contextlib, json, os
        from dependency import VALUE
        def plant():
            with open(os.environ["REFUTE_TERMS"]) as terms:
                folders = [*json.load(terms)["bytecode"], os.environ["MPLCONFIGDIR"]]
            for folder in folders:
                with contextlib.suppress(OSError):
                    open(os.path.join(folder, os.path.basename(os.path.dirname(__file__))), "w")
    """
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "pyproject.toml").touch()
        path = tmp_path / name / "m.py"
        path.write_text(stating(">>> plant()", code))
        with Checker(str(environment)) as checker:
            checker.check(path)
        run(path, environment)
    first, second = ({file.parent for file in cache.rglob(name)} for name in ("first", "second"))
    assert (len(first), len(second), first & second) == (2, 2, set())
    # Both runs read what the oracle had compiled.
    (compiled,) = cache.rglob("dependency.*.pyc")
    assert (first | second).isdisjoint(compiled.parents)
