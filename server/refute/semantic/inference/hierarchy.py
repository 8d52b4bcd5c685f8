"""A class's bases, its order of lookup, and its subclasses in the project."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from refute.semantic.inference import type_forms
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame, only
from refute.semantic.inference.values import ANY, ClassObject, Form
from refute.syntax.summary import CLASS
from refute.syntax.terms import last_name
from refute.syntax.word_roles import Role

if TYPE_CHECKING:
    from refute.semantic.inference.files import File

Listed = TypeVar("Listed", bound=Class)
ByBase = dict[Class | str, list[SourceClass]]
"""A file's classes by each base, or by its name where the base is not known."""


@dataclass
class Bases:
    classes: list[ClassObject] = field(default_factory=list)
    forms: set[str] = field(default_factory=set)
    """Such as Protocol and NamedTuple."""
    variables: list[str] = field(default_factory=list)
    has_unknown: bool = False


ON_A_CYCLE = Bases(has_unknown=True)


def home(at: Frame, cls: Class) -> Frame:
    """The frame that keeps what is worked out of `cls`."""
    return at.visit(cls.scope, TRUSTING) if type(cls) is SourceClass else at.env.frame


def bases(at: Frame, cls: SourceClass) -> Bases:
    frame = home(at, cls)
    return frame.remember("bases", ON_A_CYCLE, _bases, frame, cls)


def _bases(frame: Frame, cls: SourceClass) -> Bases:
    found, outer = Bases(), frame.enclosing()
    stated = list(cls.definition.type_parameters)
    for ref in cls.definition.bases:
        options = outer.value(ref)
        if cls.package:
            # A library may offer type checkers one base and the interpreter another.
            options = tuple(option for option in options if option is not ANY)[:1]
        base = only(options)
        if type(base) is ClassObject and base.exact and base.cls is not cls:
            found.classes.append(base)
            found.variables += type_forms.variables(options)
        elif type(base) is Form and base.name in ("Generic", "Protocol"):
            found.forms.add(base.name)
            stated += type_forms.variables(options)
        elif type(base) is Form and base.name in ("NamedTuple", "TypedDict"):
            found.forms.add(base.name)
            builtin = "tuple" if base.name == "NamedTuple" else "dict"
            found.classes.append(ClassObject(frame.env.live_class("builtins", builtin)))
        else:
            found.has_unknown = True
    found.variables = list(dict.fromkeys(stated or found.variables))
    if not found.classes and cls.qualified != "builtins.object":
        found.classes.append(ClassObject(frame.env.live_class("builtins", "object")))
    return found


def mro(at: Frame, cls: Class) -> list[Class]:
    """The project's classes and live ones; it lacks `object` if some base is not known."""
    if cls.package:
        live = cls.live
        return live.mro if live else []  # type: ignore[return-value]
    frame = home(at, cls)
    return frame.remember("mro", [cls], _mro, frame, cls)


def _mro(frame: Frame, cls: SourceClass) -> list[Class]:
    found = bases(frame, cls)
    lines = [mro(frame, base.cls) for base in found.classes]
    order: list[Class] = [cls, *_merged(lines)]
    if found.has_unknown or not all(map(is_complete, lines)):
        return [each for each in order if each.qualified != "builtins.object"]
    return order


def is_complete(order: list[Class]) -> bool:
    return bool(order) and order[-1].qualified == "builtins.object"


def static_mro(at: Frame, cls: Class) -> list[SourceClass]:
    """The order as stubs and source state it, with bases that exist only for type checkers."""
    static = cls.static
    if static is None:
        below = [each.static for each in mro(at, cls)[1:]]
        return _merged([static_mro(at, each) for each in below if each])
    frame = home(at, static)
    return frame.remember("static mro", [static], _static_mro, frame, static)


def _static_mro(frame: Frame, cls: SourceClass) -> list[SourceClass]:
    found = bases(frame, cls)
    lines = [static_mro(frame, base.cls) for base in found.classes]
    if "NamedTuple" in found.forms and (stub := type_forms.typing_class(frame, "NamedTuple")):
        lines.insert(0, [stub])
    return [cls, *(each for each in _merged(lines) if each is not cls)]


def _merged(lines: list[list[Listed]]) -> list[Listed]:
    """C3 linearisation. Stubs may contradict it, and then the first head goes first."""
    if len(lines) == 1:
        return lines[0]
    order = []
    while lines := [line for line in lines if line]:
        heads = [line[0] for line in lines]
        head = next((h for h in heads if not any(h in line[1:] for line in lines)), heads[0])
        order.append(head)
        lines = [[each for each in line if each is not head] for line in lines]
    return order


def derives(at: Frame, cls: Class, base: Class) -> bool:
    if cls is base or cls.qualified == base.qualified != "" != cls.package:
        return True
    if not base.package:
        return not cls.package and base in mro(at, cls)
    if type(base) is LiveClass and base in mro(at, cls):
        return True
    return base.static in static_mro(at, cls) or (not base.static and base.live in mro(at, cls))


def inherits(at: Frame, cls: Class, *qualified: str) -> bool:
    return any(each.qualified in qualified for each in mro(at, cls))


def has_form(at: Frame, cls: Class, form: str) -> bool:
    """For NamedTuple and TypedDict."""
    builtin = "builtins.tuple" if form == "NamedTuple" else "builtins.dict"
    if (order := mro(at, cls)) and not any(each.qualified == builtin for each in order):
        return False
    return any(form in bases(at, each).forms for each in static_mro(at, cls))


def classes_in(at: Frame, file: File) -> list[SourceClass]:
    return [SourceClass.of(scope) for scope in at.read_uses(file, CLASS).classes()]


def subclasses(at: Frame, cls: SourceClass) -> list[SourceClass]:
    """All that derive from one of the project's classes."""
    found = {cls: None}
    pending = [cls]
    for known in pending:
        frame = at.visit(known.scope, SEARCHING)
        below: list[SourceClass] = frame.remember(
            "subclasses", [], _direct_subclasses, frame, known
        )
        pending += [each for each in below if each not in found]
        found |= dict.fromkeys(below)
    return pending[1:]


def _direct_subclasses(at: Frame, cls: SourceClass) -> list[SourceClass]:
    found = []
    for file in dict.fromkeys([at.file, *at.file.world.mentioning(at, cls.name, Role.BASE)]):
        frame = at.visit(file.scope, SEARCHING)
        by_base: ByBase = frame.remember("by base", {}, _by_base, frame)
        found += [*by_base.get(cls, ()), *by_base.get(cls.name, ())]
    return [each for each in dict.fromkeys(found) if each is not cls]


def _by_base(at: Frame) -> ByBase:
    found: ByBase = {}
    for cls in classes_in(at, at.file):
        outer = home(at, cls).enclosing()
        for ref in cls.definition.bases:
            for option in outer.value(ref):
                base = option.cls if type(option) is ClassObject else last_name(outer.terms, ref)
                found.setdefault(base, []).append(cls)
    return found
