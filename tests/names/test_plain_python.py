"""Faults that take several files, or that show on another line than the one reported.

Each program is also run, to prove that it fails or works.
"""

import json
import subprocess
import sys

import pytest

from refute.edits.text import Editable
from refute.session.fixes import proposals
from refute.session.run import Options, check_paths
from refute.session.session import Checker

USERS = "from teams import Team\nclass User: ...\n"
TEAMS = "from users import User\nclass Team: ...\n"
RENDERS = """
class Report:
    def show(self):
        return self.render(1, wide=True)
    def render(self, rows, wide=False): ...
"""
NARROW = "class Short(Report):\n    def render(self, rows): ...\n"
FOR_TYPE_CHECKERS = "import typing\nif typing.TYPE_CHECKING:\n    from decimal import Decimal\n"
MAIN = "def main():\n    report()\nif __name__ == '__main__':\n    main()\n    status = 0\n"
SHAPES = {
    "forms/base.py": "class Form: ...\nfrom forms.ring import Ring\n",
    "forms/ring.py": "from forms.base import Form\nclass Ring(Form): ...\n",
}
COUNTS = """import asyncio, logging
from collections.abc import Awaitable
async def count() -> int:
    return 1
def show(number: int):
    return str(number)
def later(work: Awaitable[int]):
    return work
async def main()%s:
    %s
assert asyncio.run(main()) %s
"""
AWAITS = ["app.py:10 AWAIT"]
FIELDS = """from dataclasses import dataclass
@dataclass
class Base:
    size: int = 0
@dataclass(%s)
class Item(Base):
    name: str
"""
FAILING = {
    "a method named exec": (
        {
            "app.py": "import parts.b\nlambda session: session.exec('parts')\n",
            "parts/a.py": "level = 1\n",
            "parts/b.py": "print(level)\n",
        },
        ["parts/b.py:1 NAME"],
    ),
    "field after a default": ({"app.py": FIELDS % ""}, ["app.py:6 ARITY"]),
    "keyword at a level that a setting gives": (
        {
            "app.py": "import logging\nLEVEL = 'INFO'\nlogging.basicConfig(level=LEVEL)\n"
            "logging.getLogger().info('sent', user=1)\n"
        },
        ["app.py:4 KWARG"],
    ),
    "coroutine for a result": ({"app.py": COUNTS % ("-> int", "return count()", "> 0")}, AWAITS),
    "coroutine as a number": ({"app.py": COUNTS % ("", "return show(count())", "== '1'")}, AWAITS),
    "awaited in one branch": (
        {"app.py": COUNTS % ("", "n = count() if later else await count()\n    n.real", "")},
        AWAITS,
    ),
    "two modules": (
        {"app.py": "import users", "users.py": USERS, "teams.py": TEAMS},
        ["teams.py:1 CYCLE", "users.py:1 CYCLE"],
    ),
    "attribute in a class": (
        {
            "app.py": "import users",
            "users.py": USERS,
            "teams.py": "import users\nclass Team:\n    lead = users.User()\n",
        },
        ["teams.py:3 CYCLE", "users.py:1 CYCLE"],
    ),
    "through __init__": (
        {
            "app.py": "import shop.cart",
            "shop/__init__.py": "from .cart import Cart\nTAX = 1\n",
            "shop/cart.py": "from . import TAX\nclass Cart: ...\n",
        },
        ["shop/cart.py:1 CYCLE"],
    ),
    "call on import": (
        {
            "app.py": "import users",
            "users.py": USERS,
            "teams.py": "def lead():\n    from users import User\nTeam = lead()\n",
        },
        ["teams.py:2 CYCLE"],
    ),
    "through a try": (
        {
            "app.py": "import users",
            "users.py": USERS,
            "teams.py": "try:\n    from clubs import Team\nexcept KeyError:\n    pass\n",
            "clubs.py": TEAMS,
        },
        ["clubs.py:1 CYCLE", "teams.py:2 CYCLE", "users.py:1 CYCLE"],
    ),
    "bound later in the main block": (
        {"app.py": MAIN.replace("report()", "print(status)")},
        ["app.py:4 NAME"],
    ),
    "defined below the main block": (
        {"app.py": f"{MAIN}def report(): ...\n"},
        ["app.py:4 NAME"],
    ),
    "__all__": (
        {"app.py": "from shop import *", "shop.py": "buy = 1\n__all__ = ['buy', 'sell']\n"},
        ["shop.py:2 NAME"],
    ),
    "only for type checkers": (
        {"app.py": "from shop import Decimal", "shop.py": FOR_TYPE_CHECKERS},
        ["app.py:1 NAME"],
    ),
    "own class in an annotation": (
        {"app.py": "class Node:\n    def copy(self) -> Node: ...\n"},
        ["app.py:2 NAME"],
    ),
    "unchanged literal": (
        {"app.py": "from rates import TAX\nTAX['fr']\n", "rates.py": "TAX = {'de': 19}\n"},
        ["app.py:2 KEY"],
    ),
    "override": ({"app.py": f"{RENDERS}{NARROW}Short().show()\n"}, ["app.py:7 OVERRIDE"]),
    "override of a caller that also calls it rightly": (
        {"app.py": f"{RENDERS.replace('return', 'self.render(1);')}{NARROW}Short().show()\n"},
        ["app.py:7 OVERRIDE"],
    ),
    "override of a declared base": (
        {
            "app.py": "import a, b\ndef use(x: a.Base): x.f(1)\nuse(*[b.Sub()])",
            "a.py": "class Base:\n    def f(self, size): ...\n",
            "b.py": "from a import Base\nclass Sub(Base):\n    def f(self): ...\n",
        },
        ["b.py:3 OVERRIDE"],
    ),
    "used stub in a test": (
        {"app.py": "import test_a", "test_a.py": f"{RENDERS}{NARROW}Short().show()"},
        ["test_a.py:7 OVERRIDE"],
    ),
    "override of a library's": (
        {
            "app.py": "import logging\nclass Quiet(logging.Handler):\n    def emit(self): ...\n"
            "Quiet().handle(logging.makeLogRecord({}))\n"
        },
        ["app.py:3 OVERRIDE"],
    ),
    "does not parse": ({"app.py": "x = 1\ndef total(rows)\n    pass\n"}, ["app.py:2 SYNTAX"]),
    "does not compile": (
        {"app.py": "import os\nos.nope\ndef f():\n    break\n"},
        ["app.py:2 ATTR", "app.py:4 SYNTAX"],
    ),
}
WORKING = {
    "keyword field after a default": {"app.py": FIELDS % "kw_only=True"},
    "coroutine as promised": {
        "app.py": COUNTS % ("-> Awaitable", "return count()", ".close() is None")
    },
    "coroutine passed on": {"app.py": COUNTS % ("-> int", "return await later(count())", "")},
    "coroutine logged first": {
        "app.py": COUNTS % ("", "n = count()\n    logging.info(n)\n    return await n", "")
    },
    "override that only raises": {
        "app.py": f"{RENDERS}class Short(Report):\n    def render(self):\n        raise TypeError\n"
    },
    "override of a library's method that the project calls itself": {
        "app.py": "import logging\nclass Quiet(logging.Handler):\n    def emit(self): ...\n"
        "Quiet().emit()\n"
    },
    "subclass made by type": {
        "app.py": "class Form: ...\ndef build(parts) -> type[Form]:\n    parts['send'] = print\n"
        "    return type('Made', (Form,), parts)\nbuild({})().send()\n"
    },
    "served lazily": {
        "app.py": "from shop import Decimal",
        "shop.py": f"{FOR_TYPE_CHECKERS}def __getattr__(name):\n    return 1\n",
    },
    "defined above the main block": {"app.py": f"def report(): ...\n{MAIN}"},
    "annotation for a later Python": {
        "app.py": f"{FOR_TYPE_CHECKERS}import sys, unittest\n"
        "@unittest.skipUnless(sys.version_info >= (3, 14), 'deferred')\n"
        "def test():\n    class Till:\n        def add(self, amount: Decimal): ...\n"
    },
    "one order works": {"app.py": "import forms.base", **SHAPES},
    "__init__ sets the order": {
        "app.py": "import forms.ring",
        "forms/__init__.py": "from .base import Form\n",
        **SHAPES,
    },
    "back under a main test": {
        "app.py": "import users",
        "users.py": USERS,
        "teams.py": "if __name__ == '__main__':\n    from users import User\nclass Team: ...\n",
    },
    "back in a function": {
        "app.py": "import users, teams\nteams.lead()",
        "users.py": USERS,
        "teams.py": "def lead():\n    from users import User\nclass Team: ...\n",
    },
    "back in a try": {
        "app.py": "import users",
        "users.py": USERS,
        "teams.py": "try:\n    from users import User\nexcept ImportError:\n    pass\nTeam = 1\n",
    },
    "submodules in __all__ and __init__": {
        "app.py": "from shop import *",
        "shop/__init__.py": "from .cart import add\n__all__ = ['add', 'tax']\nprint(cart)\n",
        "shop/cart.py": "add = 1",
        "shop/tax.py": "",
    },
    "literal changed elsewhere": {
        "app.py": "import extra\nfrom rates import TAX\nTAX['fr']\n",
        "rates.py": "TAX = {'de': 19}\n",
        "extra.py": "import rates\ndef add():\n    rates.TAX['fr'] = 20\nadd()\n",
    },
    "caller overridden too": {
        "app.py": f"{RENDERS}{NARROW}    def show(self):\n        self.render(1)\nShort().show()\n"
    },
    "helper of the caller": {
        "app.py": f"{RENDERS.replace('return', 'Short().render(1);')}{NARROW}Report().show()\n"
    },
    "caller never used": {
        "app.py": f"{RENDERS.replace('show', '__copy__')}{NARROW}Short().render(1)\n"
    },
    "unused stub in a test": {"app.py": "import test_a", "test_a.py": f"{RENDERS}{NARROW}Short()"},
    "run with names": {
        "app.py": "import runpy\nrunpy.run_path('job.py', init_globals={'budget': 1})\n",
        "job.py": "print(budget)\n",
    },
    "fragments in one namespace": {
        "app.py": "import glob\nfor f in sorted(glob.glob('parts/*.py')):\n  exec(open(f).read())",
        "parts/a.py": "level = 1\n",
        "parts/b.py": "print(level)\n",
    },
    "abstract methods lifted": {
        "app.py": "import abc\nclass A(abc.ABC):\n    @abc.abstractmethod\n    def f(self): ...\n"
        "A.__abstractmethods__ = frozenset()\nA()\n"
    },
}


