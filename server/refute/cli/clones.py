"""`refute clones`: finds copied code."""

from refute.cli.options import positive_int, style_for
from refute.cli.progress import progress
from refute.cli.suite_options import emit, root_of, suite_parser
from refute.output.suite_json import clones_json
from refute.output.suite_terminal import clones_lines
from refute.suite.clones import MIN_LINES, find_clones


def main(argv: list[str]) -> int:
    parser = suite_parser("clones", "0 whatever is found; 2 could not run, or found no source file")
    parser.add_argument(
        "--min-lines",
        type=positive_int,
        default=MIN_LINES,
        metavar="N",
        help=f"the fewest lines of code that count as a copy (default: {MIN_LINES})",
    )
    parser.add_argument(
        "--normalize-idents", action="store_true", help="also find copies whose names were changed"
    )
    args = parser.parse_args(argv)
    with progress("reading") as update:
        clones = find_clones(root_of(args), args.min_lines, args.normalize_idents, update)
    emit(args, clones_json(clones), clones_lines(clones, style_for(args)))
    return 0 if clones.files_scanned else 2
