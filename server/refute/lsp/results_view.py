"""The `refute/results` notification: the rows of a run, for a client that lists them."""

from collections import Counter

from refute.lsp.documents import uri_of
from refute.lsp.freshness import Freshness
from refute.lsp.server import Server, as_plain_text
from refute.lsp.tasks.answers import Answer, Row

MOST_ROWS_IN_GROUP = 200


class ResultsView:
    def __init__(self, server: Server, freshness: Freshness) -> None:
        self._server, self._freshness = server, freshness

    def show(self, command: str, answer: Answer) -> None:
        """Replaces that command's last results, and says so again when they turn stale."""
        results = {
            "command": command,
            "status": answer.status,
            "summary": as_plain_text(answer.totals),
            "groups": self._groups(answer.rows),
        }
        notify = self._server.protocol.notify
        notify("refute/results", results | {"stale": False})
        self._freshness.watch(
            command, answer.basis, lambda: notify("refute/results", results | {"stale": True})
        )

    def _groups(self, rows: tuple[Row, ...]) -> list[dict[str, object]]:
        return [
            {
                "title": title,
                "total": total,
                "rows": [self._row(row) for row in rows if row.group == title][:MOST_ROWS_IN_GROUP],
            }
            for title, total in Counter(row.group for row in rows).items()
        ]

    def _row(self, row: Row) -> dict[str, object]:
        document = row.path and self._server.documents.at(row.path)
        return {
            "status": row.status,
            "label": row.label,
            "detail": row.detail,
            "uri": document.uri if document else row.path and uri_of(row.path),
            "line": row.line - 1,
        }