@pytest.fixture(scope="module")
def checker():
    with Checker("self") as made:
        yield made


def outcome(checker, root):
    """The findings, and whether the program works."""
    reports = [checker.check(path) for path in sorted(root.rglob("*.py"))]
    found = [
        f"{report.path.relative_to(root).as_posix()}:{finding.span.line} {finding.kind}"
        for report in reports
        for finding in report.findings
    ]
    return found, runs(root)


def runs(root):
    command = [sys.executable, "-SB", "-W", "error::RuntimeWarning", "app.py"]
    done = subprocess.run(command, cwd=root, capture_output=True)
    return done.returncode == 0 and not done.stderr


@pytest.mark.parametrize("name", FAILING)
def test_a_failing_program_is_reported(checker, project, name):
    files, expected = FAILING[name]
    assert outcome(checker, project(files)) == (expected, False)


@pytest.mark.parametrize("name", WORKING)
def test_a_working_program_is_left_alone(checker, project, name):
    assert outcome(checker, project(WORKING[name])) == ([], True)


def test_a_cycle_follows_an_edit_of_a_module_in_its_middle(project):
    files = {"users.py": USERS, "teams.py": "from desks import Desk\nclass Team: ...\n"}
    root = project({**files, "desks.py": "Desk = 1\n"})
    with Checker("self") as checker:
        assert not checker.check(root / "users.py").findings
        checker.set_text(root / "desks.py", "from users import User\nDesk = 1\n")
        assert [each.kind for each in checker.check(root / "users.py").findings] == ["CYCLE"]
        checker.drop_text(root / "desks.py")
        assert not checker.check(root / "users.py").findings
        (root / "desks.py").write_text("from users import User\nDesk = 1\n")
        assert checker.refresh()
        assert checker.check(root / "users.py").findings


