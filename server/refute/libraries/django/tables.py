"""The fields of a Django model: its own, those it inherits, and the relations that lead to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from refute.libraries.django import apps
from refute.semantic import (
    ANY,
    Call,
    Class,
    ClassDefinition,
    ClassObject,
    Definition,
    Expression,
    Instance,
    LiveClass,
    Model,
    Openness,
    only,
)

FIELD = "django.db.models.fields.Field"
RELATED = "django.db.models.fields.related."
GENERICS = "django.contrib.contenttypes.fields."
GENERIC = f"{GENERICS}GenericRelation"
MANAGER = "django.db.models.manager.BaseManager"
USER_BASE = "django.contrib.auth.base_user.AbstractBaseUser"
USER = "<user>"
"""As a target: the model that the settings name."""
UNSEEN = ""
"""As a target: any model."""


@dataclass(frozen=True)
class Field:
    name: str
    """As a query names it."""
    cls: Class | None = None
    """None if it may be of any kind, or no field at all."""
    accessor: str = ""
    """As an attribute of a row."""
    column: str = ""
    """The `name_id` of a foreign key."""
    to: Class | str | None = None
    """Only for a relation."""
    owner: Class | None = None
    """The concrete model that has it."""
    is_many: bool = False
    is_reverse: bool = False
    is_primary: bool = False
    has_choices: bool = True
    related_name: str | None = ""
    """This and the next are None if they are computed."""
    query_name: str | None = ""


@dataclass
class Table:
    fields: dict[str, Field] = field(default_factory=dict)
    is_open: bool = False
    """Something that is not followed may give it more."""
    contributors: dict[str, Class | None] = field(default_factory=dict)
    """The attributes that may add others as the model is made, each with its class if known."""


ON_A_CYCLE = Table(is_open=True)


def table(model: Model, cls: Class) -> Table:
    if cls.package:
        fields = live_facts(model, cls).get("fields")
        return Table({f["name"]: _live(model, f, cls) for f in fields or ()}, fields is None)
    return model.remembered(_table, model.own_classes(cls)[0], ON_A_CYCLE)


def live_facts(model: Model, cls: Class) -> dict[str, Any]:
    path = cls.qualified.rsplit(".", 1)
    found: dict[str, Any] = model.ask(cls.package, "libraries.django.table", *path)
    return found


def _live(model: Model, facts: dict[str, Any], owner: Class | None) -> Field:
    to = facts["to"]
    to = model.library_class(*to).live or UNSEEN if isinstance(to, list) else to
    if isinstance(to, LiveClass) and model.inherits(to, USER_BASE):
        to = USER  # the made-up settings swap no model
    cls = model.library_class(*facts["cls"])
    return replace(Field(**facts), cls=cls if _is_column(model, cls) else None, to=to, owner=owner)


def _is_column(model: Model, cls: Class) -> bool:
    """A generic foreign key is none, and leads to any model."""
    return model.inherits(cls, FIELD) and not model.inherits(cls, f"{GENERICS}GenericForeignKey")


def has_rows(model: Model, cls: Class) -> bool:
    """Whether it is a model that is not abstract."""
    if cls.qualified == apps.MODEL or not apps.is_model(model, cls):
        return False
    if cls.package:
        return not live_facts(model, cls).get("is_abstract", True)
    return not apps.is_abstract(model, cls)


def _table(source: Definition) -> Table:
    assert isinstance(source, ClassDefinition)
    model, cls = source.model, source.cls
    found = Table(is_open=model.made_openness(cls) is not Openness.CLOSED)
    found.is_open |= not model.is_indexed
    order = model.mro(cls)[::-1]
    concrete = [c for c in order if has_rows(model, c) and not apps.is_proxy(model, c)]
    for base in order:
        owner = next((each for each in concrete if base in model.mro(each)), None)
        if not base.package:
            _add_declared(found, model.own_classes(base)[0], owner)
        elif base.qualified != apps.MODEL and apps.is_model(model, base):
            inherited = table(model, base)
            found.is_open |= inherited.is_open
            for name, each in inherited.fields.items():
                found.fields[name] = replace(each, owner=owner)
    for number, child in enumerate(concrete):
        for parent in (each for each in concrete[:number] if each in model.mro(child)):
            name = f"{parent.name.lower()}_ptr"
            link = model.library_class(RELATED[:-1], "OneToOneField")
            found.fields.setdefault(name, Field(name, link, name, f"{name}_id", parent, child))
    root = concrete[0] if concrete else None
    if not any(f.is_primary and f.owner is root for f in found.fields.values()):
        key = model.library_class("django.db.models.fields", "AutoField")
        found.fields.setdefault("id", Field("id", key, "id", is_primary=True, has_choices=False))
    if any(apps.option(model, each, "order_with_respect_to") for each in concrete):
        found.fields["_order"] = Field("_order", accessor="_order")
    return found


def _add_declared(found: Table, source: ClassDefinition, owner: Class | None) -> None:
    model = source.model
    methods = {each.name for each in source.children}
    for name, bound in source.bindings.items():
        if name in methods or name.startswith("__"):
            continue
        written = bound[-1].origin
        value = only(written.values)
        cls = value.cls if type(value) is Instance else None
        if _is_made_manager(written, cls):
            continue
        if len(bound) == 1 and written.literal is None:
            found.fields.pop(name, None)
        elif len(bound) > 1 or (cls is None and ANY in written.values):
            if isinstance(written, Call) and ANY in written.callee.values:
                found.contributors[name] = None
            found.fields[name] = _unseen(name, written, owner)
        elif cls and not model.inherits(cls, MANAGER):
            holder = model.holder(cls, "contribute_to_class")
            if not model.knows_bases(cls):
                found.contributors[name] = None
                found.fields[name] = _unseen(name, written, owner)
            elif holder:
                found.contributors |= {name: holder} if holder.package != "django" else {}
                found.fields[name] = _declared(name, cls, written, owner)


def _is_made_manager(written: Expression, cls: Class | None) -> bool:
    """Django makes its class out of a query set's."""
    makers = [written.callee.origin] if isinstance(written, Call) else []
    makers += (
        [base for each in written.model.own_classes(cls) for base in each.bases] if cls else []
    )
    return any(each.origin.name in ("as_manager", "from_queryset") for each in makers)


