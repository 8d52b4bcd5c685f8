"""Runs a payload at each level of the sandbox, as root and as an ordinary user, or unguarded.

Every payload is harmless if its guard fails: it is bounded, and aims only at what the test made.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from types import SimpleNamespace

import platformdirs
import psutil
import pytest

import refute
from processes_support import PATIENCE, kill
from refute.sandbox import Level
from refute.sandbox.levels import obstacle

NOBODY = 65534


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextlib.contextmanager
def public_folder():
    """pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory(prefix="sandbox-test-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder).resolve()


class User:
    """A process that uses the sandbox under one user id."""

    def __init__(self, uid, python, library):
        self.uid, self.python = uid, python
        self.identity = {"cwd": "/", "env": {"PATH": os.environ["PATH"], "PYTHONPATH": library}}
        if uid != os.geteuid():
            self.identity |= {"user": uid, "group": uid, "extra_groups": []}

    def start(self):
        source = Path(__file__).with_name("user.py").read_text()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        return subprocess.Popen([self.python, "-c", source], **pipes, **self.identity)

    def can_run_refute(self):
        with contextlib.suppress(OSError):
            command = [self.python, "-c", "import refute.sandbox"]
            return subprocess.run(command, capture_output=True, **self.identity).returncode == 0

    def ask(self, request):
        print(json.dumps(request), file=self.process.stdin)
        return json.loads(self.process.stdout.readline())


# These folders are not packages, so a `package` scope would reach into other folders' tests.
@pytest.fixture(scope="module", autouse=True)
def bubblewrap_on_path():
    if sys.platform != "linux":
        pytest.skip("these tests observe the sandbox as Linux shows it")
    tools = Path(__file__).parents[2] / ".tools"
    with public_folder() as prefix, pytest.MonkeyPatch.context() as patch:
        # A copy, as the checkout may lie in a folder that is closed to the ordinary user.
        for program in tools.glob("*/bin/bwrap"):
            for file in (program, *program.parents[1].glob("lib/libcap.so*")):
                (prefix / file.parent.name).mkdir(exist_ok=True)
                shutil.copy(file, prefix / file.parent.name)
        subprocess.run(["chmod", "-R", "a+rX", prefix], check=True)
        patch.setenv("PATH", os.pathsep.join([os.environ["PATH"], str(prefix / "bin")]))
        yield


@pytest.fixture(scope="module", params=["root", "ordinary"])
def user(request, bubblewrap_on_path):
    if request.param == "root" and os.geteuid():
        pytest.skip("the tests do not run as root")
    uid = 0 if request.param == "root" else os.geteuid() or NOBODY
    with public_folder() as library:
        for package in (refute, platformdirs):
            # Another worker may be writing bytecode, through files that come and go.
            passing = shutil.ignore_patterns("*.pyc.*")
            shutil.copytree(package.__path__[0], library / package.__name__, ignore=passing)
        subprocess.run(["chmod", "-R", "a+rX", library], check=True)
        users = (User(uid, python, str(library)) for python in (sys.executable, "/usr/bin/python3"))
        if not (found := next(filter(User.can_run_refute, users), None)):
            unavailable(f"user {uid} can start no Python that runs refute")
        with found.start() as found.process:
            yield found


class Box:
    """A home folder that holds a secret and a project, and the means to run code against them."""

    def __init__(self, user, level, folder):
        self.user, self.level, self.python = user, level, user.python
        self.home, self.temporary = folder / "home", folder / "temporary"
        self.project = self.home / "project"
        self.project.mkdir(parents=True)
        self.temporary.mkdir()
        (self.home / "secret").write_text("the secret")
        (self.project / "data").write_text("the data")
        self.hand_over()
        self.mark = f"payload-{os.urandom(8).hex()}"
        self._environment = {
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "REFUTE_SANDBOX": level,
            "API_TOKEN": "the token",
        }

    def hand_over(self):
        subprocess.run(["chown", "-Rh", str(self.user.uid), self.home, self.temporary], check=True)

    def request(self, code, loopback=False, **limits):
        return {
            "code": self._program(code),
            "python": str(self.python),
            "project": str(self.project),
            "environment": self._environment,
            "loopback": loopback,
            "limits": {"wall_seconds": PATIENCE, **limits},
        }

    def run(self, code, **options):
        return SimpleNamespace(**self.user.ask(self.request(code, **options)))

    def run_unguarded(self, code):
        """What the payload does with no sandbox: the proof that its test can fail."""
        identity = {**self.user.identity, "cwd": self.temporary, "env": self._environment}
        command = [self.python, "-c", self._program(code)]
        with tempfile.TemporaryFile("w+") as output:
            subprocess.run(command, stdout=output, stderr=output, timeout=PATIENCE, **identity)
            output.seek(0)
            return SimpleNamespace(output=output.read())

    def processes(self):
        """The payload's processes, which all carry its mark on their command line."""
        everyone = psutil.process_iter(["cmdline"])
        return [p for p in everyone if self.mark in " ".join(p.info["cmdline"] or ())]

    def _program(self, code):
        names = f"HOME, PROJECT, MARK = {str(self.home), str(self.project), self.mark}"
        return f"import os, sys, time\n{names}\n{textwrap.dedent(code)}"


@pytest.fixture(params=list(Level), ids=str)
def level(request):
    return Level(request.param)


@pytest.fixture
def box(user, level):
    if reason := user.ask({"obstacle": level}):
        unavailable(f"{level} does not work here: {reason}")
    with public_folder() as folder:
        box = Box(user, level, folder)
        yield box
        kill(box.processes())


@pytest.fixture
def each_level(level, monkeypatch):
    """Puts each level in force in this process."""
    if reason := obstacle(level):
        unavailable(f"{level} does not work here: {reason}")
    monkeypatch.setenv("REFUTE_SANDBOX", level)
    return level
