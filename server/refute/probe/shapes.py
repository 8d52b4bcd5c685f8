"""What values a hint allows, as the prober describes them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

NUMBERS = frozenset({"int", "float", "decimal", "fraction", "variable"})
MOMENTS = frozenset({"date", "datetime", "time"})
TEXTS = frozenset({"str", "bytes"})
SEQUENCES = frozenset({"list", "tuple"})
COLLECTIONS = SEQUENCES | {"set", "frozenset", "dict"}
SIZED = COLLECTIONS | TEXTS
SMALLEST_STEP = 0.01


@dataclass(frozen=True)
class Shape:
    kind: str
    """One of the words above, or: bool, none, timedelta, uuid, path, any, mock, union, choice,
    fixed (a tuple of fixed length), record (a TypedDict), object, end (of recursion) or unknown."""
    items: tuple["Shape", ...] = ()
    fields: tuple["Parameter", ...] = ()
    maker: str = ""
    """What to call to make one."""
    choices: tuple[str, ...] = ()
    """Expressions."""
    low: float = -math.inf
    high: float = math.inf
    multiple_of: float = 0
    shortest: int = 0
    longest: float = math.inf
    doc: str = ""
    reason: str = ""
    """Why it is unknown."""
    is_guessed: bool = False
    """No hint states it, as for the columns of a data frame."""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Shape":
        limits = data.get("limits", {})
        shape = cls(
            data["kind"],
            tuple(map(cls.from_json, data.get("items", ()))),
            tuple(map(Parameter.from_json, data.get("fields", ()))),
            data.get("maker", ""),
            tuple(data.get("choices", ())),
            doc=data.get("doc", ""),
            reason=data.get("reason", ""),
            is_guessed=data.get("is_guessed", False),
        )
        return shape._limited(limits) if limits else shape

    def _limited(self, limits: dict[str, Any]) -> "Shape":
        if self.kind == "union":
            return replace(self, items=tuple(item._limited(limits) for item in self.items))
        get = limits.get
        return replace(
            self,
            low=max(get("ge", -math.inf), get("gt", -math.inf) + self.step),
            high=min(get("le", math.inf), get("lt", math.inf) - self.step),
            multiple_of=get("multiple_of", 0),
            shortest=get("min_length", 0),
            longest=get("max_length", math.inf),
        )

    @property
    def step(self) -> float:
        """How far inside an open bound its values start."""
        return 1 if self.kind in ("int", "variable") else SMALLEST_STEP

    @property
    def options(self) -> tuple["Shape", ...]:
        """The alternatives of a union, or else itself."""
        nested = (option for item in self.items for option in item.options)
        return tuple(nested) if self.kind == "union" else (self,)

    @property
    def kinds(self) -> set[str]:
        """Leaving None aside."""
        return {option.kind for option in self.options} - {"none"}

    def is_one_of(self, kinds: frozenset[str]) -> bool:
        return bool(self.kinds) and self.kinds <= kinds

    @property
    def element(self) -> "Shape":
        """What iterating over it gives."""
        items = [option.items[0] for option in self.options if option.kind in COLLECTIONS]
        return Shape("union", tuple(items))

    def walk(self) -> Iterator["Shape"]:
        yield self
        for part in (*self.items, *(field.shape for field in self.fields)):
            yield from part.walk()

    def holds_any(self, kinds: frozenset[str]) -> bool:
        return any(part.kind in kinds for part in self.walk())

    def admits(self, value: Any) -> bool:
        """Whether a literal surely fits."""
        if self.kind == "union":
            return any(option.admits(value) for option in self.items)
        if self.kind in ("int", "float"):
            is_within = (
                type(value).__name__ in ("int", self.kind) and self.low <= value <= self.high
            )
            return is_within and not (self.multiple_of and value % self.multiple_of)
        if self.kind in ("bool", "none", "any"):
            return self.kind in ("any", "none" if value is None else type(value).__name__)
        if self.kind not in SIZED or type(value).__name__ != self.kind:
            return False
        rows = [value, value.values()] if self.kind == "dict" else [value]
        fits = (all(map(item.admits, row)) for item, row in zip(self.items, rows, strict=False))
        return self.shortest <= len(value) <= self.longest and all(fits)

    @property
    def obstacle(self) -> str:
        """Why no value can be drawn; empty if one can."""
        if self.kind in ("unknown", "end"):
            return self.reason or "it is nested too deeply"
        if self.kind == "union":
            reasons = [option.obstacle for option in self.items]
            return reasons[0] if all(reasons) else ""
        if self.is_cut_short:
            return ""
        parts = [*self.items, *(field.shape for field in self.fields if not field.optional)]
        return next(filter(None, (part.obstacle for part in parts)), "")

    @property
    def is_cut_short(self) -> bool:
        """A collection at the end of a recursive type, which is therefore left empty."""
        return self.kind in COLLECTIONS and any(item.kind == "end" for item in self.items)


@dataclass(frozen=True)
class Parameter:
    """Of a function or constructor; also the key of a record."""

    name: str
    shape: Shape
    passing: str = "keyword_only"
    """As `inspect.Parameter` names its kinds, in lower case."""
    optional: bool = False
    default: float | None = None
    """Where it is a number."""
    notes: tuple[str, ...] = ()
    shown_default: str = ""
    """Its `repr`, where the default is a number, text, a boolean or None."""
    is_observed: bool = False
    """Its shape is that of what the project passes, so it is varied but never drawn."""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Parameter":
        shape, passing = Shape.from_json(data["shape"]), data.get("passing", cls.passing)
        if passing == "var_positional":
            shape = Shape("list", (shape,))
        elif passing == "var_keyword":
            shape = Shape("unknown", reason="the keywords that it takes are not known")
        optional = data["optional"] or (passing.startswith("var") and bool(shape.obstacle))
        notes = tuple(data.get("notes", ()))
        return cls(
            data["name"],
            shape,
            passing,
            optional,
            data.get("default"),
            notes,
            data.get("shown_default", ""),
        )


RECEIVER = "self"


@dataclass(frozen=True)
class Signature:
    """A method's receiver is its first parameter, with the name and the passing RECEIVER."""

    parameters: tuple[Parameter, ...]
    returns: Shape
    is_property: bool
    line: int
    constants: tuple[str, ...]
    """Literals that its code mentions."""
    helpers: dict[str, str]
    """How to spell `list`, `set`, `frozenset`, `islice` and asyncio's `run` in its module."""
    imports: dict[str, str]
    """The statement that binds each name which its module lacks."""
    slot: str
    """The attribute that holds the function, if a decorator has put an object in its place."""
    spellings: dict[str, str]
    """How to spell each class of the project's own calls, by `module:qualname`."""
    steps: tuple[Shape, ...]
    """Calls on its receiver, `it`, that may give that the state which it reads."""

    @property
    def guessed(self) -> list[str]:
        """The parameters of which refute has to guess the type."""
        return [p.name for p in self.parameters if any(s.is_guessed for s in p.shape.walk())]

    @property
    def arguments(self) -> tuple[Parameter, ...]:
        """The parameters, but for the receiver."""
        return tuple(each for each in self.parameters if each.passing != RECEIVER)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Signature":
        parameters = list(map(Parameter.from_json, data["parameters"]))
        if data["receiver"]:
            parameters.insert(0, Parameter(RECEIVER, Shape.from_json(data["receiver"]), RECEIVER))
        return cls(
            tuple(parameters),
            Shape.from_json(data["returns"]),
            data["is_property"],
            data["line"],
            tuple(data["constants"]),
            data["helpers"],
            data["imports"],
            data["slot"],
            data["spellings"],
            tuple(step for step in map(Shape.from_json, data["steps"]) if not step.obstacle),
        )