ASYNC = """import asyncio, threading
async def rows(): return [{"id": 1}]
def size(): return 1
async def main():
    %s
asyncio.run(main())
"""
FIXED = [
    ASYNC % "rows()",
    ASYNC % "found = rows()\n    assert found[0]",
    ASYNC % "assert await rows()[0]['id'] == 1",
    ASYNC % "assert rows().pop()",
    ASYNC % "assert len(rows()) == 1",
    ASYNC % "[only] = rows()",
    ASYNC % "assert await size() == 1",
    ASYNC % "with asyncio.Lock(): pass",
    ASYNC % "async with threading.Lock(): pass",
    "import pathlib\nassert pathlib.Path('a').name() == 'a'\n",
    "import datetime\nassert datetime(2024, 1, 1).year == 2024\n",
    "import os\ndef f():\n    os.getcwd()\n    import os\n    os.getcwd()\nf()\n",
    "import typing\nif typing.TYPE_CHECKING:\n    import json\ndef f(x: json.JSONDecoder): ...\n",
    "PORTS = {'https': 443}\nassert PORTS['htpts'] == 443\n",
]


@pytest.mark.parametrize("text", FIXED, ids=range(len(FIXED)))
def test_the_preferred_fix_makes_the_program_work(checker, project, text):
    root = project({"app.py": text})
    report = checker.check(root / "app.py")
    [finding], source = report.findings, Editable(text)
    [fix] = [each for each in proposals.proposals(source, finding, [finding]) if each.preferred]
    assert proposals.holds(checker, report, text, fix)
    (root / "app.py").write_text(source.edited(fix.edits))
    assert runs(root)


def test_a_template_is_unreadable_and_no_finding(project):
    root = project({"made.py": "class {{ name }}Config: ...\n", "cut.py": "x = '{{ a }}' y\n"})
    with Checker("self") as checker:
        made, cut = checker.check(root / "made.py"), checker.check(root / "cut.py")
    assert (bool(made.unreadable), made.findings) == (True, ())
    assert [each.kind for each in cut.findings] == ["SYNTAX"]


