"""The project's own modules are found as Python would find them, and only ever read."""

import pytest

from refute.session.session import Checker

TOOLS = "def slug(text):\n    return text\n"
USES = "tools.slug('a')\ntools.slugify('a')\n"


@pytest.mark.parametrize(
    ("name", "statement", "others"),
    [
        ("app.py", "import tools", {"tools.py": TOOLS}),
        ("scripts/app.py", "import tools", {"scripts/tools.py": TOOLS}),
        (
            "app.py",
            "from shop import tools",
            {"src/shop/__init__.py": "", "src/shop/tools.py": TOOLS},
        ),
        ("app.py", "import shop.tools as tools", {"shop/tools.py": TOOLS}),
        (
            "shop/web/app.py",
            "from .. import tools",
            {"shop/__init__.py": "", "shop/tools.py": TOOLS},
        ),
        ("tests/app.py", "import tools", {"vendored/tools.py": TOOLS}),
        ("app.py", "import tools", {"tools/__init__.py": "from .a import *", "tools/a.py": TOOLS}),
        ("web/app.py", "import tools", {"__init__.py": "", "tools.py": TOOLS}),
        ("app.py", "from absent import *\nimport tools", {"tools.py": TOOLS}),
    ],
)
def test_layouts(accused, name, statement, others):
    found = accused({name: f"{statement}\n{USES}", **others}, name)
    assert [each for each in found if each != "DEPENDENCY absent"] == ["ATTR slugify"]


@pytest.mark.parametrize(
    ("opening", "found"),
    [
        ("from more import *\nclass Box: ...", ["ATTR size"]),
        ("class Box: ...\nfrom more import *", []),
        ("from more import *\nif __doc__:\n    class Box: ...", []),
    ],
)
def test_a_star_hides_only_what_came_before_it(accused, opening, found):
    files = {"boxes.py": opening, "more.py": "class Box:\n    size = 1"}
    assert accused({**files, "app.py": "import boxes\nboxes.Box.size"}) == found


def test_a_stray_root_does_not_stand_in_for_the_library_that_it_wraps(accused):
    files = {"__init__.py": "", "absent.py": "import absent", "web/__init__.py": ""}
    found = accused({**files, "web/app.py": "import absent\nabsent.run()"}, "web/app.py")
    assert "ATTR run" not in found


def test_a_project_module_is_never_run(accused, tmp_path):
    trace = tmp_path / "ran"
    files = {"app.py": f"import tools\n{USES}", "tools.py": f"open({str(trace)!r}, 'w')\n{TOOLS}"}
    assert accused(files) == ["ATTR slugify"]
    assert not trace.exists()


def test_an_editable_install_is_read_and_not_imported(check, accused, install, tmp_path):
    (tmp_path / "checkout").mkdir()
    (tmp_path / "checkout" / "tools.py").write_text(f"raise SystemExit\n{TOOLS}")
    python = install({"tools.pth": f"{tmp_path / 'checkout'}\n", "plugin.py": "import tools"})
    assert accused({"app.py": f"import tools\n{USES}"}, python=python) == ["ATTR slugify"]
    [item] = check({"app.py": "import plugin"}, python=python).not_checked
    assert "No module named 'tools'" in item.reason


def test_a_local_module_hides_a_standard_one(accused):
    files = {"app.py": "import statistics\nstatistics.slug('a')\nstatistics.mean([1])\n"}
    assert accused({**files, "statistics.py": TOOLS}) == ["ATTR mean"]


def test_a_module_inside_a_package_hides_nothing(check):
    files = {"shop/__init__.py": "", "shop/ghostlib.py": "from ghostlib import haunt"}
    report = check(files, "shop/ghostlib.py")
    assert not report.findings
    assert [(item.name, item.missing) for item in report.not_checked] == [("ghostlib", True)]


def test_missing_submodules_and_names(accused):
    app = "import shop.carts\nfrom shop import basket\nfrom shop._version import number\n"
    files = {"app.py": app, "shop/__init__.py": "", "shop/cart.py": ""}
    assert accused(files) == ["MODPATH carts", "IMPORT basket"]


