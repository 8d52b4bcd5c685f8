"""A logger hands its keywords on only if the level is enabled, and then refuses unknown ones."""

from __future__ import annotations

from refute.names.inference import live, members
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.frames import Frame
from refute.names.inference.values import Instance, LiveFunction, Value
from refute.names.libraries import refusals
from refute.names.libraries.library import Library
from refute.names.verdicts import mentions, signatures
from refute.syntax import terms as t

# Each with the levels that switch it on.
OFF_BY_DEFAULT = {"debug": ("DEBUG",), "info": ("DEBUG", "INFO"), "log": ()}
WHEN_LOGGED = "When it logs, its keywords go on to `Logger._log`, which refuses it."
LEFT_OVER = "It raises ValueError for any keyword that it does not take out itself."


class Logging(Library):
    knows_reflection = False

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is not LiveFunction or "code" not in callee.entry:
            return None
        is_method = callee.qualified.startswith("logging.Logger.")
        scope = (
            live.code_of(at, callee.entry) if is_method or callee.name == "basicConfig" else None
        )
        if scope is None:
            return None
        terms, own = scope.unit.terms, [p.name for p in scope.function.parameters]
        extra = [name for name in arguments.keywords if name not in own]
        if not is_method:
            taken = [str(term.value) for term in terms if type(term) is t.Constant]
            unknown = [name for name in extra if name not in taken]
            return not unknown or refusals.keyword(at, callee, unknown[0], taken, LEFT_OVER)
        logs = any(type(term) is t.Attribute and term.name == "_log" for term in terms)
        if not logs or type(callee.receiver) is not Instance or not _gets_through(at, callee.name):
            return None
        passed = Arguments([], {name: arguments.keywords[name] for name in extra}, spreads=True)
        found = signatures.judge(at, members.member(at, callee.receiver, "_log"), passed)
        if isinstance(found, Refusal):
            return refusals.keyword(at, callee, found.keyword, found.accepted, WHEN_LOGGED)
        return found


def _gets_through(at: Frame, level: str) -> bool:
    """Whether such a message is logged at all, and by a logger of the standard class."""
    world = at.file.world
    is_enabled = level not in OFF_BY_DEFAULT or any(
        mentions.matches(at, name, rf"(?:level *= *|setLevel\()\W?(?:logging\.)?{name}")
        for name in OFF_BY_DEFAULT[level]
    )
    return is_enabled and not world.mentions(at, "setLoggerClass")


LIBRARY = Logging()
