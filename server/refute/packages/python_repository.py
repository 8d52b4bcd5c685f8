"""What a whole repository says of a Python module that its interpreter does not find."""

import contextlib
import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from refute.packages.path_edits import may_lead_outside
from refute.packages.repository import RepositoryFiles
from refute.project.cache import file_stamp
from refute.project.manifests.indexes import Indexes
from refute.project.manifests.python import Declared, parser_for
from refute.project.manifests.reading import BadManifest, read_manifest
from refute.project.manifests.requirements import NAME, normalised
from refute.syntax.text import Source

# Also a template, as `settings.py.example`, and an archive that is put on the import path.
MODULE_FILE = re.compile(
    r"(\w+)(?:[.-].*)?\.(?:py[cdiwx]?|so|ipynb|proto|thrift|ui|qrc|i|f\d*|zip|whl|egg)(?:\..+)?"
)
GENERATED_STEM = re.compile(r"(?:ui_)?(\w+?)(?:_pb2(?:_grpc)?|_rc|_ui)?")
GENERATED_FROM = (".proto", ".ui", ".qrc")
# How the files of a build name an extension module.
BUILD_FILE = re.compile(
    r"setup\.py|build\.py|Cargo\.toml|CMakeLists\.txt|meson\.build|pyproject\.toml"
)
BUILT_MODULE = re.compile(
    r"""(?:(?:Extension|set_source|_add_module|extension_module)\(\s*(?:name\s*=\s*)?"""
    r"""|^(?:module-)?name\s*=\s*)["']?([\w-]+)""",
    re.MULTILINE,
)
INSTALL_COMMAND = re.compile(
    r"(?:\b(?:pip3?|conda|mamba) install|\buv add| --with) ((?:[^\n\r#;&|\\]|\\\r?\n)*)"
)
INSTALLING_FILE = re.compile(r"(?i).*(dockerfile|containerfile).*|makefile|justfile|.*\.(sh|ya?ml)")
# These list requirements in ways of their own, so each of their words may be one.
LISTING_FILE = re.compile(r"tox\.(ini|toml)|noxfile\.py|\.pre-commit-config\.yaml")
IMPORTED = re.compile(r"\b(?:import|from) +([\w.]+)")
LARGEST_READ = 2**20


def installed_by(text: str) -> list[str]:
    """The words that follow commands such as `pip install`."""
    if not any(word in text for word in (" install ", "uv add ", " --with ")):
        return []
    return [word for command in INSTALL_COMMAND.findall(text) for word in command.split()]


def requirement_names(words: list[str]) -> list[str]:
    return [normalised(named[0]) for word in words if (named := NAME.match(word.strip("\"'")))]


