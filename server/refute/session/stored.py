"""Keeps a project's reports between runs, each for as long as all that it read is unchanged."""

from __future__ import annotations

import contextlib
import os
import pickle
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from refute.environment.installed import Installed
from refute.environment.oracle import Oracle
from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.session.graph import UNSETTLED, Graph, unsaved_stamp
from refute.session.projects import Project
from refute.session.results import FileReport
from refute.syntax.import_lines import imported_names
from refute.syntax.index import FILES, FOLDER, LEADS_TO, Index, about_word
from refute.syntax.reads import NOTES, SCOPE, WHOLE, WORD
from refute.syntax.text import Source, Unreadable, read_text
from refute.syntax.word_roles import FileWords

if TYPE_CHECKING:
    from refute.syntax.revisions import Revision

Stamps = dict[str, tuple[int, ...]]
# Comparing two versions of a file costs about as much as checking it.
MOST_FILES_TO_COMPARE = 30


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
        self._indexed: Stamps
        self._packed: bytes
        self._outline: Graph
        """Of the graph, what tells whether anything has changed. The rest is unpacked only then."""
        self._kept_texts: Stamps
        self._seen: dict[str, tuple[tuple[int, ...], str]] = {}
        """The unsaved texts as they last were, with their stamps. They never go to the disk."""
        stored = load_entry(self._path)
        if not stored or not self._oracle.holds(stored[2].grounds):
            stored = {}, {}, Graph(), pickle.dumps(({}, {}))
        self.reports, self._indexed, self._outline, self._packed = stored
        self._kept_texts = dict(self._outline.stamps)

    @cached_property
    def _graph(self) -> Graph:
        reads, answers = pickle.loads(self._packed)
        self._outline.answers |= answers
        return replace(self._outline, reads=reads)

    def get(self, path: str) -> FileReport | None:
        report = self.reports.get(path)
        return report and replace(report, interpreter=self._project.interpreter)

    def validate(self) -> set[str]:
        """Drops the reports that the disk or an unsaved text has outdated; gives their paths."""
        index = Index(self._project.root, self._unsaved)
        now = index.stamps | {p: unsaved_stamp(p, text) for p, text in self._unsaved.items()}
        edited = {path for path, _ in now.items() ^ self._indexed.items()}
        graph = self._graph if edited else self._outline
        changed = [
            p
            for p, stamp in graph.stamps.items()
            if (now.get(p) or file_stamp(p)) != stamp or stamp == UNSETTLED
        ]
        indexed = index.answer(FILES) if edited and graph.answers else frozenset()
        words = {p: FileWords(index.text(p) if p in indexed else b"") for p in edited if indexed}
        questions, same_imports = [], all(map(self._imports_the_same, edited))
        for question, answer in graph.answers.items():
            if question.startswith(LEADS_TO) and same_imports:
                continue
            if about := about_word(question):
                is_same = all(each.finds(*about) == (p in answer) for p, each in words.items())
            else:
                is_same = index.answer(question) == answer
            questions += [] if is_same else [question]
        self.saw_change, self._indexed = now != self._indexed, now
        outdated = set[str]()
        if changed or questions:
            outdated = self._outdated_by(changed, questions, index)
            self._graph.remove(outdated)
        self._seen = {path: (now[path], text) for path, text in self._unsaved.items()}
        return {path for path in outdated if self.reports.pop(path, None)}

    def _outdated_by(self, paths: list[str], questions: list[str], index: Index) -> set[str]:
        graph, parts, grown = self._graph, set(questions), dict[str, set[str]]()
        for path in paths:
            stamp, now = graph.stamps.pop(path), self._indexed.get(path) or file_stamp(path)
            found = self._revision(path, stamp) if len(paths) <= MOST_FILES_TO_COMPARE else None
            if found is None:
                parts |= graph.parts_of(path)
                continue
            graph.stamps[path] = now
            parts |= {path, path + WHOLE, *[path + NOTES] * found.changes_notes}
            parts |= graph.named(*(path + SCOPE + name for name in found.scopes))
            parts.update(path + WORD + word for word in found.words)
            if found.added:
                grown[path] = found.added
        outdated = graph.resting_on(parts)
        if grown:
            # Who lists the module's names has read all of it. Others must write the new name.
            names = {name.encode() for added in grown.values() for name in added}
            texts = ((path, index.text(path)) for path in graph.stamps.keys() - set(paths))
            writers = [path for path, text in texts if any(name in text for name in names)]
            writers += [p for p in paths if grown.keys() - {p}]
            if asking := graph.resting_on(graph.parts_of(*writers)):
                outdated |= asking & graph.resting_on(graph.parts_of(*grown))
        return outdated

    def _versions(self, path: str, stamp: tuple[int, ...] | None) -> tuple[str, str] | None:
        """The text that had this stamp, and the one that is there now."""
        kept = self._seen.get(path)
        kept = kept if kept and kept[0] == stamp else load_entry(self._text_entry(path))
        if not kept or kept[0] != stamp:
            return None
        try:
            return kept[1], self._unsaved[path] if path in self._unsaved else read_text(Path(path))
        except Unreadable:
            return None

    def _imports_the_same(self, path: str) -> bool:
        texts = self._versions(path, self._indexed.get(path)) or ()
        return len({imported_names(text.encode(errors="replace")) for text in texts}) == 1

    def _revision(self, path: str, stamp: tuple[int, ...]) -> Revision | None:
        from refute.syntax.revisions import revision
        from refute.syntax.summaries import Summaries

        if not (texts := self._versions(path, stamp)):
            return None
        summaries, is_typed = Summaries(self._oracle), path in self._unsaved or path in self._seen
        # The old summary is on disk, and the check that follows finds the new one there.
        summary = partial(summaries.of_text if is_typed else summaries.of_saved, path)
        found = revision(Source(texts[0]), Source(texts[1]), summaries.target, summary)
        self._oracle.rest()  # it parses what is too new for refute's own Python
        return found

    def _text_entry(self, path: str) -> Path:
        return entry_path("texts", path)

    def _keep_texts(self) -> None:
        """So that the next run can tell what an edit has changed."""
        for path, stamp in self._graph.stamps.items() - self._kept_texts.items():
            with contextlib.suppress(Unreadable):
                text = read_text(Path(path)) if path.endswith(".py") else None
                if text is not None and file_stamp(path) == stamp:
                    store_entry(self._text_entry(path), (stamp, text))
        self._kept_texts = dict(self._graph.stamps)

    def hand_answers_to(self, index: Index) -> None:
        """Just after `validate`. To find them again, it would read all of the project."""
        if not self._unsaved:
            index.start_from(self._graph.answers, self._indexed)

    def is_current(self) -> bool:
        return self._oracle.holds(self._outline.grounds)

    def add(self, reports: Iterable[FileReport], graphs: list[Graph]) -> None:
        self.reports |= {str(each.path): replace(each, interpreter=None) for each in reports}
        for graph in graphs:
            self._graph.add(graph)
        self._keep_texts()
        answers = dict(self._graph.answers)
        listings = {each: answers.pop(each) for each in list(answers) if each.startswith(FOLDER)}
        packed = pickle.dumps((self._graph.reads, answers), pickle.HIGHEST_PROTOCOL)
        outline = replace(self._outline, answers=listings)
        store_entry(self._path, (self.reports, self._indexed, outline, packed))
