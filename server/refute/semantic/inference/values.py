"""What inference can say of an expression. A type is a tuple of all that it may be."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from refute.environment.tables import Entry
    from refute.semantic.answers import Answer
    from refute.semantic.inference.arguments import Arguments
    from refute.semantic.inference.classes import Class, LiveClass
    from refute.semantic.inference.files import File, Scope
    from refute.semantic.inference.frames import Frame
    from refute.semantic.model import Model
    from refute.syntax.terms import FunctionDef

WIDEST_UNION = 12


class Value:
    __slots__ = ()


Type = tuple[Value, ...]
ANY = Value()
NONE = Value()
UNKNOWN: Type = (ANY,)
NEVER: Type = ()
NO_LITERAL = object()


class Basis(NamedTuple):
    """The annotation that says what a value is."""

    of: str = ""
    """The parameter, attribute or function that it annotates, if it has a name."""
    is_result: bool = False
    is_cast: bool = False
    is_passed: bool = False
    """Nothing annotates the parameter, but the calls of the project show it."""

    def __str__(self) -> str:
        if self.is_passed:
            return f"what the project passes for `{self.of}`"
        if not self.of:
            return "a cast" if self.is_cast else "an annotation"
        return f"the {'return ' * self.is_result}annotation of `{self.of}`"


@dataclass(slots=True, unsafe_hash=True)
class Module(Value):
    name: str
    file: File | None = None
    """A module of the project, or a stub."""
    folders: tuple[str, ...] = ()
    is_live: bool = False
    """The interpreter can import it. A namespace package may be the project's as well."""


@dataclass(slots=True, unsafe_hash=True)
class ClassObject(Value):
    cls: Class
    exact: bool = True
    """False if a subclass may stand in its place."""
    args: tuple[Type, ...] = ()
    """What it was subscripted with, still as written in an annotation."""
    is_alias: bool = False
    is_self: bool = False


@dataclass(slots=True, unsafe_hash=True)
class Instance(Value):
    cls: Class
    exact: bool = True
    args: tuple[Type, ...] = ()
    items: tuple[Type, ...] | None = None
    """For a sequence of known length, each item."""
    literal: object = NO_LITERAL
    is_self: bool = False
    proxy: Class | None = None
    """The class of the object that really stands there, and passes on what it lacks."""
    basis: Basis | None = field(default=None, compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Function(Value):
    """A function as its source or stub defines it."""

    scope: Scope
    closure: Frame | None = None
    """The call in which it was defined, if that is known."""
    receiver: Value | None = None
    binds: str = "instance"
    has_wrapper: bool = False
    """It may have more attributes than a plain function."""
    is_loose: bool = False
    """Something that was not followed stands before it, and may take other arguments."""
    manages: str = ""
    """The class of context manager that it has been made to return."""

    @property
    def definition(self) -> FunctionDef:
        return self.scope.function

    @property
    def qualified(self) -> str:
        return self.scope.qualified

    def bound_to(self, receiver: Value) -> Function:
        traits = self.binds, self.has_wrapper, self.is_loose, self.manages
        return Function(self.scope, self.closure, receiver, *traits)


@dataclass(slots=True, unsafe_hash=True)
class LiveFunction(Value):
    """A function as the interpreter holds it, found as `name` on a module or class."""

    entry: Entry = field(compare=False)
    holder: str | LiveClass
    name: str
    receiver: Value | None = None
    overrides: bool = False
    """It stands beside the method that it overrides, whose result it is taken to keep to."""

    @property
    def qualified(self) -> str:
        return f"{self.entry['module']}.{self.entry['name']}"

    @property
    def binds(self) -> str:
        return self.entry["binds"]

    def bound_to(self, receiver: Value) -> LiveFunction:
        return LiveFunction(self.entry, self.holder, self.name, receiver, self.overrides)


@dataclass(slots=True, unsafe_hash=True)
class Form(Value):
    """One of the special forms of `typing`."""

    name: str
    args: tuple[Type, ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Variable(Value):
    """A type variable."""

    name: str
    bound: Type = NEVER


@dataclass(slots=True, unsafe_hash=True)
class Signature(Value):
    """Something annotated as `Callable`."""

    takes: tuple[Type, ...]
    gives: Type
    solution: tuple[tuple[str, Type], ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Property(Value):
    getter: Type


@dataclass(slots=True, unsafe_hash=True)
class Super(Value):
    after: Class
    receiver: Instance | ClassObject


@dataclass(slots=True, unsafe_hash=True)
class Packed(Value):
    """The `*args` or `**kwargs` of one known call."""

    arguments: Arguments


@dataclass(slots=True, unsafe_hash=True)
class Partial(Value):
    callees: Type
    given: Arguments


class Special(Value):
    """Something that only a library's own module can describe."""

    __slots__ = ()

    def label(self) -> str:
        return ""

    def package(self) -> str:
        return ""

    def names(self, model: Model) -> list[str] | None:
        """All of its attributes, if they are known."""
        return None

    def member(self, model: Model, name: str) -> Type:
        return UNKNOWN

    def result(self, model: Model, arguments: Arguments) -> Type:
        return UNKNOWN

    def accepts(self, model: Model, arguments: Arguments) -> Answer | None:
        return None


class _Replaced(Special):
    """Some object that the project is seen to put there. Unlike ANY, it is evidence."""

    def member(self, model: Model, name: str) -> Type:
        return REPLACED

    def result(self, model: Model, arguments: Arguments) -> Type:
        return REPLACED


REPLACED: Type = (_Replaced(),)


def replacing(values: Type) -> Type:
    """For what the second look adds: all of it counts, even where its class is not known."""
    is_lost = ANY in values or len(values) > WIDEST_UNION // 2
    return REPLACED if is_lost else values


def join(types: Iterable[Type]) -> Type:
    values = NEVER
    for each in types:
        values += each
    if len(values) < 2:
        return values
    united = tuple(dict.fromkeys(values))
    if len(united) > WIDEST_UNION:
        united = tuple(dict.fromkeys(map(widened, united)))
    return united if len(united) <= WIDEST_UNION else UNKNOWN


def widened(value: Value) -> Value:
    if type(value) is Instance and (value.literal is not NO_LITERAL or value.items is not None):
        rest = value.is_self, value.proxy, value.basis
        return Instance(value.cls, value.exact, value.args, None, NO_LITERAL, *rest)
    return value


def unspecific(value: Value) -> Value:
    """A constant as any value of its class."""
    return widened(value) if type(value) is Instance and value.items is None else value


FIXED_CONTENTS = ("tuple", "CoroutineType", "Task")


def without_contents(values: Type, declared_too: bool = False) -> Type:
    """The same containers, once anything may have been put into them."""
    return tuple([_emptied(value, declared_too) for value in values])


def _emptied(value: Value, declared_too: bool) -> Value:
    if type(value) is not Instance or not value.args or value.cls.name in FIXED_CONTENTS:
        return value
    return replace(value, args=(), items=None) if declared_too or not value.basis else value


def known(values: Type) -> Type:
    return tuple(value for value in values if value is not ANY)


def literal(values: Type) -> object:
    """The one constant that it is, else NO_LITERAL."""
    if len(values) == 1 and type(values[0]) is Instance:
        return values[0].literal
    return None if values == (NONE,) else NO_LITERAL
