"""A frame evaluates the terms of one scope, lazily and once, and records what it reads."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from refute.semantic.inference.aliasing import inputs
from refute.semantic.inference.arguments import Arguments
from refute.semantic.inference.values import (
    ANY,
    REPLACED,
    UNKNOWN,
    Instance,
    Special,
    Type,
    Value,
    join,
    known,
)
from refute.syntax.reads import ASSIGNED, Node
from refute.syntax.terms import Item, Ref

if TYPE_CHECKING:
    from refute.semantic.inference.arguments import Binding
    from refute.semantic.inference.files import File, Scope
    from refute.semantic.model import Model
    from refute.syntax.summary import Notes, Store

TRUSTING = 0
"""Annotations are believed."""
SCEPTICAL = 1
"""What the project's code passes, returns, overrides and assigns counts as well."""
SEARCHING, JUDGING = 2, 3
"""These read much, and have frames of their own so that inference outlasts what undoes them.
Higher numbers are for judging a scope in parts."""
NO_CYCLE = 1 << 30

Result = TypeVar("Result")
Evaluator = TypeVar("Evaluator", bound=Callable[..., Type])
EVALUATORS: dict[type, Callable[[Frame, Any], Type]] = {}


def evaluates(*kinds: type) -> Callable[[Evaluator], Evaluator]:
    def register(evaluator: Evaluator) -> Evaluator:
        EVALUATORS.update(dict.fromkeys(kinds, evaluator))
        return evaluator

    return register


class Stack:
    """The work in progress. All that lies on a cycle is unknown, wherever it was entered."""

    __slots__ = ("depth", "low", "waiting")

    def __init__(self) -> None:
        self.depth = 0
        self.low = NO_CYCLE
        self.waiting: list[tuple[dict[object, Any], object, object]] = []


