"""What a trial can settle. Each answer is empty unless its control bears it out.

`plugins` are modules to import first, since they may teach the library more names.
"""

from __future__ import annotations

import copy
import re
import sys
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from ..objects import class_path, is_class, mro, own
from . import circumstances, options, registries
from .child import Answer, confined
from .outcomes import NONSENSE, Outcome, whole
from .recipes import Builder, Recipe, builders, modules_of


def _trial(work: Callable[..., Answer]) -> Callable[..., Answer]:
    @wraps(work)
    def ask(recipe: Recipe, plugins: list[str], *more: object) -> Answer:
        return confined(partial(work, recipe, *more), modules_of(recipe), plugins)

    return ask


@_trial
def result(recipe: Recipe) -> Answer:
    """The class of what the recipe gives, if that is the same with every stand-in that works."""
    made = [Outcome(partial(builder.build, recipe)) for builder in builders()]
    classes = {type(each.value) for each in made if each.error is None and not each.is_outside}
    order = mro(classes.pop())[:-1] if len(classes) == 1 else ()
    # A class that was made at run time has no address, but one of its bases has.
    for cls in order:
        if path := class_path(cls, []):
            is_telling = "None" not in path and type not in order
            return {"class": path, "is_base": cls is not order[0]} if is_telling else {}
    return {}


@_trial
def freshness(recipe: Recipe) -> Answer:
    """Whether what an exact recipe gives depends on nothing but the recipe."""
    return {"is_fresh": circumstances.is_made_anew(recipe, next(builders()))}


@_trial
def succeeds(recipe: Recipe) -> Answer:
    return {"accepted": Outcome(partial(next(builders()).build, recipe)).error is None}


@_trial
def attribute(recipe: Recipe, name: str) -> Answer:
    """Whether what the recipe gives has the name. The control is that it can be made and listed."""
    found: Answer = {}
    for builder in builders():
        made = Outcome(partial(builder.build, recipe))
        if made.error or made.is_outside:
            continue
        read, names = Outcome(partial(getattr, made.value, name)), Outcome(partial(dir, made.value))
        if read.error is None:
            return {"resolves": True}
        nonsense = Outcome(partial(getattr, made.value, NONSENSE))
        is_absent = isinstance(read.error, AttributeError) and nonsense.names(NONSENSE)
        if not is_absent or not read.names(name) or names.error or name in names.value:
            return {}
        cls = type(made.value)
        found = {**read.said, "class": class_path(cls, []), "names": names.value}
        found["has_looked"] = any(each.files or each.variables for each in (made, read))
        found["is_by_class"] = _is_decided_by_class(cls, name)
    return found


def _is_decided_by_class(cls: type, name: str) -> bool:
    """Whether looking the name up reads nothing of the instance, and so ends alike for all."""
    hooks = {hook for base in mro(cls)[:-1] for hook in own(base)}
    if "__getattribute__" in hooks or issubclass(cls, (dict, list, tuple)):
        return False
    if "__getattr__" not in hooks:
        return True
    reads: list[object] = []

    def spy(self: object, wanted: str) -> Any:
        if wanted not in (name, "__class__") and not callable(getattr(cls, wanted, None)):
            reads.append(wanted)
        return object.__getattribute__(self, wanted)

    def trace(frame: Any, event: str, detail: Any) -> Any:
        # A read that goes round the spy fails on the empty object, or asks for its `__dict__`.
        is_failed = event == "exception" and (detail[0] is KeyError or name not in str(detail[1]))
        if is_failed or "__dict__" in frame.f_code.co_consts:
            reads.append(event)
        return trace

    def look_up() -> None:
        empty: object = object.__new__(type(cls.__name__, (cls,), {"__getattribute__": spy}))
        sys.settrace(trace)
        try:
            getattr(empty, name)
        finally:
            sys.settrace(None)

    return Outcome(look_up).names(name) and not reads


