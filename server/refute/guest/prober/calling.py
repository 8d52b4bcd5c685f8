"""Makes one call, and says how it ended."""

from __future__ import annotations

import collections.abc as abc
import contextlib
import dis
import inspect
import itertools
import os
import random
import re
import sys
import time
import traceback
from types import TracebackType
from typing import Any

from .. import guard
from .asked_keys import Asked, watched
from .call_limits import MOST_FRAMES, Stop
from .hints import Hint
from .mocks import Mock, Patches, library_entry
from .return_types import misfit
from .rewriting import Answers, rewritten
from .stand_ins import StandIns
from .values import MOST_ITEMS, differ, plain, shown

Json = dict[str, Any]
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
STREAMS = (abc.Iterable, abc.Iterator, abc.Generator)
ASYNC_STREAMS = (abc.AsyncIterable, abc.AsyncIterator, abc.AsyncGenerator)
ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
GENERATOR = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
MOST_ATTEMPTS = 6
# An unbound name, a call that does not fit, or an attribute that is missing from no plain value.
SLIP = re.compile(
    r"NameError|TypeError: .*(?:unexpected keyword|required positional|positional arguments? but)"
    r"|AttributeError: (?:module |'(?!NoneType)[A-Z])"
)
RAISE = dis.opmap["RAISE_VARARGS"]


