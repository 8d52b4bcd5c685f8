"""networkx wraps its functions in a dispatcher, which hides that they give a graph."""

from __future__ import annotations

from refute.semantic import (
    Arguments,
    Instance,
    Library,
    LiveFunction,
    Model,
    Type,
    Value,
)

MAKE_GRAPHS = ("networkx.generators.", "networkx.convert")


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


LIBRARY = Networkx()
