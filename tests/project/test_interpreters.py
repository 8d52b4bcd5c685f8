import subprocess
import sys
import venv
from pathlib import Path

import pytest

from refute.finding import RefuteError
from refute.project.interpreters import Interpreters


def environment(folder):
    venv.create(folder, symlinks=True)
    return folder


def test_the_order_is_named_found_activated_then_our_own(tmp_path, monkeypatch):
    start = tmp_path / "app/pkg"
    start.mkdir(parents=True)

    def chosen(named=None):
        return Interpreters().choose(start, named).prefix

    assert chosen() == Path(sys.prefix)
    monkeypatch.setenv("CONDA_PREFIX", str(environment(tmp_path / "conda")))
    assert chosen() == tmp_path / "conda"
    monkeypatch.setenv("VIRTUAL_ENV", str(environment(tmp_path / "activated")))
    assert chosen() == tmp_path / "activated"
    for nearer in (".venv", "app/.env", "app/venv", "app/.venv"):
        environment(tmp_path / nearer)
        assert chosen() == tmp_path / nearer
    assert chosen(str(tmp_path / "conda")) == tmp_path / "conda"
    assert chosen("self") == Path(sys.prefix)


def test_pre_commits_own_environment_does_not_hide_the_activated_one(tmp_path, monkeypatch):
    hooks, users = environment(tmp_path / "py_env-python3"), environment(tmp_path / "users")
    monkeypatch.setenv("VIRTUAL_ENV", str(hooks))
    monkeypatch.setenv("PATH", f"{hooks}/bin:{users}/bin:/usr/bin")
    assert Interpreters().choose(tmp_path).prefix == users
    monkeypatch.setenv("PATH", f"{hooks}/bin:/usr/bin")
    assert Interpreters().choose(tmp_path).origin == "refute's own"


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


def test_a_broken_environment_that_was_found_is_passed_over_aloud(tmp_path):
    broken = tmp_path / ".venv/bin/python"
    broken.parent.mkdir(parents=True)
    broken.symlink_to(tmp_path / "uninstalled")
    interpreter = Interpreters().choose(tmp_path)
    assert interpreter.origin == "refute's own"
    assert [str(broken) in note for note in interpreter.notes] == [True]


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
