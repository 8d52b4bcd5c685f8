"""Keeps a project's reports between runs, each for as long as all that it read is unchanged."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from refute.environment.installed import Installed
from refute.environment.oracle import Grounds, Oracle
from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.session.projects import Project
from refute.session.results import FileReport
from refute.syntax.index import FILES, LEADS_TO, Index, about_word
from refute.syntax.word_roles import FileWords


@dataclass
class Graph:
    """Its nodes are files, searches of the project, and questions to the index."""

    reads: dict[str, set[str]] = field(default_factory=dict)
    stamps: dict[str, tuple[int, ...]] = field(default_factory=dict)
    answers: dict[str, frozenset[str]] = field(default_factory=dict)
    grounds: Grounds = field(default_factory=Grounds)

    def add(self, other: Graph) -> None:
        for node, reads in other.reads.items():
            self.reads.setdefault(node, set()).update(reads)
        for path, stamp in other.stamps.items():
            # A file that was seen in two states counts as changed.
            self.stamps[path] = stamp if self.stamps.get(path, stamp) == stamp else (0,)
        self.answers |= other.answers
        # The older stamp stays, so that a package that was seen in two states counts as changed.
        self.grounds.packages = other.grounds.packages | self.grounds.packages
        self.grounds.failures = other.grounds.failures | self.grounds.failures

    def drop(self, changed: Iterable[str]) -> set[str]:
        """Removes the changed nodes and all that rests on them."""
        dropped, readers = set(changed), dict[str, list[str]]()
        for node, reads in self.reads.items() if dropped else ():
            for read in reads:
                readers.setdefault(read, []).append(node)
        pending = list(dropped)
        for node in pending:
            pending += [reader for reader in readers.get(node, ()) if reader not in dropped]
            dropped.update(readers.get(node, ()))
        for node in dropped:
            self.reads.pop(node, None)
            self.stamps.pop(node, None)
            self.answers.pop(node, None)
        return dropped


class Stored:
    def __init__(self, project: Project, unsaved: Mapping[str, str]) -> None:
        self._project = project
        self._unsaved = unsaved
        self._oracle = Oracle(Installed(project.interpreter))
        self.saw_change = False
        key = (
            project.root,
            project.import_roots,
            project.settings.ignore,
            os.environ.get("PYTHONPATH"),
        )
        self._path = entry_path("reports", key, self._oracle.installed.stamp)
        self.reports: dict[str, FileReport]
        self._graph: Graph
        self._indexed: dict[str, tuple[int, ...]]
        self.reports, self._graph, self._indexed = load_entry(self._path) or ({}, Graph(), {})
        if not self.is_current():
            self.reports, self._graph, self._indexed = {}, Graph(), {}

    def get(self, path: str) -> FileReport | None:
        report = self.reports.get(path)
        return report and replace(report, interpreter=self._project.interpreter)

    def validate(self) -> set[str]:
        """Drops the reports that the disk or an unsaved text has outdated; gives their paths."""
        graph, index = self._graph, Index(self._project.root, self._unsaved)
        now = index.stamps | dict.fromkeys(self._unsaved, (0,))
        edited = {path for path, _ in now.items() ^ self._indexed.items()} | self._unsaved.keys()
        changed = [
            p
            for p, stamp in graph.stamps.items()
            if (now.get(p) or file_stamp(p)) != stamp or stamp == (0,)
        ]
        indexed = index.answer(FILES) if edited and graph.answers else frozenset()
        glances = {p: FileWords(index.text(p) if p in indexed else b"") for p in edited if indexed}
        for question, answer in graph.answers.items():
            if about := about_word(question):
                is_same = all(each.finds(*about) == (p in answer) for p, each in glances.items())
            elif question.startswith(LEADS_TO) and not edited:
                is_same = True
            else:
                is_same = index.answer(question) == answer
            changed += [] if is_same else [question]
        self.saw_change, self._indexed = now != self._indexed, now
        return {path for path in graph.drop(changed) if self.reports.pop(path, None)}

    def is_current(self) -> bool:
        return self._oracle.holds(self._graph.grounds)

    def add(self, reports: Iterable[FileReport], graphs: list[Graph]) -> None:
        self.reports |= {str(each.path): replace(each, interpreter=None) for each in reports}
        for graph in graphs:
            self._graph.add(graph)
        store_entry(self._path, (self.reports, self._graph, self._indexed))
