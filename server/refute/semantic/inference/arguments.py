"""The arguments of a call, and how they meet a list of parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from refute.environment.tables import LiveParameter
from refute.finding import Kind, Mismatch
from refute.semantic.answers import Refusal
from refute.semantic.inference.values import (
    UNKNOWN,
    Function,
    LiveFunction,
    Packed,
    Type,
)
from refute.syntax import terms as t
from refute.syntax.terms import DOUBLE_STAR, EITHER, KEYWORD_ONLY, POSITIONAL_ONLY, STAR

if TYPE_CHECKING:
    from refute.semantic.inference.frames import Frame

Lazy = Callable[[], Type]
Parameters = Sequence[LiveParameter]


def given(values: Type) -> Lazy:
    return lambda: values


@dataclass(slots=True, eq=False)
class Arguments:
    positional: list[Lazy] = field(default_factory=list)
    keywords: dict[str, Lazy] = field(default_factory=dict)
    spreads: bool = False
    """More positional arguments may come, from a `*items`."""
    unpacks: bool = False
    """More keywords may come, from a `**mapping`."""
    strict: bool = False
    """Arguments of the wrong type give nothing, as for an operator."""
    spread_item: Lazy | None = None
    """Any one of them, if the only positional arguments are `*items`."""

    @staticmethod
    def of(*types: Type, strict: bool = False) -> Arguments:
        return Arguments([given(each) for each in types], strict=strict)

    def after(self, first: Type) -> Arguments:
        positional = [given(first), *self.positional]
        return Arguments(positional, self.keywords, self.spreads, self.unpacks, self.strict)

    def followed_by(self, later: Arguments) -> Arguments:
        positional, keywords = self.positional + later.positional, self.keywords | later.keywords
        return Arguments(positional, keywords, later.spreads, self.unpacks or later.unpacks)

    def get(self, position: int, keyword: str = "") -> Type | None:
        """None if it is certainly not passed. A negative position is none."""
        if 0 <= position < len(self.positional):
            return self.positional[position]()
        if keyword in self.keywords:
            return self.keywords[keyword]()
        return UNKNOWN if (self.spreads and position >= 0) or self.unpacks else None


def written(frame: Frame, call: t.Call) -> Arguments:
    found = Arguments()
    for ref in call.arguments:
        term = frame.terms[ref]
        if type(term) is not t.Spread:
            # Behind a `*items`, no argument's place is known.
            lazy = given(UNKNOWN) if found.spreads else partial(frame.value, ref)
            found.positional.append(lazy)
        elif not found.spreads and (packed := _packed(frame, term.items)):
            found.positional += packed.positional
            found.spreads = packed.spreads
        else:
            found.spreads = True
            if len(call.arguments) == 1:
                found.spread_item = partial(frame.item_of, term.items)
    for name, ref in call.keywords:
        if name:
            found.keywords[name] = partial(frame.value, ref)
        elif packed := _packed(frame, ref):
            found.keywords |= packed.keywords
            found.unpacks |= packed.unpacks
        else:
            found.unpacks = True
    return found


def _packed(frame: Frame, ref: t.Ref) -> Arguments | None:
    if frame.real.binding is None:
        return None
    packed = [value for value in frame.value(ref) if type(value) is Packed]
    return packed[0].arguments if packed and len(frame.value(ref)) == 1 else None


@dataclass(slots=True, eq=False)
class Binding:
    arguments: Arguments
    named: dict[int, Lazy]
    """The argument of each parameter that got one, by its position."""
    star: list[Lazy]
    extra: dict[str, Lazy]
    refusal: Refusal | None = None


def bind(parameters: Parameters, arguments: Arguments, hidden: int = 0) -> Binding:
    """`hidden` leading arguments, such as `self`, are not counted in a refusal's words."""
    places = 0
    for _, kind, _ in parameters:
        places += kind <= EITHER
    named = dict(enumerate(arguments.positional[:places]))
    binding = Binding(arguments, named, arguments.positional[places:], {})
    if arguments.keywords:
        _bind_keywords(parameters, binding)
    if binding.refusal or (len(named) == len(parameters) and not binding.star):
        return binding
    free = [p for n, p in enumerate(parameters) if n not in named]
    if binding.star and not any(parameter[1] == STAR for parameter in free):
        binding.refusal = _surplus(parameters, free, len(binding.star), hidden)
    elif missing := [p for p in free if p[2] is None and _cannot_come(p[1], arguments)]:
        names = tuple(parameter[0] for parameter in missing)
        unnamed = sum(parameter[1] == POSITIONAL_ONLY for parameter in missing)
        problem = f"needs the argument{'s' * (len(names) > 1)} {listed(names)}"
        binding.refusal = Refusal(Kind.ARITY, problem, mismatch=Mismatch(names, unnamed))
    return binding


