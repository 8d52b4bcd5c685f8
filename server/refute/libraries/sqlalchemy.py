"""A mapped class has what it declares, and a column has the operators of some column type."""

from __future__ import annotations

from refute.finding import Kind
from refute.libraries import _selects, _tables
from refute.libraries._mappers import is_added_by_mapper, related_rows
from refute.libraries.flask_sqlalchemy import BASE as FLASK_BASE
from refute.libraries.flask_sqlalchemy import OR_404
from refute.semantic import (
    ANY,
    HELD,
    UNKNOWN,
    Answer,
    Arguments,
    Call,
    Class,
    ClassObject,
    Instance,
    Library,
    LiveFunction,
    Model,
    Openness,
    Refusal,
    SourceClass,
    Type,
    Value,
    literal,
)

BASE = "from sqlalchemy.orm import DeclarativeBase\nclass Base(DeclarativeBase): ...\n"
DELEGATE_TO_TYPES = ("ColumnElement", "QueryableAttribute")
COLUMN = ("sqlalchemy.sql.elements", "ColumnClause")
COLUMNS = ("sqlalchemy.sql.base", "ReadOnlyColumnCollection")
QUERY, FLASK_QUERY = ("sqlalchemy.orm.query", "Query"), ("flask_sqlalchemy.query", "Query")
MAPPED_COLUMN = ("sqlalchemy.orm.attributes", "InstrumentedAttribute")


def _is(model: Model, cls: Class, *names: str) -> bool:
    return any(each.name in names and each.package == "sqlalchemy" for each in model.mro(cls))


def _own_keywords(model: Model, cls: Class) -> list[str]:
    methods = model.plain_attribute(ClassObject(cls), "__init__")
    entries = [each.entry for each in methods if type(each) is LiveFunction]
    return [name for entry in entries for name, _, _ in entry["parameters"] or ()][1:]


def _for_session(model: Model, maker: ClassObject, arguments: Arguments) -> Refusal | None:
    if maker.cls.name != "sessionmaker" or "class_" in arguments.keywords or arguments.unpacks:
        return None
    accepted = _own_keywords(model, model.library_class("sqlalchemy.orm", "Session"))
    unknown = [name for name in arguments.keywords if accepted and name not in accepted]
    why = "Its keywords go on to each `Session` that it makes, which refuses it."
    return model.refuse_keyword(maker, unknown[0], accepted, why) if unknown else None


def _for_column(model: Model, column: ClassObject, arguments: Arguments) -> Refusal | None:
    accepted = _own_keywords(model, column.cls) if column.cls.name == "Column" else []
    # Before 2.0 it took all its keywords in `**kwargs`.
    names = arguments.keywords if "nullable" in accepted else ()
    unknown = [name for name in names if name not in accepted and "_" not in name]
    why = "Any other keyword must be named DIALECT_OPTION."
    return model.refuse_keyword(column, unknown[0], accepted, why) if unknown else None


def _for_mapped(model: Model, callee: ClassObject, arguments: Arguments) -> Answer | None:
    if callee.cls.package or not callee.exact:
        return None
    own = model.own_classes(callee.cls)
    if model.class_openness(callee.cls) is Openness.OPEN or any(c.final("__init__") for c in own):
        return None
    fields = [name for cls in own for name in cls.names]
    for name in arguments.keywords:
        if why := model.read_only(Instance(callee.cls), name):
            problem = f"cannot set `{name}`: it is {why}"
            called = callee.cls.name
            return Refusal(
                Kind.KWARG, problem, name, callee=called, is_own=True, is_type_error=False
            )
        if name in fields or model.holder(callee.cls, name):
            continue
        if is_added_by_mapper(model, callee.cls, name) or model.is_assigned(callee, name):
            return None
        problem = f"has no field `{name}` to take as a keyword"
        return Refusal(Kind.KWARG, problem, name, accepted=fields, callee=callee.cls.name)
    return HELD