def test_a_suggestion_names_the_module_that_has_the_name(check):
    files = {"app.py": "from shop import slug", "shop/__init__.py": "", "shop/tools.py": TOOLS}
    [finding] = check(files).findings
    assert list(map(str, finding.suggestions)) == ["shop.tools.slug"]


@pytest.mark.parametrize(
    "other",
    [
        "import tools\ntools.slugify = str",
        "import tools\nfor name in ['slugify']:\n    setattr(tools, name, str)",
        "import tools\ndef extend(module):\n    module.slugify = str\nextend(tools)",
    ],
)
def test_what_another_file_assigns_exists(accused, other):
    assert accused({"app.py": f"import tools\n{USES}", "tools.py": TOOLS, "other.py": other}) == []


def test_a_subclass_in_another_file_counts(accused):
    app = "class Base:\n    def run(self):\n        self.step()\n        self.stop()\n"
    other = "from app import Base\nclass Real(Base):\n    def step(self): ...\n"
    assert accused({"app.py": app, "other.py": other}) == ["ATTR stop"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if name == 'old':\n        return 1\n    raise AttributeError(name)", ["ATTR older"]),
        ("return 1", []),
        ("if name in TABLE:\n        return 1\n    raise AttributeError(name)", []),
    ],
)
def test_a_modules_getattr_is_read(accused, body, expected):
    tools = f"TABLE = load()\ndef __getattr__(name):\n    {body}\n"
    assert (
        accused({"app.py": "import tools\ntools.old\ntools.older", "tools.py": tools}) == expected
    )


def test_a_module_that_does_not_parse_may_hold_anything(accused):
    assert accused({"app.py": f"import tools\n{USES}", "tools.py": "def ("}) == []


def test_a_platform_flag_is_followed_into_its_module(accused):
    app = "import os\nfrom compat import ODD\nif ODD:\n    os.odd_call()\nos.odder_call()"
    compat = "import platform\nODD = platform.system() == 'Plan 9'"
    assert accused({"app.py": app, "compat.py": compat}) == ["ATTR odder_call"]


def test_a_deferred_annotation_may_name_what_only_type_checkers_know(accused):
    app = (
        "from __future__ import annotations\nimport logging\nimport typing\n"
        "def real(a: typing.TypeIs, b: logging._Level, c: 'typing.Quoted'):\n"
        "    d: typing.Local = 1\n"
        "def made_up(a: typing.Anything): ...\n"
    )
    assert accused({"app.py": app}) == ["ATTR Anything"]


def test_the_stub_of_a_built_module_denies_nothing(accused):
    app = "import fast\nfast.Table().hidden()\nfast.hidden\nfast.Table().name().trim()"
    stub = "class Table:\n    def name(self) -> str: ...\n"
    assert accused({"app.py": app, "fast.pyi": stub}) == ["ATTR trim"]


def test_a_module_that_another_file_puts_in_place_is_not_accused(accused):
    shim = "import sys, types\nsys.modules['json.fast'] = types.ModuleType('json.fast')\n"
    app = "import shim\nimport json.fast\nimport json.faster\n"
    assert accused({"app.py": app, "shim.py": shim}) == ["MODPATH faster"]


@pytest.mark.parametrize("rebind", ["globals()['queued'] = []", "exec('queued = []')"])
def test_a_global_that_is_rebound_by_its_name_in_a_string_may_be_anything(accused, rebind):
    app = f"queued = kept = 0\n{rebind}\nqueued.append(1)\nkept.push(1)\n"
    assert accused({"app.py": app}) == ["ATTR push"]


def test_a_function_that_exec_defines_again_may_take_anything(accused):
    functions = "def send(): ...\ndef kept(): ...\n"
    app = f"{functions}code = 'def send(to): ...'\nexec(code, globals())\nsend(to=1)\nkept(by=1)"
    assert accused({"app.py": app}) == ["KWARG by"]


def test_a_module_that_hands_on_its_globals_keeps_the_built_in_classes(accused):
    size = "def size(text: str):\n    sum(text.length, axis=0)"
    app = f"from plugins import fill\nfill(globals())\n{size}"
    assert accused({"app.py": app, "plugins.py": "def fill(names): ..."}) == ["ATTR length"]