def _unseen(name: str, written: Expression, owner: Class | None) -> Field:
    """It may be a relation to any model."""
    given = written.keywords.get("related_name") if isinstance(written, Call) else None
    to = UNSEEN if isinstance(written, Call) else None
    return Field(name, None, name, f"{name}_id", to, owner, related_name=_text(given))


def _text(given: Expression | None) -> str | None:
    return "" if given is None or given.literal is None else given.text


def _declared(name: str, cls: Class, written: Expression, owner: Class | None) -> Field:
    model = written.model
    call = written if isinstance(written, Call) else None
    maker = model.holder(cls, "__init__")
    is_direct = call and type(only(call.callee.values)) is ClassObject
    # Only Django's own constructors are known to mean what their keywords say.
    is_plain = bool(is_direct and maker and maker.package == "django")
    primary = call.keywords.get("primary_key") if call else None
    found = Field(
        name,
        cls if _is_column(model, cls) else None,
        name,
        owner=owner,
        is_primary=bool(primary and primary.literal is True) or cls.name == "CompositePrimaryKey",
        has_choices=not (call and is_plain) or bool(call.argument(-1, "choices")),
    )
    if not model.inherits(cls, f"{RELATED}RelatedField"):
        return found
    found = replace(found, is_many=model.inherits(cls, f"{RELATED}ManyToManyField", GENERIC))
    found = replace(found, column="" if found.is_many else f"{name}_id")
    if not call or not is_plain:
        given = _text(call.keywords.get("related_name")) if call else None
        return replace(found, to=UNSEEN, related_name=given or None, query_name=None)
    position = 1 if found.is_many else 2 if model.inherits(cls, f"{RELATED}ForeignKey") else -1
    is_generic = model.inherits(cls, GENERIC)
    return replace(
        found,
        to=_written_target(call.argument(0, "to")),
        related_name="+" if is_generic else _text(call.argument(position, "related_name")),
        query_name=_text(call.argument(-1, "related_query_name")),
    )


