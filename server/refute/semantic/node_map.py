"""Leads from a module's syntax tree to the model's definitions and calls, and back."""

from __future__ import annotations

import ast
from functools import cached_property

from refute.semantic.definitions import Definition, definition
from refute.semantic.expressions import Call
from refute.semantic.inference.files import Scope
from refute.syntax.nodes import Function, blocks, first_line
from refute.syntax.summary import CallSite, Place
from refute.syntax.terms import Ref
from refute.syntax.text import Unreadable

Defining = Function | ast.ClassDef


class NodeMap:
    def __init__(self, module: Definition, tree: ast.Module) -> None:
        """`module` was made from `tree`. Raises Unreadable if the model could not read it."""
        self._model = module.model
        scopes = [(0, module.scope)]
        for top, scope in scopes:
            scopes += [(top + line, scope.child(n)) for n, line in enumerate(scope.unit.lines)]
        self._scopes = dict(scopes)
        """By their first lines, decorators included."""
        statements = list(tree.body)
        for node in statements:
            statements += (each for block in blocks(node) for each in block)
        nodes = {first_line(node): node for node in statements if isinstance(node, Defining)}
        if nodes.keys() - self._scopes.keys():
            raise Unreadable("nested too deeply to follow")
        self._nodes = {self._scopes[top]: node for top, node in nodes.items()}

    def node(self, of: Definition) -> Defining:
        return self._nodes[of.scope]

    def definition(self, node: Defining) -> Definition:
        return definition(self._model, self._scopes[first_line(node)])

    def call(self, node: ast.Call) -> Call | None:
        """None for a call that cannot run, or whose callee has no name."""
        match func := node.func:
            case ast.Attribute(attr=name, end_lineno=int(line), end_col_offset=int(end)):
                found = self._calls.get((line, end - len(name.encode())))
            case ast.Name():
                found = self._calls.get((func.lineno, func.col_offset))
            case _:
                return None
        return found and Call(self._model.inside(found[0]), found[1])

    @cached_property
    def _calls(self) -> dict[Place, tuple[Scope, Ref]]:
        return {
            (top + site.place[0], site.place[1]): (scope, site.term)
            for top, scope in self._scopes.items()
            for site in scope.unit.sites
            if type(site) is CallSite and site.name
        }
