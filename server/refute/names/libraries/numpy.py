"""numpy's functions hand over to their arguments' own classes, which its stubs do not show."""

from __future__ import annotations

from refute.names.inference import hierarchy, members
from refute.names.inference.arguments import Arguments, Refusal
from refute.names.inference.frames import Frame
from refute.names.inference.values import (
    UNKNOWN,
    ClassObject,
    Instance,
    LiveFunction,
    Type,
    Value,
)
from refute.names.libraries import refusals
from refute.names.libraries.library import Library
from refute.syntax import terms as t
from refute.syntax.glance import words_of

NAMED = (t.EITHER, t.KEYWORD_ONLY)
NO_UFUNC_TAKES_IT = "In numpy's own stubs, no kind of ufunc takes it."
RECORD_WORDS = {b"recarray", b"rec", b"to_records", b"recfromcsv"}


def _is_plain(values: Type) -> bool:
    return all(type(v) is Instance and v.cls.package in ("numpy", "builtins") for v in values)


def _is_array(values: Type) -> bool:
    return all(type(v) is Instance and v.cls.name == "ndarray" for v in values)


class Numpy(Library):
    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is Instance and callee.cls.name == "ufunc":
            given = [lazy() for lazy in arguments.positional]
            has_one_result = len(given) == 1 and not arguments.keywords
            if has_one_result and _is_array(given[0]):
                array = Instance(at.env.live_class("numpy", "ndarray"), False)
                return (array, Instance(at.env.live_class("builtins", "tuple")))
            return UNKNOWN
        if type(callee) is LiveFunction and callee.entry["type_name"] == "_ArrayFunctionDispatcher":
            return None if _is_plain(arguments.get(0) or UNKNOWN) else UNKNOWN
        if type(callee) is ClassObject and hierarchy.inherits(at, callee.cls, "numpy.generic"):
            # `np.float32(values)` gives an array.
            return (Instance(callee.cls), Instance(at.env.live_class("numpy", "ndarray")))
        return None

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is not Instance or callee.cls.qualified != "numpy.ufunc":
            return None
        stub = at.env.stub("numpy._typing._ufunc") if arguments.keywords else None
        if stub is None:
            return None
        terms = [term for scope in stub.scope.walk() for term in scope.unit.terms]
        methods = [m for m in terms if type(m) is t.FunctionDef]
        stated = {p.name for m in methods for p in m.parameters if p.kind in NAMED}
        unknown = [name for name in arguments.keywords if name not in stated | {"sig"}]
        if not unknown or not stated:
            return None
        return refusals.keyword(
            at, callee, unknown[0], sorted(stated - {"self"}), NO_UFUNC_TAKES_IT
        )

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        if value.exact or type(value) is not Instance:
            return False
        if value.cls.name in ("generic", "object_"):
            return True  # an item of an array of objects
        # What the stubs call an array is a scalar if it has no dimensions, and the reverse.
        for other in ("ndarray", "float64", "int64"):
            if members.holder_of(at, hierarchy.mro(at, at.env.live_class("numpy", other)), name):
                return True
        index = at.file.world.index
        return bool(index and RECORD_WORDS & words_of(index.text(at.read_whole(at.file).path)))


LIBRARY = Numpy()
