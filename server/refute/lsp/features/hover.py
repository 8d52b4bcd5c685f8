"""Explains the mark under the cursor, and is silent elsewhere."""

from lsprotocol import types

from refute.lsp.explanations import hover_text
from refute.lsp.server import Server


def register(server: Server) -> None:
    def hover(params: types.HoverParams) -> types.Hover | None:
        uri, position = params.text_document.uri, params.position
        if not (document := server.documents.find(uri)):
            return None
        cursor = document.span_of(uri, types.Range(start=position, end=position))
        marks = [mark for mark in server.diagnostics.visible(document.path) if mark.touches(cursor)]
        if not marks:
            return None
        folder = server.folders.of(document.path).path
        text = "\n\n---\n\n".join(hover_text(mark, folder) for mark in marks)
        contents = types.MarkupContent(kind=types.MarkupKind.Markdown, value=text)
        return types.Hover(contents=contents, range=document.locate(marks[0].span)[1])

    server.handle(types.TEXT_DOCUMENT_HOVER, hover)
