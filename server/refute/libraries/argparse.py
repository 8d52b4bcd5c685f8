"""argparse: the keywords that go on to an action or a parser, and the names of a namespace."""

from __future__ import annotations

from collections.abc import Iterable

from refute.libraries import _namespaces
from refute.semantic import (
    HELD,
    UNKNOWN,
    Answer,
    Arguments,
    Class,
    ClassObject,
    Instance,
    Library,
    LiveFunction,
    Model,
    Openness,
    Type,
    Value,
    literal,
)

# For each method, the class that gets its keywords, and those that it takes out first.
TAKERS = {
    "add_argument": ("Action", {"action", "dest"}),
    "add_parser": ("ArgumentParser", {"help", "aliases", "deprecated"}),
    "add_subparsers": ("_SubParsersAction", {"action", "title", "description"}),
}


class Argparse(Library):
    knows_reflection = True

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.name not in _namespaces.PARSERS:
            return None
        parser = callee.receiver
        is_plain = type(parser) is Instance and parser.cls.qualified == "argparse.ArgumentParser"
        if not is_plain or arguments.get(1, "namespace") or not model.is_indexed:
            return None
        found = (Instance(_namespaces.class_for(model)),)
        if "known" not in callee.name:
            return found
        rest = (Instance(model.library_class("builtins", "list")),)
        return (Instance(model.library_class("builtins", "tuple"), items=(found, rest)),)

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        return Openness.CLOSED if _namespaces.parsed_in(model, cls) else None

    def given_names(self, model: Model, value: Instance | ClassObject) -> Iterable[str]:
        module = _namespaces.parsed_in(model, value.cls)
        return _namespaces.declared(module) if module else ()

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        return UNKNOWN if _namespaces.parsed_in(model, value.cls) else None

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        module = _namespaces.parsed_in(model, value.cls)
        return bool(module and _namespaces.may_have(module, name))

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is not LiveFunction or type(callee.receiver) is not Instance:
            return None
        if callee.name not in TAKERS or not _has_plain_action(arguments):
            return None
        base, taken = TAKERS[callee.name]
        # The project may register actions, or name its own class of parser.
        if any(model.paths_with(word) for word in ("parser_class", "_registries")):
            return None
        if not callee.receiver.cls.package or _has_own_subclass(model, base):
            return None
        cls = _named_action(model, arguments) or base
        accepted = taken | _keywords(model, cls)
        for name in arguments.keywords:
            if name not in accepted:
                why = f"Its keywords go on to `argparse.{cls}`, which refuses it."
                return model.refuse_keyword(callee, name, sorted(accepted), why)
        return HELD


def _named_action(model: Model, arguments: Arguments) -> str:
    """`_StoreTrueAction` for `action="store_true"`."""
    action = literal(arguments.get(-1, "action") or UNKNOWN)
    name = f"_{str(action).title().replace('_', '')}Action"
    return name if name in model.exports("argparse") else ""


def _has_plain_action(arguments: Arguments) -> bool:
    action = arguments.keywords.get("action")
    return not arguments.unpacks and (action is None or isinstance(literal(action()), str))


def _has_own_subclass(model: Model, base: str) -> bool:
    return any(model.inherits(cls, f"argparse.{base}") for cls in model.classes_with_base(base))


def _keywords(model: Model, base: str) -> set[str]:
    found = set()
    for entry in model.exports("argparse").values():
        cls = model.library_class(*entry["path"]) if entry["kind"] == "class" else None
        if cls and model.inherits(cls, f"argparse.{base}"):
            for method in model.plain_attribute(ClassObject(cls), "__init__"):
                parameters = method.entry["parameters"] if type(method) is LiveFunction else ()
                found |= {parameter[0] for parameter in parameters or ()}
    return found - {"self", "option_strings"}


LIBRARY = Argparse()
