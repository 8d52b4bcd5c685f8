"""Turns an expression into a recipe: plain data from which a trial builds a like object.

The steps are `literal`, `bytes`, `list`, `tuple`, `set` and `dict`; `at` a library's name; `get`,
`item`, `nth`, `enter` and `call`; a `sample` of a library's class; and `any` for what is not known.
No step leads to the project's code, or to the standard library.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from refute.semantic.expressions import Attribute, Call, Display, Entered, Expression, Subscript
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.values import (
    NO_LITERAL,
    ClassObject,
    Instance,
    LiveFunction,
    Module,
    Value,
)
from refute.syntax import terms as t

Steps = tuple[Any, ...]
DEEPEST, MOST_ITEMS, LARGEST_NUMBER = 10, 64, 10**6
# A library may run such a text as code, or read that file and quote it in its error.
CODE_OR_FAR_PATH = re.compile(r"\(|__|\.\.[/\\]|(?:^|[\s'\"=:])[/~]")
USUAL_NUMBERS = {"int": 1, "float": 1.0}


class Recipe(NamedTuple):
    steps: Steps
    module: str = ""
    """The library's module that it starts from; empty for plain data."""
    is_exact: bool = False
    """It builds the very object that the program has there."""
    is_guess: bool = False
    """Some part of it is not known at all."""

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def is_import(self) -> bool:
        """Whether it only reads an attribute of a library's module or class."""
        return bool(self.steps[0] == "get" and self.steps[1][0] == "at")

    @property
    def inexact(self) -> Recipe:
        return self._replace(is_exact=False)


ANYTHING = Recipe(("any",), is_guess=True)


def of(expression: Expression, depth: int = 0) -> Recipe:
    at, value = expression.model.frame, only(expression.receivers)
    if found := named(at, value):
        return found
    if type(value) is ClassObject and not value.cls.package:
        return ANYTHING  # a library that gives the project's class here gives another in a trial
    found = _as_written(expression, depth + 1) if depth < DEEPEST else ANYTHING
    if found.is_guess and (by_value := _by_value(expression, value)):
        return by_value
    is_shared = type(expression.term) is not t.Constant and _uses(at)[expression.ref] > 1
    return found.inexact if is_shared else found


def general(expression: Expression) -> Recipe:
    """One that many places have in common, so that they share a trial."""
    at, value = expression.model.frame, only(expression.receivers)
    if found := named(at, value):
        return found
    if type(value) is LiveFunction and isinstance(expression, Attribute):
        owner = general(expression.receiver)
        return made_of(("get", owner.steps, expression.name), owner) if owner.module else ANYTHING
    if (found := of(expression)).is_import:
        return found
    return sample(at, value) or ANYTHING


def called(callee: Recipe, positional: list[Recipe], keywords: dict[str, Recipe]) -> Recipe:
    pairs = tuple((name, each.steps) for name, each in keywords.items())
    steps = ("call", callee.steps, tuple(each.steps for each in positional), pairs)
    return made_of(steps, callee, *positional, *keywords.values())


def of_call(call: Call, part: Callable[[Expression], Recipe] = of) -> Recipe:
    if call.spreads or call.unpacks:
        return ANYTHING
    if (entries := dict_entries(call)) is not None:
        return of_dict({key: part(each) for key, each in entries.items()})
    callee = part(call.callee)
    if not callee.module:
        return ANYTHING
    keywords = {name: part(each) for name, each in call.keywords.items()}
    return called(callee, list(map(part, call.positional)), keywords)


def dict_entries(expression: Expression) -> dict[str, Expression] | None:
    """Of a `dict(a=…)` or `{"a": …}` that is written out."""
    if isinstance(expression, Display) and expression.kind == "dict":
        entries = expression.entries
        found = {key.text: each for key, each in entries if key.text}
        return found if len(found) == len(entries) else None
    if isinstance(expression, Call) and expression.callee.dotted == "builtins.dict":
        return None if expression.term.arguments or expression.unpacks else expression.keywords
    return None


def of_dict(entries: dict[str, Recipe]) -> Recipe:
    pairs = ((("literal", key), each.steps) for key, each in entries.items())
    return _data(("dict", *pairs), entries.values())


def literal(value: object) -> Recipe:
    text = value.decode("latin-1") if isinstance(value, bytes) else value
    if isinstance(text, str):
        steps = ("bytes" if isinstance(value, bytes) else "literal", text)
        return ANYTHING if CODE_OR_FAR_PATH.search(text) else Recipe(steps, is_exact=True)
    if value is None or (isinstance(value, int | float) and abs(value) <= LARGEST_NUMBER):
        # With its type, since 1, 1.0 and True are equal as keys.
        return Recipe(("literal", value, type(value).__name__), is_exact=True)
    return ANYTHING


def sample(at: Frame, value: Value | None) -> Recipe | None:
    live = value.cls.live if type(value) is Instance else None
    if live is None or not at.env.installed.has(live.package):
        return None
    return Recipe(("sample", *live.path), str(live.path[0]))


def made_of(steps: Steps, subject: Recipe, *parts: Recipe) -> Recipe:
    return _data(steps, (subject, *parts))._replace(module=subject.module)


def _data(steps: Steps, parts: Iterable[Recipe]) -> Recipe:
    every = list(parts)
    return Recipe(steps, "", all(p.is_exact for p in every), any(p.is_guess for p in every))