class Sqlalchemy(Library):
    knows_reflection = True
    metaclasses = ("DeclarativeAttributeIntercept", "_DynamicAttributesType")

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        if _is(model, cls, *DELEGATE_TO_TYPES):
            return Openness.DATA
        if base.name != "DeclarativeBase":
            return None
        is_reflected = any(each.final("__table__") for each in model.own_classes(cls))
        is_mixed = _is(model, cls, "DeferredReflection", "MappedAsDataclass")
        return Openness.OPEN if is_reflected or is_mixed else Openness.CLOSED

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        if _is(model, value.cls, *DELEGATE_TO_TYPES):
            survey = model.survey("sqlalchemy")
            others = [each for each in model.imported_surveys() if each is not survey]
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
        is_mapped = _is(model, value.cls, "DeclarativeBase")
        return name.startswith("_sa_") or (is_mapped and is_added_by_mapper(model, value.cls, name))

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        holder = model.holder(value.cls, name)
        if type(value) is Instance and not holder and _is(model, value.cls, "ColumnCollection"):
            return (Instance(model.library_class(*COLUMN), False),)
        if type(value) is Instance and name in ("c", "columns") and _is(model, value.cls, "Table"):
            return (Instance(model.library_class(*COLUMNS), False),)
        if (
            type(value) is ClassObject
            and name == "query"
            and holder is model.made_class(FLASK_BASE)
        ):
            rows, paging = (Instance(value.cls, False),), model.library_class(*FLASK_QUERY)
            return (Instance(model.library_class(*QUERY), False, (rows,), proxy=paging),)
        if type(value) is Instance and value.proxy and name.endswith("_or_404"):
            rows_of = Instance(model.made_class(OR_404), True, value.args)
            return model.plain_attribute(rows_of, name) or None
        own = model.own_classes(holder)[0] if type(holder) is SourceClass else None
        written = (bound := own and own.final(name)) and bound.origin
        if own and isinstance(written, Call) and written.name == "relationship":
            return related_rows(written, own) if type(value) is Instance else None
        is_mapped = _is(model, value.cls, "DeclarativeBase")
        if is_mapped and (column := _tables.column(model, value.cls, name)):
            mapped = (Instance(model.library_class(*MAPPED_COLUMN)),)
            return mapped if type(value) is ClassObject else _tables.held(model, column)
        if holder is None and is_mapped:
            return model.plain_attribute(value, name) or UNKNOWN  # such as a backref
        return None

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is ClassObject and callee.cls.name == "sessionmaker":
            # Its annotations do not allow the `AsyncSession` that many pass.
            given = arguments.keywords.get("class_", tuple)()
            made = tuple(Instance(v.cls) if type(v) is ClassObject else ANY for v in given)
            return (Instance(callee.cls, True, (made,)),) if made else None
        if type(callee) is Instance and callee.cls.name == "sessionmaker" and not callee.args:
            return UNKNOWN
        if type(callee) is not LiveFunction:
            return None
        if callee.name != "declarative_base":
            return _selects.result(model, callee, arguments)
        if arguments.keywords.keys() - {"metadata", "name"} or arguments.unpacks:
            return UNKNOWN
        return (ClassObject(model.made_class(BASE)),)

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is ClassObject and _is(model, callee.cls, "DeclarativeBase"):
            return _for_mapped(model, callee, arguments)
        if type(callee) is ClassObject and callee.cls.package:
            return _for_session(model, callee, arguments) or _for_column(model, callee, arguments)
        if type(callee) is not LiveFunction or callee.name != "create_engine":
            return None
        url = literal(arguments.get(0, "url") or UNKNOWN)
        is_extended = not {"plugins", "poolclass", "module"}.isdisjoint(arguments.keywords)
        if not isinstance(url, str) or is_extended or "plugin=" in url:
            return None
        # Only the scheme is sent: the rest may hold a password.
        scheme = url.partition(":")[0]
        found = model.ask("sqlalchemy", "libraries.sqlalchemy.engine_keywords", scheme)
        for name in arguments.keywords if "accepted" in found else ():
            if name not in found["accepted"]:
                why = "Neither the dialect, nor a pool, nor the engine takes it."
                return model.refuse_keyword(callee, name, found["accepted"], why)
        return None


LIBRARY = Sqlalchemy()
