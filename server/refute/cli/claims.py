"""`refute claims`: checks a description against its diff."""

import argparse
import json
import sys
from pathlib import Path

from refute.claims import samples
from refute.claims.audit import Options
from refute.claims.calibration import Calibration, calibrate, parse_cases
from refute.cli import auditing, options
from refute.cli.writing import write_file
from refute.finding import RefuteError
from refute.output import calibration

EPILOG = (
    "Also: `refute claims patterns`, `template`, `demo`, `calibrate` and `report`. "
    "Exit status: 0 whatever the verdicts (see `refute gate`); 2 could not run."
)
SOME_CASE_FAILED = 2


def main(argv: list[str]) -> int:
    if argv and argv[0] in SUBCOMMANDS:
        run = SUBCOMMANDS[argv[0]]
        parser = argparse.ArgumentParser(
            f"refute claims {argv[0]}", description=run.__doc__, allow_abbrev=False
        )
        return run(parser, argv[1:])
    parser = options.command_parser("claims", EPILOG)
    auditing.add_change(parser)
    args = parser.parse_args(argv)
    print(auditing.render(auditing.audit_change(args), args))
    return 0


def _patterns(parser: argparse.ArgumentParser, argv: list[str]) -> int:
    """List the kinds of claim, each with an example and what is looked for."""
    parser.parse_args(argv)
    for kind, (example, check) in samples.PATTERNS.items():
        print(f"{kind:<15} {example:<38} {check}")
    print("\nA bullet `- [KIND] text` states a claim outright.")
    return 0


def _template(parser: argparse.ArgumentParser, argv: list[str]) -> int:
    """Print a pull request template whose claims are easy to check."""
    parser.parse_args(argv)
    print(samples.TEMPLATE, end="")
    return 0


def _demo(parser: argparse.ArgumentParser, argv: list[str]) -> int:
    """Check a made-up description against a made-up change."""
    auditing.add_output(parser)
    args = parser.parse_args(argv)
    if args.format in (None, "terminal"):
        print(
            "".join(f"> {line}".rstrip() + "\n" for line in samples.DEMO_DESCRIPTION.splitlines())
        )
    print(auditing.render(samples.demo(), args))
    return 0


def _calibrate(parser: argparse.ArgumentParser, argv: list[str]) -> int:
    """Compare the verdicts on your own changes with your labels."""
    parser.add_argument(
        "--emit-worksheet",
        type=Path,
        metavar="FILE",
        help="write the cases again, with their claims and room for labels",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    args, result = _run_cases(parser, argv)
    if args.emit_worksheet:
        _write(args.emit_worksheet, calibration.worksheet(result), args.cases)
    print(
        json.dumps(calibration.as_json(result), indent=2)
        if args.json
        else calibration.as_text(result)
    )
    return SOME_CASE_FAILED if result.failed else 0


def _report(parser: argparse.ArgumentParser, argv: list[str]) -> int:
    """Write the verdicts on many changes into one file: HTML if it is so named, else Markdown."""
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the file to write")
    args, result = _run_cases(parser, argv)
    render = calibration.as_html if args.out.suffix == ".html" else calibration.as_markdown
    _write(args.out, render(result), args.cases)
    if result.failed:
        print(f"refute: {len(result.failed)} of the cases could not be checked", file=sys.stderr)
    return SOME_CASE_FAILED if result.failed else 0


def _run_cases(
    parser: argparse.ArgumentParser, argv: list[str]
) -> tuple[argparse.Namespace, Calibration]:
    parser.add_argument(
        "--cases", type=Path, required=True, metavar="FILE", help="JSON Lines, one change a line"
    )
    args = parser.parse_args(argv)
    cases = list(parse_cases(auditing.read_input(str(args.cases)), args.cases))
    if not cases:
        raise RefuteError(f"{args.cases} holds no case")
    return args, calibrate(cases, Options(plugins=True))


def _write(path: Path, text: str, cases: Path) -> None:
    if path.resolve() == cases.resolve():
        raise RefuteError(f"{path} holds the cases; name another file to write")
    write_file(path, text)


SUBCOMMANDS = {
    "patterns": _patterns,
    "template": _template,
    "demo": _demo,
    "calibrate": _calibrate,
    "report": _report,
}
