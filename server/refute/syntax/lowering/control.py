"""Lowers the control flow that decides what a name is, and whether code may not run."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from refute.syntax import terms as t
from refute.syntax.lowering import handlers, try_guards
from refute.syntax.lowering.builder import File, LeftUnbound, last_name
from refute.syntax.lowering.conditions import TYPE_CHECKING, is_main_test
from refute.syntax.lowering.errors import error_names, expected_errors
from refute.syntax.lowering.flow import UNBOUND, Flow
from refute.syntax.lowering.statements import Statements
from refute.syntax.summary import (
    AFTER_BRANCH,
    AFTER_HANDLER,
    AFTER_OWN_HANDLER,
    ANY_ERROR,
    NAME_ERRORS,
    Guard,
)
from refute.syntax.terms import UNKNOWN, Ref

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass
class OpenLoop:
    top: Flow
    breaks: list[Flow] = field(default_factory=list)
    repeats: list[Flow] = field(default_factory=list)


class Control(Statements, ABC):
    def __init__(self, file: File, kind: str, top: int, class_name: str = "") -> None:
        super().__init__(file, kind, top, class_name)
        self.loops: list[OpenLoop] = []
        self.following: list[ast.stmt] = []
        """The statements after the `try` that is about to be run."""

    @abstractmethod
    def define(self, node: Definition) -> None: ...

    def run(self, statements: list[ast.stmt]) -> None:
        for number, statement in enumerate(statements, 1):
            if type(statement) is ast.Try:
                self.following = statements[number:]
            guard, exits = self.guard, self.exits
            _RUNNERS.get(type(statement), Control._unlisted)(self, statement)
            if self.exits != exits and self.guard == guard and not self.flow.ended:
                # Some path has left, so what follows does not always run.
                self.guard = self.add_guard(Guard(guard))

    def run_branch(self, statements: list[ast.stmt], guard: int, start: Callable[[], Any]) -> Flow:
        outer, before = self.branch(), self.guard
        self.guard = guard
        start()
        self.run(statements)
        branch, self.flow, self.guard = self.flow, outer, before
        return branch

    def _assert(self, node: ast.Assert) -> None:
        test = self.condition(node.test)
        if node.msg:
            failed = self.guard_by(node.test, test, False)
            self.run_branch([ast.Expr(node.msg)], failed, lambda: self.assume(node.test, False))
        self.assume(node.test, True)
        self._go_on_only_if(node.test, test, True, validated=True)

    def _go_on_only_if(self, test: ast.expr, term: Ref, holds: bool, validated: bool) -> None:
        guard = self.guard_by(test, term, holds)
        if guard != self.guard:
            self.unit.guards[guard] = self.unit.guards[guard]._replace(validated=validated)
        self.guard = guard

    def _if(self, node: ast.If) -> None:
        # An `elif` chain is walked in a loop, since generated code has very long ones.
        outer, guard, ends = self.flow, self.guard, []
        exits: list[tuple[ast.expr, Ref, bool, bool]] = []
        not_taken, every_branch_left = self.not_taken, True
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(step := rest[0], ast.If):
            test, decided = self.condition(step.test), self._decide(step.test)
            skipped = self.not_taken
            self.not_taken = skipped or (ast.unparse(step.test) if decided is False else "")
            taken = self._run_if(step, test)
            if self.not_taken == not_taken:
                ends.append(taken.since(outer))
                ends[-1].ended = taken.ended
            every_branch_left &= taken.ended or try_guards.leaves(step.body)
            if every_branch_left:
                exits.append((step.test, test, False, isinstance(step.body[-1], ast.Raise)))
            self.not_taken = skipped or (f"not ({ast.unparse(step.test)})" if decided else "")
            if self.flow is outer:
                self.branch()
            self.assume(step.test, False)
            self.guard = self.guard_by(step.test, test, False)
            rest = step.orelse
        self.run(rest)
        if self.not_taken == not_taken:
            ends.append(self.flow)
        if rest is node.orelse and rest and (self.flow.ended or try_guards.leaves(rest)):
            exits.append((node.test, test, True, isinstance(rest[-1], ast.Raise)))
        self.flow, self.guard, self.not_taken = outer, guard, not_taken
        if all(end.ended for end in ends) and any(self._decide(e[0]) is not None for e in exits):
            # What follows is for another platform, but still defines its names.
            ends[0].ended = outer.ended
        is_plain = self.kind == "function" and self.file.is_judged and not exits
        imported = self._imported_by_some(ends) if is_plain else []
        outer.join(ends, self.merge)
        for name in imported:
            self.left_unbound[name] = LeftUnbound(outer.get(name), guard, self.exits, AFTER_BRANCH)
        for way_out in exits:
            self._go_on_only_if(*way_out)

    def _imported_by_some(self, ends: list[Flow]) -> list[str]:
        live = [end for end in ends if not end.ended]
        bound = [(name, ref) for end in live for name, ref in end.names.items() if ref > 0]
        imported = [name for name, ref in bound if type(self.terms[ref]) is t.Imported]
        return [name for name in imported if any(end.get(name) == UNBOUND for end in live)]

    def _run_if(self, node: ast.If, test: Ref) -> Flow:
        before, start = self.for_type_checkers, len(self.terms)
        is_module = self.kind == "module" and not self.file.is_stub
        self.for_type_checkers |= is_module and last_name(node.test) == TYPE_CHECKING
        guard = self.guard_by(node.test, test, True)
        taken = self.run_branch(node.body, guard, lambda: self.assume(node.test, True))
        self.for_type_checkers = before
        if is_module and is_main_test(node.test):
            self.unit.as_script.append((start, self.add(t.Opaque())))
        return taken

    def _decide(self, test: ast.expr) -> bool | None:
        if self.file.is_stub and last_name(test) == TYPE_CHECKING:
            return True
        return self.decide(test)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        items = UNKNOWN if isinstance(node, ast.While) else self.only_read(node.iter)
        if not isinstance(node, ast.While):
            self.use("iterate", node.iter, items, isinstance(node, ast.AsyncFor))
        outer, guard, start, first = self.flow, self.guard, len(self.terms), len(self.history)
        variables: dict[str, tuple[Ref, Ref]] = {}

        def on_entry(name: str, before: Ref) -> Ref:
            if not name.isidentifier() or self.in_annotation:
                return before
            if before == UNBOUND:
                before = self.add(t.Name(name))
            variables[name] = self.add(t.Merge((before,))), before
            return variables[name][0]

        loop = OpenLoop(Flow(outer, on_entry))
        loop.top.ended = outer.ended
        self.flow = loop.top
        self.branch()
        self.loops.append(loop)
        if isinstance(node, ast.While):
            test = self.condition(node.test)
            finished = self.run_branch([], guard, lambda: self.assume(node.test, False))
            finished = finished.since(loop.top)
            finished.ended = self._decide(node.test) is True
            self.assume(node.test, True)
            self.guard = self.guard_by(node.test, test, True)
        else:
            finished = Flow(loop.top)
            self.guard = self.add_guard(Guard(guard, is_loop=True))
            self.assign(node.target, self.add(t.Item(items, None, isinstance(node, ast.AsyncFor))))
        self.run(node.body)
        self._jump(ast.Continue())
        self.loops.pop()
        rebound = dict.fromkeys(name for name, _ in self.history[first:])
        for name in rebound:
            loop.top.get(name)
            again = [v for flow in loop.repeats if (v := flow.get(name)) != UNBOUND]
            if again and name in variables:
                variable, before = variables[name]
                self.terms[variable] = t.Loop(before, self.either(*dict.fromkeys(again)), start)
        loop.top.on_entry = None
        self.flow, self.guard = finished, guard
        self.run(node.orelse)
        self.flow = outer
        for name in variables.keys() - rebound:
            del loop.top.names[name]
        ends = [end.since(outer) for end in (finished, *loop.breaks) if not end.ended]
        outer.join(ends, self.merge)

    def _jump(self, node: ast.Break | ast.Continue) -> None:
        if self.loops and not self.flow.ended and not self.not_taken:
            loop = self.loops[-1]
            ends = loop.breaks if isinstance(node, ast.Break) else loop.repeats
            ends.append(self.flow.since(loop.top))
        self.exits += 1
        self.flow.ended = True

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        outer, guard, first = self.flow, self.guard, len(self.history)
        caught = [(handler, error_names(handler.type)) for handler in node.handlers]
        catches = [name for _, names in caught for name in names]
        tried = try_guards.guard_of(node, guard, self.following)
        trying = self.add_guard(tried) if caught else guard
        jumps = [(each, len(each)) for loop in self.loops for each in (loop.breaks, loop.repeats)]
        body = self.run_branch(node.body, trying, lambda: None)
        interrupted, ends = self._state_in_handlers(node, first), [body]
        for handler, names in caught:
            self.flow = interrupted
            classes = self.lower(handler.type) if handler.type else UNKNOWN
            is_fallback = not NAME_ERRORS.isdisjoint(names) or (
                ANY_ERROR in names and try_guards.has_imports(node.body)
            )
            self.branch()
            self.guard = self.add_guard(Guard(guard, UNKNOWN, elsewhere=is_fallback))
            if handler.name:
                is_group = isinstance(node, ast.TryStar)
                self.bind(handler.name, UNKNOWN if is_group else self.add(t.InstanceOf(classes)))
            self.run(handler.body)
            if handler.name and self.kind == "function":
                self.flow.names[self.mangled(handler.name)] = UNBOUND
            ends.append(self.flow.since(outer))
            ends[-1].ended = self.flow.ended
        # The `else` of a `try` that probes the environment runs only where the probe succeeded.
        is_probe = not NAME_ERRORS.isdisjoint(catches)
        self.flow = body
        self.guard = self.add_guard(Guard(guard, elsewhere=True)) if is_probe else guard
        self.run(node.orelse)
        self.flow, self.guard = outer, guard
        if node.finalbody:
            self.flow, cleanup_starts = self._any_state_since(first), len(self.history)
            self.run(node.finalbody)
            cleaned, self.flow = self.flow, outer
            for end in ends + [end for each, count in jumps for end in each[count:]]:
                end.names.update({n: cleaned.get(n) for n, _ in self.history[cleanup_starts:]})
        unbound = self._left_unbound(node, ends, first)
        outer.join(ends, self.merge)
        for name, when in unbound.items():
            self.left_unbound[name] = LeftUnbound(outer.get(name), guard, self.exits, when)

    def _state_in_handlers(self, node: ast.Try | ast.TryStar, first: int) -> Flow:
        flow = self._any_state_since(first)
        if self.kind == "function" and self.file.is_judged and node.handlers:
            bound = [name for name, _ in self.history[first:]]
            for name in handlers.bound_last(node.body):
                if bound.count(name) == 1 and self.flow.get(name) == UNBOUND:
                    flow.names[name] = UNBOUND
        return flow

    def _left_unbound(
        self, node: ast.Try | ast.TryStar, ends: list[Flow], first: int
    ) -> dict[str, int]:
        """The names that a handler goes on without. `ends` are the body's, then the handlers'."""
        found: dict[str, int] = {}
        for handler, end in zip(node.handlers, ends[1:], strict=True):
            if self.kind == "function" and not end.ended and handlers.only_reports(handler):
                bound = [name for name, _ in self.history[first:] if name in ends[0].names]
                found |= {name: AFTER_HANDLER for name in bound if end.get(name) == UNBOUND}
                found |= {handler.name: AFTER_OWN_HANDLER} if handler.name else {}
        return found

    def _any_state_since(self, first: int) -> Flow:
        """The flow where an exception could have struck after any of the bindings from `first`."""
        values: dict[str, list[Ref]] = {}
        for name, value in self.history[first:]:
            values.setdefault(name, [self.flow.get(name)]).append(value)
        flow = Flow(self.flow)
        flow.names = {name: self.merge(name, options) for name, options in values.items()}
        return flow

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        item, *rest = node.items
        body = node.body
        if rest:  # an item catches the errors of those after it too
            body = [ast.copy_location(type(node)(rest, body), node)]
        made, outer, is_async = item.context_expr, self.guard, isinstance(node, ast.AsyncWith)
        manager = self.lower(made)
        self.use("enter", made, manager, is_async)
        inner = self.guard = self.add_guard(Guard(self.guard, validated=True, runner=manager))
        if item.optional_vars:
            self.assign(item.optional_vars, self.add(t.Entered(manager, is_async)))
        if isinstance(made, ast.Call) and (catches := expected_errors(made)):
            guard = Guard(inner, catches=tuple(catches), is_try=True)
            is_suppress = last_name(made.func) == "suppress"
            self._run_catching(body, try_guards.suppressing(guard, body) if is_suppress else guard)
        else:
            self.run(body)
        if self.guard == inner:
            self.guard = outer

    def _run_catching(self, statements: list[ast.stmt], guard: Guard) -> None:
        first = len(self.history)
        body = self.run_branch(statements, self.add_guard(guard), lambda: None)
        self.flow.join([body, self._any_state_since(first)], self.merge)

    def _match(self, node: ast.Match) -> None:
        subject, ends = self.lower(node.subject), [Flow(self.flow)]
        for case in node.cases:
            outer, guard = self.branch(), self.guard
            self.guard = self.add_guard(Guard(guard, subject))
            matched = self._pattern(case.pattern, subject)
            if matched != subject:
                self.narrow(node.subject, t.Merge((matched,)))
                for part in getattr(node.subject, "elts", ()):
                    self.narrow(part, t.Opaque())
            if case.guard:
                test = self.lower(case.guard)
                self.assume(case.guard, True)
                self.guard = self.guard_by(case.guard, test, True)
            self.run(case.body)
            ends.append(self.flow)
            self.flow, self.guard = outer, guard
        self.flow.join(ends, self.merge)

    def _pattern(self, pattern: ast.pattern, subject: Ref) -> Ref:
        """Binds the pattern's names, and gives what the subject is once it has matched."""
        match pattern:
            case ast.MatchValue(value):
                self.lower(value)
                return subject
            case ast.MatchAs(inner, name):
                matched = self._pattern(inner, subject) if inner else subject
                if name:
                    # An earlier case may have taken some of the subject's types.
                    self.bind(name, matched)
                return matched
            case ast.MatchOr(options):
                return self.either(*[self._pattern(option, subject) for option in options])
            case ast.MatchClass(cls, positional, names, keywords):
                matched = self.add(t.Narrowed(subject, self.lower(cls), True))
                for inner in positional:
                    self._pattern(inner, UNKNOWN)
                for name, inner in zip(names, keywords, strict=True):
                    self._pattern(inner, self.add(t.Attribute(matched, name)))
                return matched
        for inner in getattr(pattern, "patterns", ()):
            self._pattern(inner, UNKNOWN)
        if rest := getattr(pattern, "rest", None) or getattr(pattern, "name", None):
            self.bind(rest, UNKNOWN)
        return UNKNOWN


_RUNNERS: dict[type[ast.AST], Callable[[Control, Any], None]] = {
    ast.Expr: Control._expression,
    ast.Assign: Control._assign,
    ast.AugAssign: Control._augmented,
    ast.AnnAssign: Control._annotated,
    ast.Delete: Control._delete,
    ast.Import: Control._import,
    ast.ImportFrom: Control._import_from,
    ast.Return: Control._return,
    ast.Raise: Control._raise,
    ast.Assert: Control._assert,
    ast.If: Control._if,
    ast.Match: Control._match,
    **dict.fromkeys((ast.Global, ast.Nonlocal), Control._global),
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), Control._loop),
    **dict.fromkeys((ast.Break, ast.Continue), Control._jump),
    **dict.fromkeys((ast.Try, ast.TryStar), Control._try),
    **dict.fromkeys((ast.With, ast.AsyncWith), Control._with),
    **dict.fromkeys(Definition.__args__, lambda builder, node: builder.define(node)),
}
