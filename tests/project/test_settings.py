import pytest

from refute.finding import Kind, RefuteError
from refute.project.settings import Settings, load_settings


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
        ("Timeout = 3", "did you mean `timeout`?"),
        ("colour = true", "unknown setting `colour`; there are python, exclude, source-roots"),
        ("online = true", "a project file cannot set `online`"),
        ("run-on-save = true", "a project file cannot set `run-on-save`"),
        ('run = "false"', "`run` must be true or false, not the quoted text 'false'"),
        ("run = 0", "`run` must be true or false"),
        ("timeout = 0", "above 0, not 0"),
        ("timeout = nan", "`timeout` must be a finite number above 0, not nan"),
        ("timeout = inf", "finite number above 0, not inf"),
        ("timeout = true", "above 0, not true"),
        ("memory = 1.5", "`memory` must be a whole number"),
        ('memory = "1GB"', "`memory` must be a whole number"),
        ("python = 3.12", "`python` must be a string"),
        ('ignore = ["ATR"]', "unknown kind `ATR` in `ignore`; did you mean `ATTR`?"),
        ("exclude = [1]", "`exclude` must be a list of strings, not 1"),
        ("[exclude]\na = 1", "`exclude` must be a list of strings"),
        ('fail-on = "lie"\nfail_on = "miss"', "`fail_on` is set twice"),
        ("[refute]\nstrict = true", "at the top of the file"),
        ("[tool.refuet]\nstrict = true", "unknown table [tool.refuet]"),
        ("tool = 1", "`tool` must be a table"),
        ("timeout = ", "not valid TOML"),
        ("# Pasted\nstrict =\xa0true", r"line 2, column 9), where it has '\xa0'"),
        ("strict = True", "line 1"),
        ("strict = true".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file(project, text, said):
    with pytest.raises(RefuteError, match=r"refute\.toml") as raised:
        load_settings(project({"refute.toml": text}))
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("tool = 1  # for refute", "`tool` must be a table"),
        ("[tool]\nrefute = true", "`tool.refute` must be a table"),
        ("[tool]\nrefute = false", "`tool.refute` must be a table"),
        ("[[tool.refute]]\nstrict = true", "in single brackets"),
        ("refute = true", "the settings go under [tool.refute]"),
        ("[refute]\nstrict = true", "the settings go under [tool.refute]"),
    ],
)
def test_a_misplaced_table_in_pyproject_is_named(project, text, said):
    with pytest.raises(RefuteError, match=r"pyproject\.toml") as raised:
        load_settings(project({"pyproject.toml": text}))
    assert said in str(raised.value)


def test_other_tools_tables_are_left_alone(project):
    text = '[dependency-groups]\ndev = ["refute"]\n[tool.ruff]\nstrict = 1'
    assert load_settings(project({"pyproject.toml": text})) == Settings()
