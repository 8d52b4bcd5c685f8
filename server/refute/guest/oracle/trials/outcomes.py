"""How one attempt ended, and whether two ended alike."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from typing import Any

NONSENSE = "zqxjkv"
"""A name or value that no library knows."""
OUTSIDE = {"socket.connect", "socket.getaddrinfo", "socket.bind", "subprocess.Popen", "os.system"}
OUTSIDE |= {"os.fork", "os.exec", "os.posix_spawn", "urllib.Request", "http.client.connect"}
LOOKS = {"open", "os.listdir", "os.scandir", "refute.file", "refute.variable"}
LONGEST_MESSAGE = 20_000
COMPARED_AFTER, LONGEST_CHAIN = 8, 10
LISTING = re.compile(
    r"""one of|(?:must be|should be|expected)(?: either| in)?\W+?['"]\w|(?:['"`]\w+['"`], ){2}""",
    re.I,
)
ADDRESS = re.compile(r"0x[0-9a-f]+")

_reaches: list[str] = []
_looks: list[tuple[str, str]] = []
failed_imports: set[str] = set()
"""The modules that the library imported on its way, and that raised."""


class Reached(BaseException):
    """The library went for something outside, so what it does next comes of the sandbox."""


def watch() -> None:
    """The kernel refuses these anyway. This tells of them, and cuts short a library's retries."""

    def stop(*_: object) -> None:
        _reaches.append("")
        raise Reached

    def hear(event: str, details: tuple[object, ...]) -> None:
        if event in OUTSIDE and not _is_importing():
            stop()
        if event in LOOKS and not _is_importing():
            named = (each for each in details if isinstance(each, (str, bytes, os.PathLike)))
            _looks.append((event, os.fsdecode(next(named, ""))))

    def announced(function: Any, event: str) -> Any:
        def look(*arguments: Any, **keywords: Any) -> Any:
            sys.audit(event, *arguments)
            return function(*arguments, **keywords)

        return look

    sys.addaudithook(hear)
    os.stat = announced(os.stat, "refute.file")
    for name in ("__getitem__", "__iter__"):
        setattr(os._Environ, name, announced(getattr(os._Environ, name), "refute.variable"))
    time.sleep = stop


def _is_importing() -> bool:
    frames = traceback.walk_stack(sys._getframe())
    return any(frame.f_code.co_name == "_find_and_load" for frame, _ in frames)


class Outcome:
    def __init__(self, work: Callable[[], object]) -> None:
        self.value: Any = None
        self.error: BaseException | None = None
        self.message = ""
        _reaches.clear()
        looks = len(_looks)
        try:
            self.value = work()
        except BaseException as error:
            self.error = error
            with contextlib.suppress(Exception):
                self.message = ADDRESS.sub("", str(error)[:LONGEST_MESSAGE])
        causes = list(_causes(self.error))
        failed = [name for each in causes for name in _modules_running(each)][:1]
        failed_imports.update(failed)
        is_refused = any(isinstance(each, (PermissionError, ImportError)) for each in causes)
        self.is_outside = bool(_reaches or failed or is_refused)
        """How it ended may come of the sandbox, or of an optional package that is not installed."""
        self.files = [name for event, name in _looks[looks:] if event != "refute.variable"]
        self.variables = [name for event, name in _looks[looks:] if event == "refute.variable"]
        """Like `files`, those that it looked for. The real program may find them otherwise."""

    @property
    def said(self) -> dict[str, Any]:
        kinds = [cls.__name__ for cls in type(self.error).__mro__[:-1]]
        through = sorted({code.co_name for code, _ in self.place[1:]})
        return {"errors": kinds, "message": self.message, "through": through}

    @property
    def place(self) -> list[tuple[Any, int]]:
        """The type of the error, and the library's lines on the way to it."""
        steps = traceback.walk_tb(self.error.__traceback__ if self.error else None)
        lines = [(frame.f_code, line) for frame, line in steps if not is_own(frame)]
        return [(type(self.error), 0), *lines]

    def names(self, word: str) -> bool:
        """Whether it is the library's own error, and has the word."""
        is_own_error = isinstance(self.error, Exception) and not self.is_outside
        return is_own_error and whole(word).search(self.message) is not None

    @property
    def lists_options(self) -> bool:
        """As `keep must be "first" or "last"` does, which leaves out what was given."""
        is_own_error = isinstance(self.error, ValueError) and not self.is_outside
        return is_own_error and LISTING.search(self.message) is not None

    def rejects(self, word: str) -> bool:
        """A library may read `marker_color` as a path, and name only the step that fails."""
        return self.lists_options or any(self.names(e) for e in (word, *word.split("_")) if e)

    def is_like(self, word: str, nonsense: Outcome) -> bool:
        """Whether the library says of `word` what it says of nonsense in its place."""
        if self.lists_options and (self.place, self.message) == (nonsense.place, nonsense.message):
            return True
        if not self.names(word) or not nonsense.names(NONSENSE) or self.place != nonsense.place:
            return False
        before, _, after = nonsense.message.partition(NONSENSE)
        start = before + word + re.split(r"[.,;:\n]", after)[0][:COMPARED_AFTER]
        return self.message.lower().startswith(start.lower())


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(LONGEST_CHAIN):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _modules_running(error: BaseException) -> list[str]:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    specs = [f.f_globals.get("__spec__") for f in frames if f.f_code.co_name == "<module>"]
    return [spec.name for spec in specs if spec]


def is_own(frame: Any) -> bool:
    return bool(frame.f_globals.get("__package__") == __package__)


def whole(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE)
