"""Which attributes a class or its instances may have beyond those that the source shows."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING

from refute.semantic.inference import (
    aliasing,
    class_making,
    computed_names,
    extensions,
    hierarchy,
    namespaces,
)
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import (
    Function,
    Instance,
    LiveFunction,
    Value,
)
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC, Store
from refute.syntax.terms import last_name

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

CONSTRUCTORS = {"__init__", "__new__", "__post_init__", "__init_subclass__", "__attrs_post_init__"}
# These put back or pass on attributes that came from somewhere else.
COPIERS = {"__setstate__", "__getstate__", "__copy__", "__deepcopy__", "copy", "__setattr__"}
COPIERS |= {"__reduce__", "__reduce_ex__", "__repr__", "__str__", "__eq__", "__hash__", "__dir__"}
FILLED_FROM_OUTSIDE = {"logging.LogRecord", "optparse.Values"}
CLASS_MAKERS = ("__new__", "__init__", "__prepare__")


class Openness(IntEnum):
    """Which attributes an object may have beyond those that its classes show."""

    CLOSED = 0
    SPELLED = 1
    """Those that some code spells out, as in a string."""
    DATA = 2
    """Any that is only read, since names may come from data; and those that code spells out."""
    OPEN = 3


def has_own_machinery(at: Frame, cls: Class) -> bool:
    """Whether something that is not followed may have replaced what the class body assigns."""
    meta = class_making.metaclass(at, cls)
    if meta is None or (meta.package and meta.name not in class_making.PLAIN_METACLASSES):
        return True
    own = [each for each in hierarchy.mro(at, cls) if type(each) is SourceClass]
    return made_openness(at, cls) >= Openness.DATA if own else False


def made_openness(at: Frame, cls: Class) -> Openness:
    """What the making of the class may have added to it."""
    if cls.package:
        return Openness.CLOSED
    frame = hierarchy.home(at, cls)
    return frame.remember("made", Openness.OPEN, _made_openness, frame, cls)


def _made_openness(at: Frame, cls: SourceClass) -> Openness:
    order, meta = hierarchy.mro(at, cls), class_making.metaclass(at, cls)
    if not hierarchy.is_complete(order) or meta is None:
        return Openness.OPEN
    found = [Openness.CLOSED]
    for maker in hierarchy.mro(at, meta)[:-1] or [meta]:
        if type(maker) is SourceClass:
            found.append(_metaclass_openness(at, maker))
        elif extensions.knows_metaclass(at, maker):
            break
        elif maker.name not in class_making.PLAIN_METACLASSES:
            found.append(_library_metaclass_openness(at, maker))
    for each in order:
        source = each.source if type(each) is LiveClass else each
        if type(source) is not SourceClass or extensions.openness(at, cls, each) is not None:
            continue
        if each is source:
            found += [
                _decorator_openness(at, source, ref)
                for ref in class_making.other_decorators(at, source)
            ]
            # The stub of a module that the project builds cannot deny a name.
            is_unseen = (
                hierarchy.home(at, source).scope.unit.is_dynamic or source.scope.file.is_stub
            )
            found += [Openness.OPEN] * (is_unseen or _is_stand_in(source))
        if "__init_subclass__" in _dynamic_methods(at, source):
            found.append(Openness.DATA if source.package else Openness.OPEN)
    return max(found)


def _is_stand_in(cls: SourceClass) -> bool:
    """Whether it is defined only for type checkers, in the place of some other class."""
    outer = cls.scope.parent.unit if cls.scope.parent else cls.scope.unit
    guard = outer.guards[cls.scope.body.guard]
    return guard.holds and last_name(outer.terms, guard.test) == "TYPE_CHECKING"


def _metaclass_openness(at: Frame, maker: SourceClass) -> Openness:
    bodies = [at.visit(scope).scope for scope in maker.scope.walk()][1:]
    hooks = [s for s in bodies if s.definition and s.definition.name in CLASS_MAKERS]
    if any(map(_computes_names, hooks)) or any(DYNAMIC in s.body.stored for s in bodies):
        return Openness.OPEN
    return Openness.SPELLED if hooks else Openness.CLOSED


def _library_metaclass_openness(at: Frame, maker: Class) -> Openness:
    """A library's metaclass may make data of any name, but takes methods from the class's body."""
    source = maker.source if type(maker) is LiveClass else None
    if source is None:
        return Openness.OPEN
    return Openness.DATA if _metaclass_openness(at, source) is Openness.OPEN else Openness.SPELLED


def _computes_names(scope: Scope) -> bool:
    """Whether a metaclass's method puts a name that it builds into the new class's namespace."""
    terms = scope.unit.terms
    calls = [term for term in terms if type(term) is t.Call]
    # A library's code has no sites to say which items are assigned; no other term uses those.
    read = {ref for term in terms if type(term) is not t.Assigned for ref in t.operands(term)}
    stored = [x for ref, x in enumerate(terms) if type(x) is t.Index and ref not in read]
    keys = [terms[each.key] for each in stored if type(terms[each.receiver]) is not t.Name]
    keys = [terms[key.value] if type(key) is t.Held else key for key in keys]
    is_built = any(type(key) in (t.Operation, t.Call, t.Display, t.Item, t.Loop) for key in keys)
    updates = [call for call in calls if last_name(terms, call.callee) == "update"]
    updates = [call for call in updates if call.arguments or "" in dict(call.keywords)]
    changed = scope.unit.mutated & {parameter.name for parameter in scope.function.parameters}
    return bool(changed) and (is_built or bool(updates))


def _decorator_openness(at: Frame, cls: SourceClass, ref: t.Ref) -> Openness:
    outer = hierarchy.home(at, cls).enclosing()
    term = outer.terms[ref]
    decorator = only(outer.value(term.callee if type(term) is t.Call else ref))
    if class_making.decorator_package(at, decorator):
        return Openness.DATA  # a method that it adds is one that its library names
    if type(decorator) is not Function or decorator.scope.file.is_library:
        return Openness.OPEN
    scopes = [at.visit(scope).scope for scope in decorator.scope.walk()]
    if DYNAMIC in decorator.scope.body.stored:
        return Openness.OPEN
    hands_on = any(_hands_on_class(at, scope) for scope in scopes)
    return Openness.OPEN if hands_on else Openness.SPELLED


def _hands_on_class(at: Frame, scope: Scope) -> bool:
    """Whether a decorator gives its argument to a library, which may do anything with it."""
    frame = at.visit(scope)
    for term in frame.terms:
        if type(term) is t.Call and any(type(frame.terms[a]) is t.Argument for a in term.arguments):
            for callee in frame.value(term.callee):
                if type(callee) is Function:
                    if DYNAMIC in callee.scope.body.stored:
                        return True
                elif not class_making.is_understood(callee) and not _is_builtin_method(callee):
                    return True
    return False


def _is_builtin_method(callee: Value) -> bool:
    return type(callee) is LiveFunction and "code" not in callee.entry


def computed_stores(at: Frame, cls: SourceClass) -> list[tuple[Frame, Store]]:
    """Where its methods give their receiver an attribute whose name is computed."""
    scopes = dict.fromkeys(scope for scope, _ in namespaces.self_stores(at, cls, DYNAMIC))
    return [
        (at.visit(scope, TRUSTING), store)
        for scope in scopes
        for store in scope.unit.stores
        if store.name == DYNAMIC and namespaces.is_receiver(scope, store.receiver, cls.scope)
    ]


def _dynamic_methods(at: Frame, cls: SourceClass) -> dict[str, bool]:
    """The methods that may give their receiver any name, and whether each gives it only data."""
    found: dict[str, bool] = {}
    for frame, store in computed_stores(at, cls):
        scope = frame.scope
        if computed_names.ANY_NAME not in computed_names.of_store(frame, store):
            continue
        if type(frame.terms[store.value]) is t.Namespace and scope.parent is cls.scope:
            # A method that takes over another object's attributes is re-making its own.
            found |= dict.fromkeys(CONSTRUCTORS & {scope.function.name}, False)
            continue
        while scope.parent and scope.parent is not cls.scope:
            scope = scope.parent
        # What a library's class methods add as it is imported, the interpreter has shown.
        if cls.package and scope.function.name not in CONSTRUCTORS and _takes_class(scope):
            continue
        name = scope.definition.name if scope.definition else ""
        found[name] = found.get(name, True) and computed_names.is_data(frame, store)
    if cls.package and _is_filled_by_helper(cls):
        found["__init__"] = False
    return found


def assigns_computed_names(at: Frame, cls: Class) -> bool:
    order = hierarchy.mro(at, cls)
    unknown = [each for each in order if extensions.openness(at, cls, each) is not Openness.CLOSED]
    sources = [each.source if type(each) is LiveClass else each for each in unknown]
    is_dynamic = any(
        _dynamic_methods(at, s).keys() - COPIERS for s in sources if type(s) is SourceClass
    )
    return is_dynamic or not hierarchy.is_complete(order)


def copies_own_kind(frame: Frame, store: Store) -> bool:
    """Whether it is `one.__dict__ = other.__dict__` for two objects of one class."""
    copied = frame.terms[store.value]
    if type(copied) is not t.Namespace:
        return False
    values = namespaces.receivers(frame.values((store.receiver, copied.owner)))
    classes = {value.cls if type(value) is Instance else None for value in values}
    return len(classes) == 1 and None not in classes


def of_class_object(at: Frame, cls: Class) -> Openness:
    found = [made_openness(at, cls)]
    for each in hierarchy.mro(at, cls)[:-1]:
        if not cls.package and (special := extensions.openness(at, cls, each)) is not None:
            found.append(special)
        elif type(each) is SourceClass and _dynamic_methods(at, each).keys() - COPIERS:
            scopes = [scope for scope, _ in namespaces.self_stores(at, each, DYNAMIC)]
            is_on_class = any(s.parent is not each.scope or _takes_class(s) for s in scopes)
            found.append(Openness.OPEN if is_on_class else Openness.CLOSED)
    return max(found)


def _takes_class(method: Scope) -> bool:
    return [parameter.name for parameter in method.function.parameters[:1]] != ["self"]


def of_instances(at: Frame, cls: Class) -> Openness:
    frame = hierarchy.home(at, cls)
    return frame.remember(("openness", cls), Openness.OPEN, _openness, frame, cls)


def _openness(at: Frame, cls: Class) -> Openness:
    order = hierarchy.mro(at, cls)
    if not hierarchy.is_complete(order) or hierarchy.inherits(at, cls, "builtins.type"):
        return Openness.OPEN
    found = [made_openness(at, cls)]
    for each in order[:-1]:
        special = extensions.openness(at, cls, each)
        found.append(_own_openness(at, each) if special is None else special)
    return max(found)


def _own_openness(at: Frame, cls: Class) -> Openness:
    source = cls.source if type(cls) is LiveClass else cls
    if type(cls) is LiveClass and _is_live_open(at, cls):
        return Openness.OPEN
    if type(source) is not SourceClass:
        return Openness.CLOSED
    if not cls.package:
        bound = hierarchy.home(at, source).scope.unit.bound
        if (
            "__getattr__" in bound and not _only_refuses(at, source)
        ) or "__getattribute__" in bound:
            return Openness.OPEN
    dynamic = _dynamic_methods(at, source)
    methods = dynamic.keys() - COPIERS
    makers = {name for name in methods if not dynamic[name] or _binds_methods(at, source)}
    if makers & CONSTRUCTORS or _constructor_calls(at, source, makers):
        return Openness.OPEN
    if methods or cls.qualified in FILLED_FROM_OUTSIDE:
        return Openness.DATA
    return Openness.SPELLED if "__setstate__" in dynamic and not cls.package else Openness.CLOSED


def _is_filled_by_helper(cls: SourceClass) -> bool:
    """Whether a library's constructor hands `self` to a function that gives it computed names."""
    module = cls.scope.file.scope
    helpers = [module.child(n) for n, b in enumerate(module.unit.bodies) if DYNAMIC in b.stored]
    filled = {
        (helper.function.name, term.position)
        for helper in helpers
        if helper.is_function
        for ref, term in enumerate(helper.unit.terms)
        if type(term) is t.Argument
        for store in helper.unit.stores
        if store.name == DYNAMIC and store.receiver in aliasing.aliases(helper.unit, {ref})
    }
    methods = map(cls.scope.child, range(len(cls.scope.unit.bodies))) if filled else ()
    return any(
        (last_name(method.unit.terms, call.callee), position) in filled
        and namespaces.is_receiver(method, ref, cls.scope)
        for method in methods
        if method.is_function and method.function.name in CONSTRUCTORS
        for call in method.unit.terms
        if type(call) is t.Call
        for position, ref in enumerate(call.arguments)
    )


