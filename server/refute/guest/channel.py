"""The guest's end of the conversation: one JSON value a line, on descriptors of its own."""

from __future__ import annotations

import json
import os
from _thread import allocate_lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Far from the low numbers that careless code writes to or closes.
INCOMING, OUTGOING = 200, 201


class Channel:
    """Takes over standard input and output. Other code then reads nothing, and prints to a log."""

    def __init__(self) -> None:
        os.dup2(0, INCOMING, inheritable=False)
        os.dup2(1, OUTGOING, inheritable=False)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        self._incoming = os.fdopen(INCOMING, "rb")
        self._outgoing = os.fdopen(OUTGOING, "wb")
        # Bound now, because some libraries patch `json`.
        self._encode = json.JSONEncoder(separators=(",", ":")).encode
        self._decode = json.JSONDecoder().decode
        self._sending = allocate_lock()
        self._owner = os.getpid()

    def send(self, message: object) -> None:
        self._end_if_forked()
        line = self._encode(message).encode() + b"\n"
        with self._sending:
            self._outgoing.write(line)
            self._outgoing.flush()

    def receive(self) -> Any:
        """The next message, or None when there will be no more."""
        self._end_if_forked()
        line = self._incoming.readline()
        return self._decode(line.decode()) if line else None

    def _end_if_forked(self) -> None:
        """A fork that finds its way back into the guest's loop must not answer as well."""
        if os.getpid() != self._owner:
            os._exit(0)
