"""Terms: what an expression can be, with its local names already resolved by control flow.

A scope's terms stand in one list and refer to each other by index. They hold no positions, so a
definition that merely moved has equal terms.
"""

from typing import NamedTuple

Ref = int
UNKNOWN: Ref = 0
NOTHING: Ref = -1
"""No annotation, default or value was written."""


class Opaque(NamedTuple):
    """A value that is not followed. `parts` still tell what a condition looks at."""

    parts: tuple[Ref, ...] = ()


class Constant(NamedTuple):
    value: object
    type: str


class Name(NamedTuple):
    """A name that has no binding yet at this point of its scope."""

    name: str
    late: bool = False
    """Read only later, as in a lambda or a lazy annotation, so later bindings count."""


class Merge(NamedTuple):
    options: tuple[Ref, ...]


class Loop(NamedTuple):
    """A variable at the top of a loop. Terms before `start` lie outside the loop."""

    entry: Ref
    again: Ref
    start: Ref


class Attribute(NamedTuple):
    receiver: Ref
    name: str


class Call(NamedTuple):
    callee: Ref
    arguments: tuple[Ref, ...]
    keywords: tuple[tuple[str, Ref], ...]
    """A `**mapping` has the empty name."""


class Spread(NamedTuple):
    """`*items`, in a call or a display."""

    items: Ref


class Index(NamedTuple):
    receiver: Ref
    key: Ref


class Display(NamedTuple):
    """A built-in value written out. A dict's items are its keys and values in turn."""

    type: str
    items: tuple[Ref, ...] = ()


class Namespace(NamedTuple):
    """The `__dict__` of `owner`, or of a scope."""

    owner: Ref


class Operation(NamedTuple):
    method: str
    left: Ref
    right: Ref = NOTHING
    in_place: bool = False


class Truth(NamedTuple):
    """`not`, `is` or `in`: always a bool."""

    parts: tuple[Ref, ...]
    operator: str = "Not"


class Item(NamedTuple):
    """What iterating gives; `position` is set when unpacking, negative after a star."""

    items: Ref
    position: int | None = None
    is_async: bool = False


class Entered(NamedTuple):
    manager: Ref
    is_async: bool


class Awaited(NamedTuple):
    value: Ref


class InstanceOf(NamedTuple):
    classes: Ref


class Narrowed(NamedTuple):
    """`value` where `isinstance(value, classes)` is known to be `holds`."""

    value: Ref
    classes: Ref
    holds: bool


class Suspected(NamedTuple):
    """`value`, which the author has asked whether it is an instance of `classes`."""

    value: Ref
    classes: Ref


class NotNone(NamedTuple):
    value: Ref


class Tested(NamedTuple):
    """`value` after a condition passed it to `predicate`, which may have looked at its type."""

    value: Ref
    predicate: Ref
    asked: str = ""
    """For `hasattr`, the name."""


class Held(NamedTuple):
    """A value kept in a variable, through which more could be put into it."""

    name: str
    value: Ref


class Assigned(NamedTuple):
    """An attribute or item just after it was assigned `value`, which a setter may convert."""

    place: Ref
    value: Ref


class Declared(NamedTuple):
    annotation: Ref
    value: Ref


class Imported(NamedTuple):
    """A module, or its member `name`. A relative module starts with dots."""

    module: str
    name: str = ""


class Starred(NamedTuple):
    """A module's name that `from … import *` may have bound, or else `value`."""

    name: str
    value: Ref
    modules: tuple[str, ...]


class Argument(NamedTuple):
    """The value of the scope's own parameter."""

    position: int


class Handed(NamedTuple):
    """The first parameter of a lambda that is passed to `callee`, beside `keywords`."""

    callee: Ref
    keywords: tuple[str, ...]
    item: Ref = NOTHING
    """What it gets if the callee is a built-in that applies it to each item, as `sorted` does."""


POSITIONAL_ONLY, EITHER, STAR, KEYWORD_ONLY, DOUBLE_STAR = range(5)
"""The kinds of parameter, numbered as `inspect` does."""


class Parameter(NamedTuple):
    name: str
    kind: int
    annotation: Ref = NOTHING
    default: Ref = NOTHING


class Lambda(NamedTuple):
    """Its value is not followed."""

    parameters: tuple[tuple[str, int, bool], ...]
    """The name and kind of each, and whether it has a default."""


class FunctionDef(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    returns: Ref
    decorators: tuple[Ref, ...]
    is_async: bool
    is_generator: bool
    body: int
    """An index into the scope's `bodies`."""
    overloads: tuple[Ref, ...]
    """The `@overload` definitions that came before this one."""
    is_overload: bool


class ClassDef(NamedTuple):
    name: str
    bases: tuple[Ref, ...]
    keywords: tuple[tuple[str, Ref], ...]
    decorators: tuple[Ref, ...]
    body: int
    type_parameters: tuple[str, ...]


class Decorated(NamedTuple):
    """A function definition with its decorators applied."""

    definition: Ref


class TypeParameter(NamedTuple):
    name: str


Term = (
    Opaque | Constant | Name | Merge | Loop | Attribute | Call | Spread | Index | Display
    | Operation | Truth | Item | Entered | Awaited | InstanceOf | Narrowed | NotNone | Tested
    | Held | Declared | Imported | Starred | Argument | FunctionDef | ClassDef | Decorated
    | TypeParameter | Handed | Assigned | Namespace | Suspected | Lambda
)  # fmt: skip


def operands(term: Term) -> tuple[Ref, ...]:
    """The terms that `term` is computed from."""
    if type(term) is Attribute:
        return (term.receiver,)
    if type(term) is Call:
        return (term.callee, *term.arguments, *[value for _, value in term.keywords])
    match term:
        case Opaque(parts) | Truth(parts) | Merge(parts) | Display(_, parts):
            return parts
        case Index(left, right) | Operation(_, left, right):
            return (left, right) if right != NOTHING else (left,)
        case NotNone(one) | Tested(one) | Narrowed(one) | Loop(one) | Item(one):
            return (one,)
        case Suspected(one) | Assigned(one):
            return (one,)
        case Held(_, one) | Declared(_, one) | Starred(_, one) if one != NOTHING:
            return (one,)
    return ()


def sources(terms: list[Term], ref: Ref) -> list[Ref]:
    """The term and all that it is computed from, at any depth."""
    found = [ref] * (ref > 0)
    for each in found:
        found += set(operands(terms[each])).difference(found)
    return found


def is_comparison(term: Term) -> bool:
    """`not`, `is`, `==` and their opposites, which take any value."""
    if type(term) is Truth:
        return term.operator not in ("In", "NotIn")
    return type(term) is Operation and term.method in ("eq", "ne")


def last_name(terms: list[Term], ref: Ref) -> str:
    """What a decorator or an annotation is called, without asking what it is."""
    term = terms[ref] if ref > 0 else None
    # Class patterns are slow, so the commonest cases come before them.
    if type(term) is Call and term.callee > 0:
        term = terms[term.callee]
    if type(term) is Attribute or type(term) is Name:
        return term.name
    match term:
        case Starred(name) | Held(name):
            return name
        case Imported(module, name):
            return name or module
        case FunctionDef(name) | ClassDef(name):
            return name
        case Call(inner) | Index(inner) | Decorated(inner):
            return last_name(terms, inner)
        case Merge(options):
            return last_name(terms, options[0])
    return ""
