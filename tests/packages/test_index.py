"""Which Python index is asked, and what its answers are taken to mean."""

import logging
import os

import pytest

from refute.environment.registries import registry as registries
from refute.environment.registries.python import PythonIndex
from refute.project.manifests.indexes import Indexes, users_indexes

GHOST = {"requirements.txt": "ghostlib"}


@pytest.mark.parametrize("status", [401, 403, 429, 500, 503])
def test_a_refusal_is_not_checked_and_not_kept(verdicts, registry, status):
    registry.statuses["ghostlib"] = status
    assert verdicts(GHOST)["ghostlib"].endswith(f"{registry.host} answered with status {status}")
    registry.statuses.clear()
    assert verdicts(GHOST) == {"ghostlib": "PACKAGE"}


def test_a_time_out_is_not_checked(verdicts, registry, monkeypatch):
    monkeypatch.setattr(registries, "TIMEOUT_SECONDS", 0.1)
    registry.statuses["ghostlib"] = "hang"
    assert verdicts(GHOST)["ghostlib"].endswith("did not answer in 0.1 s")


def test_a_failing_index_is_soon_left_alone(ask, registry):
    registry.statuses["simple"] = 429
    report = ask({"requirements.txt": "\n".join(f"name{n}" for n in range(60))})
    assert len(report.not_checked) == 60
    assert len(registry.requests) <= registries.PATIENCE + registries.AT_ONCE


def test_answers_are_kept_for_their_index_and_for_a_while(verdicts, registry, monkeypatch):
    assert verdicts(GHOST) == verdicts(GHOST) == {"ghostlib": "PACKAGE"}
    assert len(registry.requests) == 1
    registry.publish("ghostlib", on="other")
    with monkeypatch.context() as patch:
        patch.setenv("PIP_INDEX_URL", f"{registry.url}/other")
        assert verdicts(GHOST) == {}
    registry.publish("ghostlib")
    monkeypatch.setitem(registries.KEEP_SECONDS, False, 0)
    assert verdicts(GHOST) == {}


def test_a_damaged_cache_entry_is_asked_again(verdicts, registry):
    verdicts(GHOST)
    [entry] = registry.home.glob("refute/*/registries/*")
    entry.write_text("[1")
    registry.publish("ghostlib")
    assert verdicts(GHOST) == {}


def test_an_html_index(verdicts, registry):
    registry.html = True
    registry.publish("humanize")
    assert verdicts({"requirements.txt": "humanize\nghostlib"}) == {"ghostlib": "PACKAGE"}


@pytest.mark.parametrize("password", ["s3cret", "wrong-s3cret"])
def test_credentials_are_used_and_never_shown(ask, registry, monkeypatch, caplog, password):
    caplog.set_level(logging.DEBUG)
    registry.login = "me:s3cret"
    monkeypatch.setenv("PIP_INDEX_URL", f"http://me:{password}@{registry.host}/s3cret-token/")
    report = ask(GHOST)
    assert bool(report.findings) == (password == "s3cret")
    kept = [path.read_text() for path in registry.home.glob("refute/*/registries/*")]
    assert "s3cret" not in f"{report}{kept}{caplog.text}"


def test_a_password_with_a_slash_is_not_shown_as_a_host():
    assert registries.host_of("https://me:12/34@index.invalid/") == "the configured address"


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "--extra-index-url URL\nghostlib"},
        {"requirements.txt": "-i URL\nghostlib"},
        GHOST | {"requirements-gpu.txt": "--index-url=URL"},
        GHOST | {"pyproject.toml": "[[tool.uv.index]]\nname = 'own'\nurl = 'URL'"},
        GHOST | {"pyproject.toml": "[[tool.poetry.source]]\nname = 'own'\nurl = 'URL'"},
        {"requirements.txt": "-f wheels\nghostlib", "wheels/ghostlib-1.0-py3-none-any.whl": ""},
    ],
)
def test_a_projects_own_index_counts(verdicts, registry, files):
    registry.publish("ghostlib", on="own")
    files = {name: text.replace("URL", f"{registry.url}/own") for name, text in files.items()}
    assert verdicts(files) == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", "[[tool.poetry.source]]\nname = 'own'\nurl = 'URL'"),
        ("pyproject.toml", "[[tool.pdm.source]]\nname = 'pypi'\nurl = 'URL'"),
        ("pyproject.toml", "tool.pixi.pypi-options.index-url = 'URL'"),
        ("pdm.toml", "pypi.url = 'URL'"),
        ("Pipfile", "[[source]]\nname = 'own'\nurl = 'URL'"),
        ("pixi.toml", "[pypi-options]\nindex-url = 'URL'"),
        ("hatch.toml", "[envs.default.env-vars]\nPIP_INDEX_URL = 'URL'"),
        ("requirements.txt", "-i 'URL'"),
    ],
)
def test_no_name_goes_to_an_index_that_is_switched_off(verdicts, registry, name, text):
    files = {"app.py": "import ghostlib", name: text.replace("'URL'", f"'{registry.url}/own'")}
    assert verdicts(files) == {"ghostlib": "PACKAGE"}
    assert not registry.was_asked("/simple/")


