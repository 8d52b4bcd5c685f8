"""Lowers functions and classes, each into a scope of its own."""

import ast
import contextlib
import re

from refute.syntax import terms as t
from refute.syntax.lowering import deferring
from refute.syntax.lowering.builder import File, Lowered, last_name, parameters_of
from refute.syntax.lowering.control import Control, Definition
from refute.syntax.lowering.flow import UNBOUND
from refute.syntax.lowering.forwarding import Function, forwarding
from refute.syntax.summary import ANY_ERROR, CLASS, UNGUARDED, Body, Deferred, Guard, Target, Unit
from refute.syntax.terms import NOTHING, Ref
from refute.syntax.text import Unreadable
from refute.syntax.word_roles import assigned

NO_CODE = Lowered(None)
"""The body of every function in a stub."""
ACCESSORS = ("setter", "deleter")
SKIPS = re.compile(r"(?i)^skip")
EXPECTS_FAILURE = re.compile(r"(?i)xfail|expected_?failure")


def rebound_by_others(text: str, keyword: str) -> set[str]:
    """The names in `global` or `nonlocal` statements, found before any scope is walked."""
    statements = re.finditer(rf"{keyword}[ \t]+((?:[\w, \t]|\\\n)+)", text)
    starts = [(text.rfind("\n", 0, each.start()) + 1, each) for each in statements]
    lists = [each[1] for start, each in starts if text[start : each.start()].rstrip()[-1:] in ":;"]
    return set(re.findall(r"\w+", " ".join(lists)))


