"""The text that an expression has, where it is put together from literals or read from a file."""

import inspect
import os
import re
import textwrap
from collections.abc import Callable
from itertools import islice, product

from refute.semantic import (
    Attribute,
    Call,
    ClassObject,
    Display,
    Entered,
    Expression,
    FunctionDefinition,
    Instance,
    Model,
    Operation,
    only,
)

DEEPEST = 12
MOST_FILES = 16
ANYTHING = "\0"
"""In a path, for a piece that is computed."""
TIDYING: dict[str, Callable[[str], str]] = {
    "textwrap.dedent": textwrap.dedent,
    "inspect.cleandoc": inspect.cleandoc,
}
SAME_PATH = ("pathlib.Path", "builtins.str", "os.path.abspath", "os.path.realpath", "os.path.join")


def text_of(expression: Expression, depth: int = DEEPEST) -> str | None:
    if (text := expression.text) is not None or not depth:
        return text
    match written := expression.origin:
        case Operation(method="add"):
            left = text_of(written.left, depth - 1)
            right = None if left is None else text_of(written.right, depth - 1)
            return None if left is None or right is None else left + right
        case Display(kind="str", items=[_, *_]):
            pieces = [each and text_of(each, depth - 1) for each in written.pieces]
            return None if None in pieces else "".join(map(str, pieces))
        case Attribute() if constant := _of_class(written):
            return text_of(constant, depth - 1)
        case Call(callee=Attribute(name="strip") as method, positional=[]):
            return (inner := text_of(method.receiver, depth - 1)) and inner.strip()
        case Call(positional=[argument]) if tidy := TIDYING.get(written.callee.dotted):
            return (inner := text_of(argument, depth - 1)) and tidy(inner)
    return None


def _of_class(attribute: Attribute) -> Expression | None:
    """What a class's body gives it, if nothing in the project gives it anything else."""
    model, name, owner = attribute.model, attribute.name, only(attribute.receiver.values)
    if not isinstance(owner, Instance | ClassObject) or owner.cls.package:
        return None
    own = model.own_classes(owner.cls)
    holder = next((each for each in own if each.final(name)), None)
    is_plain = all(each.package in ("", "builtins", "abc") for each in model.mro(owner.cls))
    if not holder or not is_plain or not model.knows_bases(owner.cls) or holder.decorators:
        return None
    below = [model.own_classes(cls)[0] for cls in model.subclasses(own[0].cls)]
    is_replaced = any(each.final(name) for each in below) or model.is_assigned(owner, name)
    return None if is_replaced else holder.final(name)


def files_read(expression: Expression, model: Model) -> dict[str, str]:
    """The text of each of the project's files that it may have been read from."""
    patterns = _sources(expression, DEEPEST)
    inside = os.path.join(model.root, "")
    if len(patterns) > MOST_FILES or not all(pattern.startswith(inside) for pattern in patterns):
        return {}
    paths = [path for pattern in patterns for path in _matching(model, pattern[len(inside) :])]
    texts = {path: model.read(path) for path in paths} if len(paths) <= MOST_FILES else {}
    return {path: text for path, text in texts.items() if text}


def _sources(expression: Expression, depth: int) -> list[str]:
    """Patterns of paths; ANYTHING alone where the text may come from elsewhere."""
    written = expression.origin
    if not depth or not isinstance(written, Call):
        return [ANYTHING]
    callee = written.callee
    if isinstance(callee, Attribute) and callee.name == "read_text":
        return _paths(callee.receiver, depth)
    if isinstance(callee, Attribute) and callee.name == "read" and not written.positional:
        file = callee.receiver.origin
        opening = file.manager.origin if isinstance(file, Entered) else file
        if isinstance(opening, Call) and opening.callee.dotted == "builtins.open":
            return _paths(opening.positional[0], depth) if opening.positional else [ANYTHING]
    function = only(callee.receivers)
    body = written.model.definition(function) if function else None
    if isinstance(body, FunctionDefinition) and not body.model.in_library:
        return [path for result in body.results for path in _sources(result, depth // 2)]
    return [ANYTHING]


def _paths(expression: Expression, depth: int) -> list[str]:
    def of(*parts: Expression, joined: Callable[..., str] = os.path.join) -> list[str]:
        choices = [_paths(part, depth - 1) for part in parts]
        return [joined(*each) for each in islice(product(*choices), MOST_FILES + 1)]

    if expression.text is not None or not depth:
        return [expression.text or ANYTHING]
    written = expression.origin
    if written.dotted == "builtins.__file__":
        return [written.model.module.path]
    match written:
        case Display(kind="str", items=[_, *_]):
            return of(*written.items, joined=lambda *parts: "".join(parts))
        case Operation(method="truediv"):
            return of(written.left, written.right)
        case Attribute(name="parent"):
            return of(written.receiver, joined=os.path.dirname)
        case Call(callee=Attribute(name="resolve" | "absolute") as method):
            return of(method.receiver)
        case Call(positional=[_, *_], spreads=False) if written.callee.dotted in SAME_PATH:
            return of(*written.positional)
        case Call(positional=[path]) if written.callee.dotted == "os.path.dirname":
            return of(path, joined=os.path.dirname)
    return [path for option in written.options for path in of(option)] or [ANYTHING]


def _matching(model: Model, pattern: str) -> list[str]:
    found = [model.root]
    for part in pattern.split(os.sep):
        fits = re.compile(".*".join(map(re.escape, part.split(ANYTHING)))).fullmatch
        found = [
            os.path.join(f, name) for f in found for name in sorted(model.listing(f)) if fits(name)
        ]
    return found