def test_a_descriptor_may_keep_its_value_under_a_private_name(accused):
    app = """
class Stored:
    def __set_name__(self, owner, name):
        self.slot = f"_{name}"

    def __set__(self, instance, value):
        instance.__dict__[self.slot] = value

class Reading:
    level = Stored()

    def twice(self):
        return self._level + self.depth
"""
    assert accused({"app.py": app}) == ["ATTR depth"]


@pytest.mark.parametrize(
    ("name", "other"),
    [("config", "jobs/b/config.py"), ("config", "config.py"), ("test", "b.py"), ("csv", "b.py")],
)
def test_a_script_in_a_package_imports_its_neighbours(accused, name, other):
    script = f"from {name} import own, made_up\nif __name__ == '__main__':\n    own()\n"
    files = {"jobs/a/__init__.py": "", f"jobs/a/{name}.py": "own = print\n", other: ""}
    assert accused({"jobs/a/main.py": script, **files}, "jobs/a/main.py") == ["IMPORT made_up"]


def test_a_neighbour_in_a_package_hides_no_library_from_a_module(accused):
    files = {"shop/__init__.py": "", "shop/csv.py": "own = 1", "shop/io.py": "from csv import own"}
    assert accused(files, "shop/io.py") == ["IMPORT own"]


def test_dots_in_an_example_stand_for_any_arguments(accused):
    examples = '"""\n>>> add(...)\n>>> add(1, ...)\n>>> add(..., c=1)\n>>> add(1)\n"""\n'
    assert accused({"app.py": examples + "def add(a, b, d): ..."}) == ["KWARG c", "ARITY add"]


def test_a_missing_await_is_named(check):
    [finding] = check({"app.py": "async def rows():\n    return []\nrows().append(1)"}).findings
    assert (finding.kind, finding.detail[:18]) == ("AWAIT", "`await` is missing")


@pytest.mark.parametrize(
    ("branch", "expected"),
    [
        ("if sys.version_info < (3, 11):", []),
        ("try: import json\nexcept ImportError:", []),
        ("try: import fast_json\nexcept ImportError:", ["ATTR coroutine"]),
        ("if sys.argv:", ["ATTR coroutine"]),
    ],
)
def test_a_module_that_is_imported_only_for_another_python_is_excused(accused, branch, expected):
    main = f"import sys\n{branch}\n    import app"
    assert accused({"app.py": "import asyncio\nasyncio.coroutine", "main.py": main}) == expected


def test_a_mixin_is_not_made_by_a_call_of_its_namesake(accused):
    app = (
        "class Namespace:\n    def start(self): self.push()\nclass Stack:\n    def push(self): ..."
    )
    assert not accused({"app.py": app, "main.py": "import argparse\nargparse.Namespace()"})
    assert accused({"app.py": app, "main.py": "import app\napp.Namespace()"}) == ["ATTR push"]


def test_a_lambda_may_need_what_its_module_defines_later(accused):
    app = "def area(): return SIDE\nlater = lambda: area()\narea()\nSIDE = 1"
    assert accused({"app.py": app}) == ["NAME area"]


@pytest.mark.parametrize(("asked", "expected"), [("samples", []), ("run", ["ATTR subject"])])
def test_a_class_that_asks_what_subclasses_add_counts_on_them(accused, asked, expected):
    app = f"""
import unittest

class Checks(unittest.TestCase):
    def test_all(self):
        if hasattr(self, "{asked}"):
            pass
        self.subject
"""
    assert accused({"test_app.py": app}, "test_app.py") == expected


@pytest.mark.parametrize(
    ("test", "expected"),
    [("'at' in inspect.signature(self.parse).parameters", []), ("self", ["OVERRIDE parse"])],
)
def test_an_override_need_not_take_a_call_that_its_signature_rules_out(accused, test, expected):
    app = f"""
import inspect

class Field:
    def parse(self, text, at=0): ...

    def load(self, text):
        if {test}:
            return self.parse(text, at=1)

class Flag(Field):
    def parse(self, text): ...
"""
    assert accused({"app.py": app}) == expected


