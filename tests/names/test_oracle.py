"""A dependency that misbehaves costs its own names, and nothing else."""

import textwrap

import psutil
import pytest

from refute.environment.oracle import Oracle
from refute.session.session import Checker

APP = "import unruly\nimport tame\nunruly.anything\ntame.missing\n"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("raise ValueError('no licence')", "raised on import: ValueError: no licence"),
        ("import sys; sys.exit(3)", "SystemExit"),
        ("import os; os._exit(3)", "on import"),
        ("import os; os.abort()", "on import"),
        ("input()", "EOFError"),
        ("import time; time.sleep(600)", "timed out"),
        ("import ghostlib", "No module named 'ghostlib'"),
    ],
)
def test_a_failing_import_is_not_checked(check, install, monkeypatch, code, reason):
    monkeypatch.setenv("REFUTE_IMPORT_TIMEOUT", "4" if "sleep" in code else "60")
    report = check({"app.py": APP}, python=install({"unruly.py": code, "tame.py": ""}))
    [item] = report.not_checked
    assert (item.name, item.missing) == ("unruly", False)
    assert reason in item.reason
    assert [finding.token for finding in report.findings] == ["tame.missing"]


@pytest.mark.parametrize(
    "code",
    [
        "import os; print('{}'); os.write(1, b'noise')",
        "import threading, time; threading.Thread(target=time.sleep, args=(600,)).start()",
        "import json, tame; json.dumps = None; tame.missing_not = 1",
    ],
)
def test_a_noisy_import_is_still_checked_and_leaves_no_process(accused, install, code):
    before = set(psutil.Process().children(recursive=True))
    python = install({"unruly.py": code, "tame.py": ""})
    assert accused({"app.py": APP}, python=python) == ["ATTR anything", "ATTR missing"]
    assert set(psutil.Process().children(recursive=True)) <= before


def test_an_import_that_lacked_a_module_works_once_that_is_installed(check, install):
    python = install({"unruly.py": "import ghostlib", "tame.py": ""})
    assert check({"app.py": APP}, python=python).not_checked
    report = check({"app.py": APP}, python=install({"ghostlib.py": ""}))
    assert [finding.token for finding in report.findings] == ["unruly.anything", "tame.missing"]


@pytest.mark.parametrize(
    ("code", "asked_again"),
    [
        ("", False),
        ("try:\n    from extra import turbo\nexcept ImportError:\n    pass", True),
        ("from importlib.util import find_spec\nif find_spec('extra'):\n    turbo = 1", True),
        ("import pkgutil\nif 'extra' in [m.name for m in pkgutil.iter_modules()]: turbo = 1", True),
    ],
)
def test_an_install_costs_only_the_answers_that_it_can_change(
    accused, install, monkeypatch, code, asked_again
):
    def noting(oracle, package, question):
        asked.append(question)
        return exchange(oracle, package, question)

    app, asked, exchange = {"app.py": "import motor\nmotor.turbo\n"}, [], Oracle._exchange
    python = install({"motor.py": f"exec({code!r})"})
    assert accused(app, python=python) == ["ATTR turbo"]
    monkeypatch.setattr(Oracle, "_exchange", noting)
    found = accused(app, python=install({"extra.py": "turbo = 1"}))
    assert found == ([] if asked_again else ["ATTR turbo"])
    assert (("module", "motor") in asked) == asked_again


def test_no_secret_reaches_a_dependency(accused, install, monkeypatch):
    monkeypatch.setenv("SERVICE_TOKEN", "secret")
    code = "import os\nglobals().update(os.environ)"
    app = "import spy\nspy.PATH\nspy.SERVICE_TOKEN"
    assert accused({"app.py": app}, python=install({"spy.py": code})) == ["ATTR SERVICE_TOKEN"]


def test_a_main_module_is_never_imported(check, install):
    python = install({"tool/__init__.py": "", "tool/__main__.py": "import os; os.abort()"})
    report = check(
        {"app.py": "from tool.__main__ import run\nimport tool\ntool.run"}, python=python
    )
    assert [finding.token for finding in report.findings] == ["tool.run"]
    assert not report.not_checked


def test_a_submodule_on_disk_exists_whatever_was_imported(accused, install):
    python = install({"big/__init__.py": "", "big/part.py": "size = 1"})
    app = "import big\nbig.part.size\nbig.part.weight\nbig.other"
    assert accused({"app.py": app}, python=python) == ["ATTR weight", "ATTR other"]


