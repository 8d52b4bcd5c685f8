"""What subclasses, in the project or in a library, make of an attribute."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from refute.semantic.inference import (
    aliasing,
    class_lookup,
    hierarchy,
    live_values,
    namespaces,
    outside_stores,
)
from refute.semantic.inference.arguments import Arguments
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.files import Scope
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    REPLACED,
    WIDEST_UNION,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Super,
    Type,
    Value,
    join,
    known,
    replacing,
)
from refute.syntax import terms as t
from refute.syntax.word_roles import Role

MOST_LIBRARY_SUBCLASSES, LONGEST_HANDING = 40, 3
GIVE_ITEMS = ("__iter__", "__next__", "__getitem__", "items", "keys", "values")


def overriding(at: Frame, value: Instance | ClassObject, name: str) -> Type:
    """The attribute as subclasses have it."""
    if value.exact or (name in GIVE_ITEMS and _states_items(at, value)):
        return NEVER
    own = _overriders(at, value.cls, name)
    # Each override would be followed in turn, which deep in a chain of calls has no end.
    if len(own) > WIDEST_UNION or (own and at.depth > 1):
        return REPLACED
    trusting = at.in_mode(TRUSTING)
    others = [replace(value, cls=cls, args=(), is_self=False) for cls in own]
    found = [class_lookup.lookup(trusting, other, name) for other in others]
    if value.cls.package not in ("", "builtins") and not outside_stores.is_abstract(at, value.cls):
        below = library_subclasses(at, value.cls, name)
        if below is None:
            return REPLACED
        for cls in (c for c in below if namespaces.holder_of(at, hierarchy.mro(at, c), name)):
            other = replace(value, cls=cls, args=(), is_self=False)
            found.append(
                tuple(map(_as_override, known(class_lookup.lookup(trusting, other, name))))
            )
    united = join(found)
    return REPLACED if ANY in united or len(united) == WIDEST_UNION else united


def handed_back(at: Frame, method: LiveFunction, steps: int = LONGEST_HANDING) -> Type:
    """What the project's overrides give that a library's method calls and returns in its turn.

    The library's annotation knows nothing of those.
    """
    receiver = method.receiver
    if type(receiver) is not Instance or receiver.cls.package or "code" not in method.entry:
        return NEVER
    code, found = live_values.code_of(at, method.entry), []
    for name in _returned_calls(code) if code and steps else ():
        for each in class_lookup.lookup(at, receiver, name):
            if type(each) is LiveFunction:
                found.append(handed_back(at, each, steps - 1))
            elif type(each) is Function and not each.scope.file.is_library:
                found.append(replacing(at.result(each, Arguments(spreads=True, unpacks=True))))
    return join(found)


def _returned_calls(method: Scope) -> Iterator[str]:
    """The methods of its own receiver whose result it returns."""
    unit, owner = method.unit, method.parent
    for ref, term in enumerate(unit.terms):
        call = unit.terms[term.value] if type(term) is t.Awaited else term
        callee = unit.terms[call.callee] if type(call) is t.Call else None
        if type(callee) is not t.Attribute or owner is None:
            continue
        is_own = namespaces.is_receiver(method, callee.receiver, owner)
        if is_own and not aliasing.aliases(unit, {ref}).isdisjoint(unit.returns):
            yield callee.name


def _states_items(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether it is like `Iterable[Row]`, whose items are rows whichever class gives them."""
    return bool(value.args) and at.env.installed.is_standard(value.cls.package)


def _overriders(at: Frame, cls: Class, name: str) -> list[SourceClass]:
    """One of the project's subclasses for each other meaning that they give to `name`."""

    def search(frame: Frame) -> list[SourceClass]:
        found: dict[tuple[Class, ...], SourceClass] = {}
        inherited = set(hierarchy.mro(frame, cls))
        for each in project_subclasses(frame, cls, name):
            order = hierarchy.mro(frame, each)
            added = tuple(c for c in order if c not in inherited and _defines(frame, c, name))
            if added or not hierarchy.is_complete(order):
                found.setdefault(added, each)
        return list(found.values())

    is_own = type(cls) is SourceClass and not cls.scope.file.is_library
    scope = cls.scope if type(cls) is SourceClass and is_own else at.file.scope
    frame = at.visit(scope, SEARCHING)
    return frame.remember(("overriders", cls, name), [], search, frame)


def _defines(at: Frame, cls: Class, name: str) -> bool:
    if type(cls) is not SourceClass:
        return namespaces.holder_of(at, [cls], name) is not None
    return namespaces.states(at, cls, name) or bool(namespaces.self_stores(at, cls, name))


def _as_override(value: Value) -> Value:
    return replace(value, overrides=True) if type(value) is LiveFunction else value


def project_subclasses(at: Frame, cls: Class, name: str) -> list[SourceClass]:
    """At least those that have a bearing on the attribute `name`."""
    if type(cls) is SourceClass and not cls.package:
        return hierarchy.subclasses(at, cls)
    found = [each for word in (name, "__getattr__") for each in classes_having(at, word)]
    return [each for each in dict.fromkeys(found) if hierarchy.derives(at, each, cls)]


def classes_having(at: Frame, name: str) -> list[SourceClass]:
    """The project's classes that define the attribute, and those that derive from them."""
    return at.file.world.search(at, _having, name)


def _having(at: Frame, name: str) -> list[SourceClass]:
    world, word, found = at.file.world, outside_stores.spelling(name), []
    paths = world.mentions(at, word, Role.BARE) | world.mentions(at, word, Role.STORED)
    for file in world.read(at, paths & world.mentions(at, "class"), word):
        for cls in hierarchy.classes_in(at, file):
            unit = cls.scope.unit
            if name in unit.bound or name in unit.fields or name in cls.scope.body.stored:
                found += [cls, *hierarchy.subclasses(at, cls)]
    return list(dict.fromkeys(found))


def library_subclasses(at: Frame, cls: Class, name: str = "") -> list[Class] | None:
    """Those in its own distribution, or just those that define `name`; None if too many."""
    survey = at.env.survey(cls.package)
    listed = [each for each in survey.subclasses(cls.name) if not name or each.has(name)]
    if len(listed) > MOST_LIBRARY_SUBCLASSES:
        return None
    found = [at.env.live_class(each.module, each.name).live for each in listed]
    # A stub may give a class a base that it only imitates.
    is_real = cls.live is not None and cls.live.table["is_compiled"]
    below = [each for each in dict.fromkeys(found) if each and hierarchy.derives(at, each, cls)]
    return [each for each in below if not is_real or cls.live in each.mro]


def cooperating(at: Frame, value: Super, name: str) -> Type:
    """What `super()` finds in subclasses that put other classes after this one."""
    found = []
    for cls in mixed_in(at, value):
        found.append(class_lookup.lookup(at, replace(value.receiver, cls=cls), name, value.after))
    return join(found)


def mixed_in(at: Frame, value: Super) -> list[SourceClass]:
    cls = value.after
    if type(cls) is not SourceClass or cls.package or value.receiver.exact:
        return []
    own = namespaces.after(hierarchy.mro(at, cls), cls)
    below = hierarchy.subclasses(at, cls)
    return [each for each in below if namespaces.after(hierarchy.mro(at, each), cls) != own]
