"""The files that inference can see: a project's, and those of its interpreter's libraries."""

from __future__ import annotations

import os
from collections.abc import Callable, Set
from functools import cache
from pathlib import Path
from typing import TypeVar

from refute.environment.installed import Installed
from refute.environment.oracle import Oracle
from refute.environment.survey import Survey, survey
from refute.environment.tables import ClassTable, ObjectPath
from refute.names.inference.classes import LiveClass
from refute.names.inference.files import File, unreadable
from refute.names.inference.frames import SEARCHING, TRUSTING, Frame, Stack
from refute.names.inference.values import Instance, Type
from refute.project.interpreters import Interpreter
from refute.syntax.glance import Role
from refute.syntax.index import Index
from refute.syntax.modules import Location, folder_names, locate, module_name
from refute.syntax.reads import invalidate
from refute.syntax.summaries import Summaries
from refute.syntax.summary import Summary
from refute.syntax.text import Source, Unreadable

SOURCES, STUBS_FIRST = (".py",), (".pyi", ".py")
Found = TypeVar("Found")


class World:
    """The modules of one project; without an index, the libraries."""

    def __init__(
        self,
        env: Environment,
        index: Index | None = None,
        roots: tuple[str, ...] = (),
        summary_of: Callable[[str], Summary] | None = None,
        follows_edits: bool = False,
    ) -> None:
        self.env = env
        self.index = index
        self.roots = roots
        self.follows_edits = follows_edits
        self.files: dict[str, File] = {}
        self._searches: dict[str, Frame] = {}
        self._nowhere = File(self, "", "", unreadable())
        self._summary_of = summary_of or env.summaries.of_library

    def file(self, path: str, module: str = "") -> File:
        if (found := self.files.get(path)) is None:
            name = module or self.module_name(path)
            found = self.files[path] = File(self, path, name, self.summary(path))
        return found

    def summary(self, path: str) -> Summary:
        try:
            return self._summary_of(path)
        except Unreadable:
            return unreadable()

    def module_name(self, path: str) -> str:
        holders = [root for root in self.roots if path.startswith(os.path.join(root, ""))]
        root = Path(max(holders, key=len, default=os.path.dirname(path)))
        relative = Path(path).relative_to(root)
        return module_name(relative, lambda folder: (root / folder / "__init__.py").is_file())

    def listing(self, at: Frame) -> Callable[[str], frozenset[str]]:
        index = self.index
        return (lambda folder: index.listing(at.node, folder)) if index else self.env.listing

    def mentions(self, at: Frame, word: str, role: Role = Role.ANY) -> frozenset[str]:
        return self.index.mentions(at.node, word, role) if self.index else frozenset()

    def mentioning(self, at: Frame, word: str, role: Role = Role.ANY) -> list[File]:
        return self.read(at, self.mentions(at, word, role))

    def read(self, at: Frame, paths: Set[str]) -> list[File]:
        # Workers share summaries on disk, so each starts on different files.
        missing = [path for path in paths if path not in self.files]
        for path in sorted(missing, key=lambda path: hash((os.getpid(), path))):
            self.file(path)
        return [at.read_whole(self.files[path]) for path in sorted(paths)]

    def search(self, at: Frame, work: Callable[..., list[Found]], *about: str) -> list[Found]:
        """`work(frame, *about)`, done once for all who ask, since it reads much of the project."""
        key = ":".join([work.__name__, *about])
        if (frame := self._searches.get(key)) is None:
            frame = self._searches[key] = Frame(self._nowhere.scope, SEARCHING)
            frame.owner = key
        if self.index:
            at.node.read(frame)
        return frame.remember(key, [], work, frame, *about)

    def drop_idle_searches(self) -> None:
        idle = [key for key, frame in self._searches.items() if not frame.readers]
        invalidate(map(self._searches.pop, idle))


class Environment:
    """All that is known of one interpreter, which many projects may share."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.installed = Installed(interpreter)
        self.oracle = Oracle(self.installed)
        self.summaries = Summaries(self.oracle)
        self.stack = Stack()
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
        else:
            folders = [self.installed.typeshed] if suffixes == STUBS_FIRST else []
            folders += map(str, interpreter.stdlib_paths + interpreter.site_paths)
        return locate(name, folders, self.listing, suffixes)
