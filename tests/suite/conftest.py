import subprocess
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest

from refute.environment.discovery import Interpreters


@pytest.fixture(scope="session")
def make_environment():
    """Makes an environment with pytest and no plugin, which starts quickly."""

    def make(folder, python=None):
        if python:
            subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
        else:
            venv.create(folder, symlinks=True)
        interpreter = Interpreters().choose(folder, str(folder))
        for name in ("pytest", "pluggy", "iniconfig", "packaging", "pygments"):
            found = distribution(name)
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                (interpreter.site_paths[0] / top).symlink_to(Path(found.locate_file(top)))
        return interpreter

    return make


@pytest.fixture(scope="session")
def interpreter(make_environment, tmp_path_factory):
    return make_environment(tmp_path_factory.mktemp("environment"))
