"""matplotlib turns keywords into an artist's setters, and `subplots` may give a grid."""

from __future__ import annotations

from dataclasses import dataclass

from refute.semantic import (
    HELD,
    NEVER,
    UNKNOWN,
    Answer,
    Arguments,
    Class,
    ClassObject,
    Instance,
    Library,
    LiveClass,
    LiveFunction,
    Model,
    Openness,
    Special,
    Type,
    Value,
    literal,
)
from refute.syntax.terms import DOUBLE_STAR

# These choose a class, which may take keywords of its own.
OWN_CLASSES = {"FigureClass", "axes_class", "projection", "polar"}
AXES = ("matplotlib.axes._axes", "Axes")


@dataclass(unsafe_hash=True)
class Grid(Special):
    """A numpy array of Axes."""

    axes: Instance

    def label(self) -> str:
        return "numpy.ndarray"

    def package(self) -> str:
        return "numpy"

    def names(self, model: Model) -> list[str]:
        return model.attribute_names(Instance(model.library_class("numpy", "ndarray")))

    def member(self, model: Model, name: str) -> Type:
        if name == "flat":
            return (Gives((self.axes, self)),)
        if name in ("flatten", "ravel"):
            return (Gives((self,)),)
        if name == "__getitem__":
            return (Gives((self.axes, self)),)
        return UNKNOWN if name in self.names(model) else NEVER


@dataclass(unsafe_hash=True)
class Gives(Special):
    gives: Type

    def member(self, model: Model, name: str) -> Type:
        return (self,) if name == "__getitem__" else UNKNOWN

    def result(self, model: Model, arguments: Arguments) -> Type:
        return self.gives


class Matplotlib(Library):
    knows_reflection = True

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        # Its `setattr` serves `update`, and takes only names that exist.
        return Openness.SPELLED if base.name in ("Artist", "_AxesBase") else None

    def has_other_state(self, model: Model) -> bool:
        # The current Axes, or those that a function is given, may then be of another class.
        return any(
            model.has_text(word, rf"\b{word}\b") for word in ("projection", "polar", "Axes3D")
        )

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.qualified != "matplotlib.pyplot.subplots":
            return None
        is_plain = not arguments.unpacks and "subplot_kw" not in arguments.keywords
        axes = Instance(model.library_class(*AXES), is_plain)
        sizes = [arguments.get(place, name) for place, name in enumerate(("nrows", "ncols"))]
        counts = [1 if size is None else literal(size) for size in sizes]
        several = sum(type(count) is int and count > 1 for count in counts)
        made: Type = (axes, Grid(axes))
        if several or (counts == [1, 1] and "squeeze" not in arguments.keywords):
            made = (Grid(axes),) if several else (axes,)
        figure = (Instance(model.library_class("matplotlib.figure", "Figure"), False),)
        return (Instance(model.library_class("builtins", "tuple"), items=(figure, made)),)

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is ClassObject and type(cls := callee.cls.live) is LiveClass:
            if not callee.exact or not model.inherits(cls, "matplotlib.artist.Artist"):
                return None
            owner, name = cls.path, "__init__"
        elif type(callee) is LiveFunction and callee.holder and _takes_any(callee):
            receiver = callee.receiver.cls if type(callee.receiver) is Instance else None
            if receiver and not (receiver.package and receiver.live):
                return None
            if callee.name == "set" and not (
                type(callee.receiver) is Instance and callee.receiver.exact
            ):
                return None
            holder = receiver.live if receiver else callee.holder
            owner, name = holder.path if type(holder) is LiveClass else (str(holder),), callee.name
        else:
            return None
        return judged_keywords(model, callee, owner, name, arguments)


def judged_keywords(
    model: Model, callee: Value, owner: tuple[str | int, ...], name: str, arguments: Arguments
) -> Answer | None:
    if not OWN_CLASSES.isdisjoint(arguments.keywords):
        return None
    found = model.ask("matplotlib", "libraries.matplotlib.keywords", owner, name)
    if "accepted" not in found:
        return None
    for keyword in arguments.keywords:
        if keyword not in found["accepted"]:
            why = f"Its other keywords set properties of a `{found['artist']}`; this is none."
            why = why if found["artist"] else "The function inside its decorators refuses it."
            return model.refuse_keyword(callee, keyword, found["offered"], why)
    # What is only not ruled out is left to a trial, whose Axes are plain ones.
    return HELD if set(arguments.keywords) <= {*found["offered"], *found["special"]} else None


def _takes_any(function: LiveFunction) -> bool:
    return any(parameter[1] == DOUBLE_STAR for parameter in function.entry["parameters"] or ())


LIBRARY = Matplotlib()
