"""Keeps refute's compiled code in the cache where Python will not keep it beside the source.

uv compiles nothing when it installs, and containers often set PYTHONDONTWRITEBYTECODE. Each start
would then spend seconds on compiling.
"""

import os
import sys


def keep_own_bytecode() -> None:
    if sys.dont_write_bytecode or not os.access(os.path.dirname(__file__), os.W_OK):
        from refute.guest.bytecode import keep_in
        from refute.project.cache import cache_folder

        # No sandboxed run can write to this folder.
        keep_in([os.path.abspath(cache_folder() / "bytecode" / "own")], installed=("",))
