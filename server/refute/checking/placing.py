"""Finds the text that a verdict is about. Only the rarer places need the syntax tree."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import Any

from refute.finding import Span
from refute.semantic import Where
from refute.semantic.inference.files import Scope
from refute.syntax.nodes import Function, name_span
from refute.syntax.summary import AttributeSite, CallSite, ImportSite, Place, Site, UseSite
from refute.syntax.terms import last_name
from refute.syntax.text import Source

NAME = re.compile(r"\w+")
RECEIVER = re.compile(r"(?:\w+(?:\(\))?\.)*$")
MODULE_START = re.compile(r"(?:from\b[\s\\]*)?")
LONGEST_TOKEN = 80
NEARBY_LINES = 60


class Placer:
    """For one scope, which starts on the line `top`."""

    def __init__(
        self, scope: Scope, top: int, source: Source, parse: Callable[[Source], None]
    ) -> None:
        self._scope, self._top, self._source, self._parse = scope, top, source, parse

    def line(self, number: int) -> int:
        return self._top + (self._scope.unit.sites[number].place[0] if number >= 0 else 0)

    def lines(self, number: int) -> list[int]:
        """Its own, and those of a call's keywords or an import's names."""
        site = self._scope.unit.sites[number]
        parts = [place for _, place in site.names] if type(site) is ImportSite else []
        parts += site.keywords if type(site) is CallSite else ()
        return [self._top + place[0] for place in (site.place, *parts)]

    def function_up_to(self, line: int) -> range:
        """From the start of the function, or outside one from the line itself."""
        return range(self._top if self._scope.is_function else line, line)

    def place(self, number: int, where: Where) -> tuple[Span, str]:
        """The span, and the token that names it in one word."""
        site = self._scope.unit.sites[number] if number >= 0 else None
        match site, where.path:
            case ImportSite() as site, ("names", int(index)):
                name, place = site.names[index]
                return self._word(place, name), name
            case ImportSite() as site, path:
                return self._module(site, int(path[1]) if path else None), site.module
            case CallSite() as site, ("keywords", int(index)):
                name = self._scope.unit.terms[site.term][2][index][0]  # type: ignore[index, misc]
                return _part(self._word(site.keywords[index], name), name, where), name
            case site, () if site and not isinstance(site, UseSite):
                return self._named(site)
        span = self._in_tree(site, where)
        end = span.end_column - 1 if span.line == span.end_line else None
        return span, self._source.lines[span.line - 1][span.column - 1 : end][:LONGEST_TOKEN]

    def _named(self, site: Site) -> tuple[Span, str]:
        assert not isinstance(site, ImportSite | UseSite)
        is_attribute = isinstance(site, AttributeSite)
        name = last_name(self._scope.unit.terms, site.term) if is_attribute else site.name  # type: ignore[union-attr]
        # A private name is written without its class.
        name = name[name.index("__") :] if name[:1] == "_" and "__" in name[2:-2] else name
        span = self._word(site.place, name)
        start = span.column - 1
        text = self._source.lines[span.line - 1]
        receiver = RECEIVER.search(text[max(start - LONGEST_TOKEN, 0) : start])
        return span, name and (receiver[0] if receiver else "") + text[start : span.end_column - 1]

    def _word(self, place: Place, name: str) -> Span:
        lines = self._source.lines
        line = min(max(self._top + place[0], 1), len(lines))
        column = self._source.column(line, max(place[1], 0))
        written = NAME.match(lines[line - 1], column - 1)
        if name.isascii() and name and not (written and written[0].endswith(name)):
            # Before Python 3.12, `ast` misplaces what stands inside some f-strings.
            nearby = range(max(line - NEARBY_LINES, 1), min(line + NEARBY_LINES, len(lines)) + 1)
            for number in sorted(nearby, key=lambda n: abs(n - line - 0.1)):
                if match := re.search(rf"(?<=[.,({{ ]){name}\b", lines[number - 1]):
                    return Span(number, match.start() + 1, number, match.end() + 1)
        return Span(line, column, line, column + (len(written[0]) if written else 1))

    def _module(self, site: ImportSite, segment: int | None) -> Span:
        """One part of the module's name, or all of it."""
        line = self._top + site.place[0]
        text = self._source.lines[line - 1]
        start = self._source.column(line, site.place[1]) - 1
        opening = MODULE_START.match(text, start)
        start = opening.end() if opening else start
        words = list(NAME.finditer(text, start))[: site.module.lstrip(".").count(".") + 1]
        if segment is not None and segment < len(words):
            return Span(line, words[segment].start() + 1, line, words[segment].end() + 1)
        end = words[-1].end() if words and site.module.strip(".") else start + len(site.module)
        return Span(line, start + 1, line, max(end, start + 1) + 1)

    def _in_tree(self, site: Site | None, where: Where) -> Span:
        source = self._source
        self._parse(source)
        line = self._top + (site.place[0] if site else 0)
        node = next((n for n in _nodes_on(source.tree, line) if self._is_node_of(site, n)), None)
        if node is None:
            return self._word(site.place if site else (0, 0), "")
        node = _descend(node, where.path)
        if isinstance(node, Function | ast.ClassDef):
            return name_span(node, source)
        span = source.span(node)
        if isinstance(node, ast.arg | ast.keyword) and node.arg:
            word = Span(span.line, span.column, span.line, span.column + len(node.arg))
            return _part(word, node.arg, where)
        is_text = isinstance(node, ast.Constant | ast.JoinedStr)
        return (is_text and where.text and _piece(source, span, where)) or span

    def _is_node_of(self, site: Site | None, node: Any) -> bool:
        if site is None:
            is_definition = isinstance(node, Function | ast.ClassDef)
            return is_definition and (node.decorator_list or [node])[0].lineno == self._top
        if isinstance(site, UseSite):
            start = node.lineno - self._top, node.col_offset
            end = node.end_lineno - node.lineno, node.end_col_offset
            return isinstance(node, ast.expr) and (start, end) == (site.place, site.end)
        if isinstance(site, CallSite):
            if not isinstance(node, ast.Call) or isinstance(node.func, ast.Call) == bool(site.name):
                return False
            node = node.func
        if isinstance(node, ast.Attribute):
            end_line, end_column = node.end_lineno or 0, node.end_col_offset or 0
            return (end_line - self._top, end_column - len(node.attr.encode())) == site.place
        return (node.lineno - self._top, node.col_offset) == site.place and type(
            site
        ) is not AttributeSite


