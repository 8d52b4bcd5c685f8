"""Answers an agent's hook: checks the file that it wrote, or all that changed when it stops."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from refute.hooks.events import Event
from refute.hooks.memory import Memory
from refute.project.files import PYTHON, SKIPPED_FOLDERS, is_notebook
from refute.project.manifests.reading import Table

# An agent waits for the sweep, and discards it if it takes too long.
MAX_FILES = 200


@dataclass(frozen=True)
class Hook:
    python: str | None = None
    online: bool = False
    run: bool = False

    def reply(self, event: Event) -> Table:
        memory = Memory(event.conversation)
        files = self._changed(event, memory) if event.is_stop else self._written(event, memory)
        if not files:
            return {}
        # Most calls end above, and have no need of the engines.
        from refute.hooks.messages import after_write, at_stop
        from refute.session.run import Options, check_paths
        from refute.session.session import Checker

        options = Options(run=self.run, online=self.online, force_exclude=True)
        # Claude Code's working folder moves with each `cd`.
        base = Path(os.environ.get("CLAUDE_PROJECT_DIR") or event.roots[0])
        with Checker(python=self.python, base=base) as checker:
            results = check_paths(checker, files[:MAX_FILES], options)
            if event.is_stop:
                return at_stop(event, results, memory, left_out=len(files[MAX_FILES:]))
            return after_write(event, results, memory)

    def _written(self, event: Event, memory: Memory) -> list[Path]:
        if not event.written or not self._is_wanted(event.written):
            return []
        memory.note_written(event.written)
        # Cursor also runs Claude Code's hooks, so one write may arrive twice.
        is_due = event.is_heard and memory.is_first(event.call, event.written)
        return [event.written] if is_due else []

    def _changed(self, event: Event, memory: Memory) -> list[Path]:
        """The latest first."""
        if not event.is_heard:
            return []
        changed = filter(self._is_wanted, [*memory.written(), *_uncommitted(event)])
        distinct = {path.resolve(): path for path in changed}.values()
        return sorted(distinct, key=os.path.getmtime, reverse=True)

    def _is_wanted(self, path: Path) -> bool:
        if not path.is_file() or not SKIPPED_FOLDERS.isdisjoint(path.parts):
            return False
        if path.suffix in PYTHON or is_notebook(path):
            return True
        if not self.online:
            return False
        from refute.session.packages import names_packages

        return names_packages(path)


def _uncommitted(event: Event) -> Iterator[Path]:
    """Finds what was written through a shell too, which no hook is told of."""
    from refute.project.git import WORKTREE, GitError, Repository

    for root in event.roots:
        try:
            repository = Repository(root)
        except GitError:
            continue
        head = repository.find("HEAD") or repository.empty_tree
        yield from (repository.root / change.path for change in repository.changes(head, WORKTREE))
