"""numpy's functions hand over to their arguments' own classes, which its stubs do not show."""

from __future__ import annotations

from refute.semantic import (
    UNKNOWN,
    Answer,
    Arguments,
    ClassObject,
    FunctionDefinition,
    Instance,
    Library,
    LiveFunction,
    Model,
    Type,
    Value,
)
from refute.syntax.terms import EITHER, KEYWORD_ONLY

NAMED = (EITHER, KEYWORD_ONLY)
NO_UFUNC_TAKES_IT = "In numpy's own stubs, no kind of ufunc takes it."
RECORD_WORDS = ("recarray", "rec", "to_records", "recfromcsv")


def _is_plain(values: Type) -> bool:
    return all(type(v) is Instance and v.cls.package in ("numpy", "builtins") for v in values)


def _is_array(values: Type) -> bool:
    return all(type(v) is Instance and v.cls.name == "ndarray" for v in values)


class Numpy(Library):
    knows_reflection = True
    passes_for_builtins = True

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is Instance and callee.cls.name == "ufunc":
            given = [lazy() for lazy in arguments.positional]
            has_one_result = len(given) == 1 and not arguments.keywords
            if has_one_result and _is_array(given[0]):
                array = Instance(model.library_class("numpy", "ndarray"), False)
                return (array, Instance(model.library_class("builtins", "tuple")))
            return UNKNOWN
        if type(callee) is LiveFunction and callee.entry["type_name"] == "_ArrayFunctionDispatcher":
            return None if _is_plain(arguments.get(0) or UNKNOWN) else UNKNOWN
        if type(callee) is ClassObject and model.inherits(callee.cls, "numpy.generic"):
            # `np.float32(values)` gives an array.
            return (Instance(callee.cls), Instance(model.library_class("numpy", "ndarray")))
        return None

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is not Instance or callee.cls.qualified != "numpy.ufunc":
            return None
        stub = model.stub("numpy._typing._ufunc") if arguments.keywords else None
        if stub is None:
            return None
        methods = [each for each in stub.walk() if isinstance(each, FunctionDefinition)]
        stated = {p.name for m in methods for p in m.parameters if p.kind in NAMED}
        unknown = [name for name in arguments.keywords if name not in stated | {"sig"}]
        if not unknown or not stated:
            return None
        return model.refuse_keyword(
            callee, unknown[0], sorted(stated - {"self"}), NO_UFUNC_TAKES_IT
        )

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        if value.exact or type(value) is not Instance:
            return False
        if value.cls.name in ("generic", "object_"):
            return True  # an item of an array of objects
        # What the stubs call an array is a scalar if it has no dimensions, and the reverse.
        for other in ("ndarray", "float64", "int64"):
            if model.holder(model.library_class("numpy", other), name):
                return True
        return any(model.module.path in model.paths_with(word) for word in RECORD_WORDS)


LIBRARY = Numpy()
