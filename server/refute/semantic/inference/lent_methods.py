"""What a method's first parameter may be, other than an instance of its own class."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.inference import hierarchy, namespaces
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame, only
from refute.semantic.inference.values import (
    NEVER,
    REPLACED,
    ClassObject,
    Function,
    Instance,
    Type,
    Value,
    join,
    known,
)
from refute.syntax import terms as t

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope


def other_receivers(at: Frame) -> Type:
    frame = at.visit(at.scope, SEARCHING)
    return frame.remember("other receivers", NEVER, _other_receivers, frame)


def _other_receivers(at: Frame) -> Type:
    method, owner = at.scope, at.scope.parent
    assert owner
    cls, home = SourceClass.of(owner), at.visit(owner, TRUSTING)
    if _is_plain_function(home, method.body.definition):
        return REPLACED
    makers = [each for ref in method.function.decorators for each in home.value(ref)]
    if any(_makes_receiver(at, each) for each in makers):
        return REPLACED
    if any(_binds_class(at, each) for each in makers):
        return (ClassObject(cls, False, is_self=True),)
    found = join(_borrowers(at, cls, method.function.name))
    return tuple(v for v in found if type(v) is not Instance or not _is_kin(at, v, cls))


def _is_kin(at: Frame, value: Instance, cls: SourceClass) -> bool:
    return hierarchy.derives(at, value.cls, cls) or hierarchy.derives(at, cls, value.cls)


def _is_plain_function(home: Frame, method: t.Ref) -> bool:
    """Whether its class's own body calls it, decorates with it, or makes it a static method."""
    for term in home.terms:
        if isinstance(term, t.FunctionDef | t.ClassDef) and method in term.decorators:
            return True
        if type(term) is t.Call and method in (term.callee, *term.arguments[:1]):
            maker = t.last_name(home.terms, term.callee)
            if term.callee == method or maker in ("staticmethod", "classmethod"):
                return True
    return False


def _makes_receiver(at: Frame, decorator: Value) -> bool:
    """Whether its wrapper calls the method with an object that it has made itself."""
    if type(decorator) is not Function or decorator.scope.file.is_library:
        return False
    parameters = decorator.definition.parameters[bool(decorator.receiver) :]
    for scope in decorator.scope.walk() if parameters else ():
        terms = at.visit(scope, TRUSTING).terms
        calls = [term for term in terms if type(term) is t.Call and term.arguments]
        firsts = [c.arguments[0] for c in calls if terms[c.callee][:1] == (parameters[0].name,)]
        made = [x.value if type(x := terms[ref]) is t.Held else ref for ref in firsts]
        if any(type(terms[ref]) is t.Call for ref in made):
            return True
    return False


def _binds_class(at: Frame, decorator: Value) -> bool:
    """Whether it is a descriptor that calls what it wraps with the class."""
    order = hierarchy.mro(at, decorator.cls) if type(decorator) is ClassObject else []
    if any(each.qualified == "builtins.classmethod" for each in order):
        return True
    holder = namespaces.holder_of(at, order, "__get__")
    if type(holder) is not SourceClass:
        return False
    getter = only(hierarchy.home(at, holder).value(holder.scope.unit.final["__get__"]))
    terms = at.visit(getter.scope, TRUSTING).terms if type(getter) is Function else []
    firsts = [ref for term in terms if type(term) is t.Call for ref in term.arguments[:1]]
    given = [terms[each] for ref in firsts for each in t.sources(terms, ref)]
    return any(type(term) is t.Argument and term.position == 2 for term in given)


def _borrowers(at: Frame, cls: SourceClass, name: str) -> Iterator[Type]:
    """The classes whose bodies take `Class.method`, and the objects that it is called with."""
    world = at.file.world
    pattern = rf"\b{cls.name}\.(?:{name}\b|__dict__\W+{name}\b)"
    paths = world.index.matches(at.node, cls.name, pattern) if world.index else frozenset()
    for file in world.read(at, paths, name):
        for scope in file.scope.walk(name) if at.file.is_test or not file.is_test else ():
            frame = at.visit(scope, TRUSTING)
            taken = {ref for ref in range(len(frame.terms)) if _takes(frame, ref, cls, name)}
            if taken and _keeps(scope, taken):
                yield (Instance(SourceClass.of(scope), False),)
            for term in frame.terms if taken else ():
                if type(term) is t.Call and term.callee in taken:
                    yield known(frame.values(term.arguments[:1]))


def _takes(frame: Frame, ref: t.Ref, cls: SourceClass, name: str) -> bool:
    match frame.terms[ref]:
        case t.Attribute(owner, taken) if taken == name:
            pass
        case t.Index(table, key) if frame.terms[key] == (name, "str"):
            owner = space.owner if type(space := frame.terms[table]) is t.Namespace else t.UNKNOWN
        case _:
            return False
    return any(type(each) is ClassObject and each.cls is cls for each in frame.value(owner))


def _keeps(scope: Scope, refs: set[t.Ref]) -> bool:
    return scope.is_class and not refs.isdisjoint(scope.unit.final.values())
