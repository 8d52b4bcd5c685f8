"""A pydantic model has its fields and nothing more, unless its settings allow extras."""

from dataclasses import replace

from refute.libraries._pydantic_models import MODEL, extra, has_no_room, live_models, may_set
from refute.semantic import (
    ANY,
    HELD,
    NONE,
    UNKNOWN,
    Answer,
    Arguments,
    Attribute,
    Call,
    Class,
    ClassDefinition,
    ClassObject,
    Constant,
    Display,
    Form,
    Instance,
    Library,
    LiveFunction,
    Model,
    Openness,
    Operation,
    Refusal,
    Type,
    Value,
)
from refute.syntax.terms import DOUBLE_STAR, KEYWORD_ONLY

SINCE_2 = "model_validate"
REWRITERS = {"model_validator", "root_validator", "__get_pydantic_core_schema__", "__new__"}
REWRITERS |= {"__pydantic_init_subclass__", "__init_subclass__", "__init__"}
RENAMERS = {"alias", "validation_alias"}
DUMPS = {"model_dump", "dict"}
REWRITE_DUMPS = {"model_serializer", "root_validator"}
PLAIN_DEFAULTS = (Constant, Display, Operation, Attribute)
HIDE_A_FIELD = ("Annotated", "ClassVar", "Final")
REMOVED = {"regex": "use `pattern`", "const": "use `Literal`", "unique_items": "use a set"}
BY_VALIDATION = "pydantic raises a ValidationError for it."


def _own_classes(model: Model, cls: Class) -> list[ClassDefinition] | None:
    """The project's classes that make up a model; None if anything else has a part in it."""
    packages = {each.package for each in model.mro(cls)}
    is_plain = packages <= {"", "pydantic", "builtins", "typing", "abc"}
    return model.own_classes(cls) if is_plain else None


def _takes_just_its_fields(model: Model, cls: Class, classes: list[ClassDefinition]) -> bool:
    """Whether nothing renames or rewrites the keywords before they are validated."""
    bases = [each for each in model.mro(cls) if each.package == "pydantic"]
    if [each.qualified for each in bases] != [MODEL] or not model.holder(bases[0], SINCE_2):
        return False
    if model.made_openness(cls) or may_set(classes, "alias_generator"):
        return False
    names = {each.name for own in classes for each in own.expressions}
    calls = [call for own in classes for call in own.calls]
    renames = any(call.unpacks or RENAMERS & call.keywords.keys() for call in calls)
    return not renames and not names & REWRITERS


def _required(cls: ClassDefinition) -> dict[str, bool] | None:
    """Each field of its own, and whether it must be given; None if some may have another name."""
    fields, found = cls.fields, {}
    values = {field.value.ref for field in fields.values() if field.value}
    if any(call.name == "Field" and call.ref not in values for call in cls.calls):
        return None  # it stands in an annotation
    for name, (annotation, value) in fields.items():
        if name[0] == "_" or annotation.name in ("ClassVar", "Final"):
            continue
        if any(v is ANY or (type(v) is Form and v.name in HIDE_A_FIELD) for v in annotation.values):
            return None
        if isinstance(value, Call) and value.name == "Field":
            is_blank = all(each.literal is ... for each in value.positional)
            found[name] = is_blank and not any("default" in key for key in value.keywords)
        else:
            found[name] = value is None and not cls.final(name)
    return found


def _shows_its_defaults(cls: ClassDefinition) -> bool:
    """Any other default may be a Field that was made elsewhere, with an alias."""
    values = [field.value for field in cls.fields.values() if field.value]
    return all(isinstance(value, PLAIN_DEFAULTS) or value.name == "Field" for value in values)