class Frame(Node):
    __slots__ = ("assumed", "base", "binding", "closure", "depth", "env", "file", "memo", "mode",
                 "node", "outer", "reads_bodies", "scope", "start", "terms")  # fmt: skip

    def __init__(self, scope: Scope, mode: int, node: Node | None = None) -> None:
        if node is None:
            super().__init__("" if scope.file.is_library else f"{scope.part}{mode}")
        self.node: Node = node or self
        """Who answers for what this frame reads."""
        self.scope = scope
        self.file = scope.file
        self.mode = mode
        self.env = scope.file.world.env
        self.terms = scope.unit.terms
        self.memo: dict[object, Any] = {}
        self.depth = 0
        self.reads_bodies = False
        """Inside a decorator, whose annotations often hide a wrapper."""
        self.binding: Binding | None = None
        """For the frame of one particular call, its arguments."""
        self.outer: Frame | None = None
        self.closure: dict[str, Type] | None = None
        self.base: Frame | None = None
        """For a trial run of a loop: the frame that holds the terms before `start`."""
        self.start = 0
        self.assumed: dict[object, Type] | None = None

    @property
    def real(self) -> Frame:
        return self.base.real if self.base else self

    def forget(self) -> None:
        self.memo = {}

    def value(self, ref: Ref) -> Type:
        found = self.memo.get(ref)
        if type(found) is tuple:
            return found
        if ref <= 0:
            return UNKNOWN
        if self.base and ref < self.start:
            return self.base.value(ref)
        term = self.terms[ref]
        found = self._work_out(ref, UNKNOWN, EVALUATORS[type(term)], self, term)
        if self.mode == SCEPTICAL and ANY in found and self.scope.frames.get(SCEPTICAL) is self:
            # To lose track of a value shows nothing against what the first look knew of it,
            # unless it is made of one that the project is seen to replace.
            first = self.visit(self.scope, TRUSTING).value(ref)
            if ANY not in first:
                found = REPLACED if self._is_of_replaced(ref) else join([known(found), first])
                if type(self.memo[ref]) is tuple:
                    self.memo[ref] = found
        return found

    def _is_of_replaced(self, ref: Ref) -> bool:
        """Follows only the inputs on which the two looks differ."""
        first, changed = self.visit(self.scope, TRUSTING), [ref]
        for each in changed:
            earlier = [part for part in inputs(self.terms[each]) if 0 < part < each]
            changed += [p for p in earlier if p not in changed and self.value(p) != first.value(p)]
        return any(REPLACED[0] in self.value(each) for each in changed[1:])

    def item_of(self, ref: Ref) -> Type:
        return EVALUATORS[Item](self, Item(ref))

    def values(self, refs: Iterable[Ref]) -> Type:
        return join(map(self.value, refs))

    def remember(
        self, key: object, fallback: Result, work: Callable[..., Result], *arguments: Any
    ) -> Result:
        """The result, which must not be None or a plain int; `fallback` if it needs itself."""
        found: Result | None = self.memo.get(key)
        if found is not None and type(found) is not int:
            return found
        return self._work_out(key, fallback, work, *arguments)

    def _work_out(
        self, key: object, fallback: Result, work: Callable[..., Result], *arguments: Any
    ) -> Result:
        stack, memo = self.env.stack, self.memo
        if (entered_at := memo.get(key)) is not None:
            stack.low = min(stack.low, entered_at)
            return fallback
        outer_low, waiting = stack.low, len(stack.waiting)
        depth = memo[key] = stack.depth = stack.depth + 1
        stack.low = NO_CYCLE
        try:
            result = work(*arguments)
        except BaseException:
            del memo[key]
            while len(stack.waiting) > waiting:
                other, other_key, _ = stack.waiting.pop()
                del other[other_key]
            raise
        finally:
            low, stack.low, stack.depth = stack.low, outer_low, depth - 1
        if low > depth:
            memo[key] = result
            return result
        memo[key] = low
        stack.waiting.append((memo, key, fallback))
        if low < depth:
            stack.low = min(low, outer_low)
        while low == depth and len(stack.waiting) > waiting:
            other, other_key, other_fallback = stack.waiting.pop()
            other[other_key] = other_fallback
        return fallback

    def each(self, values: Type, work: Callable[..., Type], *arguments: Any) -> Type:
        """Unites `work(self, value, *arguments)` over all that `values` may be."""
        if len(values) == 1:
            return UNKNOWN if values[0] is ANY else work(self, values[0], *arguments)
        if not values or ANY in values:
            return UNKNOWN
        return join([work(self, value, *arguments) for value in values])

    # A call's result and an attribute's type each need the other, so they meet here.
    def member(self, value: Value, name: str) -> Type:
        return self.env.member(self, value, name)

    def result(self, callee: Value, arguments: Arguments) -> Type:
        return self.env.result(self, callee, arguments)

    def method_result(self, value: Value, name: str, arguments: Arguments | None = None) -> Type:
        if type(value) is not Instance and not isinstance(value, Special):
            return UNKNOWN
        return self.each(self.member(value, name), self.env.result, arguments or Arguments())

    @property
    def model(self) -> Model:
        """The public face, for code outside the engine."""
        return self.env.face(self)

    def visit(self, scope: Scope, mode: int | None = None) -> Frame:
        """The frame of `scope` for any call of it."""
        if scope.file.is_library:
            return scope.frames.get(TRUSTING) or frame_of(scope, TRUSTING)
        mode = self.mode if mode is None else mode
        frame = scope.frames.get(mode) or frame_of(scope, mode)
        if frame.node not in self.node.reads and frame.node is not self.node:
            self.node.read(frame.node)
        return frame

    def enter(self, scope: Scope, outer: Frame | None, binding: Binding | None) -> Frame:
        """A frame for one call of `scope`."""
        self.visit(scope)
        frame = Frame(scope, self.mode, self.node)
        # A loop's rounds multiply the work of the calls in it, so each loop counts as a call.
        depth = self.depth + 1 + len(self.assumed or ())
        frame.depth, frame.outer, frame.binding = depth, outer, binding
        frame.reads_bodies = self.reads_bodies
        return frame

    def in_mode(self, mode: int) -> Frame:
        frame = Frame(self.scope, mode, self.node)
        frame.depth = self.depth
        return frame

    def enclosing(self) -> Frame:
        assert self.scope.parent
        return self.real.outer or self.visit(self.scope.parent)

    def notes(self, file: File) -> Notes:
        if not file.is_library:
            self.node.read(file.noted)
        return file.notes

    def read_whole(self, file: File) -> File:
        if not file.is_library:
            self.node.read(file.whole)
        return file

    def read_uses(self, file: File, word: str) -> File:
        """For one who looks at no function of the file but those that have the word."""
        if not file.is_library:
            self.node.read(file.uses_of(word))
        return file

    def stores_in(self, file: File, name: str) -> list[tuple[Scope, Store]]:
        """The file's assignments to an attribute of this name."""
        return self.read_uses(file, ASSIGNED + name).stores(name)

    @property
    def is_sceptical(self) -> bool:
        """Whether to look beyond annotations. A library's code is never doubted."""
        return self.mode == SCEPTICAL and not self.scope.file.is_library


def frame_of(scope: Scope, purpose: int) -> Frame:
    if (frame := scope.frames.get(purpose)) is None:
        if purpose >= JUDGING:
            frame = Frame(scope, TRUSTING, scope.file.judge)
            frame.owner = scope.file.path
        else:
            frame = Frame(scope, purpose, scope.file.whole if scope.file.is_library else None)
        scope.frames[purpose] = frame
    return frame


def only(values: Type) -> Value | None:
    return values[0] if len(values) == 1 else None
