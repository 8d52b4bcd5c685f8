"""Type hints as plain trees, whatever syntax and version of `typing` they were written in."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import functools
import inspect
import linecache
import re
import sys
import types
import typing
from typing import Any, Union

LIMITS = ("gt", "ge", "lt", "le", "min_length", "max_length", "multiple_of")
WRAPPERS = ("Final", "ClassVar", "Required", "NotRequired", "ReadOnly")
CLICK_TYPES: dict[str, type] = {"integer": int, "float": float, "boolean": bool}
CLICK_TYPES.update(dict.fromkeys(("text", "path", "file", "directory"), str))
TYPER_VALIDATORS = ("callback", "parser", "click_type")
ALTERNATIVES = re.compile(r"\^\((?:\?:)?([\w|-]+)\)\$")
DEEPEST = 8
UNION, LITERAL, ANY, VARIABLE, UNKNOWN = "union", "literal", "any", "variable", "unknown"
MOCK = "mock"


@dataclasses.dataclass
class Hint:
    origin: Any
    """A class, or one of the words above."""
    args: list[Hint] = dataclasses.field(default_factory=list)
    values: tuple[Any, ...] = ()
    """Of a Literal."""
    variadic: bool = False
    """True for `tuple[int, ...]` and a bare `tuple`."""
    limits: dict[str, Any] = dataclasses.field(default_factory=dict)
    notes: list[str] = dataclasses.field(default_factory=list)
    """Prose from `Annotated`."""
    opaque: bool = False
    """`Annotated` holds something that may exclude values, in a way that cannot be read."""
    optional: bool = False
    """Marked `NotRequired`."""


def signature(function: Any) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        import annotationlib

        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def namespace_of(owner: Any) -> dict[str, Any]:
    """The names that the hints of a function or class can use."""
    module = sys.modules.get(getattr(owner, "__module__", ""))
    own = {each.__name__: each for each in getattr(owner, "__type_params__", ())}
    return {**_for_type_checkers(module), **vars(module), **own} if module else own


@functools.cache
def _for_type_checkers(module: types.ModuleType) -> dict[str, Any]:
    """Its names after running as much as can be run of its `if TYPE_CHECKING:` blocks."""
    names = dict(vars(module))
    text = "".join(linecache.getlines(names.get("__file__") or ""))
    for block in ast.parse(text).body if "TYPE_CHECKING" in text else ():
        if isinstance(block, ast.If) and re.fullmatch(
            r"[\w.]*TYPE_CHECKING", ast.unparse(block.test)
        ):
            for statement in block.body:
                with contextlib.suppress(Exception):
                    exec(compile(ast.Module([statement], []), "<hints>", "exec"), names)
    return names


def parse(hint: Any, names: dict[str, Any], depth: int = 0) -> Hint:
    if depth > DEEPEST or hint is inspect.Parameter.empty:
        return Hint(UNKNOWN)

    def inner(other: Any) -> Hint:
        return parse(other, names, depth + 1)

    if type(hint).__name__ == "MagicMock" or getattr(hint, "__forward_arg__", "") == "MagicMock":
        return Hint(MOCK)
    if isinstance(hint, (str, typing.ForwardRef)):
        try:
            return inner(_evaluate(hint if isinstance(hint, str) else hint.__forward_arg__, names))
        except Exception:  # such as a name that is imported for type checkers only
            return Hint(UNKNOWN)
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    # By name, since `typing_extensions` has its own copies of these.
    special = getattr(origin or hint, "_name", None)
    if hint is None:
        return Hint(type(None))
    if hint is Any or hint is object:
        return Hint(ANY)
    if origin is not None and hasattr(hint, "__metadata__"):
        return annotate(inner(hint.__origin__), hint.__metadata__)
    if origin is Union or origin is getattr(types, "UnionType", Union):
        return Hint(UNION, [inner(arg) for arg in args])
    if special == "Literal":
        return Hint(LITERAL, values=args)
    if special == "LiteralString":
        return Hint(str)
    if special in ("TypeGuard", "TypeIs"):
        return Hint(bool)
    if special in WRAPPERS and args:
        return dataclasses.replace(inner(args[0]), optional=special == "NotRequired")
    if isinstance(hint, dataclasses.InitVar):
        return inner(hint.type)
    if isinstance(hint, typing.TypeVar):
        allowed = hint.__constraints__ or [hint.__bound__] * (hint.__bound__ is not None)
        return Hint(VARIABLE, [inner(each) for each in allowed])
    if type(hint).__name__ == "TypeAliasType":
        return parse(hint.__value__, namespace_of(hint), depth + 1)
    if origin is None and hasattr(hint, "__supertype__"):
        return inner(hint.__supertype__)
    if not isinstance(origin or hint, type):
        return Hint(UNKNOWN)
    variadic = (origin or hint) is tuple and (... in args or not hasattr(hint, "__args__"))
    items = [inner(arg) for arg in args if arg is not ... and arg != ()]
    return Hint(origin or hint, items, variadic=variadic)


def option_hints(command: Any) -> dict[str, Hint]:
    """What a command of Click passes for each of its options and arguments."""
    hints = {}
    for option in command.params if hasattr(command, "make_context") else ():
        choices = getattr(option.type, "choices", None)
        hint = (
            Hint(LITERAL, values=tuple(choices))
            if choices
            else Hint(CLICK_TYPES.get(option.type.name, UNKNOWN))
        )
        if option.multiple or option.nargs != 1:
            hint = Hint(tuple, [hint], variadic=True)
        hints[option.name] = hint
    return hints


def validator_hints(owner: Any, function: Any) -> dict[str, Hint]:
    """What pydantic passes to a field's validator."""
    declared = getattr(owner, "__pydantic_decorators__", None)
    every = {**declared.validators, **declared.field_validators} if declared else {}
    fields = every[function.__name__].info.fields if function.__name__ in every else ()
    known = [owner.model_fields[name] for name in fields if name in owner.model_fields]
    return {
        name: parse(known[0].annotation, {}) for name in function.__code__.co_varnames[1:2] if known
    }