class Caller:
    def __init__(self, function: Any, returns: Hint, scope: Json, stand_ins: StandIns) -> None:
        self._stand_ins, self._patches = stand_ins, Patches()
        self._mocks: Json = {}
        self._function, self._code = function, function.__code__
        self._troubled: dict[Any, Answers | None] = {}
        """The functions in which building the arguments, or an import, has failed."""
        self._returns, self._scope, self._watch = returns, scope, stand_ins.watch
        self._loop: Any = None
        self._is_generator = bool(self._code.co_flags & GENERATOR)
        self.is_async = bool(self._code.co_flags & ASYNC)
        if self.is_async:
            from .event_loop import Loop

            self._loop = Loop()

    def call(self, request: Json) -> Json:
        """Makes the call again with each setting or patch that it turns out to need."""
        settings, files = self._stand_ins.settings, self._stand_ins.files
        written = request["receiver"] + request["arguments"]
        is_replay, answers = request.get("is_replay", False), request["answers"]
        self._mocks = {} if is_replay else dict.fromkeys(_mock_names(self._scope), Mock)
        for _ in range(MOST_ATTEMPTS):
            start, known, Mock.uses = time.process_time(), len(settings.made), 0
            changed = self._rewritings(answers)
            settings.used.clear()
            provided = files.provided(request["files"], written)
            with rewritten(changed), self._patches.applied(is_replay), provided:
                outcome = self._call(request)
            _reopen_streams()
            outward = self._watch.outward if request["io"] != "none" else ""
            if not isinstance(outward, str):
                outward = library_entry(outward, self._stand_ins.is_project_file)
            has_failed = outcome["end"] != "returned"
            is_mended = len(settings.made) > known or changed != self._rewritings(answers)
            if not self._patches.add(outward) and not (has_failed and is_mended):
                break
        return {
            **outcome,
            "seconds": time.process_time() - start,
            "is_mocked": bool(
                Mock.uses or self._patches.used or "Mock" in outcome.get("message", "")
            ),
            "patches": self._patches.used,
            "settings": sorted(settings.used | self._stand_ins.used_on_import),
            "files": [os.path.relpath(path) for path in files.made],
            "misses_files": files.missed,
            "skipped": self._stand_ins.setbacks.skipped,
            "absent": sorted(self._stand_ins.setbacks.absent),
        }

    def _rewritings(self, answers: list[list[Any]] | None) -> dict[Any, Answers | None]:
        if answers is None:
            return {}
        return {**self._troubled, self._function: tuple(map(tuple, answers))}

    def _call(self, request: Json) -> Json:
        random.seed(0)
        watch, is_built = self._watch, False
        outcome: Json = {}
        asked: Asked = []
        with contextlib.suppress(Stop), watch.over(request["seconds"], request["io"]):
            try:
                inputs = self._build(request)
            except (Exception, SystemExit, Stop) as error:
                self._note_needs(error, is_building=True)
                if isinstance(error, Stop):
                    raise
                return watch.stopped or {"end": "unbuilt", "message": shown(error)}
            is_built = True
            if request.get("notes_keys"):
                inputs = _noting_keys(*inputs, asked)
            outcome = self._run(request, *inputs)
        if watch.stopped and not is_built and watch.stopped["end"] != "io":
            return {"end": "unbuilt", "message": "building it takes too long"}
        deed = next(filter(None, [watch.deed, *guard.deeds_of_forks()]), "")
        if self._loop:
            self._loop.drop_tasks()
        seen: Json = {"reached": sorted(watch.lines), "deed": deed, "is_paced": watch.is_paced}
        if watch.raised:
            seen.update(first_raised=watch.raised[0], slip=_slip(watch.raised[1]))
        seen["on_mocks"] = sorted(watch.on_mocks - watch.delegating)
        return {**(watch.stopped or outcome), **seen, "asked": asked}

    def _note_needs(self, error: BaseException, is_building: bool = False) -> None:
        """So that the next attempt has the settings and the mocks that this one lacked."""
        if is_building or isinstance(error, ModuleNotFoundError):
            for function in self._stand_ins.setbacks.functions_in(error):
                self._troubled.setdefault(function, None if is_building else ())
        self._stand_ins.settings.supply(error)
        if _is_of_screen(error):
            self._watch.outward = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]

    def _build(self, request: Json) -> tuple[Any, tuple[Any, ...], Json]:
        collect = f"(lambda *args, **kwargs: (args, kwargs))({request['arguments']})"
        return (self._evaluate(request["receiver"] or "None"), *self._evaluate(collect))

    def _evaluate(self, expression: str) -> Any:
        return eval(expression, self._scope, self._mocks)

    def _run(self, request: Json, receiver: Any, args: tuple[Any, ...], kwargs: Json) -> Json:
        stream, name = "", request["callee"]
        try:
            with self._watch.stepping(self._function.__code__, request["steps"]):
                value = getattr(receiver, name) if request["receiver"] else self._evaluate(name)
                if not request["is_property"]:
                    value = value(*args, **kwargs)
                if self._loop and inspect.isawaitable(value):
                    self._watch.coroutine = value
                    value = self._loop.run_until_complete(value)
                if (
                    isinstance(value, contextlib._GeneratorContextManagerBase)
                    and self._is_generator
                ):
                    value = value.gen
                result = value
                if self._loop and inspect.isasyncgen(value):
                    stream = "async"
                    value = self._loop.run_until_complete(_drain(value))
                elif _is_lazy(value):
                    stream = "sync"
                    value = list(itertools.islice(value, MOST_ITEMS + 1))
        except Stop:
            raise
        except BaseException as error:
            self._note_needs(error)
            return {**self._raised(error), "stream": stream}
        endless = bool(stream) and len(value) > MOST_ITEMS
        outcome = {
            "end": "returned",
            "stream": stream,
            "endless": endless,
            "shown": shown(value),
            "lines": [self._watch.last_line],
            **self._fit(result, value if stream else []),
        }
        if request["inspect"] and not endless:
            outcome.update(self._inspect(request, value, args, kwargs))
        return outcome

    def _fit(self, result: Any, items: list[Any]) -> Json:
        hint = self._returns
        wrong = misfit(result, hint)
        if not wrong and hint.origin in (*STREAMS, *ASYNC_STREAMS):
            wrong = misfit(items, Hint(list, hint.args[:1]))
        if not wrong:
            return {}
        return {"misfit": shown(wrong[0]), "misfit_type": type(wrong[0]).__name__}

    def _inspect(self, request: Json, value: Any, args: tuple[Any, ...], kwargs: Json) -> Json:
        """The facts that the catalogue's checks read."""
        _, args_before, kwargs_before = self._build(request)
        pairs = zip([*args, *kwargs.values()], [*args_before, *kwargs_before.values()])
        sized = isinstance(value, (str, bytes, list, tuple, set, frozenset, dict))
        return {
            "value": plain(value),
            "length": len(value) if sized else None,
            "changed": [shown(now) if differ(before, now) else "" for now, before in pairs],
            "differences": {pair[0]: self._difference(*pair) for pair in request["equal"]},
        }

    def _difference(self, expression: str, expected: str) -> Json:
        """How the value of `expression` is not as expected; empty if it is."""
        try:
            value = self._evaluate(expression)
            return {"shown": shown(value)} if differ(self._evaluate(expected), value) else {}
        except Exception as error:
            return {"raised": type(error).__name__}

    def _raised(self, error: BaseException) -> Json:
        # A StopIteration that escapes a generator comes out as a RuntimeError, without its frames.
        escaped = type(error) is RuntimeError and isinstance(error.__cause__, StopIteration)
        cause = error.__cause__ if escaped and error.__cause__ else error
        steps = []
        step = cause.__traceback__
        while step is not None:
            steps.append(step)
            step = step.tb_next
        own = [s for s in steps if s.tb_frame.f_code.co_filename == self._code.co_filename]
        try:
            message = str(error)
        except Exception:
            message = ""
        return {
            "end": "raised",
            "types": [base.__name__ for base in type(error).__mro__],
            "message": message[:200],
            "deliberate": _is_deliberate(error, steps[-1]),
            "is_innermost": steps[-1] in own,
            "lines": [step.tb_lineno for step in own[:MOST_FRAMES]],
            "positions": [_position(step) for step in own[:MOST_FRAMES]],
        }