class Scope(Control):
    def define(self, node: Definition) -> None:
        decorators = tuple([self.lower(decorator) for decorator in node.decorator_list])
        type_parameters = tuple([p.name for p in getattr(node, "type_params", ())])
        outer = self.branch()
        for name in type_parameters:
            self.flow.names[name] = self.add(t.TypeParameter(name))
        top = node.decorator_list[0].lineno if decorators else node.lineno
        term: t.FunctionDef | t.ClassDef
        if isinstance(node, ast.ClassDef):
            bases = tuple([self.lower(base) for base in node.bases])
            keywords = tuple([(k.arg or "", self.lower(k.value)) for k in node.keywords])
            lowered = self._class_body(node, top, type_parameters)
            number = len(self.unit.bodies)
            term = t.ClassDef(node.name, bases, keywords, decorators, number, type_parameters)
        else:
            lowered = self.function_body(node, top)
            term = self._function(node, decorators, lowered.is_generator)
        self.flow = outer
        definition, guard = self.add(term), self.guard
        if decorators:
            names = [_decorator_name(decorator) for decorator in node.decorator_list]
            self.unit.is_dynamic |= "global_enum" in names
            if any(map(SKIPS.search, names)):
                guard = self.add_guard(Guard(guard, elsewhere=True))
            # A test that is always skipped is known not to work, like one that is expected to fail.
            if "skip" in names or any(map(EXPECTS_FAILURE.search, names)):
                guard = self.add_guard(Guard(guard, catches=(ANY_ERROR,)))
        length = (node.end_lineno or top) - top
        self.unit.bodies.append(Body(lowered.content, definition, guard, lowered.stored, length))
        self.unit.lines.append(top - self.top)
        self.unit.mutated |= lowered.outer_mutated
        self.stored |= lowered.stored
        if lowered.notes:
            self.notes.add(lowered.notes)
        self._bind_definition(node, term, definition)

    def _bind_definition(
        self, node: Definition, term: t.FunctionDef | t.ClassDef, definition: Ref
    ) -> None:
        if isinstance(term, t.FunctionDef) and term.decorators:
            first = node.decorator_list[0]
            is_accessor = isinstance(first, ast.Attribute) and first.attr in ACCESSORS
            if is_accessor and self.flow.get(self.mangled(node.name)) != UNBOUND:
                return
            definition = self.add(t.Decorated(definition))
        if isinstance(term, t.FunctionDef) and term.overloads and not self.not_taken:
            self.unit.bound.pop(self.mangled(node.name), None)
        self.bind(node.name, definition)

    def _function(self, node: Function, decorators: tuple[Ref, ...], yields: bool) -> t.FunctionDef:
        parameters = [
            t.Parameter(
                self.mangled(argument.arg),
                kind,
                self.annotation(argument.annotation) if argument.annotation else NOTHING,
                self.lower(default) if default else NOTHING,
            )
            for argument, kind, default in parameters_of(node.args)
        ]
        return t.FunctionDef(
            node.name,
            tuple(parameters),
            self.annotation(node.returns),
            decorators,
            isinstance(node, ast.AsyncFunctionDef),
            yields,
            len(self.unit.bodies),
            self._overloads_before(node.name),
            "overload" in map(last_name, node.decorator_list),
        )

    def _overloads_before(self, name: str) -> tuple[Ref, ...]:
        for value in self.unit.bound.get(self.mangled(name), [])[-1:]:
            if isinstance(decorated := self.terms[value], t.Decorated):
                earlier = self.terms[decorated.definition]
                if isinstance(earlier, t.FunctionDef) and earlier.is_overload:
                    return (*earlier.overloads, decorated.definition)
        return ()

    def _class_body(self, node: ast.ClassDef, top: int, variables: tuple[str, ...]) -> Lowered:
        scope = Scope(self.file, "class", top, node.name)
        scope.evaluated = self.evaluated
        scope.stored.add(CLASS)
        for name in variables:
            scope.flow.names[name] = scope.add(t.TypeParameter(name))
        scope.run(node.body)
        return scope.finish()

    def function_body(self, node: Function, top: int) -> Lowered:
        if self.file.is_stub:
            return NO_CODE
        text = "\n".join(self.file.lines[top - 1 : node.end_lineno])
        if self.file.is_library:
            deferred = Deferred(text, self.file.target, self.file.lazy_annotations, self.class_name)
            if deferring.shows_outside(text):
                return lower_deferred(deferred)
            stored = frozenset(map(self.mangled, assigned(text)))
            return Lowered(deferred, stored)
        key = (text, self.class_name, self.file.lazy_annotations, node.col_offset)
        # Two equal functions may share a unit, since it holds nothing of its surroundings.
        lowered = self.file.earlier.get(key) or self._lower_function(node, top, text)
        self.file.functions[key] = lowered
        return lowered

    def _lower_function(self, node: Function, top: int, text: str) -> Lowered:
        scope = Scope(self.file, "function", top, self.class_name)
        if "nonlocal" in text:
            scope.shared = rebound_by_others(text, "nonlocal")
        for position, (argument, _, _) in enumerate(parameters_of(node.args)):
            scope.bind(argument.arg, scope.add(t.Argument(position)))
        for parameter in getattr(node, "type_params", ()):
            scope.bind(parameter.name, t.UNKNOWN)
        scope.run(node.body)
        if not scope.flow.ended:
            scope.unit.returns[scope.add(t.Constant(None, "NoneType"))] = scope.guard
        scope.unit.ends_in_raise = isinstance(node.body[-1], ast.Raise)
        for name in scope.shared & scope.unit.bound.keys():
            scope.unit.bound[name].append(t.UNKNOWN)
        if node.args.kwarg:
            scope.unit.forwarding = forwarding(node, self.file.lines, scope.calls)
        return scope.finish()


def lower_function(
    node: Function,
    lines: list[str],
    target: Target,
    lazy_annotations: bool,
    class_name: str,
    is_judged: bool = True,
) -> Lowered:
    """The body of one function, which starts on the second of `lines`."""
    file = File(lines, target, False, lazy_annotations, is_judged=is_judged)
    try:
        return Scope(file, "class", 0, class_name).function_body(node, 2)
    except RecursionError as error:
        raise Unreadable("nested too deeply to check") from error


def lower_deferred(deferred: Deferred) -> Lowered:
    lines = deferred.text.split("\n")
    with contextlib.suppress(Unreadable):
        if node := deferring.function_in(lines, to_last_line=False):
            return lower_function(node, ["", *lines], *deferred[1:], is_judged=False)
    return Lowered(Unit(returns={t.UNKNOWN: UNGUARDED}))


def _decorator_name(decorator: ast.expr) -> str:
    return last_name(decorator.func if isinstance(decorator, ast.Call) else decorator)
