"""Documentation is said to have been updated: a page, the changelog, or a docstring."""

import re
from collections.abc import Iterable
from math import inf
from pathlib import PurePosixPath

from refute.claims import paths
from refute.claims.checks.common import defined, key, says
from refute.claims.claim import Action, Claim, Name
from refute.claims.code.outline import Lexeme, Role
from refute.claims.diff import Diff, folded, whole_files
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    unverifiable,
)
from refute.project.git import Change

PAGES = {
    "readme": ("README", re.compile(r"(?i)readme")),
    "changelog": ("changelog", re.compile(r"(?i)change|history|news|release|whatsnew")),
}
HELD = {
    "readme": re.compile(r"(?i)readme"),
    "changelog": re.compile(r"(?i)change.?log|release.?notes|what'?s.?new"),
}
OWN_HISTORY = re.compile(r"(?im)^[#\s\"*]*\w*(?:change.?log|release.?notes)[\"*]*(?::|\s*$)")
HELP = re.compile(r"(?i)help|usage|description|summary|short:|long:|\s(?://|#) \w")
COMPLAINT = re.compile(r"(?i)raise |throw |return \S*error|log(?:ger)?\.|assert")


def docs_updated(claim: Claim, diff: Diff) -> Ruling | None:
    name = claim.target if claim.target and not claim.target.plain else None
    if claim.topic == "docstring":
        return _docstring(claim, diff) or _comments(claim, name, diff)
    if claim.topic in PAGES:
        label, pattern = PAGES[claim.topic]
        pages = [path for path in diff.by_path if pattern.search(path)]
        existing = [path for path in diff.new.files if pattern.search(path) and paths.is_docs(path)]
        # Release notes can be a section of any page.
        may_be_anywhere = not existing or says(claim, "release notes")
        if not pages and may_be_anywhere and any(map(paths.is_docs, diff.by_path)):
            return unverifiable(f"no {label} has changed, but another page has")
        if not pages and claim.topic == "changelog" and _only_link(existing, diff):
            return unverifiable("the changelog only links to another", map(Evidence, existing))
        # A program may hold such a page as text, to print or to write out.
        diff.new.load(() if pages else diff.by_path)
        holders = [
            p for p in diff.by_path if not pages and HELD[claim.topic].search(diff.new.text(p))
        ]
        if sections := [p for p in holders if _has_section(claim.topic, diff.new.text(p))]:
            reason = f"the {label} has not changed, but a file that has one of its own has"
            return unverifiable(reason, map(Evidence, sections))
        if held := _texts(holders, diff):
            return unverifiable(f"the {label} has not changed, but a text in the code has", held)
        return _on_pages(claim, name, pages, existing, f"the {label}", diff)
    if claim.place and paths.is_docs(claim.place.text):
        pages, existing = (
            paths.matching(claim.place.text, each) for each in (diff.by_path, diff.new.files)
        )
        if existing:
            return _on_pages(claim, name, pages, existing, str(claim.place), diff)
    pages = [path for path in diff.by_path if paths.is_docs(path)]
    if name and (ruling := _docstring(claim, diff)) and not ruling.verdict.accuses:
        return ruling
    if pages and not (name and _prose_with(name, diff)):
        return _on_pages(
            claim, name, pages, list(filter(paths.is_docs, diff.new.files)), "the docs", diff
        )
    return _comments(claim, name, diff)


def _only_link(pages: list[str], diff: Diff) -> bool:
    """Whether the changelogs have a link, and no version of their own."""
    texts = [diff.new.text(path) for path in pages if paths.is_release_notes(path)]
    return bool(texts) and all(
        "://" in t and not re.search(r"\d\.\d|(?i:unreleased)", t) for t in texts
    )


def _has_section(topic: str, text: str) -> bool:
    return topic == "changelog" and bool(OWN_HISTORY.search(text))


def _prose_with(name: Name, diff: Diff) -> list[Evidence]:
    return [line for line in diff.added.resembling(key(name)) if diff.new.is_prose(line)]


