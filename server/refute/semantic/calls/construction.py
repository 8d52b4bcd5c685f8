"""Whether a class can be called with these arguments."""

from __future__ import annotations

from dataclasses import replace

from refute.semantic import labels
from refute.semantic.answers import HELD, Answer, Refusal, reason
from refute.semantic.calls import compiled, refusals
from refute.semantic.calls.refusals import Judge
from refute.semantic.exemptions import subclasses
from refute.semantic.inference import (
    calls,
    class_lookup,
    class_making,
    constructors,
    extensions,
    hierarchy,
    namespaces,
    openness,
    outside_stores,
    record_classes,
)
from refute.semantic.inference.arguments import Arguments, bind
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import SCEPTICAL, Frame
from refute.semantic.inference.openness import Openness
from refute.semantic.inference.values import ClassObject, Function, Instance, LiveFunction, Value
from refute.syntax import terms as t

UNSEEN_CONSTRUCTOR = reason(
    "unseen-constructor",
    "a base, metaclass or decorator that is not followed may write its constructor",
)
OWN_NEW = reason("own-new", "its `__new__` may give an object on which `__init__` does not run")
SUBCLASS_MAY_TAKE = reason("subclass-constructor", "it may be a subclass with another constructor")
# Their constructors take any fields, and none; the stubs are stricter on purpose.
LENIENT = ("ast", "_ast")
MAKE_CLASSES = ("builtins.type", "enum.Enum")


def answer(at: Frame, callee: ClassObject, arguments: Arguments, judge: Judge) -> Answer:
    found = _of_class(at, callee, arguments, judge)
    if not isinstance(found, Refusal) or callee.exact or at.mode != SCEPTICAL:
        return found
    cls = callee.cls
    if type(cls) is not SourceClass or cls.package or outside_stores.is_abstract(at, cls):
        return SUBCLASS_MAY_TAKE
    below = hierarchy.subclasses(at, cls)
    if not below and subclasses.is_abstract_base(at, cls):
        return SUBCLASS_MAY_TAKE
    return refusals.united(
        [found, *(_of_class(at, ClassObject(c), arguments, judge) for c in below)]
    )


def _of_class(at: Frame, callee: ClassObject, arguments: Arguments, judge: Judge) -> Answer:
    cls, home = callee.cls, hierarchy.home(at, callee.cls)
    makers: tuple[Class, ...] = home.remember(("makers", cls), (), _makers, home, cls)
    if not makers and not _is_written_above_unknown(at, cls):
        is_lookup = len(arguments.positional) == 1 and hierarchy.inherits(at, cls, "enum.Enum")
        return HELD if is_lookup else UNSEEN_CONSTRUCTOR
    if at.is_sceptical and outside_stores.assigned(at, ClassObject(cls), "__init__"):
        return UNSEEN_CONSTRUCTOR
    if makers:
        found = _of_methods(at, callee, makers[0], makers[1], arguments, judge)
    else:
        made = Instance(cls, callee.exact, is_self=callee.is_self)
        found = judge(at, class_lookup.lookup(at, made, "__init__"), arguments)
        if isinstance(found, Refusal) and found.mismatch and found.mismatch.missing:
            return UNSEEN_CONSTRUCTOR  # a metaclass may supply them, or give an earlier object
    if isinstance(found, Refusal):
        name = labels.label(at, callee)
        _, bracket, rest = found.signature.partition("(")
        signature = cls.name + bracket + rest if found.is_direct else found.signature
        writer = makers[1] if makers and _is_compiled(makers[0], "__new__") else None
        is_own = bool(writer and not writer.package and not _is_record(at, writer))
        return replace(found, callee=name, signature=signature, is_own=is_own or not makers)
    return found


def _is_written_above_unknown(at: Frame, cls: Class) -> bool:
    """Whether it has an `__init__` of its own, and nothing but a base is in doubt."""
    order = hierarchy.mro(at, cls)
    if type(cls) is not SourceClass or cls.package or hierarchy.is_complete(order):
        return False
    own = [each.definition for each in order if type(each) is SourceClass]
    if any(each.decorators or each.keywords for each in own) or len(own) < len(order):
        return False
    hooks = (namespaces.holder_of(at, order, name) for name in ("__new__", "__init_subclass__"))
    return bool(namespaces.holder_of(at, [cls], "__init__")) and not any(hooks)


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
        if namespaces.holder_of(at, [cls], name):
            return cls
        if (
            name == "__init__"
            and type(cls) is SourceClass
            and record_classes.writes_constructor(at, cls)
        ):
            return cls
    return order[-1]


def _may_be_replaced(at: Frame, cls: Class, order: list[Class], filler: Class) -> bool:
    if cls.package:
        return False
    before = order[: order.index(filler) + 1]
    if any(
        type(each) is SourceClass and class_making.other_decorators(at, each) for each in before
    ):
        return openness.made_openness(at, cls) >= Openness.DATA or filler is order[-1]
    meta = class_making.metaclass(at, cls)
    if meta and meta.package and meta.name not in class_making.PLAIN_METACLASSES:
        if filler is order[-1]:
            return True
        return not extensions.knows_metaclass(at, meta) and not _keeps_constructor(at, cls, filler)
    return openness.made_openness(at, cls) is not Openness.CLOSED and filler is not order[0]


