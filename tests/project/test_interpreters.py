import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from refute.environment.discovery import Interpreters
from refute.finding import RefuteError

SETTINGS = ("VIRTUAL_ENV", "CONDA", "MAMBA", "PYENV", "UV_", "PDM_", "XDG_")


def environment(folder):
    venv.create(folder, symlinks=True)
    return folder


def chosen(start, named=None):
    return Interpreters().choose(start, named)


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch, tool):
    """Nothing is activated, and the only Python in sight is the one behind this one."""
    programs = tmp_path / "programs"
    programs.mkdir()
    (programs / "git").symlink_to(tool("git"))
    (tmp_path / "home").mkdir()
    for name in [name for name in os.environ if name.startswith(SETTINGS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(programs))


def put_on_path(monkeypatch, *folders):
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, folders), os.environ["PATH"]]))


def test_the_order_is_named_found_activated_then_the_one_on_path(tmp_path, monkeypatch):
    start = tmp_path / "app/pkg"
    start.mkdir(parents=True)
    assert (chosen(start).prefix, chosen(start).site_paths) == (Path(sys.base_prefix), ())
    put_on_path(monkeypatch, environment(tmp_path / "on-path") / "bin")
    assert chosen(start).prefix == tmp_path / "on-path"
    (tmp_path / "app/pyproject.toml").touch()
    assert environment(tmp_path / "app/any-name") == chosen(start).prefix
    for variable in ("CONDA_PREFIX", "VIRTUAL_ENV"):
        monkeypatch.setenv(variable, str(environment(tmp_path / variable)))
        assert chosen(start).prefix == tmp_path / variable
    assert environment(tmp_path / ".venv") != chosen(start).prefix
    for nearer in ("app/.pixi/envs/default", "app/env", "app/venv", "app/.venv"):
        assert environment(tmp_path / nearer) == chosen(start).prefix
    monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", str(environment(tmp_path / "uv")))
    assert chosen(start).prefix == tmp_path / "uv"
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "app/any-name"))
    assert chosen(start).prefix == tmp_path / "app/any-name"
    assert chosen(start, str(tmp_path / "on-path")).prefix == tmp_path / "on-path"
    assert chosen(start, "self").prefix == Path(sys.prefix)


def test_refutes_own_packages_are_not_asked_unless_named(tmp_path, monkeypatch):
    put_on_path(monkeypatch, Path(sys.executable).parent)
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    assert chosen(tmp_path).prefix == Path(sys.prefix)
    monkeypatch.setenv("UV_RUN_RECURSION_DEPTH", "1")
    assert chosen(tmp_path).site_paths == ()
    assert "--python self" in chosen(tmp_path).notes[0]


@pytest.mark.parametrize("name", ["py_env-python3", "hooks/python-x1", "archive-v0/x1"])
def test_a_tools_own_environment_does_not_hide_the_activated_one(tmp_path, monkeypatch, name):
    tools, users = environment(tmp_path / name), environment(tmp_path / "users")
    monkeypatch.setenv("VIRTUAL_ENV", str(tools))
    put_on_path(monkeypatch, tools / "bin", users / "bin")
    assert chosen(tmp_path).prefix == users


def test_the_search_ends_at_the_repositorys_top_but_not_at_a_submodules(tmp_path):
    inner = tmp_path / "outer/inner"
    inner.mkdir(parents=True)
    (tmp_path / "outer/.git").mkdir()
    environment(tmp_path / "outer/.venv")
    (inner / ".git").write_text("gitdir: ../.git/modules/inner")
    assert chosen(inner).prefix == tmp_path / "outer/.venv"
    (inner / ".git").unlink()
    (inner / ".git").mkdir()
    assert chosen(inner).prefix == Path(sys.base_prefix)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_environment_is_passed_over(tmp_path):
    os.chown(environment(tmp_path / ".venv"), 65534, -1)
    assert chosen(tmp_path).prefix == Path(sys.base_prefix)
    assert "another user" in chosen(tmp_path).notes[0]


def test_an_inactive_conda_environment_comes_before_base(tmp_path, monkeypatch, project):
    shop = environment(tmp_path / "conda/envs/shop")
    (tmp_path / "home/.conda").mkdir()
    (tmp_path / "home/.conda/environments.txt").write_text(f"{tmp_path / 'conda'}\n{shop}\n")
    monkeypatch.setenv("CONDA_PREFIX", str(environment(tmp_path / "conda")))
    monkeypatch.setenv("CONDA_DEFAULT_ENV", "base")
    assert chosen(project({"environment.yml": "name: shop\n"})).prefix == shop