def named(at: Frame, value: Value | None) -> Recipe | None:
    path: Steps = ()
    if type(value) is Module and value.is_live:
        path = (value.name,)
    elif type(value) is ClassObject and value.exact and value.cls.live:
        path = value.cls.live.path
    elif type(value) is LiveFunction and isinstance(value.holder, str):
        path = (value.holder, value.name)
    is_installed = path and at.env.installed.has(path[0].partition(".")[0])
    return Recipe(("at", *path), path[0], is_exact=True) if is_installed else None


def _by_value(expression: Expression, value: Value | None) -> Recipe | None:
    if type(value) is not Instance or value.cls.package != "builtins":
        return sample(expression.model.frame, value)
    if value.literal is not NO_LITERAL and not (found := literal(value.literal)).is_guess:
        return found
    usual = USUAL_NUMBERS.get(value.cls.name)
    return None if usual is None else literal(usual).inexact


def _as_written(expression: Expression, depth: int) -> Recipe:
    term = expression.term
    if type(term) is t.Constant:
        return literal(term.value)
    if earlier := next(islice(expression.chain(), 1, None), None):
        found = of(earlier, depth)
        # Any function may have changed an object that another scope holds.
        is_local = isinstance(term, t.Held | t.Declared) and not expression.may_have_changed
        return found if is_local or found.steps[0] == "literal" else found.inexact
    if isinstance(expression, Call):
        return of_call(expression, partial(of, depth=depth))
    if isinstance(expression, Display):
        return of_display(expression, partial(of, depth=depth))
    if isinstance(expression, Attribute):
        return _of_attribute(expression, depth)
    if type(term) is t.Imported and term.name:
        # A library's own object, which the whole program shares.
        owner = named(expression.model.frame, only(expression.model.resolve(term.module)))
        return made_of(("get", owner.steps, term.name), owner).inexact if owner else ANYTHING
    if isinstance(expression, Subscript):
        subject, key = of(expression.receiver, depth), of(expression.key, depth)
        found = made_of(("item", subject.steps, key.steps), subject, key)
    elif isinstance(expression, Entered) and not expression.term.is_async:
        subject = of(expression.manager, depth)
        found = made_of(("enter", subject.steps), subject)
    elif type(term) is t.Item and term.position is not None:
        subject = of(expression.part(term.items), depth)
        found = made_of(("nth", subject.steps, term.position), subject)
    else:
        return ANYTHING
    return found if found.module else ANYTHING


def _of_attribute(attribute: Attribute, depth: int) -> Recipe:
    owner = of(attribute.receiver, depth)
    if owner.module:
        found = made_of(("get", owner.steps, attribute.name), owner)
        is_shared = owner.steps[0] == "at" and type(only(attribute.receivers)) is not LiveFunction
        return found.inexact if is_shared else found
    stored = [each for each in attribute.assigned_values if each.literal is not None]
    return of(stored[0], depth).inexact if len(stored) == 1 else ANYTHING


def of_display(display: Display, part: Callable[[Expression], Recipe]) -> Recipe:
    if len(display.term.items) > MOST_ITEMS:
        return ANYTHING
    if display.kind == "dict":
        pairs = [(part(key), part(value)) for key, value in display.entries]
        steps = ("dict", *((key.steps, value.steps) for key, value in pairs))
        is_known = all(key.steps[0] == "literal" and key.is_exact for key, _ in pairs)
        return _data(steps, (value for _, value in pairs)) if is_known else ANYTHING
    if display.kind not in ("list", "tuple", "set"):
        return ANYTHING
    items = list(map(part, display.items))
    return _data((display.kind, *(each.steps for each in items)), items)


def _uses(at: Frame) -> Counter[t.Ref]:
    """How often its scope uses each term. Another use may have changed the object."""

    def count() -> Counter[t.Ref]:
        found = Counter(ref for term in frame.terms for ref in t.operands(term))
        return found + Counter(store.receiver for store in frame.scope.unit.stores)

    frame = at.visit(at.scope)
    return frame.remember("uses", Counter(), count)


def shown(steps: Steps) -> str:
    """As Python, with `…` for each stand-in."""
    step: str = steps[0]
    parts: Any = steps[1:]
    match step:
        case "literal" | "bytes":
            return "b" * (step == "bytes") + repr(parts[0])
        case "list" | "tuple" | "set":
            brackets = {"list": "[]", "tuple": "()", "set": "{}"}[step]
            return brackets[0] + ", ".join(map(shown, parts)) + brackets[1]
        case "dict":
            return "{" + ", ".join(": ".join(map(shown, pair)) for pair in steps[1:]) + "}"
        case "at" | "sample":
            is_class = len(parts) > 1 and parts[1][:1].isupper()
            return ".".join(map(str, parts[is_class:])) + "(…)" * (step == "sample")
        case "get":
            return f"{shown(parts[0])}.{parts[1]}"
        case "item" | "nth":
            return f"{shown(parts[0])}[{shown(parts[1]) if step == 'item' else parts[1]}]"
        case "after" | "made":
            return shown(parts[1]) if step == "after" else str(parts[1])
        case "operate":
            return f"operator.{parts[0]}({', '.join(map(shown, parts[1:]))})"
        case "enter":
            return f"{shown(parts[0])}.__enter__()"
        case "call":
            keywords = [f"{name}={shown(each)}" for name, each in parts[2]]
            return f"{shown(parts[0])}({', '.join([*map(shown, parts[1]), *keywords])})"
    return "…"
