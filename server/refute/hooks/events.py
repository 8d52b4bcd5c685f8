"""What Claude Code and Cursor send to a hook, and the replies that each understands."""

import contextlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from refute.finding import RefuteError
from refute.project.manifests.reading import Table, strings, table

WRITES = ("PostToolUse", "postToolUse", "afterFileEdit")
STOPS = ("Stop", "SubagentStop", "stop")
READING_TOOLS = ("Read", "Grep", "Glob", "Delete")
# Cursor does not document which of these its Write tool uses.
PATH_KEYS = ("file_path", "notebook_path", "path", "target_file")


@dataclass(frozen=True)
class Event:
    name: str
    conversation: str
    roots: tuple[Path, ...]
    written: Path | None
    call: str
    """The tool call's id."""
    may_continue: bool
    """False when the agent was stopped, or is already going on because a hook told it to."""

    @property
    def is_stop(self) -> bool:
        return self.name in STOPS

    @property
    def is_heard(self) -> bool:
        """Whether a reply can reach the agent or its user."""
        if self.is_stop:
            return self.may_continue or not self._from_cursor
        return self.name != "afterFileEdit"

    def to_agent(self, message: str, must_act: bool) -> Table:
        if self._from_cursor:
            return {"followup_message" if self.is_stop else "additional_context": message}
        if must_act:
            return {"decision": "block", "reason": message}
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": message}}

    def to_user(self, message: str) -> Table:
        """Cursor has no such reply; it shows a hook's standard error in its log."""
        return {} if self._from_cursor else {"systemMessage": message}

    @property
    def _from_cursor(self) -> bool:
        return self.name[:1].islower()


def parse_event(data: bytes) -> Event:
    try:
        payload = table(json.loads(data))
    except (ValueError, RecursionError) as error:
        raise RefuteError(f"expected an agent's JSON on standard input: {error}") from error
    if not isinstance(name := payload.get("hook_event_name"), str):
        raise RefuteError("the JSON on standard input has no `hook_event_name`")
    folders = strings(payload.get("workspace_roots") or payload.get("cwd")) or [os.getcwd()]
    here = Path(next(iter(strings(payload.get("cwd"))), "") or folders[0])
    written = _written(payload) if name in WRITES else None
    again = payload.get("stop_hook_active") or payload.get("loop_count")
    return Event(
        name,
        str(payload.get("conversation_id") or payload.get("session_id") or os.urandom(8).hex()),
        tuple(map(Path, folders)),
        Path(os.path.abspath(here / written)) if written else None,
        str(payload.get("tool_use_id") or os.urandom(8).hex()),
        may_continue=not again and payload.get("status", "completed") == "completed",
    )


def _written(payload: Table) -> str | None:
    if payload.get("tool_name") in READING_TOOLS:
        return None
    arguments = payload.get("tool_input", payload)
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError):
            arguments = json.loads(arguments)
    return next((path for key in PATH_KEYS for path in strings(table(arguments).get(key))), None)
