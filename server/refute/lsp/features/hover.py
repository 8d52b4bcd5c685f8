"""Explains the annotation under the cursor, and is silent elsewhere."""

from lsprotocol import types

from refute.lsp.hover_text import hover_text
from refute.lsp.server import Server


def register(server: Server) -> None:
    def hover(params: types.HoverParams) -> types.Hover | None:
        uri, position = params.text_document.uri, params.position
        if not (document := server.documents.find(uri)):
            return None
        cursor = document.span_of(uri, types.Range(start=position, end=position))
        annotations = [
            annotation
            for annotation in server.diagnostics.visible(document.path)
            if annotation.touches(cursor)
        ]
        if not annotations:
            return None
        folder = server.folders.of(document.path).path
        with_message = not server.folders.outside.settings.diagnostics_in_hover
        texts = (hover_text(each, folder, with_message) for each in annotations)
        if not (text := "\n\n---\n\n".join(dict.fromkeys(filter(None, texts)))):
            return None
        contents = types.MarkupContent(kind=types.MarkupKind.Markdown, value=text)
        return types.Hover(contents=contents, range=document.locate(annotations[0].span)[1])

    server.handle(types.TEXT_DOCUMENT_HOVER, hover)
