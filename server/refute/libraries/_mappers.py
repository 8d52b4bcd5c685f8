"""The classes that SQLAlchemy maps, by itself or through SQLModel."""

from __future__ import annotations

from refute.libraries import _tables
from refute.semantic import (
    ANY,
    UNKNOWN,
    Attribute,
    Call,
    Class,
    ClassDefinition,
    ClassObject,
    Display,
    Expression,
    Instance,
    LiveFunction,
    Model,
    Type,
    only,
)

BASES = ("sqlalchemy.orm.decl_api.DeclarativeBase", "sqlmodel.main.SQLModel")
OWN_OPTIONS = {"__tablename__", "__table_args__", "__abstract__", "__allow_unmapped__"}
OWN_OPTIONS |= {"__bind_key__", "__mapper_args__", "__doc__", "__hash__", "__slots__"}
STARTS = ("select", "query", "update", "delete", "insert")
ADD_ENTITY = ("join", "outerjoin", "select_from", "join_from", "outerjoin_from")
KEEP_ENTITIES = {"where", "filter", "filter_by", "order_by", "limit", "offset", "options", "having"}
KEEP_ENTITIES |= {"group_by", "distinct", "with_for_update", "execution_options", "params", "slice"}
DEEPEST = 40


def is_mapped(model: Model, cls: Class) -> bool:
    return not cls.package and model.inherits(cls, *BASES)


def is_added_by_mapper(model: Model, cls: Class, name: str) -> bool:
    """Whether a backref, a reflected table or an option may give a mapped class the name."""
    if not model.own_classes(cls) or not model.own_classes(cls)[0].model.is_indexed:
        return True
    for own in model.own_classes(cls):
        if "autoload_with" in own.constants or "column_prefix" in own.constants:
            return True
        # Another library may act on an option of its own.
        options = {each for each in own.bindings if each.startswith("__") and not own.child(each)}
        if ("__mapper_args__" in options and name in own.constants) or options - OWN_OPTIONS:
            return True
    for module in model.modules_with("backref") + model.modules_with("add_property"):
        calls = [call for scope in module.walk() for call in scope.calls]
        if any(each.may_spell(name) for call in calls for each in _added_names(call)):
            return True
    return False


def _added_names(call: Call) -> list[Expression]:
    if call.name in ("backref", "add_property"):
        return call.positional[:1] or list(filter(None, [call.keywords.get("name")]))
    given = list(filter(None, [call.keywords.get("backref")]))
    for options in call.keywords.values():
        if isinstance(options, Display):
            given += [value for key, value in options.entries if key.text == "backref"]
    given = [
        each.items[0] if isinstance(each, Display) and each.kind == "tuple" else each
        for each in given
    ]
    return [each for each in given if each.origin.name != "backref" and each.literal is not None]


