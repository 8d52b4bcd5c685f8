"""Lowers lambdas and comprehensions, whose names are private but whose terms are their scope's."""

import ast
from abc import ABC, abstractmethod

from refute.syntax import terms as t
from refute.syntax.lowering.builder import Builder, parameters_of
from refute.syntax.lowering.flow import UNBOUND
from refute.syntax.summary import Guard
from refute.syntax.terms import UNKNOWN, Ref

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


class InlineScopes(Builder, ABC):
    @abstractmethod
    def lower(self, node: ast.expr) -> Ref: ...

    @abstractmethod
    def condition(self, node: ast.expr) -> Ref: ...

    @abstractmethod
    def only_read(self, node: ast.expr) -> Ref: ...

    @abstractmethod
    def assume(self, test: ast.expr, holds: bool) -> None:
        """Narrows the current flow by what `test` shows."""

    @abstractmethod
    def assign(self, target: ast.expr, value: Ref) -> None: ...

    @abstractmethod
    def guard_by(self, test: ast.expr, term: Ref, holds: bool) -> int:
        """The guard of code that runs only if `test` is `holds`."""

    def _comprehension(self, node: Comprehension, taker: Ref = t.NOTHING) -> Ref:
        first = self.only_read(node.generators[0].iter)
        start = len(self.terms)
        guard, lambda_names, own = self.guard, self.lambda_names, set()
        outer, in_generator = self.branch(), self.in_generator
        self.in_generator |= isinstance(node, ast.GeneratorExp)
        if taker != t.NOTHING:
            self.guard = self.add_guard(Guard(guard, is_loop=True, taker=taker))
        for generator in node.generators:
            items = first if generator is node.generators[0] else self.lower(generator.iter)
            self.use("iterate", generator.iter, items, generator.is_async)
            names = {n.id for n in ast.walk(generator.target) if isinstance(n, ast.Name)}
            own |= names
            if self.lambda_names is not None:
                self.lambda_names = self.lambda_names | names
            item = self.add(t.Item(items, None, bool(generator.is_async)))
            self._bind_privately(generator.target, item)
            for test in generator.ifs:
                term = self.condition(test)
                self.assume(test, True)
                self.guard = self.guard_by(test, term, True)
        results = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        lowered = tuple([self.lower(result) for result in results])
        inner, self.flow, self.guard, self.lambda_names = self.flow, outer, guard, lambda_names
        self.in_generator = in_generator
        # Only what `:=` bound gets out.
        for name in [name for name in inner.names if name.partition(".")[0] in own]:
            del inner.names[name]
        outer.join([inner, outer.since(outer)], self.merge)
        kind = type(node).__name__.removesuffix("Comp").removesuffix("Exp").lower()
        if kind == "generator" and any(map(_awaits, self.terms[start:])):
            return UNKNOWN
        return self.add(t.Display(kind, lowered))

    def _bind_privately(self, target: ast.expr, value: Ref) -> None:
        if isinstance(target, ast.Name):
            self.flow.names[self.mangled(target.id)] = value
            self.flow.names.update(dict.fromkeys(self.paths.get(target.id, ()), UNBOUND))
        elif isinstance(target, ast.Tuple | ast.List):
            for part, item in self.unpack(target, value):
                self._bind_privately(part, item)
        else:
            self.assign(target, value)

    def unpack(self, target: ast.Tuple | ast.List, value: Ref) -> list[tuple[ast.expr, Ref]]:
        parts, shift = [], 0
        has_star = any(isinstance(part, ast.Starred) for part in target.elts)
        self.use("unpack", target, value, -len(target.elts) if has_star else len(target.elts))
        for position, part in enumerate(target.elts):
            if isinstance(part, ast.Starred):
                shift = len(target.elts)
                parts.append((part.value, self.add(t.Display("list", (self.add(t.Item(value)),)))))
            else:
                parts.append((part, self.add(t.Item(value, position - shift))))
        return parts

    def _lambda(self, node: ast.Lambda, first: Ref = UNKNOWN, runner: Ref = t.NOTHING) -> Ref:
        for default in (*node.args.defaults, *node.args.kw_defaults):
            if default:
                self.lower(default)
        names = {self.mangled(n.arg) for n in ast.walk(node.args) if isinstance(n, ast.arg)}
        before = self.lambda_names, self.guard, self.shared
        outer = self.branch()
        self.lambda_names, self.shared = names | (self.lambda_names or set()), self.shared - names
        self.guard = self.add_guard(Guard(self.guard, UNKNOWN, is_lambda=True, runner=runner))
        for name in names:
            self._bind_privately(ast.Name(name), UNKNOWN)
        for parameter in node.args.args[:1]:
            self._bind_privately(ast.Name(parameter.arg), first)
        self.lower(node.body)
        self.flow = outer
        self.lambda_names, self.guard, self.shared = before
        parameters = [(a.arg, kind, bool(default)) for a, kind, default in parameters_of(node.args)]
        return self.add(t.Lambda(tuple(parameters)))


def _awaits(term: t.Term) -> bool:
    return type(term) is t.Awaited or (type(term) is t.Item and term.is_async)
