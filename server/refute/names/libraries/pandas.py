"""In pandas any attribute may be a column or a label, but a column cannot be called."""

from __future__ import annotations

from dataclasses import dataclass

from refute.names.inference import calls, hierarchy, live, members
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.classes import Class, LiveClass
from refute.names.inference.frames import Frame, only
from refute.names.inference.traits import Openness
from refute.names.inference.values import (
    ANY,
    NEVER,
    UNKNOWN,
    ClassObject,
    Instance,
    LiveFunction,
    Special,
    Type,
    Value,
)
from refute.names.libraries import refusals
from refute.names.libraries.library import Library
from refute.names.verdicts import mentions
from refute.syntax import terms as t

SERVE_COLUMNS = {"NDFrame", "GroupBy", "BaseWindow", "Resampler"}
MANY = {"list", "slice", "Series", "ndarray", "Index"}
# Of a group or window, these do not give a Series or a DataFrame.
NOT_TABLES = {"pipe", "plot", "hist", "boxplot", "rolling", "expanding", "ewm", "resample"}
REDUCTIONS = {"sum", "prod", "mean", "median", "min", "max", "std", "var", "sem", "skew", "kurt"}
REDUCTIONS |= {"any", "all", "cumsum", "cumprod", "cummin", "cummax"}
ONLY_FOR_NUMPY = "Its `**kwargs` takes only the keywords that numpy passes."
SHAPE_A_PLOT = {"backend", "by", "return_type", "subplots", "ax"}
DELEGATES = "pandas.core.accessor"
CALLS_BACK = {"apply", "transform", "agg", "aggregate", "filter"}


def _made(at: Frame, *names: str) -> Type:
    classes = [
        at.env.oracle.module("pandas.api.typing" if "GroupBy" in n else "pandas") for n in names
    ]
    entries = [
        table.get("members", {}).get(name) for table, name in zip(classes, names, strict=True)
    ]
    return tuple(Instance(at.env.live_class(*e["path"]), False) if e else ANY for e in entries)


def _kind(at: Frame, value: Value | None) -> str:
    """The nearest of pandas' main classes that the value is an instance of."""
    names = [cls.name for cls in hierarchy.mro(at, value.cls)] if type(value) is Instance else []
    kinds = ("DataFrame", "Series", "DataFrameGroupBy", "SeriesGroupBy", "BaseWindow", "Resampler")
    return next((name for name in names if name in kinds), "")


def _selects_many(key: Type) -> bool:
    return bool(key) and all(type(each) is Instance and each.cls.name in MANY for each in key)


def _drawn(at: Frame, arguments: Arguments) -> Type:
    """A plot's annotations name its accessor, but it gives whatever the backend draws."""
    is_plain = not arguments.unpacks and SHAPE_A_PLOT.isdisjoint(arguments.keywords)
    if not is_plain or mentions.matches(at, "plotting", r"plotting\.backend"):
        return UNKNOWN
    return (Instance(at.env.live_class("matplotlib.axes._axes", "Axes"), exact=False),)


@dataclass(unsafe_hash=True)
class Indexer(Special):
    """`.loc` or `.iloc`, and its own `__getitem__`."""

    kind: str

    def member(self, at: Frame, name: str) -> Type:
        return (self,) if name == "__getitem__" else UNKNOWN

    def result(self, at: Frame, arguments: Arguments) -> Type:
        key = arguments.get(0) or UNKNOWN
        pair = one.items if type(one := only(key)) is Instance and one.cls.name == "tuple" else None
        if _selects_many(key):
            return _made(at, self.kind)
        if self.kind == "DataFrame" and pair and any(map(_selects_many, pair)):
            return _made(at, "DataFrame", *["Series"] * (not all(map(_selects_many, pair))))
        return UNKNOWN


