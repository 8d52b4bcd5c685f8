"""What `testlint`, `score`, `clones` and `mutate` share."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from refute.cli import options
from refute.project.projects import project_root


def suite_parser(name: str, exit_codes: str) -> argparse.ArgumentParser:
    parser = options.command_parser(name, f"Exit status: {exit_codes}.")
    parser.add_argument(
        "--repo",
        type=Path,
        metavar="FOLDER",
        help="the folder to audit (default: the project of the working folder)",
    )
    parser.add_argument("--json", action="store_true", help="print nothing but JSON")
    options.add_colour(parser)
    return parser


def root_of(args: argparse.Namespace) -> Path:
    return args.repo or project_root(Path.cwd())


def emit(args: argparse.Namespace, data: object, lines: Iterable[str]) -> None:
    print(json.dumps(data, indent=2) if args.json else "\n".join(lines))