def _for_field(model: Model, field: LiveFunction, arguments: Arguments) -> Refusal | None:
    """It keeps any other keyword that it does not know, with a warning."""
    own = [name for name, _, _ in field.entry["parameters"] or ()]
    given = [n for n in REMOVED if n not in own and arguments.get(-1, n) not in (None, (NONE,))]
    for name in (each for each in given if each in arguments.keywords):
        refusal = model.refuse_keyword(field, name, own, f"pydantic 2 removed it: {REMOVED[name]}.")
        return replace(refusal, is_type_error=False)
    return None


class Pydantic(Library):
    knows_reflection = True
    metaclasses = ("ModelMetaclass",)

    def is_marker(self, cls: Class) -> bool:
        # Such as `EmailStr`. A `SecretStr` or a URL has a constructor, and is what a field holds.
        if not cls.live or not cls.live.table["module"].endswith((".types", ".networks")):
            return False
        return not any("__init__" in each.table["members"] for each in cls.live.mro[:-1])

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        if base.name.endswith("]"):
            return Openness.CLOSED  # a generic model with its type arguments
        if base.name != "BaseModel":
            return None
        # A library's class may stand for any of its subclasses.
        is_base = cls.package == "pydantic" or (
            cls.package and any(each["has_open_subclass"] for each in live_models(model, cls))
        )
        is_closed = not is_base and extra(model, cls) in ("", "ignore", "forbid")
        # What stands for an abstract one often comes from a plug-in, with fields of its own.
        is_abstract = bool(cls.package and cls.live and cls.live.table["abstract"])
        return Openness.OPEN if not is_closed else Openness.DATA if is_abstract else Openness.CLOSED

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is LiveFunction and callee.qualified == "pydantic.fields.Field":
            return _for_field(model, callee, arguments)
        if type(callee) is not ClassObject or not callee.exact or arguments.positional:
            return None
        classes = _own_classes(model, callee.cls)
        if not classes or not _takes_just_its_fields(model, callee.cls, classes):
            return None
        fields: dict[str, bool] = {}
        for cls in reversed(classes):
            if (own := _required(cls)) is None:
                return None
            fields |= {name: needed and fields.get(name, True) for name, needed in own.items()}
        for cls in classes:
            # A base that is no model may give a field its default.
            fields |= dict.fromkeys(fields.keys() & set(cls.names) - cls.fields.keys(), False)
        parameters = [(n, KEYWORD_ONLY, None if fields[n] else "...") for n in fields]
        forbids = extra(model, callee.cls) == "forbid" and all(map(_shows_its_defaults, classes))
        rest = [] if forbids else [("data", DOUBLE_STAR, None)]
        if (refusal := model.refusal(callee, [*parameters, *rest], arguments)) is None:
            return HELD
        return replace(refusal, evidence=(BY_VALIDATION,), is_direct=False, is_type_error=False)

    def keys(self, model: Model, cls: Class, method: str) -> list[str] | None:
        classes = _own_classes(model, cls) if method in DUMPS else None
        if not classes or extra(model, cls) not in ("", "ignore", "forbid"):
            return None
        names = [name for each in classes for name in each.names]
        is_rewritten = any(e.name in REWRITE_DUMPS for each in classes for e in each.expressions)
        if is_rewritten or DUMPS & {*names} or may_set(classes, "alias_generator"):
            return None
        aliases = (text for each in classes for text in each.constants if isinstance(text, str))
        return [*names, *aliases]

    def refuses_store(self, model: Model, cls: Class, name: str) -> bool:
        return has_no_room(model, cls, name)

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        # A copy takes any key of its `update`, field or not.
        return model.has_text("model_copy", rf"""update={{[^}}]*["']{name}["']""")

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        if type(value) is not Instance or value.cls.package:
            return None
        own = model.own_classes(value.cls)
        if any(not cls.constants.isdisjoint((name, "*")) for cls in own):
            return UNKNOWN  # a validator names the field, and may make anything of it
        found = model.plain_attribute(value, name)
        is_enum = any(type(v) is Instance and model.inherits(v.cls, "enum.Enum") for v in found)
        return UNKNOWN if is_enum and may_set(own, "use_enum_values") else found


LIBRARY = Pydantic()
