"""Which fixture a name stands for: one of a class, a module, a `conftest.py` or a plugin."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from refute.libraries._patches import patch_of
from refute.libraries._pytest_tests import (
    MARK,
    applied,
    classes_around,
    config_of,
    conftests,
    fixture_decorator,
    is_test,
    parametrized,
    requests,
    supplied,
)
from refute.semantic import (
    UNKNOWN,
    Call,
    ClassDefinition,
    Constant,
    Definition,
    Display,
    Expression,
    FunctionDefinition,
    Instance,
    Model,
    Module,
)

PLUGIN_OPTION = re.compile(r"(?:^|\s)-p\s*(?!no:)([\w.]+)")
OWN_PLUGINS = re.compile(r"pytest11[\"']?\]([^\[]*)")
# These write fixtures into the module that calls them.
INJECTING = {"pytest_bdd", "pytest_cases", "pytest_factoryboy", "pytest_lambda"}
Fixtures = dict[str, FunctionDefinition | None]
"""None for what may be a fixture, but is made in a way that is not followed."""


@dataclass
class Provided:
    """What one class, module or plugin provides."""

    fixtures: Fixtures = field(default_factory=dict)
    is_open: bool = False
    """It may provide any other name."""
    bound: dict[str, Expression] = field(default_factory=dict)
    """What stands behind a name that may be a fixture. It is looked at only when asked for."""

    def has(self, name: str) -> bool:
        values = self.bound[name].values if name in self.bound else UNKNOWN
        is_something_else = all(
            type(each) is Module or (type(each) is Instance and "Fixture" not in each.cls.name)
            for each in values
        )
        return name in self.fixtures and not (is_something_else and not self.fixtures[name])

    def add(self, other: Provided) -> None:
        for name in other.fixtures.keys() - self.fixtures.keys():
            self.fixtures[name] = other.fixtures[name]
            self.bound.update({name: other.bound[name]} if name in other.bound else {})
        self.is_open |= other.is_open


def provided_by(holder: Definition, model: Model) -> Provided:
    return model.remembered(_provided, holder, Provided(is_open=True))


def _provided(holder: Definition) -> Provided:
    model, found = holder.model, Provided()
    for name, values in holder.bindings.items():
        for value in values:
            found.add(_bound(name, value, model))
        if len(values) > 1 and name in found.fixtures:
            found.fixtures[name] = None
            found.bound.pop(name, None)
    if isinstance(holder, ClassDefinition):
        return found
    for module in model.star_imports():
        source = model.definition(module) if type(module) is Module else None
        if type(module) is not Module or source is None:
            found.is_open |= type(module) is not Module
        elif module.file:
            found.add(provided_by(source, model))
        else:
            found.add(Provided(dict.fromkeys(model.attribute_names(module))))
    found.is_open |= model.is_dynamic or not INJECTING.isdisjoint(holder.imports)
    return found


def _bound(name: str, value: Expression, model: Model) -> Provided:
    definition = model.defined_by(value)
    if isinstance(definition, FunctionDefinition):
        if name == "pytest_generate_tests":
            return _generated(definition)
        return _decorated(name, definition)
    written = value.origin
    if definition or isinstance(written, Constant | Display):
        return Provided()
    # A factory may be told the fixture's name.
    calls = [each for each in (written, getattr(written, "callee", None)) if isinstance(each, Call)]
    given = [each for call in calls for each in (*call.positional[:1], call.keywords.get("name"))]
    texts = [each.text for each in given if isinstance(each, Constant) and each.text]
    return Provided(dict.fromkeys([name, *texts]), bound=dict.fromkeys([name, *texts], value))


def _decorated(name: str, function: FunctionDefinition) -> Provided:
    decorator = fixture_decorator(function)
    others = [each for each in function.decorators if not decorator or each.ref != decorator.ref]
    others = [d for d in others if not applied(d)[0].startswith(MARK) and not patch_of(d.origin)]
    found = Provided()
    for each in filter(None, [decorator, *others]):
        call = each.origin
        own = call.keywords.get("name") if isinstance(call, Call) else None
        found.is_open |= own is not None and own.text is None and each is decorator
        found.fixtures[(own and own.text) or name] = None if others else function
    return found


def _generated(hook: FunctionDefinition) -> Provided:
    names = [parametrized(call) for call in hook.calls if call.name == "parametrize"]
    fixtures: Fixtures = {name: None for each in names for name, _ in each or ()}
    return Provided(fixtures, is_open=not names or None in names)


def providers(function: FunctionDefinition, model: Model) -> Iterator[Provided]:
    """All of the project's that the function can ask, the nearest first."""
    yield from providers_above(function, model)
    yield model.remembered(_of_plugins, model.module, Provided(is_open=True))


