"""Real git repositories, made a commit at a time."""

import subprocess

import pytest

from claims.sample import BASE


class Repo:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *args, check=True):
        command = ["git", "-C", self.root, *args]
        done = subprocess.run(command, capture_output=True, text=True, check=check)
        return done.stdout.strip() if check else done

    def write(self, files):
        """Takes {path: text, bytes, or None to delete}."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, files, message="Change"):
        self.stage(files)
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")


@pytest.fixture(scope="module")
def new_repo(tmp_path_factory):
    return lambda: Repo(tmp_path_factory.mktemp("git") / "repo")


@pytest.fixture
def repo(new_repo):
    return new_repo()


@pytest.fixture(scope="module")
def sample(new_repo):
    repo = new_repo()
    repo.base = repo.commit(BASE)
    return repo
