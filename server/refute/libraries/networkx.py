"""networkx wraps its functions in a dispatcher, which takes more keywords only for a backend."""

from __future__ import annotations

from refute.semantic import (
    Answer,
    Arguments,
    Instance,
    Library,
    LiveFunction,
    Model,
    Type,
    Value,
)

MAKE_GRAPHS = ("networkx.generators.", "networkx.convert")
BACKEND_WORDS = ("backend", "backend_priority", "NETWORKX_BACKEND_PRIORITY")


def _is_dispatched(function: LiveFunction) -> bool:
    return "orig_func" in function.entry.get("attributes", ())


class Networkx(Library):
    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or not callee.entry["module"].startswith(MAKE_GRAPHS):
            return None
        is_maker = callee.name.endswith("_graph") or callee.name.startswith("from_")
        if not is_maker or not _is_dispatched(callee) or "backend" in arguments.keywords:
            return None
        return (Instance(model.library_class("networkx", "Graph"), exact=False),)

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is not LiveFunction or not _is_dispatched(callee):
            return None
        refusal = model.refusal_inside(callee, arguments)
        may_use_backend = refusal and any(model.modules_with("networkx", w) for w in BACKEND_WORDS)
        return None if may_use_backend else refusal


LIBRARY = Networkx()
