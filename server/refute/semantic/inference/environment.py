"""All that is known of one interpreter and its libraries."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from refute.environment.oracle import Oracle
from refute.environment.survey import Survey, survey
from refute.environment.tables import ClassTable, ObjectPath
from refute.semantic.inference import calls, decorators, members, narrowing, operators, simple_terms
from refute.semantic.inference.classes import LiveClass
from refute.semantic.inference.files import File, unreadable
from refute.semantic.inference.frames import TRUSTING, Frame, Stack
from refute.semantic.inference.values import Instance, Type
from refute.semantic.inference.world import World
from refute.syntax.modules import Location, folder_names, locate
from refute.syntax.reads import Node
from refute.syntax.summaries import Summaries
from refute.syntax.text import Source

if TYPE_CHECKING:
    from refute.semantic.library import Library
    from refute.semantic.model import Model

EVALUATING = (calls, decorators, narrowing, operators, simple_terms)
"""Importing these registers the evaluators of all terms."""
SOURCES, STUBS_FIRST = (".py",), (".pyi", ".py")


class Environment:
    """Many projects may share one."""

    member, result = staticmethod(members.member), staticmethod(calls.result)

    def __init__(
        self,
        oracle: Oracle,
        library: Callable[[str], Library | None],
        face: Callable[[Frame], Model],
    ) -> None:
        """`library` gives the module for a top-level package, and `face` what that is handed."""
        self.installed, self.oracle = oracle.installed, oracle
        self.library, self.face = library, face
        self.summaries = Summaries(self.oracle)
        self.stack = Stack()
        self.postponed = Node("")
        """Read by each result that went without slow work, so that the first answer came soon."""
        self.listing = cache(folder_names)
        self.world = World(self)
        self.frame = Frame(File(self.world, "", "", unreadable()).scope, TRUSTING)
        """Holds what is worked out of live objects."""
        self._classes: dict[ObjectPath, LiveClass] = {}
        self._surveys: dict[tuple[str, ...], Survey] = {}
        self._builtins: dict[str, Type] = {}
        self._modules: dict[tuple[str, tuple[str, ...]], Location | None] = {}

    def live_class(self, *path: str | int, table: ClassTable | None = None) -> LiveClass:
        if (found := self._classes.get(path)) is None:
            found = self._classes[path] = LiveClass(self, path, table)
        return found

    def instance(self, builtin: str) -> Type:
        if (found := self._builtins.get(builtin)) is None:
            found = self._builtins[builtin] = (Instance(self.live_class("builtins", builtin)),)
        return found

    def source(self, module: str) -> File | None:
        return self._file(module, SOURCES)

    def declarations(self, module: str) -> File | None:
        """The module's stub if it has one, else its source."""
        return self._file(module, STUBS_FIRST)

    def stub(self, module: str) -> File | None:
        location = self.location(module, STUBS_FIRST)
        is_stub = location and location.file and location.file.endswith(".pyi")
        return self.declarations(module) if is_stub else None

    def location(self, module: str, suffixes: tuple[str, ...] = SOURCES) -> Location | None:
        if (module, suffixes) not in self._modules:
            self._modules[module, suffixes] = self._locate(module, suffixes)
        return self._modules[module, suffixes]

    def survey(self, package: str) -> Survey:
        tops = self.installed.distribution(package).tops
        if tops not in self._surveys:
            self._surveys[tops] = survey(self.installed, tops)
        return self._surveys[tops]

    def made(self, text: str, module: str) -> File:
        """Source that stands for something that is made at run time."""
        key = f"<{module}>{text}"
        if key not in self.world.files:
            file = File(self.world, key, module, self.summaries.of_text("", Source(text)))
            file.is_made = True
            self.world.files[key] = file
        return self.world.files[key]

    def _file(self, module: str, suffixes: tuple[str, ...]) -> File | None:
        location = self.location(module, suffixes)
        return self.world.file(location.file, module) if location and location.file else None

    def _locate(self, module: str, suffixes: tuple[str, ...]) -> Location | None:
        parent, _, name = module.rpartition(".")
        interpreter = self.installed.interpreter
        if parent:
            above = self.location(parent, suffixes)
            folders = list(above.folders) if above else []
        elif self.installed.has(name) and name != "typing_extensions":
            folders = list(map(str, interpreter.site_paths))
            if suffixes == STUBS_FIRST and (stubs := self._separate_stubs(name, folders)):
                return stubs
        else:
            folders = [self.installed.typeshed] if suffixes == STUBS_FIRST else []
            folders += map(str, interpreter.stdlib_paths + interpreter.site_paths)
        return locate(name, folders, self.listing, suffixes)

    def _separate_stubs(self, package: str, sites: list[str]) -> Location | None:
        """Those in `PACKAGE-stubs`. What they leave out is looked for in the package itself."""
        stubs = locate(f"{package}-stubs", sites, self.listing, (".pyi",))
        own = stubs and locate(package, sites, self.listing, STUBS_FIRST)
        if not stubs or not own:
            return stubs
        return Location(stubs.file or own.file, (*stubs.folders, *own.folders))
