"""`refute check`: finds made-up names, and examples that do not hold."""

import argparse
import os
import sys
from pathlib import Path

from refute.checker.results import FileReport
from refute.checker.run import Options, check_paths
from refute.checker.session import Checker
from refute.checker.summary import Results
from refute.cli import options
from refute.cli.progress import progress
from refute.finding import RefuteError
from refute.report import concise, json, terminal
from refute.source.text import MAX_BYTES, Unreadable, decode

STDIN = "-"
EXIT_CODES = (
    "Exit status: 0 nothing found; 1 findings; "
    "2 could not run, or found nothing but could not read some file."
)


def main(argv: list[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    with Checker(python=args.python, base=Path.cwd()) as checker:
        results = _check(checker, args)
        if text := _render(results, args):
            print(text)
    return results.exit_status


def _parser() -> argparse.ArgumentParser:
    parser = options.command_parser("check", EXIT_CODES)
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files and folders, or - for standard input (default: the working folder)",
    )
    options.add_python(parser)
    options.add_run(parser)
    parser.add_argument(
        "--strict",
        action=argparse.BooleanOptionalAction,
        help="also fail on an import that could not be checked",
    )
    parser.add_argument(
        "--force-exclude",
        action="store_true",
        help="apply the `exclude` setting even to files that are named",
    )
    parser.add_argument(
        "--stdin-filename",
        metavar="PATH",
        default="<stdin>",
        help="the file that standard input stands for, which decides its project",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", choices=("terminal", "concise", "json"))
    output.add_argument(
        "--json", dest="format", action="store_const", const="json", help="same as --format json"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="print only what fails the run")
    options.add_colour(parser)
    return parser


def _check(checker: Checker, args: argparse.Namespace) -> Results:
    paths = [Path(path) for path in args.paths or ["."]]
    if STDIN in args.paths:
        if len(paths) > 1:
            raise RefuteError("give either - or paths, not both")
        paths = [Path(os.path.abspath(args.stdin_filename))]
        try:
            checker.set_text(paths[0], decode(sys.stdin.buffer.read(MAX_BYTES + 1)))
        except Unreadable as error:
            return Results((FileReport(paths[0], unreadable=str(error)),), lambda *_: ())
    chosen = Options(
        run=args.run,
        timeout=args.timeout,
        memory=args.memory,
        strict=args.strict,
        force_exclude=args.force_exclude,
    )
    with progress("checking", enabled=not args.quiet) as update:
        results = check_paths(checker, paths, chosen, update)
    if not results.reports and not args.force_exclude:
        raise RefuteError(f"no Python file to check in {', '.join(map(str, paths))}")
    return results


def _render(results: Results, args: argparse.Namespace) -> str:
    match args.format:
        case "json":
            return json.render(results.reports)
        case "concise":
            return concise.render(results, args.quiet)
    return terminal.render(results, options.style_for(args), args.quiet)
