"""The `refute/status` notification: who was asked about a document, and what was not checked."""

from typing import Literal

from refute.lsp.documents import Document
from refute.lsp.server import Server
from refute.session.results import FileReport

State = Literal["checking", "checked", "unreadable", "error"]


def send_status(server: Server, document: Document, state: State, report: FileReport) -> None:
    if not server.folders.outside.settings.status_notifications:
        return
    asked, message = report.interpreter, report.unreadable
    if asked and asked.problem:
        state, message, asked = "error", asked.problem, None
    python = asked and {
        "label": asked.label,
        "executable": str(asked.executable),
        "origin": asked.origin,
        "notes": asked.notes,
    }
    status = {
        "uri": document.uri,
        "version": None if document.notebook else document.buffers[0].version,
        "state": state,
        "message": message,
        "python": python,
        "findings": len(report.findings),
        "names": {"decided": report.decided, "total": report.total},
        "notChecked": [{"name": item.name, "reason": item.reason} for item in report.not_checked],
    }
    server.protocol.notify("refute/status", status)
