"""The names engine of one project: its files, their reports, and what each report rests on."""

from __future__ import annotations

import sys
from collections.abc import Container, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from refute.checking.files import Names, check_file
from refute.checking.pacing import Earlier, Pace
from refute.checking.results import Description, Explanation
from refute.finding import Finding
from refute.project.cache import file_stamp
from refute.project.documents import PYPROJECT, is_document
from refute.semantic.inference.environment import Environment
from refute.semantic.inference.files import File, unreadable
from refute.semantic.inference.world import World
from refute.session.graph import UNSETTLED, Graph, reads_of, unsaved_stamp
from refute.session.projects import Project
from refute.session.results import FileReport
from refute.session.suppress import without_ignored
from refute.session.syntax_errors import is_script, syntax_findings
from refute.syntax.drafts import Draft
from refute.syntax.examples import PROMPT
from refute.syntax.index import Index
from refute.syntax.reads import Node, invalidate
from refute.syntax.summary import Summary
from refute.syntax.text import Source, Unreadable, falling_back_on, read_text

if TYPE_CHECKING:
    from refute.checking.documents import Document

# Inference follows a chain of assignments by recursion.
RECURSION_LIMIT = 5000


@lru_cache(1)
def _saved_source(path: str, stamp: tuple[int, ...]) -> Source:
    """A file is mostly checked just after it is summarised, and then is not parsed again."""
    return Source(read_text(Path(path)))


class Kept(Node):
    """A report, until something that it read changes."""

    __slots__ = ("report", "verdicts")

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.report: FileReport | None = None
        self.verdicts: Earlier = {}
        """Those of the last report, which outlast it."""

    def forget(self) -> None:
        self.report = None