def test_a_template_may_have_the_names_that_its_writer_replaces(accused):
    writer = "text = open('app.py').read().replace('HOME_DIR', '1')"
    files = {"app.py": "print(HOME_DIR, BIN_DIR)", "write.py": writer, "log.py": "print('BIN_DIR')"}
    assert accused(files) == ["NAME BIN_DIR"]


def test_an_example_may_show_the_error_of_a_false_name(accused):
    examples = """
>>> def bad(): bad.nothing, bad.other
>>> print(error_of(bad))
AttributeError: 'function' object has no attribute 'nothing'
"""
    assert accused({"app.py": f'"""{examples}"""\ndef error_of(f): ...'}) == ["ATTR other"]


@pytest.mark.parametrize(
    ("name", "decorator", "after", "expected"),
    [
        ("checks.py", "pytest.fixture", "", []),
        ("checks.py", "pytest.mark.slow", "", ["ATTR make_store"]),
        ("checks.py", "pytest.fixture", "class TestDisk(TestStore): ...", ["ATTR make_store"]),
        ("test_store.py", "pytest.fixture", "", ["ATTR make_store"]),
    ],
)
def test_other_projects_complete_a_shared_suite(accused, name, decorator, after, expected):
    suite = f"class TestStore:\n    @{decorator}\n    def store(self): return self.make_store()"
    assert accused({name: f"import pytest\n{suite}\n{after}"}, name) == expected


@pytest.mark.parametrize(
    ("module", "expected"),
    [("zones", ["ATTR zone"]), ("json", ["ATTR zone"]), ("absent_zones", [])],
)
def test_an_absent_library_may_implement_an_abstract_class(accused, module, expected):
    app = f"""
import datetime, {module}
def show(day: datetime.date, offset: datetime.tzinfo):
    day.week, offset.zone
"""
    found = accused({"app.py": app, "zones.py": ""})
    assert [each for each in found if each.startswith("ATTR")] == ["ATTR week", *expected]


@pytest.mark.parametrize(
    ("imports", "expected"), [("", ["ATTR drain_all"]), ("import shop.sinks", [])]
)
def test_an_interface_is_met_only_by_classes_in_reach(accused, imports, expected):
    sink = "class Sink:\n    def __len__(self): ...\n    def drain_all(self): ..."
    app = f"{imports}\nfrom collections.abc import Sized\ndef send(to: Sized): to.drain_all()"
    files = {"shop/__init__.py": "", "shop/sinks.py": sink, "bank/__init__.py": ""}
    assert accused({**files, "bank/app.py": app}, "bank/app.py") == expected


@pytest.mark.parametrize(("imports", "expected"), [("", ["ATTR wide"]), ("import shop.bags", [])])
def test_a_catch_all_subclass_counts_only_in_reach(accused, imports, expected):
    bag = "import queue\nclass Bag(queue.Queue):\n    def __getattr__(self, name): return 1"
    app = f"{imports}\nimport queue\ndef show(jobs: queue.Queue): jobs.wide"
    files = {"shop/__init__.py": "", "shop/bags.py": bag, "bank/__init__.py": ""}
    assert accused({**files, "bank/app.py": app}, "bank/app.py") == expected


@pytest.mark.parametrize(("written", "expected"), [("'size'", []), ("size=1", ["ATTR size"])])
def test_a_metaclass_takes_names_from_strings_and_not_from_keywords(accused, written, expected):
    tags = (
        "class Tagging(type):\n    def __init__(cls, *args): ...\nclass Tag(metaclass=Tagging): ..."
    )
    app = f"from tags import Tag\ndef note(*args, **keywords): ...\nnote({written})\nTag.size"
    assert accused({"app.py": app, "tags.py": tags}) == expected


@pytest.mark.parametrize(("body", "expected"), [("pass", []), ("size: int", ["ATTR colour"])])
def test_a_class_with_fields_is_not_there_to_be_filled(accused, body, expected):
    fill = "def fill(rows, keys):\n    for key in keys:\n        setattr(rows[0], key, 1)"
    app = f"class Options:\n    {body}\nOptions().colour"
    assert accused({"app.py": app, "fill.py": fill}) == expected


