"""FIXTURE: pytest cannot supply a test's arguments

A test or a fixture asks for a fixture that nothing provides, or a `parametrize` does not fit the
test's signature or its own rows. pytest then reports an error, and does not run the test.

## Example

```python
def test_total(db_session):
    assert db_session.total() == 0
```

refute looks where pytest does: in the test's classes and module, in each `conftest.py` above it, in
`pytest_plugins`, and in the installed plugins. It also checks `usefixtures` and `getfixturevalue`,
and reports a fixture that is called directly, that asks for one of a narrower scope, or that a
method of a `unittest.TestCase` asks for.

## When it stays quiet

- pytest is not installed, would not collect the function, or the project calls it itself.
- A decorator that refute does not know may pass the argument, as Hypothesis's `given` does.
- Fixtures or parameters are made under computed names, as in a loop or `pytest_generate_tests`.
- The project declares a plugin that may have the fixture, and that is not installed.
- A fixture asks for one that some test's own module, class or `parametrize` may supply.

## What to do

Take the suggested name, write the fixture, or move it to a `conftest.py` above the test. If it
belongs to a plugin, add that to the project's dependencies.
"""

import ast
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from refute.edits import renames
from refute.edits.text import Editable, Fix
from refute.finding import Edit, Finding, Span, Suggestion
from refute.libraries._pytest_fixtures import (
    defined_anywhere,
    fixture_for,
    installed,
    provided_by,
    providers,
)
from refute.libraries._pytest_tests import (
    MARK,
    applied,
    classes_around,
    conftests,
    fixture_decorator,
    folders_above,
    is_test,
    marks,
    requests,
    supplied,
)
from refute.rules import Rule, _parametrize
from refute.semantic import (
    HELD,
    Assignment,
    Attribute,
    Call,
    ClassDefinition,
    Definition,
    Display,
    Expression,
    FunctionDefinition,
    Model,
    Refuted,
    Unknown,
    Verdict,
    Where,
    reason,
)
from refute.syntax.scopes import Scopes

RULE = Rule("FIXTURE", raises="FixtureLookupError")
NO_PYTEST = reason("no-pytest", "pytest is not installed, so its plugins are not known")
DECORATED = reason("decorated-test", "a decorator may pass the test its arguments")
COMPUTED = reason("computed-fixtures", "fixtures or parameters are made under computed names")
CALLED = reason("called-test", "the project calls the function itself, or keeps pytest from it")
PLUGIN_ABSENT = reason("plugin-absent", "a plugin that the project declares is not installed")
BY_REQUESTER = reason("fixture-of-requester", "the test that uses the fixture may supply it")
TEST_CASE = "unittest.case.TestCase"
SCOPES = ["function", "class", "module", "package", "session"]
MANIFEST = re.compile(r"pyproject\.toml|setup\.(?:py|cfg)|\w+\.ini|Pipfile|.*require.*\.(?:txt|in)")
PLUGIN_NAME = re.compile(r"(?im)(?:^\s*|[\"'])(pytest[-_][\w-]+)(?=\s*(?:$|[<>=~!\[;#\"']))")
# The fixtures of common plugins, to name the one to install, and to know that it has no others.
PLUGINS = {
    "anyio": "anyio_backend",
    "faker": "faker",
    "pyfakefs": "fs",
    "pytest-asyncio": "event_loop event_loop_policy unused_tcp_port unused_tcp_port_factory",
    "pytest-benchmark": "benchmark",
    "pytest-cov": "cov no_cover",
    "pytest-django": "db transactional_db client async_client admin_client admin_user rf async_rf "
    "settings live_server mailoutbox django_user_model django_username_field django_db_setup "
    "django_db_blocker django_assert_num_queries django_assert_max_num_queries "
    "django_capture_on_commit_callbacks django_db_reset_sequences django_db_serialized_rollback",
    "pytest-httpx": "httpx_mock",
    "pytest-mock": "mocker class_mocker module_mocker package_mocker session_mocker",
    "pytest-randomly": "",
    "pytest-rerunfailures": "",
    "pytest-sugar": "",
    "pytest-timeout": "",
    "pytest-xdist": "worker_id testrun_uid",
    "requests-mock": "requests_mock",
    "respx": "respx_mock",
    "syrupy": "snapshot",
    "time-machine": "time_machine",
}


@RULE.checks(FunctionDefinition)
def check(function: FunctionDefinition, model: Model) -> Iterator[Verdict]:
    is_fixture = fixture_decorator(function) is not None
    if not is_fixture and not is_test(function, model):
        return
    faults = [] if is_fixture else list(_parametrize.faults(function, function, model))
    yield from faults
    wanted = [(each.name, each.where) for each in requests(function)]
    given = supplied(function, model) if wanted else set()
    if given is None:
        yield DECORATED
    elif not any(isinstance(each, Refuted) for each in faults):
        yield from (_provided(function, *each, model) for each in wanted if each[0] not in given)
    if is_fixture and _scope(function) > 0:
        yield from _too_narrow(function, model)
    if not is_fixture:
        yield from _used(function.decorators, function)


