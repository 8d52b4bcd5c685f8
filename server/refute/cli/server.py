"""`refute server`: the language server, on stdio."""

from typing import NoReturn

from refute.cli.options import command_parser
from refute.lsp.startup import start


def main(argv: list[str]) -> NoReturn:
    parser = command_parser("server")
    parser.add_argument(
        "--stdio", action="store_true", help="accepted: stdio is the only transport"
    )
    parser.parse_args(argv)
    start()
