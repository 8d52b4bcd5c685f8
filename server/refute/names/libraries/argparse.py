"""argparse hands keywords to an action's or a parser's class, which it looks up at run time."""

from __future__ import annotations

from refute.names.inference import hierarchy, members
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.frames import Frame
from refute.names.inference.values import (
    UNKNOWN,
    ClassObject,
    Instance,
    LiveFunction,
    Value,
    literal,
)
from refute.names.libraries import refusals
from refute.names.libraries.library import Library
from refute.syntax.glance import Role

# For each method, the class that gets its keywords, and those that it takes out first.
TAKERS = {
    "add_argument": ("Action", {"action", "dest"}),
    "add_parser": ("ArgumentParser", {"help", "aliases", "deprecated"}),
    "add_subparsers": ("_SubParsersAction", {"action", "title", "description"}),
}


class Argparse(Library):
    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is not LiveFunction or type(callee.receiver) is not Instance:
            return None
        if callee.name not in TAKERS or not _has_plain_action(arguments):
            return None
        base, taken = TAKERS[callee.name]
        # The project may register actions, or name its own class of parser.
        if any(at.file.world.mentions(at, word) for word in ("parser_class", "_registries")):
            return None
        if not callee.receiver.cls.package or _has_own_subclass(at, base):
            return None
        cls = _named_action(at, arguments) or base
        accepted = taken | _keywords(at, cls)
        for name in arguments.keywords:
            if name not in accepted:
                why = f"Its keywords go on to `argparse.{cls}`, which refuses it."
                return refusals.keyword(at, callee, name, sorted(accepted), why)
        return True


def _named_action(at: Frame, arguments: Arguments) -> str:
    """`_StoreTrueAction` for `action="store_true"`."""
    action = literal(arguments.get(-1, "action") or UNKNOWN)
    name = f"_{str(action).title().replace('_', '')}Action"
    return name if name in at.env.oracle.module("argparse").get("members", ()) else ""


def _has_plain_action(arguments: Arguments) -> bool:
    action = arguments.keywords.get("action")
    return not arguments.unpacks and (action is None or isinstance(literal(action()), str))


def _has_own_subclass(at: Frame, base: str) -> bool:
    files = at.file.world.mentioning(at, base, Role.BASE)
    classes = [cls for file in files for cls in hierarchy.classes_in(at, file)]
    return any(hierarchy.inherits(at, cls, f"argparse.{base}") for cls in classes)


def _keywords(at: Frame, base: str) -> set[str]:
    found = set()
    for entry in at.env.oracle.module("argparse").get("members", {}).values():
        cls = at.env.live_class(*entry["path"]) if entry["kind"] == "class" else None
        if cls and hierarchy.inherits(at, cls, f"argparse.{base}"):
            for method in members.lookup(at, ClassObject(cls), "__init__"):
                parameters = method.entry["parameters"] if type(method) is LiveFunction else ()
                found |= {parameter[0] for parameter in parameters or ()}
    return found - {"self", "option_strings"}


LIBRARY = Argparse()
