"""Operators, indexing, iteration, `with` and `await`, each through its special method."""

from __future__ import annotations

from refute.semantic.inference import (
    appended,
    extensions,
    generics,
    hierarchy,
    members,
    namespaces,
    openness,
    type_forms,
    variables,
)
from refute.semantic.inference.arguments import Arguments
from refute.semantic.inference.frames import Frame, evaluates
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    REPLACED,
    UNKNOWN,
    ClassObject,
    Form,
    Instance,
    Type,
    Value,
    join,
    literal,
)
from refute.syntax import terms as t

MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


@evaluates(t.Operation)
def operation(at: Frame, term: t.Operation) -> Type:
    left = at.value(term.left)
    if term.right == t.NOTHING:
        number = literal(left)
        if term.method == "neg" and type(number) is int:
            return (Instance(at.env.live_class("builtins", "int"), literal=-number),)
        return at.each(namespaces.receivers(left), Frame.method_result, f"__{term.method}__")
    if ANY in left and term.method != "or":
        return UNKNOWN
    right = at.value(term.right)
    if term.method == "or" and _are_types(left + right):
        return (Form("Union", (left, right)),)
    return at.each(namespaces.receivers(left), _binary, term, namespaces.receivers(right))


def _are_types(values: Type) -> bool:
    return any(type(v) in (ClassObject, Form) for v in values) or all(
        map(type_forms.is_type, values)
    )


def _binary(at: Frame, left: Value, term: t.Operation, rights: Type) -> Type:
    if type(left) is not Instance:
        return UNKNOWN
    method = term.method
    if (known := extensions.operation(at, left, method, rights)) is not None:
        return known
    # A built-in keeps its class either way, and the plain operator shows the items that it gains.
    may_update = term.in_place and left.cls.package != "builtins"
    if may_update and namespaces.holder_of(at, hierarchy.mro(at, left.cls), f"__i{method}__"):
        return at.method_result(left, f"__i{method}__", Arguments.of(rights)) or UNKNOWN
    if method == "mod" and left.cls.qualified in ("builtins.str", "builtins.bytes"):
        return at.env.instance(left.cls.name)
    if method == "truediv" and left.cls.package == "pathlib":
        return (Instance(left.cls, False),)
    return at.each(rights, _pair, left, method)


def _pair(at: Frame, right: Value, left: Instance, method: str) -> Type:
    if type(right) is not Instance:
        return UNKNOWN
    are_builtin = left.cls.package == right.cls.package == "builtins"
    if are_builtin and method in MIRRORED:
        return at.env.instance("bool")
    found = _applied(at, left, f"__{method}__", right)
    # Another library's object may take the operation over, as a Series does from an array.
    is_foreign = right.cls.package not in ("builtins", left.cls.package)
    if not found or is_foreign or (not right.cls.package and right.cls is not left.cls):
        reflected = f"__{MIRRORED[method]}__" if method in MIRRORED else f"__r{method}__"
        known = extensions.operation(at, right, method, (left,))
        found = join([found, _applied(at, right, reflected, left) if known is None else known])
    return found or UNKNOWN


def _applied(at: Frame, receiver: Instance, name: str, other: Value) -> Type:
    order = hierarchy.mro(at, receiver.cls)
    holder = namespaces.holder_of(at, order, name)
    if holder in (None, *order[-1:]) and openness.made_openness(at, receiver.cls):
        return UNKNOWN
    if holder is None and hierarchy.is_complete(order):
        return NEVER
    return at.method_result(receiver, name, Arguments.of((other,), strict=True))


@evaluates(t.Index)
def index(at: Frame, term: t.Index) -> Type:
    return at.each(namespaces.receivers(at.value(term.receiver)), _indexed, term.key)


def _indexed(at: Frame, value: Value, key: t.Ref) -> Type:
    if type(value) is ClassObject and is_enum(at, value):
        return (Instance(value.cls, value.exact),)
    if type(value) is ClassObject or type(value) is Form:
        written = at.terms[key]
        refs = written.items if type(written) is t.Display and written.type == "tuple" else (key,)
        takes_types = _takes_only_types(value)
        args = [(takes_types and _quoted(at, ref)) or _type_argument(at, ref) for ref in refs]
        return type_forms.subscripted(value, tuple(args))
    if type(value) is Instance:
        items, position = items_of(at, value), literal(at.value(key))
        if items is not None and type(position) is int:
            return items[position] if -len(items) <= position < len(items) else UNKNOWN
    return at.method_result(value, "__getitem__", Arguments([lambda: at.value(key)]))


