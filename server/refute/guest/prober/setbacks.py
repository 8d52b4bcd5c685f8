"""Lets an import or a constructor go on past a statement that its surroundings made fail."""

from __future__ import annotations

import ast
import builtins
import inspect
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType
from typing import Any, Callable

from ..loading import remember_source
from . import rewriting
from .call_limits import Stop, Watch
from .mocks import SUCCESS, Mock, counted
from .settings import Settings

SLIPS = (NameError, SyntaxError, ImportError, AttributeError, TypeError)
"""Faults of the code itself, unless a stand-in caused them."""
NO_SERVER = ("OperationalError", "ConnectionError")
"""What drivers raise. Those in C connect unheard."""


class Setbacks:
    def __init__(
        self, settings: Settings, watch: Watch, is_project_file: Callable[[str], bool]
    ) -> None:
        self._settings, self._watch, self._is_project_file = settings, watch, is_project_file
        self.skipped: list[str] = []
        """The file and line of each statement of a module that mocks stand in for."""
        self.absent: set[str] = set()
        """The modules that the project imports, and that are not installed."""
        self._mended: object = None
        self._is_tolerant = False
        helpers = {
            rewriting.EXCUSED: self._is_excused,
            rewriting.MOCK: lambda: Mock(**SUCCESS),
            rewriting.ANSWER: counted,
        }
        vars(builtins).update(helpers)

    def tolerate_in_imports(self) -> bool:
        """In each project module that is imported from now on. False if that was done before."""
        if self._is_tolerant:
            return False
        self._is_tolerant = True

        def tolerant(get_code: Any) -> Any:
            def compiled(loader: SourceFileLoader, name: str) -> Any:
                if not self._is_project_file(loader.path):
                    return get_code(loader, name)
                text = loader.get_source(name) or ""
                remember_source(loader.path, text)
                tree = ast.parse(text, loader.path)
                tree.body = rewriting.tolerant(tree.body)
                return compile(tree, loader.path, "exec", dont_inherit=True)

            return compiled

        loaders: list[Any] = [*SourceFileLoader.__subclasses__(), SourceFileLoader]
        for kind in loaders:
            kind.get_code = tolerant(kind.get_code)
        return True

    def functions_in(self, error: BaseException) -> list[Any]:
        """The project's functions that an error came through."""
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        own = (each for each in frames if self._is_project_file(each.f_code.co_filename))
        return list(filter(None, map(_function_of, own)))

    def _is_excused(self) -> bool:
        error: Any = sys.exc_info()[1]
        caller = sys._getframe(1)
        if self._settings.supply(error):
            self._mended = error  # The next attempt has the settings.
        if error is self._mended or not self._is_external(error):
            return False
        self._watch.stopped, self._watch.deed = None, ""
        if caller.f_code.co_name == "<module>":
            line = error.__traceback__.tb_lineno
            self.skipped.append(f"{os.path.basename(caller.f_code.co_filename)}:{line}")
        else:
            Mock.uses += 1
        return True

    def _is_external(self, error: Any) -> bool:
        if isinstance(error, Stop):
            return bool(self._watch.stopped and self._watch.stopped["end"] == "io")
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        is_own = self._is_project_file(frame.f_code.co_filename)
        if isinstance(error, ModuleNotFoundError) and error.name:
            self.absent.update([error.name] * is_own)
            return True
        if isinstance(error, OSError) or (
            error.__context__ and self._is_external(error.__context__)
        ):
            return True
        has_mocks, lacks_settings = bool(self.skipped or Mock.uses), self._settings.was_wanted
        if isinstance(error, SLIPS) and "NoneType" not in str(error):
            names_mock = Mock.__name__ in str(error) or "'str'" in str(error)
            return has_mocks and (names_mock or not is_own)
        is_cut_off = self._watch.deed or type(error).__name__ in NO_SERVER
        reads_command_line = frame.f_globals.get("__name__") == "argparse"
        return bool(has_mocks or lacks_settings or is_cut_off or reads_command_line)


def _function_of(frame: FrameType) -> Any:
    code: CodeType = frame.f_code
    owner = type(frame.f_locals.get(code.co_varnames[0])) if code.co_argcount else object
    for names in (*map(vars, owner.__mro__), frame.f_globals):
        function = inspect.unwrap(names.get(code.co_name, object))
        if inspect.isfunction(function) and function.__code__ is code:
            return function
    return None