def _binds_methods(at: Frame, cls: SourceClass) -> bool:
    """Whether it makes bound methods by hand, so that what its setters are given is no data."""
    terms = (term for scope in cls.scope.walk() for term in at.visit(scope, TRUSTING).terms)
    return any(type(x) is t.Attribute and x.name in ("__get__", "MethodType") for x in terms)


def _only_refuses(at: Frame, cls: SourceClass) -> bool:
    """Whether its `__getattr__` is there just to word the error."""
    frame = hierarchy.home(at, cls)
    method = only(frame.value(cls.scope.unit.final.get("__getattr__", t.UNKNOWN)))
    if type(method) is not Function or method.definition.decorators:
        return False
    unit = at.visit(method.scope).scope.unit
    raises = any(last_name(unit.terms, ref) == "AttributeError" for ref in range(len(unit.terms)))
    return unit.ends_in_raise and raises and not unit.returns


def _constructor_calls(at: Frame, cls: SourceClass, methods: set[str]) -> bool:
    scopes = [cls.scope.child(n) for n in range(len(cls.scope.unit.bodies))] if methods else []
    named = {scope.definition.name: scope for scope in scopes if scope.definition}
    reached = sorted(CONSTRUCTORS & named.keys())
    for name in reached:
        used = {term.name for term in at.visit(named[name]).terms if type(term) is t.Attribute}
        if used & methods:
            return True
        reached += sorted((used & named.keys()).difference(reached))
    return False


def _is_live_open(at: Frame, cls: LiveClass) -> bool:
    table, static = cls.table, cls.static
    own = table["members"]
    if "__getattr__" in own and cls.source and _only_refuses(at, cls.source):
        return False
    if "__getattr__" in own or "code" in own.get("__getattribute__", ()):
        return True
    if static is not None:
        return any(
            namespaces.states(at, static, name) for name in ("__getattr__", "__getattribute__")
        )
    if table["is_compiled"]:
        return table["has_dict"] or ("__getattribute__" in own and cls.package != "builtins")
    return table["has_dict"] and cls.source is None
