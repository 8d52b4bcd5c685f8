"""Keeps each feature's annotations for each document, and pushes them to the editor."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types

from refute.lsp.annotations import Annotation
from refute.lsp.documents import Document, Documents, uri_of
from refute.lsp.edit_tracking import moved_with_edit

NAMES = "names"
PACKAGES = "packages"


@dataclass
class Entry:
    document: Document
    annotations: dict[str, list[Annotation]] = field(default_factory=dict)
    published: set[str] = field(default_factory=set)

    def follow(self, document: Document) -> None:
        for feature, annotations in self.annotations.items():
            self.annotations[feature] = moved_with_edit(
                annotations, self.document.source, document.source
            )
        self.document = document


class Diagnostics:
    def __init__(
        self, documents: Documents, publish: Callable[[types.PublishDiagnosticsParams], None]
    ) -> None:
        self._documents, self._publish = documents, publish
        self._entries: dict[Path, Entry] = {}
        self._due: set[Path] = set()
        self._awaited: dict[Path, asyncio.Event] = {}
        self._pulled: dict[Path, Callable[[], None]] = {}

    def withhold(self, path: Path) -> None:
        """Until `release`, says nothing of a file: agents take the first answer for the verdict."""
        self._awaited.setdefault(path, asyncio.Event())

    def release(self, path: Path) -> None:
        if checked := self._awaited.pop(path, None):
            checked.set()
            self._schedule(path)

    async def until_checked(self, path: Path) -> None:
        while checked := self._awaited.get(path):
            await checked.wait()

    def leave_to_pull(self, path: Path, on_change: Callable[[], None]) -> None:
        """While the file is open, calls `on_change` in place of pushing."""
        if path not in self._pulled:
            self._pulled[path] = on_change
            self._schedule(path)

    def _entry(self, path: Path) -> Entry | None:
        """Moved to the current text. Editors move what they show by themselves."""
        entry, document = self._entries.get(path), self._documents.at(path)
        if entry and document:
            entry.follow(document)
        return entry

    def show(self, document: Document, feature: str, annotations: Iterable[Annotation]) -> None:
        """Replaces a feature's annotations with those that it made for this version."""
        current = self._documents.at(document.path) or document
        entry = self._entries.setdefault(document.path, Entry(current))
        entry.annotations[
            feature
        ] = []  # first, so that an edit's own check waits for no comparison
        entry.follow(current)
        entry.annotations[feature] = moved_with_edit(annotations, document.source, current.source)
        self._schedule(document.path)

    def revise(self, path: Path, feature: str, annotations: Iterable[Annotation] = ()) -> None:
        """Replaces a feature's annotations with some derived from `of`, or with none."""
        entry, annotations = self._entry(path), list(annotations)
        if entry and entry.annotations.get(feature, []) != annotations:
            entry.annotations[feature] = annotations
            self._schedule(path)

    def closing(self, path: Path) -> None:
        self._entry(path)
        self._pulled.pop(path, None)
        self.release(path)
        self._schedule(path)

    def of(self, path: Path, feature: str) -> list[Annotation]:
        entry = self._entry(path)
        return entry.annotations.get(feature, []) if entry else []

    def text(self, path: Path) -> str:
        """The text that a file's annotations are placed in."""
        entry = self._entry(path)
        return entry.document.text if entry else ""

    def visible(self, path: Path) -> list[Annotation]:
        if not (entry := self._entry(path)):
            return []
        features = dict(entry.annotations)
        if entry.document.is_python and (answers := features.pop(PACKAGES, None)):
            # The package index's word replaces the offline reason, while the import is missing.
            by_start = {(a.span.line, a.span.column): a for a in answers}
            features[NAMES] = [
                by_start.get((annotation.span.line, annotation.span.column), annotation)
                if annotation.awaits_index
                else annotation
                for annotation in features.get(NAMES, ())
            ]
        return [annotation for annotations in features.values() for annotation in annotations]

    def by_uri(self, path: Path) -> dict[str, list[types.Diagnostic]]:
        """A notebook's are those of its cells."""
        found: dict[str, list[types.Diagnostic]] = {}
        for annotation in sorted(self.visible(path), key=lambda annotation: annotation.span):
            if annotation.severity:
                document = self._entries[path].document
                uri = document.locate(annotation.span)[0].uri
                found.setdefault(uri, []).append(diagnostic(document, annotation))
        return found

    def _schedule(self, path: Path) -> None:
        if not self._due:
            asyncio.get_running_loop().call_soon(self._flush)
        self._due.add(path)

    def _flush(self) -> None:
        due, self._due = self._due, set()
        for entry in filter(None, map(self._entry, due - self._awaited.keys())):
            is_open = self._documents.is_current(entry.document)
            self._push(entry, is_open)
            if not is_open and not any(entry.annotations.values()):
                del self._entries[entry.document.path]

    def _push(self, entry: Entry, is_open: bool) -> None:
        document = entry.document
        versions = {buffer.uri: buffer.version for buffer in document.buffers if is_open}
        by_uri: dict[str, list[types.Diagnostic]] = {uri: [] for uri in entry.published}
        if on_change := self._pulled.get(document.path):
            on_change()
        else:
            by_uri |= {uri: [] for uri in versions} | self.by_uri(document.path)
        entry.published = {uri for uri, diagnostics in by_uri.items() if diagnostics}
        # Clearing goes first: two spellings of one address may be one document to the editor.
        for uri in sorted(by_uri, key=entry.published.__contains__):
            self._publish(
                types.PublishDiagnosticsParams(
                    uri=uri, diagnostics=by_uri[uri], version=versions.get(uri)
                )
            )


def diagnostic(document: Document, annotation: Annotation) -> types.Diagnostic:
    return types.Diagnostic(
        range=document.locate(annotation.span)[1],
        message=annotation.text,
        severity=types.DiagnosticSeverity.Information if annotation.stale else annotation.severity,
        code=annotation.code,
        source="refute",
        related_information=[_related(*place) for place in annotation.related] or None,
    )


def _related(path: Path, line: int, message: str) -> types.DiagnosticRelatedInformation:
    start = types.Position(line=max(line - 1, 0), character=0)
    location = types.Location(uri=uri_of(path), range=types.Range(start=start, end=start))
    return types.DiagnosticRelatedInformation(location=location, message=message)
