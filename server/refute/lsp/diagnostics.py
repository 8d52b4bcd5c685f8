"""Keeps each feature's marks for each document, and pushes them to the editor."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types

from refute.lsp.documents import Document, Documents, uri_of
from refute.lsp.marks import Mark, carried

NAMES = "names"
PACKAGES = "packages"


@dataclass
class Entry:
    document: Document
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    published: set[str] = field(default_factory=set)

    def follow(self, document: Document) -> None:
        for feature, marks in self.marks.items():
            self.marks[feature] = carried(marks, self.document.source, document.source)
        self.document = document


class Diagnostics:
    def __init__(
        self, documents: Documents, publish: Callable[[types.PublishDiagnosticsParams], None]
    ) -> None:
        self._documents, self._publish = documents, publish
        self._entries: dict[Path, Entry] = {}
        self._due: set[Path] = set()

    def _entry(self, path: Path) -> Entry | None:
        """With its marks moved to the current text. Editors move what they show by themselves."""
        entry, document = self._entries.get(path), self._documents.at(path)
        if entry and document:
            entry.follow(document)
        return entry

    def show(self, document: Document, feature: str, marks: Iterable[Mark]) -> None:
        """Replaces a feature's marks with those that it made for this version."""
        current = self._documents.at(document.path) or document
        entry = self._entries.setdefault(document.path, Entry(current))
        entry.marks[feature] = []  # first, so that an edit's own check waits for no comparison
        entry.follow(current)
        entry.marks[feature] = carried(marks, document.source, current.source)
        self._schedule(document.path)

    def revise(self, path: Path, feature: str, marks: Iterable[Mark] = ()) -> None:
        """Replaces a feature's marks with some derived from `of`, or with none."""
        entry, marks = self._entry(path), list(marks)
        if entry and entry.marks.get(feature, []) != marks:
            entry.marks[feature] = marks
            self._schedule(path)

    def closing(self, path: Path) -> None:
        self._entry(path)
        self._schedule(path)

    def of(self, path: Path, feature: str) -> list[Mark]:
        entry = self._entry(path)
        return entry.marks.get(feature, []) if entry else []

    def text(self, path: Path) -> str:
        """The text that a file's marks are placed in."""
        entry = self._entry(path)
        return entry.document.text if entry else ""

    def visible(self, path: Path) -> list[Mark]:
        if not (entry := self._entry(path)):
            return []
        features = dict(entry.marks)
        if entry.document.is_python and (answers := features.pop(PACKAGES, None)):
            # The package index's word replaces the offline reason, while the import is missing.
            by_start = {(a.span.line, a.span.column): a for a in answers}
            features[NAMES] = [
                by_start.get((mark.span.line, mark.span.column), mark) if mark.unchecked else mark
                for mark in features.get(NAMES, ())
            ]
        return [mark for marks in features.values() for mark in marks]

    def _schedule(self, path: Path) -> None:
        if not self._due:
            asyncio.get_running_loop().call_soon(self._flush)
        self._due.add(path)

    def _flush(self) -> None:
        due, self._due = self._due, set()
        for entry in filter(None, map(self._entry, due)):
            is_open = self._documents.is_current(entry.document)
            self._push(entry, is_open)
            if not is_open and not any(entry.marks.values()):
                del self._entries[entry.document.path]

    def _push(self, entry: Entry, is_open: bool) -> None:
        document = entry.document
        versions = {buffer.uri: buffer.version for buffer in document.buffers if is_open}
        by_uri: dict[str, list[types.Diagnostic]] = {u: [] for u in (*entry.published, *versions)}
        for mark in sorted(self.visible(document.path), key=lambda mark: mark.span):
            if mark.severity:
                uri = document.locate(mark.span)[0].uri
                by_uri.setdefault(uri, []).append(diagnostic(document, mark))
        entry.published = {uri for uri, diagnostics in by_uri.items() if diagnostics}
        # Clearing goes first: two spellings of one address may be one document to the editor.
        for uri in sorted(by_uri, key=entry.published.__contains__):
            self._publish(
                types.PublishDiagnosticsParams(
                    uri=uri, diagnostics=by_uri[uri], version=versions.get(uri)
                )
            )


def diagnostic(document: Document, mark: Mark) -> types.Diagnostic:
    return types.Diagnostic(
        range=document.locate(mark.span)[1],
        message=mark.text,
        severity=types.DiagnosticSeverity.Information if mark.stale else mark.severity,
        code=mark.code,
        source="refute",
        related_information=[_related(*place) for place in mark.related] or None,
    )


def _related(path: Path, line: int, message: str) -> types.DiagnosticRelatedInformation:
    start = types.Position(line=max(line - 1, 0), character=0)
    location = types.Location(uri=uri_of(path), range=types.Range(start=start, end=start))
    return types.DiagnosticRelatedInformation(location=location, message=message)
