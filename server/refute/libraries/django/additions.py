"""The names that a project or its other apps may add to Django's models, queries and fields."""

from __future__ import annotations

import re

from refute.libraries import _other_libraries
from refute.libraries.django import apps, tables
from refute.semantic import (
    ANY,
    Attribute,
    Call,
    Class,
    ClassObject,
    Constant,
    Display,
    Expression,
    Model,
)

ANNOTATORS = ("annotate", "alias", "values")
AGGREGATES = ("count", "sum", "avg", "min", "max", "stddev", "variance")
POSTGRES = re.compile(r"search|unaccent|trigram_\w+")
"""Registered when `django.contrib.postgres` is installed."""


def may_be_field(model: Model, cls: Class, name: str, is_column: bool = False) -> bool:
    """Whether the model may have a field or a relation of this name that no class shows."""
    if tables.table(model, cls).is_open or _is_contributed(model, cls, name):
        return True
    for attribute, maker in tables.table(model, cls).contributors.items():
        if attribute in name or _may_contribute(model, cls, maker, name, is_column):
            return True
    computed = [each for each in tables.incoming(model, cls) if each.is_computed]
    if any(each.target or _may_be_named(model, each.reverse, name) for each in computed):
        return True
    own, _, language = name.rpartition("_")
    is_translation = own in tables.table(model, cls).fields and len(language) == 2
    if is_translation and model.paths_with("modeltranslation"):
        return True
    if not cls.package and not model.inherits(cls, tables.USER_BASE):
        return False
    # Any app may point at the user, or at a library's model.
    stem = name.removesuffix("_set")
    pattern = rf"""(?i)class {stem}\(|related_(query_)?name\s*=\s*["']{name}["']"""
    pattern += rf"|user\.{name} = "
    return stem in ("logentry", "backend") or _other_libraries.may_match(
        model, apps.other_apps(model), pattern
    )


def _may_contribute(
    model: Model, cls: Class, maker: Class | None, name: str, is_column: bool
) -> bool:
    """For a name that is not made of the attribute's own, as `price_currency` is of `price`."""
    makers = model.own_classes(maker) if maker else []
    scopes = [*model.own_classes(cls), *(scope for each in makers for scope in each.walk())]
    if any(name in each.constants for each in scopes):
        return True
    if maker is None:
        # It may add methods and relations of fixed names, but a column would clash with its twin's.
        return not is_column
    return _other_libraries.may_match(model, filter(None, [maker.package]), rf"\b{name}\b")


def _may_be_named(model: Model, reverse: tables.Field, name: str) -> bool:
    """For a relation that a helper makes: its model gives the name, or the helper does."""
    assert isinstance(reverse.to, Class)
    is_given = any(name in each.constants for each in model.own_classes(reverse.to))
    return is_given or model.has_text(name, rf"""related_\w*name\W+{name}["']""")


def _is_contributed(model: Model, cls: Class, name: str) -> bool:
    for method, place in (("add_to_class", 0), ("contribute_to_class", 1)):
        for call in model.calls_named(method):
            callee, given = call.callee, call.argument(place, "name")
            # A field that passes its own call on to its base adds no other name.
            if not isinstance(callee, Attribute) or callee.receiver.name == "super" or not given:
                continue
            owner = call.argument(0, "cls") if place else callee.receiver
            stems = (name, name.removesuffix("_id"))
            if owner and _may_be(model, owner, cls) and any(map(given.may_spell, stems)):
                return True
    return False


def _may_be(model: Model, owner: Expression, cls: Class) -> bool:
    classes = [each.cls for each in owner.receivers if type(each) is ClassObject]
    is_seen = len(classes) == len(owner.receivers) and ANY not in owner.receivers
    return not is_seen or any(each in model.mro(cls) for each in classes)


def is_method_of_app(model: Model, name: str) -> bool:
    """Whether an installed app may add this method to every manager or query set."""
    pattern = rf"(?s)class \w*(QuerySet|Manager)Mixin\b.*def {name}\(|(QuerySet|Manager)\.{name} ="
    return _other_libraries.may_match(model, apps.other_apps(model), pattern, if_missing=False)


def is_annotated(model: Model, name: str) -> bool:
    """Whether some query of the project gives its rows this name."""
    if name.rpartition("__")[2] in AGGREGATES and "__" in name:
        return True
    for module in model.modules_with(name):
        calls = [call for scope in module.walk() for call in scope.calls]
        if any(_annotates(call, name) for call in calls):
            return True
    return any(re.fullmatch(each, name) for each in model.search(_computed_annotations))


def _annotates(call: Call, name: str) -> bool:
    if call.name in ANNOTATORS and name in call.keywords:
        return True
    if call.name == "Prefetch":
        return bool((given := call.argument(2, "to_attr")) and given.text == name)
    if call.name not in ("extra", "raw", "add_annotation") and not (
        call.name in ANNOTATORS and call.unpacks
    ):
        return False
    # The name stands in SQL or in a dictionary, which its function may put together.
    parts = [part for each in call.walk() for part in each.origin.walk()]
    here = call.model.here
    is_whole = here.parent is None or any(
        isinstance(each, Display) and each.items for each in parts
    )
    scopes = [here] * (here.parent is not None) if is_whole else list(call.model.module.walk())
    parts += [each for scope in scopes for each in scope.expressions]
    word = re.compile(rf"\b{name}\b")
    return any(
        (isinstance(each, Constant) and word.search(each.text or ""))
        or (isinstance(each, Call) and each.name == "dict" and name in each.keywords)
        for each in parts
    )


def _computed_annotations(model: Model) -> list[str]:
    """Patterns such as `total_.*`, from the scopes that annotate with a dictionary."""
    calls = [call for name in ANNOTATORS[:2] for call in model.calls_named(name) if call.unpacks]
    written = [each for call in calls for each in call.model.here.expressions]
    patterns = {pattern for each in written for pattern in each.spellings if ".*" in pattern}
    return [each for each in patterns if re.search("[a-z]", each)]


def may_be_lookup(model: Model, name: str) -> bool:
    """Whether the project or an app may register a look-up or a transform of this name."""
    if POSTGRES.fullmatch(name):
        return True
    if model.paths_with("register_lookup"):
        modules = [
            m for word in ("register_lookup", "lookup_name") for m in model.modules_with(word, name)
        ]
        if any(name in scope.constants for module in modules for scope in module.walk()):
            return True
        if _registers_builtin(model, name):
            return True
    pattern = rf"""lookup_name\s*=\s*["']{name}["']"""
    return _other_libraries.may_match(model, apps.other_apps(model), pattern, if_missing=False)


def _registers_builtin(model: Model, name: str) -> bool:
    """As `CharField.register_lookup(Length)` does, whose name is written nowhere."""
    return name in all_lookups(model) and any(
        "Field" in each.name or name.replace("_", "") in each.name.lower()
        for call in model.calls_named("register_lookup")
        for each in call.positional
    )


def all_lookups(model: Model) -> list[str]:
    names: list[str] = model.ask("django", "libraries.django.all_lookups").get("names", [])
    return names
