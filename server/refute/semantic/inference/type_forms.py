"""Annotations. They are evaluated like any expression, and then read as the values they allow."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from refute.semantic.inference import library_definitions
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    UNKNOWN,
    Basis,
    ClassObject,
    Form,
    Function,
    Instance,
    Signature,
    Type,
    Value,
    Variable,
    join,
    known,
    literal,
)
from refute.syntax import terms as t
from refute.syntax.terms import ClassDef, last_name

if TYPE_CHECKING:
    from refute.semantic.inference.arguments import Arguments
    from refute.semantic.inference.frames import Frame

Solution = Mapping[str, Type]
NO_SOLUTION: Solution = {}
MODULES = ("typing", "typing_extensions")
WRAPPERS = {"Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "NewType"}
SPECIAL = WRAPPERS | {
    *("Any", "Union", "Optional", "Literal", "Callable", "Self", "LiteralString", "NoReturn"),
    *("Never", "Generic", "Protocol", "TypeVar", "ParamSpec", "TypeVarTuple", "Concatenate"),
    *("Unpack", "TypeGuard", "TypeIs", "TypeAlias", "NamedTuple", "TypedDict", "cast"),
    "TypeAliasType",
}
ALIASES = {
    **{name: ("builtins", name.lower()) for name in ("List", "Dict", "Set", "Tuple", "Type")},
    **{name: ("collections", name) for name in ("Counter", "ChainMap", "OrderedDict")},
    "FrozenSet": ("builtins", "frozenset"),
    "DefaultDict": ("collections", "defaultdict"),
    "Deque": ("collections", "deque"),
    "Text": ("builtins", "str"),
}
ELLIPSIS = Form("...")


def special(at: Frame, name: str) -> Type | None:
    """A name of `typing` that is no ordinary class or function."""
    if name in SPECIAL:
        return (Form(name),)
    if name in ALIASES:
        return (ClassObject(at.env.live_class(*ALIASES[name]), is_alias=True),)
    return None


def typing_class(at: Frame, name: str, module: str = "typing") -> SourceClass | None:
    for scope, ref in library_definitions.nested(at.env.stub(module), [name]):
        if type(term := scope.unit.terms[ref]) is ClassDef:
            return SourceClass.of(scope.child(term.body))
    return None


def is_type(value: Value) -> bool:
    return value is NONE or type(value) in (ClassObject, Form, Variable)


def variables(forms: Type) -> list[str]:
    found: list[str] = []
    for form in forms:
        if type(form) is Variable:
            found.append(form.name)
        elif type(form) is ClassObject or type(form) is Form:
            found += [name for arg in form.args for name in variables(arg)]
    return found


def subscripted(form: ClassObject | Form, args: tuple[Type, ...]) -> Type:
    if not form.args:
        if type(form) is ClassObject:
            if form.cls.name == "Callable" and form.cls.package in ("collections", "typing"):
                return (Form("Callable", args),)
            return (ClassObject(form.cls, form.exact, args, is_alias=True),)
        return (replace(form, args=args),)
    names = dict.fromkeys(variables((form,)))
    return _substituted((form,), dict(zip(names, args, strict=False)))


def _substituted(forms: Type, given: Solution) -> Type:
    found: list[Value] = []
    for form in forms:
        if type(form) is Variable:
            found += given.get(form.name, UNKNOWN)
        elif (type(form) is ClassObject or type(form) is Form) and form.args:
            found.append(replace(form, args=tuple(_substituted(a, given) for a in form.args)))
        else:
            found.append(form)
    return tuple(found)


def options(forms: Type) -> list[Value]:
    """The members of a union, without the wrappers that say nothing of type."""
    found: list[Value] = []
    for form in forms:
        if type(form) is not Form or not form.args:
            found.append(form)
        elif form.name in ("Union", "Optional"):
            found += [each for arg in form.args for each in options(arg)]
            found += [NONE] * (form.name == "Optional")
        else:
            found += options(form.args[0]) if form.name in WRAPPERS else [form]
    return found


def instances(
    at: Frame, forms: Type, solution: Solution = NO_SOLUTION, basis: Basis | None = None
) -> Type:
    """The values that an annotation allows."""
    return join([_allowed(at, form, solution, basis) for form in options(forms or UNKNOWN)])


def _allowed(at: Frame, form: Value, solution: Solution, basis: Basis | None) -> Type:
    if type(form) is ClassObject:
        return _of_class(at, form, solution, basis)
    if type(form) is Variable:
        solved = solution.get(form.name, UNKNOWN)
        if ANY in solved and form.bound:
            limits = instances(at, form.bound, basis=basis)
            # A bound that exists only in a stub says nothing of what stands there.
            if all(type(v) is not Instance or v.cls.live or not v.cls.package for v in limits):
                return join([known(solved), limits])
        return solved
    if type(form) is not Form:
        return (NONE,) if form is NONE else UNKNOWN
    match form.name, form.args:
        case "Self", _:
            return solution.get("Self", UNKNOWN)
        case "Literal", args:
            parts = [(v,) if type(v) is Instance else instances(at, (v,)) for a in args for v in a]
            return join(parts) or UNKNOWN
        case "LiteralString", _:
            return (Instance(at.env.live_class("builtins", "str"), False, basis=basis),)
        case "TypeGuard" | "TypeIs", _:
            return at.env.instance("bool")
        case "NoReturn" | "Never", _:
            return NEVER
        case "Callable", (takes, gives):
            listed = takes[0].args if len(takes) == 1 and type(takes[0]) is Form else ()
            return (Signature(listed, gives, tuple(solution.items())),)
    return UNKNOWN


def _of_class(at: Frame, form: ClassObject, solution: Solution, basis: Basis | None) -> Type:
    cls, qualified = form.cls, form.cls.qualified
    if qualified == "builtins.object" or not form.exact:
        return UNKNOWN
    if (library := at.env.library(cls.package)) and library.is_marker(cls):
        return UNKNOWN
    if not form.args:
        return UNKNOWN if qualified == "builtins.type" else (Instance(cls, False, basis=basis),)
    if qualified == "dataclasses.InitVar":
        return instances(at, form.args[0], solution, basis)
    args = tuple([instances(at, arg, solution, basis) for arg in form.args])
    if qualified == "builtins.type":
        return tuple(class_of(value) for value in args[0])
    if qualified != "builtins.tuple":
        return (Instance(cls, False, args, basis=basis),)
    if form.args[-1] == (ELLIPSIS,):
        return (Instance(cls, False, args[:1], basis=basis),)
    is_open = any(type(v) is Form and v.name == "Unpack" for arg in form.args for v in arg)
    return (Instance(cls, False, (join(args),), None if is_open else args, basis=basis),)


def class_of(value: Value) -> Value:
    if type(value) is Instance and value.proxy is None:
        return ClassObject(value.cls, value.exact, is_self=value.is_self)
    return ANY


def called(at: Frame, form: Form, arguments: Arguments) -> Type:
    first, second = arguments.get(0, "name") or UNKNOWN, arguments.get(1) or NEVER
    match form.name:
        case "TypeVar" | "ParamSpec" | "TypeVarTuple" if isinstance(name := literal(first), str):
            limits = [each() for each in arguments.positional[1:]]
            bound = arguments.keywords.get("bound")
            return (Variable(name, join([bound()] if bound else limits)),)
        case "NewType":
            return instances(at, form.args[0]) if form.args else (Form("NewType", (second,)),)
        case "TypeAliasType":
            return second or UNKNOWN
        case "cast":
            stated = instances(at, first, basis=Basis(is_cast=True))
            if all(type(value) is not Instance for value in stated):
                # Authors cast a wrapper to the type of what it wraps; the wrapper is the truth.
                kept = [v for v in second if type(v) is Function]
                return second if kept and len(kept) == len(second) else stated
            return join([stated, known(second)]) if at.is_sceptical else stated
    return UNKNOWN


UNTYPED = ("Final", "ClassVar")


def is_bare(at: Frame, term: t.Declared) -> bool:
    """Whether the annotation leaves the type to the value."""
    is_subscripted = type(at.terms[term.annotation]) is t.Index
    return not is_subscripted and last_name(at.terms, term.annotation) in UNTYPED