@pytest.mark.parametrize(
    ("store", "file", "text"),
    [
        ("versions", ".python-version", "3.11\n"),
        ("versions", "../manager/version", "3.11.10\n"),
        ("installs/python", ".tool-versions", "nodejs 22\npython 3.11.10\n"),
        ("installs/python", "mise.toml", '[tools]\npython = "3.11"\n'),
    ],
)
def test_a_shim_is_followed_and_not_started(tmp_path, monkeypatch, project, store, file, text):
    shim = tmp_path / "manager/shims/python3"
    shim.parent.mkdir(parents=True)
    shim.touch(0o755)
    put_on_path(monkeypatch, shim.parent)
    wanted, _ = (environment(tmp_path / "manager" / store / v) for v in ("3.11.10", "3.11.9"))
    root = project({file: text})
    assert chosen(root).prefix == chosen(root, "python3").prefix == wanted


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\nrequires-python = ">=3.99"'},
        {"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.99"'},
        {"setup.cfg": "[options]\npython_requires = >=3.99"},
        {"Pipfile": '[requires]\npython_version = "3.99"'},
    ],
)
def test_only_a_named_interpreter_may_miss_the_required_version(project, files):
    root = project(files)
    environment(root / ".venv")
    assert "asks for Python >=3.99" in chosen(root).problem
    assert not chosen(root, str(root / ".venv")).problem


def test_another_installed_version_is_asked_if_it_fits(project, monkeypatch, tool, tmp_path):
    (tmp_path / "programs/python3.14").symlink_to(tool("python3.14"))
    found = chosen(project({"pyproject.toml": '[project]\nrequires-python = "==3.14"'}))
    assert (found.version[:2], found.site_paths) == ((3, 14), ())


def test_the_machines_packages_are_dropped_if_one_is_at_odds(project, tmp_path, monkeypatch):
    (site,) = environment(tmp_path / "machine").glob("lib/*/site-packages")
    (site / "some_lib-2.0.dist-info").mkdir()
    put_on_path(monkeypatch, tmp_path / "machine/bin")
    assert chosen(project({"requirements.txt": "Some-Lib>=2 # new\nabsent"})).site_paths == (site,)
    assert chosen(project({"requirements.txt": "Some-Lib<2"})).site_paths == ()


def test_an_answer_is_kept_between_runs(tmp_path, monkeypatch):
    environment(tmp_path / ".venv")
    first = chosen(tmp_path)
    monkeypatch.setattr("refute.sandbox.run_command", None)
    assert chosen(tmp_path) == first


@pytest.mark.parametrize("named", ["my énv", "my énv/", "my énv/bin/python", "~/my énv", "python"])
def test_each_way_of_naming_an_environment(tmp_path, monkeypatch, named):
    folder = environment(tmp_path / "my énv")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    interpreter = Interpreters().choose(tmp_path, named, base=tmp_path)
    assert interpreter.prefix == folder
    assert [site.is_relative_to(folder) for site in interpreter.site_paths] == [True]


def test_the_layout_is_what_the_interpreter_itself_says(tmp_path, other_python):
    subprocess.run([other_python, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    interpreter = Interpreters().choose(tmp_path)
    script = "import platform, site; print(platform.python_version(), *site.getsitepackages())"
    version, site = subprocess.check_output([interpreter.executable, "-c", script]).split()[:2]
    assert interpreter.label == f"Python {version.decode()}"
    assert Path(site.decode()) in interpreter.site_paths


def test_no_other_interpreter_stands_in_for_a_dead_environment(tmp_path):
    broken = tmp_path / ".venv/bin/python"
    broken.parent.mkdir(parents=True)
    broken.symlink_to(tmp_path / "uninstalled")
    assert str(broken) in chosen(tmp_path).problem
    assert environment(tmp_path / "venv") == chosen(tmp_path).prefix
    assert [str(broken) in note for note in chosen(tmp_path).notes] == [True]


def test_a_dotenv_file_is_no_environment(tmp_path):
    (tmp_path / ".env").write_text("DEBUG=1")
    assert Interpreters().choose(tmp_path).notes == ()


@pytest.mark.parametrize(
    ("script", "said"),
    [(None, "No such file"), ("#!/bin/sh\necho no licence >&2; exit 7", "status 7.*no licence")],
)
def test_a_named_interpreter_that_fails_stops_the_run(tmp_path, script, said):
    if script:
        (tmp_path / "snake").write_text(script)
        (tmp_path / "snake").chmod(0o755)
    with pytest.raises(RefuteError, match=said):
        Interpreters().choose(tmp_path, "./snake", base=tmp_path)


def test_choosing_runs_no_code_of_the_environment(tmp_path):
    (site,) = environment(tmp_path / ".venv").glob("lib/*/site-packages")
    (site / "hook.pth").write_text(f"import os; os.mkdir({str(tmp_path / 'ran')!r})")
    assert Interpreters().choose(tmp_path).prefix == tmp_path / ".venv"
    assert not (tmp_path / "ran").exists()