@RULE.checks(FunctionDefinition)
def of_method(method: FunctionDefinition, model: Model) -> Iterator[Verdict]:
    owner = method.parent
    if not isinstance(owner, ClassDefinition) or not method.name.startswith("test"):
        return
    if not method.parameters and not method.decorators and is_test(method, model):
        yield Refuted(method.where, f"`{method.name}` is a method, and has no `self`")
    wanted = requests(method) if model.inherits(owner.cls, TEST_CASE) else []
    if wanted and _is_run_plainly(owner) and supplied(method, model) is not None:
        detail = f"a `TestCase` gives its tests no fixtures, so nothing passes `{wanted[0].name}`"
        is_called = model.is_sceptical and _is_kept_from_pytest(method, model)
        yield CALLED if is_called else Refuted(wanted[0].where, detail, raises=("TypeError",))


def _is_run_plainly(case: ClassDefinition) -> bool:
    model = case.model
    runners = [model.holder(case.cls, name) for name in ("__init__", "run", "_callTestMethod")]
    is_plain = all(each and each.package == "unittest" for each in runners)
    return is_plain and not model.made_openness(case.cls) and not model.subclasses(case.cls)


def _used(applying: list[Expression], test: FunctionDefinition) -> Iterator[Verdict]:
    for name, call in map(applied, applying):
        if call and name == f"{MARK}usefixtures":
            given = supplied(test, test.model)
            for each in call.positional if given is not None else ():
                if each.text and each.text not in (given or ()):
                    yield _provided(test, each.text, each.piece(each.text), test.model)


def _tests_in(holder: Definition) -> list[FunctionDefinition]:
    functions = [each for each in holder.walk() if isinstance(each, FunctionDefinition)]
    return [each for each in functions if is_test(each, each.model)]


@RULE.checks(Assignment, named=["pytestmark"])
def marked(assignment: Assignment, model: Model) -> Iterator[Verdict]:
    value = assignment.value
    for test in _tests_in(model.here)[:1]:
        yield from _used(value.items if isinstance(value, Display) else [value], test)


@RULE.checks(ClassDefinition)
def of_class(cls: ClassDefinition, model: Model) -> Iterator[Verdict]:
    if any(decorator.name in ("parametrize", "usefixtures") for decorator in cls.decorators):
        tests = _tests_in(cls)
        found = [fault for test in tests for fault in _parametrize.faults(cls, test, model)]
        found += [fault for test in tests[:1] for fault in _used(cls.decorators, test)]
        yield from {getattr(fault, "where", None): fault for fault in found}.values()


@RULE.checks(Call, named=["getfixturevalue"])
def asked(call: Call, model: Model) -> Iterator[Verdict]:
    function, name = model.here, call.argument(0, "argname")
    if name and name.text and isinstance(function, FunctionDefinition):
        is_run = fixture_decorator(function) or is_test(function, model)
        if is_run and name.text not in (supplied(function, model) or ()):
            yield _provided(function, name.text, name.piece(name.text), model)


@RULE.checks(Call)
def called(call: Call, model: Model) -> Iterator[Refuted]:
    if not model.in_test or "pytest" not in model.imports or isinstance(call.callee, Attribute):
        return
    function = model.defined_by(call.callee)
    if function and [applied(each)[0] for each in function.decorators] == ["pytest.fixture"]:
        detail = f"`{function.name}` is a fixture: take it as a parameter, and do not call it"
        yield Refuted(call.where, detail, raises=("Failed", "Exception"))


def _scope(fixture: FunctionDefinition) -> int:
    """Its place in SCOPES; -1 if it is computed."""
    decorator = fixture_decorator(fixture)
    made = decorator.origin if decorator else None
    given = made.argument(-1, "scope") if isinstance(made, Call) else None
    return 0 if given is None else SCOPES.index(given.text) if given.text in SCOPES else -1


def _too_narrow(fixture: FunctionDefinition, model: Model) -> Iterator[Refuted]:
    for each in requests(fixture):
        other = fixture_for(fixture, each.name, model)
        if other and 0 <= (narrow := _scope(other)) < (wide := _scope(fixture)):
            detail = f"`{each.name}` has {SCOPES[narrow]} scope, but this has {SCOPES[wide]} scope"
            yield Refuted(each.where, detail)


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    """A parameter is renamed together with its uses."""
    for offer in renames.offers(source, finding, [finding]):
        uses = [Edit(span, offer.edits[0].text) for span in _uses(source, finding)]
        yield replace(offer, edits=(*offer.edits, *uses))


def _uses(source: Editable, finding: Finding) -> Iterator[Span]:
    scopes, place = Scopes(source.tree), source.offsets(finding.span)[0]
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Name) and node.id == finding.token:
            binders = [each.node for each in scopes.bindings(node)]
            if any(
                isinstance(b, ast.arg) and source.offsets(source.span(b))[0] == place
                for b in binders
            ):
                yield source.span(node)


