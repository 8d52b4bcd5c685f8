"""The rarer ways into an exemption or a guard, each beside a near miss. Marked as the fixtures."""

import pytest

from names_support import assert_marks, environment_in
from refute.semantic.inference.overrides import MOST_LIBRARY_SUBCLASSES
from refute.session.session import Checker

LIBRARY = {
    "tools/__init__.py": """
import os, sys

PY2 = sys.version_info[0] == 2
VERSION = (1, 2)
LIMIT = 3

def connect():
    global connection
    connection = object()

if sys.platform == "win32":
    def open_console(): ...

def lookup():
    lookup.hits = 1

class Terminal:
    def write(self): ...

class Registered(type):
    def __new__(cls, name, bases, members):
        for key in ("registry_key",):
            members[key] = lambda self: name
        return super().__new__(cls, name, bases, members)

class Serialiser:
    def to_json(self): ...

def serialisable(cls):
    for key in dir(Serialiser):
        setattr(cls, key, getattr(Serialiser, key)) if key[0] != "_" else None
    return cls
""",
    "described/__init__.py": "class Port:\n    def write(self): ...",
    "described/__init__.pyi": """
import sys

sometimes: int

class Port:
    def write(self) -> None: ...
    if sys.platform == "win32":
        def set_code_page(self) -> None: ...
""",
    "described/py.typed": "",
    "cloud/__init__.py": """
import importlib.util, sys, types

class Lazy(types.ModuleType):
    def __getattribute__(self, name):
        if not name.startswith("__"):
            self.__class__ = types.ModuleType
            self.__spec__.loader.exec_module(self)
        return types.ModuleType.__getattribute__(self, name)

storage = importlib.util.module_from_spec(importlib.util.find_spec("cloud.storage"))
sys.modules["cloud.storage"] = storage
storage.__class__ = Lazy
""",
    "cloud/storage/__init__.py": "from .list_keys import *",
    "cloud/storage/list_keys.py": "def list_keys(): ...",
    "cloud/storage/blobs.py": "",
    "filters/__init__.py": """
import importlib

def __getattr__(name):
    if name == "blur":
        return importlib.import_module("filters.blur").blur
    raise AttributeError(name)
""",
    "filters/blur.py": "def blur(): ...",
    "filters/edges.py": "",
    "optional/__init__.py": """
class Missing(type):
    def __getattribute__(cls, name):
        if name.startswith("_") or name == "mro":
            return super().__getattribute__(name)
        raise ImportError("install the backend")

class Trainer(metaclass=Missing):
    _needs = "backend"
""",
    "prices/__init__.py": "class Table(dict): ...\nget = Table().get\n",
    "prices/__init__.pyi": """
from typing import overload

class Table:
    @overload
    def get(self, key: str) -> int: ...
    @overload
    def get(self, key: str, default: str) -> str: ...

_table: Table
get = _table.get
""",
    "billing/__init__.py": """
class Resource(dict):
    def __getattr__(self, name):
        return Resource(self[name]) if isinstance(self[name], dict) else self[name]

class Event(Resource):
    payload: dict[str, object]
    kind: str

class Receipt:
    payload: dict[str, object]
""",
    "frames/__init__.py": """
def column(**options):
    return eval("options")

class Table:
    def rows(self): ...

class Sheet:
    def cells(self): ...

class Reply:
    def read(self): ...

class LazyReply(Reply):
    def __getattr__(self, name):
        return name
""",
    "frames/extras.py": """
import frames

def register_accessor(name): ...

register_accessor("geo")

def attach(table: frames.Table):
    table.owner = 1

def measure(sheet):
    if sheet is not None:
        sheet.width = 1
""",
    "nodes.py": "class Node:\n    def walk(self): ...\n"
    + "".join(
        f"class Node{n}(Node):\n    def own_{n}(self): ...\n"
        for n in range(MOST_LIBRARY_SUBCLASSES + 1)
    ),
    "widgets.py": """
try:
    from absent_toolkit import Window
except ImportError:
    Window = object

class Dialog(Window):
    def ask(self): ...

class Label:
    def text(self): ...
""",
}
PROJECTS = {
    "what a library adds": """
import described, tools

tools.connection  # quiet: added-by-library
tools.open_console  # quiet: added-by-library
tools.disconnect  # expect: ATTR
tools.lookup.hits  # quiet: added-by-library
tools.lookup.misses  # expect: ATTR
described.sometimes  # quiet: added-by-library
described.never  # expect: ATTR

def write(port: described.Port):
    port.set_code_page  # quiet: added-by-library
    port.set_font  # expect: ATTR
""",
    "a compiled method that a module holds": """
import prices

prices.get("tea", "free").upper()
prices.get("tea").upper()  # expect: ATTR
""",
    "a placeholder for what needs another package": """
import optional, tools

optional.Trainer.load  # quiet: open-class
tools.Terminal.load  # expect: ATTR
""",
    "a lazy package's function that is named as its module": """
import filters
from cloud import storage

storage.list_keys()
storage.blobs()  # expect: CALL
filters.blur()
filters.edges()  # expect: CALL
""",
    "what a wrapper of JSON serves": """
import billing

def handle(event: billing.Event, receipt: billing.Receipt):
    event.payload.customer
    event.kind.customer  # expect: ATTR
    receipt.payload.customer  # expect: ATTR
""",
    "what another module of a library adds": """
import frames

def read(table: frames.Table, sheet: frames.Sheet):
    table.geo  # quiet: added-by-library
    table.owner  # quiet: added-by-library
    table.plot  # expect: ATTR
    sheet.width  # quiet: added-by-library
    sheet.owner  # expect: ATTR
""",
    "what a library's metaclass or decorator adds": """
import tools

class Job(metaclass=tools.Registered):
    def run(self): ...

@tools.serialisable
class Order:
    def pay(self): ...

Job().registry_key()  # quiet: added-by-maker
Job().registry_name()  # expect: ATTR
Order().to_json()  # quiet: added-by-maker
Order().to_yaml()  # expect: ATTR
""",
    "a library's subclasses and bases": """
import frames, nodes, widgets

def read(reply: frames.Reply, table: frames.Table, node: nodes.Node):
    reply.anything  # quiet: subclass
    table.anything  # expect: ATTR
    node.own_3()  # quiet: subclass
    node.own()  # expect: ATTR

widgets.Dialog().show()  # quiet: unknown-base
widgets.Label().show()  # expect: ATTR
""",
    "built-in classes that stand for others": """
class Settings(dict):
    def __getattr__(self, name):
        return self[name]

def read(error: Exception, size: float, text: str, options: dict):
    error.anything  # quiet: subclass
    size.bit_length()  # quiet: subclass
    text.bit_length()  # expect: ATTR
    options.verbose  # quiet: subclass
    options.put("verbose", 1)  # expect: ATTR
""",
    "assignments to an unknown object": """
import json

class Note:
    def read(self): ...

def tag(thing, wanted):
    try:
        thing.lock()
        thing.label = 1
    except OSError:
        pass

def mark(thing, wanted):
    if wanted:
        thing.lock()
        thing.colour = 1

def show(note: Note):
    note.label  # quiet: assigned
    note.colour  # expect: ATTR
""",
    "computed names": """
import json

class Bag: ...

class Note:
    def read(self): ...

class Draft:
    def __copy__(self):
        note = Note()
        for key in self.keys:
            setattr(note, key, 1)

def fill(find, given):
    target = find()
    for key in given:
        setattr(target, key, 1)

def show(bag: Bag, note: Note, decoder: json.JSONDecoder):
    bag.anything  # quiet: computed
    note.anything  # expect: ATTR
    decoder.anything  # expect: ATTR
""",
    "a decorator's private state": """
def cached(method):
    def wrapper(self):
        setattr(self, "_" + "".join(method.__name__.split()), method(self))
    return wrapper

def logged(method):
    return method

class Marker:
    def __init__(self, method): ...

class Cart:
    @cached
    def total(self): ...

    @logged
    def weight(self): ...

    size = Marker(logged)

    def __init__(self): ...

    def reset(self):
        self._total  # quiet: kept-by-helper
        self._weight  # expect: ATTR
        self._size  # expect: ATTR
""",
    "mixins": """
class Store:
    def save(self): ...

class Part:
    def name(self): ...

class Saving(Part):
    def close(self):
        super().save()  # quiet: subclass

class Closing(Part):
    def close(self):
        super().save()  # expect: ATTR

class File(Closing): ...

class Flushing:
    def flush(self):
        self.save()  # expect: ATTR

def make(kit):
    return kit.Flushing()
""",
    "flags that a library or a probe sets": """
import json, tools

IS_OLD: bool = tools.PY2
IS_FAST: bool = tools.LIMIT > 5

def has_fast_json():
    try:
        import fast_json
    except ImportError:
        return False
    return True

def one():
    if IS_OLD:
        json.read  # quiet: environment-test
    if IS_FAST:
        json.write  # expect: ATTR
    if has_fast_json():
        json.fast  # quiet: environment-test

def two():
    if tools.VERSION >= (2,):
        tools.newer  # quiet: environment-test
    if tools.LIMIT >= 2:
        tools.larger  # expect: ATTR
""",
    "looks into a library": """
import tools

def supports(owner, name): ...

def one(plugin, wanted):
    if plugin.__version__ > "2":
        tools.newer  # quiet: environment-test
    if plugin.version > "2":
        tools.later  # expect: ATTR

def two(wanted):
    if wanted in tools.__dict__:
        tools.listed  # quiet: environment-test
    if supports(tools.Terminal, "colour"):
        tools.Terminal().paint  # quiet: environment-test
    if supports(tools, "colour"):
        tools.paint  # quiet: environment-test
    if supports(dict, "colour"):
        tools.draw  # expect: ATTR
""",
    "flags that depend on where they are set": """
import json, tools

if tools.PY2:
    from json import loads as parse
else:
    from json import dumps as parse

DEBUG = False
TRACING = False

def trace():
    global TRACING
    TRACING = True

def one(text):
    if parse(text):
        tools.parsed  # quiet: environment-test
        json.parsed  # expect: ATTR

def two():
    if DEBUG:
        json.debug  # quiet: never-runs
    if TRACING:
        json.trace  # expect: ATTR
""",
    "flags of a `try` that does more than import": """
import json

try:
    import tools
    if tools.LIMIT:
        pass
    HAS_TOOLS = True
except ImportError:
    HAS_TOOLS = False

try:
    import frames
    HAS_FRAMES = True
except ImportError:
    HAS_FRAMES = False

if HAS_TOOLS:
    json.with_tools  # quiet: environment-test
if HAS_FRAMES:
    json.with_frames  # expect: ATTR
""",
    "a flag inside a function that is itself conditional": """
import json, os

if os.environ.get("EXTRAS"):
    def run(text):
        is_short = False
        if len(text) < 3:
            is_short = True
        if is_short:
            json.short  # expect: ATTR
""",
    "data that a library or a loader gives": """
import json, frames, tools

class Device:
    paired = frames.column(default=False)
    has_gpu = frames.column()

class Blocked(Exception):
    def __init__(self, message): ...

def load():
    try:
        import fast_json
    except ImportError:
        fast_json = json
    return fast_json.loads("{}")

def one(device: Device):
    if device.paired:
        tools.pair  # expect: ATTR
    if device.has_gpu:
        tools.accelerate  # quiet: environment-test

def two():
    if load().get("key"):
        json.with_key  # expect: ATTR
        tools.with_key  # quiet: environment-test

def measure(row):
    try:
        return {"level": row.level if row else 0}
    except AttributeError:
        return {}

def features():
    try:
        tools.newer
        is_new = True
    except AttributeError:
        is_new = False
    return {"is_new": is_new}

def measured(row):
    if measure(row):
        tools.plot  # expect: ATTR

def featured():
    if features()["is_new"]:
        tools.newest  # quiet: environment-test

def three():
    if tools.PY2 or tools.VERSION > (2,) or load():
        raise Blocked("no", is_filtered=True)  # expect: KWARG
""",
    "a constructor above a base that is not installed": """
import absent

class Agent(absent.Base):
    def __init__(self, steps):
        self.steps = steps

class Inherits(Agent): ...

@absent.configurable
class Decorated(absent.Base):
    def __init__(self, steps):
        self.steps = steps

Agent(1, retries=3)  # expect: KWARG
Agent(1, 2)  # expect: ARITY
Agent()  # quiet: unseen-constructor
Inherits(1, retries=3)  # quiet: unseen-constructor
Decorated(1, retries=3)  # quiet: unknown-value
""",
    "a module that a test skips without": """
import pytest, tools

def test_one():
    if pytest.importorskip("tools"):
        tools.optional  # quiet: environment-test

def test_two():
    if pytest.approx(1):
        tools.required  # expect: ATTR
""",
    "handlers": """
import json, math

def newer():
    try:
        math.sumprod([1], [2])  # quiet: attempted
        math.sum_all([1])  # expect: ATTR
    except Exception:
        pass

def read(path):
    try:
        with open(path) as file:
            text = file.read()
            return json.parse(text)  # expect: ATTR
    except Exception:
        pass

def later():
    attempt = lambda: json.parse("1")  # quiet: caught
    try:
        attempt()
    except AttributeError:
        pass

def never():
    attempt = lambda: json.stringify(1)  # expect: ATTR
    try:
        attempt()
    except KeyError:
        pass
""",
}


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    with Checker(str(environment_in(tmp_path_factory.mktemp("exemptions"))(LIBRARY))) as made:
        yield made


@pytest.mark.parametrize("title", PROJECTS)
def test_just_the_marked_names_are_excused_or_accused(checker, project, title):
    assert_marks(checker, project, {"app.py": PROJECTS[title]})


def test_an_annotation_may_name_what_only_the_modules_stub_has(checker, project):
    app = """
from __future__ import annotations
import plain, stubbed
def one(a: stubbed.Alias): ...  # quiet: lazy-annotation
def two(a: plain.Alias): ...  # expect: ATTR
"""
    assert_marks(
        checker, project, {"app.py": app, "plain.py": "", "stubbed.py": "", "stubbed.pyi": ""}
    )


def test_a_number_may_be_one_of_numpys(project):
    app = """
import numpy
def plain(size: float):
    size.astype(int)  # quiet: subclass
    size.to_int()  # expect: ATTR
"""
    with Checker("self") as checker:
        assert_marks(checker, project, {"app.py": app})