def test_a_modules_getattr_is_asked_and_its_message_passed_on(check, install):
    code = (
        "new = 1\ndef __getattr__(name):\n    if name == 'lazy':\n        return 1\n"
        "    raise AttributeError(f'`{name}` was removed in this release. Use `new` instead.')"
    )
    app = "import moved\nmoved.lazy\nmoved.old"
    [finding] = check({"app.py": app}, python=install({"moved.py": code})).findings
    assert "Use `new` instead." in finding.evidence[0]
    assert [each.name for each in finding.suggestions] == ["new"]


def test_a_missing_part_of_a_namespace_package_is_not_refuted(check, install):
    python = install({"cloud/storage/__init__.py": ""})
    report = check({"app.py": "import cloud.queues\nfrom cloud import mail"}, python=python)
    assert not report.findings
    assert [(i.name, i.missing) for i in report.not_checked] == [
        ("cloud.queues", True),
        ("cloud.mail", True),
    ]


def test_a_librarys_own_kind_of_version_tests_the_environment(accused, install):
    classes = "class Release:\n    def __lt__(self, other): ...\nclass Pool: ...\n"
    python = install({"wire/__init__.py": f"{classes}release, pool = Release(), Pool()"})
    app = (
        "import wire\nif wire.release < wire.Release():\n    wire.old\nif wire.pool:\n    wire.new"
    )
    assert accused({"app.py": app}, python=python) == ["ATTR new"]


def test_a_package_that_only_extends_its_path_may_lack_a_part(check, install):
    extend = "__path__ = __import__('pkgutil').extend_path(__path__, __name__)"
    python = install({"ports/__init__.py": extend, "ports/tar.py": ""})
    report = check({"app.py": "from ports import zipped"}, python=python)
    assert not report.findings
    assert [each.name for each in report.not_checked] == ["ports.zipped"]


def test_a_missing_submodule_of_an_installed_package_is_refuted(check, install):
    moved = "raise ModuleNotFoundError('It is now `kit.new`.', name=__name__)"
    files = {"kit/__init__.py": "__version__ = '2'", "kit/old.py": moved}
    files |= {"ports/__init__.py": "", "ports/zip.py": "", "ports.zip-1.dist-info/RECORD": ""}
    app = "import kit.chains\nfrom kit.old import A\nfrom kit import old\nimport ports.tar"
    report = check({"app.py": app}, python=install(files))
    assert [(each.kind, each.evidence) for each in report.findings] == [
        ("MODPATH", ()),
        ("MODPATH", ("It is now `kit.new`.",)),
        ("IMPORT", ("It is now `kit.new`.",)),
    ]
    assert [item.name for item in report.not_checked] == ["ports.tar"]


def test_a_warm_check_imports_nothing(project, install):
    python, root = install({"tame.py": ""}), project({"app.py": "import tame\ntame.missing"})
    reports = []
    for expects_process in (True, False):
        before = set(psutil.Process().children())
        with Checker(str(python)) as checker:
            reports.append(checker.check(root / "app.py"))
            assert bool(set(psutil.Process().children()) - before) is expects_process
    assert reports[0] == reports[1]


def test_a_time_out_is_not_remembered(check, install, monkeypatch):
    python = install({"slow.py": "import time; time.sleep(1)"})
    monkeypatch.setenv("REFUTE_IMPORT_TIMEOUT", "0.2")
    assert check({"app.py": "import slow"}, python=python).not_checked
    monkeypatch.delenv("REFUTE_IMPORT_TIMEOUT")
    assert not check({"app.py": "import slow"}, python=python).not_checked


def test_the_finding_names_the_version_that_has_the_name(check, tool):
    app = "import itertools\nitertools.batched\n"
    [finding] = check({"app.py": app}, python=tool("python3.9")).findings
    assert "added in Python 3.12" in finding.evidence[0]
    assert not check({"app.py": app}, python=tool("python3.14")).findings


def test_syntax_newer_than_refutes_own_is_checked(accused, tool):
    app = (
        "import json\ntype Names = list[str]\n"
        "def first[T](items: list[T], names: Names) -> T:\n    names.push(t'{json.lodas}')\n"
        "    return items[0]\nfirst([b'a'], []).encode()\n"
    )
    found = accused({"app.py": app}, python=tool("python3.14"))
    assert found == ["ATTR push", "ATTR lodas", "ATTR encode"]


