"""`refute board`: ranks folders by defects per 100 lines."""

import argparse
from pathlib import Path

from refute.cli import options
from refute.cli.progress import progress
from refute.cli.writing import write_file
from refute.finding import RefuteError
from refute.output import board, board_html
from refute.session.board import rank_folders
from refute.session.run import Options
from refute.session.session import Checker

PAGES = {".md": board.as_markdown, ".html": board_html.render}
EXIT_CODES = "Exit status: 0 whatever the ranking; 2 if no folder could be checked."


def main(argv: list[str]) -> int:
    parser = options.command_parser("board", EXIT_CODES)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=_page, metavar="FILE", help="also write a .md or .html page")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options.add_python(parser)
    options.add_run(parser)
    options.add_online(parser)
    options.add_colour(parser)
    args = parser.parse_intermixed_args(argv)
    # One rule for all: a folder's own `run = false` must not hide its broken examples.
    chosen = Options(
        run=args.run is not False, timeout=args.timeout, memory=args.memory, online=args.online
    )
    with Checker(python=args.python, base=Path.cwd()) as checker, progress("folders") as update:
        standings = rank_folders(checker, list(dict.fromkeys(args.folders)), chosen, update)
    if all(standing.failure for standing in standings):
        causes = "; ".join(f"{standing.folder}: {standing.failure}" for standing in standings)
        raise RefuteError(f"no folder could be checked ({causes})")
    style = options.style_for(args)
    print(board.as_json(standings) if args.json else board.as_terminal(standings, style))
    if args.out:
        write_file(args.out, PAGES[args.out.suffix.lower()](standings))
    return 0


def _page(text: str) -> Path:
    if Path(text).suffix.lower() not in PAGES:
        raise argparse.ArgumentTypeError(
            f"expected a name that ends in .md or .html, found {text!r}"
        )
    return Path(text)
