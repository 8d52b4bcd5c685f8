"""LOOKUP: no such field

A string or a keyword names a field, a relation, a look-up or a model that does not exist. The
framework raises when the query is built or run, or when the class is set up.

## Example

```python
from pydantic import BaseModel, field_validator


class Job(BaseModel):
    retries: int = 0

    @field_validator("attempts")
    @classmethod
    def positive(cls, value):
        return value
```

refute follows the paths in Django's queries (`filter(team__name__like=…)`, `order_by`, `values`,
`select_related`, `Q`, `F` and more), the labels of its relations, and the fields that a `Meta`, an
admin or a generic view lists. It checks SQLAlchemy's `filter_by`, `values`, `relationship`,
`ForeignKey` and constraints, the names on a row of selected columns, and pydantic's validators. The
finding covers the false part.

## When it stays quiet

- It is not known which model is queried.
- The query may be annotated with the name, or the project may register the look-up.
- The model may have fields that its classes do not show: by `add_to_class`, another library's
  field or metaclass, a backref, a reflected table, or a subclass.
- A form, a serializer or an admin declares the name, or finds its fields in its own way.
- A validator has `check_fields=False`.
- A `try` or `assertRaises` catches the error.

## What to do

Take the suggested name. A property is not a field: annotate the query with the value, or filter
in Python. In a Django query, a reverse relation has no `_set`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from refute.finding import Suggestion
from refute.libraries import _mappers, _pydantic_models, _selects, _tables
from refute.libraries import django as orm
from refute.libraries.django import apps, lookups, options, queries, query_paths
from refute.libraries.django.lookups import SEPARATOR, Use, Wrong
from refute.rules import Rule
from refute.semantic import (
    HELD,
    Assignment,
    Attribute,
    Call,
    Class,
    ClassDefinition,
    ClassObject,
    Display,
    Expression,
    Instance,
    Model,
    Refuted,
    Type,
    Verdict,
    Where,
    listed,
    reason,
)

RULE = Rule("LOOKUP", raises="FieldError")
UNSEEN_MODEL = reason("unseen-model", "the model or table may be defined out of sight")
ERRORS = {
    Use.PREFETCH: ("AttributeError", "ValueError"),
    Use.STORE: ("FieldDoesNotExist", "FieldError", "ValueError"),
}
VALIDATORS = ("field_validator", "validator", "field_serializer")
CONSTRAINTS = {"UniqueConstraint": 0, "PrimaryKeyConstraint": 0, "Index": 1}
"""With the position of the first column."""
OF_SQLALCHEMY = ("InvalidRequestError", "ArgumentError", "NoReferencedTableError")


# Django


@RULE.checks(Call, named=query_paths.METHODS)
def queried(call: Call, model: Model) -> Iterator[Verdict]:
    callee = call.callee
    if call.name in query_paths.SHORTCUTS:
        subject = call.argument(0, "klass") if callee.dotted.startswith("django.") else None
    else:
        subject = callee.receiver if isinstance(callee, Attribute) else None
    if subject is None or not (call.positional or call.keywords):
        return
    found = [orm.queried(model, each, call.name) for each in subject.receivers]
    if found and None not in found:
        # An expression may name what the same call annotates.
        own = call.keywords if call.name in query_paths.BY_EXPRESSION else ()
        for path in query_paths.in_call(call):
            if path.text.partition(SEPARATOR)[0] not in own:
                yield _judged(model, list(filter(None, found)), path)


@RULE.checks(Assignment, named=options.NAMES)
def configured(assignment: Assignment, model: Model) -> Iterator[Verdict]:
    if isinstance(holder := model.here, ClassDefinition):
        classes, paths = options.of_option(holder, assignment.name, assignment.value)
        found = [queries.whole(cls)._replace(annotations=None) for cls in classes]
        for path in paths if found else ():
            verdict = _judged(model, found, path)
            yield HELD if verdict is not HELD and options.is_own(holder, path) else verdict


def _judged(model: Model, possible: list[queries.Query], path: query_paths.Path) -> Verdict:
    found = [lookups.follow(model, each, path.text, path.use) for each in possible]
    wrong = found[0]
    if not isinstance(wrong, Wrong) or not all(isinstance(each, Wrong) for each in found):
        return next(each for each in found if not isinstance(each, Wrong))
    parts = path.text.split(SEPARATOR)
    name, before = parts[wrong.number], SEPARATOR.join(parts[: wrong.number])
    return Refuted(
        Where(path.where.path, name, before.count(name) if name else 0),
        wrong.detail,
        wrong.evidence,
        lambda: _similar(model, name, set(wrong.real()) - {name}),
        (ClassObject(wrong.cls),),
        ERRORS.get(path.use, ("FieldError", "FieldDoesNotExist")),
    )


def _similar(model: Model, name: str, real: set[str]) -> tuple[Suggestion, ...]:
    stem = name.removesuffix("_set")
    return (Suggestion(stem),) if stem in real else model.similar(name, real)


@RULE.checks(Call, named=apps.RELATIONS)
def related(call: Call, model: Model) -> Iterator[Verdict]:
    owner, package = model.here, call.callee.dotted.partition(".")[0]
    if not isinstance(owner, ClassDefinition) or not model.is_indexed:
        return
    if _mappers.is_mapped(model, owner.cls):
        yield from _column_label(call.argument(0, "column"), model)
    elif package == "django" and apps.is_model(model, owner.cls):
        # In an abstract model, a bare name is looked for in the app of each subclass.
        app = "" if apps.is_abstract(model, owner.cls) else apps.label(model, owner.cls)
        for given in (call.argument(0, "to"), call.keywords.get("through")):
            if given and given.text and given.text != "self":
                yield _model_label(given, app, model)


@RULE.checks(Assignment, named=[apps.USER_SETTING])
def user_named(assignment: Assignment, model: Model) -> Iterator[Verdict]:
    if "." in (assignment.value.text or "") and model.is_indexed:
        yield _model_label(assignment.value, "", model)


def _model_label(string: Expression, own_app: str, model: Model) -> Verdict:
    text = string.text or ""
    stated, _, name = text.rpartition(".")
    app = stated or own_app
    if apps.candidates(model, text, own_app) or (stated and apps.find(model, text)):
        return HELD
    if not app or apps.may_be_unseen(model, app, name):
        return UNSEEN_MODEL
    inside = apps.names_in(model, app)
    homes = sorted({each.label for each in apps.candidates(model, name)})
    if not inside and not homes:
        return UNSEEN_MODEL
    refuted = Refuted(string.piece(name, len(stated)), f"the app `{app}` has no model `{name}`")
    refuted.raises, refuted.suggest = (
        ("ValueError", "LookupError"),
        partial(model.similar, name, inside),
    )
    if homes:
        refuted.where = string.piece(stated or name)
        refuted.evidence = (f"`{name}` is in the app {listed(homes, 'or')}.",)
        refuted.suggest = partial(
            map, Suggestion, homes if stated else [f"{h}.{name}" for h in homes]
        )
    return refuted


# SQLAlchemy


@RULE.checks(Call, named=["filter_by"])
def filtered_by(call: Call, model: Model) -> Iterator[Verdict]:
    callee = call.callee
    if isinstance(callee, Attribute) and (classes := _mappers.entities(callee.receiver)):
        for name in call.keywords:
            yield _mapped_attribute(model, tuple(dict.fromkeys(classes)), name, call.keyword(name))


@RULE.checks(Call, named=["values"])
def given_values(call: Call, model: Model) -> Iterator[Verdict]:
    callee = call.callee
    if call.keywords and isinstance(callee, Attribute):
        for each in _mappers.entities(callee.receiver) or ():
            columns = _tables.names(model, each.cls) if type(each) is ClassObject else []
            for name in (name for name in call.keywords if name not in columns):
                yield _mapped_attribute(model, (each,), name, call.keyword(name))


@RULE.checks(Assignment, named=["__table_args__"])
def constrained(assignment: Assignment, model: Model) -> Iterator[Verdict]:
    owner, value = model.here, assignment.value
    if not isinstance(owner, ClassDefinition) or not isinstance(value, Display):
        return
    if not owner.final("__tablename__") or not _mappers.is_mapped(model, owner.cls):
        return
    for call in (each for each in value.items if isinstance(each, Call)):
        for string in call.positional[CONSTRAINTS.get(call.name, len(call.positional)) :]:
            if string.text and string.text.isidentifier():
                yield _column(string, string.text, owner.cls)


def _column(string: Expression, name: str, cls: Class) -> Verdict:
    model = string.model
    real = _tables.names(model, cls)
    if name in real:
        return HELD
    found = _mapped_attribute(model, (ClassObject(cls, False),), name, string.where)
    if type(found) is not Refuted:
        return found
    place = string.piece(name, len(string.text or "") - len(name))
    suggest = partial(model.similar, name, real)
    return replace(
        found, where=place, detail=f"`{cls.name}` has no column `{name}`", suggest=suggest
    )


def _mapped_attribute(model: Model, classes: Type, name: str, where: Where) -> Verdict:
    # A field that is only annotated is on the class too, once that is mapped.
    rows = tuple(Instance(each.cls, each.exact) for each in classes if type(each) is ClassObject)
    found = model.named_member(rows, name)
    return replace(found, where=where, raises=OF_SQLALCHEMY) if type(found) is Refuted else found


@RULE.checks(Attribute)
def of_row(attribute: Attribute, model: Model) -> Iterator[Refuted]:
    if "sqlalchemy" not in model.imports or attribute.is_called or attribute.name[0] == "_":
        return
    real, name = _selects.labels(attribute.receiver), attribute.name
    if real and name not in (*real, *_selects.OF_EVERY_ROW):
        evidence = (f"The statement selects {listed(real, 'and')}.",)
        suggest = partial(model.similar, name, real)
        detail = f"the row has no column `{name}`"
        yield Refuted(attribute.where, detail, evidence, suggest, raises=("AttributeError",))


@RULE.checks(Call, named=["relationship", "Relationship"])
def relationship(call: Call, model: Model) -> Iterator[Verdict]:
    owner = model.here
    if not isinstance(owner, ClassDefinition) or not _mappers.is_mapped(model, owner.cls):
        return
    given, other_side = call.argument(0, "argument"), call.keywords.get("back_populates")
    classes = _mappers.related_classes(call, owner)
    if given and given.text and given.text.isidentifier() and model.is_indexed:
        yield HELD if classes else _class_name(given, given.text, model)
    if classes and other_side and other_side.text:
        yield _mapped_attribute(model, classes, other_side.text, other_side.piece(other_side.text))


def _class_name(string: Expression, name: str, model: Model) -> Verdict:
    if model.has_text(
        name, rf"""(type|new_class)\(\s*["']{name}["']|import .*\b{name}\b|\b{name} = """
    ):
        return UNSEEN_MODEL

    def similar() -> tuple[Suggestion, ...]:
        return model.similar(name, [each.name for each in _mappers.mapped_classes(model)])

    detail = f"the project has no mapped class `{name}`"
    return Refuted(string.piece(name), detail, (), similar, raises=OF_SQLALCHEMY)


def _column_label(string: Expression | None, model: Model) -> Iterator[Verdict]:
    if not string or not string.text or string.text.count(".") != 1:
        return
    table, _, column = string.text.partition(".")
    names = _mappers.table_names(model, table)
    if table in (names or ()):
        mapped = _mappers.classes_of_table(model, table)
        yield _column(string, column, mapped[0].cls) if len(mapped) == 1 else HELD
    elif names is None:
        yield UNSEEN_MODEL
    else:
        detail, similar = (
            f"the project has no table `{table}`",
            partial(model.similar, table, names),
        )
        yield Refuted(string.piece(table), detail, (), similar, raises=OF_SQLALCHEMY)


# pydantic


@RULE.checks(Call, to=[f"pydantic.{name}" for name in VALIDATORS])
def validated(call: Call, model: Model) -> Iterator[Verdict]:
    owner, is_checked = model.here, call.argument(-1, "check_fields")
    if not isinstance(owner, ClassDefinition) or (is_checked and is_checked.literal is not True):
        return
    fields = _pydantic_models.field_names(model, owner.cls)
    for string in call.positional if fields is not None else ():
        name = string.text or "*"
        is_computed = call.name == "field_serializer" and model.holder(owner.cls, name)
        if name == "*" or name in (fields or ()) or is_computed:
            yield HELD
            continue
        yield Refuted(
            string.piece(name),
            f"`{owner.name}` has no field `{name}`",
            suggest=partial(model.similar, name, fields or ()),
            about=(ClassObject(owner.cls),),
            raises=("PydanticUserError", "RuntimeError", "TypeError"),
        )