WRAPPERS = """
import functools, inspect

def renaming(old, new):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            rename(kwargs, old, new)
            return function(*args, **kwargs)
        return wrapper
    return decorate

def rename(keywords, old, new):
    if old in keywords:
        keywords[new] = keywords.pop(old)

def sifting(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        for name in list(kwargs):
            if name not in inspect.signature(function).parameters:
                del kwargs[name]
        return function(*args, **kwargs)
    return wrapper
"""
WRAPPED = """
from wrappers import renaming, sifting

@renaming("colour", "color")
def paint(color=None): ...

@sifting
def draw(color=None): ...
"""


def test_a_keyword_is_refuted_behind_a_decorator_only_if_that_cannot_take_it(accused, install):
    python = install({"wrappers.py": WRAPPERS, "art.py": WRAPPED})
    app = "import art\nart.paint(colour=1)\nart.paint(shade=1)\nart.draw(tint=1)\n"
    assert accused({"app.py": app}, python=python) == ["KWARG shade"]


ROUTER = """
class Rule:
    def __init__(self, path): ...

class Router:
    rule_class = Rule

    def add(self, path, **options):
        return self.rule_class(path, **options)
"""


def test_keywords_are_not_followed_into_a_class_that_the_project_replaces(accused, install):
    python = install({"routing.py": ROUTER})
    app = "import routing\nrouter = routing.Router()\n{}\nrouter.add('/', auth=True)\n"
    assert accused({"app.py": app.format("")}, python=python) == ["KWARG auth"]
    assert accused({"app.py": app.format("router.rule_class = print")}, python=python) == []


def test_a_librarys_class_may_have_a_stand_in_for_an_absent_base(accused, install):
    bars = """
try:
    from absent_widgets import Box
except ImportError:
    Box = object
try:
    from absent_queues import Queue
except ImportError:
    from queue import Queue
class Bar(Box):
    def draw(self): ...
class Jobs(Queue): ...
"""
    app = "import bars\nbars.Bar().children\nbars.Jobs().waiting"
    assert accused({"app.py": app}, python=install({"bars.py": bars})) == ["ATTR waiting"]


def test_a_librarys_catch_all_mapping_counts_only_where_it_is_public(accused, install):
    kind = "from collections.abc import Mapping\nclass {}(Mapping):\n    def __getattr__(s, n): ..."
    python = install({"loose.py": kind.format("Bag"), "strict.py": kind.format("_Bag")})
    app = "import {}\nfrom collections.abc import Mapping\ndef show(row: Mapping): row.colour_of"
    assert not accused({"app.py": app.format("loose")}, python=python)
    assert accused({"app.py": app.format("strict")}, python=python) == ["ATTR colour_of"]


def test_a_bases_stub_does_not_describe_a_librarys_compiled_constructor(accused, install):
    rings = """
from collections import deque
# As in an extension module: no source, and a compiled constructor that takes any number.
Own = type("Own", (SyntaxError,), {"__init__": Exception.__init__})
class Same(deque): ...
"""
    app = "from rings import Own, Same\nOwn('bad', 'a.xml', 1, 2)\nSame([], 1, 2)"
    assert accused({"app.py": app}, python=install({"rings.py": rings})) == ["ARITY Same"]


@pytest.mark.parametrize(("given", "expected"), [("self", []), ("other", ["ATTR query"])])
def test_a_constructor_may_have_a_helper_give_it_methods(accused, install, given, expected):
    library = f"""
        import os
        def _register(target):
            for name in os.listdir():
                setattr(target, name, print)
        class Engine:
            def __init__(self, other):
                _register({given})
    """
    python = install({"remote.py": textwrap.dedent(library)})
    app = "import remote\ndef ask(engine: remote.Engine):\n    engine.query()\n"
    assert accused({"app.py": app}, python=python) == expected


def test_a_subclass_may_name_the_class_that_a_librarys_base_makes(accused, install):
    library = """
        class Client: ...
        class Case:
            client_class = Client
            def __init__(self):
                self.client = self.client_class()
    """
    plugin = """
        from web import Case, Client as Plain
        class ApiClient(Plain):
            def log_in(self): ...
        class ApiCase(Case):
            client_class = ApiClient
    """
    python = install({"web.py": textwrap.dedent(library), "api.py": textwrap.dedent(plugin)})
    app = "import api\nclass Login(api.ApiCase):\n    def run(self):\n"
    app += "        self.client.log_in()\n        self.client.sign_up()\n"
    assert accused({"app.py": app}, python=python) == ["ATTR sign_up"]