def _slip(error: BaseException) -> str:
    """An error that no input and no surroundings explain, as text; empty for any other."""
    text = f"{type(error).__name__}: {error}" if type(error).__module__ == "builtins" else ""
    is_made_up = Mock.__name__ in text or repr(Stop.__name__) in text
    return text[:200] if SLIP.match(text) and not is_made_up else ""


def _is_of_screen(error: BaseException) -> bool:
    """The sandbox has no display and no terminal."""
    return type(error).__module__ in ("_tkinter", "_curses", "termios")


def _reopen_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(getattr(sys, name), "closed", False):
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def _mock_names(scope: Json) -> list[str]:
    base = getattr(sys.modules.get("unittest.mock"), "Mock", ())
    return [name for name, each in scope.items() if type(each) is type and issubclass(each, base)]


def _noting_keys(
    receiver: Any, args: tuple[Any, ...], kwargs: Json, asked: Asked
) -> tuple[Any, tuple[Any, ...], Json]:
    values = [watched(each, [at], asked) for at, each in enumerate([*args, *kwargs.values()])]
    return receiver, tuple(values[: len(args)]), dict(zip(kwargs, values[len(args) :]))


def _is_lazy(value: Any) -> bool:
    """A generator, `map` and the like; not an object that merely can be iterated, as a file can."""
    return isinstance(value, abc.Iterator) and type(value).__module__ in ("builtins", "itertools")


async def _drain(stream: Any) -> list[Any]:
    items = []
    async for item in stream:
        items.append(item)
        if len(items) > MOST_ITEMS:
            break
    return items


def _is_deliberate(error: BaseException, innermost: TracebackType) -> bool:
    """Raised by a `raise` or `assert` outside the standard library, or of a class made there."""
    if not isinstance(error, Exception) or _is_of_screen(error):
        return True
    code = innermost.tb_frame.f_code
    if isinstance(error, ValueError) and code.co_filename == STANDARD_LIBRARY + "enum.py":
        return True  # looking a value up in an Enum is how one validates it
    if isinstance(error, ValueError) and code.co_filename.endswith(".pyx"):
        return True  # Cython's frames have no bytecode that would show the `raise`
    if isinstance(error, KeyError) and innermost.tb_frame.f_globals.get("__name__") == "os":
        return True  # the sandbox withholds environment variables
    home = getattr(sys.modules.get(type(error).__module__), "__file__", None) or "<built-in>"
    raises = code.co_code[innermost.tb_lasti] == RAISE
    return not _is_standard(home) or (raises and not _is_standard(code.co_filename))


def _is_standard(file: str) -> bool:
    installed = "site-packages" in file or "dist-packages" in file
    return file.startswith(("<", STANDARD_LIBRARY)) and not installed


def _position(step: TracebackType) -> list[int]:
    """The failing expression's line, end line and byte columns, where Python records them."""
    positions: Any = getattr(step.tb_frame.f_code, "co_positions", list)()
    found: Any = next(itertools.islice(positions, step.tb_lasti // 2, None), [None])
    return [] if None in found else list(found)
