"""Builds a handler of `http.server`, whose own constructor would read a request from a socket."""

from __future__ import annotations

import sys
from typing import Any

from .spelling import Names

MAKER = (
    "(lambda path, body: type('Handler', ({handler},), dict(__init__=object.__init__, path=path,"
    " headers={headers}('Content-Length: %d' % len(body)), rfile={stream}(body), wfile={stream}(),"
    " command='GET', requestline='', request_version='HTTP/1.1', client_address=('', 0),"
    " directory='.', server={mock}()))())"
)
BODIES = ["b''", "b'{}'", """b'{"a": 1}'"""]


def is_handler(origin: type) -> bool:
    return issubclass(origin, getattr(sys.modules.get("http.server"), "BaseHTTPRequestHandler", ()))


def handler_shape(origin: type, names: Names) -> dict[str, Any]:
    """It counts as guessed, since a server may set more on it."""
    maker = MAKER.format(
        handler=names.of(origin.__module__, origin.__qualname__),
        headers=names.of("email", "message_from_string"),
        stream=names.of("io", "BytesIO"),
        mock=names.of("unittest.mock", "MagicMock"),
    )
    shapes = {"path": {"kind": "str"}, "body": {"kind": "choice", "choices": BODIES}}
    fields = [{"name": name, "optional": False, "shape": shape} for name, shape in shapes.items()]
    return {"kind": "object", "maker": maker, "fields": fields, "is_guessed": True}
