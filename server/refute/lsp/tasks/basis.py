"""What the result of a run rests on, so that the server can tell when it has gone stale."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refute.commands.job import Job
from refute.finding import RefuteError
from refute.project.cache import file_stamp
from refute.project.files import PYTHON, walk
from refute.suite.layout import SUFFIXES
from refute.syntax.text import LINE_BREAK, MAX_BYTES, Unreadable, read_text

SOURCES = (*SUFFIXES, ".toml", ".cfg", ".ini")


@dataclass(frozen=True, eq=False)
class Basis:
    files: Mapping[Path, str] = field(default_factory=dict)
    """The `fingerprint` of each, as the run saw it."""
    environments: Mapping[Path, int] = field(default_factory=dict)
    """The stamp of the interpreter and its packages, for each file that was run."""

    @classmethod
    def of_all(cls, parts: Sequence["Basis"]) -> "Basis":
        return cls(
            {path: seen for part in parts for path, seen in part.files.items()},
            {path: stamp for part in parts for path, stamp in part.environments.items()},
        )


def fingerprint(path: Path, text: str | None = None) -> str:
    """The same for a buffer and its saved file. A folder's changes when it gains a source."""
    try:
        if text is None and path.is_dir():
            names = (name for name in os.listdir(path) if not name.startswith((".", "__py")))
            text = "\n".join(sorted(n for n in names if n.endswith(SOURCES) or "." not in n))
        elif text is None and path.suffix in PYTHON:
            text = read_text(path)
        elif text is None:
            if not path.is_file() or path.stat().st_size > MAX_BYTES:
                return str(file_stamp(path))
            return hashlib.sha256(path.read_bytes()).hexdigest()
    except (OSError, Unreadable):
        return str(file_stamp(path))
    plain = LINE_BREAK.sub("\n", text.removeprefix("\ufeff"))
    return hashlib.sha256(plain.encode(errors="replace")).hexdigest()


def environments(job: Job, paths: Iterable[Path]) -> dict[Path, int]:
    from refute.environment.installed import installation_stamp

    stamps: dict[Path, int] = {}
    found = dict.fromkeys(paths, 0)
    for path in found:
        try:
            interpreter = job.checker.project(path).interpreter
        except RefuteError:
            continue
        if interpreter.executable not in stamps:
            stamps[interpreter.executable] = installation_stamp(interpreter)
        found[path] = stamps[interpreter.executable]
    return found


def of_project(job: Job, path: Path, is_saved: bool = False) -> Basis:
    """For a run that may read any source. Take it beforehand; `is_saved` if it reads the disk."""
    project, unsaved = job.checker.project(path), {} if is_saved else job.checker.unsaved
    files = {path, *walk(project.root, SOURCES, project.settings.exclude)}
    folders = {folder for file in files for folder in file.parents}
    files |= {folder for folder in folders if folder.is_relative_to(project.root)}
    seen = {file: fingerprint(file, unsaved.get(file)) for file in files}
    return Basis(seen, environments(job, [path]))


def of_loaded(job: Job, path: Path, loaded: Iterable[Path], started_ns: int) -> Basis:
    """For a run that has told what it loaded. A file that changed meanwhile matches nothing."""
    unsaved = job.checker.unsaved
    by_real_path = {Path(os.path.realpath(file)): file for file in unsaved}
    root, seen = os.path.realpath(job.checker.project(path).root), {}
    loaded = (file for file in loaded if file.suffix in PYTHON or file.is_relative_to(root))
    for file in (path, *(by_real_path.get(file, file) for file in loaded)):
        has_changed = file not in unsaved and max(file_stamp(file)[1:2], default=0) > started_ns
        seen[file] = "" if has_changed else fingerprint(file, unsaved.get(file))
    return Basis(seen, environments(job, [path]))
