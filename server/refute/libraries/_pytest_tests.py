"""Which functions pytest runs, and which of their parameters it fills with fixtures."""

from __future__ import annotations

import os
from collections.abc import Iterator
from inspect import Parameter as Kinds
from pathlib import PurePath

from refute.libraries._patches import api_name, passed_by_decorators, patch_of
from refute.project.pytest_config import PytestConfig, config_in
from refute.semantic import (
    Call,
    ClassDefinition,
    Definition,
    Display,
    Expression,
    FunctionDefinition,
    Model,
    Parameter,
)

MARK = "pytest.mark."
NAMED = (Kinds.POSITIONAL_OR_KEYWORD, Kinds.KEYWORD_ONLY)
# Decorators that pass a test no argument of their own.
PLAIN_DECORATORS = (
    *(MARK, "unittest.skip", "builtins.staticmethod", "freezegun.freeze_time", "moto."),
    *("django.test.override_settings", "responses.activate", "respx.mock"),
)


def folders_above(module: Definition) -> list[str]:
    """From its own to the project's root."""
    root = module.model.root
    return [str(each) for each in PurePath(module.path).parents if each.is_relative_to(root)]


def conftests(model: Model) -> list[Definition]:
    """Those that apply to the model's file, the nearest first."""
    folders = [f for f in folders_above(model.module) if "conftest.py" in model.listing(f)]
    return [model.module_at(os.path.join(folder, "conftest.py")) for folder in folders]


def config_of(model: Model) -> PytestConfig:
    return model.remembered(_config, model.module, PytestConfig())


def _config(module: Definition) -> PytestConfig:
    def read(path: str) -> str | None:
        return module.model.read(os.path.normpath(path))

    found = (config_in(PurePath(folder).as_posix(), read) for folder in folders_above(module))
    return next(filter(None, found), PytestConfig())


def _is_collected(module: Definition) -> bool:
    config, path = config_of(module.model), PurePath(module.path).as_posix()
    if not config.is_test_module(path) or _is_switched_off(module):
        return False
    return not config.folder or config.searches(path)


def _is_switched_off(definition: Definition) -> bool:
    switch = definition.final("__test__")
    return switch is not None and switch.literal is not True


def classes_around(function: Definition) -> list[ClassDefinition]:
    parent = function.parent
    return [parent, *classes_around(parent)] if isinstance(parent, ClassDefinition) else []


def is_test(function: FunctionDefinition, model: Model, if_named: bool = False) -> bool:
    """Whether pytest collects it, and calls it with fixtures; `if_named`, once given its file."""
    if "test" not in os.path.basename(function.path) and "pytest" not in function.imports:
        return False
    is_offered = if_named and "pytest" in function.imports
    if not is_offered and not model.remembered(_is_collected, model.module, False):
        return False
    config, classes = config_of(model), classes_around(function)
    if not config.is_test_function(function.name) or fixture_decorator(function):
        return False
    for each in classes:
        is_plain = model.knows_bases(each.cls) and not model.inherits(each.cls, "abc.ABC")
        made_by = model.holder(each.cls, "__init__")
        if not is_plain or (made_by and made_by.package != "builtins") or each.keywords:
            return False
        owners = [c for c in model.own_classes(each.cls) if c.final("__test__")]
        if not config.is_test_class(each.name) or any(map(_is_switched_off, owners[:1])):
            return False
    return [function, *classes][-1].parent == model.module


def applied(decorator: Expression) -> tuple[str, Call | None]:
    """The full name of a decorator, and the call that gives it its arguments."""
    written = decorator if isinstance(decorator, Call) else decorator.origin
    if isinstance(written, Call) and (name := api_name(written.callee)):
        return name, written
    return api_name(decorator), None


def fixture_decorator(function: FunctionDefinition) -> Expression | None:
    found = (
        each for each in function.decorators if each.origin.name in ("fixture", "yield_fixture")
    )
    return next(found, None)


def marks(function: FunctionDefinition, model: Model) -> Iterator[Expression]:
    """All that decorates it, its classes and their bases, or stands in a `pytestmark`."""
    classes = [base for each in classes_around(function) for base in model.own_classes(each.cls)]
    for holder in (function, *classes, model.module):
        yield from holder.decorators
        for value in holder.bindings.get("pytestmark", ()) if holder.final("pytestmark") else ():
            listed = value.origin
            yield from listed.items if isinstance(listed, Display) else [value]


def parametrized(call: Call) -> list[tuple[str, Expression]] | None:
    """Each name of a `parametrize`, with the string that holds it; None if they are computed."""
    given = call.argument(0, "argnames")
    if given and given.text is not None:
        return [(name.strip(), given) for name in given.text.split(",") if name.strip()]
    listed = given and given.origin
    if isinstance(listed, Display) and all(item.text for item in listed.items):
        return [(item.text or "", item) for item in listed.items]
    return None


def supplied(function: FunctionDefinition, model: Model) -> set[str] | None:
    """The names that marks give values to; None if a decorator may pass anything."""
    found: set[str] = set()
    for mark in marks(function, model):
        name, call = applied(mark)
        if name == f"{MARK}parametrize":
            if (names := call and parametrized(call)) is None:
                return None
            found.update(name for name, _ in names or ())
        elif patch := patch_of(mark.origin):
            found.update(patch.names if patch.form == "multiple" else ())
        elif name.startswith(PLAIN_DECORATORS):
            found |= _named_in(call) if call and name != f"{MARK}usefixtures" else set()
        elif mark.origin.name not in ("fixture", "yield_fixture"):
            return None
    return found


def _named_in(decorator: Call) -> set[str]:
    """A hook may read a mark, and pass the test what that names."""
    given = [*decorator.positional[:1], decorator.keywords.get("as_kwarg")]
    texts = [each.text or "" for each in given if each]
    return {*decorator.keywords, *" ".join(texts).replace(",", " ").split()}


def requests(function: FunctionDefinition) -> list[Parameter]:
    """The parameters that pytest has to find a value for."""
    parameters = function.parameters[function.is_method :]
    named = [each for each in parameters if each.kind in NAMED and each.default is None]
    return named[len(passed_by_decorators(function)) :]