def _nodes_on(tree: ast.AST, line: int) -> list[ast.AST]:
    """Those with a position, in the statements that cover the line, from the outermost."""
    found = [tree]
    for node in found:
        for child in ast.iter_child_nodes(node):
            first = (getattr(child, "decorator_list", None) or [child])[0]
            if not isinstance(child, ast.stmt) or first.lineno <= line <= (child.end_lineno or 0):
                found.append(child)
    return [node for node in found if hasattr(node, "lineno")]


def _descend(node: Any, path: tuple[str | int, ...]) -> Any:
    """As far as the path fits: it may lead through a variable to what was written elsewhere."""
    reached = node
    for step in path:
        if isinstance(step, int):
            node = node[step] if isinstance(node, list) and step < len(node) else None
        elif step == "parameters" and isinstance(node, Function):
            every = [each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]
            node = sorted(every, key=lambda each: (each.lineno, each.col_offset))
        elif step == "right" and isinstance(node, ast.Compare):
            node = node.comparators[0]
        else:
            node = getattr(node, step, None)
        if isinstance(node, ast.AST):
            reached = node
        elif not isinstance(node, list):
            break
    return reached


def _part(word: Span, name: str, where: Where) -> Span:
    """Of a keyword such as `team__name`."""
    found = list(re.finditer(re.escape(where.text), name)) if where.text else []
    if where.occurrence >= len(found):
        return word
    start, end = found[where.occurrence].span()
    return Span(word.line, word.column + start, word.line, word.column + end)


def _piece(source: Source, string: Span, where: Where) -> Span | None:
    """None if an escape or a line break stands inside the piece."""
    found = []
    for line in range(string.line, string.end_line + 1):
        text = source.lines[line - 1]
        start = string.column - 1 if line == string.line else 0
        if line == string.line:
            start += len(text[start:]) - len(text[start:].lstrip("bBfFrRuU"))
        end = string.end_column - 1 if line == string.end_line else len(text)
        matches = re.compile(re.escape(where.text)).finditer(text, start, end)
        found += [Span(line, each.start() + 1, line, each.end() + 1) for each in matches]
    return found[where.occurrence] if where.occurrence < len(found) else None
