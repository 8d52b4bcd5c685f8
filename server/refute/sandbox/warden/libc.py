"""The Linux calls that Python does not wrap."""

import ctypes
import os

_LIBRARY = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None, doing: str = "") -> int:
    """Bytes are passed by address. Raises OSError as Python's own wrappers do."""
    words = (ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)
    result: int = getattr(_LIBRARY, function)(*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{doing or function}: {os.strerror(number)}")
    return result


def prctl(option: int, first: int, second: int | bytes = 0) -> None:
    call("prctl", option, first, second, 0, 0)


def address(data: bytes) -> int:
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0
