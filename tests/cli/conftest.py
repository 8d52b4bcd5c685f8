import json
import subprocess

import pytest

from packages_support import registry  # noqa: F401


@pytest.fixture
def check_json(refute):
    """Runs `refute check --json` in a folder, and gives the exit status and the output."""

    def run(cwd, *args, **options):
        done = refute("check", "--json", *args, cwd=cwd, **options)
        assert done.stderr == ""
        return done.returncode, json.loads(done.stdout)

    return run


@pytest.fixture
def commit():
    """Commits all that a folder holds, making it a repository first, and gives the commit."""

    def run(root, message="Work"):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        git = ["git", "-C", root, *identity, "-c", "commit.gpgsign=false"]
        if not (root / ".git").exists():
            subprocess.run([*git, "init", "-q", "-b", "main"], check=True)
        subprocess.run([*git, "add", "-A"], check=True)
        subprocess.run([*git, "commit", "-q", "--no-verify", "-m", message], check=True)
        return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()

    return run