class Pandas(Library):
    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        return Openness.DATA if base.name in SERVE_COLUMNS else None

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        # tqdm and its like add these from wherever in the project they are set up.
        return name.startswith(("progress_", "parallel_"))

    def member(self, at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
        kind = _kind(at, value)
        if not kind or not value.cls.package:
            return None
        if name in ("loc", "iloc") and kind in ("DataFrame", "Series"):
            return (Indexer(kind),)
        holder = members.holder_of(at, hierarchy.mro(at, value.cls), name)
        if type(holder) is LiveClass:
            return self._accessor(at, holder, name)
        if kind in ("DataFrame", "DataFrameGroupBy") and self._is_column(at, name):
            return (
                _made(at, "Series", "DataFrame")
                if kind == "DataFrame"
                else _made(at, "SeriesGroupBy")
            )
        # Where a value may be a Series or a DataFrame, `.str` shows which it is.
        other = _made(at, "Series" if kind == "DataFrame" else "DataFrame")[0]
        is_others = type(other) is Instance and members.holder_of(
            at, hierarchy.mro(at, other.cls), name
        )
        return NEVER if is_others and name != "name" and kind in ("DataFrame", "Series") else None

    def _is_column(self, at: Frame, name: str) -> bool:
        if at.file.is_library or name in ("name", "str", "dt", "cat") or name[0] == "_":
            return False
        if at.file.world.mentions(at, "register_dataframe_accessor"):
            return False
        series = _made(at, "Series")[0]
        is_method = type(series) is Instance and members.holder_of(
            at, hierarchy.mro(at, series.cls), name
        )
        return not is_method and mentions.is_spelled(at, name, as_text=True)

    def _accessor(self, at: Frame, holder: LiveClass, name: str) -> Type | None:
        entry, source = holder.table["members"][name], holder.source
        if not source or not str(entry.get("path", [""])[-1]).endswith("Accessor"):
            return None
        frame = at.visit(source.scope)
        term = frame.terms[source.scope.unit.final.get(name, t.UNKNOWN)]
        term = frame.terms[term.value] if type(term) is t.Held else term
        if type(term) is not t.Call or len(term.arguments) != 2:
            return UNKNOWN
        made = only(frame.value(term.arguments[1]))
        return (Instance(made.cls),) if type(made) is ClassObject else UNKNOWN

    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        owner = callee.receiver if type(callee) is LiveFunction else callee
        if type(owner) is Instance and owner.cls.name == "PlotAccessor":
            return _drawn(at, arguments)
        if type(callee) is LiveFunction and callee.entry.get("code", [""])[0] == DELEGATES:
            return _made(at, "Series")  # it is named after the method of an array that it calls
        if type(callee) is not LiveFunction or not (kind := _kind(at, callee.receiver)):
            return None
        if callee.name == "__getitem__":
            return self._selected(at, kind, arguments.get(0) or UNKNOWN)
        if kind == "Series" and callee.name in ("agg", "aggregate"):
            return UNKNOWN  # annotated as a table, but a scalar for one function
        # A method of a Series often lacks an annotation because it may give a scalar.
        is_stated = all(
            f.definition.returns > 0 or f.definition.overloads for f in live.declared(at, callee)
        )
        found = (
            calls.plain_result(at, callee, arguments) if is_stated or kind != "Series" else UNKNOWN
        )
        is_table = kind not in ("DataFrame", "Series") and callee.name not in NOT_TABLES
        is_table |= (kind, callee.name) == ("DataFrame", "apply")
        if is_table and callee.name[0] != "_" and (ANY in found or callee.name in CALLS_BACK):
            return _made(at, "DataFrame", "Series")
        return found

    def _selected(self, at: Frame, kind: str, key: Type) -> Type:
        if kind == "DataFrame":
            # One label gives a DataFrame too, if the columns have several levels.
            return _made(at, "DataFrame", *["Series"] * (not _selects_many(key)))
        if kind == "Series":
            return _made(at, kind) if _selects_many(key) else UNKNOWN
        if kind != "DataFrameGroupBy":
            return UNKNOWN
        return _made(at, kind, *["SeriesGroupBy"] * (not _selects_many(key)))

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        """A reduction has `**kwargs` only so that numpy can call it with numpy's keywords."""
        if type(callee) is not LiveFunction or callee.name not in REDUCTIONS:
            return None
        stated, checks = live.declared(at, callee), at.env.source("pandas.compat.numpy.function")
        if _kind(at, callee.receiver) not in ("DataFrame", "Series") or not stated or not checks:
            return None
        own = [parameter.name for parameter in stated[0].definition.parameters]
        terms = checks.scope.unit.terms
        allowed = {*own, *(term.value for term in terms if type(term) is t.Constant)}
        for name in arguments.keywords:
            if name not in allowed:
                return refusals.keyword(at, callee, name, own[1:-1], ONLY_FOR_NUMPY)
        return True

    def operation(self, at: Frame, value: Instance, method: str, others: Type) -> Type | None:
        kind = _kind(at, value)
        if kind not in ("DataFrame", "Series") or method == "matmul":
            return None
        kinds = {"?" if other is ANY else _kind(at, other) for other in others or UNKNOWN}
        if kind == "DataFrame" or kinds == {"DataFrame"}:
            return _made(at, "DataFrame")
        return _made(at, "Series", *["DataFrame"] * bool(kinds & {"?", "DataFrame"}))

    def handed(self, at: Frame, callee: Value, keywords: tuple[str, ...]) -> Type | None:
        if type(callee) is not LiveFunction or callee.name not in CALLS_BACK:
            return None
        if not {"raw", "engine", "by_row", ""}.isdisjoint(keywords):
            return None
        match _kind(at, callee.receiver), callee.name:
            case ("DataFrame", "apply") | ("SeriesGroupBy", _):
                return _made(at, "Series")
            case "DataFrameGroupBy", "apply" | "filter":
                return _made(at, "DataFrame")
            case "DataFrameGroupBy", _:
                return _made(at, "DataFrame", "Series")
        return None


LIBRARY = Pandas()