def _on_pages(
    claim: Claim, name: Name | None, pages: list[str], existing: list[str], label: str, diff: Diff
) -> Ruling:
    if pages and all(_is_respaced(diff.by_path[path]) for path in pages):
        return unverifiable(f"only white space has changed in {label}", map(Evidence, pages))
    changed = whole_files(diff.by_path[path] for path in pages)
    is_symbol = name is not None and (name.is_identifier or name.is_flag)
    if name and is_symbol:
        if lines := [line for line in diff.added.resembling(key(name)) if line.path in pages]:
            return corroborated(f"{name} is in lines added to {label}", lines)
        diff.new.load(existing)
        having = [p for p in existing if folded(key(name)) in folded(diff.new.text(p))]
        if having and (pages or says(claim, "is|are")):
            return unverifiable(
                f"{name} is in {label}, but not on a changed line", map(Evidence, having)
            )
        if pages:
            adds = claim.action in (Action.ADD, Action.DOCUMENT) and name.is_certain
            is_provable = (
                adds
                and not diff.mentions_in_lines(key(name), pages)
                and not _prose_with(name, diff)
            )
            return (contradicted if is_provable else unverifiable)(
                f"{name} is nowhere in {label}", changed
            )
    if pages:
        return corroborated(f"the diff changes {label}", changed)
    if says(claim, "is|are") and not says(claim, "now|updated"):
        return unverifiable(f"the diff does not change {label}, which may have said so before")
    return pants_on_fire(f"the diff does not change {label}", map(Evidence, existing[:1]))


def _is_respaced(change: Change) -> bool:
    old, new = (" ".join(lines.values()).split() for lines in (change.removed, change.added))
    return change.status == "modified" and not change.binary and old == new


def _docstring(claim: Claim, diff: Diff) -> Ruling | None:
    name = claim.target
    subjects = [d for d in defined(diff.new, name) if d.role is not Role.VALUE] if name else []
    if documented := [found for found in subjects if diff.touches(found.path, found.doc)]:
        return corroborated(f"the documentation of {name} has changed", diff.new.cite(documented))
    if not subjects or name is None or name.plain:
        return None
    # That of a class may be on its members, and a deleted last line is in no range.
    for found in subjects:
        lines = [*diff.added.where(within=[found.path])]
        inside = any(line.line in found.lines and diff.new.is_prose(line) for line in lines)
        if inside or (
            found.doc
            and diff.touches(found.path, range(found.doc.start - 1, found.doc.stop + 1))
            and _lost_prose(found.path, diff)
        ):
            return unverifiable(f"comments within {name} have changed", diff.new.cite([found]))
    modules = [path for path in diff.by_path if PurePosixPath(path).stem == name.last]
    homes = dict.fromkeys([*modules, *(found.path for found in subjects)])
    if headers := [line for path in homes for line in _header_lines(path, diff)]:
        return unverifiable(f"the documentation of the module of {name} has changed", headers)
    if any(found.doc for found in subjects):
        return contradicted(f"the documentation of {name} has not changed", diff.new.cite(subjects))
    return pants_on_fire(f"{name} has no docstring", diff.new.cite(subjects))


def _header_lines(path: str, diff: Diff) -> list[Evidence]:
    """The added prose above a file's first definition."""
    outline = diff.new.outline(path)
    first = min((found.lines.start for found in outline.definitions), default=inf) if outline else 0
    return [e for e in diff.added.where(within=[path]) if e.line < first and diff.new.is_prose(e)]


def _lost_prose(path: str, diff: Diff) -> bool:
    return any(map(diff.old.is_prose, diff.removed.where(within=[path])))


def _comments(claim: Claim, name: Name | None, diff: Diff) -> Ruling:
    """Whatever else can count as documentation."""
    if name and (lines := _prose_with(name, diff)):
        return corroborated(f"{name} is in added documentation", lines)
    files = [path for path in diff.by_path if not paths.is_record(path)]
    added, removed = diff.added.where(within=files), diff.removed.where(within=files)
    prose = [line for line in added if diff.new.is_prose(line) and paths.is_source(line.path)]
    if prose and claim.topic == "docstring":
        return corroborated("comments or docstrings have changed", prose)
    prose += [line for line in removed if diff.old.is_prose(line)]
    texts = _texts(files, diff) + [line for line in added + removed if HELP.search(line.text)]
    others = [c for c in diff.changes if paths.is_docs(c.path) or paths.DOCS_FOLDER.search(c.path)]
    if prose or texts or others:
        evidence = prose or texts or whole_files(others)
        return unverifiable("no page has changed, but comments or texts in the code have", evidence)
    return pants_on_fire("no page, docstring or comment has changed")


def _texts(files: Iterable[str], diff: Diff) -> list[Evidence]:
    """The added lines of code and settings that hold running text, but for error messages."""
    found = []
    for path in files:
        lines = diff.added.where(lambda text: len(text.split()) > 3, [path])
        if not lines or paths.is_record(path) or paths.is_test(path) or paths.is_docs(path):
            continue
        outline = diff.new.outline(path)
        tokens = outline.tokens if outline else []
        wordy = {t.line for t in tokens if t.lexeme is Lexeme.STRING and t.text.count(" ") > 2}
        code = {token.line for token in tokens} - wordy
        found += [e for e in lines if e.line not in code and not COMPLAINT.match(e.text)]
    return found
