"""A logger hands its keywords on only if the level is enabled, and then refuses unknown ones."""

from __future__ import annotations

from refute.semantic import (
    HELD,
    Answer,
    Arguments,
    FunctionDefinition,
    Instance,
    Library,
    LiveFunction,
    Model,
    Refusal,
    Value,
)

SET_TO_DEBUG = ("DEBUG", r"(?:level *= *|setLevel\()\W?(?:logging\.)?DEBUG")
NAMES_INFO = ("INFO", r"""logging\.INFO|["']INFO["']|(?:level *= *|setLevel\()INFO""")
# Each with the words and patterns that show it to be switched on, if only as a setting's default.
OFF_BY_DEFAULT = {"debug": (SET_TO_DEBUG,), "info": (SET_TO_DEBUG, NAMES_INFO), "log": ()}
OWN_FILLING = (
    ("getMessage", r"def getMessage\(|\.getMessage *=(?!=)"),
    ("msg", r"\.msg\)?\.format\(\*\w+\.args\b"),
)
WHEN_LOGGED = "When it logs, its keywords go on to `Logger._log`, which refuses it."
LEFT_OVER = "It raises ValueError for any keyword that it does not take out itself."


class Logging(Library):
    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is not LiveFunction or "code" not in callee.entry:
            return None
        is_method = callee.qualified.startswith("logging.Logger.")
        code = model.definition(callee) if is_method or callee.name == "basicConfig" else None
        if not isinstance(code, FunctionDefinition):
            return None
        own = [parameter.name for parameter in code.parameters]
        extra = [name for name in arguments.keywords if name not in own]
        if not is_method:
            taken = sorted(map(str, code.constants))
            unknown = [name for name in extra if name not in taken]
            return model.refuse_keyword(callee, unknown[0], taken, LEFT_OVER) if unknown else HELD
        logs = any(call.name == "_log" for call in code.calls)
        if (
            not logs
            or type(callee.receiver) is not Instance
            or not _gets_through(model, callee.name)
        ):
            return None
        passed = Arguments([], {name: arguments.keywords[name] for name in extra}, spreads=True)
        found = model.accepts(model.attribute(callee.receiver, "_log"), passed)
        if isinstance(found, Refusal):
            return model.refuse_keyword(callee, found.keyword, found.accepted, WHEN_LOGGED)
        return found


def _gets_through(model: Model, level: str) -> bool:
    """Whether such a message is logged at all, and by a logger of the standard class."""
    is_enabled = level not in OFF_BY_DEFAULT or any(
        model.has_text(*each) for each in OFF_BY_DEFAULT[level]
    )
    return is_enabled and not has_own_loggers(model)


def has_own_loggers(model: Model) -> bool:
    return any(map(model.paths_with, ("setLoggerClass", "loggerClass")))


def fills_own_messages(model: Model) -> bool:
    """Whether the project's loggers, records or formatters put the values into a message."""
    if has_own_loggers(model) or model.paths_with("setLogRecordFactory"):
        return True
    return any(model.has_text(*each) for each in OWN_FILLING)


LIBRARY = Logging()
