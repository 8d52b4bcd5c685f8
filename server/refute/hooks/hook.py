"""Answers an agent's hook with what its own work has broken, after a write and when it stops."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from refute.changes.versions import Change
from refute.finding import RefuteError
from refute.hooks import replies
from refute.hooks.agent_edits import Work
from refute.hooks.conversation import Memory
from refute.hooks.events import Event, Moment
from refute.hooks.snapshots import KEPT_SUFFIXES
from refute.project.cache import file_stamp
from refute.project.files import NOTEBOOK, PYTHON, SKIPPED_FOLDERS
from refute.project.manifests.reading import Table

if TYPE_CHECKING:
    from refute.hooks.messages import Notice

# An agent waits for the check, and discards it if it takes too long.
MAX_FILES = 200


@dataclass(frozen=True)
class Hook:
    python: str | None = None
    online: bool = False
    run: bool = False

    def reply(self, event: Event) -> Table:
        memory = Memory(event.conversation)
        work = Work(event, memory)
        if event.moment is Moment.START:
            work.begin_turn()
        elif event.moment is Moment.WRITE and event.written:
            return self._after_write(event, work, memory)
        elif event.moment is Moment.STOP and replies.can_reply(event):
            return self._at_stop(event, work, memory)
        return replies.nothing(event)

    def _after_write(self, event: Event, work: Work, memory: Memory) -> Table:
        work.note_writes()
        if not replies.can_reply(event) or not any(map(self._may_matter, event.written)):
            return {}
        # An agent that also runs Claude Code's hooks sends one write twice.
        if not memory.is_first(event.call, event.written, *map(file_stamp, event.written)):
            return {}
        notice = self._notice(event, work, work.of_writes(), memory)
        if not notice or notice.is_empty:
            return {}
        return replies.after_write(event, notice.text(), must_act=notice.has_news("write"))

    def _at_stop(self, event: Event, work: Work, memory: Memory) -> Table:
        notice = self._notice(event, work, work.of_turn(), memory)
        if notice and event.may_continue and notice.has_news("stop"):
            return replies.back_to_work(event, notice.text())
        if event.name != "SubagentStop":
            work.end_turn()
        if not notice or notice.is_empty:
            return {}
        return replies.to_user(event, notice.text(advise=False))

    def _may_matter(self, path: Path) -> bool:
        is_read = self.online or path.name.lower().endswith(KEPT_SUFFIXES)
        return is_read and SKIPPED_FOLDERS.isdisjoint(path.parts)

    def _notice(
        self, event: Event, work: Work, changes: Sequence[Change], memory: Memory
    ) -> "Notice | None":
        if not event.last_message and not any(change.files for change in changes):
            return None
        # Many calls end above, and have no need of the engines.
        from refute.changes.baseline import FILE
        from refute.changes.check import check_changes
        from refute.hooks.messages import Notice
        from refute.session.run import Options
        from refute.session.session import Checker
        from refute.session.summary import merged

        options = Options(run=self.run, online=self.online, force_exclude=True)
        # Claude Code's working folder moves with each `cd`.
        base = Path(os.environ.get("CLAUDE_PROJECT_DIR") or event.folders[0])
        parts, left_out = [], 0
        with Checker(python=self.python, base=base, follows_edits=False) as checker:
            for change in changes:
                older = self._past_the_limit(change)
                left_out += len(older)
                if older:
                    change = replace(change, only=set(change.files) - older)
                named = [change.new.root, *_sources(change, work.written)]
                # An agent cannot excuse its own work by recording it.
                trusts = not (work.has_begun and any(p.name == FILE for p in change.files))
                parts.append(check_changes(checker, [change], named, options, use_baseline=trusts))
            results = replace(merged(parts), is_of_change=True)
            notice = Notice(memory, results, left_out)
        if event.last_message:
            from refute.hooks.last_message import disproved

            try:
                notice.add_claims(disproved(event.last_message, work, changes))
            except RefuteError as error:  # it must not cost the findings
                notice.add_gap(f"NOT CHECKED the last message: {error}")
        return notice

    def _past_the_limit(self, change: Change) -> set[Path]:
        """The sources that changed longest ago. A deleted one is always followed."""
        sources = _sources(change, change.files) if change.only is None else []
        return set(sorted(sources, key=file_stamp, reverse=True)[MAX_FILES:])


def _sources(change: Change, paths: Sequence[Path]) -> list[Path]:
    root = change.new.root
    found = (path for path in paths if path.suffix.lower() in (*PYTHON, NOTEBOOK))
    return [path for path in found if path.is_relative_to(root) and change.new.has(path)]
