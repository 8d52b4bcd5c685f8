"""Reads the orders, supervises the run, and leaves word of how it ended."""

from __future__ import annotations

import marshal
import os
import sys

from .paths import remove_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .orders import Orders

if sys.platform == "win32":
    from .windows import supervise
else:
    from .posix import supervise


def main() -> None:
    with open(sys.argv[-1], "rb") as file:
        orders: Orders = marshal.load(file)
    ending = supervise(orders)
    if ending == "orphaned":
        remove_tree(orders["folder"])
    else:
        with open(os.path.join(orders["folder"], "ending"), "r+") as report:
            report.write(ending)
    os._exit(0)