@pytest.mark.parametrize(("imports", "expected"), [("", ["ATTR label"]), ("import bank.app", [])])
def test_a_store_on_an_unknown_object_counts_only_in_reach(accused, imports, expected):
    marks = f"{imports}\ndef mark(worker): worker.label = 1"
    app = "import threading\nthreading.current_thread().label"
    files = {"shop/__init__.py": "", "shop/marks.py": marks, "bank/__init__.py": ""}
    assert accused({**files, "bank/app.py": app}, "bank/app.py") == expected


def test_a_keyword_on_a_later_line_is_explained(project):
    root = project({"app.py": "import tools\ntools.slug(\n    word='a',\n)", "tools.py": TOOLS})
    with Checker("self") as checker:
        assert [each.outcome for each in checker.explain(root / "app.py", {3})] == ["refuted"]


@pytest.mark.parametrize(
    ("making", "expected"),
    [
        (
            "space['count'] = len([space[key[1:]] for key in space if key[0] == '+'])",
            ["KWARG path"],
        ),
        ("space['__init__'] = lambda self, **options: None", []),
        ("for key in list(space): space[key] = loosened(space[key])", []),
        ("for key in list(space): space[key] = loosened(space[key]); str(space[key])", []),
    ],
)
def test_a_librarys_metaclass_may_replace_a_constructor(accused, install, making, expected):
    library = f"""
def loosened(member): return (lambda *args, **options: None) if callable(member) else member
class Making(type):
    def __new__(cls, name, bases, space):
        {making}
        return super().__new__(cls, name, bases, space)
class Screen(metaclass=Making): ...
"""
    app = "import screens\nclass Picker(screens.Screen):\n    def __init__(self, start=0): ...\n"
    python = install({"screens.py": library})
    assert accused({"app.py": app + "Picker(path=1)"}, python=python) == expected


@pytest.mark.parametrize(
    ("runner", "expected"),
    [
        ("for name in ['app.py', 'base.py']: exec(open(name).read())", []),
        ("c = []\nc.extend(map(str, ['app.py', 'base.py']))\nfor each in c: exec(each)", []),
        ("exec(open('app.py').read())", ["NAME level"]),
        (
            "print('app.py', 'base.py')\nfor line in {1: 'import a'}.values(): exec(line)",
            ["NAME level"],
        ),
    ],
)
def test_files_share_names_only_if_their_texts_are_run_together(accused, runner, expected):
    assert accused({"app.py": "print(level)", "base.py": "level = 1", "run.py": runner}) == expected


@pytest.mark.parametrize(("writer", "is_accused"), [("test_app.py", True), ("shim.py", False)])
def test_what_a_test_adds_to_a_library_mends_nothing(accused, writer, is_accused):
    files = {"app.py": "import json\njson.EncodeError", writer: "import json\njson.EncodeError = 1"}
    assert accused(files) == ["ATTR EncodeError"] * is_accused


@pytest.mark.parametrize(("method", "is_accused"), [("__get__", True), ("add_to", False)])
def test_a_descriptor_files_nothing_new_under_a_functions_name(accused, method, is_accused):
    helper = f"""class Lazy:
    def {method}(self, owner, cls): setattr(owner, self.function.__name__, 1)
class Cache:
    @staticmethod
    def reload(): ...
"""
    files = {"app.py": "class Registry:\n    size = 1\nRegistry().reload()", "lazy.py": helper}
    assert accused(files) == ["ATTR reload"] * is_accused


@pytest.mark.parametrize(
    ("others", "is_accused"),
    [
        ({}, True),
        ({"Cargo.toml": ""}, False),
        ({".gitignore": "shop/_speedups.py"}, False),
        ({"make.py": "ffi = None\nprint('shop._speedups')"}, False),
    ],
)
def test_a_private_module_may_be_missing_only_if_something_builds_it(accused, others, is_accused):
    files = {"app.py": "from shop import _speedups", "shop/__init__.py": ""} | others
    assert accused(files) == ["IMPORT _speedups"] * is_accused


