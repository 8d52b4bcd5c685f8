"""Keeps a tool's result small enough for a model to read."""

import json
from typing import Any

from refute.output.json import Json

# Claude Code refuses a result of more than 25,000 tokens.
MAX_CHARACTERS = 50_000
LIST_LENGTHS = (1000, 300, 100, 30, 10, 3, 1)


def fitted(summary: str, fields: Json) -> Json:
    """Shortens the lists and `files` until it fits, and then says so. Put the gravest first."""
    result = {"summary": summary, "truncated": False} | fields | {"summary": summary}
    for length in LIST_LENGTHS:
        if len(json.dumps(result)) <= MAX_CHARACTERS:
            break
        note = f"Each list below is cut to {length}: ask about less to see the rest."
        result = _cut(result, length) | {"summary": f"{summary} {note}", "truncated": True}
    return _sendable(result)


def _cut(value: Any, length: int, key: str = "") -> Any:
    if isinstance(value, list | tuple):
        return [_cut(item, length) for item in value[:length]]
    if isinstance(value, dict):
        pairs = list(value.items())[: length if key == "files" else None]
        return {name: _cut(item, length, name) for name, item in pairs}
    return value


def _sendable(fields: Json) -> Json:
    """A file's name may hold a lone surrogate, which the SDK cannot encode."""
    sendable: Json = json.loads(json.dumps(fields, ensure_ascii=False).encode(errors="replace"))
    return sendable
