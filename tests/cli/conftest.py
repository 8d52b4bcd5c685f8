import json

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
