"""In pandas any attribute may be a column or a label, but a column cannot be called."""

from __future__ import annotations

from dataclasses import dataclass

from refute.semantic import (
    ANY,
    HELD,
    NEVER,
    UNKNOWN,
    Answer,
    Arguments,
    Call,
    Class,
    ClassObject,
    Instance,
    Library,
    LiveClass,
    LiveFunction,
    Model,
    Module,
    Openness,
    Special,
    Type,
    Value,
    only,
)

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


def _made(model: Model, *names: str) -> Type:
    entries = [model.exports("pandas" + ".api.typing" * ("GroupBy" in n)).get(n) for n in names]
    return tuple(Instance(model.library_class(*e["path"]), False) if e else ANY for e in entries)


def _kind(model: Model, value: Value | None) -> str:
    """The nearest of pandas' main classes that the value is an instance of."""
    names = [cls.name for cls in model.mro(value.cls)] if type(value) is Instance else []
    kinds = ("DataFrame", "Series", "DataFrameGroupBy", "SeriesGroupBy", "BaseWindow", "Resampler")
    return next((name for name in names if name in kinds), "")


def _selects_many(key: Type) -> bool:
    return bool(key) and all(type(each) is Instance and each.cls.name in MANY for each in key)


def _has_other_backend(model: Model) -> bool:
    return model.has_text("plotting", r"plotting\.backend")


def _drawn(model: Model, arguments: Arguments) -> Type:
    """A plot's annotations name its accessor, but it gives whatever the backend draws."""
    is_plain = not arguments.unpacks and SHAPE_A_PLOT.isdisjoint(arguments.keywords)
    if not is_plain or _has_other_backend(model):
        return UNKNOWN
    return (Instance(model.library_class("matplotlib.axes._axes", "Axes"), exact=False),)


@dataclass(unsafe_hash=True)
class Indexer(Special):
    """`.loc` or `.iloc`, and its own `__getitem__`."""

    kind: str

    def member(self, model: Model, name: str) -> Type:
        return (self,) if name == "__getitem__" else UNKNOWN

    def result(self, model: Model, arguments: Arguments) -> Type:
        key = arguments.get(0) or UNKNOWN
        pair = one.items if type(one := only(key)) is Instance and one.cls.name == "tuple" else None
        if _selects_many(key):
            return _made(model, self.kind)
        if self.kind == "DataFrame" and pair and any(map(_selects_many, pair)):
            return _made(model, "DataFrame", *["Series"] * (not all(map(_selects_many, pair))))
        return UNKNOWN


