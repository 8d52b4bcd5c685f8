"""Rewrite: replaces a whole expression or keyword that has a known form.

In a form, a single letter stands for any expression, and `**k` for the other keywords.
"""

import ast
import builtins
import re
from collections.abc import Iterator

from refute.edits.rewrites import is_unbound, reference
from refute.edits.text import Editable, Fix
from refute.finding import Edit, Finding, Suggestion

Part = ast.expr | ast.keyword
Matched = dict[str, list[Part]]
KEYWORD = re.compile(r"\w+=")
# These need no parentheses wherever they stand.
CLOSED = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.Dict, ast.ListComp)
# These hold an operand whole.
HOLDERS = (ast.stmt, ast.keyword, ast.List)


def offers(source: Editable, finding: Finding) -> Iterator[Fix]:
    """Offers the first of the finding's rewrites that fits the code."""
    parents = {child: n for n in ast.walk(source.tree) for child in ast.iter_child_nodes(n)}
    for rewrite in finding.rewrites:
        for node in _candidates(source, finding):
            matched: Matched = {}
            if _matches(_parsed(rewrite.false), node, matched):
                writer = _Writer(source, matched, finding.span.line)
                if edits := writer.edits(node, _parsed(rewrite.real), parents[node]):
                    title = f"Rewrite: `{_short(source, node)}` to `{_cut(edits[0].text)}`"
                    yield Fix(title, edits, (finding,), rewrite.is_sure)
                return


def _candidates(source: Editable, finding: Finding) -> Iterator[Part]:
    """The attribute or keyword that is false, and its call."""
    start, end = source.offsets(finding.span)
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Attribute) and source.extent(node)[1] == end:
            yield node
        elif isinstance(node, ast.Call):
            keywords = [each for each in node.keywords if source.extent(each)[0] == start]
            if keywords or source.extent(node.func)[1] == end:
                yield node
                yield from keywords


def _parsed(form: str) -> Part:
    call = ast.parse(f"f({form})", mode="eval").body
    assert isinstance(call, ast.Call)
    return call.keywords[0] if KEYWORD.match(form) else call.args[0]


def _matches(form: Part, node: Part, matched: Matched) -> bool:
    match form, node:
        case ast.Name(letter), ast.expr():
            matched[letter] = [node]
            return not isinstance(node, ast.Starred)
        case ast.Constant(), ast.Constant():
            return ast.dump(form) == ast.dump(node)
        case ast.keyword() as wanted, ast.keyword() as given:
            return wanted.arg == given.arg and _matches(wanted.value, given.value, matched)
        case ast.Attribute() as outer, ast.Attribute() as read:
            is_read = isinstance(read.ctx, ast.Load)
            return (
                is_read and outer.attr == read.attr and _matches(outer.value, read.value, matched)
            )
        case ast.Call() as pattern, ast.Call() as call:
            return _call_matches(pattern, call, matched)
    return False


def _call_matches(form: ast.Call, call: ast.Call, matched: Matched) -> bool:
    named = {each.arg: each for each in form.keywords if each.arg}
    given = [each for each in call.keywords if each.arg in named]
    matched["k"] = [each for each in call.keywords if each.arg not in named]
    if len(form.args) != len(call.args) or len(given) != len(named):
        return False
    pairs: list[tuple[Part, Part]] = [
        (form.func, call.func),
        *zip(form.args, call.args, strict=True),
    ]
    pairs += [(named[each.arg or ""], each) for each in given]
    takes_rest = len(named) < len(form.keywords)
    return (takes_rest or not matched["k"]) and all(_matches(*pair, matched) for pair in pairs)


class _Writer:
    """Writes a form with the author's own text in the place of each letter."""

    def __init__(self, source: Editable, matched: Matched, line: int) -> None:
        self._source, self._matched, self._line = source, matched, line
        self._imports: list[Edit] = []

    def edits(self, node: Part, form: Part, parent: ast.AST) -> tuple[Edit, ...]:
        names = {each.id for each in ast.walk(form) if isinstance(each, ast.Name)}
        if not all(is_unbound(self._source, name) for name in names if hasattr(builtins, name)):
            return ()
        is_whole = isinstance(form, (*CLOSED, ast.keyword)) or _holds_whole(parent, node)
        text = ast.unparse(self._filled(form, None))
        text = text.replace("'", '"') if self._has_only_double_quotes() else text
        if text.count("#") < self._text(node).count("#"):
            return ()  # a comment would be lost
        edit = Edit(self._source.span(node), text if is_whole else f"({text})")
        return edit, *dict.fromkeys(self._imports)

    def _has_only_double_quotes(self) -> bool:
        kept = (self._text(part) for parts in self._matched.values() for part in parts)
        return '"' in self._source.text and not any("'" in each for each in kept)

    def _filled(self, form: ast.AST, parent: ast.AST | None) -> ast.AST:
        match form:
            case ast.Name(letter) if letter in self._matched:
                [part] = self._matched[letter]
                text = self._text(part)
                is_bare = _needs_no_parentheses(part, text, form, parent)
                return ast.Name(text if is_bare else f"({text})")
            case ast.Attribute(ast.Name(module), name) if module not in self._matched:
                written, needed = reference(
                    self._source, Suggestion(name, module), self._line, True
                )
                self._imports += needed
                return ast.Name(written)
        for field, value in ast.iter_fields(form):
            if isinstance(value, list):
                setattr(form, field, [new for each in value for new in self._items(each, form)])
            elif isinstance(value, ast.expr):
                setattr(form, field, self._filled(value, form))
        return form

    def _items(self, item: ast.AST, parent: ast.AST) -> list[ast.AST]:
        match item:
            case ast.keyword(None):
                return [ast.Name(self._text(each)) for each in self._matched["k"]]
            case ast.Starred(ast.Name(letter)) if isinstance(
                listed := self._matched[letter][0], ast.List
            ):
                return [ast.Name(self._text(each)) for each in listed.elts]
        return [self._filled(item, parent)]

    def _text(self, part: Part) -> str:
        return self._source.written(self._source.span(part))


def _needs_no_parentheses(part: Part, text: str, place: ast.AST, parent: ast.AST | None) -> bool:
    if _holds_whole(parent, place):
        return not isinstance(part, ast.NamedExpr | ast.Yield | ast.YieldFrom)
    is_literal = isinstance(part, ast.Constant) and not text[0].isdigit()
    return (isinstance(part, CLOSED) or is_literal) and "\n" not in text


def _holds_whole(parent: ast.AST | None, node: ast.AST) -> bool:
    return isinstance(parent, HOLDERS) or (isinstance(parent, ast.Call) and parent.func is not node)


def _short(source: Editable, node: Part) -> str:
    return _cut(source.written(source.span(node)))


def _cut(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 50 else f"{line[:49]}…"