def _takes_only_types(value: ClassObject | Form) -> bool:
    if isinstance(value, Form):
        return value.name in ("Union", "Optional")
    return value.cls.package in ("builtins", "typing", "collections")


def _quoted(at: Frame, ref: t.Ref) -> Type:
    """The class that an alias names in a string, as in `Union[str, "Text"]`."""
    written = at.terms[ref]
    if type(written) is not t.Constant or not isinstance(written.value, str):
        return NEVER
    found = variables.name(at, t.Name(written.value, late=True))
    return found if found and all(type(each) is ClassObject for each in found) else UNKNOWN


def _type_argument(at: Frame, ref: t.Ref) -> Type:
    written = at.terms[ref]
    if type(written) is t.Display and written.type == "list":
        return (Form("parameters", tuple([at.value(item) for item in written.items])),)
    return at.value(ref) or UNKNOWN


def is_enum(at: Frame, value: ClassObject) -> bool:
    cls = value.cls
    if cls.package in ("builtins", "typing", "collections", "_typeshed") or at.file.is_stub:
        return False
    return hierarchy.inherits(at, cls, "enum.Enum")


def items_of(at: Frame, value: Instance) -> tuple[Type, ...] | None:
    if value.items is not None or value.cls.package == "builtins":
        return value.items
    static = value.cls.static
    if static and "NamedTuple" in hierarchy.bases(at, static).forms:
        return tuple(members.member(at, value, name) for name in static.scope.unit.fields)
    return None


@evaluates(t.Item)
def item(at: Frame, term: t.Item) -> Type:
    values = namespaces.receivers(at.value(term.items))
    found = at.each(values, _item, term)
    if at.is_sceptical and ANY in found and term.position is not None and _is_pair_instead(values):
        return REPLACED
    if ANY not in found or term.position is not None:
        return found
    empty, others = appended.sources(at, term.items)
    if not empty:
        return found
    of_others = [item(at, term._replace(items=ref)) for ref in others]
    return join([appended.items(at, empty), *of_others])


def _is_pair_instead(values: Type) -> bool:
    """Whether code gives a tuple to unpack where an annotation states something else."""
    objects = [each for each in values if type(each) is Instance]
    is_stated = any(each.basis and each.cls.name != "tuple" for each in objects)
    return is_stated and any(not each.basis and each.items for each in objects)


def _item(at: Frame, value: Value, term: t.Item) -> Type:
    if type(value) is ClassObject and is_enum(at, value):
        return (Instance(value.cls, value.exact),)
    if type(value) is not Instance:
        return at.method_result(value, "__getitem__")
    if (items := items_of(at, value)) is not None:
        if term.position is None:
            return join(items) or UNKNOWN
        return items[term.position] if -len(items) <= term.position < len(items) else UNKNOWN
    return iterated(at, value, term.is_async)


def iterated(at: Frame, value: Instance, is_async: bool = False) -> Type:
    start, step = ("__aiter__", "__anext__") if is_async else ("__iter__", "__next__")
    if value.cls.qualified in ("builtins.list", "builtins.set", "builtins.dict", "builtins.tuple"):
        return (value.args[0] if value.args else NEVER) or UNKNOWN
    items = at.each(at.method_result(value, start), Frame.method_result, step)
    return (at.each(items, result_of_await) if is_async else items) or UNKNOWN


@evaluates(t.Entered)
def entered(at: Frame, term: t.Entered) -> Type:
    managers = namespaces.receivers(at.value(term.manager))
    found = at.each(managers, Frame.method_result, "__aenter__" if term.is_async else "__enter__")
    return at.each(found, result_of_await) if term.is_async else found


@evaluates(t.Awaited)
def awaited(at: Frame, term: t.Awaited) -> Type:
    return at.each(namespaces.receivers(at.value(term.value)), result_of_await)


def result_of_await(at: Frame, value: Value) -> Type:
    if type(value) is not Instance:
        return UNKNOWN
    found = generics.argument_of(at, value, "Awaitable")
    if found is None:
        steps = at.method_result(value, "__await__")
        if len(steps) == 1 and type(steps[0]) is Instance:
            found = generics.argument_of(at, steps[0], "Generator", 2)
    return found or UNKNOWN
