"""Checks a change: finds what its new version has and its old one did not, in any file."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from refute.changes.affected_files import Reach
from refute.changes.baseline import Baselines
from refute.changes.causes import Causes
from refute.changes.definitions import WORD
from refute.changes.edits import MODULES, FileVersion, callees, edits, module_name, renamed_files
from refute.changes.finding_identity import Identity, false_name, identities, pair_off
from refute.changes.new_only import keeping, new_lines, on_lines
from refute.changes.scratch_copies import Checkable, Progress, checkable
from refute.changes.upgrades import upgrades
from refute.changes.versions import Change, Version
from refute.finding import Cause, Finding, Kind
from refute.project.files import is_notebook
from refute.project.manifests.requirements import is_requirements_file, normalised
from refute.project.projects import MARKERS
from refute.session.results import FileReport
from refute.session.run import Options, check_paths
from refute.session.session import INTERNAL_ERROR, Checker
from refute.session.summary import Results, all_findings, has_gaps, has_unchecked_examples, merged
from refute.syntax.examples import PROMPT


def check_changes(
    checker: Checker,
    changes: Sequence[Change],
    paths: Iterable[Path],
    options: Options,
    on_progress: Progress = lambda done, total: None,
    use_baseline: bool = True,
) -> Results:
    """The new findings in these files and folders. What changed elsewhere is followed too."""
    named = [Path(os.path.abspath(path)) for path in paths]
    parts, changed = [], set[Path]()
    for change in changes:
        root = change.new.root
        change = _with_unsaved(change, checker.unsaved)
        changed.update(change.files)
        inside = [each for path in named if (each := _within(root, path))]
        if change.files:
            parts.append(_Check(checker, change, options).run(inside, on_progress, use_baseline))
    # A path that is missing must not pass as unchanged.
    if missing := [path for path in named if not os.path.lexists(path) and path not in changed]:
        parts.append(check_paths(checker, missing, options))
    return replace(merged(parts), is_of_change=True)


class _Check:
    def __init__(self, checker: Checker, change: Change, options: Options) -> None:
        self._checker, self._change, self._options = checker, change, options
        self._old = cache(partial(FileVersion, change.old, checker.source))
        self._new = cache(partial(FileVersion, change.new, checker.source))
        self._changed = frozenset(change.files)
        self._followed = [p for p in change.files if change.only is None or p in change.only]
        self._edits = list(edits([(self._old(path), self._new(path)) for path in self._followed]))
        self._upgrades = {
            path: found
            for path in self._followed
            if (found := upgrades(self._old(path), self._new(path)))
        }
        self._files_with = cache(self._find_files_with)
        self._gone = {module_name(path) for path in change.files if not change.new.has(path)}
        self._new_lines = cache(self._find_new_lines)
        self._new_texts = cache(self._find_new_texts)

    def run(self, paths: Sequence[Path], on_progress: Progress, use_baseline: bool) -> Results:
        options = self._options
        with_data = options.online or options.run is not False
        with checkable(self._checker, self._change.new, with_data) as new:
            unreported = set(self._change.unreported)
            files = [
                f for f in new.files(paths, options) if f not in unreported and self._new(f).exists
            ]
            reach = Reach({*files, *self._change.new.files(MODULES)}, self._new)
            by_name = reach.of_names(self._edits)
            stating = [file for file in files if PROMPT.encode() in self._new(file).content]
            by_run = reach.of_behaviour(self._edits) if stating and options.run is not False else {}
            whole = {*self._followed, *by_run.keys() & stating}
            reached = {*by_name, *self._callees(reach), *self._under_manifests(files)} - whole
            now = self._check_files(new, files, whole, reached, on_progress)
        found = identities(now)
        unrun = {r.path for r in now.reports if has_unchecked_examples(r)} - self._changed
        before = self._before(found, unrun)
        unrun &= {report.path for report in before.reports if has_unchecked_examples(report)}
        old = self._old_ones(found, before)
        upgraded = {each: cause for each in old if (cause := self._upgrade(each.path, found[each]))}
        old -= upgraded.keys()
        groups = [each for each in found if each in old], [e for e in found if e not in old]
        listed = Baselines().listed(*groups) if use_baseline else set()
        fresh = {each: found[each] for each in found if each not in old and each not in listed}
        causes = cache(lambda path: Causes([*by_name.get(path, ()), *by_run.get(path, ())]))
        kept: dict[Path, dict[Finding, Finding]] = {report.path: {} for report in now.reports}
        for each, finding in fresh.items():
            lines = now.lines(each.path, finding.cell)
            cause = causes(each.path).of(finding, lines, self._is_on_new_line(each.path, finding))
            kept[each.path][finding] = replace(finding, cause=upgraded.get(each, cause))
        reports = [keeping(r, kept[r.path], was_unrun=r.path in unrun) for r in now.reports]
        reports = list(filter(None, map(self._narrowed, reports)))
        return replace(
            now,
            reports=tuple(reports),
            strict=now.strict & {report.path for report in reports if has_gaps(report)},
            reached=sum(report.path not in self._changed for report in now.reports),
            old=len(found) - len(fresh),
        )

    def _check_files(
        self,
        version: Checkable,
        files: Iterable[Path],
        whole: Collection[Path],
        names_only: Collection[Path],
        on_progress: Progress = lambda done, total: None,
    ) -> Results:
        """Examples run only in the files that are to be checked `whole`."""
        unrun = replace(self._options, run=False)
        groups = [([file for file in files if file in names_only], unrun)]
        groups += [([file for file in files if file in whole], self._options)]
        parts = [version.check(group, options, on_progress) for group, options in groups]
        unasked = tuple(replace(report, contracts=None) for report in parts[0].reports)
        return merged([replace(parts[0], reports=unasked), parts[1]])

    def _callees(self, reach: Reach) -> set[Path]:
        """The files that define a function whose arguments changed: those decide its types."""
        names = (callees(self._old(path), self._new(path)) for path in self._followed)
        return reach.defining(set[str]().union(*names))

    def _under_manifests(self, files: Sequence[Path]) -> list[Path]:
        """Any file may have relied on a version, or on a word, that a manifest has lost."""
        shrunk = [
            path
            for path in self._followed
            if (path.name in MARKERS or is_requirements_file(path))
            and _words(self._old(path)) - _words(self._new(path))
        ]
        folders = {self._checker.project(path).root for path in (*shrunk, *self._upgrades)}
        return [file for file in files if folders and not folders.isdisjoint(file.parents)]

    def _upgrade(self, path: Path, finding: Finding) -> Cause | None:
        """The change of version, in the file's project, of the package that a finding is about."""
        name = normalised(finding.package.partition(" ")[0])
        for manifest, causes in self._upgrades.items():
            if name in causes and self._checker.project(manifest).root in path.parents:
                return causes[name]
        return None

    def _before(self, found: Iterable[Identity], unrun: set[Path]) -> Results:
        """The old version is checked only in the files that may have had the same results."""
        names = {(each.path, false_name(each.token), each.kind == Kind.CONTRACT) for each in found}
        asked = {(p, runs) for path, name, runs in names for p in self._origins(path, name)}
        whole = unrun | {path for path, runs in asked if runs}
        if not (files := sorted(whole | {path for path, _ in asked})):
            return merged([])
        with_data = self._options.online or bool(whole)
        with checkable(self._checker, self._change.old, with_data) as version:
            return self._check_files(version, files, whole, set(files) - whole)

    def _old_ones(self, found: dict[Identity, Finding], before: Results) -> set[Identity]:
        # Mending a syntax error brings out what the file already had.
        unread = {report.path for report in before.reports if report.unreadable} & self._changed
        old = {
            each
            for each, finding in found.items()
            if each.path in unread and not self._is_on_new_line(each.path, finding)
        }
        rest = (each for each in found if each not in old)
        return old.union(pair_off(identities(before), rest, lambda e: e.path in self._changed))

    def _origins(self, path: Path, name: str) -> Iterable[Path]:
        if path not in self._changed:
            return [path]
        own = {path} if self._old(path).exists else set()
        is_spelled_out = name.isidentifier() and name.encode() in self._new(path).content
        return self._files_with(name) | (set() if is_spelled_out else own)

    def _find_files_with(self, name: str) -> set[Path]:
        """The changed files that had the name, in the old version."""
        word = max(WORD.findall(name), key=len, default="").encode()
        kinds = {path.suffix for path in self._changed if self._new(path).exists}
        old = (self._old(path) for path in self._changed if path.suffix in kinds)
        return {text.path for text in old if text.exists and word in text.content}

    def _find_new_lines(self, path: Path) -> frozenset[int]:
        if path not in self._changed:
            return frozenset()
        old = self._old(path)
        if not old.exists:
            old = self._old(self._renamed.get(path, path))
        return new_lines(old.source.lines, self._new(path).source.lines)

    @cached_property
    def _renamed(self) -> dict[Path, Path]:
        pairs = [(self._old(path), self._new(path)) for path in self._change.files]
        return {new: old for old, new in renamed_files(pairs).items()}

    def _is_on_new_line(self, path: Path, finding: Finding) -> bool:
        if finding.cell:  # a notebook's lines are not those of its cells
            return path in self._changed
        lines = self._new(path).source.lines[finding.span.line - 1 : finding.span.end_line]
        return not self._new_texts(path).isdisjoint(lines)

    def _find_new_texts(self, path: Path) -> set[str]:
        """The text of the new lines. Of two equal lines, either may be the new one."""
        return {self._new(path).source.lines[number - 1] for number in self._new_lines(path)}

    def _narrowed(self, report: FileReport) -> FileReport | None:
        """None for a file that the change reached and left as it was."""
        path = report.path
        if path in self._changed and (report.unreadable or is_notebook(path)):
            return report
        if report.unreadable:
            return report if report.unreadable.startswith(INTERNAL_ERROR) else None
        report = on_lines(report, self._new_lines(path), self._new(path).source.lines, self._gone)
        matters = path in self._changed or all_findings(report) or has_gaps(report)
        return report if matters else None


def _with_unsaved(change: Change, unsaved: Mapping[Path, str]) -> Change:
    root = change.new.root
    if not (texts := {p: text.encode() for p, text in unsaved.items() if p.is_relative_to(root)}):
        return change
    # The checker sees these texts, so not even the version that is on the disk can be left to it.
    old = {**change.old.differences, **{path: change.old.read(path) for path in texts}}
    new = {**change.new.differences, **texts}
    return replace(change, old=Version(root, old), new=Version(root, new))


def _words(text: FileVersion) -> Counter[str]:
    return Counter(WORD.findall(text.content.decode(errors="replace")))


def _within(root: Path, path: Path) -> Path | None:
    """The part of `path` that lies in `root`."""
    for each in (path, path.resolve()):
        if each.is_relative_to(root):
            return each
    return root if root.is_relative_to(path) else None
