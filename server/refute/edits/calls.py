"""Fix the call: the target is real, and the arguments are not."""

import ast
from collections.abc import Iterator

from refute.edits import commas
from refute.edits.text import Editable, Fix
from refute.finding import Edit, Finding, Mismatch

CHOICES = 3


class Call:
    """A call's arguments in the order that they are written."""

    def __init__(self, source: Editable, node: ast.Call) -> None:
        self.source, self.node = source, node
        self.arguments: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
        self.arguments.sort(key=source.extent)
        self.closing = source.extent(node)[1] - 1
        callee_end = source.extent(node.func)[1]
        opening = commas.punctuation(source.text, callee_end, self.closing, "(")[0]
        extents = [source.extent(argument) for argument in self.arguments]
        self.items = commas.items(source.text, extents, opening + 1, self.closing)

    def drop(self, first: int, last: int) -> tuple[Edit, ...]:
        return tuple(commas.dropped(self.source, self.items, first, last))

    def add(self, index: int, texts: list[str]) -> Edit:
        if index:
            return commas.added(self.source, self.items[index - 1], texts)
        if self.items:
            return self.source.insert(self.items[0].start, "".join(f"{t}, " for t in texts))
        return self.source.insert(self.closing, ", ".join(texts))


def drop_keyword(source: Editable, finding: Finding) -> tuple[Edit, ...]:
    start = source.offsets(finding.span)[0]
    for node in _calls(source, finding):
        for keyword in node.keywords:
            if source.extent(keyword)[0] == start:
                call = Call(source, node)
                index = call.arguments.index(keyword)
                return call.drop(index, index)
    return ()


def arity_fixes(source: Editable, finding: Finding) -> Iterator[Fix]:
    end = source.offsets(finding.span)[1]
    node = next((n for n in _calls(source, finding) if source.extent(n.func)[1] == end), None)
    if node is None or finding.mismatch is None:
        return
    if any(isinstance(argument, ast.Starred) for argument in node.args):
        return
    if node.args and source.extent(node.args[0])[1] == source.extent(node)[1]:
        return  # a generator that shares the call's parentheses
    mends = _surplus if finding.mismatch.surplus else _missing
    for title, edits in mends(Call(source, node), finding.mismatch):
        yield Fix(f"Fix the call: {title}", edits, (finding,))


def _calls(source: Editable, finding: Finding) -> Iterator[ast.Call]:
    line = finding.span.line
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Call) and node.lineno <= line <= (node.end_lineno or 0):
            yield node


def _surplus(call: Call, mismatch: Mismatch) -> Iterator[tuple[str, tuple[Edit, ...]]]:
    given, surplus = len(call.node.args), mismatch.surplus
    if surplus > given:  # a method that was written without `self`
        return
    extra = call.items[given - surplus : given]
    for skipped in range(min(len(mismatch.keyword_only) - surplus + 1, CHOICES)):
        names = mismatch.keyword_only[skipped : skipped + surplus]
        pairs = zip(extra, names, strict=True)
        edits = tuple(call.source.insert(item.start, f"{name}=") for item, name in pairs)
        yield f"pass {_listed(names)} by name", edits
    what = "the surplus argument" if surplus == 1 else f"the {surplus} surplus arguments"
    yield f"drop {what}", call.drop(given - surplus, given - 1)


def _missing(call: Call, mismatch: Mismatch) -> Iterator[tuple[str, tuple[Edit, ...]]]:
    positional = ["..."] * mismatch.missing_positional_only
    named = [f"{name}=..." for name in mismatch.missing[len(positional) :]]
    if not call.node.keywords:
        positional, named = positional + named, []
    places = ((len(call.node.args), positional), (len(call.items), named))
    if edits := tuple(call.add(index, texts) for index, texts in places if texts):
        yield f"add the missing {_listed(mismatch.missing)}", edits


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" for name in names)
