"""The columns of a class that SQLAlchemy maps."""

from __future__ import annotations

from typing import NamedTuple

from refute.libraries import _columns
from refute.semantic import (
    UNKNOWN,
    Call,
    Class,
    ClassDefinition,
    Expression,
    Instance,
    Model,
    Type,
    only,
)

MAKERS = ("Column", "mapped_column")
BY_ANNOTATION = {"builtins.str": "String", "builtins.int": "Integer", "builtins.bool": "Boolean"}
BY_ANNOTATION |= {"datetime.datetime": "DateTime", "datetime.date": "Date"}


class Column(NamedTuple):
    owner: ClassDefinition
    attribute: str
    made: Call | None
    """None if it is only annotated."""


def column(model: Model, cls: Class, name: str) -> Column | None:
    own = next((each for each in model.own_classes(cls) if name in each.names), None)
    if own is None:
        return None
    if name in own.fields and not own.fields[name].value:
        return Column(own, name, None) if own.fields[name].annotation.name == "Mapped" else None
    written = (bound := own.final(name)) and bound.origin
    is_made = isinstance(written, Call) and written.name in MAKERS
    return Column(own, name, written) if is_made and isinstance(written, Call) else None


def held(model: Model, found: Column) -> Type:
    """The column's type decides that, and the annotation only where it chooses the type."""
    made = found.made
    given = [*made.positional, made.argument(-1, "type_")] if made else []
    types = [each for each in given if each and not each.text and each.name != "ForeignKey"]
    if types:
        return _columns.held_by(model, _own_name(types[0]))
    stated = only(annotated(found.owner, found.attribute))
    if type(stated) is not Instance or model.paths_with("type_annotation_map"):
        return UNKNOWN
    return _columns.held_by(model, BY_ANNOTATION.get(stated.cls.qualified, ""))


def annotated(owner: ClassDefinition, name: str) -> Type:
    """What the annotation of an attribute says that a row has there."""
    stated = owner.declared(name)
    outer = only(stated)
    if type(outer) is Instance and outer.cls.name == "Mapped" and outer.args:
        return outer.args[0]
    return stated


def _own_name(kind: Expression) -> str:
    """That of a type of SQLAlchemy's; `db.String` is one too."""
    written = kind.callee if isinstance(kind, Call) else kind
    values = [getattr(each, "cls", None) for each in written.receivers]
    return "" if any(cls and cls.package != "sqlalchemy" for cls in values) else written.name


def names(model: Model, cls: Class) -> list[str]:
    """All that a constraint or a foreign key may call its columns, and a few more."""
    found = []
    for own in model.own_classes(cls):
        calls = [call for scope in own.walk() for call in scope.calls if call.name in MAKERS]
        given = [e for call in calls for e in (*call.positional[:1], *call.keywords.values())]
        found += [*own.names, *(each.text for each in given if each.text)]
    return [name for name in found if not name.startswith("__")]