@pytest.mark.parametrize(
    ("other", "is_accused"),
    [
        ("def log(self): return getattr(self, 'code', 'worker')", True),
        ("def start(self): self.is_known = getattr(self, 'code', None)", False),
        ("def log(self): return getattr(self, 'code', 'worker') == 1 and self.show()", False),
        ("def start(self): self.is_known = hasattr(self, 'code')", False),
    ],
)
def test_a_default_in_another_function_guards_no_read(accused, other, is_accused):
    app = f"class Worker:\n    {other}\n    def show(self): return self.code\nWorker()"
    assert accused({"app.py": app}) == ["ATTR code"] * is_accused


@pytest.mark.parametrize(
    ("others", "is_accused"),
    [
        ({}, True),
        ({"tests/helpers/logger.py": ""}, False),
        ({"start.py": "import helpers\nhelpers.logger = 1"}, False),
    ],
)
def test_a_folder_without_an_init_has_only_its_modules(accused, others, is_accused):
    files = {
        "app.py": "from helpers import text\nfrom helpers import logger",
        "helpers/text.py": "",
    }
    assert accused(files | others) == ["IMPORT logger"] * is_accused


@pytest.mark.parametrize(
    ("test", "is_accused"),
    [
        ("key not in {each.name for each in fields(self)}", True),
        ("key not in ('size', 'width')", True),
        ("key not in ('size', 'colour')", False),
        ("key in ('size', 'width')", False),
        ("key not in allowed", False),
        ("value not in ('size', 'width')", False),
    ],
)
def test_a_setter_assigns_only_the_names_that_it_lets_pass(accused, test, is_accused):
    app = f"""from dataclasses import dataclass, fields
@dataclass
class Settings:
    size: int = 0
    def update(self, changes, allowed):
        for key, value in changes.items():
            if {test}:
                raise AttributeError(key)
            setattr(self, key, value)
Settings().colour
"""
    assert accused({"app.py": app}) == ["ATTR colour"] * is_accused


@pytest.mark.parametrize(
    ("ending", "expected"), [("print('shared')", []), ("unittest.main()", ["ATTR make_store"])]
)
def test_a_shared_test_case_that_runs_itself_has_no_subclass_to_count_on(accused, ending, expected):
    suite = "class Suite(unittest.TestCase):\n    def test_it(self): self.make_store()"
    text = f"import unittest\n{suite}\nif __name__ == '__main__':\n    {ending}"
    assert accused({"checks.py": text}, "checks.py") == expected


@pytest.mark.parametrize(("others", "is_accused"), [({"shop/__init__.py": ""}, False), ({}, True)])
def test_a_module_in_a_package_may_bear_the_name_of_its_library(accused, others, is_accused):
    name = "shop/utils/mailkit.py"
    found = accused({name: "import mailkit\ndef start(): mailkit.connect()"} | others, name)
    assert ("ATTR connect" in found) == is_accused


@pytest.mark.parametrize(("error", "is_accused"), [("TypeError", False), ("KeyError", True)])
def test_an_update_may_fail_in_its_operator_before_it_assigns(accused, error, is_accused):
    app = f"""import types
class Run:
    @property
    def keys(self): return types.MappingProxyType({{}})
try:
    Run().keys |= {{1: 2}}
except {error}:
    pass
"""
    assert any(each.startswith("READONLY") for each in accused({"app.py": app})) == is_accused


@pytest.mark.parametrize(("tested", "is_accused"), [("self.catalog", False), ("season", True)])
def test_a_method_may_refuse_the_none_that_its_constructor_got(accused, tested, is_accused):
    app = f"""class Catalog:
    def events(self, season): return []
class Source:
    def __init__(self, catalog: Catalog | None): self.catalog = catalog
    def logs(self, season):
        if {tested} is None:
            raise LookupError
        return self.catalog.events(season)
def main():
    source = Source(None)
    source.logs(1)
"""
    assert any(each.startswith("TYPE") for each in accused({"app.py": app})) == is_accused
