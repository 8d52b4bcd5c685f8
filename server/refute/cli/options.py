"""The flags that several commands share."""

import argparse
import math
import os
import sys

from refute.cli.main import COMMANDS
from refute.output.style import Style


def command_parser(name: str, epilog: str | None = None) -> argparse.ArgumentParser:
    # No abbreviations: a later flag would break the scripts that relied on one.
    summary = COMMANDS[name]
    description = f"{summary[0].upper()}{summary[1:]}."
    return argparse.ArgumentParser(
        f"refute {name}", description=description, epilog=epilog, allow_abbrev=False
    )


def add_python(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the interpreter to ask: an executable, an environment folder, or `self` "
        "(default: the project's environment)",
    )


def add_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--run",
        action=argparse.BooleanOptionalAction,
        help="whether to run docstring examples, in the sandbox (default: run them)",
    )
    add_limits(parser)


def add_limits(parser: argparse.ArgumentParser, timed: str = "one file's code") -> None:
    """`--timeout` and `--memory`, which are None where the project's settings should decide."""
    parser.add_argument(
        "--timeout",
        type=positive_float,
        metavar="SECONDS",
        help=f"the time that {timed} may run (default: 15)",
    )
    parser.add_argument(
        "--memory",
        type=positive_int,
        metavar="MB",
        help="the resident memory that it may use (default: 512)",
    )


def add_online(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--online",
        action="store_true",
        help="ask your package index whether the packages that are not installed exist",
    )


def add_colour(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-color",
        "--no-colour",
        action="store_true",
        help="print no colours (or set NO_COLOR)",
    )


def style_for(args: argparse.Namespace) -> Style:
    """The style of standard output, for a parser that was given `add_colour`."""
    if args.no_color or os.environ.get("NO_COLOR"):
        return Style(colour=False)
    on_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return Style(colour=on_terminal or bool(os.environ.get("FORCE_COLOR")))


def positive_float(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number above 0, found {text!r}")


def positive_int(text: str) -> int:
    if not text.strip().isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, found {text!r}")
    return int(text)