class Engine:
    def __init__(
        self, project: Project, env: Environment, unsaved: Mapping[str, str], follows_edits: bool
    ) -> None:
        """Without `follows_edits` it is quicker, but any change makes it start afresh."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        self.project = project
        self.env = env
        self.index = Index(project.root, unsaved)
        self.world = self._new_world(follows_edits)
        self.kept: dict[str, Kept] = {}
        self._unsaved = unsaved
        self._stamps: dict[str, tuple[int, ...]] = {}
        self._earlier = Graph()
        self._drafts: dict[str, Draft] = {}
        self._documents: dict[str, Document] = {}
        self._problems: dict[str, Unreadable] = {}
        self._changed: dict[str, bool] = {}
        """The files whose change is still to be taken in, and whether each was there before."""

    def start_afresh(self) -> None:
        """Lets go of all that was worked out, except for what the reports so far have read."""
        self._earlier = self.graph()
        self.world, self.kept, self._stamps = self._new_world(self.world.follows_edits), {}, {}
        self._documents = {}
        self.index.forget_readers()

    def _new_world(self, follows_edits: bool) -> World:
        roots = tuple(map(str, self.project.import_roots))
        world = World(self.env, self.index, roots, self._summary, follows_edits)
        world.before_reading = self._stamp
        return world

    def changed(self, path: str, existed: bool) -> None:
        self._changed[path] = existed and self._changed.get(path, True)

    def refresh(self) -> bool:
        edited = [
            p
            for p, stamp in self._stamps.items()
            if p not in self._unsaved and file_stamp(p) != stamp
        ]
        self._changed |= dict.fromkeys(set(edited) - self._changed.keys(), True)
        return self.index.refresh() or bool(edited)

    def settle(self) -> None:
        if self._changed and not self.world.follows_edits:
            self.start_afresh()
        while self._changed:
            path, existed = self._changed.popitem()
            self.world.drop_idle_searches()
            file = self.world.files.get(path)
            edit = file.update(self.world.summary(path)) if file else None
            self.index.text_changed(path, existed, edit)
            self.world.read_again(path)

    def check(self, path: str, pace: Pace = Pace.AT_ONCE) -> FileReport:
        is_python = not is_document(PurePath(path))
        if is_python and path in self._changed and (problem := self._problem_of_draft(path)):
            # A half-typed line must not undo all that was worked out before it.
            return self._unreadable(path, problem)
        self.settle()
        kept = self.kept.get(path) or self.kept.setdefault(path, Kept(path))
        if kept.report is None and is_python:
            kept.report = self._checked(self.world.file(path), kept, pace)
        elif kept.report is None:
            kept.report = self._checked_document(path, kept)
        return kept.report

    def describe(self, path: str, dotted: str) -> Description:
        from refute.checking.describe import describe

        self.settle()
        return describe(File(self.world, path, self.world.module_name(path), unreadable()), dotted)

    def explain(self, path: str, lines: Container[int]) -> list[Explanation]:
        from refute.checking.why import explain

        if problem := self.check(path).unreadable:
            raise Unreadable(problem)
        if path in self._documents:
            return self._documents[path].explain(lines, self.kept[path])
        return explain(self.world.file(path), self._source(path), lines)

    def graph(self) -> Graph:
        typed = (self._unsaved.keys() & self._stamps.keys()) - self._changed.keys()
        stamps = self._stamps | {path: unsaved_stamp(path, self._unsaved[path]) for path in typed}
        graph = Graph(reads_of(self.kept.values()), stamps)
        graph.answers = {question: fact.answer for question, fact in self.index.facts.items()}
        graph.add(self._earlier)
        return graph

    def _source(self, path: str) -> Source:
        if path not in self._unsaved:
            return _saved_source(path, file_stamp(path))
        draft = self._drafts.get(path) or self._drafts.setdefault(
            path, Draft(path, self.env.summaries)
        )
        return draft.revise(self._unsaved[path])

    def _problem_of_draft(self, path: str) -> Unreadable | None:
        try:
            if path in self._unsaved:
                self._source(path)
        except Unreadable as problem:
            return problem
        return None

    def _stamp(self, path: str) -> None:
        self._stamps[path] = UNSETTLED if path in self._unsaved else file_stamp(path)

    def _summary(self, path: str) -> Summary:
        self._problems.pop(path, None)
        self._stamp(path)
        if is_document(PurePath(path)):
            return unreadable()
        try:
            source = self._source(path)
            if path in self._unsaved:
                return self._drafts[path].summary
            self._drafts.pop(path, None)
            return self.env.summaries.of_saved(path, source)
        except Unreadable as problem:
            self._problems[path] = problem
            raise

    def _unreadable(self, path: str, problem: Unreadable) -> FileReport:
        found = []
        if problem.syntax and is_script(path):
            source = Source(self.index.text(path).decode(errors="replace"))
            found = self._syntax_findings(problem, source)
        return FileReport(
            Path(path),
            self.project.interpreter,
            unreadable=str(problem),
            unreadable_at=problem.span,
            findings=tuple(found),
        )

    def _syntax_findings(self, problem: Unreadable | None, source: Source) -> list[Finding]:
        found = syntax_findings(problem, source, self.project.interpreter.label)
        return without_ignored(found, source, self.project.settings)

    def _compile_error(self, path: str, source: Source) -> Unreadable | None:
        if not is_script(path):
            return None
        if path in self._unsaved:
            return self._drafts[path].compile_error()
        return self.env.summaries.compile_error(source)

    def _checked(self, file: File, kept: Kept, pace: Pace) -> FileReport:
        try:
            source = self._source(file.path)
        except Unreadable as problem:
            self._problems[file.path] = problem
        if file.path not in self._unsaved and file_stamp(file.path) != self._stamps[file.path]:
            self.changed(file.path, existed=True)
            return self.check(file.path, pace)
        kept.read(file.whole)
        if file.path in self._problems:
            return self._unreadable(file.path, self._problems[file.path])
        names = check_file(file, source, kept, pace, kept.verdicts)
        kept.verdicts = names.verdicts if pace is not Pace.AT_ONCE else {}
        if names.is_provisional:
            if not without_ignored(names.findings, source, self.project.settings):
                return self._checked(file, kept, Pace.IN_TURNS)  # it would read as a pass
            kept.read(self.env.postponed)
        found = self._syntax_findings(self._compile_error(file.path, source), source)
        found = sorted(found + names.findings, key=lambda each: each.span)
        if PROMPT in source.text:
            from refute.checking.docstring_examples import check_examples

            file.drop_examples()
            self.env.summaries.parse(source)
            with falling_back_on(self.env.summaries.newer):
                found = found + check_examples(file, source, kept)
            found.sort(key=lambda each: each.span)
        return self._report(file.path, source, replace(names, findings=found))

    def _checked_document(self, path: str, kept: Kept) -> FileReport:
        from refute.checking.documents import Document

        if earlier := self._documents.pop(path, None):
            earlier.discard()
        self.world.text(kept, path)
        try:
            source = Source(self._unsaved[path] if path in self._unsaved else read_text(Path(path)))
            with falling_back_on(self.env.summaries.newer):
                document = self._documents[path] = Document(self.world, path, source.text)
                report = self._report(path, source, document.check(kept))
        except Unreadable as problem:
            return self._unreadable(path, Unreadable(str(problem)))
        language = "toml" if path.endswith(PYPROJECT) else "markdown"
        return replace(report, language=language, lines=len(document.script.places))

    def _report(self, path: str, source: Source, names: Names) -> FileReport:
        return FileReport(
            Path(path),
            self.project.interpreter,
            lines=source.non_blank_lines,
            findings=tuple(without_ignored(names.findings, source, self.project.settings)),
            not_checked=tuple(names.not_checked),
            decided=names.total - len(names.undecided),
            total=names.total,
            undecided_lines=tuple(sorted(set(names.undecided))),
        )

    def forget(self, path: str) -> None:
        """Drops the report of a text that was only tried."""
        if kept := self.kept.pop(path, None):
            invalidate([kept])
