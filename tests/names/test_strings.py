"""`fixtures/names/depot` is a project with marks as in the other fixtures, and is run by pytest."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from refute.session.session import Checker

DEPOT = Path(__file__).parents[2] / "fixtures" / "names" / "depot"
MARK = re.compile(r"# expect: (\w+) ?(\S*)")
QUIET = re.compile(r"# quiet: (\S+)")
FILES = sorted(
    p.relative_to(DEPOT) for p in DEPOT.rglob("*.*") if p.suffix in (".py", ".md", ".toml")
)


def marks(path, mark=MARK):
    lines = path.read_text(encoding="utf-8").split("\n")
    return {n: found.groups() for n, line in enumerate(lines, 1) if (found := mark.search(line))}


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    return Path(shutil.copytree(DEPOT, tmp_path_factory.mktemp("strings") / "depot"))


@pytest.fixture(scope="module")
def checker():
    with Checker("self") as made:
        yield made


@pytest.mark.parametrize("name", FILES, ids=str)
def test_findings_are_just_the_marked_lines(checker, depot, name):
    path = depot / name
    report, expected, quiet = checker.check(path), marks(path), marks(path, QUIET)
    assert not report.unreadable
    found = [(finding.span.line, finding.kind) for finding in report.findings]
    assert found == [(line, kind) for line, (kind, _) in expected.items()]
    for finding in report.findings:
        assert expected[finding.span.line][1] in ("", *map(str, finding.suggestions)), finding
    reasons = (
        {(each.span.line, each.reason) for each in checker.explain(path, quiet)} if quiet else set()
    )
    assert {(line, key) for line, (key,) in quiet.items()} <= reasons


def test_pytest_fails_just_the_marked_tests(depot):
    command = [sys.executable, "-m", "pytest", "-rfE", "--continue-on-collection-errors"]
    done = subprocess.run(command, cwd=depot, capture_output=True, encoding="utf-8")
    failed = set(re.findall(r"(?m)^(?:FAILED|ERROR) \S*::(\w+)", done.stdout))
    marked = set()
    for path in depot.rglob("test_*.py"):
        kind = ast.ClassDef if path.stem == "test_marks" else ast.FunctionDef
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, kind) and node.name.lower().startswith("test"):
                lines = range([*node.decorator_list, node][0].lineno, node.end_lineno + 1)
                marked |= {node.name for line in lines if line in marks(path)}
    assert failed - {"test_assertion_without_assert_silently"} == {
        name for name in marked if not name.endswith("silently")
    }, done.stdout


def test_a_template_is_read_from_its_file_and_again_when_that_changes(project):
    app = "from pathlib import Path\n(Path(__file__).parent / 'mail.txt').read_text().format(to=1)"
    root = project({"app.py": app, "mail.txt": "Dear {to}"})
    with Checker("self") as checker:
        assert not checker.check(root / "app.py").findings
        project({"mail.txt": "Dear {name}"})
        assert checker.refresh()
        [finding] = checker.check(root / "app.py").findings
    assert (finding.kind, finding.evidence[0]) == (
        "FORMAT",
        "The template is read from `mail.txt`.",
    )


USES_FIXTURES = "def test_it(mocker, browser):\n    pass\n"
HAS_BROWSER = "import pytest\n@pytest.fixture\ndef browser(): ...\n"
REGISTERS = "def pytest_configure(config):\n    config.pluginmanager.register(config.loaded)\n"


@pytest.mark.parametrize(
    ("others", "lacking", "reason"),
    [
        ({}, ["mocker", "browser"], ""),
        ({"requirements-dev.txt": "pytest-mock\n"}, ["browser"], "plugin-absent"),
        ({"requirements-dev.txt": "pytest-playwright>=0.4\n"}, [], "plugin-absent"),
        ({"conftest.py": REGISTERS, "web/conftest.py": HAS_BROWSER}, ["mocker"], ""),
        ({"web/conftest.py": HAS_BROWSER}, ["mocker", "browser"], ""),
        ({"run.py": "from test_app import test_it"}, [], "called-test"),
        ({"pytest.ini": "[pytest]\npython_functions = check_*"}, [], ""),
    ],
)
def test_what_a_project_says_about_its_fixtures(checker, project, others, lacking, reason):
    path = project({"test_app.py": USES_FIXTURES, **others}) / "test_app.py"
    assert [finding.token for finding in checker.check(path).findings] == lacking
    assert reason in {"", *(each.reason for each in checker.explain(path, [1]))}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("requirements.txt", "pytest-django==4.9\r\n".encode("utf-16")),
        ("pytest.ini", b"[pytest]\nDJANGO_SETTINGS_MODULE = site.settings\n"),
    ],
)
def test_an_absent_plugin_excuses_just_its_own_fixtures(checker, project, name, data):
    root = project({"test_app.py": "def test_it(db, client, browser):\n    pass\n"})
    (root / name).write_bytes(data)
    assert [each.token for each in checker.check(root / "test_app.py").findings] == ["browser"]


def test_without_pytest_no_fixture_is_missing_but_patches_are_checked(accused, install):
    test = "import json\ndef test_it(mocker, browser):\n    mocker.patch('json.parse')\n"
    assert accused({"test_app.py": test}, "test_app.py", install({})) == ["PATCH parse"]


def test_an_installed_plugin_is_read_and_not_imported(accused, install):
    plugin = "raise SystemExit\n@pytest.fixture(name='browser')\ndef make(): ...\n"
    python = install(
        {
            "pytest-9.dist-info/METADATA": "Name: pytest\n",
            "web-1.dist-info/METADATA": "Name: web\n",
            "web-1.dist-info/entry_points.txt": "[pytest11]\nweb = web.plugin\n",
            "web/plugin.py": "",
            "web/parts.py": plugin,
            "_pytest/__init__.py": "",
        }
    )
    assert accused({"test_app.py": USES_FIXTURES}, "test_app.py", python) == ["FIXTURE mocker"]


@pytest.mark.parametrize(
    ("wrapper", "parameters", "is_refused"),
    [
        ("classmethod", "cls, key", False),
        ("classmethod", "key", True),
        ("staticmethod", "key", False),
        ("staticmethod", "cls, key", True),
    ],
)
def test_a_stand_in_binds_as_its_wrapper_says(accused, wrapper, parameters, is_refused):
    test = f"""from store import Store, use
def test_it(monkeypatch):
    def fake({parameters}):
        return 2
    monkeypatch.setattr(Store, "get", {wrapper}(fake))
    assert use() == 2
"""
    store = "class Store:\n    @classmethod\n    def get(cls, key): ...\n"
    store += "def use():\n    return Store().get(1)\n"
    assert bool(accused({"test_app.py": test, "store.py": store}, "test_app.py")) == is_refused


@pytest.mark.parametrize(("ending", "is_refused"), [("assert seen[0] == 1", True), ("", False)])
def test_a_stand_in_that_only_raises_is_judged_if_it_has_to_run(accused, ending, is_refused):
    test = f"""import pytest, store
def test_it(monkeypatch):
    seen = []
    def fake(key):
        seen.append(key)
        raise LookupError
    monkeypatch.setattr(store, "get", fake)
    with pytest.raises(LookupError):
        store.use()
    {ending}
"""
    store = "def get(key, fresh=False): ...\ndef use():\n    return get(1, fresh=True)\n"
    assert bool(accused({"test_app.py": test, "store.py": store}, "test_app.py")) == is_refused
