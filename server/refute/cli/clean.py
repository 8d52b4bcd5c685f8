"""`refute clean`: empties the cache."""

from refute.cli.options import command_parser
from refute.project.cache import cache_folder
from refute.project.tidying import empty


def main(argv: list[str]) -> int:
    command_parser("clean", "All that it held is made again when it is needed.").parse_args(argv)
    print(f"Removed {empty() / 2**20:.1f} MB from {cache_folder()}")
    return 0
