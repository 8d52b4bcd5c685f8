"""Mocks for objects that cannot be built, and for library calls that would leave the sandbox."""

from __future__ import annotations

import contextlib
import dis
import functools
import inspect
import json
import sys
from collections.abc import AsyncIterator, Generator, Iterator
from types import FrameType, FunctionType, ModuleType
from typing import Any, Callable

NAME = "MagicMock"
UNPACK = dis.opmap["UNPACK_SEQUENCE"]
MOST_USES = 300
"""In one call. Then every mock is empty, which ends a loop over pages or messages."""
SUCCESS = {"status_code": 200, "status": 200, "returncode": 0}
PARSERS = ("model_validate", "model_validate_json", "__init__")
OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "or", "and")


class Mock(str):
    """Takes the place of a `MagicMock` in a search. A failure is replayed with the real one.

    It is quicker, and gets further: it can be awaited and ordered, holds one item, and passes for
    text. Its text is NAME, so that an error which quotes it shows its cause.
    """

    uses = 0

    def __new__(cls, **attributes: Any) -> Mock:
        mock = super().__new__(cls, NAME)
        vars(mock).update(attributes)
        return mock

    def __getattribute__(self, name: str) -> Any:
        return super().__getattribute__(name) if name.startswith("__") else _part(self, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        is_definition = not sys._getframe(1).f_code.co_flags & inspect.CO_OPTIMIZED
        if is_definition and len(args) == 1 and isinstance(args[0], (FunctionType, type)):
            return args[0]  # as a decorator
        return _part(self, "return_value")

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (type(NAME, (_MockBase,), {}),)

    def __getitem__(self, key: Any) -> Any:
        return _part(self, "[]")

    def __eq__(self, other: object) -> bool:
        """It is the row or the owner that a call asks for."""
        Mock.uses += 1
        return type(other).__name__ in (NAME, "UUID") or (type(other) is int and other == 1)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __len__(self) -> int:
        Mock.uses += 1
        return int(Mock.uses < MOST_USES)

    def __iter__(self) -> Iterator[Any]:
        caller = sys._getframe(1)
        operation, targets = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self[0]] * (targets if operation == UNPACK else len(self)))

    async def __aiter__(self) -> AsyncIterator[Any]:
        for item in self:
            yield item

    def __await__(self) -> Generator[None, None, Mock]:
        yield from ()
        return self