def _keeps_constructor(at: Frame, cls: Class, filler: Class) -> bool:
    """Whether a library's metaclass leaves alone an `__init__` that the project has written."""
    if filler.package or openness.made_openness(at, cls) >= Openness.DATA:
        return False
    meta = class_making.metaclass(at, cls)
    makers = [each.source for each in hierarchy.mro(at, meta or cls) if type(each) is LiveClass]
    scopes = [scope for maker in makers if maker for scope in maker.scope.walk()]
    is_named = any(t.Constant("__init__", "str") in each.unit.terms for each in scopes)
    is_stored = any(store.name == "__init__" for each in scopes for store in each.unit.stores)
    return bool(namespaces.holder_of(at, [filler], "__init__")) and not is_named and not is_stored


def may_be_given_one(at: Frame, receiver: Value | None) -> bool:
    """Whether a metaclass or a hook may have put a constructor into one of the object's bases."""
    if type(receiver) is not Instance or receiver.cls.package:
        return False
    hook = namespaces.holder_of(at, hierarchy.mro(at, receiver.cls), "__init_subclass__")
    is_hooked = hook is not None and hook.package not in ("", "builtins", "typing")
    return is_hooked or openness.has_own_machinery(at, receiver.cls)


def _is_compiled(holder: Class, name: str) -> bool:
    return type(holder) is LiveClass and "code" not in holder.table["members"].get(name, ())


def _of_methods(
    at: Frame, callee: ClassObject, maker: Class, filler: Class, arguments: Arguments, judge: Judge
) -> Answer:
    made = Instance(callee.cls, callee.exact, is_self=callee.is_self)
    if not _is_compiled(maker, "__new__"):
        new = class_lookup.lookup(at, callee, "__new__")
        functions = [each for each in new if isinstance(each, Function | LiveFunction)]
        bound = tuple(replace(each, receiver=callee) for each in functions)
        found = judge(at, bound, arguments) if len(bound) == len(new) else UNSEEN_CONSTRUCTOR
        if isinstance(found, Refusal) or _is_compiled(filler, "__init__"):
            return found
        results = at.each(new, calls.result, arguments.after((callee,)))
        if not all(_is_of_just(each, callee) for each in results):
            return OWN_NEW
    if type(filler) is SourceClass and _is_record(at, filler):
        parameters = record_classes.parameters(at, filler)
        refusal = bind(parameters, arguments).refusal if parameters is not None else None
        if refusal is None or parameters is None:
            return UNSEEN_CONSTRUCTOR if parameters is None else HELD
        return refusals.described(at, refusal, callee, parameters)
    if not _is_compiled(filler, "__init__"):
        found_in = _skipping(at, made, filler)
        return judge(at, class_lookup.lookup(at, made, "__init__", found_in), arguments)
    return _of_compiled(at, callee, maker, filler, arguments)


def _is_of_just(made: Value, callee: ClassObject) -> bool:
    if type(made) is not Instance or not callee.cls.package:
        return type(made) is Instance and made.cls is callee.cls
    # A library annotates `__new__` with `Self` even where it picks a subclass.
    return made.cls.live is callee.cls.live and made.exact and not made.basis


def _skipping(at: Frame, made: Instance, filler: Class) -> Class | None:
    """The class before `filler`, so that a lookup starts at `filler` itself."""
    order = hierarchy.mro(at, made.cls)
    return order[order.index(filler) - 1] if order[0] is not filler else None


def _is_record(at: Frame, cls: Class) -> bool:
    return type(cls) is SourceClass and not namespaces.holder_of(at, [cls], "__init__")


def _of_compiled(
    at: Frame, callee: ClassObject, maker: Class, filler: Class, arguments: Arguments
) -> Answer:
    order = hierarchy.mro(at, callee.cls)
    holder = min(maker, filler, key=order.index)
    if holder is order[-1]:
        refusal = bind([], arguments).refusal
        return refusals.described(at, refusal, callee, []) if refusal else HELD
    if type(holder) is not LiveClass or holder.package in LENIENT:
        return compiled.NO_SIGNATURE
    stated: list[Function] = []
    installed = at.env.installed
    for cls in hierarchy.static_mro(at, callee.cls if callee.cls.package else holder)[:-1]:
        if installed.has(holder.package) and installed.is_standard(cls.package):
            break  # the stub of a base says nothing of a library's own constructor
        if cls.live and not cls.live.table["is_compiled"]:
            continue  # it has no constructor of its own, whatever its stub states
        frame = at.visit(cls.scope)
        refs = [ref for n, ref in cls.scope.unit.final.items() if n in ("__new__", "__init__")]
        stated = [replace(f, receiver=callee) for f in frame.values(refs) if type(f) is Function]
        if refs:
            break
    return compiled.answer(at, callee, holder.table["parameters"], stated, arguments)