class Pandas(Library):
    knows_reflection = True
    converts_items = True

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        return Openness.DATA if base.name in SERVE_COLUMNS else None

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        # tqdm and its like add these from wherever in the project they are set up.
        return name.startswith(("progress_", "parallel_"))

    def has_other_state(self, model: Model) -> bool:
        return _has_other_backend(model)

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        kind = _kind(model, value)
        if type(value) is not Instance or not value.cls.package:
            return None
        if name in ("loc", "iloc") and kind in ("DataFrame", "Series"):
            return (Indexer(kind),)
        holder = model.holder(value.cls, name)
        if type(holder) is LiveClass:
            return self._accessor(model, holder, name)
        if not kind:
            return None
        if kind in ("DataFrame", "DataFrameGroupBy") and self._is_column(model, name):
            return (
                _made(model, "Series", "DataFrame")
                if kind == "DataFrame"
                else _made(model, "SeriesGroupBy")
            )
        # Where a value may be a Series or a DataFrame, `.str` shows which it is.
        other = _made(model, "Series" if kind == "DataFrame" else "DataFrame")[0]
        is_others = type(other) is Instance and model.holder(other.cls, name)
        return NEVER if is_others and name != "name" and kind in ("DataFrame", "Series") else None

    def _is_column(self, model: Model, name: str) -> bool:
        if model.in_library or name in ("name", "str", "dt", "cat") or name[0] == "_":
            return False
        if model.paths_with("register_dataframe_accessor"):
            return False
        series = _made(model, "Series")[0]
        is_method = type(series) is Instance and model.holder(series.cls, name)
        return not is_method and model.is_quoted(name)

    def _accessor(self, model: Model, holder: LiveClass, name: str) -> Type | None:
        entry = holder.table["members"][name]
        source = str(entry.get("path", [""])[-1]).endswith("Accessor") and model.definition(holder)
        if not source:
            return None
        written = (value := source.final(name)) and value.origin
        if not isinstance(written, Call) or len(written.positional) != 2:
            return UNKNOWN
        made = only(written.positional[1].values)
        return (Instance(made.cls),) if type(made) is ClassObject else UNKNOWN

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        owner = callee.receiver if type(callee) is LiveFunction else callee
        if type(owner) is Instance and owner.cls.name == "PlotAccessor":
            return _drawn(model, arguments)
        if type(callee) is LiveFunction and callee.entry.get("code", [""])[0] == DELEGATES:
            # It is named after the method of an array that it calls, unless it is a descriptor's.
            return UNKNOWN if callee.name.startswith("__") else _made(model, "Series")
        if type(callee) is not LiveFunction or not (kind := _kind(model, callee.receiver)):
            return None
        if callee.name == "__getitem__":
            return self._selected(model, kind, arguments.get(0) or UNKNOWN)
        if callee.name == "groupby" and "as_index" in arguments.keywords:
            # Then one column of the groups may give a DataFrame, whatever the annotations say.
            return UNKNOWN
        if kind == "Series" and callee.name in ("agg", "aggregate"):
            return UNKNOWN  # annotated as a table, but a scalar for one function
        # A method of a Series often lacks an annotation because it may give a scalar.
        is_stated = all(each.returns or each.is_overloaded for each in model.stated(callee))
        found = model.plain_result(callee, arguments) if is_stated or kind != "Series" else UNKNOWN
        is_table = kind not in ("DataFrame", "Series") and callee.name not in NOT_TABLES
        is_table |= (kind, callee.name) == ("DataFrame", "apply")
        if is_table and callee.name[0] != "_" and (ANY in found or callee.name in CALLS_BACK):
            return _made(model, "DataFrame", "Series")
        return found

    def _selected(self, model: Model, kind: str, key: Type) -> Type:
        if kind == "DataFrame":
            # One label gives a DataFrame too, if the columns have several levels.
            return _made(model, "DataFrame", *["Series"] * (not _selects_many(key)))
        if kind == "Series":
            return _made(model, kind) if _selects_many(key) else UNKNOWN
        if kind != "DataFrameGroupBy":
            return UNKNOWN
        return _made(model, kind, *["SeriesGroupBy"] * (not _selects_many(key)))

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        """A reduction has `**kwargs` only so that numpy can call it with numpy's keywords."""
        if type(callee) is not LiveFunction or callee.name not in REDUCTIONS:
            return None
        stated = model.stated(callee)
        checks = model.definition(Module("pandas.compat.numpy.function", is_live=True))
        if _kind(model, callee.receiver) not in ("DataFrame", "Series") or not stated or not checks:
            return None
        own = [parameter.name for parameter in stated[0].parameters]
        allowed = {*own, *checks.constants}
        for name in arguments.keywords:
            if name not in allowed:
                return model.refuse_keyword(callee, name, own[1:-1], ONLY_FOR_NUMPY)
        return HELD

    def operation(self, model: Model, value: Instance, method: str, others: Type) -> Type | None:
        kind = _kind(model, value)
        if kind not in ("DataFrame", "Series") or method == "matmul":
            return None
        kinds = {"?" if other is ANY else _kind(model, other) for other in others or UNKNOWN}
        if kind == "DataFrame" or kinds == {"DataFrame"}:
            return _made(model, "DataFrame")
        return _made(model, "Series", *["DataFrame"] * bool(kinds & {"?", "DataFrame"}))

    def handed(self, model: Model, callee: Value, keywords: tuple[str, ...]) -> Type | None:
        if type(callee) is not LiveFunction or callee.name not in CALLS_BACK:
            return None
        if not {"raw", "engine", "by_row", ""}.isdisjoint(keywords):
            return None
        match _kind(model, callee.receiver), callee.name:
            case ("DataFrame", "apply") | ("SeriesGroupBy", _):
                return _made(model, "Series")
            case "DataFrameGroupBy", "apply" | "filter":
                return _made(model, "DataFrame")
            case "DataFrameGroupBy", _:
                return _made(model, "DataFrame", "Series")
        return None


LIBRARY = Pandas()
