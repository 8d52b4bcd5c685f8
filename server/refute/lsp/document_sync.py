"""Follows the editor's documents and notebooks."""

import re
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types

from refute.edits.text import Editable
from refute.lsp.documents import Buffer, Document, path_of
from refute.lsp.server import Server
from refute.lsp.status import send_status
from refute.project.cache import cache_folder
from refute.session.results import FileReport

INSTALLED = re.compile(r"/((site|dist)-packages|lib(64)?/python3\.\d+t?|Python3\d+/Lib)/")
UNTITLED = re.compile(r"untitled:Untitled-\d+")


class DocumentSync:
    def __init__(self, server: Server) -> None:
        self._server = server
        server.handle(types.TEXT_DOCUMENT_DID_OPEN, self._open)
        server.handle(types.TEXT_DOCUMENT_DID_CHANGE, self._change)
        server.handle(types.TEXT_DOCUMENT_DID_SAVE, self._save)
        server.handle(types.TEXT_DOCUMENT_DID_CLOSE, lambda p: self._close(p.text_document.uri))
        server.handle(types.NOTEBOOK_DOCUMENT_DID_OPEN, self._open_notebook)
        server.handle(types.NOTEBOOK_DOCUMENT_DID_CHANGE, self._change_notebook)
        server.handle(
            types.NOTEBOOK_DOCUMENT_DID_CLOSE, lambda p: self._close(p.notebook_document.uri)
        )
        server.handle(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, lambda _: server.scheduler.wake())

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        suffix = ".py" if item.language_id == "python" else ""
        document = Document(item.uri, self._path(item.uri, suffix), [self._buffer(item)])
        if not (reason := self._reason_to_leave(document.path)):
            self._opened(document)
        elif document.is_python:
            report = FileReport(document.path, unreadable=reason)
            send_status(self._server, document, "unreadable", report)

    def _reason_to_leave(self, path: Path) -> str:
        folder = self._server.folders.of(path).path
        inside = path.relative_to(folder) if folder else path
        # People go there to read. As a project, it could take in all of a Python installation.
        if INSTALLED.search(f"/{inside.as_posix()}"):
            return "it belongs to an installed library"
        return "it is a stub, which never runs" if path.suffix == ".pyi" else ""

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        old = self._server.documents.find(params.text_document.uri)
        if old and not old.notebook:
            buffer = old.buffers[0].changed(params.content_changes, params.text_document.version)
            self._edited(Document(old.uri, old.path, [buffer]))

    def _save(self, params: types.DidSaveTextDocumentParams) -> None:
        if document := self._server.documents.find(params.text_document.uri):
            self._server.saved.fire(document)
        self._server.scheduler.wake()

    def _open_notebook(self, params: types.DidOpenNotebookDocumentParams) -> None:
        notebook = params.notebook_document
        texts = {item.uri: self._buffer(item) for item in params.cell_text_documents}
        cells = [_cell(cell.document, texts) for cell in notebook.cells]
        self._opened(Document(notebook.uri, self._path(notebook.uri, ".py"), cells, True))

    def _change_notebook(self, params: types.DidChangeNotebookDocumentParams) -> None:
        old = self._server.documents.find(params.notebook_document.uri)
        changes = params.change.cells
        if not old or not changes or not (changes.structure or changes.text_content):
            return
        texts = {buffer.uri: buffer for buffer in old.buffers}
        order = list(texts)
        if structure := changes.structure:
            texts |= {item.uri: self._buffer(item) for item in structure.did_open or ()}
            start, end = structure.array.start, structure.array.start + structure.array.delete_count
            order[start:end] = [cell.document for cell in structure.array.cells or ()]
        for edit in changes.text_content or ():
            uri = edit.document.uri
            texts[uri] = _cell(uri, texts).changed(edit.changes, edit.document.version)
        self._edited(Document(old.uri, old.path, [_cell(uri, texts) for uri in order], True))

    def _opened(self, document: Document) -> None:
        self._server.documents.put(document)
        self._server.opened.fire(document)
        self._server.scheduler.wake()

    def _edited(self, document: Document) -> None:
        self._server.documents.put(document)
        self._server.scheduler.hold()
        self._server.edited.fire(document)

    def _close(self, uri: str) -> None:
        if document := self._server.documents.find(uri):
            self._server.diagnostics.closing(document.path)
            self._server.documents.remove(document.path)
            self._server.closed.fire(document)
            self._server.scheduler.wake()

    def _buffer(self, item: types.TextDocumentItem) -> Buffer:
        codec = self._server.workspace.position_codec
        return Buffer(item.uri, Editable(item.text), item.version, item.language_id, codec)

    def _path(self, uri: str, suffix: str) -> Path:
        path = path_of(uri)
        if path and path.name:  # Neovim calls an unnamed buffer `file://`
            return path
        folder = self._server.first_folder or cache_folder() / "untitled"
        plain = folder / f"{uri.removeprefix('untitled:')}{suffix}"
        is_free = not plain.exists() and self._server.documents.at(plain) is None
        if UNTITLED.fullmatch(uri) and is_free:  # the name shows in messages
            return plain
        return folder / (quote(uri, safe="")[-200:].replace(".", "_") + suffix)


def _cell(uri: str, texts: dict[str, Buffer]) -> Buffer:
    return texts.get(uri) or Buffer(uri, Editable(""))
