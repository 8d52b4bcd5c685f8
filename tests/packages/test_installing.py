"""The command that installs a declared package is the project's own."""

from types import SimpleNamespace

import pytest

from refute.packages.installing import install_command

NEEDED = '[project]\ndependencies = ["Tiny_Lib>=1"]\n'
EXTRA = '[project.optional-dependencies]\nweb = ["tiny-lib"]\n'
GROUP = '[dependency-groups]\nlint = [{include-group = "x"}, "tiny-lib"]\n'
PIP = ".venv/bin/python -m pip install"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"pyproject.toml": NEEDED + EXTRA, "uv.lock": ""}, "uv sync"),
        ({"pyproject.toml": GROUP, "uv.lock": ""}, "uv sync --group lint"),
        ({"pyproject.toml": EXTRA, "poetry.lock": ""}, "poetry install --extras web"),
        ({"pyproject.toml": "[tool.poetry.dependencies]\ntiny-lib = '1'"}, "poetry install"),
        ({"pyproject.toml": EXTRA, "site/pip/x": ""}, f"{PIP} -e '.[web]'"),
        ({"requirements dev.txt": "", "site/pip/x": ""}, f"{PIP} -r 'requirements dev.txt'"),
        ({"requirements.txt": ""}, "uv pip install --python .venv/bin/python -r requirements.txt"),
        ({"Pipfile": ""}, "pipenv install --dev"),
        ({"environment.yml": ""}, "conda env update --file environment.yml"),
        ({"tool.py": ""}, "uv sync --script tool.py"),
    ],
)
def test_the_command_follows_the_manifest_and_the_lock(project, files, command):
    root = project(files)
    python = SimpleNamespace(executable=root / ".venv/bin/python", site_paths=[root / "site"])
    assert install_command("tiny-lib", root / next(iter(files)), python) == command
