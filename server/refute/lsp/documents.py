"""Documents as the editor shows them, and positions as it counts them.

pygls' own documents are not used: they also break lines at form feeds and U+2028.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from refute.edits.text import Editable
from refute.finding import Edit, Span
from refute.project.documents import is_document
from refute.project.files import PYTHON
from refute.syntax.text import read_text

if TYPE_CHECKING:
    from refute.syntax.notebook import Notebook


def path_of(uri: str) -> Path | None:
    """One path for all spellings of a `file:` address, such as `c:` and `C%3A`."""
    path = to_fs_path(uri)
    return Path(path) if path else None


def uri_of(path: Path) -> str:
    return from_fs_path(str(path)) or path.as_uri()


@dataclass(frozen=True)
class Buffer:
    """One version of a text document or a notebook's cell."""

    uri: str
    source: Editable
    version: int | None = None
    language: str = ""
    codec: PositionCodec = field(default_factory=PositionCodec)

    def to_range(self, span: Span) -> types.Range:
        start = self._position(span.line, span.column)
        return types.Range(start=start, end=self._position(span.end_line, span.end_column))

    def to_span(self, range: types.Range) -> Span:
        return Span(*self._place(range.start), *self._place(range.end))

    def _line(self, number: int) -> str:
        return self.source.lines[number - 1] if 0 < number <= len(self.source.lines) else ""

    def _position(self, line: int, column: int) -> types.Position:
        before = self._line(line)[: column - 1]
        units = len(before) if before.isascii() else self.codec.client_num_units(before)
        return types.Position(line=max(line - 1, 0), character=units)

    def _place(self, position: types.Position) -> tuple[int, int]:
        column, units = 1, 0
        for character in self._line(position.line + 1):
            if units >= position.character:
                break
            column, units = column + 1, units + self.codec.client_num_units(character)
        return position.line + 1, column

    def changed(
        self, changes: Sequence[types.TextDocumentContentChangeEvent], version: int
    ) -> "Buffer":
        """Cells are sent ranges even though the server asks for whole texts."""
        buffer = self
        for change in changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                text = buffer.source.edited([Edit(buffer.to_span(change.range), text)])
            buffer = Buffer(self.uri, Editable(text), version, self.language, self.codec)
        return buffer


class Document:
    """One version of what is checked as a whole: a buffer, or a notebook's cells as a script."""

    def __init__(
        self, uri: str, path: Path, buffers: Sequence[Buffer], is_notebook: bool = False
    ) -> None:
        self.uri, self.buffers = uri, tuple(buffers)
        self.path = path
        """Made up for a buffer that has no file."""
        self.notebook = _notebook(buffers) if is_notebook else None
        self.source = Editable(self.notebook.script) if self.notebook else buffers[0].source
        self.is_python = path.suffix in PYTHON or is_notebook or buffers[0].language == "python"
        self.is_module = self.is_python and not is_notebook and uri.startswith("file:")
        """Whether other files can import it."""
        self.has_names = self.is_python or is_document(path)

    @classmethod
    def closed(cls, path: Path, codec: PositionCodec, text: str | None = None) -> "Document":
        source = Editable(read_text(path) if text is None else text)
        return cls(uri_of(path), path, [Buffer(uri_of(path), source, codec=codec)])

    @property
    def text(self) -> str:
        return self.source.text

    def locate(self, span: Span) -> tuple[Buffer, types.Range]:
        cell, span = self.notebook.locate(span) if self.notebook else (1, span)
        return self.buffers[cell - 1], self.buffers[cell - 1].to_range(span)

    def span_of(self, uri: str, range: types.Range) -> Span:
        if self.notebook is None:
            return self.buffers[0].to_span(range)
        index = [buffer.uri for buffer in self.buffers].index(uri)
        return self.buffers[index].to_span(range).moved(self.notebook.script_line(index + 1, 0))


def _notebook(buffers: Sequence[Buffer]) -> "Notebook":
    from refute.syntax.notebook import Cell, Notebook

    return Notebook(Cell(buffer.source.text, buffer.language == "python") for buffer in buffers)


class Documents:
    """The open documents. Each edit makes a new `Document`, so identity tells what is current."""

    def __init__(self) -> None:
        self._by_path: dict[Path, Document] = {}
        self._paths: dict[str, Path] = {}

    def __iter__(self) -> Iterator[Document]:
        return iter(list(self._by_path.values()))

    def at(self, path: Path) -> Document | None:
        return self._by_path.get(path)

    def path_of(self, uri: str) -> Path | None:
        """Of the document with this address, or with a cell that has it."""
        return self._paths.get(uri) or path_of(uri)

    def find(self, uri: str) -> Document | None:
        path = self.path_of(uri)
        return self._by_path.get(path) if path else None

    def is_current(self, document: Document) -> bool:
        return self._by_path.get(document.path) is document

    def put(self, document: Document) -> None:
        self.remove(document.path)
        self._by_path[document.path] = document
        self._paths |= dict.fromkeys(_addresses(document), document.path)

    def remove(self, path: Path) -> None:
        if document := self._by_path.pop(path, None):
            for uri in _addresses(document):
                self._paths.pop(uri, None)

    def unsaved(self) -> dict[Path, str]:
        return {document.path: document.text for document in self if document.is_module}


def _addresses(document: Document) -> set[str]:
    return {document.uri, *(buffer.uri for buffer in document.buffers)}