@pytest.mark.parametrize(
    "text",
    [
        "[tool.uv]\nindex = [{name = 'own', url = 'URL', explicit = true}]\n"
        "sources.in_house = [{index = 'own'}]",
        "[tool.poetry]\nsource = [{name = 'own', url = 'URL', priority = 'explicit'}]\n"
        "dependencies.in-house = {source = 'own'}",
        "[tool.pixi.feature.gpu.pypi-dependencies]\nin-house = {index = 'URL'}",
    ],
)
def test_a_pinned_package_goes_to_its_index_and_no_other_does(verdicts, registry, text):
    registry.publish("in-house", on="own")
    files = {"requirements.txt": "in-house\nghostlib"}
    files["pyproject.toml"] = text.replace("URL", f"{registry.url}/own")
    assert verdicts(files) == {"ghostlib": "PACKAGE"}
    assert sorted(registry.requests) == ["/own/in-house/", "/simple/ghostlib/"]


def test_a_status_that_the_project_reads_as_absent(verdicts, registry):
    registry.statuses["own"] = 403
    index = f"[[tool.uv.index]]\nurl = '{registry.url}/own'\nignore-error-codes = [403]"
    assert verdicts(GHOST | {"pyproject.toml": index}) == {"ghostlib": "PACKAGE"}


def test_another_files_index_does_not_replace_the_users(verdicts, registry):
    registry.publish("ghostlib")
    assert verdicts(GHOST | {"requirements-gpu.txt": f"-i {registry.url}/own"}) == {}


def test_every_index_must_say_no(verdicts, registry, monkeypatch):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{registry.url}/own")
    registry.statuses["own"] = 403
    assert verdicts(GHOST)["ghostlib"].endswith("status 403")


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--no-index", "to use no index"), ("-i http://${TOKEN}@127.0.0.1/", "does not fill in")],
)
def test_an_index_that_cannot_be_asked(verdicts, registry, option, cause):
    assert verdicts({"requirements.txt": f"{option}\nghostlib"})["ghostlib"].endswith(cause)
    assert registry.requests == []


def test_the_clients_settings_in_their_order(registry, tmp_path, monkeypatch):
    """Only reads settings: nothing is asked."""

    def primary():
        return users_indexes([tmp_path], tmp_path).primary.removeprefix(f"{registry.url}/")

    for name in ("PIP_INDEX_URL", "UV_NO_CONFIG"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(registry.home))
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "named.conf"))
    (tmp_path / "named.conf").write_text(f"[global]\nindex_url = {registry.url}/pip-file")
    assert primary() == "pip-file"
    (tmp_path / "uv.toml").write_text(f"[[index]]\nurl = '{registry.url}/uv-file'\ndefault = true")
    assert primary() == "uv-file"
    monkeypatch.setenv("PIP_INDEX_URL", f"{registry.url}/pip-variable")
    assert primary() == "pip-variable"
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"own={registry.url}/uv-variable")
    assert primary() == "uv-variable"


def test_a_broken_configuration_asks_nothing(verdicts, registry, monkeypatch):
    (registry.home / "pip.conf").write_text("index-url = http://me:s3cret@127.0.0.1/")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.fspath(registry.home / "pip.conf"))
    assert verdicts(GHOST)["ghostlib"].endswith("pip's configuration file cannot be parsed")
    assert registry.requests == []


def test_without_settings_the_address_is_the_librarys(registry):
    [address] = PythonIndex(Indexes()).addresses("pip")
    assert address.startswith("https://")
