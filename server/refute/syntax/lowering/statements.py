"""Lowers the statements that bind names or leave a scope."""

import ast
from abc import ABC
from typing import Any

from refute.syntax import terms as t
from refute.syntax.lowering import reflection
from refute.syntax.lowering.builder import last_name, path_of
from refute.syntax.lowering.conditions import Conditions
from refute.syntax.lowering.expressions import OPERATORS
from refute.syntax.lowering.flow import UNBOUND
from refute.syntax.summary import DYNAMIC, UNGUARDED, AttributeSite, CallSite, ImportSite
from refute.syntax.terms import Ref


class Statements(Conditions, ABC):
    def assign(self, target: ast.expr, value: Ref) -> None:
        match target:
            case ast.Name(name):
                self.notes.alters_imports |= name == "__path__"
                if isinstance(self.terms[value], t.Display | t.Call | t.Operation):
                    value = self.add(t.Held(name, value))
                self.bind(name, value)
            case ast.Tuple() | ast.List():
                for part, item in self.unpack(target, value):
                    self.assign(part, item)
            case ast.Attribute(owner, name):
                receiver = self.lower(owner)
                term = self.add(t.Attribute(receiver, self.mangled(name)))
                self.claim(AttributeSite(term, self.name_place(target), self.guard, stored=True))
                reflection.store(self, receiver, self.mangled(name), value)
                reflection.notice_change(self, target, term)
                if type(kept := self.terms[value]) is t.Namespace and name != "__dict__":
                    reflection.store(self, kept.owner, DYNAMIC, t.UNKNOWN)
                self._remember(target, term, value)
            case ast.Subscript(container, index) if reflection.is_namespace(container):
                key = index.value if isinstance(index, ast.Constant) else DYNAMIC
                name = key if isinstance(key, str) else DYNAMIC
                if reflection.is_scope(container):
                    self.lower(index)
                    self.namespace(container, name)
                else:
                    filled = self.terms[self.namespace(container, None)]
                    assert type(filled) is t.Namespace
                    reflection.store(self, filled.owner, name, value, self.lower(index))
            case ast.Subscript(container, index):
                place = t.Index(self.lower(container), self.lower(index))
                plain = self.add(place)
                self.use("subscript", target, plain, True)
                reflection.notice_change(self, container, place.receiver, place.key)
                self._remember(target, plain, value)

    def _remember(self, target: ast.expr, plain: Ref, value: Ref) -> None:
        if path_of(target):
            self.narrow(target, t.Assigned(plain, value))
        elif isinstance(target, ast.Subscript):
            self.add(t.Assigned(plain, value))  # it shows what the container holds

    def _unlisted(self, node: ast.stmt) -> None:
        # `type X = …` has no node class before Python 3.12.
        if type(node).__name__ == "TypeAlias":
            alias: Any = node
            self.bind(alias.name.id, self.annotation(alias.value, evaluated=False))

    def _expression(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Constant):
            return
        self.lower(node.value)
        if not isinstance(node.value, ast.Call):
            return
        sites = self.unit.sites
        if (
            sites
            and type(site := sites[-1]) is CallSite
            and site.term == self.calls.get(node.value)
        ):
            sites[-1] = site._replace(discarded=True)
        name, arguments = last_name(node.value.func), node.value.args
        # A call whose result is dropped is there for what it does to its arguments.
        for argument in arguments if name != "print" else ():
            if isinstance(argument, ast.Name):
                reflection.notice_change(self, argument, t.UNKNOWN)
            elif last_name(argument) == "__dict__" and name not in reflection.MUTATORS:
                reflection.notice_change(self, argument, self.again(argument))
        if name == "assertIsInstance" and len(arguments) >= 2:
            self.widen(arguments[0], self.again(arguments[1]))

    def _assign(self, node: ast.Assign) -> None:
        first = node.targets[0]
        is_alias = isinstance(first, ast.Name) and self.kind == "function"
        is_alias = is_alias and not reflection.is_scope(node.value)
        is_followed = is_alias or last_name(first) == "__dict__"
        value = self.only_read(node.value) if is_followed else self.lower(node.value)
        if isinstance(first, ast.Name) and type(namespace := self.terms[value]) is t.Namespace:
            self.namespaces[first.id] = namespace.owner
        if isinstance(node.value, ast.Name):
            self.unit.mutated.add(node.value.id)
        for target in node.targets:
            self._notice_setting(target, node.value, value)
            self.assign(target, value)

    def _notice_setting(self, target: ast.expr, node: ast.expr, value: Ref) -> None:
        if self.kind != "function" and isinstance(target, ast.Name):
            self.use("assign", node, value, target.id)

    def _augmented(self, node: ast.AugAssign) -> None:
        before = self.lower(node.target)
        reflection.notice_change(self, node.target, before)
        if isinstance(node.target, ast.Subscript):
            reflection.notice_change(self, node.target.value, t.UNKNOWN)
        added = self.lower(node.value)
        self._notice_setting(node.target, node.value, added)
        value = self.add(t.Operation(OPERATORS[type(node.op)], before, added, in_place=True))
        # An attribute that is updated in place already existed, and keeps its type.
        if isinstance(node.target, ast.Name):
            self.updates.append(node.target.id)
            self.assign(node.target, value)
        elif isinstance(node.target, ast.Attribute):
            self.use("update", node.target, before)
            if node.target.attr == "__bases__":
                reflection.store(self, self.again(node.target.value), DYNAMIC, t.UNKNOWN)

    def _annotated(self, node: ast.AnnAssign) -> None:
        annotation = self.annotation(node.annotation, evaluated=self.kind != "function")
        value = t.NOTHING
        if node.value and last_name(node.annotation) == "TypeAlias":
            # What an alias is annotated with may matter to those who use it.
            is_marked = last_name(getattr(node.value, "value", node.value)) == "Annotated"
            self.assign(node.target, (self.lower if is_marked else self.annotation)(node.value))
            return
        if node.value:
            value = self.lower(node.value)
            self._notice_setting(node.target, node.value, value)
        elif isinstance(node.target, ast.Name) and self.kind != "class":
            # `total: int` leaves a value that is there already.
            earlier = self.flow.get(self.mangled(node.target.id))
            value = t.NOTHING if earlier == UNBOUND else earlier
        declared = self.add(t.Declared(annotation, value))
        if isinstance(node.target, ast.Name) and self.kind == "class" and not self.not_taken:
            self.unit.fields[self.mangled(node.target.id)] = declared
            if not node.value:
                return
        self.assign(node.target, declared)

    def _delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                self.rebind(target.id, UNBOUND)
                self.unit.bound.setdefault(target.id, []).append(self.add(t.Name(target.id)))
            elif isinstance(target, ast.Attribute | ast.Subscript):
                self.add(t.Operation("delete", self.only_read(target.value), in_place=True))

    def _import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self.notes.imports.add(top)
            place = self.place(alias.lineno, alias.col_offset)
            self.claim(ImportSite(alias.name, place, self.guard, len(self.terms)))
            self.bind(
                alias.asname or top, self.add(t.Imported(alias.name if alias.asname else top))
            )

    def _import_from(self, node: ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "")
        self.notes.imports.add(module.partition(".")[0])
        named = [alias for alias in node.names if alias.name != "*"]
        names = tuple([(a.name, self.place(a.lineno, a.col_offset)) for a in named])
        place = self.place(node.lineno, node.col_offset)
        self.claim(ImportSite(module, place, self.guard, len(self.terms), names))
        for alias in named:
            self.bind(alias.asname or alias.name, self.add(t.Imported(module, alias.name)))
        if not named and self.not_taken and self.file.is_stub:
            self.unit.elsewhere[f"*{module}"] = self.not_taken
        elif not named:
            self.unit.stars.append(module)
            self.unit.after_stars = len(self.terms)

    def _global(self, node: ast.Global | ast.Nonlocal) -> None:
        if self.kind != "module":
            self.shared.update(node.names)
            self.globals.update(node.names)

    def _return(self, node: ast.Return) -> None:
        value = self.lower(node.value) if node.value else self.add(t.Constant(None, "NoneType"))
        if not self.not_taken:
            self.unit.returns[value] = UNGUARDED if value in self.unit.returns else self.guard
        self.exits += 1
        self.flow.ended = True

    def _raise(self, node: ast.Raise) -> None:
        for part in filter(None, (node.exc, node.cause)):
            self.lower(part)
        self.flow.ended = True
