"""The fields and settings of a pydantic model, from its source and its live bases."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from refute.semantic import (
    ANY,
    Call,
    Class,
    ClassDefinition,
    Constant,
    Display,
    Expression,
    Instance,
    LiveClass,
    Model,
    Openness,
    SourceClass,
    Value,
)

MODEL = "pydantic.main.BaseModel"
SQLMODEL = "sqlmodel.main.SQLModel"
ALIASES = ("alias", "validation_alias")
BY_NAME = ("populate_by_name", "validate_by_name")
READ_ANY_KEYWORD = {"__get_pydantic_core_schema__", "__new__", "__init__", "root_validator"}


def settings(cls: ClassDefinition) -> dict[str, Expression] | None:
    """The class's own; None if they come from somewhere that is not seen."""
    found = cls.keywords
    if written := cls.final("model_config"):
        config = written.origin
        if isinstance(config, Call) and config.name.endswith("ConfigDict") and not config.unpacks:
            found |= config.keywords
        elif isinstance(config, Display):
            found |= {key.text or "": value for key, value in config.entries}
        else:
            return None
    elif cls.final("Config"):
        inner = cls.child("Config")
        if not isinstance(inner, ClassDefinition) or inner.bases:
            return None
        found |= {name: values[-1] for name, values in inner.bindings.items()}
    return None if "" in found else found


def may_set(classes: list[ClassDefinition], name: str) -> bool:
    return any(found is None or name in found for found in map(settings, classes))


def live_models(model: Model, cls: Class) -> list[dict[str, Any]]:
    """What the interpreter says of its nearest bases that are libraries' models."""
    nearest: list[LiveClass] = []
    for each in model.mro(cls):
        is_new = type(each) is LiveClass and not any(each in other.mro for other in nearest)
        if is_new and type(each) is LiveClass and any(c.name == "BaseModel" for c in each.mro):
            nearest.append(each)
    found = [model.ask(c.package, "libraries.pydantic.facts", c.path) for c in nearest]
    return [each if "failure" not in each else UNSEEN for each in found]


UNSEEN = {"extra": "allow", "has_open_subclass": True, "keys": None, "fields": None}


def extra(model: Model, cls: Class) -> str | None:
    """Its setting for keywords that are no field: empty if it has none, None if that is unseen."""
    found = []
    for number, own in enumerate(map(settings, model.own_classes(cls))):
        if own is None or "extra" in own:
            found.append(own["extra"].text if own else None)
            if not number:
                return found[0]
    found += [each["extra"] for each in live_models(model, cls) if each["extra"]]
    # Of several bases the last one wins, which the order of lookup does not show.
    is_single = all(len(each.bases) == 1 for each in model.own_classes(cls))
    return "" if not found else found[0] if is_single or len(set(found)) == 1 else None


def field_names(model: Model, cls: Class) -> list[str] | None:
    """None unless it is a model of pydantic 2 whose fields are all seen."""
    if not model.inherits(cls, MODEL) or model.made_openness(cls) is not Openness.CLOSED:
        return None
    live = [each["fields"] for each in live_models(model, cls)]
    own = model.own_classes(cls)
    if None in live or any(each.final("__annotations__") for each in own):
        return None
    mixed_in = [c.table["annotated"] for c in model.mro(cls) if type(c) is LiveClass]
    found = [name for names in (*live, *mixed_in, *(each.fields for each in own)) for name in names]
    return [n for n in dict.fromkeys(found) if n[0] != "_" and n != "model_config"]


def keywords(model: Model, cls: Class) -> dict[str, str] | None:
    """The field that each keyword of its constructor fills; None if it may read any other."""
    names, own = field_names(model, cls), model.own_classes(cls)
    live = [each["keys"] for each in live_models(model, cls)]
    makers = _alias_makers(own)
    if names is None or None in live or makers is None or any(map(_rewrites, own)):
        return None
    others = [c for c in model.mro(cls) if c.package and not model.inherits(c, MODEL)]
    if any(
        model.holder(each, "__init__") is each for each in others[:-1] if each.package != "typing"
    ):
        return None
    found = {name: name for name in names} | {k: v for each in live for k, v in each.items()}
    takes_names = any(may_set(own, each) for each in BY_NAME) or model.inherits(cls, SQLMODEL)
    takes_names |= any(each.get("takes_names") for each in live_models(model, cls))
    for name, field in {n: f for each in reversed(own) for n, f in each.fields.items()}.items():
        if ANY in field.annotation.values and not isinstance(field.annotation, Constant):
            return None  # it may be an alias of `Annotated`, with a Field
        given = field.value.origin if field.value else None
        if not isinstance(given, Call):
            continue
        aliases = [given.keywords[each] for each in ALIASES if each in given.keywords]
        if given.unpacks or (given.name != "Field" and _may_be_field(given)):
            return None
        if any(each.text is None and not isinstance(each, Call) for each in aliases):
            return None
        if aliases and not takes_names and _is_written_out(aliases[-1]):
            found.pop(name, None)
        found |= {part.text: name for each in aliases for part in each.walk() if part.text}
    return found | {spell(name): name for name in names for spell in makers}


def _alias_makers(classes: list[ClassDefinition]) -> list[Callable[[str], str]] | None:
    """None if an alias generator may be at work that is not one of pydantic's."""
    if not may_set(classes, "alias_generator"):
        return []
    given = [found and found.get("alias_generator") for found in map(settings, classes)]
    names = {each.dotted.removeprefix("pydantic.alias_generators.") for each in given if each}
    is_seen = None not in map(settings, classes)
    return [_camel, _pascal] if is_seen and names <= {"to_camel", "to_pascal"} else None


def _pascal(name: str) -> str:
    return name.title().replace("_", "")


def _camel(name: str) -> str:
    return name[0] + _pascal(name)[1:]


def _is_written_out(alias: Expression) -> bool:
    parts = alias.positional if isinstance(alias, Call) and not alias.spreads else [alias]
    return all(each.text for each in parts)


def _may_be_field(default: Call) -> bool:
    return any(type(v) is not Instance or v.cls.name == "FieldInfo" for v in default.values)


def _rewrites(cls: ClassDefinition) -> bool:
    """Whether its code sees the keywords before they are validated."""
    names = {each.name for each in cls.expressions}
    modes = [call.keywords.get("mode") for call in cls.calls if call.name == "model_validator"]
    return bool(names & READ_ANY_KEYWORD) or any(not m or m.text != "after" for m in modes)


def is_alias_elsewhere(model: Model, name: str) -> bool:
    """Whether a Field that stands in an annotation or a variable may have this alias."""
    return model.has_text(name, rf"""(?:alias\s*=\s*|Alias\w+\([^()]*)["']{name}["']""")


def refuses_store(model: Model, value: Value, name: str) -> bool:
    """Whether it is a model that raises when the attribute is assigned."""
    if type(value) is not Instance or not model.inherits(value.cls, MODEL):
        return False
    cls = value.cls
    if not has_no_room(model, cls, name):
        return False
    if value.exact or not model.is_sceptical:
        return cls.package != "pydantic"
    if type(cls) is not SourceClass or cls.package:
        return False
    return all(has_no_room(model, each, name) for each in model.subclasses(cls))


def has_no_room(model: Model, cls: Class, name: str) -> bool:
    names, setter = field_names(model, cls), model.holder(cls, "__setattr__")
    if names is None or name in names or name[0] == "_" or model.holder(cls, name) or not setter:
        return False
    is_plain = setter.package in ("pydantic", "sqlmodel")
    return is_plain and extra(model, cls) in ("", "ignore", "forbid")