def _written_target(to: Expression | None) -> Class | str:
    if to is None:
        return UNSEEN
    if to.origin.name in (apps.USER_SETTING, "get_user_model"):
        return USER
    value = only(to.values)
    return value.cls if type(value) is ClassObject and value.exact else to.text or UNSEEN


def target(model: Model, relation: Field) -> Class | None:
    """The model at its other end, if that is known."""
    to = relation.to
    if not isinstance(to, str):
        return to
    if to in ("self", USER):
        return relation.owner if to == "self" else apps.user_model(model)
    return apps.find(model, to, relation.owner) if to and relation.owner else None


@dataclass(frozen=True)
class Incoming:
    """A relation as the model that it leads to sees it."""

    key: str
    """The name of that model in lower case, or USER, or UNSEEN."""
    target: Class | None
    reverse: Field
    is_computed: bool
    """Its names are not known."""


def _incoming(model: Model) -> list[Incoming]:
    found = []
    for entry in apps.catalog(model):
        for each in table(model, entry.cls).fields.values():
            is_own = each.owner is entry.cls or not model.knows_bases(entry.cls)
            if is_own and each.to is not None and not each.is_reverse:
                found.append(_reversed(model, replace(each, owner=entry.cls), entry.label))
    return found


def _reversed(model: Model, relation: Field, label: str) -> Incoming:
    owner = relation.owner
    assert owner
    lower = owner.name.lower()

    def filled(template: str | None) -> str | None:
        if template is None or (not label and "%(app_label)s" in template):
            return None
        template = template.replace("%(class)s", lower).replace("%(model_name)s", lower)
        return template.replace("%(app_label)s", label.lower())

    default = _text(apps.option(model, owner, "default_related_name"))
    related = filled(default if relation.related_name == "" else relation.related_name)
    query = filled(relation.query_name)
    is_one = bool(relation.cls and model.inherits(relation.cls, f"{RELATED}OneToOneField"))
    accessor = related or (lower if is_one else f"{lower}_set")
    reverse = Field(query or related or lower, relation.cls, accessor, to=owner)
    reverse = replace(reverse, is_many=not is_one, is_reverse=True, has_choices=False)
    to = target(model, relation)
    while to and apps.is_proxy(model, to):
        to = next((each for each in model.mro(to)[1:] if has_rows(model, each)), None)
    key = to.name if to else relation.to if isinstance(relation.to, str) else UNSEEN
    is_computed = related is None or query is None
    return Incoming(key.rpartition(".")[2].lower(), to, reverse, is_computed)


def incoming(model: Model, cls: Class) -> list[Incoming]:
    """The project's relations that lead to the model, or may."""
    order = model.mro(cls)
    keys = {UNSEEN, *(each.name.lower() for each in order)}
    keys |= {USER} if model.inherits(cls, USER_BASE) else set()
    same = {each.qualified for each in order if each.package}
    return [
        each
        for each in model.search(_incoming)
        if each.key in keys
        and (each.target is None or each.target in order or each.target.qualified in same)
    ]


def fields(model: Model, cls: Class) -> Iterator[Field]:
    """Its own come first, so that finding one of those costs no search of the project."""
    yield from table(model, cls).fields.values()
    found = incoming(model, cls)
    yield from (each.reverse for each in found if each.target)
    yield from (replace(each.reverse, cls=None, to=UNSEEN) for each in found if not each.target)


def in_query(model: Model, cls: Class, name: str) -> Field | None:
    if name == "pk":
        keys = [each for each in table(model, cls).fields.values() if each.is_primary]
        has_parent = any(each.endswith("_ptr") for each in table(model, cls).fields)
        return keys[0] if len(keys) == 1 and not has_parent else Field(name)
    return next((f for f in fields(model, cls) if name in (f.name, f.column)), None)


def on_row(model: Model, cls: Class, name: str) -> Field | None:
    return next((each for each in fields(model, cls) if name == each.accessor), None)
