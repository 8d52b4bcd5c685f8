"""Whether a class can be called with these arguments."""

from __future__ import annotations

from dataclasses import replace

from refute.names import libraries
from refute.names.inference import (
    calls,
    constructors,
    hierarchy,
    members,
    outside,
    records,
    traits,
)
from refute.names.inference.arguments import Arguments, Refusal, bind
from refute.names.inference.classes import Class, LiveClass, SourceClass
from refute.names.inference.frames import SCEPTICAL, Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import ClassObject, Function, Instance, LiveFunction
from refute.names.verdicts import labels, signatures, subclasses

# Their constructors take any fields, and none; the stubs are stricter on purpose.
LENIENT = ("ast", "_ast")
MAKE_CLASSES = ("builtins.type", "enum.Enum")


def answer(at: Frame, callee: ClassObject, arguments: Arguments) -> Refusal | bool:
    found = _of_class(at, callee, arguments)
    if not isinstance(found, Refusal) or callee.exact or at.mode != SCEPTICAL:
        return found
    cls = callee.cls
    if type(cls) is not SourceClass or cls.package or outside.is_abstract(at, cls):
        return False
    below = hierarchy.subclasses(at, cls)
    if not below and subclasses.is_incomplete(at, cls):
        return False
    return signatures.united([found, *(_of_class(at, ClassObject(c), arguments) for c in below)])


def _of_class(at: Frame, callee: ClassObject, arguments: Arguments) -> Refusal | bool:
    cls, home = callee.cls, hierarchy.home(at, callee.cls)
    makers: tuple[Class, ...] = home.remember(("makers", cls), (), _makers, home, cls)
    if not makers:
        return len(arguments.positional) == 1 and hierarchy.inherits(at, cls, "enum.Enum")
    if at.doubts and outside.assigned(at, ClassObject(cls), "__init__"):
        return False
    found = _of_methods(at, callee, makers[0], makers[1], arguments)
    if isinstance(found, Refusal):
        name = labels.label(at, callee)
        _, bracket, rest = found.signature.partition("(")
        is_direct = not found.evidence or found.evidence == (signatures.BY_TYPESHED,)
        signature = cls.name + bracket + rest if is_direct else found.signature
        return replace(found, callee=name, signature=signature)
    return found


def _makers(at: Frame, cls: Class) -> tuple[Class, ...]:
    """The classes whose `__new__` and `__init__` run; none unless those alone decide a call."""
    order = hierarchy.mro(at, cls)
    if not hierarchy.is_complete(order) or hierarchy.inherits(at, cls, *MAKE_CLASSES):
        return ()
    if constructors.intercepts_calls(at, cls) or hierarchy.has_form(at, cls, "TypedDict"):
        return ()
    maker, filler = (_holder(at, order, name) for name in ("__new__", "__init__"))
    return () if _may_be_replaced(at, cls, order, filler) else (maker, filler)


def _holder(at: Frame, order: list[Class], name: str) -> Class:
    for cls in order:
        if members.holder_of(at, [cls], name):
            return cls
        if name == "__init__" and type(cls) is SourceClass and records.writes_constructor(at, cls):
            return cls
    return order[-1]


def _may_be_replaced(at: Frame, cls: Class, order: list[Class], filler: Class) -> bool:
    if cls.package:
        return False
    before = order[: order.index(filler) + 1]
    if any(type(each) is SourceClass and traits.other_decorators(at, each) for each in before):
        return traits.made_openness(at, cls) is Openness.OPEN or filler is order[-1]
    meta = traits.metaclass(at, cls)
    if meta and meta.package and meta.name not in traits.PLAIN_METACLASSES:
        return not libraries.knows_metaclass(meta) or (filler is order[-1])
    return traits.made_openness(at, cls) is not Openness.CLOSED and filler is not order[0]


def _is_compiled(holder: Class, name: str) -> bool:
    return type(holder) is LiveClass and "code" not in holder.table["members"].get(name, ())


def _of_methods(
    at: Frame, callee: ClassObject, maker: Class, filler: Class, arguments: Arguments
) -> Refusal | bool:
    made = Instance(callee.cls, callee.exact, is_self=callee.is_self)
    if not _is_compiled(maker, "__new__"):
        new = members.lookup(at, callee, "__new__")
        functions = [each for each in new if isinstance(each, Function | LiveFunction)]
        bound = tuple(replace(each, receiver=callee) for each in functions)
        found = len(bound) == len(new) and signatures.judge(at, bound, arguments)
        if isinstance(found, Refusal) or _is_compiled(filler, "__init__"):
            return found
        results = at.each(new, calls.result, arguments.after((callee,)))
        if callee.cls.package or any(
            type(v) is not Instance or v.cls is not made.cls for v in results
        ):
            return False
    if type(filler) is SourceClass and _is_record(at, filler):
        parameters = records.parameters(at, filler)
        refusal = bind(parameters, arguments).refusal if parameters is not None else None
        if refusal is None or parameters is None:
            return parameters is not None
        return signatures.described(at, refusal, callee, parameters)
    if not _is_compiled(filler, "__init__"):
        found_in = _skipping(at, made, filler)
        return signatures.judge(at, members.lookup(at, made, "__init__", found_in), arguments)
    return _of_compiled(at, callee, maker, filler, arguments)


def _skipping(at: Frame, made: Instance, filler: Class) -> Class | None:
    """The class before `filler`, so that a lookup starts at `filler` itself."""
    order = hierarchy.mro(at, made.cls)
    return order[order.index(filler) - 1] if order[0] is not filler else None


def _is_record(at: Frame, cls: Class) -> bool:
    return type(cls) is SourceClass and not members.holder_of(at, [cls], "__init__")


def _of_compiled(
    at: Frame, callee: ClassObject, maker: Class, filler: Class, arguments: Arguments
) -> Refusal | bool:
    order = hierarchy.mro(at, callee.cls)
    holder = min(maker, filler, key=order.index)
    if holder is order[-1]:
        refusal = bind([], arguments).refusal
        return signatures.described(at, refusal, callee, []) if refusal else True
    if type(holder) is not LiveClass or holder.package in LENIENT:
        return False
    stated: list[Function] = []
    for cls in hierarchy.static_mro(at, callee.cls if callee.cls.package else holder)[:-1]:
        frame = at.visit(cls.scope)
        refs = [ref for n, ref in cls.scope.unit.final.items() if n in ("__new__", "__init__")]
        stated = [replace(f, receiver=callee) for f in frame.values(refs) if type(f) is Function]
        if refs:
            break
    return signatures.compiled(at, callee, holder.table["parameters"], stated, arguments)
