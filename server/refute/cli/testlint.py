"""`refute testlint`: finds tests that cannot fail, and other smells."""

import argparse

from refute.cli.options import style_for
from refute.cli.progress import progress
from refute.cli.suite_options import emit, root_of, suite_parser
from refute.output.suite_json import audit_json
from refute.output.suite_terminal import audit_lines
from refute.suite.lint import lint_suite
from refute.suite.smells import SmellKind

EXIT_CODES = (
    "0 passed; 1 a smell that --fail-on names; "
    "2 could not run, found no tests, or could not read a test file"
)


def main(argv: list[str]) -> int:
    parser = suite_parser("testlint", EXIT_CODES)
    parser.add_argument(
        "--fail-on",
        type=_kinds,
        default={SmellKind.VACUOUS},
        metavar="KINDS",
        help=f"`all`, `none`, or some of {', '.join(SmellKind)}, with commas (default: vacuous)",
    )
    parser.add_argument(
        "--base", metavar="REF", help="also report the tests that were weakened since REF"
    )
    args = parser.parse_args(argv)
    if args.base is None and SmellKind.WEAKENED in args.fail_on < set(SmellKind):
        parser.error("--fail-on weakened needs --base")
    with progress("reading") as update:
        audit = lint_suite(root_of(args), args.base, update)
    emit(args, audit_json(audit), audit_lines(audit, args.fail_on, style_for(args)))
    if any(smell.kind in args.fail_on for smell in audit.smells):
        return 1
    return 0 if audit.tests_total and not audit.missed_tests else 2


def _kinds(text: str) -> set[SmellKind]:
    words = text.lower().replace("_", "-").replace(",", " ").split()
    if words in (["all"], ["none"]):
        return set(SmellKind) if words == ["all"] else set()
    for word in words or [""]:
        if word not in list(SmellKind):
            known = ", ".join(SmellKind)
            raise argparse.ArgumentTypeError(f"no kind {word!r}; use all, none, or some of {known}")
    return set(map(SmellKind, words))