def _bind_keywords(parameters: Parameters, binding: Binding) -> None:
    by_name = {p[0]: n for n, p in enumerate(parameters) if p[1] in (EITHER, KEYWORD_ONLY)}
    takes_any = bool(parameters) and parameters[-1][1] == DOUBLE_STAR
    problems: list[tuple[str, str]] = []
    for name, lazy in binding.arguments.keywords.items():
        place = by_name.get(name)
        if place in binding.named:
            problems.append((name, f"gets `{name}` twice: by position and as a keyword"))
        elif place is not None:
            binding.named[place] = lazy
        elif takes_any:
            binding.extra[name] = lazy
        elif any(p[0] == name and p[1] == POSITIONAL_ONLY for p in parameters):
            problems.append((name, f"takes `{name}` only by position"))
        else:
            problems.append((name, f"takes no keyword `{name}`"))
    for name, problem in problems[:1]:
        free = [n for n, place in by_name.items() if place not in binding.named]
        is_known = any(parameter[0] == name for parameter in parameters)
        binding.refusal = Refusal(Kind.KWARG, problem, name, accepted=() if is_known else free)
        binding.refusal.is_unknown_keyword = not is_known
        if not is_known and len(problems) == 1:
            left = [parameters[by_name[each]] for each in free]
            needed = [p for p in left if p[2] is None and _cannot_come(p[1], binding.arguments)]
            binding.refusal.needed = [parameter[0] for parameter in needed]


def _cannot_come(kind: int, arguments: Arguments) -> bool:
    if kind == POSITIONAL_ONLY:
        return not arguments.spreads
    if kind == EITHER:
        return not arguments.spreads and not arguments.unpacks
    return kind == KEYWORD_ONLY and not arguments.unpacks


def _surplus(parameters: Parameters, free: Parameters, surplus: int, hidden: int) -> Refusal:
    places = [p for p in parameters if p[1] <= EITHER]
    if len(places) < hidden:
        return Refusal(Kind.ARITY, "is called as a method, but has no parameter for `self`")
    most = len(places) - hidden
    limit = f"at most {most}" if any(p[2] is not None for p in places) else str(most or "no")
    problem = f"takes {limit} positional argument{'s' * (most != 1)}, but gets {most + surplus}"
    keyword_only = tuple(p[0] for p in free if p[1] == KEYWORD_ONLY)
    mismatch = Mismatch(surplus=surplus, keyword_only=keyword_only)
    return Refusal(Kind.ARITY, problem, mismatch=mismatch)


def listed(names: Sequence[str], joiner: str = "and") -> str:
    quoted = [f"`{name}`" for name in names]
    return f"{', '.join(quoted[:-1])} {joiner} {quoted[-1]}" if len(quoted) > 1 else quoted[0]


def shown(name: str, parameters: Parameters, hidden: int = 0) -> str:
    """A signature as its source would give it, without annotations."""
    parts: list[str] = []
    previous = EITHER
    for place, (parameter, kind, default) in enumerate(parameters):
        if place < hidden and kind <= EITHER:
            continue
        if previous == POSITIONAL_ONLY and kind != POSITIONAL_ONLY:
            parts.append("/")
        if kind == KEYWORD_ONLY and previous < STAR:
            parts.append("*")
        stars = {STAR: "*", DOUBLE_STAR: "**"}.get(kind, "")
        parts.append(stars + parameter + ("" if default is None else f"={default}"))
        previous = kind
    return f"{name}({', '.join(parts + ['/'] * (previous == POSITIONAL_ONLY))})"


def parameters_of(at: Frame, definition: t.FunctionDef) -> Parameters:
    """`at` is the frame in which the function is defined."""
    key = ("parameters", definition.body)
    if (found := at.memo.get(key)) is None:
        found = at.memo[key] = [
            (p.name, p.kind, None if p.default == t.NOTHING else _text(at.terms[p.default]))
            for p in definition.parameters
        ]
    return found


def _text(default: t.Term) -> str:
    text = repr(default.value) if type(default) is t.Constant else ""
    return text if 0 < len(text) <= 24 and text != "Ellipsis" else "..."


def like(function: Function, actual: LiveFunction) -> Function:
    """The stated function, bound as the live one is."""
    is_method = function.scope.parent is not None and function.scope.parent.is_class
    if actual.receiver is not None and is_method and function.receiver is None:
        return function.bound_to(actual.receiver)
    return function


def defining(at: Frame, function: Function) -> Frame:
    """The frame of the function's annotations and defaults."""
    assert function.scope.parent
    return function.closure or at.visit(function.scope.parent)


def overloads(outer: Frame, definition: t.FunctionDef) -> list[t.FunctionDef]:
    earlier = [outer.terms[ref] for ref in definition.overloads]
    found = [each for each in earlier if type(each) is t.FunctionDef]
    return [*found, definition] if definition.is_overload or not found else found
