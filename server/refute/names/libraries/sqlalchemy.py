"""A mapped class has what it declares, and a column has the operators of some column type."""

from __future__ import annotations

from refute.names.inference import hierarchy, members
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.classes import Class, SourceClass
from refute.names.inference.declarations import last_name
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import (
    UNKNOWN,
    ClassObject,
    Instance,
    LiveFunction,
    Type,
    Value,
    literal,
)
from refute.names.libraries import refusals
from refute.names.libraries.library import Library
from refute.names.libraries.models import constructor_refusal
from refute.names.verdicts import additions
from refute.syntax import terms as t

BASE = "from sqlalchemy.orm import DeclarativeBase\nclass Base(DeclarativeBase): ...\n"
DELEGATE_TO_TYPES = ("ColumnElement", "QueryableAttribute")
COLUMN = ("sqlalchemy.sql.elements", "ColumnClause")
COLUMNS = ("sqlalchemy.sql.base", "ReadOnlyColumnCollection")
MAPPED_COLUMN = ("sqlalchemy.orm.attributes", "InstrumentedAttribute")


def _is(at: Frame, cls: Class, *names: str) -> bool:
    return any(
        each.name in names and each.package == "sqlalchemy" for each in hierarchy.mro(at, cls)
    )


def _own_keywords(at: Frame, cls: Class) -> list[str]:
    methods = members.lookup(at, ClassObject(cls), "__init__")
    entries = [each.entry for each in methods if type(each) is LiveFunction]
    return [name for entry in entries for name, _, _ in entry["parameters"] or ()][1:]


def _for_session(at: Frame, maker: ClassObject, arguments: Arguments) -> Refusal | None:
    if maker.cls.name != "sessionmaker" or "class_" in arguments.keywords or arguments.unpacks:
        return None
    accepted = _own_keywords(at, at.env.live_class("sqlalchemy.orm", "Session"))
    unknown = [name for name in arguments.keywords if accepted and name not in accepted]
    why = "Its keywords go on to each `Session` that it makes, which refuses it."
    return refusals.keyword(at, maker, unknown[0], accepted, why) if unknown else None


def _for_column(at: Frame, column: ClassObject, arguments: Arguments) -> Refusal | None:
    accepted = _own_keywords(at, column.cls) if column.cls.name == "Column" else []
    # Before 2.0 it took all its keywords in `**kwargs`.
    names = arguments.keywords if "nullable" in accepted else ()
    unknown = [name for name in names if name not in accepted and "_" not in name]
    why = "Any other keyword must be named DIALECT_OPTION."
    return refusals.keyword(at, column, unknown[0], accepted, why) if unknown else None


class Sqlalchemy(Library):
    metaclasses = ("DeclarativeAttributeIntercept", "_DynamicAttributesType")

    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        if _is(at, cls, *DELEGATE_TO_TYPES):
            return Openness.DATA
        if base.name != "DeclarativeBase":
            return None
        order = hierarchy.mro(at, cls)
        is_reflected = members.holder_of(at, [c for c in order if not c.package], "__table__")
        is_mixed = _is(at, cls, "DeferredReflection", "MappedAsDataclass")
        return Openness.OPEN if is_reflected or is_mixed else Openness.SPELLED

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        if _is(at, value.cls, *DELEGATE_TO_TYPES):
            survey = at.env.survey("sqlalchemy")
            others = [each for each in additions.imported_surveys(at) if each is not survey]
            # A type from another library, such as a vector, may bring operators of its own.
            return (
                name in survey.members
                or any(
                    each.classes.get(kind) and any(c.has(name) for c in each.classes[kind])
                    for each in others
                    for kind in ("comparator_factory", "Comparator")
                )
                or name.endswith("_distance")
            )
        return name.startswith("_sa_")

    def member(self, at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
        order = hierarchy.mro(at, value.cls)
        holder = members.holder_of(at, order, name)
        if type(value) is Instance and not holder and _is(at, value.cls, "ColumnCollection"):
            return (Instance(at.env.live_class(*COLUMN), False),)
        if type(value) is Instance and name in ("c", "columns") and _is(at, value.cls, "Table"):
            return (Instance(at.env.live_class(*COLUMNS), False),)
        if type(value) is ClassObject and type(holder) is SourceClass:
            unit = holder.scope.unit
            term = unit.terms[unit.final[name]]
            ref = term.value if type(term) is t.Held or type(term) is t.Declared else t.UNKNOWN
            if last_name(unit.terms, ref) in ("Column", "mapped_column"):
                return (Instance(at.env.live_class(*MAPPED_COLUMN)),)
        return None

    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.name != "declarative_base":
            return None
        if arguments.keywords.keys() - {"metadata", "name"} or arguments.unpacks:
            return UNKNOWN
        return (ClassObject(SourceClass.of(at.env.made(BASE, "_").scope.child(0))),)

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is ClassObject and _is(at, callee.cls, "DeclarativeBase"):
            return constructor_refusal(at, callee, arguments, lambda name: False)
        if type(callee) is ClassObject and callee.cls.package:
            return _for_session(at, callee, arguments) or _for_column(at, callee, arguments)
        if type(callee) is not LiveFunction or callee.name != "create_engine":
            return None
        url = literal(arguments.get(0, "url") or UNKNOWN)
        is_extended = not {"plugins", "poolclass", "module"}.isdisjoint(arguments.keywords)
        if not isinstance(url, str) or is_extended or "plugin=" in url:
            return None
        # Only the scheme is sent: the rest may hold a password.
        scheme = url.partition(":")[0]
        found = at.env.oracle.ask("sqlalchemy", "libraries.sqlalchemy.engine_keywords", scheme)
        for name in arguments.keywords if "accepted" in found else ():
            if name not in found["accepted"]:
                why = "Neither the dialect, nor a pool, nor the engine takes it."
                return refusals.keyword(at, callee, name, found["accepted"], why)
        return None


LIBRARY = Sqlalchemy()
