"""Adds refute to an agent's project settings, keeping all that is there."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refute.finding import RefuteError
from refute.project.manifests.reading import Table

SKILL_FILES = ("SKILL.md", "guide.md")
WRITE_SECONDS, STOP_SECONDS = 60, 180
SKILL_COMMAND = re.compile(r"`refute (?=[a-z])")
OUR_HOOK = re.compile(r"""refute(\.exe)?[\\"']* hook\b""")


@dataclass(frozen=True)
class Agent:
    folder: str
    hooks_file: str
    mcp_file: str
    hook_root: str
    """How a hook's command names the project's root."""
    mcp_root: str
    hooks: Callable[[str], Table]


def _claude_hooks(command: str) -> Table:
    def run(seconds: int) -> Table:
        return {"hooks": [{"type": "command", "command": command, "timeout": seconds}]}

    write = {"matcher": "Edit|MultiEdit|Write|NotebookEdit", **run(WRITE_SECONDS)}
    return {"hooks": {"PostToolUse": write, "Stop": run(STOP_SECONDS)}}


def _cursor_hooks(command: str) -> Table:
    write = {"command": command, "matcher": "Write", "timeout": WRITE_SECONDS}
    stop = {"command": command, "timeout": STOP_SECONDS}
    return {"version": 1, "hooks": {"postToolUse": write, "stop": stop}}


AGENTS = {
    "claude": Agent(
        ".claude", ".claude/settings.json", ".mcp.json", '"$CLAUDE_PROJECT_DIR"', ".", _claude_hooks
    ),
    "cursor": Agent(
        ".cursor",
        ".cursor/hooks.json",
        ".cursor/mcp.json",
        ".",
        "${workspaceFolder}",
        _cursor_hooks,
    ),
}


def changes(agent: Agent, root: Path, mcp: bool) -> dict[Path, str | None]:
    """The new text of each file; None where it already has what it needs, or is the user's."""
    program, *arguments = _launcher()
    start, command = shlex.join([program, *arguments]), program
    relative = ""
    if Path(program).is_relative_to(root):
        relative = Path(program).relative_to(root).as_posix()
        start = f"{agent.hook_root}/{shlex.join([relative, *arguments])}"
        command = f"{agent.mcp_root}/{relative}"
    planned = {root / agent.hooks_file: _with_hooks(root / agent.hooks_file, agent, start)}
    if mcp:
        server = {"command": command, "args": [*arguments, "mcp", agent.mcp_root]}
        planned[root / agent.mcp_file] = _with_server(root / agent.mcp_file, server)
    for name in SKILL_FILES:
        path = root / agent.folder / "skills" / "refute" / name
        shipped = Path(__file__).with_name(name).read_text(encoding="utf-8")
        # The agent's shell has no environment activated, and works in the project's root.
        typed = shlex.join([f"./{relative}" if relative else program, *arguments])
        shipped = SKILL_COMMAND.sub(f"`{typed} ".replace("\\", r"\\"), shipped)
        planned[path] = None if os.path.lexists(path) else shipped
    return planned


def _launcher() -> list[str]:
    """How to start refute from a shell in which no environment is activated."""
    found = shutil.which("refute")
    if found and not (Path(found).parent.parent / "pyvenv.cfg").exists():
        return ["refute"]
    script = shutil.which("refute", path=os.path.dirname(sys.executable))
    return [script] if script else [sys.executable, "-P", "-m", "refute"]


def _with_hooks(path: Path, agent: Agent, start: str) -> str | None:
    document = _Document(path)
    wanted = agent.hooks(f"{start} hook")
    events = wanted.pop("hooks")
    for key, value in wanted.items():
        document.root.setdefault(key, value)
    for event, entry in events.items():
        entries = document.child(document.child(document.root, "hooks", {}), event, [])
        if not OUR_HOOK.search(json.dumps(entries)):
            entries.append(entry)
    return document.new_text()


def _with_server(path: Path, server: Table) -> str | None:
    document = _Document(path)
    document.child(document.root, "mcpServers", {}).setdefault("refute", server)
    return document.new_text()


class _Document:
    """A JSON file that keeps its layout, or is refused if writing it would lose anything."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
            self.root = self._parse()
        except OSError as error:
            raise self._refusal(str(error.strerror)) from error
        except (ValueError, RecursionError) as error:
            raise self._refusal(f"it is not plain JSON in UTF-8 ({error})") from error
        if not isinstance(self.root, dict):
            raise self._refusal("it is not a JSON object")

    def child(self, parent: Table, key: str, empty: Any) -> Any:
        if not isinstance(parent.setdefault(key, empty), type(empty)):
            raise self._refusal(f"`{key}` is not a JSON {'array' if empty == [] else 'object'}")
        return parent[key]

    def new_text(self) -> str | None:
        if self.root == self._parse():
            return None
        indent = re.search(r"(?m)^[ \t]+(?=\")", self._text)
        text = json.dumps(self.root, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n") if "\r\n" in self._text else text

    def _parse(self) -> Any:
        return json.loads(self._text, object_pairs_hook=self._object) if self._text.strip() else {}

    def _object(self, pairs: list[tuple[str, Any]]) -> Table:
        keys = [key for key, _ in pairs]
        if len(set(keys)) < len(keys):
            raise self._refusal(f"it has the key `{max(keys, key=keys.count)}` twice")
        return dict(pairs)

    def _refusal(self, cause: str) -> RefuteError:
        return RefuteError(f"cannot add to {self._path}: {cause}. Nothing was changed.")
