"""Which fixes a finding gets, and the check that each must pass before it is offered."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from refute.edits import renames
from refute.edits.text import Editable, Fix
from refute.finding import Edit, Finding, Kind
from refute.project.documents import is_document
from refute.rules import all_rules
from refute.session.fixes import docstrings
from refute.session.packages import Packages
from refute.session.results import FileReport
from refute.syntax.text import Unreadable, parse

if TYPE_CHECKING:
    from refute.session.session import Checker

IGNORE_LIST = re.compile(r"#\s*refute:\s*ignore\[[^\]]*")


class DocumentText(Editable):
    """Markdown or TOML. Its tree has only the code that stands at the margin of a block."""

    @cached_property
    def code(self) -> list[str]:
        from refute.syntax.markdown import code_in_place

        return code_in_place(self.text).split("\n")

    @cached_property
    def tree(self) -> ast.Module:
        return parse("\n".join(self.code))


def editable(path: PurePath, text: str) -> Editable:
    return DocumentText(text) if is_document(path) else Editable(text)


def proposals(source: Editable, finding: Finding, others: Sequence[Finding]) -> Iterator[Fix]:
    """Unverified fixes, the likeliest first. `others` holds all of the file's findings."""
    alike = sorted((f for f in others if mistake(f) == mistake(finding)), key=lambda f: f.span)
    yield from (fix for fix in _candidates(source, finding, alike) if fix.edits)


def mistake(finding: Finding) -> tuple[str, str]:
    """What stays the same of a finding when an edit moves it."""
    return finding.kind, finding.detail


def _candidates(source: Editable, finding: Finding, alike: list[Finding]) -> Iterable[Fix]:
    is_outside_tree = isinstance(source, DocumentText) and not source.code[finding.span.line - 1]
    if is_outside_tree and finding.kind != "DOTTED":
        return renames.offers(source, finding, [finding])
    if rule := all_rules().get(finding.kind):
        return (rule.fixer or renames.offers)(source, finding, alike)
    if finding.kind == Kind.CONTRACT:
        return [Fix("Accept the actual output", finding.edits)]
    return docstrings.add_repro(source, finding) if finding.repro else []


def recheck(checker: "Checker", path: Path, text: str) -> FileReport:
    return Packages(checker).refine(checker.check_text(path, text), text)


def holds(checker: "Checker", before: FileReport, text: str, fix: Fix) -> bool:
    return is_no_worse(before, recheck(checker, before.path, Editable(text).edited(fix.edits)), fix)


def unexpected(before: FileReport, after: FileReport, fix: Fix) -> Counter[tuple[str, str]]:
    """The mistakes that the fix should have removed and has not, and those that are new."""
    allowed = Counter(map(mistake, before.findings)) - Counter(map(mistake, fix.resolves))
    return Counter(map(mistake, after.findings)) - allowed


def is_no_worse(before: FileReport, after: FileReport, fix: Fix) -> bool:
    """Whether the edited text parses, and has lost the fix's findings and gained nothing."""
    return (
        not after.unreadable
        and not unexpected(before, after, fix)
        # A name that moves to a module which cannot be checked is hidden, not mended.
        and len(after.not_checked) <= len(before.not_checked)
    )


def ignoring(source: Editable, line: int, kind: str) -> Fix | None:
    """The comment that silences a kind of finding, unless the line cannot take one."""
    edit: Edit = source.append(line, f"  # refute: ignore[{kind}]")
    if listed := IGNORE_LIST.search(source.lines[line - 1]):
        edit = source.insert(source.offset(line) + listed.end(), f", {kind}")
    after = type(source)(source.edited([edit]))
    in_example = source.lines[line - 1].lstrip().startswith((">>> ", "... "))
    try:
        if ast.dump(after.tree) != ast.dump(source.tree) and not in_example:
            return None
    except Unreadable:
        return None
    return Fix(f"Ignore {kind} on this line", (edit,))
