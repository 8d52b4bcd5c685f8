"""Fixtures that every test folder shares."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

TOOLS = Path(__file__).parents[1] / ".tools"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would each process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the developer's cache and activated environment out of the results."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REFUTE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "NO_COLOR", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def tool():
    """Finds a program in `.tools` or on PATH. Its absence skips the test, except in CI."""

    def find(name):
        folders = [*map(str, sorted(TOOLS.glob("*/bin"))), os.environ["PATH"]]
        found = shutil.which(name, path=os.pathsep.join(folders))
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return Path(found)

    return find


@pytest.fixture(scope="session", params=["python3.9", "python3.14"])
def other_python(request, tool):
    """The oldest and the newest interpreter whose code refute checks."""
    return tool(request.param)


@pytest.fixture
def project(tmp_path):
    """Writes {relative path: text or bytes} into a scratch project and returns its root."""
    root = tmp_path / "project"

    def write(files):
        root.mkdir(exist_ok=True)
        (root / "pyproject.toml").touch()
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return write


@pytest.fixture(scope="session")
def refute():
    """Runs the real command line."""

    def run(*args, cwd=None, input="", env=None):
        return subprocess.run(
            [sys.executable, "-P", "-m", "refute", *map(str, args)],
            cwd=cwd,
            input=input,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run