@_trial
def keyword(call: Recipe, path: list[str]) -> Answer:
    """Whether the call rejects a keyword, or the key at `path` inside the dicts of one.

    It must say the same of nonsense in its place, and no such thing without it.
    """
    name = path[-1]
    found: Answer = {}
    for builder in builders():
        attempt = partial(_with_key, call, path, builder)
        written = attempt(name)
        if written.error is None:
            return {"accepted": True}
        if _is_unready(written, name):
            return {"is_unready": True}
        if not written.rejects(name):
            continue
        named = [each for each in (name, *name.split("_")) if each and written.names(each)]
        word = min(named or [name], key=lambda each: len(whole(each).split(written.message)[0]))
        nonsense = attempt(name.replace(word, NONSENSE, 1))
        # Compiled functions list their signatures, for a wrong type as for a wrong name.
        is_listed = re.search(rf"[(,] ?{re.escape(name)}: ", nonsense.message)
        is_pythons = f"got an unexpected keyword argument '{name}'" in written.message
        if not is_pythons and (is_listed or not written.is_like(word, nonsense)):
            return {}
        control = attempt(None)
        # Another false keyword may fail at the same place.
        is_gone = control.place != written.place or (is_pythons and not control.names(name))
        if is_gone and not found:
            passing = options.keywords(attempt, name, written, control, _callee(builder, call))
            found = {**written.said, "passing": passing}
    return found


def _is_unready(outcome: Outcome, word: str) -> bool:
    """Whether the library lacks a global that only a running program sets, whatever it is given."""
    return type(outcome.error) is NameError and not outcome.names(word)


def _callee(builder: Builder, call: Recipe) -> Any:
    return Outcome(lambda: builder.call(call)[0]).value


def _with_key(call: Recipe, path: list[str], builder: Builder, name: str | None) -> Outcome:
    def attempt() -> Any:
        callee, positional, keywords = builder.call(call)
        holder = keywords
        for key in path[:-1]:
            holder = holder[key]
        # It goes first, so that another false key does not hide it.
        value, others = holder.pop(path[-1]), copy.copy(holder)
        holder.clear()
        holder.update({name: value} if name else {}, **others)
        return callee(*positional, **keywords)

    return Outcome(attempt)


@_trial
def value(call: Recipe, place: int | str, text: str) -> Answer:
    """Whether the call rejects `text` as the argument at `place`.

    It must say the same of nonsense, and let some other word pass: that shows a set of options.
    """
    found: Answer = {}
    for builder in builders():
        attempt = partial(_with_value, call, place, builder)
        written = attempt(text)
        if written.error is None:
            return {"accepted": True}
        if _is_unready(written, text):
            return {"is_unready": True}
        if not written.names(text) and not written.lists_options:
            continue
        nonsense = attempt(NONSENSE)
        if not written.is_like(text, nonsense):
            return {}
        if not found:
            callee = _callee(builder, call)
            callee = callee.__init__ if is_class(callee) else callee
            passing, near = options.passing(attempt, text, written, callee, place)
            if passing:
                found = {**written.said, "passing": passing, "near": near}
    return found


@_trial
def grounds(call: Recipe, place: int | str | list[str], word: str, passing: list[str]) -> Answer:
    """What the rejection of a value at `place`, or of the key at that path, rests on."""
    vary: Callable[..., Outcome] = _with_key if isinstance(place, list) else _with_value
    # Keywords are such common words that only a trial shows which table holds them.
    known = [] if isinstance(place, list) else passing
    for builder in builders():
        attempt = partial(vary, call, place, builder)
        rejection, frames = registries.watched(attempt, word)
        if rejection.rejects(word):
            return {
                "reads_input": circumstances.reads_input(rejection, call, word),
                "is_of_one_object": circumstances.is_of_one_object(rejection, frames, passing),
                "may_select": builder.has_guessed
                and circumstances.may_select(partial(vary, call, place), word),
                "ways_in": registries.ways_in(attempt, rejection, frames, known),
            }
    return {}


def _with_value(call: Recipe, place: int | str, builder: Builder, text: str) -> Outcome:
    def attempt() -> Any:
        callee, positional, keywords = builder.call(call)
        holder: Any = keywords if isinstance(place, str) else positional
        holder[place] = text
        return callee(*positional, **keywords)

    return Outcome(attempt)