class _MockBase:
    """What a class inherits from a mock."""

    def __init__(self, *_: Any, **attributes: Any) -> None:
        vars(self).update(attributes)

    def __init_subclass__(cls, **_: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _part(self, name)


def _part(mock: object, name: str) -> Any:
    Mock.uses += 1
    return vars(mock)[name] if name in vars(mock) else vars(mock).setdefault(name, Mock())


def _answer(names: str, result: Callable[[Mock], Any]) -> None:
    def method(self: Mock, *_: Any) -> Any:
        Mock.uses += 1
        return result(self)

    for name in names.split():
        setattr(Mock, f"__{name}__", method)


_answer(" ".join(f"{name} r{name}" for name in OPERATORS), lambda mock: mock)
_answer("enter aenter neg abs round invert copy deepcopy", lambda mock: mock)
_answer("lt le gt ge exit setitem delitem", lambda _: False)
_answer("aexit", lambda _: _settled())
_answer("contains instancecheck", bool)
_answer("int index", lambda _: 1)
_answer("float", lambda _: 1.0)
_answer("format", lambda _: NAME)
Mock.__name__ = NAME


def counted(value: Any, /, *_: Any, **__: Any) -> Any:
    """Gives a made-up value, which counts as the use of a mock."""
    Mock.uses += 1
    return value


async def _settled() -> None:
    pass


@contextlib.contextmanager
def _parsers_taking_mocks() -> Iterator[None]:
    """What `json` or a pydantic model makes of a mock is a mock too."""
    model: Any = getattr(sys.modules.get("pydantic.main"), "BaseModel", None)
    loads = json.loads
    parsers = {name: vars(model)[name] for name in PARSERS} if hasattr(model, PARSERS[0]) else {}
    json.loads = lambda s, **options: Mock() if _is_mock_text(s) else loads(s, **options)
    for name, parser in parsers.items():
        setattr(model, name, _lenient(parser))
    try:
        yield
    finally:
        json.loads = loads
        for name, parser in parsers.items():
            setattr(model, name, parser)


def _is_mock_text(value: object) -> bool:
    """Joining or formatting a mock gives plain text."""
    return isinstance(value, str) and str.strip(value) == NAME


@functools.cache
def _lenient(parser: Any) -> Any:
    function = getattr(parser, "__func__", parser)

    @functools.wraps(function)
    def parse(owner: Any, /, *args: Any, **given: Any) -> Any:
        try:
            return function(owner, *args, **given)
        except ValueError as error:
            refused = [repr(each["input"]) for each in getattr(error, "errors", list)()]
            if not refused or not all(NAME in each for each in refused):
                raise
        Mock.uses += 1
        kind = type(owner) if parser is function else owner
        made = kind.model_construct(**{name: given.get(name, Mock()) for name in kind.model_fields})
        return owner.__setstate__(made.__getstate__()) if parser is function else made

    return parse if parser is function else classmethod(parse)


class Patches:
    """The library functions that one function's calls have shown to need the outside world."""

    def __init__(self) -> None:
        self._targets: list[str] = []
        self.used: list[str] = []
        """For each that the last call used, a statement that patches it likewise."""

    def add(self, target: str) -> bool:
        """Whether it is new."""
        is_new = bool(target) and target not in self._targets
        self._targets += [target] * is_new
        return is_new

    @contextlib.contextmanager
    def applied(self, is_replay: bool) -> Iterator[None]:
        self.used = []
        with contextlib.ExitStack() as stack:
            stack.enter_context(_parsers_taking_mocks())
            for target in self._targets:
                from unittest import mock

                answer = (mock.MagicMock if is_replay else Mock)(**SUCCESS)
                patch = mock.patch(target, side_effect=functools.partial(counted, answer))
                patched = stack.enter_context(patch)
                stack.callback(self._note_use, target, patched)
            yield

    def _note_use(self, target: str, patched: Any) -> None:
        answer = ", ".join(f"{name}={value}" for name, value in SUCCESS.items())
        if patched.called:
            self.used.append(f"mock.patch({target!r}, return_value=mock.{NAME}({answer})).start()")


def library_entry(stack: list[FrameType], is_project_file: Callable[[str], bool]) -> str:
    """What a test would patch: the library function that the project's innermost frame called.

    `stack` goes from the outermost frame inwards. Empty if no such function has a name.
    """
    own = [at for at, frame in enumerate(stack) if is_project_file(frame.f_code.co_filename)]
    inner = stack[own[-1] + 1 :] if own else []
    return next(filter(None, (_dotted_name(each, stack[own[-1]]) for each in inner)), "")


def _dotted_name(frame: FrameType, caller: FrameType) -> str:
    code, module = frame.f_code, frame.f_globals.get("__name__", "")
    name = code.co_name
    kind = type(frame.f_locals.get(code.co_varnames[0])) if code.co_argcount else object
    member = inspect.getattr_static(kind, name, None)
    if inspect.isfunction(member) and not name.startswith("__"):
        is_reachable = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
        return f"{kind.__module__}.{kind.__name__}.{name}" * is_reachable
    called = kind if name == "__init__" else frame.f_globals.get(name)
    if not callable(called) or module.startswith(__name__.partition(".")[0]):
        return ""
    # A function or class is patched where the caller finds it.
    seen = (each for each in {**caller.f_globals, **caller.f_locals}.values())
    homes = [caller.f_globals, *(vars(each) for each in seen if isinstance(each, ModuleType))]
    for names in (*homes, frame.f_globals):
        for alias, value in names.items():
            if value is called:
                return f"{names['__name__']}.{alias}"
    return ""
