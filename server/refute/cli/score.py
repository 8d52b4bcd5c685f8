"""`refute score`: grades a test suite from 0 to 100."""

import argparse

from refute.cli.options import style_for
from refute.cli.progress import progress
from refute.cli.suite_options import emit, root_of, suite_parser
from refute.cli.writing import write_file
from refute.finding import RefuteError
from refute.output.suite_json import score_json
from refute.output.suite_terminal import score_lines
from refute.suite.score import BASELINE_FILE, score_suite

EXIT_CODES = (
    "0 passed; 1 below --min, or worse than the baseline; "
    "2 could not run, or could not read a test file"
)


def main(argv: list[str]) -> int:
    parser = suite_parser("score", EXIT_CODES)
    parser.add_argument("--min", type=_mark, metavar="N", help="fail if the score is below N")
    parser.add_argument(
        "--save-baseline",
        action="store_true",
        help=f"write {BASELINE_FILE}; once it exists, a run that is worse fails",
    )
    parser.add_argument(
        "--ignore-baseline", action="store_true", help="do not compare with the baseline"
    )
    args = parser.parse_args(argv)
    with progress("reading") as update:
        score = score_suite(root_of(args), not (args.save_baseline or args.ignore_baseline), update)
    emit(args, score_json(score), score_lines(score, args.min, style_for(args)))
    if args.save_baseline:
        if score.audit.missed_tests:
            raise RefuteError("the baseline was not saved, because a test file was not checked")
        write_file(score.audit.root / BASELINE_FILE, score.as_baseline())
    if score.regressions or score.value < (args.min or 0):
        return 1
    return 2 if score.audit.missed_tests else 0


def _mark(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 100:
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 to 100, found {text!r}")
    return int(text)
