"""Where pygls departs from the protocol's specification, this puts it right."""

from enum import Enum
from functools import cache
from typing import Any

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import LanguageServerProtocol, default_converter


def converter() -> Converter:
    """A value that a later version of the protocol has added to an enum is let through."""
    made: Converter = default_converter()  # type: ignore[no-untyped-call]
    made.detailed_validation = False  # it doubles the code that is compiled for each class
    for kind in vars(types).values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            made.register_structure_hook(kind, _member_or_value)
    # The converter would compile a function for every class that a message can hold.
    made.register_unstructure_hook_func(attrs.has, _as_object)
    return made


def _as_object(message: Any) -> dict[str, object]:
    """`json` comes back for each part that it cannot write."""
    return {
        key: value
        for name, key, default in _fields(type(message))  # type: ignore[arg-type]
        if (value := getattr(message, name)) != default
    }


@cache
def _fields(kind: type) -> list[tuple[str, str, object]]:
    """Each with its key in the protocol, and the value that is left out."""
    found = []
    for field in attrs.fields(kind):
        first, *rest = field.name.split("_")
        default = attrs.NOTHING if types.is_special_property(kind, field.name) else field.default
        found.append((field.name, first + "".join(map(str.title, rest)), default))
    return found


def _member_or_value(value: object, kind: type[Enum]) -> Any:
    return next((member for member in kind if member.value == value), value)


class Protocol(LanguageServerProtocol):
    """Answers every request, which pygls does not if it is malformed or out of turn."""

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", types.EXIT)
        error: JsonRpcException
        if self._shutdown and method != types.EXIT:
            error = JsonRpcInvalidRequest("the server has been shut down")
        elif self._workspace is None and method not in (types.INITIALIZE, types.EXIT):
            error = JsonRpcServerNotInitialized()
        else:
            super().handle_message(message)
            return
        if hasattr(message, "id"):
            self._send_response(message.id, error=error.to_response_error())
