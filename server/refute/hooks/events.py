"""What each agent sends to a hook, read into one shape."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from refute.finding import RefuteError
from refute.project.manifests.reading import Table, strings, table


class Client(Enum):
    CLAUDE = auto()
    CODEX = auto()
    COPILOT = auto()
    CURSOR = auto()
    GEMINI = auto()
    VSCODE = auto()


class Moment(Enum):
    START = auto()
    """Of the conversation, or of a turn."""
    WRITE = auto()
    STOP = auto()
    OTHER = auto()


EVENT_NAMES = {
    Moment.START: (
        *("SessionStart", "UserPromptSubmit", "BeforeAgent"),
        *("sessionStart", "beforeSubmitPrompt"),
    ),
    Moment.WRITE: ("PostToolUse", "AfterTool", "postToolUse", "afterFileEdit"),
    Moment.STOP: ("Stop", "SubagentStop", "AfterAgent", "stop"),
}
# VS Code and Copilot apply no matcher, and their reading tools have a path too.
WRITING_TOOL = re.compile(r"write|edit|create|replace|patch|insert", re.IGNORECASE)
PATH_KEYS = ("file_path", "filePath", "notebook_path", "path", "target_file")
PATCH_KEYS = ("command", "input", "patch")
PATCHED_FILE = re.compile(
    r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$", re.MULTILINE
)
# Cursor on Windows sends `/c:/Users/...`.
SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[A-Za-z]:[/\\])")


@dataclass(frozen=True)
class Event:
    client: Client
    name: str
    moment: Moment
    conversation: str
    folders: tuple[Path, ...]
    written: tuple[Path, ...] = ()
    original: str | None = None
    """What the one written file held before, if the agent tells."""
    call: str = ""
    """The tool call's id, if it has one."""
    may_continue: bool = True
    """False when the agent was stopped, or is already going on because a hook told it to."""
    last_message: str = ""


def parse_event(data: bytes) -> Event:
    try:
        payload = table(json.loads(data))
    except (ValueError, RecursionError) as error:
        raise RefuteError(f"expected an agent's JSON on standard input: {error}") from error
    if not isinstance(name := payload.get("hook_event_name"), str):
        raise RefuteError("the JSON on standard input has no `hook_event_name`")
    moment = next((each for each, names in EVENT_NAMES.items() if name in names), Moment.OTHER)
    if payload.get("source") == "compact":  # a SessionStart in the middle of a turn
        moment = Moment.OTHER
    folders = strings(payload.get("workspace_roots") or payload.get("cwd")) or [os.getcwd()]
    here = _path(_text(payload, "cwd") or folders[0])
    written = _written(payload) if moment is Moment.WRITE else ()
    again = payload.get("stop_hook_active") or payload.get("loop_count")
    return Event(
        _client(name, payload),
        name,
        moment,
        _text(payload, "conversation_id", "session_id", "sessionId") or os.urandom(8).hex(),
        tuple(map(_path, folders)),
        tuple(dict.fromkeys(_path(path, here) for path in written)),
        _text(table(payload, "tool_response"), "originalFile") or None,
        _text(payload, "tool_use_id"),
        not again and payload.get("status", "completed") == "completed",
        _text(payload, "last_assistant_message", "prompt_response"),
    )


def _client(name: str, payload: Table) -> Client:
    """By the event's shape, since Cursor and both Copilots also run Claude Code's hooks."""
    if name[:1].islower():
        return Client.CURSOR
    if name in ("BeforeAgent", "AfterAgent", "AfterTool"):
        return Client.GEMINI
    if "turn_id" in payload:
        return Client.CODEX
    if "timestamp" not in payload:
        return Client.CLAUDE
    return Client.COPILOT if payload.keys() & {"tool_result", "stop_reason"} else Client.VSCODE


def _written(payload: Table) -> Iterator[str]:
    tool = _text(payload, "tool_name")
    arguments = payload.get("tool_input", payload)
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError):
            arguments = json.loads(arguments)
    patch = arguments if isinstance(arguments, str) else _text(table(arguments), *PATCH_KEYS)
    yield from PATCHED_FILE.findall(patch)
    if (not tool or WRITING_TOOL.search(tool)) and patch != "view":
        replacements = table(arguments).get("replacements")
        for each in replacements if isinstance(replacements, list) else [arguments]:
            yield from filter(None, [_text(table(each), *PATH_KEYS)])


def _text(payload: Table, *keys: str) -> str:
    return next((text for key in keys if isinstance(text := payload.get(key), str) and text), "")


def _path(text: str, base: Path = Path()) -> Path:
    """Real, since an agent may spell one folder in two ways."""
    return Path(os.path.realpath(base / SLASH_BEFORE_DRIVE.sub("", text)))
