"""argparse hands keywords to an action's or a parser's class, which it looks up at run time."""

from __future__ import annotations

from refute.semantic import (
    HELD,
    UNKNOWN,
    Answer,
    Arguments,
    ClassObject,
    Instance,
    Library,
    LiveFunction,
    Model,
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