def entities(statement: Expression, depth: int = DEEPEST) -> Type | None:
    """The classes that a statement selects from or joins; None unless all are seen."""
    written = statement.origin
    if options := written.options:
        found = [entities(each, depth // 2) if depth else None for each in options]
        return None if None in found else tuple(v for each in found for v in each or ())
    if isinstance(written, Attribute) and written.name == "query":
        return _classes([written.receiver])
    if not isinstance(written, Call) or not depth or written.spreads:
        return None
    callee = written.callee
    if written.name in STARTS and is_from_orm(callee):
        return _classes(list(map(_entity, written.positional)))
    if not isinstance(callee, Attribute) or callee.name not in (*KEEP_ENTITIES, *ADD_ENTITY):
        return None
    before = entities(callee.receiver, depth - 1)
    if before is None or callee.name in KEEP_ENTITIES:
        return before
    targets = written.positional[: 2 if "_from" in callee.name else 1]
    joined = _classes(targets) or (_behind(targets[0]) if len(targets) == 1 else None)
    return before + joined if joined else None


def _entity(selected: Expression) -> Expression:
    """`Order` in `Order.id` or `func.count(Order.id)`."""
    if isinstance(selected, Call) and len(selected.positional) == 1:
        is_function = selected.callee.dotted.startswith(("sqlalchemy.func.", "sqlmodel.func."))
        return _entity(selected.positional[0]) if is_function else selected
    if isinstance(selected, Attribute) and is_column(selected):
        return selected.receiver
    return selected


def is_column(attribute: Attribute) -> bool:
    owner = only(attribute.receiver.values)
    model, name = attribute.model, attribute.name
    return type(owner) is ClassObject and bool(_tables.column(model, owner.cls, name))


def _behind(relation: Expression) -> Type:
    """The classes that `Order.lines` leads to."""
    owner = only(relation.receiver.values) if isinstance(relation, Attribute) else None
    for own in relation.model.own_classes(owner.cls) if type(owner) is ClassObject else ():
        written = (bound := own.final(relation.name)) and bound.origin
        if isinstance(written, Call) and written.name.lower() == "relationship":
            return related_classes(written, own)
    return ()


def is_from_orm(callee: Expression) -> bool:
    """`select(Row)` may be the project's own function; `x.query(Row)` is taken at its word."""
    if isinstance(callee, Attribute) and callee.name == "query":
        return all(each is ANY or type(each) is LiveFunction for each in callee.values)
    return callee.dotted.partition(".")[0] in ("sqlalchemy", "sqlmodel")


def _classes(written: list[Expression]) -> Type | None:
    values = [only(each.values) for each in written]
    found = tuple(
        v for v in values if type(v) is ClassObject and is_mapped(written[0].model, v.cls)
    )
    return found if found and len(found) == len(values) else None


def classes_named(model: Model, name: str) -> list[ClassDefinition]:
    scopes = (scope for module in model.modules_with(name, "class") for scope in module.walk())
    return [each for each in scopes if isinstance(each, ClassDefinition) and each.name == name]


def mapped_classes(model: Model) -> list[ClassDefinition]:
    words = ("__tablename__", "SQLModel", "mapped_column", "Column")
    modules = dict.fromkeys(
        module for word in words for module in model.modules_with(word, "class")
    )
    scopes = (scope for module in modules for scope in module.walk())
    found = [c.cls for c in scopes if isinstance(c, ClassDefinition) and is_mapped(model, c.cls)]
    bases = {own.cls for cls in found for own in model.own_classes(cls) if own.model.is_indexed}
    found += [cls for base in bases for cls in model.subclasses(base) if is_mapped(model, cls)]
    return [model.own_classes(cls)[0] for cls in dict.fromkeys(found)]


def related_classes(relation: Call, owner: ClassDefinition) -> Type:
    """What a `relationship` leads to, by its argument or its annotation; nothing if unseen."""
    model, given = relation.model, relation.argument(0, "argument")
    if given and given.text:
        found = classes_named(model, given.text.rpartition(".")[2])
        return tuple(ClassObject(each.cls) for each in found)
    if given and relation.name == "relationship":
        return _classes([given]) or ()
    values = _annotated(relation, owner)
    held = [item for v in values if type(v) is Instance for item in (v.args or [(v,)])[-1]]
    return tuple(
        ClassObject(each.cls)
        for each in held
        if type(each) is Instance and is_mapped(model, each.cls)
    )


def _annotated(relation: Call, owner: ClassDefinition) -> Type:
    """What the annotation of a relationship says that a row has there."""
    fields = owner.fields.items()
    names = [name for name, (_, value) in fields if value and value.ref == relation.ref]
    return _tables.annotated(owner, names[0]) if names else ()


def related_rows(relation: Call, owner: ClassDefinition) -> Type:
    """What a row has in the place of a `relationship`: another row, or a list of them."""
    model, other = relation.model, only(related_classes(relation, owner))
    lazy = relation.argument(-1, "lazy")
    is_query = lazy is not None and (lazy.text or "dynamic") in ("dynamic", "write_only")
    if type(other) is not ClassObject or is_query or relation.argument(-1, "collection_class"):
        return UNKNOWN
    row = (Instance(other.cls, False),)
    rows = (Instance(model.library_class("builtins", "list"), False, (row,)),)
    if stated := relation.argument(-1, "uselist"):
        return rows if stated.literal is True else row if stated.literal is False else UNKNOWN
    if annotated := [each for each in _annotated(relation, owner) if type(each) is Instance]:
        names = {each.cls.name for each in annotated}
        return rows if names == {"list"} else row if names == {other.cls.name} else UNKNOWN
    if relation.argument(1, "secondary"):
        return rows
    is_parent = _refers_to(model, other.cls, owner.cls)
    if is_parent == _refers_to(model, owner.cls, other.cls) or relation.argument(-1, "primaryjoin"):
        return UNKNOWN
    return rows if is_parent else row


def _refers_to(model: Model, cls: Class, other: Class) -> bool:
    """Whether it has a `ForeignKey` to the other's table."""
    names = (own.final("__tablename__") for own in model.own_classes(other))
    tables = {each.text for each in names if each and each.text}
    calls = (call for own in model.own_classes(cls) for call in own.calls)
    targets = (e.text for call in calls if call.name == "ForeignKey" for e in call.positional[:1])
    return any(text and text.rpartition(".")[0] in tables for text in targets)


def classes_of_table(model: Model, table: str) -> list[ClassDefinition]:
    modules = model.modules_with("__tablename__", table)
    classes = [c for each in modules for c in each.walk() if isinstance(c, ClassDefinition)]
    return [c for c in classes if (stated := c.final("__tablename__")) and stated.text == table]


def table_names(model: Model, wanted: str) -> list[str] | None:
    """Enough of the project's tables to hold `wanted` if it exists; None if some are unseen."""
    if model.has_text(wanted, rf"""(__tablename__[^=\n]*=|Table\()\s*["']{wanted}["']"""):
        return [wanted]
    if any(model.paths_with(each) for each in ("reflect", "autoload_with", "automap_base")):
        return None
    written = [
        call.argument(0, "name")
        for call in model.calls_named("Table")
        if call.argument(1, "metadata")
    ]
    for each in mapped_classes(model):
        holder = model.holder(each.cls, "__tablename__")
        if not model.knows_bases(each.cls) or (holder and holder.package not in ("", "sqlmodel")):
            return None
        stated = [own.final("__tablename__") for own in model.own_classes(each.cls)]
        is_table = each.keywords.get("table") or model.holder(each.cls, "query")
        if is_table and not any(stated) and each.name.lower() == wanted.replace("_", ""):
            return [wanted]  # the name that SQLModel or Flask-SQLAlchemy makes up
        written += filter(None, stated)
    names = [each.text for each in written if each]
    return None if None in names or not names else list(filter(None, names))
