"""Adds refute to each agent's project settings, keeping all that is there."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from refute.hooks.launcher import launcher, shell_command, within
from refute.hooks.settings_files import JsonFile, with_toml_table
from refute.project.manifests.reading import Table

SKILL_FILES = ("SKILL.md", "guide.md")
SHARED_SKILLS = ".agents/skills"
START_SECONDS, WRITE_SECONDS, STOP_SECONDS = 30, 60, 180
OUR_HOOK = re.compile(r"""refute(\.exe)?["']* hook\b""")


class Setup:
    """The new text of each file; None where it already has what it needs, or is the user's."""

    def __init__(self, root: Path, mcp: bool) -> None:
        self.root, self.mcp = root, mcp
        self._texts: dict[Path, str | None] = {}
        self._json: dict[Path, JsonFile] = {}

    def texts(self) -> dict[Path, str | None]:
        return {path: file.new_text() for path, file in self._json.items()} | self._texts

    def json(self, name: str) -> JsonFile:
        path = self.root / name
        return self._json.get(path) or self._json.setdefault(path, JsonFile(path))

    def hooks(
        self, name: str, name_of_root: str | None, entries: Callable[[str], dict[str, Table]]
    ) -> None:
        """`entries` gives each event's entry for a command. One that the user edited is reused."""
        file = self.json(name)
        hooks = file.child(file.root, "hooks", {})
        command = next(_our_commands(hooks), f"{shell_command(self.root, name_of_root)} hook")
        for event, entry in entries(command).items():
            if not any(_our_commands(present := file.child(hooks, event, []))):
                present.append(entry)

    def entry(self, name: str, key: str, value: Table) -> None:
        file = self.json(name)
        file.child(file.root, key, {}).setdefault("refute", value)

    def server(self, name_of_root: str | None = None) -> Table:
        """How to start the MCP server. An agent may run in any folder below the root."""
        relative = within(self.root)
        program, *arguments = launcher()
        if relative and name_of_root:
            program = f"{name_of_root}/{relative[0]}"
        return {"command": program, "args": [*arguments, "mcp", name_of_root or "."]}

    def toml(self, name: str, keys: tuple[str, ...], values: Table) -> None:
        self._texts[self.root / name] = with_toml_table(self.root / name, keys, values)

    def skill(self, folder: str) -> None:
        command = shell_command(self.root, ".")
        for name in SKILL_FILES:
            self.copy(name, f"{folder}/refute/{name}", "`refute ", f"`{command} ")

    def copy(self, shipped: str, name: str, placeholder: str, value: str) -> None:
        path = self.root / name
        text = Path(__file__).with_name(shipped).read_text(encoding="utf-8")
        self._texts[path] = None if os.path.lexists(path) else text.replace(placeholder, value)


def planned(agents: Iterable[str], root: Path, mcp: bool) -> dict[Path, str | None]:
    setup = Setup(root, mcp)
    for name in agents:
        AGENTS[name](setup)
    return setup.texts()


def _our_commands(value: object) -> Iterator[str]:
    if isinstance(value, str) and OUR_HOOK.search(value):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _our_commands(inner)


def _nested(
    matcher: str, prompt: str, write: str, stop: str, per_second: int = 1
) -> Callable[[str], dict[str, Table]]:
    """Claude Code's layout, which Codex and Gemini CLI have too."""

    def entries(command: str) -> dict[str, Table]:
        def run(seconds: int) -> Table:
            hook = {"type": "command", "command": command, "timeout": seconds * per_second}
            return {"hooks": [hook]}

        return {
            "SessionStart": run(START_SECONDS),
            prompt: run(START_SECONDS),
            write: {"matcher": matcher, **run(WRITE_SECONDS)},
            stop: run(STOP_SECONDS),
        }

    return entries


def _claude(setup: Setup) -> None:
    entries = _nested(
        "Edit|MultiEdit|Write|NotebookEdit", "UserPromptSubmit", "PostToolUse", "Stop"
    )
    setup.hooks(".claude/settings.json", '"$CLAUDE_PROJECT_DIR"', entries)
    if setup.mcp:
        setup.entry(".mcp.json", "mcpServers", setup.server())
    setup.skill(".claude/skills")


