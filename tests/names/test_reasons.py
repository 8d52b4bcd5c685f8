"""The reasons to keep quiet that need several files or a library. Marks are as in the fixtures."""

from pathlib import Path

import pytest

import refute.checking.why  # noqa: F401  (declares its reasons)
from names_support import MARK, assert_marks, environment_in
from refute.rules import all_rules
from refute.semantic.answers import REASONS
from refute.session.session import Checker

ROOT = Path(__file__).parents[2]
LIBRARY = {
    "gadgets/__init__.py": """
def wrap(function):
    return function

class Registering(type):
    def __new__(cls, name, bases, members):
        for key in list(members):
            members[f"get_{key}_label"] = lambda self: key
        return super().__new__(cls, name, bases, members)

class Form(metaclass=Registering):
    def __init__(self, **given):
        for key, value in given.items():
            setattr(self, key, value)

class FormSet:
    def deleted(self):
        return self.can_delete

def sender(**options):
    return Wire().send(**options)

class Wire:
    def send(self, to=None):
        pass
""",
    "pools.py": """
import contextlib, functools, os

@functools.wraps(os.stat)
async def stat(path):
    return os.stat(path)

def contextmanager(method):
    return method

class Pool:
    @contextmanager
    async def run(self) -> int:
        return 1

    @contextlib.contextmanager
    def held(self):
        yield 1
""",
    "vendored.py": "old = 1",
    "couriers.py": """
class Parcel:
    weight = 1

class Courier:
    def fetch(self) -> Parcel:
        found = self.collect()
        return found

    def collect(self) -> Parcel:
        return Parcel()

class Catalogue:
    kinds = {}

    def base(self):
        return Listed("Base", (), {"catalogue": self})

class Listed(type):
    def __init__(cls, name, bases, members):
        catalogue = cls.catalogue
        catalogue.kinds[name] = cls
        setattr(catalogue, cls.__name__, cls)
""",
}
PROJECTS = {
    "modules": {
        "app.py": """
import absent  # quiet: unavailable
from absent import part  # quiet: no-module
import computed, lazy, listed, package, stubbed
from hooked import on_disk
import hooked.made_up  # quiet: served-module
part.anything  # quiet: imported
computed.anything  # quiet: dynamic-module
lazy.anything  # quiet: module-getattr
listed.first
listed.second  # expect: ATTR
stubbed.anything  # quiet: no-member-table
stubbed.run(1, 2)  # quiet: decorated
package._version  # quiet: generated
package.versions  # expect: ATTR
import package.made_up  # expect: MODPATH
""",
        "computed.py": "import os\nglobals().update(os.environ)",
        "lazy.py": "def __getattr__(name):\n    return name",
        "listed.py": "def __getattr__(name):\n    if name == 'first':\n        return 1\n"
        "    raise AttributeError(name)",
        "stubbed.pyi": "def run() -> None: ...",
        "package/__init__.py": "",
        "hooked/__init__.py": "import sys\nsys.meta_path.append(None)\non_disk = 1",
    },
    "documents": {"README.md": "```python\nclient.close()  # quiet: excerpt\n```\n"},
    "libraries": {
        "app.py": """
import gadgets

class Signup(gadgets.Form):
    status = ("new", "old")

    def save(self):
        self.get_status_label()  # quiet: added-by-maker
        self.request  # quiet: named-by-data
        self.validate()  # expect: ATTR

@gadgets.wrap
class Job:
    def run(self):
        self.halt()  # expect: ATTR

def patch(wire: gadgets.Wire):
    wire.send = print

gadgets.sender(cc=1)  # quiet: substituted
gadgets.wrap(cc=1)  # expect: KWARG
""",
    },
    "what the project gives to a library": {
        "app.py": """
import couriers

class Unpacking(couriers.Courier):
    def collect(self):
        return {"weight": 1}

class Counting(couriers.Courier):
    def collect(self):
        return super().collect()

Unpacking().fetch().keys()  # quiet: contradicted
Counting().fetch().keys()  # expect: ATTR

catalogue = couriers.Catalogue()

class Letter(catalogue.base()): ...

catalogue.Letter  # quiet: computed
catalogue.Postcard  # expect: ATTR
couriers.Parcel().Letter  # expect: ATTR
""",
    },
    "annotations that the author doubts": {
        "app.py": """
class Valve:
    def __init__(self): ...

class Pump:
    outlet: Valve = Valve
    inlet: Valve = Valve()

    def __init__(self):
        self.outlet()
        self.inlet()  # expect: CALL
        self.flush()  # type: ignore  # quiet: subclass
        self.rinse()  # expect: ATTR

class Tap(Valve):
    def run(self):
        self.flush()  # type: ignore  # expect: ATTR

Tap()
""",
    },
    "a module that puts an object in its place": {
        "app.py": """
import plain, proxied
proxied.start()  # quiet: contradicted
plain.start()  # expect: CALL
""",
        "plain.py": "import sys\nstart = 1\nsys.modules['other'] = sys",
        "proxied.py": "import sys, mocks\nstart = 1\nsys.modules[__name__] = mocks.Module()",
    },
    "tests that others complete": {
        "suites.py": """
import unittest

class Shared(unittest.TestCase):
    def setUp(self):
        self.lock = self.make_lock()  # quiet: subclass

class Used(unittest.TestCase):
    def setUp(self):
        self.lock = self.make_latch()  # expect: ATTR
""",
        "test_locks.py": "from suites import Used\nclass TestLock(Used): ...",
    },
    "a class that stands for objects of others": {
        "nodes.py": """
class ByKind(type):
    def __instancecheck__(cls, node):
        return node.kind == cls.kind

class Table(metaclass=ByKind):
    kind = "table"

class Row(metaclass=ByKind):
    def __init__(self):
        self.kind = "row"

def size(table: Table, row: Row):
    table.rows  # quiet: open-class
    row.cells  # expect: ATTR
""",
    },
    "mixins that are combined at run time": {
        "kits/making.py": """
import types

def combined(mixin, base):
    return types.new_class(mixin.__name__, (mixin, base))
""",
        "kits/parts.py": """
from kits.making import combined

class Lamp:
    def __init__(self):
        self.watts = 5

    def light(self):
        return self.socket  # quiet: subclass

class Fan:
    def spin(self):
        return self.socket  # expect: ATTR

class Bell:
    def __init__(self):
        self.socket.open()  # expect: ATTR

def build(base):
    return combined(Lamp, base), combined(Fan, base), Fan()
""",
    },
    "a class that makes a subclass of whichever one it is called on": {
        "suites.py": """
import unittest

class Builder:
    def __init__(self, *args):
        super().__init__(*args)

    @classmethod
    def case(cls):
        class Case(cls, unittest.TestCase): ...
        return Case

class Locks(Builder):
    def test_one(self):
        self.assertTrue(True)  # quiet: subclass

class Latches:
    def __init__(self):
        self.assertTrue(True)  # expect: ATTR
""",
    },
    "methods that an unknown base takes as declarations": {
        "shapes.py": """
def base():
    return globals()["Maker"]("Interface")

class Drawable(base()):
    def draw(canvas):
        "Draws it."

    def erase(self):
        print("erased")

def show(shape: Drawable):
    shape.draw(1)  # quiet: interface-method
    shape.erase(1)  # expect: ARITY
""",
    },
    "a submodule that a star hides later": {
        "forms/fields.py": """
from . import parser
parser.own
parser.neither  # expect: ATTR
""",
        "forms/__init__.py": "from . import fields\nfrom .parser import *",
        "forms/parser.py": "from email import parser\nown = 1",
    },
    "a function that is registered for another version": {
        "app.py": """
import sys

def for_newer():
    from heapq import heapify_max  # quiet: guarded-callers

def for_all():
    from heapq import heapify_max  # expect: IMPORT

def register(hooks):
    hooks.append(for_all)
    if sys.version_info >= (3, 99):
        hooks.append(for_newer)
""",
    },
    "what tests do": {
        "app.py": """
class Store:
    def save(self):
        pass

class Service:
    def __init__(self, store: Store):
        self.store = store

    def run(self):
        self.store.persist()  # expect: ATTR
        self.log  # expect: ATTR
        self.timeout  # quiet: assigned
""",
        "test_app.py": """
from unittest.mock import Mock
from app import Service

class FakeStore:
    def persist(self):
        pass

def test_run(server):
    server.log = Mock()
    service = Service(FakeStore())
    service.store = Mock()
    service.timeout = 1
""",
    },
    "a library's decorator with a familiar name": {
        "app.py": """
from pools import Pool

async def main():
    await Pool().run()
    await Pool().held()  # expect: AWAIT
""",
    },
    "a test's own collaborator": {
        "test_app.py": """
import app

class Recorder:
    def __init__(self):
        self.lines = []

def test_job():
    make = app.Job
    make(Recorder()).output.lines  # quiet: stand-in
    make(Recorder()).output.pages  # expect: ATTR
    app.Printer().lines  # expect: ATTR
""",
        "app.py": """
class Printer:
    def write(self, text): ...

class Job:
    def __init__(self, output):
        self.output = output

Job(Printer())
""",
    },
    "a folder's namesake in the project around it": {
        "plugin/checks/test_app.py": """
import sys
from checks.samples import rows
from checks.shared import client  # quiet: shadowed
from checks.common import server  # expect: MODPATH

sys.path.insert(0, "..")
""",
        "plugin/checks/samples.py": "rows = []",
        "plugin/pyproject.toml": "",
        "checks/__init__.py": "",
        "checks/shared.py": "client = None",
    },
    "a test's own module": {
        "test_app.py": """
import sys
import app

def test_connect(monkeypatch, fake):
    monkeypatch.setitem(sys.modules, "ftplib", fake)
    app.connect().user  # quiet: replaced-class
    app.mail().user_name  # expect: ATTR
    assert "smtplib" in sys.modules
""",
        "app.py": """
def connect():
    from ftplib import FTP
    return FTP()

def mail():
    from smtplib import SMTP
    return SMTP()
""",
    },
    "a test's doubles": {
        "test_app.py": """
import http.server
from pathlib import Path
from unittest import mock
import pytest
import app

def test_reply():
    with mock.patch("app.Reply"):
        app.reply().sent  # quiet: replaced-class
    app.Note().sent  # expect: ATTR

def test_note():
    with mock.patch("app.note"):
        app.Desk().last.read.assert_called_once()  # quiet: may-be-mock
        app.Desk().last.read.was_called  # expect: ATTR

def test_refused():
    with pytest.raises(LookupError):
        app.total(None)
    app.total(None)  # expect: TYPE

def test_skipped_by_an_early_return():
    def fake():  # quiet: stand-in-not-reached
        return 1

    with mock.patch("app.record", fake):
        app.maybe({})

def test_walked():
    def fake(path, pattern):
        return []

    with mock.patch.object(Path, "rglob", autospec=True, side_effect=fake):
        app.walk(Path())

class Handler(http.server.BaseHTTPRequestHandler):
    def send_response(self, code):
        self.code = code
""",
        "app.py": """
from pathlib import Path

class Reply: ...
class Note:
    def read(self): ...

class Desk:
    def __init__(self):
        self.last = note()

def reply():
    return Reply()

def note():
    return Note()

def total(prices: dict):
    try:
        prices["tea"]
    except TypeError:
        raise LookupError
    return prices.get("tea")

def maybe(prices):
    if not prices:
        return
    record(prices)

def record(prices): ...

def walk(given):
    return (given or Path()).rglob("*")
""",
    },
    "a copy in an archive": {
        "old/scripts/app.py": """
from engine.report import render
from engine.core import start
from engine.nowhere import stop  # expect: MODPATH
start(mode="fast")
""",
        "engine/__init__.py": "",
        "engine/core.py": "def start(): ...",
        "old/engine/__init__.py": "",
        "old/engine/core.py": "def start(mode): ...",
        "old/engine/report.py": "def render(): ...",
    },
    "folders that are no packages": {
        "app.py": """
from source.jobs import run
from source.tasks import later  # expect: MODPATH
from deploy.client import connect  # quiet: unavailable
""",
        "source/jobs.py": "def run(): ...",
        "deploy/notes.py": "",
    },
    "an edit of the import path": {
        "app.py": """
import sys
sys.path.insert(0, "third_party")
import gadgets, vendored
vendored.new  # quiet: shadowed
gadgets.new  # expect: ATTR
""",
        "third_party/vendored.py": "new = 1",
        "archive/gadgets.py": "new = 1",
    },
    "versions and annotations": {
        "app.py": """
from __future__ import annotations
import json, vendored

def documented():
    '''Needs Python 3.14 or later.'''
    from heapq import heapify_max  # quiet: documented-version

def undocumented():
    '''Needs Python 3.9 or later.'''
    from heapq import heapify_max  # expect: IMPORT

def typed(one: vendored.Alias):  # quiet: lazy-annotation
    pass

def mistyped(one: json.Alias):  # expect: ATTR
    pass
""",
    },
    "defaults that are set later": {
        "app.py": """
import early, late
late.make()  # quiet: late-defaults
early.make()  # expect: ARITY
""",
        "early.py": "def make(size): ...",
        "late.py": "def make(size): ...\nmake.__defaults__ = (1,)",
    },
    "a long chain": {
        "app.py": "x = 1\n[[x]].anything  # expect: ATTR\n"
        + "x = [x]\n" * 3000
        + "x.anything  # quiet: too-deep",
    },
    "a logger of the project's own": {
        "app.py": """
import logging
logging.setLoggerClass(logging.Logger)
logging.warning("{} left", 1)  # quiet: own-log-records
"%s of %s" % (1,)  # expect: FORMAT
""",
    },
    "a manager of loggers of the project's own": {
        "app.py": """
import logging
logging.warning("{} left", 1)  # quiet: own-log-records
""",
        "logs.py": "import logging\nlogging.Logger.manager.loggerClass = logging.Logger",
    },
    "a formatter that fills the message": {
        "app.py": """
import logging
logging.warning("{} left", 1)  # quiet: own-log-records
""",
        "logs.py": "def text_of(record):\n    return record.msg.format(*record.args)",
    },
    "an async wrapper that goes by a plain function's name": {
        "app.py": """
import os, pools
async def main():
    await pools.stat("a")
    await os.stat("a")  # expect: AWAIT
""",
    },
    "a method that only declares, under an unknown base": {
        "app.py": """
from elsewhere import Interface
class Rendering(Interface):
    def render(value):
        raise NotImplementedError
    def show(value):
        print(value)
def use(it: Rendering):
    it.render(1)  # quiet: interface-method
    it.show(1)  # expect: ARITY
""",
    },
    "a module that passes on the path of a package": {
        "app.py": """
import front.decoder  # quiet: served-module
import plain.decoder  # expect: MODPATH
""",
        "front.py": "import json\ndef __getattr__(name):\n    return getattr(json, name)",
        "plain.py": "import json",
    },
    "a name that a library's base counts on": {
        "app.py": """
from gadgets import FormSet
class Lines(FormSet):
    def check(self):
        self.can_delete  # quiet: added-by-library
        self.can_erase  # expect: ATTR
Lines()
""",
    },
    "a star import of a module that fills itself": {
        "app.py": """
import front
from core import *
front.wrapped_sin  # quiet: computed
wrapped_cos  # quiet: injected-name
front.tan  # expect: ATTR
""",
        "front.py": "from core import *",
        "core.py": """
import math, sys
for name in dir(math):
    setattr(sys.modules[__name__], f"wrapped_{name}", 1)
""",
    },
    "a branch behind a probe of an unknown module": {
        "app.py": """
from elsewhere import moves
if getattr(moves, "print", None) is None:
    unicode  # quiet: environment-test
unicode  # expect: NAME
""",
    },
    "an argument that a stub of the project's does not expect": {
        "app.py": """
from built import pack
pack(False)
"".size  # expect: ATTR
""",
        "built.pyi": "def pack(rows: list[int]) -> None: ...",
    },
    "a pattern that crashes the compiler": {
        "app.py": """
import re
re.compile("a{99999999999999999999}")  # quiet: pattern-not-tried
re.compile("a{9,1}")  # expect: REGEX
""",
    },
    "mocks, without pytest": {
        "test_app.py": """
from unittest.mock import Mock

def test_sending(outbox):  # quiet: no-pytest
    send = Mock(assert_delivered=print)
    send.assert_delivered()  # quiet: given-to-mock
    send.assert_bounced()  # expect: MOCK
""",
    },
    "compiled and unknown callees": {
        "app.py": """
import ast, math
ast.Name("a", 1, 2, 3)  # quiet: no-signature
math.hypot(1, 2)
math.sqrt()  # expect: ARITY

def forwards(target, **options):
    return (lambda: 1)(**options)

class Callable:
    __call__ = staticmethod(forwards(None))

Callable()(1)  # quiet: unknown-callee
""",
    },
}

