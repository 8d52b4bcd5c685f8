"""Whether code that makes classes at run time may combine one with what it lacks."""

from __future__ import annotations

from collections.abc import Iterator

from refute.semantic import mentions
from refute.semantic.attributes.presence import presence
from refute.semantic.inference import hierarchy, namespaces, outside_stores
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import ANY, UNKNOWN, ClassObject, Instance, Type, Value, join
from refute.syntax import terms as t
from refute.syntax.word_roles import Role

# How many positional arguments show that the call makes a class. The second is its bases.
MAKERS = {"type": (3,), "new_class": (2, 3, 4)}
KEPT = (t.Attribute, t.Assigned)


def may_have(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether a subclass that no class statement names it for may have the attribute."""
    for file in at.file.world.mentioning(at, cls.name, Role.MAKER):
        for bases, are_members_computed in _made_in(at, file):
            classes = [each.cls for each in bases if type(each) is ClassObject]
            if are_members_computed and any(_may_be(at, each, cls) for each in bases):
                return True
            if cls in classes and (
                ANY in bases or any(presence(at, Instance(each), name) for each in classes)
            ):
                return True
            if (ANY in bases or cls in classes) and mentions.is_named_in(at, file, name):
                return True
    own = [each for each in hierarchy.mro(at, cls) if type(each) is SourceClass]
    below = (made for each in own for made in hierarchy.subclasses(at, each))
    return any(_may_join(at, made, cls, name) for made in below)


def _may_join(at: Frame, made: SourceClass, cls: SourceClass, name: str) -> bool:
    """Whether a class statement has a base that varies and may be `cls`, and the attribute."""
    if not hierarchy.bases(at, made).has_unknown:
        return False
    bases = hierarchy.home(at, made).enclosing().values(made.definition.bases)
    varying = [each.cls for each in bases if type(each) is ClassObject and not each.exact]
    has_it = ANY in bases or namespaces.holder_of(at, hierarchy.mro(at, made), name) is not None
    return has_it and any(hierarchy.derives(at, cls, each) for each in varying)


def may_be_handed_over(at: Frame, cls: SourceClass) -> bool:
    """Whether it is plain and an argument, and code near it makes classes of any bases."""
    if any(each.package not in ("", "abc") for each in hierarchy.mro(at, cls)[:-1]):
        return False
    if not mentions.matches(at, cls.name, rf"(?<!class )\b\w+\([^()]*\b{cls.name}\s*[,)]"):
        return False
    files = (file for word in MAKERS for file in at.file.world.mentioning(at, word, Role.MAKER))
    near = (file for file in files if outside_stores.may_meet(at, file, cls.scope.file))
    return any(ANY in bases for file in near for bases, _ in _made_in(at, file))


def _may_be(at: Frame, base: Value, cls: SourceClass) -> bool:
    if type(base) is not ClassObject:
        return False
    return base.cls is cls or (not base.exact and hierarchy.derives(at, cls, base.cls))


def _made_in(at: Frame, file: File) -> Iterator[tuple[Type, bool]]:
    """The bases of each class that a call makes, and whether an attribute holds its members."""
    for maker, counts in MAKERS.items():
        for scope, site in at.read_uses(file, maker).calls(maker):
            frame = at.visit(scope, TRUSTING)
            given = t.operands(frame.terms[site.term])[1:]
            if len(given) in counts:
                listed = only(frame.value(given[1]))
                items = listed.items if type(listed) is Instance else None
                is_computed = maker == "type" and isinstance(frame.terms[given[2]], KEPT)
                yield join(items) if items else UNKNOWN, is_computed
