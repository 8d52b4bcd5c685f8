"""Finds the field paths in the options of models, forms, serializers, admins and generic views."""

from __future__ import annotations

from collections.abc import Iterator

from refute.libraries.django import query_paths, tables
from refute.libraries.django.lookups import SEPARATOR, Use
from refute.libraries.django.query_paths import Path
from refute.semantic import (
    Call,
    Class,
    ClassDefinition,
    ClassObject,
    Display,
    Expression,
    Model,
    only,
)

FORM = "django.forms.models.BaseModelForm"
FORM_VIEW = "django.views.generic.edit.ModelFormMixin"
SERIALIZER = "rest_framework.serializers.ModelSerializer"
ADMIN = "django.contrib.admin.options.BaseModelAdmin"
PLAIN_PACKAGES = ("", "builtins", "typing", "django", "rest_framework")
OF_MODEL = dict.fromkeys(("unique_together", "indexes", "constraints"), Use.STORE)
OF_MODEL |= dict.fromkeys(("ordering", "get_latest_by"), Use.VALUE)
OF_ADMIN = dict.fromkeys(("list_filter", "ordering", "date_hierarchy"), Use.VALUE)
OF_ADMIN |= dict.fromkeys(("raw_id_fields", "autocomplete_fields", "list_editable"), Use.STORE)
OF_ADMIN |= dict.fromkeys(("filter_horizontal", "filter_vertical"), Use.STORE)
OF_ADMIN |= dict.fromkeys(("list_display", "readonly_fields", "fields", "fieldsets"), Use.ATTRIBUTE)
OF_ADMIN |= {"search_fields": Use.FILTER, "list_select_related": Use.JOIN}
NAMES = {*OF_MODEL, *OF_ADMIN}
ADMIN_HOOKS = dict.fromkeys(("fields", "fieldsets"), ("form", "get_form", "get_formset"))
ADMIN_HOOKS |= {"search_fields": ("get_search_results", "get_search_fields", "get_changelist")}
SERIALIZER_HOOKS = ("get_fields", "get_field_names", "build_field", "build_unknown_field", "fields")

Found = tuple[list[Class], list[Path]]
"""The models that an option is about, and its paths."""
NOTHING: Found = ([], [])


def of_option(holder: ClassDefinition, name: str, value: Expression) -> Found:
    model, outer = holder.model, holder.parent
    if holder.name == "Meta" and isinstance(outer, ClassDefinition):
        if name in OF_MODEL and tables.has_rows(model, outer.cls):
            return [outer.cls], list(_paths(value, OF_MODEL[name]))
        return _of_fields(outer, holder, value) if name == "fields" else NOTHING
    if name in OF_ADMIN and model.inherits(holder.cls, ADMIN):
        return _of_admin(holder, name, value)
    is_view = name == "fields" and model.inherits(holder.cls, FORM_VIEW)
    if is_view and not _has_hook(holder, ("get_form_class", "get_form", "form_class")):
        return _stated_model(holder), list(_paths(value, Use.STORE))
    return NOTHING


def _of_fields(maker: ClassDefinition, meta: ClassDefinition, value: Expression) -> Found:
    """A form or a serializer lists its own fields among the model's."""
    model = maker.model
    is_serializer = model.inherits(maker.cls, SERIALIZER)
    if not is_serializer and not model.inherits(maker.cls, FORM):
        return NOTHING
    is_plain = all(each.package in PLAIN_PACKAGES for each in model.mro(maker.cls))
    if not is_plain or not isinstance(value, Display) or _has_hook(maker, SERIALIZER_HOOKS):
        return NOTHING
    return _stated_model(meta), list(_paths(value, Use.ATTRIBUTE if is_serializer else Use.STORE))


def _of_admin(admin: ClassDefinition, name: str, value: Expression) -> Found:
    use = OF_ADMIN[name]
    if _has_hook(admin, ADMIN_HOOKS.get(name, ())):
        return NOTHING
    parts = [value]
    if name == "fieldsets":  # each is a title and its options
        pairs = [each for each in _items(value) if isinstance(each, Display)]
        parts = [options for each in pairs for options in each.items[1:]]
    found = [path for each in parts for path in _paths(each, use)]
    if use is Use.ATTRIBUTE:
        if _has_hook(admin, ("__init__", "__getattr__")):
            return NOTHING
        found = [p._replace(use=Use.VALUE) if SEPARATOR in p.text else p for p in found]
    return _stated_model(admin) or _registered(admin), found


def is_own(holder: ClassDefinition, path: Path) -> bool:
    """Whether the admin, form or serializer itself supplies a name that its model lacks."""
    model, name, maker = holder.model, path.text, holder.parent
    if holder.name != "Meta" or not isinstance(maker, ClassDefinition):
        return path.use is Use.ATTRIBUTE and bool(
            model.holder(holder.cls, name) or model.is_assigned(ClassObject(holder.cls), name)
        )
    classes = [maker.cls] if model.inherits(maker.cls, FORM, SERIALIZER) else []
    if model.inherits(maker.cls, SERIALIZER):
        if name == "url" or _has_source(holder, name):
            return True
        # A form is checked as its class is made, and a serializer only when it is used.
        classes += model.subclasses(maker.cls)
    # The metaclass takes declared fields out of a class, so only its source shows them.
    sources = (model.definition(cls) for each in classes for cls in model.mro(each))
    return any(source and source.final(name) for source in sources)


def _has_source(meta: ClassDefinition, name: str) -> bool:
    """`extra_kwargs` may say which of the model's fields a serializer's field shows."""
    for extra in filter(None, (c.final("extra_kwargs") for c in meta.model.own_classes(meta.cls))):
        if not isinstance(written := extra.origin, Display):
            return True
        given = [value for key, value in written.entries if key.text == name]
        if any(part.text == "source" for each in given for part in each.origin.walk()):
            return True
    return False


def _has_hook(cls: ClassDefinition, names: tuple[str, ...]) -> bool:
    """Whether it may do the framework's work in its own way."""
    model = cls.model
    holders = [model.holder(cls.cls, name) for name in names]
    packages = {each.package for each in holders if each}
    return not model.knows_bases(cls.cls) or not packages <= {"django", "rest_framework"}


def _stated_model(cls: ClassDefinition) -> list[Class]:
    stated = (each.final("model") for each in cls.model.own_classes(cls.cls))
    return _models(cls.model, list(filter(None, stated))[:1])


def _registered(admin: ClassDefinition) -> list[Class]:
    decorators = [d for d in admin.decorators if isinstance(d, Call) and d.name == "register"]
    given = [each for call in decorators for each in call.positional]
    for call in admin.model.module.calls if not given else ():
        arguments = call.positional if call.name == "register" else []
        given += arguments[:1] if [each.name for each in arguments[1:]] == [admin.name] else []
    return _models(admin.model, given)


def _models(model: Model, written: list[Expression]) -> list[Class]:
    values = [only(each.values) for each in written]
    return [v.cls for v in values if type(v) is ClassObject and tables.has_rows(model, v.cls)]


def _paths(value: Expression, use: Use) -> Iterator[Path]:
    """In lists at any depth, and in what stands under `fields` in a call or a dictionary."""
    yield from query_paths.in_string(value, use)
    inner = _items(value)
    if isinstance(value, Call):
        inner += [each for name, each in value.keywords.items() if name == "fields"]
    elif isinstance(value, Display):
        inner += [each for key, each in value.entries if key.text == "fields"]
    for each in inner:
        yield from _paths(each, use)


def _items(value: Expression) -> list[Expression]:
    return value.items if isinstance(value, Display) and value.kind in ("list", "tuple") else []
