"""`refute probe`: finds an input on which a function breaks its signature or docstring."""

import argparse
from pathlib import Path

from refute.cli import options
from refute.cli.progress import progress
from refute.examples.results import Status
from refute.finding import RefuteError
from refute.output import probe as report
from refute.probe.catalogue import CATALOGUE
from refute.probe.results import FileProbe
from refute.session.probe import NoSuchFunction, probe_file
from refute.session.run import python_files
from refute.session.session import Checker

EXIT_CODES = (
    "Exit status: 0 nothing found; 1 findings; 2 could not run, or found nothing but could not\n"
    "read some file or reach a verdict on any function that it tried."
)


def main(argv: list[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    with Checker(python=args.python, base=Path.cwd()) as checker:
        probes = _probe(checker, args)
        if args.json:
            print(report.render_json(probes))
        elif text := report.render(
            probes, lambda path: checker.source(path).lines, options.style_for(args), args.quiet
        ):
            print(text)
    return _exit_status(probes, is_named=bool(args.function))


def _parser() -> argparse.ArgumentParser:
    checks = "".join(f"  {name:<16} {meaning}\n" for name, meaning in CATALOGUE.items())
    parser = options.command_parser("probe", f"properties:\n{checks}\n{EXIT_CODES}")
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files and folders (default: the working folder)"
    )
    parser.add_argument(
        "--function",
        metavar="NAME",
        help="probe only this function or Class.method, even if it is private or does I/O",
    )
    parser.add_argument(
        "--property",
        action="append",
        default=[],
        metavar="CHECK",
        help="also test this check of the catalogue below; may be repeated",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="draw other inputs (default: 0)"
    )
    options.add_python(parser)
    options.add_limits(parser, timed="one function's search")
    parser.add_argument("--json", action="store_true", help="print one JSON object, keyed by path")
    parser.add_argument("-q", "--quiet", action="store_true", help="print only what fails the run")
    options.add_colour(parser)
    return parser


def _probe(checker: Checker, args: argparse.Namespace) -> list[FileProbe]:
    probes: list[FileProbe] = []

    def unlisted(folder: Path, error: OSError) -> None:
        probes.append(FileProbe(folder, unreadable=(error.strerror or str(error)).lower()))

    paths = [Path(path) for path in args.paths or ["."]]
    files = python_files(checker, paths, unlisted)
    if not files and not probes:
        raise RefuteError(f"no Python file to probe in {', '.join(map(str, paths))}")
    known: list[str] = []
    with progress("probing", enabled=not args.quiet) as update:
        for done, path in enumerate(files):
            update(done, len(files))
            try:
                probes.append(
                    probe_file(
                        checker,
                        path,
                        function=args.function,
                        properties=args.property,
                        seed=args.seed,
                        timeout=args.timeout,
                        memory=args.memory,
                        on_progress=(lambda *at: update(*at[:2])) if len(files) == 1 else None,
                    )
                )
            except NoSuchFunction as error:
                known += error.known
    if not probes:
        raise NoSuchFunction(args.function, known)
    return probes


def _exit_status(probes: list[FileProbe], is_named: bool) -> int:
    functions = [function for probe in probes for function in probe.functions]
    statuses = {function.status for function in functions}
    if Status.VIOLATED in statuses:
        return 1
    was_tried = Status.UNCHECKED in statuses or (is_named and not any(f.inputs for f in functions))
    is_blind = was_tried and Status.OK not in statuses
    return 2 if is_blind or any(probe.unreadable for probe in probes) else 0
