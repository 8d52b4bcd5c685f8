"""`refute init`: commented settings, or an agent's hook and skill."""

import importlib.util
import os
from pathlib import Path

from refute.cli.options import command_parser
from refute.cli.writing import write_file
from refute.finding import RefuteError
from refute.hooks.install import AGENTS, changes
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

## Fail when an import could not be checked.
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


def main(argv: list[str]) -> int:
    parser = command_parser("init")
    parser.add_argument("folder", nargs="?", default=".", help="the project's root (default: .)")
    parser.add_argument(
        "--agent",
        action="append",
        type=lambda name: name.lower().removesuffix("-code"),
        choices=list(AGENTS),
        help="add the hook and the skill to this agent's settings, and write no refute.toml",
    )
    parser.add_argument("--mcp", action="store_true", help="with --agent: add the MCP server too")
    args = parser.parse_args(argv)
    if args.mcp and not args.agent:
        parser.error("--mcp needs --agent")
    if args.mcp and not importlib.util.find_spec("mcp"):
        raise RefuteError("--mcp needs the `mcp` extra: install `refute[mcp]`")
    root = Path(os.path.abspath(args.folder))
    if not root.is_dir():
        raise RefuteError(f"{shown(root)} is not a folder")
    # All is planned first, so that a refusal leaves every file as it was.
    plans = [changes(AGENTS[name], root, args.mcp) for name in args.agent or ()]
    planned = {path: text for plan in plans or [_settings(root)] for path, text in plan.items()}
    for path, text in planned.items():
        if text is not None:
            write_file(path, text, announce=False)
        print(printable(f"kept {shown(path)} as it is" if text is None else f"wrote {shown(path)}"))
    return 0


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
