"""Empties the cache."""

import argparse

from refute.workspace.cache import cache_folder
from refute.workspace.tidying import empty


def main(argv: list[str]) -> int:
    about = "Delete what refute has cached. It is all made again when needed."
    argparse.ArgumentParser(prog="refute clean", description=about).parse_args(argv)
    print(f"Removed {empty() / 2**20:.1f} MB from {cache_folder()}")
    return 0
