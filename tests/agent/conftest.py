import subprocess

import pytest

from packages_support import registry as registry


@pytest.fixture
def git():
    def run(root, *args):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        subprocess.run(["git", *identity, *args], cwd=root, check=True, capture_output=True)

    return run
