"""networkx wraps its functions in a dispatcher, which takes more keywords only for a backend."""

from __future__ import annotations

from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.frames import Frame
from refute.names.inference.values import Instance, LiveFunction, Type, Value
from refute.names.libraries.library import Library
from refute.names.verdicts import indirect

MAKE_GRAPHS = ("networkx.generators.", "networkx.convert")
BACKEND_WORDS = ("backend", "backend_priority", "NETWORKX_BACKEND_PRIORITY")


def _is_dispatched(function: LiveFunction) -> bool:
    return "orig_func" in function.entry.get("attributes", ())


class Networkx(Library):
    knows_reflection = False

    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or not callee.entry["module"].startswith(MAKE_GRAPHS):
            return None
        is_maker = callee.name.endswith("_graph") or callee.name.startswith("from_")
        if not is_maker or not _is_dispatched(callee) or "backend" in arguments.keywords:
            return None
        return (Instance(at.env.live_class("networkx", "Graph"), exact=False),)

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is not LiveFunction or "wrapped" not in callee.entry:
            return None
        unknown = indirect.unknown_to_wrapped(callee, list(arguments.keywords))
        if not unknown or not _is_dispatched(callee) or _may_use_backend(at):
            return None
        return indirect.refused_by_wrapped(at, callee, unknown[0])


def _may_use_backend(at: Frame) -> bool:
    world = at.file.world
    users = world.mentions(at, "networkx")
    return any(users & world.mentions(at, word) for word in BACKEND_WORDS)


LIBRARY = Networkx()