class PythonRepository(RepositoryFiles):
    """A repository's Python files and manifests, each read once. Drop it when `has_changed`."""

    def __init__(self, top: Path) -> None:
        super().__init__(top)
        self.readers: set[str] = set()
        """The files that were judged by it."""
        self._stamps: dict[Path, tuple[int, ...]] = {}
        self._edits: dict[Path, tuple[str, bool]] = {}
        self._sources: dict[Path, Source] = {}

    def watch(self, paths: Iterable[Path]) -> None:
        self._stamps = {path: file_stamp(path) for path in paths} | self._stamps

    def has_changed(self) -> bool:
        is_edited = any(file_stamp(path) != stamp for path, stamp in self._stamps.items())
        return is_edited or ("paths" in vars(self) and self.paths != self._listed())

    def outline(self) -> "PythonRepository":
        """A copy that holds only what `has_changed` needs."""
        copy = PythonRepository(self.top)
        copy.paths, copy.readers, copy._stamps = self.paths, self.readers, self._stamps
        return copy

    @cached_property
    def declared(self) -> list[str]:
        """In any folder, but only for the user's own index, to which the names may be sent."""
        public = (said for said in self._manifests if said.indexes == Indexes())
        return [name for said in public for name in said.where if name not in said.direct]

    @cached_property
    def requested(self) -> dict[str, Path]:
        """Each distribution that any manifest or install script asks for, and where."""
        found = {name: path for said in self._manifests for name, path in said.where.items()}
        for path in self.named(INSTALLING_FILE):
            found = dict.fromkeys(requirement_names(installed_by(self.text(path))), path) | found
        for path in self.named(LISTING_FILE):
            found = dict.fromkeys(map(normalised, NAME.findall(self.text(path))), path) | found
        return found

    @cached_property
    def imported(self) -> set[str]:
        texts = map(self.text, self.named(r".*\.py"))
        return {module for text in texts for module in IMPORTED.findall(text)}

    def may_supply(self, top: str, path: Path, source: Source) -> str:
        """Why the module `top`, imported by this file, may be the project's own; else empty."""
        if holder := self._modules.get(top) or self._source_of(top):
            return f"the project has {os.path.relpath(holder, self.top)}"
        if any(fnmatch.fnmatchcase(f"{top}.py", pattern) for pattern in self._ignored_modules):
            return "git ignores a module of that name"
        if self._absent_submodule:
            return f"the git submodule {self._absent_submodule} is not checked out"
        quoted = rf"""["']{top}["'.]"""
        for file, code in [(path, source), *self.run_before(path, source)]:
            is_served = "sys.modules" in code.text and re.search(quoted, code.text)
            if is_served or self._leads_outside(file, code):
                return f"{file.name} changes where imports are found"
        return self.why_incomplete

    def _leads_outside(self, file: Path, code: Source) -> bool:
        if self._edits.get(file, ("", False))[0] != code.text:
            self._edits[file] = code.text, may_lead_outside(code, file, self.top)
        return self._edits.get(file, ("", False))[1]

    def run_before(self, path: Path, source: Source) -> Iterator[tuple[Path, Source]]:
        folders = path.parents[: len(path.parts) - len(self.top.parts)]
        names = ("conftest.py", "__init__.py", "sitecustomize.py")
        files = [folder / name for folder in folders for name in names]
        lasts = {module.rpartition(".")[2] for module in IMPORTED.findall(source.text)}
        files += [Path(self._modules[name]) for name in sorted(lasts) if name in self._modules]
        for file in dict.fromkeys(files):
            if file.suffix == ".py" and file != path:
                if file not in self._sources:
                    self._sources[file] = Source(self.text(file), source.fallback)
                yield file, self._sources[file]

    @cached_property
    def _manifests(self) -> list[Declared]:
        found = []
        for path in map(Path, self.paths):
            if parser := parser_for(path):
                self.watch([path])
                found.append(Declared())
                found[-1].read(path, parser, rules=True)
                self.watch(found[-1].files)
        return found

    @cached_property
    def _modules(self) -> dict[str, str]:
        """By name: module files, the folders that lead to one, links, and what a build makes."""
        found: dict[str, str] = {}
        seen = {str(self.top)}
        for path in self.paths:
            folder, name = os.path.split(path)
            if module := MODULE_FILE.fullmatch(name):
                found.setdefault(module[1], path)
                while folder not in seen:
                    seen.add(folder)
                    found.setdefault(os.path.basename(folder), folder)
                    folder = os.path.dirname(folder)
            elif name.isidentifier() and os.path.islink(path):
                found.setdefault(name, path)
        for file in self.named(BUILD_FILE):
            for name in BUILT_MODULE.findall(self.text(file)):
                found.setdefault(name.replace("-", "_"), str(file))
        if (self.top / "__init__.py").is_file():
            found.setdefault(self.top.name, str(self.top))
        return found

    def _source_of(self, top: str) -> str:
        """What protoc or Qt would make the module from."""
        stem = GENERATED_STEM.fullmatch(top)
        path = self._modules.get(stem[1], "") if stem else ""
        return path if path.endswith(GENERATED_FROM) else ""

    @cached_property
    def _ignored_modules(self) -> list[str]:
        lines = [
            line for path in self.named(r"\.gitignore") for line in self.text(path).splitlines()
        ]
        names = [line.strip().rpartition("/")[2] for line in lines if line[:1] not in "#!"]
        return [name for name in names if name.endswith(".py") and name != "*.py"]

    @cached_property
    def _absent_submodule(self) -> str:
        paths = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", self.text(self.top / ".gitmodules"))
        return next((path for path in paths if not any((self.top / path).glob("*"))), "")

    def named(self, pattern: str | re.Pattern[str]) -> list[Path]:
        matches = re.compile(pattern).fullmatch
        return [Path(path) for path in self.paths if matches(os.path.basename(path))]

    def text(self, path: Path) -> str:
        self._stamps.setdefault(path, file_stamp(path))
        with contextlib.suppress(OSError, BadManifest):
            if path.stat().st_size <= LARGEST_READ:
                return read_manifest(path)
        return ""