def keys_of(record: Any) -> dict[str, Hint] | None:
    """The keys of a TypedDict; None for any other class."""
    if not (issubclass(record, dict) and hasattr(record, "__required_keys__")):
        return None
    keys = {key: parse(hint, namespace_of(record)) for key, hint in record.__annotations__.items()}
    for key, hint in keys.items():
        # With postponed annotations, the class itself does not see `Required` or `NotRequired`.
        insists = "Required[" in str(record.__annotations__[key])
        hint.optional = hint.optional or not (insists or key in record.__required_keys__)
    return keys


def annotate(hint: Hint, metadata: Any) -> Hint:
    for item in metadata:
        limits = {name: getattr(item, name, None) for name in LIMITS}
        limits = {name: limit for name, limit in limits.items() if limit is not None}
        hint.limits.update(limits)
        prose = [item, getattr(item, "description", None), getattr(item, "documentation", None)]
        notes = [text for text in prose if isinstance(text, str)]
        hint.notes += notes
        if isinstance(getattr(item, "metadata", None), list):  # pydantic's `Field`
            annotate(hint, item.metadata)
        elif words := ALTERNATIVES.fullmatch(str(getattr(item, "pattern", ""))):
            hint.origin, hint.values = LITERAL, tuple(words[1].split("|"))
        elif type(item).__module__ == "typer.models":
            bounds = {"ge": 0 if getattr(item, "count", False) else item.min, "le": item.max}
            hint.limits.update({name: at for name, at in bounds.items() if at is not None})
            hint.notes += filter(None, [item.help])
            hint.opaque |= any(getattr(item, name, None) for name in TYPER_VALIDATORS)
        elif hasattr(item, "dependency"):  # What FastAPI's `Depends` gives is not any dict.
            hint.origin = MOCK if hint.origin in (UNKNOWN, dict) else hint.origin
        elif not (limits or notes) or getattr(item, "pattern", None):
            hint.opaque = True
    return hint


class _Unions(ast.NodeTransformer):
    """Rewrites `a | b`, which Python 3.9 accepts in a postponed hint but cannot evaluate."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.BitOr):
            return node
        sides = ast.Tuple([self.visit(node.left), self.visit(node.right)], ast.Load())
        return ast.Subscript(ast.Name("__union__", ast.Load()), sides, ast.Load())


def _evaluate(text: str, names: dict[str, Any]) -> Any:
    tree = ast.fix_missing_locations(_Unions().visit(ast.parse(text.strip(), mode="eval")))
    # Names from these modules are often imported for type checkers only.
    fallback = {name: getattr(typing, name) for name in typing.__all__ if name not in names}
    return eval(compile(tree, "<hint>", "eval"), names, {**fallback, "__union__": Union})
