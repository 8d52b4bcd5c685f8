"""Any of matplotlib's Axes may be three-dimensional, and so have a toolkit's methods."""

from __future__ import annotations

from refute.libraries.matplotlib import AXES, judged_keywords
from refute.semantic import Answer, Arguments, Library, LiveClass, LiveFunction, Model, Value


class Toolkits(Library):
    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is not LiveFunction or type(callee.holder) is not LiveClass:
            return None
        # The answer for a method of plain Axes counts the keywords of this override too.
        is_counted = callee.overrides and callee.holder.name == "Axes3D"
        return judged_keywords(model, callee, AXES, callee.name, arguments) if is_counted else None


LIBRARY = Toolkits()
