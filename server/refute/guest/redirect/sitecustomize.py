"""Has each Python of a mutation run import the project from its copy; PYTHONPATH leads here.

However the project is installed, a module that is found in the original is taken from the copy.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [path for path in sys.path if path != HERE]
ORIGINAL, COPY = (os.environ.get(f"REFUTE_{name}", "") for name in ("ORIGINAL", "COPY"))
LOG = os.environ.get("REFUTE_RUN_LOG")


class Redirect:
    @classmethod
    def find_spec(
        cls, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        # Only the later finders: an earlier one has had its turn, and may be the caller.
        later = sys.meta_path[sys.meta_path.index(cls) + 1 :] if cls in sys.meta_path else []
        found = (f.find_spec(name, path, target) for f in later if hasattr(f, "find_spec"))
        spec = next(filter(None, found), None)
        if spec and spec.origin and spec.origin.endswith(".py"):
            real = os.path.realpath(spec.origin)
            twin = os.path.join(COPY, real[len(ORIGINAL) + 1 :])
            # An environment within the project is only a link in the copy.
            if real.startswith(os.path.join(ORIGINAL, "")) and os.path.realpath(twin) == twin:
                return spec_from_file_location(name, twin) if os.path.isfile(twin) else spec
        return spec


def note_what_runs(event: str, arguments: "tuple[object, ...]") -> None:
    if event == "exec" and LOG:
        file = getattr(arguments[0], "co_filename", "")
        if file.endswith(".py"):
            line = os.fsencode(os.path.abspath(file)) + b"\0"
            try:
                with _open(LOG, "ab", buffering=0) as log:
                    log.write(line)
            except OSError:
                return  # A test may have used up the descriptors, or dropped its rights.


_open = open  # Tests patch the builtin.
if ORIGINAL and COPY:
    sys.meta_path.insert(0, Redirect)
if LOG:
    sys.addaudithook(note_what_runs)

displaced = PathFinder.find_spec(__name__)
if displaced and displaced.loader:
    displaced.loader.exec_module(module_from_spec(displaced))