def providers_above(function: FunctionDefinition, model: Model) -> Iterator[Provided]:
    """Its classes, its module and the `conftest.py` files. These take no search of the project."""
    for cls in classes_around(function):
        yield from (provided_by(base, model) for base in model.own_classes(cls.cls))
    for module in dict.fromkeys([model.module, *conftests(model)]):
        yield provided_by(module, model)


def _of_plugins(module: Definition) -> Provided:
    model, found = module.model, Provided()
    named = PLUGIN_OPTION.findall(" ".join(config_of(model).addopts))
    for table in OWN_PLUGINS.findall(model.read(os.path.join(model.root, "pyproject.toml")) or ""):
        named += re.findall(r"=\s*[\"']([\w.]+)", table)
    wanted = [(model, name) for name in (*named, *installed(model).get("unread", ()))]
    wanted += [(model.module_at(path).model, name) for path, name in model.search(_listed_plugins)]
    for asker, name in wanted:
        plugin = asker.follow(name, attributes=0) if name else ()
        modules = plugin if isinstance(plugin, tuple) else ()
        sources = [model.definition(m) for m in modules if type(m) is Module and m.file]
        for source in filter(None, sources):
            found.add(provided_by(source, model))
        if not sources and name != "pytester":
            answer = model.ask("pytest", "libraries.pytest.fixtures_of", name) if name else {}
            found.add(Provided(dict.fromkeys(answer.get("fixtures", ())), "fixtures" not in answer))
    return found


def _listed_plugins(model: Model) -> list[tuple[str, str]]:
    """Each in a `pytest_plugins`, with that file's path. A name that is computed is empty."""
    found = []
    for module in model.modules_with("pytest_plugins"):
        for value in module.bindings.get("pytest_plugins", ()):
            written = value.origin
            items = (
                written.items if isinstance(written, Display) and written.kind != "str" else [value]
            )
            found += [(module.path, item.text or "") for item in items]
            found += [(module.path, "")] * value.may_have_changed
    return found


def installed(model: Model) -> dict[str, list[str]]:
    """The answer of `guest.oracle.libraries.pytest.installed`."""
    answer: dict[str, list[str]] = model.ask("pytest", "libraries.pytest.installed")
    return answer


def fixture_for(function: FunctionDefinition, name: str, model: Model) -> FunctionDefinition | None:
    """The one whose value the parameter certainly gets."""
    is_fixture = fixture_decorator(function) is not None
    if not is_fixture and not is_test(function, model, if_named=True):
        return None
    given = supplied(function, model)
    if given is None or name in given or all(each.name != name for each in requests(function)):
        return None
    for provided in providers(function, model):
        found = provided.fixtures.get(name)
        # A fixture that asks for its own name gets the one that it overrides.
        if provided.has(name) and found != function:
            is_sure = found and not (is_fixture and _may_be_overridden(name, found, model))
            return FunctionDefinition(model, found.scope) if found and is_sure else None
    if is_fixture and _may_be_overridden(name, None, model):
        return None
    place = model.ask("pytest", "libraries.pytest.installed").get("fixtures", {}).get(name)
    module = model.definition(Module(place[0], is_live=True)) if place else None
    child = module and module.child(place[1])
    return child if isinstance(child, FunctionDefinition) else None


def _may_be_overridden(name: str, usual: FunctionDefinition | None, model: Model) -> bool:
    """A fixture's own requests are answered from the place of the test that uses it."""
    if not model.is_sceptical:
        return False
    is_parametrized = model.has_text(name, rf"parametrize\([^)]*\b{name}\b")
    return is_parametrized or any(each != usual for each in defined_anywhere(name, model))


def defined_anywhere(name: str, model: Model) -> list[FunctionDefinition]:
    return model.search(_defined_anywhere, name)


def _defined_anywhere(model: Model, name: str) -> list[FunctionDefinition]:
    holders = model.modules_with(name, "fixture")
    for holder in holders:
        holders += [each for each in holder.children if isinstance(each, ClassDefinition)]
    found = (provided_by(holder, model).fixtures.get(name) for holder in holders)
    return list(dict.fromkeys(filter(None, found)))
