"""Where each tool keeps a project's environment. Starting one to ask it could load plugins."""

import base64
import glob
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from refute.environment.discovery.requirements import text_at, toml_at
from refute.project.cache import file_stamp
from refute.project.manifests.reading import strings, table
from refute.project.programs import on_path

IN_PROJECT = (".venv", "venv", ".env", "env", ".conda", ".pixi/envs/default")
CONDA_FILES = ("environment.yml", "environment.yaml")
CONDA_NAME = re.compile(r"""^name: *["']?([\w.+-]+)""", re.MULTILINE)
CONDA_ROOTS = (".conda", "miniconda3", "anaconda3", "miniforge3", "micromamba")

Place = tuple[Path, str]
"""An environment or an executable, which may not exist, and how it was found."""


def in_folder(folder: Path) -> Iterator[Place]:
    """What a project uses even while another environment is activated."""
    if os.path.exists(folder / "pyproject.toml"):
        if named := os.environ.get("UV_PROJECT_ENVIRONMENT"):
            yield folder / named, "from UV_PROJECT_ENVIRONMENT"
        if named := os.environ.get("PDM_PYTHON") or text_at(folder / ".pdm-python").strip():
            yield folder / named, "PDM's"
    for name in IN_PROJECT:
        yield folder / name, "found above the file"


def kept_elsewhere(folder: Path) -> Iterator[Place]:
    """What a tool keeps for the project in `folder`, and uses unless another is activated."""
    if os.path.exists(folder / "pyproject.toml"):
        yield from ((path, "Poetry's") for path in _poetry(folder))
        yield from ((path, "Hatch's") for path in _hatch(folder))
    if os.path.exists(folder / "Pipfile"):
        yield from ((path, "pipenv's") for path in _pipenv(folder))
    for name in CONDA_FILES:
        if named := CONDA_NAME.search(text_at(folder / name)):
            yield from ((path, f"conda's, named in {name}") for path in _conda(named[1]))


def of_script(name: str) -> list[Place]:
    """uv's environments for scripts of this file name, the newest first."""
    default = _xdg("CACHE", ".cache") / "uv" if os.name != "nt" else _folder("cache", "uv")
    cache = Path(os.environ.get("UV_CACHE_DIR") or default)
    stem = "-".join(re.findall(r"[a-z0-9]+", Path(name).stem.lower()))
    found = _newest_first(cache, f"environments-v*/{stem}-{'[0-9a-f]' * 16}")
    return [(path, "uv's, for the script") for path in found]


def activated() -> list[Place]:
    """Without conda's `base`, which every shell may activate whatever the project is."""
    found = []
    named = os.environ.get("VIRTUAL_ENV")
    if named and not holds_a_tool(Path(named)) and not _is_lent_by_uv(named):
        found.append((Path(named), "activated, from VIRTUAL_ENV"))
    if (named := os.environ.get("CONDA_PREFIX")) and os.environ.get("CONDA_DEFAULT_ENV") != "base":
        found.append((Path(named), "activated, from CONDA_PREFIX"))
    return found


def holds_a_tool(environment: Path) -> bool:
    """Whether pre-commit, prek, uv or pipx made it to run a tool, such as refute."""
    parent, name = environment.parent.name, environment.name
    receipts = (environment / "uv-receipt.toml", environment / "pipx_metadata.json")
    return (
        name.startswith("py_env-")
        or (parent == "hooks" and name.startswith("python-"))
        or parent.startswith("archive-v")
        or any(map(os.path.exists, receipts))
    )


def _is_lent_by_uv(environment: str) -> bool:
    """`uv run refute` activates the one that holds refute; only a shell's script sets a prompt."""
    is_by_uv = "UV_RUN_RECURSION_DEPTH" in os.environ and "VIRTUAL_ENV_PROMPT" not in os.environ
    return is_by_uv and os.path.realpath(environment) == os.path.realpath(sys.prefix)


def uv_pythons() -> Path:
    default = _xdg("DATA", ".local/share") / "uv"
    if os.name == "nt":
        default = Path(os.environ.get("APPDATA", ""), "uv", "data")
    return Path(os.environ.get("UV_PYTHON_INSTALL_DIR") or default / "python")