WITH_PYTEST = {
    "a test that the project calls": {
        "test_app.py": """
def test_called(outbox):  # quiet: called-test
    pass

def test_collected(outbox):  # expect: FIXTURE
    pass
""",
        "run.py": "from test_app import test_called",
    },
    "a plugin that is declared": {
        "test_app.py": """
def test_of_the_plugin(httpx_mock):  # quiet: plugin-absent
    pass

def test_of_no_plugin(outbox):  # expect: FIXTURE
    pass
""",
        "requirements.txt": "pytest-httpx",
    },
}


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    with Checker(str(environment_in(tmp_path_factory.mktemp("reasons"))(LIBRARY))) as made:
        yield made


@pytest.mark.parametrize("title", PROJECTS)
def test_just_the_marked_names_are_excused_or_accused(checker, project, title):
    assert_marks(checker, project, PROJECTS[title])


@pytest.mark.parametrize("title", WITH_PYTEST)
def test_just_the_marked_fixtures_are_excused_or_accused(project, title):
    with Checker("self") as checker:
        assert_marks(checker, project, WITH_PYTEST[title])


def test_every_reason_has_a_marked_line():
    all_rules()
    texts = [
        path.read_text() for top in ("fixtures", "tests") for path in (ROOT / top).rglob("*.py")
    ]
    marked = {key for text in texts for mark, key in MARK.findall(text) if mark == "quiet"}
    assert REASONS.keys() - marked == set()
