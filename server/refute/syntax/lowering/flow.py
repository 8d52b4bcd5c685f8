"""What each name is bound to at one point of a scope, as branches part and meet."""

from collections.abc import Callable, Iterable

from refute.syntax.terms import Ref

UNBOUND: Ref = -1


class Flow:
    """The bindings that one branch made, over those of the code before it.

    Besides names, it holds paths such as `self.parent` that a test has narrowed.
    """

    __slots__ = ("ended", "names", "on_entry", "outer")

    def __init__(
        self, outer: "Flow | None" = None, on_entry: Callable[[str, Ref], Ref] | None = None
    ) -> None:
        self.outer = outer
        self.names: dict[str, Ref] = {}
        self.ended = False
        """Control never reaches the end of this branch."""
        self.on_entry = on_entry
        """At the top of a loop: turns a value from before it into one that may come round again."""

    def get(self, name: str) -> Ref:
        flow: Flow | None = self
        while flow is not None:
            if (found := flow.names.get(name)) is not None:
                return found
            if flow.on_entry and flow.outer:
                found = flow.names[name] = flow.on_entry(name, flow.outer.get(name))
                return found
            flow = flow.outer
        return UNBOUND

    def since(self, base: "Flow") -> "Flow":
        """A copy of all that was bound after `base`, as one branch on top of it."""
        copy, flow = Flow(base), self
        while flow is not base and flow.outer:
            copy.names = flow.names | copy.names
            flow = flow.outer
        return copy

    def join(self, branches: Iterable["Flow"], merge: Callable[[str, list[Ref]], Ref]) -> None:
        """Continues from the end of whichever of this flow's `branches` was taken."""
        live = [branch for branch in branches if not branch.ended]
        if len(live) <= 1:
            self.ended = self.ended or not live
            self.names.update(live[0].names if live else ())
            return
        changed = {name: None for branch in live for name in branch.names}
        self.names.update({n: merge(n, [branch.get(n) for branch in live]) for n in changed})
