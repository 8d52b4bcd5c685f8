"""The settings and fields of a library's pydantic model."""

from __future__ import annotations

from .. import objects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PLAIN = ("pydantic", "sqlmodel", "builtins", "typing")


def _extra(cls: Any) -> str:
    if hasattr(cls, "model_config"):
        return str(cls.model_config.get("extra") or "")
    return str(cls.__config__.extra.value)


def _keys(cls: Any) -> dict[str, str] | None:
    """The field that each keyword fills; None if code of the library sees the keywords first."""
    hooks = ("__init__", "__new__", "__get_pydantic_core_schema__")
    owners = [base for base in cls.__mro__ if any(hook in vars(base) for hook in hooks)]
    if any(base.__module__.partition(".")[0] not in PLAIN for base in owners):
        return None
    decorators = cls.__pydantic_decorators__
    modes = {each.info.mode for each in decorators.model_validators.values()}
    if modes - {"after"} or decorators.root_validators or cls.model_config.get("alias_generator"):
        return None
    if cls.__pydantic_root_model__:
        return None
    found = {}
    for name, field in cls.model_fields.items():
        alias = field.validation_alias or field.alias or name
        if not isinstance(alias, str):
            return None
        found[alias] = name
    return found


def facts(path: list[Any]) -> dict[str, Any]:
    cls = objects.follow(path)
    below = [cls]
    for each in below if cls.__module__.partition(".")[0] != "pydantic" else ():
        below += type.__subclasses__(each)
    config = getattr(cls, "model_config", None)
    return {
        "extra": _extra(cls),
        "has_open_subclass": any(_extra(each) == "allow" for each in below),
        "fields": None if config is None else list(cls.model_fields),
        "keys": None if config is None else _keys(cls) if cls.__name__ != "BaseModel" else {},
        "takes_names": any(map((config or {}).get, ("populate_by_name", "validate_by_name"))),
    }
