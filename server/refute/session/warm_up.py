"""Fills an empty cache on another core, while an editor's first check runs."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading

from refute.environment.installed import Installed
from refute.environment.oracle import Oracle
from refute.environment.survey import survey, survey_entry
from refute.project.interpreters import Interpreter
from refute.syntax.summaries import Summaries

PROGRAM = f"""
import gc, pickle, sys
gc.disable()
sys.path[:] = sys.argv[1:]
from {__name__} import fill
fill(pickle.load(sys.stdin.buffer))
"""
# Nearly every check reads these stubs, and nearly every finding needs the survey.
STUBS = ("builtins", "typing", "collections/__init__", "typing_extensions", "types")


def warm_up(installed: Installed) -> None:
    """Nobody waits for it: a check that comes to an entry first makes that itself."""
    if (os.cpu_count() or 1) > 1 and not os.path.exists(survey_entry(installed, ())):
        threading.Thread(None, _run, "warm-up", [installed.interpreter], daemon=True).start()


def _run(interpreter: Interpreter) -> None:
    argv = [sys.executable, "-IS", "-c", PROGRAM, *sys.path]
    with contextlib.suppress(OSError):
        subprocess.run(argv, input=pickle.dumps(interpreter), capture_output=True)


def fill(interpreter: Interpreter) -> None:
    installed = Installed(interpreter)
    with contextlib.closing(Oracle(installed)) as oracle:
        for stub in STUBS:
            Summaries(oracle).of_library(os.path.normpath(f"{installed.typeshed}/{stub}.pyi"))
    survey(installed, ())