def _poetry(folder: Path) -> list[Path]:
    own = Path(os.environ.get("POETRY_CONFIG_DIR") or _folder("config", "pypoetry"))
    files = (toml_at(folder / "poetry.toml"), toml_at(own / "config.toml"))
    caches = [os.environ.get("POETRY_CACHE_DIR"), *(file.get("cache-dir") for file in files)]
    cache = [*strings(caches), str(_folder("cache", "pypoetry"))][0]
    paths = [table(file, "virtualenvs").get("path") for file in files]
    path = [*strings([os.environ.get("POETRY_VIRTUALENVS_PATH"), *paths]), None][0]
    home = folder / os.path.expanduser(
        (path or "{cache-dir}/virtualenvs").replace("{cache-dir}", cache)
    )
    digest = _digest(os.path.normcase(os.path.realpath(folder)))
    found = _newest_first(home, f"*-{digest}-py*")
    chosen = toml_at(home / "envs.toml") if len(found) > 1 else {}
    in_use = {f"{name}-py{table(chosen, name).get('minor')}" for name in chosen}
    return sorted(found, key=lambda path: path.name not in in_use)


def _hatch(folder: Path) -> list[Path]:
    own = toml_at(folder / "hatch.toml") or table(
        toml_at(folder / "pyproject.toml"), "tool", "hatch"
    )
    if paths := strings(table(own, "envs", "default").get("path")):
        return [folder / paths[0]]
    file = os.environ.get("HATCH_CONFIG") or _folder("config", "hatch") / "config.toml"
    folders = table(toml_at(Path(file)), "dirs")
    datas = strings([os.environ.get("HATCH_DATA_DIR"), folders.get("data")])
    data = Path(os.path.expanduser(datas[0])) if datas else _folder("data", "hatch")
    homes = [*strings(table(folders, "env").get("virtual")), str(data / "env/virtual")]
    real = os.path.realpath(folder)
    digest = _digest(real.casefold() if sys.platform in ("darwin", "win32") else real)
    projects = _newest_first(folder / os.path.expanduser(homes[0]), f"*/{digest}")
    # The default environment has the project's name; the others may hold only a linter.
    return [each / name for each in projects for name in (each.parent.name, "hatch-test")]


def _pipenv(folder: Path) -> list[Path]:
    default = "~/.virtualenvs" if os.name == "nt" else _xdg("DATA", ".local/share") / "virtualenvs"
    home = Path(os.path.expanduser(os.environ.get("WORKON_HOME") or default))
    return [
        record.parent
        for record in _newest_first(home, "*/.project")
        if os.path.realpath(text_at(record).strip()) == os.path.realpath(folder)
    ]


def _conda(name: str) -> list[Path]:
    home = Path(os.path.expanduser("~"))
    known = [*map(Path, text_at(home / ".conda/environments.txt").splitlines())]
    roots = [
        *map(Path, strings([os.environ.get("MAMBA_ROOT_PREFIX")])),
        *(Path(exe).parent.parent for exe in strings([os.environ.get("CONDA_EXE")])),
        *(exe.parent.parent for exe in on_path("conda")),
        *(home / each for each in CONDA_ROOTS),
    ]
    return [*(path for path in known if path.name == name), *(r / "envs" / name for r in roots)]


def _digest(text: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(text)).digest()).decode()[:8]


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    found = [folder / name for name in glob.glob(pattern, root_dir=folder, include_hidden=True)]
    return sorted(found, key=file_stamp, reverse=True)


def _folder(kind: str, tool: str) -> Path:
    """The platform's `cache`, `config` or `data` folder for `tool`."""
    import platformdirs

    roams = (kind, tool) == ("config", "pypoetry")
    folders = platformdirs.PlatformDirs(tool, appauthor=False, roaming=roams)
    return Path(getattr(folders, f"user_{kind}_dir"))


def _xdg(kind: str, default: str) -> Path:
    return Path(os.environ.get(f"XDG_{kind}_HOME") or os.path.expanduser(f"~/{default}"))
