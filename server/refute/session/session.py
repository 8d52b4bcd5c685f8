"""The checker of every front end: it keeps what it learned, and knows what has gone stale."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from refute.checking.results import Description, Explanation
from refute.finding import RefuteError
from refute.project.cache_cleanup import trim_now_and_then
from refute.session.projects import Project, Projects
from refute.session.results import FileReport
from refute.syntax.newer import NewerParser
from refute.syntax.reads import invalidate
from refute.syntax.text import Source, read_text

if TYPE_CHECKING:
    from refute.packages.python_repository import PythonRepository
    from refute.semantic.inference.environment import Environment
    from refute.session.engine import Engine
    from refute.session.graph import Graph
    from refute.session.stored import Stored

__all__ = ["Checker", "Description", "Explanation", "Project"]

Graphs = dict[Project, "Graph"]
# For fewer files, checking is quicker than reading and testing a whole project's reports.
FEWEST_TO_STORE = 8
INTERNAL_ERROR = "internal error, please report it"


class Checker:
    """Only `close` may be called from another thread."""

    def __init__(
        self,
        python: str | None = None,
        base: Path | None = None,
        typed: bool = True,
        follows_edits: bool = True,
    ) -> None:
        self.factory = partial(Checker, python, base, typed, follows_edits=False)
        """Makes another checker with the same choices, as for a worker process."""
        self._follows_edits = follows_edits
        self._projects = Projects(python, base, typed)
        self._unsaved: dict[str, str] = {}
        self._environments: dict[object, Environment] = {}
        self._engines: dict[Project, Engine] = {}
        self._stored: dict[Project, Stored] = {}
        self._from_store: set[str] = set()
        self._outdated: set[str] = set()
        self._is_edited = False
        self._answered: dict[str, int] = {}
        """For each file, the hash of the unsaved text that it last had a report for."""
        self.repositories: dict[Path, PythonRepository] = {}
        """By their top folders: what accounts for the imports that are missing."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for env in list(self._environments.values()):
            env.oracle.close()
        if self._environments or self._stored:
            trim_now_and_then()

    def rest(self) -> None:
        """Ends the oracle's processes, to free their memory. They start again when needed."""
        for env in self._environments.values():
            env.oracle.rest()

    def start_afresh(self) -> None:
        """Frees the memory that checking took. No report so far can then be seen to go stale."""
        for engine in self._engines.values():
            engine.start_afresh()

    def project(self, path: Path) -> Project:
        if os.path.isdir(path):
            return self._projects.of(path)
        return self._projects.of_file(path, self._unsaved.get(str(path)))

    @property
    def unsaved(self) -> Mapping[Path, str]:
        return {Path(path): text for path, text in self._unsaved.items()}

    def set_text(self, path: Path, text: str) -> None:
        existed = str(path) in self._unsaved or os.path.exists(path)
        if self._unsaved.get(str(path)) != text:
            self._unsaved[str(path)] = text
            self._changed(str(path), existed)

    def drop_text(self, path: Path) -> None:
        if self._unsaved.pop(str(path), None) is not None:
            self._changed(str(path), os.path.exists(path))

    def source(self, path: Path, text: str | None = None) -> Source:
        """The file, or `text` in its place, in the syntax of the project's Python."""
        text = self._unsaved.get(str(path)) if text is None else text
        return Source(read_text(path) if text is None else text, self.parser(path))

    def parser(self, path: Path) -> NewerParser:
        return NewerParser(lambda: self._environment(self.project(path)).oracle)

    def check(self, path: Path, patience: float | None = None) -> FileReport:
        """With `patience`, raises `StillWorking` if a package takes more seconds to answer.

        A large file then takes several turns too. The first report of a text waits for no trial,
        and `refresh` outdates it.
        """
        from refute.checking.pacing import Pace

        project = self.project(path)
        self._from_store.discard(str(path))
        self._outdated.discard(str(path))
        try:
            engine = self._engine(project)
            version = hash(self._unsaved.get(str(path)))
            is_hurried = patience is not None and self._answered.get(str(path)) != version
            pace = Pace.EDIT_FIRST if is_hurried else Pace.IN_TURNS
            if is_hurried and not self._answered:
                from refute.session.warm_up import warm_up

                warm_up(engine.env.installed)
            if patience is None:
                pace = Pace.AT_ONCE
                invalidate([engine.env.postponed])
            with engine.env.oracle.waiting_at_most(patience, postpones_trials=is_hurried):
                report = engine.check(str(path), pace)
            self._answered[str(path)] = version
            return report
        except RefuteError:
            raise
        except Exception as error:
            if os.environ.get("REFUTE_TRACEBACK"):
                raise
            reason = f"{INTERNAL_ERROR}: {type(error).__name__}: {error}"
            return FileReport(path, project.interpreter, unreadable=reason)

    def check_text(self, path: Path, text: str, patience: float | None = None) -> FileReport:
        """Checks `text` as if it stood at `path`, and then puts back what does."""
        before, engine = self._unsaved.get(str(path)), self._engine(self.project(path))
        was_kept = str(path) in engine.kept
        self.set_text(path, text)
        try:
            return self.check(path, patience)
        finally:
            self.drop_text(path) if before is None else self.set_text(path, before)
            if not was_kept:
                engine.forget(str(path))

    def check_many(self, paths: Iterable[Path], parallel: bool = True) -> Iterator[FileReport]:
        """In any order."""
        groups: dict[Project, list[Path]] = {}
        for path in paths:
            groups.setdefault(self.project(path), []).append(path)
        storing, waiting = {}, []
        for project, group in groups.items():
            if len(group) < FEWEST_TO_STORE:
                waiting += group
                continue
            stored = self._validated(project)
            for path in group:
                if report := stored.get(str(path)):
                    self._from_store.add(str(path))
                    self._outdated.discard(str(path))
                    yield report
                else:
                    storing[project] = stored
                    waiting.append(path)
        if waiting:
            yield from self._check_afresh(waiting, storing, parallel)

    def refresh(self) -> bool:
        """Looks at the disk, the settings and the installed packages. True if any has changed."""
        gone = self._projects.refresh()
        for key, env in list(self._environments.items()):
            if not env.oracle.holds(env.oracle.grounds):
                self._environments.pop(key).oracle.close()
                gone |= {each for each in self._engines if each.interpreter.identity == key}
        gone |= {project for project, stored in self._stored.items() if not stored.is_current()}
        for project in gone:
            if engine := self._engines.pop(project, None):
                self._outdated.update(engine.kept)
            if stored := self._stored.pop(project, None):
                self._outdate(set(stored.reports))
        changes = [engine.refresh() for engine in self._engines.values()]
        postponed = [env.postponed for env in self._environments.values() if env.postponed.readers]
        changes.append(bool(postponed))
        invalidate(postponed)
        for top in [top for top, known in self.repositories.items() if known.has_changed()]:
            readers = self.repositories.pop(top).readers
            self._outdated |= readers
            self._from_store -= readers
            changes.append(True)
        return self._validate_stores() or any(changes) or bool(gone)

    def stale(self) -> set[Path]:
        """The files that were checked, and whose report may now be different."""
        if self._is_edited:
            self._validate_stores()
        found = set(self._outdated)
        for engine in self._engines.values():
            engine.settle()
            found.update(path for path, kept in engine.kept.items() if kept.report is None)
        return {Path(path) for path in found - self._from_store}

    def describe(self, path: Path, dotted: str) -> Description:
        """Raises RefuteError, with the nearest real names, if there is no such name."""
        inside = path / "_.py" if os.path.isdir(path) else path
        return self._engine(self.project(path)).describe(str(inside), dotted)

    def explain(self, path: Path, lines: Container[int]) -> list[Explanation]:
        """How each name on these lines was judged. Raises Unreadable."""
        return self._engine(self.project(path)).explain(str(path), lines)

    def graphs(self) -> Graphs | None:
        """What the reports so far rest on; None if some rest on a question that went unanswered."""
        if any(env.oracle.losses or env.postponed.readers for env in self._environments.values()):
            return None
        return {
            project: replace(engine.graph(), grounds=engine.env.oracle.grounds)
            for project, engine in self._engines.items()
        }

    @property
    def stored_in_memory(self) -> int:
        """How many reports it holds the workings of, that a new checker would find on disk."""
        pairs = ((self._engines.get(project), stored) for project, stored in self._stored.items())
        return sum(len(engine.kept.keys() & stored.reports) for engine, stored in pairs if engine)

    def _changed(self, path: str, existed: bool) -> None:
        self._is_edited = True
        for engine in self._engines.values():
            engine.changed(path, existed)

    def _environment(self, project: Project) -> Environment:
        from refute.environment.installed import Installed
        from refute.environment.oracle import Oracle
        from refute.libraries import library_of
        from refute.semantic import Model
        from refute.semantic.inference.environment import Environment

        key = project.interpreter.identity
        if key not in self._environments:
            oracle = Oracle(Installed(project.interpreter))
            self._environments[key] = Environment(oracle, library_of, Model)
        return self._environments[key]

    def _engine(self, project: Project) -> Engine:
        if (engine := self._engines.get(project)) is None:
            from refute.session.engine import Engine

            engine = self._engines[project] = Engine(
                project, self._environment(project), self._unsaved, self._follows_edits
            )
        return engine

    def _validated(self, project: Project) -> Stored:
        from refute.session.stored import Stored

        if project not in self._stored:
            self._stored[project] = Stored(project, self._unsaved)
        self._outdate(self._stored[project].validate())
        return self._stored[project]

    def _validate_stores(self) -> bool:
        self._is_edited = False
        dropped = [stored.validate() for stored in self._stored.values()]
        self._outdate(set[str]().union(*dropped))
        return any(dropped) or any(stored.saw_change for stored in self._stored.values())

    def _outdate(self, paths: set[str]) -> None:
        self._outdated |= paths & self._from_store
        self._from_store -= paths

    def _check_afresh(
        self, paths: list[Path], storing: dict[Project, Stored], parallel: bool
    ) -> Iterator[FileReport]:
        from refute.session.parallel import check_in_parallel, worth_starting

        graphs: list[Graphs | None] = []
        reports = []
        # A checker that has worked before is ahead of any new process.
        count = 0 if self._engines or not parallel else worth_starting(len(paths))
        for project in storing.keys() - self._engines.keys() if not count else ():
            storing[project].hand_answers_to(self._engine(project).index)
        checking: Iterator[FileReport] = map(self.check, paths)
        if count:
            checking = check_in_parallel(self.factory, self.unsaved, paths, count, graphs.append)
        for report in checking:
            reports.append(report)
            yield report
        if not count and storing:
            graphs.append(self.graphs())
        if count:
            # What a worker checked is watched only if it is stored; else it counts as stale.
            self._outdated.update(map(str, paths))
        for project, stored in storing.items():
            own = [each for each in reports if self.project(each.path) == project]
            own = [each for each in own if not each.unreadable.startswith(INTERNAL_ERROR)]
            if None not in graphs:
                stored.add(own, [each[project] for each in graphs if each and project in each])
                self._from_store.update(str(each.path) for each in own if count)
        self._outdated -= self._from_store
