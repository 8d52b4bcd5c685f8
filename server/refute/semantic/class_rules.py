"""What a class forbids: making an instance while it is abstract, and assigning some attributes."""

from __future__ import annotations

from itertools import takewhile

from refute.semantic import mentions
from refute.semantic.annotated_mocks import may_be_mock
from refute.semantic.inference import (
    class_making,
    constructors,
    hierarchy,
    namespaces,
    openness,
    outside_stores,
    overrides,
    record_classes,
)
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Instance, Value
from refute.syntax import terms as t
from refute.syntax.terms import last_name

ABSTRACT = {"abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"}


def is_protocol(at: Frame, cls: Class) -> bool:
    """Whether it is one of the project's, without a constructor that would let it be made."""
    if type(cls) is not SourceClass or cls.package or cls.definition.decorators:
        return False
    if "Protocol" not in hierarchy.bases(at, cls).forms:
        return False
    order = hierarchy.mro(at, cls)
    return hierarchy.is_complete(order) and not namespaces.holder_of(at, order[:-1], "__init__")


def unimplemented(at: Frame, cls: Class) -> list[str]:
    """The abstract methods that keep it from being made."""
    frame = hierarchy.home(at, cls)
    found: list[str] = frame.remember(("abstract", cls), [], _unimplemented, frame, cls)
    # Tests empty that set in order to make an instance.
    is_lifted = bool(found) and at.is_sceptical
    lifting = mentions.matches(at, "__abstractmethods__", cls.name) if is_lifted else []
    paths = at.file.world.mentions(at, "__abstractmethods__") if lifting else frozenset()
    return [] if any(file.path in paths for file in lifting) else found


def _unimplemented(at: Frame, cls: Class) -> list[str]:
    order = hierarchy.mro(at, cls)
    abstract = {each: _declared_abstract(at, each) for each in order}
    names = sorted(set[str]().union(*abstract.values()))
    if not names or not hierarchy.is_complete(order) or openness.made_openness(at, cls):
        return []
    # Only `object.__new__` refuses an abstract class.
    if namespaces.holder_of(at, order, "__new__") is not order[-1]:
        return []
    if constructors.intercepts_calls(at, cls):
        return []
    own = [each for each in order if type(each) is SourceClass]
    if any(each.definition.decorators for each in own):
        names = [name for name in names if name[:2] != "__"]  # as `dataclass` writes `__eq__`
    names = [n for n in names if not any(n in each.scope.unit.elsewhere for each in own)]
    return [n for n in names if n in abstract.get(namespaces.holder_of(at, order, n) or cls, ())]


def _declared_abstract(at: Frame, cls: Class) -> set[str]:
    if type(cls) is LiveClass:
        return set(cls.table["abstract"])
    assert type(cls) is SourceClass
    frame = hierarchy.home(at, cls)
    found = {name for name in cls.scope.unit.final if _decorators(frame, name) & ABSTRACT}
    metaclass = class_making.metaclass(at, cls) if found else None
    return found if metaclass and hierarchy.inherits(at, metaclass, "abc.ABCMeta") else set()


def _decorators(frame: Frame, name: str) -> set[str]:
    """Those of the function that a class's body ends with under this name."""
    term = frame.terms[frame.scope.unit.final.get(name, t.UNKNOWN)]
    function = frame.terms[term.definition] if type(term) is t.Decorated else None
    refs = function.decorators if type(function) is t.FunctionDef else ()
    return {last_name(frame.terms, ref) for ref in refs}


def read_only(at: Frame, value: Value, name: str) -> str:
    """What the attribute is, if it cannot be assigned; on a second look, in any subclass either."""
    if type(value) is not Instance or value.proxy or not (found := _read_only(at, value.cls, name)):
        return ""
    if not at.is_sceptical:
        return found
    if (
        may_be_mock(at, value)
        or outside_stores.is_patched(at, name)
        or _is_replaced(at, value, name)
    ):
        return ""
    if value.exact:
        return found
    is_own = not value.cls.package
    below = overrides.project_subclasses(at, value.cls, name)
    in_library = [] if is_own else overrides.library_subclasses(at, value.cls, name)
    is_open = in_library != [] or outside_stores.is_abstract(at, value.cls)
    is_open = is_open or bool(unimplemented(at, value.cls) and not below)
    return "" if is_open or not all(_read_only(at, each, name) for each in below) else found


def _is_replaced(at: Frame, value: Instance, name: str) -> bool:
    """Whether code assigns the attribute of a class, as in `type(x).name = PropertyMock()`."""
    stores = outside_stores.stores(at, name)
    owners = [each for frame, store in stores for each in frame.value(store.receiver)]
    return any(type(each) is not Instance and hasattr(each, "cls") for each in owners)


def _read_only(at: Frame, cls: Class, name: str) -> str:
    order = hierarchy.mro(at, cls)
    found = _frozen(at, order, name) or _without_setter(at, order, name)
    if not found or not hierarchy.is_complete(order) or openness.made_openness(at, cls):
        return ""
    own = takewhile(lambda each: not namespaces.holder_of(at, [each], name), order)
    if any(name in (record_classes.slots(at, c) or ()) for c in own if type(c) is SourceClass):
        return ""  # a slot hides the property of a base
    setter = namespaces.holder_of(at, order, "__setattr__")
    return found if type(setter) is LiveClass and setter.table["is_compiled"] else ""


def _frozen(at: Frame, order: list[Class], name: str) -> str:
    for cls in order:
        record = record_classes.record_of(at, cls) if type(cls) is SourceClass else None
        if record and type(cls) is SourceClass and name in cls.scope.unit.fields:
            if "NamedTuple" in hierarchy.bases(at, cls).forms:
                return "a field of a named tuple"
            if record[1].get("frozen") is True:
                return "a field of a frozen class"
    return ""


def _without_setter(at: Frame, order: list[Class], name: str) -> str:
    holder = source = namespaces.holder_of(at, order, name)
    if type(holder) is LiveClass:
        entry = holder.table["members"][name]
        if holder.table["is_compiled"] and at.env.installed.is_standard(holder.package):
            source = holder.static if entry["kind"] == "descriptor" else None
        else:
            source = holder.source if entry.get("path") == ["builtins", "property"] else None
    if type(source) is not SourceClass:
        return ""
    frame = hierarchy.home(at, source)
    if _decorators(frame, name) != {"property"} or len(source.scope.unit.bound[name]) > 1:
        return ""
    functions = [each for each in frame.terms if type(each) is t.FunctionDef]
    accessors = [frame.terms[ref] for each in functions for ref in each.decorators]
    written = (name, outside_stores.spelling(name))
    setters = [each for each in accessors if type(each) is t.Attribute and each.name == "setter"]
    if any(last_name(frame.terms, each.receiver) in written for each in setters):
        return ""
    [decorator] = next((e.decorators for e in functions if e.name in written), ())[:1] or [0]
    is_builtin = (
        source.package or class_making.decorator_name(frame, decorator) == "builtins.property"
    )
    return "a property without a setter" if is_builtin else ""