def test_a_syntax_error_is_one_finding_and_fails_the_run(project, refute):
    root = project({"app.py": "x = 1\ndef (:\n"})
    done = refute("check", "app.py", cwd=root)
    assert done.returncode == 1
    assert (done.stdout.count("SYNTAX"), done.stdout.count("UNREADABLE")) == (1, 0)
    (root / "pyproject.toml").write_text('[tool.refute]\nignore = ["SYNTAX"]\n')
    done = refute("check", "app.py", cwd=root)
    assert (done.returncode, "app.py:2:5 UNREADABLE" in done.stdout) == (2, True)


def test_a_compile_error_follows_edits_of_one_function(checker, project):
    path, text = project({}) / "app.py", "def f():\n    x = 1\n    %s\n\ndef g():\n    %s\n"
    for lines, wanted in [
        (("pass", "pass"), []),
        (("break", "pass"), [3]),
        (("break", "y = 1"), [3]),
        (("pass", "y = 1"), []),
        (("pass", "g(a=1, a=2)"), [6]),
    ]:
        checker.set_text(path, text % lines)
        assert [f.span.line for f in checker.check(path).findings if f.kind == "SYNTAX"] == wanted


def test_syntax_is_that_of_the_projects_python(other_python, project):
    files = {"matches.py": "match 1:\n    case _: ...\n", "aliases.py": "type A = int\n"}
    root = project({**files, "repeats.py": "type = dict(a=1, a=2)\n"})
    with Checker(str(other_python)) as checker:
        for path in root.glob("*.py"):
            fails = subprocess.run([other_python, path], capture_output=True).returncode
            assert ("SYNTAX" in [each.kind for each in checker.check(path).findings]) == bool(fails)


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["print(rate)", "rate = 1", "await print", "display(rat)"], ["rat"]),
        (["%run helpers.py", "print(rate)"], []),
    ],
)
def test_names_in_a_notebook(checker, project, cells, names):
    content = {"cells": [{"cell_type": "code", "source": [each]} for each in cells]}
    root = project({"a.ipynb": json.dumps(content)})
    [report] = check_paths(checker, [root / "a.ipynb"], Options(run=False)).reports
    assert [f.token for f in report.findings if f.kind in ("NAME", "SYNTAX")] == names


MOCKED = """import pytest
from unittest import mock
class Door:
    @property
    def state(self): return 1
    def knock(self) -> int: return 1
@pytest.fixture
def door() -> Door:
    return %(made)s
def make_door() -> Door:
    made = %(made)s
    return made
async def test_door(door: Door):
    door.state = 2
    await door.knock()
    make_door().state = 2
"""


@pytest.mark.parametrize(
    ("made", "kinds"),
    [("mock.AsyncMock(spec=Door)", []), ("Door()", ["READONLY", "AWAIT", "READONLY"])],
)
def test_an_annotated_mock_allows_any_use(checker, project, made, kinds):
    report = checker.check(project({"test_door.py": MOCKED % {"made": made}}) / "test_door.py")
    assert [finding.kind for finding in report.findings] == kinds


@pytest.mark.parametrize("item", ["1,", "-2.5e3, ", "\n    0xFF,"])
def test_a_long_table_of_numbers_leaves_the_rest_in_its_place(checker, project, item):
    text = f"TABLE = ({item * 150_000} missing); TABLE[140_000]; TABLE.push\n"
    found = checker.check_text(project({}) / "app.py", text).findings
    last = text.splitlines()[-1]
    assert [(each.span.line, each.span.column) for each in found] == [
        (text.count("\n"), last.index(name) + 1) for name in ("missing", "push")
    ]


def test_an_async_comprehension_makes_the_generator_around_it_async(accused):
    app = """
async def show(feed):
    async for items in ([item async for item in feed] for _ in range(1)):
        print(items)
    async for items in ([item for item in feed] for _ in range(1)):
        print(items)
"""
    assert len(accused({"app.py": app})) == 1


def test_only_a_compiled_exception_is_held_to_its_stub(accused):
    app = "import unittest\nunittest.SkipTest()\nUnicodeDecodeError('utf-8')\n"
    assert accused({"app.py": app}) == ["ARITY UnicodeDecodeError"]


def test_a_quoted_name_cannot_be_joined_in_an_annotation_that_is_evaluated(accused):
    app = 'class Row: ...\nowner: "Row" | None = None\neither: int | "Row" = 1\n'
    assert [each.split()[0] for each in accused({"app.py": app})] == ["PROTOCOL", "PROTOCOL"]
    assert accused({"app.py": f"from __future__ import annotations\n{app}"}) == []