def _provided(function: FunctionDefinition, name: str, where: Where, model: Model) -> Verdict:
    seen = []
    for provided in providers(function, model):
        if provided.has(name):
            return HELD
        seen.append(provided)
    plugins = installed(model)
    if name in plugins.get("fixtures", ()):
        return HELD
    if "pytest" not in plugins.get("distributions", ()):
        return NO_PYTEST
    if any(each.is_open for each in seen):
        return COMPUTED
    if model.is_sceptical and (excuse := _excuse(function, name, model)):
        return excuse

    def suggest() -> tuple[Suggestion, ...]:
        own = [name for each in seen for name, fixture in each.fixtures.items() if fixture]
        return model.similar(name, {*own, *plugins["fixtures"]})

    return Refuted(where, f"there is no fixture `{name}`", tuple(_notes(name, model)), suggest)


def _notes(name: str, model: Model) -> Iterator[str]:
    for fixture in defined_anywhere(name, model)[:1]:
        place = f"`{os.path.relpath(fixture.path, model.root)}`"
        holder = f"`{cls[0].name}` in {place}" if (cls := classes_around(fixture)) else place
        yield f"{holder} has one, which is not visible here."
    if isinstance(model.module.child(name), FunctionDefinition):
        yield f"The function `{name}` has no `@pytest.fixture`."
    for plugin, fixtures in PLUGINS.items():
        if name in fixtures.split() and not _is_installed(plugin, model):
            yield f"It comes with `{plugin}`, which is not installed."


def _excuse(function: FunctionDefinition, name: str, model: Model) -> Unknown | None:
    if any(model.holder(cls.cls, name) for cls in classes_around(function)):
        return COMPUTED
    if fixture_decorator(function):
        is_parametrized = model.has_text(name, rf"parametrize\([^)]*\b{name}\b")
        if is_parametrized or defined_anywhere(name, model) or _is_made_elsewhere(name, model):
            return BY_REQUESTER
    elif _is_kept_from_pytest(function, model):
        return CALLED
    if _may_be_registered(name, model):
        return COMPUTED
    return PLUGIN_ABSENT if _may_be_in_absent_plugin(name, model) else None


def _is_made_elsewhere(name: str, model: Model) -> bool:
    """By a factory or a hook, in a file that has the name."""
    return any(provided_by(module, model).has(name) for module in model.modules_with(name))


def _is_kept_from_pytest(function: FunctionDefinition, model: Model) -> bool:
    if any(applied(mark)[0] == f"{MARK}skip" for mark in marks(function, model)):
        return True
    hooks = ("collect_ignore_glob", "pytest_ignore_collect", "pytest_pycollect_makeitem")
    if any(conftest.final(hook) for conftest in conftests(model) for hook in hooks):
        return True
    parts = "|".join(map(re.escape, Path(function.path).relative_to(model.root).parts))
    if model.has_text("collect_ignore", rf"""(?s)collect_ignore.*["'/](?:{parts})/?["']"""):
        return True
    text = model.read(function.path) or ""
    is_used_here = re.search(rf"(?<!def )(?<![\w\"']){function.name}\b(?![\"'])", text)
    imported = rf"import[\s(][\w\s,]*\b{function.name}\b"
    return bool(is_used_here) or model.has_text(function.name, imported)


def _may_be_registered(name: str, model: Model) -> bool:
    """By code that hands pytest a plugin, or by a `conftest.py` above the project."""
    if any((folder / "conftest.py").exists() for folder in Path(model.root).parents):
        return True
    registers = model.paths_with("pluginmanager") or model.has_text("plugins", r"\bplugins=\[")
    # Any file may be loaded by its path, and then registered.
    own = "test_" if model.has_text("pluginmanager", r"manager\.register\(") else "conftest|test_"
    for fixture in defined_anywhere(name, model) if registers else ():
        if not re.match(own, os.path.basename(fixture.path)) or fixture.is_method:
            return True
    return any(model.paths_with(word) for word in ("register_fixture", "_register_fixture"))


def _may_be_in_absent_plugin(name: str, model: Model) -> bool:
    texts = []
    for folder in folders_above(model.module):
        names = filter(MANIFEST.fullmatch, model.listing(folder))
        paths = [os.path.join(folder, each) for each in names]
        listed = os.path.join(folder, "requirements")
        paths += [os.path.join(listed, each) for each in model.listing(listed)]
        texts += [model.read(path) or "" for path in paths]
    # That option is the plugin's own, so it declares it too.
    text = "\n".join(texts).replace("DJANGO_SETTINGS_MODULE", "pytest-django")
    unknown = {_normal(each) for each in PLUGIN_NAME.findall(text)} - PLUGINS.keys()
    having = {plugin for plugin in PLUGINS if name in PLUGINS[plugin].split()}
    declared = unknown | {plugin for plugin in having if plugin in _normal(text)}
    return not all(_is_installed(plugin, model) for plugin in declared)


def _is_installed(plugin: str, model: Model) -> bool:
    return plugin in map(_normal, installed(model)["distributions"])


def _normal(name: str) -> str:
    return name.lower().replace("_", "-")
