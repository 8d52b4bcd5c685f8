"""Fixtures that every test folder shares."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Stops Hypothesis from drawing the constants of whichever modules earlier tests have loaded, which
# would make seeded tests, and probes in this process, depend on the order of the tests.
import refute.probe.inputs.drawing as _  # noqa: F401

TOOLS = Path(__file__).parents[1] / ".tools"

# Variables of the developer's shell, of an agent or of a CI job that would change a result.
FOREIGN = ("VIRTUAL_ENV", "CONDA_PREFIX", "pythonLocation", "PYTHONPATH", "PYTHONWARNINGS")
FOREIGN += ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "TTY_", "GIT_", "GITHUB_", "CLAUDE_")
FOREIGN += ("UV_RUN_", "UV_PROJECT_", "PDM_PYTHON", "CONDA_DEFAULT_ENV")
GIT_SETTINGS = f"""
[user]
name = test
email = test@example.invalid
[init]
defaultBranch = main
[core]
excludesFile = {os.devnull}
[maintenance]
auto = false
"""

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would each process that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Keeps the developer's cache, environment, terminal and git settings out of the results."""
    # A job in the background ignores SIGINT, and so would every process that a test interrupts.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    git_settings = tmp_path_factory.mktemp("git") / "config"
    git_settings.write_text(GIT_SETTINGS)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(FOREIGN)]:
            patch.delenv(name)
        # The fixtures' projects have no environment of their own, and use this one.
        patch.setenv("VIRTUAL_ENV", sys.prefix)
        patch.setenv("REFUTE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GIT_CONFIG_GLOBAL", str(git_settings))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture(scope="session")
def tool():
    """Finds a program in `.tools` or on PATH. Its absence skips the test, except in CI."""

    def find(name):
        folders = [*map(str, sorted(TOOLS.glob("*/bin"))), os.environ["PATH"]]
        found = shutil.which(name, path=os.pathsep.join(folders))
        # A version manager's shim is on PATH even for a version that is not in use.
        if not found or subprocess.run([found, "--version"], capture_output=True).returncode:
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
def environment():
    """Makes an empty virtual environment, and gives a function that installs one module in it."""

    def make(folder, python=sys.executable):
        subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
        [site] = folder.glob("lib/python*/site-packages")

        def install(name, text="", version="1.0"):
            """Each part arrives whole, and the record last, since a server may be looking."""
            module, record = folder / f"{name}.py", folder / f"{name}-{version}.dist-info"
            module.write_text(text)
            record.mkdir()
            (record / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
            (record / "RECORD").write_text(f"{name}.py,,\n")
            module.replace(site / module.name)
            for old in site.glob(f"{name}-*.dist-info"):
                shutil.rmtree(old)
            record.replace(site / record.name)
            return site

        return install

    return make


@pytest.fixture(scope="session")
def git():
    def run(root, *args):
        return subprocess.check_output(["git", *args], cwd=root, text=True).strip()

    return run


@pytest.fixture(scope="session")
def commit(git):
    """Commits all that a folder holds, making it a repository first, and gives the commit."""

    def run(root, message="Work"):
        git(root, "init", "--quiet")
        git(root, "add", "--all")
        git(root, "commit", "--quiet", "--message", message)
        return git(root, "rev-parse", "HEAD")

    return run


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
