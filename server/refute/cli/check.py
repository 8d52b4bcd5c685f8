"""`refute check`: finds made-up names, and examples that do not hold."""

import argparse
import os
import sys
from pathlib import Path

from refute.cli import options
from refute.cli.progress import progress
from refute.finding import RefuteError
from refute.output import annotations, concise, json, terminal
from refute.project.files import is_notebook
from refute.session.results import FileReport
from refute.session.run import Options, check_paths
from refute.session.session import Checker
from refute.session.summary import Results
from refute.syntax.text import MAX_BYTES, Unreadable, decode

STDIN = "-"
FORMATS = ("terminal", "concise", "json", "sarif", "github")
REPORTS = ("md", "html", "both")
EXIT_CODES = (
    "Exit status: 0 nothing found; 1 findings; "
    "2 could not run, or found nothing but could not read some file."
)


def main(argv: list[str]) -> int:
    args = _arguments(argv)
    with Checker(python=args.python, base=Path.cwd()) as checker:
        results = _check(checker, args)
        if text := _render(results, args):
            print(text, flush=True)
        if args.report:
            from refute.cli.reports import write_reports

            write_reports(results, args.report, args.out, args.quiet)
    return results.exit_status


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    if args.report and args.report not in REPORTS:
        # In `--report app.py`, the word after the flag is a path.
        if not (os.path.lexists(args.report) or Path(args.report).suffix):
            parser.error(f"--report takes {', '.join(REPORTS)} or nothing, not {args.report!r}")
        args.paths, args.report = [*args.paths, args.report], REPORTS[0]
    if "" in args.paths:  # an unset shell variable must not come to mean everything here
        parser.error("a path is empty")
    if args.out and not args.report:
        parser.error("--out is the folder for --report; redirect other output with >")
    if STDIN not in args.paths:
        if args.stdin_filename:
            parser.error("--stdin-filename needs - as the path")
    elif len(args.paths) > 1:
        parser.error("give either - or paths, not both")
    elif args.diff is not None:
        parser.error("--diff compares saved files, so it cannot read standard input")
    elif is_notebook(Path(args.stdin_filename or "")):
        parser.error("a notebook cannot be read from standard input; name its file")
    elif args.report and not args.stdin_filename:
        parser.error("a report of standard input needs --stdin-filename for its name")
    return args


def _parser() -> argparse.ArgumentParser:
    parser = options.command_parser("check", EXIT_CODES)
    parser.usage = "%(prog)s [options] [PATH ... | -]"
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files and folders, or - for standard input (default: the working folder)",
    )
    options.add_python(parser)
    options.add_run(parser)
    options.add_online(parser)
    add(
        "--strict",
        action=argparse.BooleanOptionalAction,
        help="whether an import that could not be checked fails the run",
    )
    add("--diff", metavar="REF", help="keep to the lines changed since the branch left REF")
    add("--force-exclude", action="store_true", help="apply `exclude` to named files too")
    add("--stdin-filename", metavar="PATH", help="the file that standard input stands for")
    output = parser.add_mutually_exclusive_group().add_argument
    output("--format", choices=FORMATS, help="what to print (default: terminal)")
    output("--json", dest="format", action="store_const", const="json", help="--format json")
    add("-q", "--quiet", action="store_true", help="print only what fails the run")
    options.add_colour(parser)
    add(
        "--report",
        nargs="?",
        const=REPORTS[0],
        metavar="|".join(REPORTS),
        help="also write FILE.refute.md (the default) or .html beside each file",
    )
    add("--out", type=Path, metavar="FOLDER", help="write the reports under this folder instead")
    return parser


def _check(checker: Checker, args: argparse.Namespace) -> Results:
    paths = [Path(path) for typed in args.paths or ["."] for path in _expanded(typed)]
    if STDIN in args.paths:
        paths = [Path(os.path.abspath(args.stdin_filename or "<stdin>"))]
        try:
            checker.set_text(paths[0], decode(sys.stdin.buffer.read(MAX_BYTES + 1)))
        except Unreadable as error:
            return Results((FileReport(paths[0], unreadable=str(error)),), cells=lambda _: {})
    chosen = Options(
        run=args.run,
        timeout=args.timeout,
        memory=args.memory,
        strict=args.strict,
        online=args.online,
        diff=args.diff,
        force_exclude=args.force_exclude,
    )
    with progress("checking", enabled=not args.quiet) as update:
        results = check_paths(checker, paths, chosen, update)
    if not (results.reports or args.force_exclude or args.diff):
        raise RefuteError(f"no Python file to check in {', '.join(map(str, paths))}")
    return results


def _expanded(typed: str) -> list[str]:
    """Windows' shells and CI inputs hand a pattern over as it was typed."""
    if os.path.lexists(typed):
        return [typed]
    import glob

    return glob.glob(typed, recursive=True) or [typed]


def _render(results: Results, args: argparse.Namespace) -> str:
    match args.format:
        case "json":
            return json.render(results.reports)
        case "concise":
            return concise.render(results, args.quiet)
        case "github":
            return annotations.render(results, args.quiet)
        case "sarif":
            from refute.output import sarif

            return sarif.render(results)
    return terminal.render(results, options.style_for(args), args.quiet)
