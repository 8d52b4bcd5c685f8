"""`refute init`: commented settings, or an agent's hook and skill."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.cli.mcp import require_mcp
from refute.commands.command import Command, Option, UsageError
from refute.commands.job import Job
from refute.commands.writing import require_inside, write_file
from refute.finding import RefuteError
from refute.hooks.install import AGENTS, NEXT_STEPS, planned
from refute.output.style import printable, shown
from refute.project.manifests.reading import BadManifest, parse_toml, read_manifest, table

SETTINGS = """\
# refute's settings. All are optional: remove the `# ` before one to use it.

## The interpreter to ask: an executable or an environment's folder. Default: found above each file.
# python = ".venv"

## Files to leave out, as in .gitignore.
# exclude = ["migrations/", "*_pb2.py"]

## Folders that hold importable code, where refute does not find them by itself.
# source_roots = ["lib"]

## Kinds of finding that are never reported.
# ignore = ["ARITY"]

## Fail when an import or an example could not be checked.
# strict = false

## Run docstring examples in the sandbox, with these limits in seconds and megabytes.
# run = true
# timeout = 15
# memory = 512

## The rest is for `claims`, `gate` and `commitmsg`. They read it from the base branch, so that
## a change cannot choose how it is judged.

## What a change is compared with.
# base = "origin/main"

## The mildest verdict that fails: "unverifiable", "contradicted", "pants-on-fire" or "never".
# fail_on = "contradicted"

## "terminal", "markdown" or "json".
# format = "terminal"

## Files in the repository that add patterns and checkers.
# plugins = ["tools/claims_plugin.py"]
"""


@dataclass(frozen=True, kw_only=True)
class Init(Command[None]):
    folder: Annotated[str, Option("the project's root (default: .)", "FOLDER", positional=True)] = (
        "."
    )
    agent: Annotated[
        Sequence[str],
        Option(
            "add the hook and the skill to this agent's settings, and write no refute.toml",
            parse=lambda name: name.lower().removesuffix("-code").removesuffix("-cli"),
            choices=list(AGENTS),
        ),
    ] = ()
    mcp: Annotated[bool, Option("with --agent: add the MCP server too")] = False

    def run(self, job: Job) -> None:
        if self.mcp and not self.agent:
            raise UsageError("--mcp needs --agent")
        if self.mcp:
            require_mcp()
        root = Path(os.path.abspath(self.folder))
        if not root.is_dir():
            raise RefuteError(f"{shown(root)} is not a folder")
        # All is planned first, so that a refusal leaves every file as it was.
        texts = planned(self.agent, root, self.mcp) if self.agent else _settings(root)
        for path in filter(texts.get, texts):
            require_inside(root, path)
        for path, text in texts.items():
            if text is not None:
                write_file(path, text, announce=False)
            done = f"kept {shown(path)} as it is" if text is None else f"wrote {shown(path)}"
            print(printable(done))
        for step in dict.fromkeys(filter(None, map(NEXT_STEPS.get, self.agent))):
            print(step)


def _settings(root: Path) -> dict[Path, str | None]:
    own, shared = root / "refute.toml", root / "pyproject.toml"
    if os.path.lexists(own):
        return {own: None}
    try:
        in_use = shared.exists() and table(parse_toml(read_manifest(shared)), "tool", "refute")
    except BadManifest as error:
        raise RefuteError(f"{shown(shared)}: {error}") from error
    if in_use:
        raise RefuteError(f"{shown(shared)} has [tool.refute], which a refute.toml would hide")
    return {own: SETTINGS}
