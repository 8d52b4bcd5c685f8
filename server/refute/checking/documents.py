"""Checks the names in a Markdown file's Python blocks, and the entry points of `pyproject.toml`."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import replace
from pathlib import PurePath

from refute.checking.files import Names, check_file
from refute.checking.results import Explanation
from refute.finding import Finding, Kind
from refute.project.documents import PYPROJECT, is_manual, is_record
from refute.rules import all_rules
from refute.semantic.inference.files import File
from refute.semantic.inference.world import World
from refute.syntax.reads import Node
from refute.syntax.scripts import Script
from refute.syntax.text import Source

# An excerpt need not bind its names or fixtures, or stand where its statements are allowed.
OF_WHOLE_PROGRAMS = ("NameError", "UnboundLocalError", "SyntaxError")
PLACEHOLDER = re.compile(
    r"(?:^|_)(?i:my|your|some|custom|example|sample|new|foo|bar|baz|xxx|xyz)(?![a-z])|_name$"
)


class Document:
    def __init__(self, world: World, path: str, text: str) -> None:
        assert world.index
        self._text = text
        self.script = _script(PurePath(path), world.index.root, text)
        self._source = Source("\n".join(self.script.lines))
        self._file = File(world, path, "", world.env.summaries.of_text("", self._source))

    def discard(self) -> None:
        self._file.scope.discard()

    def check(self, reader: Node) -> Names:
        """An import that is not installed counts as undecided: it may be the reader's own."""
        names, places = check_file(self._file, self._source, reader), self.script.places
        found = Names(total=names.total)
        for finding in names.findings:
            span = self.script.locate(finding.span)
            if span and not self._is_excused(finding) and not self._is_listing(finding, reader):
                found.findings.append(replace(finding, span=span))
            else:
                found.total -= 1
        found.undecided = [places[line][0] for line in names.undecided if line in places]
        found.total -= len(names.undecided) - len(found.undecided)
        found.findings.sort(key=lambda finding: finding.span)
        return found

    def explain(self, lines: Container[int], reader: Node) -> list[Explanation]:
        from refute.checking.why import explain

        wanted = {own for own, (line, _) in self.script.places.items() if line in lines}
        standing = {finding.span for finding in self.check(reader).findings}
        found = []
        for each in explain(self._file, self._source, wanted):
            span = self.script.locate(each.span)
            if span and each.outcome == "refuted" and span not in standing:
                each = replace(each, outcome="unknown", why="a document need not show all of it")
            found += [replace(each, span=span)] if span else []
        return found

    def _is_listing(self, finding: Finding, reader: Node) -> bool:
        """The text of one of the project's files is a plan for it, or a copy of what is checked."""
        folder, index = self.script.listed.get(finding.span.line), self._file.world.index
        if not folder or not index:
            return False
        above = [f for f in PurePath(self._file.path).parents if f.is_relative_to(index.root)]
        return any(folder in index.listing(reader, str(each)) for each in above)

    def _is_excused(self, finding: Finding) -> bool:
        if self._file.path.endswith(PYPROJECT):
            return False
        if all_rules()[finding.kind].raises in OF_WHOLE_PROGRAMS or finding.kind == "FIXTURE":
            return True
        if finding.kind == Kind.ARITY and finding.span.line in self.script.abridged:
            return True
        if finding.owner.partition(".")[0] in self.script.defined:
            return True
        span = finding.span
        name = self._source.lines[span.line - 1][span.column - 1 : span.end_column - 1]
        # The reader is to write what the document defines, or names as a file.
        is_to_be_written = name in self.script.defined or f"{name}.py" in self._text
        return finding.kind != Kind.ARITY and (is_to_be_written or bool(PLACEHOLDER.search(name)))


def _script(path: PurePath, root: PurePath, text: str) -> Script:
    if path.name == PYPROJECT:
        from refute.syntax.entry_points import entry_point_script

        return entry_point_script(text)
    from refute.syntax.markdown import markdown_script

    is_checked = is_manual(path, root) and not is_record(path, text)
    return markdown_script(text) if is_checked else Script()
