"""Rewrite: puts a real name where a made-up one stands, with the import that it needs."""

import ast
import re
from collections.abc import Iterator, Sequence

from refute.edits import commas
from refute.edits.imports import added
from refute.edits.text import Editable
from refute.finding import Edit, Finding, Kind, Suggestion
from refute.syntax.nodes import first_line
from refute.syntax.scopes import Scopes

MODULE_OF_FROM = re.compile(r"from[\s\\]*([.\w]+)")


def rewritten(source: Editable, findings: Sequence[Finding], real: Suggestion) -> tuple[Edit, ...]:
    """The edits for `findings`, which all make one mistake and come in the file's order."""
    if findings[0].kind == Kind.ATTR and real.module:
        return tuple(_attributes_elsewhere(source, findings, real))
    edits: list[Edit] = []
    for finding in findings:
        statement = _import_at(source, finding)
        if statement and finding.kind == Kind.MODPATH:
            edits += _module_path(source, statement, finding, real)
        elif isinstance(statement, ast.ImportFrom):
            edits += _imported_name(source, statement, finding, real)
        elif not real.module:
            edits.append(Edit(finding.span, real.name))
    return tuple(dict.fromkeys(edits))


def is_imported(source: Editable, finding: Finding, real: Suggestion) -> bool:
    """Whether the finding is in a `from` statement that imports the name of `real`."""
    statement = _import_at(source, finding)
    return isinstance(statement, ast.ImportFrom) and any(
        a.name == real.name for a in statement.names
    )


def _import_at(source: Editable, finding: Finding) -> ast.Import | ast.ImportFrom | None:
    offset = source.offsets(finding.span)[0]
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Import | ast.ImportFrom) and offset in range(*source.extent(node)):
            return node
    return None


def _alias_at(source: Editable, statement: ast.Import | ast.ImportFrom, offset: int) -> ast.alias:
    return next(alias for alias in statement.names if offset < source.extent(alias)[1])


def _module_path(
    source: Editable, statement: ast.Import | ast.ImportFrom, finding: Finding, real: Suggestion
) -> Iterator[Edit]:
    start, end = source.offsets(finding.span)
    if isinstance(statement, ast.ImportFrom):
        if real.module and is_imported(source, finding, real):
            yield source.replace(*_module_extent(source, statement), real.module)
        else:
            start = _module_extent(source, statement)[0] if real.module else start
            yield source.replace(start, end, str(real))
        return
    alias = _alias_at(source, statement, start)
    path_start = source.extent(alias)[0]
    false_path = source.text[path_start:end]
    real_path = str(real) if real.module else source.text[path_start:start] + real.name
    yield source.replace(path_start, end, real_path)
    if not alias.asname:
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Attribute) and source.written(source.span(node)) == false_path:
                yield Edit(source.span(node), real_path)


def _module_extent(source: Editable, statement: ast.ImportFrom) -> tuple[int, int]:
    found = MODULE_OF_FROM.match(source.text, source.extent(statement)[0])
    assert found
    return found.span(1)


def _imported_name(
    source: Editable, statement: ast.ImportFrom, finding: Finding, real: Suggestion
) -> Iterator[Edit]:
    alias = _alias_at(source, statement, source.offsets(finding.span)[0])
    imported = real.name
    if real.name != alias.name and not alias.asname:
        uses = _uses(source, alias) if _is_free(source, real.name) else None
        if uses is None:
            imported += f" as {alias.name}"
        yield from (Edit(source.span(use), real.name) for use in uses or ())
    if real.module and len(statement.names) > 1:
        yield from _split_off(source, statement, alias, f"from {real.module} import {imported}")
        return
    if real.module:
        yield source.replace(*_module_extent(source, statement), real.module)
    if imported != alias.name:
        yield Edit(finding.span, imported)


def _split_off(
    source: Editable, statement: ast.ImportFrom, alias: ast.alias, new_import: str
) -> Iterator[Edit]:
    extents = [source.extent(name) for name in statement.names]
    start, end = source.extent(statement)
    listed = commas.items(source.text, extents, extents[0][0], end - (source.text[end - 1] == ")"))
    index = statement.names.index(alias)
    yield from commas.dropped(source, listed, index, index)
    indent = source.indent(statement.lineno)
    starts_line = source.span(statement).column == len(indent) + 1
    new_import += f" as {alias.asname}" if alias.asname else ""
    yield source.insert(start, new_import + (f"\n{indent}" if starts_line else "; "))


def _uses(source: Editable, alias: ast.alias) -> list[ast.Name] | None:
    """The names that mean this import, or None if renaming them would not be enough."""
    scopes, uses = Scopes(source.tree), []
    for node in ast.walk(source.tree):
        # `__all__`, quoted annotations and examples can name it too.
        if isinstance(node, ast.Constant) and alias.name in re.findall(r"\w+", str(node.value)):
            return None
        if isinstance(node, ast.Name) and node.id == alias.name:
            binders = [binding.node for binding in scopes.bindings(node)]
            if binders == [alias]:
                uses.append(node)
            elif alias in binders:
                return None
    return uses


def is_unbound(source: Editable, name: str) -> bool:
    scopes = Scopes(source.tree)
    return not any(name in scopes.of(node).bindings for node in ast.walk(source.tree))


def _is_free(source: Editable, name: str) -> bool:
    is_used = any(isinstance(n, ast.Name) and n.id == name for n in ast.walk(source.tree))
    return not is_used and is_unbound(source, name)


def _attributes_elsewhere(
    source: Editable, findings: Sequence[Finding], real: Suggestion
) -> Iterator[Edit]:
    """`owner.name` becomes a reference to the module that really has it."""
    ends = {source.offsets(finding.span)[1] for finding in findings}
    nodes = (node for node in ast.walk(source.tree) if isinstance(node, ast.Attribute))
    spans = [source.span(node) for node in nodes if source.extent(node)[1] in ends]
    if not spans or not all(re.fullmatch(r"[\w.]+", source.written(span)) for span in spans):
        return
    written, needed = reference(source, real, min(spans).line)
    yield from needed
    yield from (Edit(span, written) for span in spans)


def reference(
    source: Editable, real: Suggestion, line: int, by_module: bool = False
) -> tuple[str, list[Edit]]:
    """How to name `real` on that line, and the import that this needs."""
    above = [statement for statement in source.tree.body if first_line(statement) <= line]
    imports = [node for node in above[:-1] if isinstance(node, ast.Import | ast.ImportFrom)]
    if written := next(_references(imports, real), None):
        return written, []
    if not by_module and _is_free(source, real.name):
        return real.name, [added(source, f"from {real.module} import {real.name}", line)]
    return str(real), [added(source, f"import {real.module}", line)]


def _references(imports: list[ast.Import | ast.ImportFrom], real: Suggestion) -> Iterator[str]:
    """The ways in which the file can already name `real`."""
    for statement in imports:
        for alias in statement.names:
            imported = alias.name
            if isinstance(statement, ast.ImportFrom):
                imported = f"{'.' * statement.level}{statement.module}.{alias.name}"
            # `os.path` is the one common submodule that needs no import of its own.
            if imported in (real.module, str(real)) or (imported, real.module) == ("os", "os.path"):
                yield (alias.asname or alias.name) + str(real).removeprefix(imported)
