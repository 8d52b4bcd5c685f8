"""`refute mutate`: finds changes to the code that the tests do not notice."""

import argparse
import re
import signal
from pathlib import Path

from refute.cli import options
from refute.cli.progress import progress
from refute.cli.suite_options import emit, root_of, suite_parser
from refute.output.suite_json import mutation_json
from refute.output.suite_terminal import mutation_lines
from refute.project.interpreters import Interpreters
from refute.suite.mutation import Options, mutate

EXIT_CODES = (
    "0 finished; 1 a mutant survived, with --fail-on-survived; "
    "2 could not run, the unmutated suite fails, or a file could not be read"
)


def main(argv: list[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    root = root_of(args)
    chosen = Options(
        interpreter=Interpreters().choose(root, args.python) if args.python else None,
        test_command=args.test_cmd,
        timeout=args.timeout,
        base=args.base,
        max_mutants=args.max_mutants,
        shard=args.shard,
        jobs=args.jobs,
        memory_mb=args.memory,
        whole_suite=args.whole_suite,
    )
    # So that a CI job which is stopped removes its scratch copies too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    paths = [path if path.exists() else root / path for path in args.paths]
    with progress("mutating") as update:
        mutation = mutate(root, paths, chosen, update)
    emit(args, mutation_json(mutation), mutation_lines(mutation, options.style_for(args)))
    if args.fail_on_survived and mutation.survivors:
        return 1
    return 2 if mutation.unchecked else 0


def _parser() -> argparse.ArgumentParser:
    parser = suite_parser("mutate", EXIT_CODES)
    add, number = parser.add_argument, options.positive_int
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: all production code")
    options.add_python(parser)
    add("--test-cmd", metavar="CMD", help="default: pytest if it is installed, else unittest")
    add("--base", metavar="REF", help="mutate only the lines that changed since REF")
    add("--max-mutants", type=number, metavar="N", help="try a fixed sample of N mutants")
    add("--shard", type=_shard, default=(1, 1), metavar="I/N", help="try part I of N")
    add(
        "--timeout",
        type=options.positive_float,
        metavar="SECONDS",
        help="the time that the tests may take (default: from how long they take unmutated)",
    )
    add("--jobs", type=number, metavar="N", help="default: one for each core")
    add(
        "--memory",
        type=number,
        default=Options.memory_mb,
        metavar="MB",
        help=f"the resident memory that one job may use (default: {Options.memory_mb})",
    )
    add("--whole-suite", action="store_true", help="run the whole test command for each mutant")
    add("--fail-on-survived", action="store_true", help="fail if any mutant survives")
    return parser


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"expected I/N with I from 1 to N, found {text!r}")
    return int(found[1]), int(found[2])