def _codex(setup: Setup) -> None:
    top = '"$(git rev-parse --show-toplevel)"' if (setup.root / ".git").exists() else None
    entries = _nested("Edit|Write", "UserPromptSubmit", "PostToolUse", "Stop")
    setup.hooks(".codex/hooks.json", top, entries)
    if setup.mcp:
        # Codex hands a server no variable that is not listed.
        server = setup.server() | {"env_vars": ["VIRTUAL_ENV", "CONDA_PREFIX"]}
        setup.toml(".codex/config.toml", ("mcp_servers", "refute"), server)
    setup.skill(SHARED_SKILLS)


def _copilot(setup: Setup) -> None:
    def entries(command: str) -> dict[str, Table]:
        # In lower case, these names would select payloads that do not name their event.
        limits = {"SessionStart": START_SECONDS, "UserPromptSubmit": START_SECONDS}
        limits |= {"PostToolUse": WRITE_SECONDS, "Stop": STOP_SECONDS}
        return {
            e: {"type": "command", "command": command, "timeoutSec": s} for e, s in limits.items()
        }

    setup.json(".github/hooks/refute.json").root.setdefault("version", 1)
    setup.hooks(".github/hooks/refute.json", ".", entries)
    if setup.mcp:
        setup.entry(".mcp.json", "mcpServers", setup.server())
        setup.entry(".vscode/mcp.json", "servers", setup.server("${workspaceFolder}"))
    setup.skill(SHARED_SKILLS)


def _cursor(setup: Setup) -> None:
    def entries(command: str) -> dict[str, Table]:
        return {
            "sessionStart": {"command": command, "timeout": START_SECONDS},
            "beforeSubmitPrompt": {"command": command, "timeout": START_SECONDS},
            "postToolUse": {"command": command, "matcher": "Write", "timeout": WRITE_SECONDS},
            "stop": {"command": command, "timeout": STOP_SECONDS},
        }

    setup.json(".cursor/hooks.json").root.setdefault("version", 1)
    setup.hooks(".cursor/hooks.json", ".", entries)
    if setup.mcp:
        setup.entry(".cursor/mcp.json", "mcpServers", setup.server("${workspaceFolder}"))
    setup.skill(".cursor/skills")


def _gemini(setup: Setup) -> None:
    entries = _nested("write_file|replace", "BeforeAgent", "AfterTool", "AfterAgent", 1000)
    setup.hooks(".gemini/settings.json", '"$GEMINI_PROJECT_DIR"', entries)
    if setup.mcp:
        setup.entry(".gemini/settings.json", "mcpServers", setup.server())
    setup.skill(SHARED_SKILLS)


def _opencode(setup: Setup) -> None:
    """It adds a language server's errors to the result of each write. A plugin tells of stops."""
    command = json.dumps([*launcher(), "hook"])
    setup.copy("opencode.js", ".opencode/plugins/refute.js", '["refute", "hook"]', command)
    setup.entry("opencode.json", "lsp", {"command": [*launcher(), "server"], "extensions": [".py"]})
    if setup.mcp:
        setup.entry("opencode.json", "mcp", {"type": "local", "command": [*launcher(), "mcp", "."]})
    setup.skill(SHARED_SKILLS)


AGENTS = {
    "claude": _claude,
    "codex": _codex,
    "copilot": _copilot,
    "cursor": _cursor,
    "gemini": _gemini,
    "opencode": _opencode,
}
# Until this is done, the agent skips the hook in silence.
NEXT_STEPS = {
    "claude": "Start Claude Code in this folder: in a subfolder it reads other settings.",
    "codex": "Approve the hooks in Codex's interactive client: until then it skips them.",
    "copilot": "Trust this folder in Copilot: until then it skips the hooks.",
    "gemini": "Trust this folder in Gemini CLI: until then it skips the hooks.",
}
