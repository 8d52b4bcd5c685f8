"""Reads a project module's `__getattr__`, which is never run."""

from __future__ import annotations

from refute.semantic.inference.files import File
from refute.semantic.inference.frames import Frame
from refute.syntax import terms as t
from refute.syntax.terms import last_name


def may_serve(at: Frame, file: File, name: str) -> bool:
    """False only if it compares its argument with names that it spells out, and else raises."""
    module = at.visit(file.scope).scope
    definitions = [module.unit.terms[ref] for ref in module.unit.bound["__getattr__"]]
    if len(definitions) != 1 or type(definitions[0]) is not t.FunctionDef:
        return True
    unit = at.visit(module.child(definitions[0].body)).scope.unit
    terms = unit.terms
    if not unit.ends_in_raise or unit.bodies or t.Constant(name, "str") in terms:
        return True
    asked = {ref for ref, term in enumerate(terms) if type(term) is t.Argument}
    for ref, term in enumerate(terms):
        others = [terms[each] for each in t.operands(term) if each not in asked]
        if len(others) == len(t.operands(term)) or _only_reports(terms, term):
            continue
        if isinstance(term, t.Truth) or (type(term) is t.Operation and term.method == "eq"):
            if not all(_is_written_out(terms, other) for other in others):
                return True
        elif isinstance(term, t.Display | t.Opaque | t.Held | t.Merge | t.Suspected):
            asked.add(ref)
        else:
            return True
    return not asked.isdisjoint(unit.returns) or any(guard.is_try for guard in unit.guards)


def _only_reports(terms: list[t.Term], term: t.Term) -> bool:
    return type(term) is t.Call and last_name(terms, term.callee).endswith(("Error", "warn"))


def _is_written_out(terms: list[t.Term], term: t.Term) -> bool:
    items = [terms[ref] for ref in term.items] if type(term) is t.Display else [term]
    return bool(items) and all(type(item) is t.Constant for item in items)
