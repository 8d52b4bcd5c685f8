import pytest

from refute.finding import Kind, RefuteError
from refute.workspace.settings import Settings, load_settings


def test_a_project_without_settings_gets_the_defaults(project):
    assert load_settings(project({})) == Settings()


@pytest.mark.parametrize(
    "files",
    [
        {"refute.toml": 'timeout = 3\nsource-roots = ["lib"]\nignore = ["ATTR"]\n'},
        {"refute.toml": 'timeout = 3.0\nsource_roots = "lib"\nignore = "attr"\n'},
        {"refute.toml": '\ufefftimeout = 3\r\nsource-roots = ["lib"]\r\nignore = ["ATTR"]\r\n'},
        {"refute.toml": '[tool.refute]\ntimeout = 3\nsource-roots = ["lib"]\nignore = ["ATTR"]'},
        {"pyproject.toml": '[tool.refute]\ntimeout = 3\nsource-roots = ["lib"]\nignore = ["ATTR"]'},
    ],
    ids=["plain", "loosely typed", "from Windows", "pasted from pyproject", "pyproject"],
)
def test_each_way_of_writing_settings_reads_the_same(project, files):
    expected = Settings(timeout=3, source_roots=("lib",), ignore=(Kind.ATTR,))
    assert load_settings(project(files)) == expected


def test_refute_toml_replaces_the_table_in_pyproject(project):
    root = project({"refute.toml": "memory = 64", "pyproject.toml": "[tool.refute]\nstrict = true"})
    assert load_settings(root) == Settings(memory=64)


def test_a_broken_pyproject_that_never_mentions_refute_is_not_our_error(project):
    assert load_settings(project({"pyproject.toml": "[project\n"})) == Settings()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("timout = 3", "unknown setting `timout`; did you mean `timeout`?"),
        ("colour = true", "unknown setting `colour`; the keys are"),
        ("online = true", "a project file cannot set `online`"),
        ("run-on-save = true", "a project file cannot set `run_on_save`"),
        ('run = "false"', "expected bool, found 'false' for run"),
        ("timeout = 0", "above 0"),
        ("memory = 1.5", "for memory"),
        ("python = 3.12", "for python"),
        ('ignore = ["ATR"]', "ATR"),
        ("exclude = [1]", "for exclude"),
        ("timeout = ", "not valid TOML"),
        ("strict = True", "line 1"),
        ("strict = true".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file(project, text, said):
    with pytest.raises(RefuteError, match=r"refute\.toml") as raised:
        load_settings(project({"refute.toml": text}))
    assert said in str(raised.value)
