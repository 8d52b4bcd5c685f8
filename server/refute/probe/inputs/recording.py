"""The arguments that the project's tests pass, recorded while they run in the sandbox."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from refute.examples.subject import Subject
from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.sandbox import Guest, GuestLost, Limits

RECORDING_SECONDS = 60
"""For the tests of one file. What has been recorded by then is used."""
LIMITS = Limits(memory_mb=2048, processes=256, output_mb=256)

Recipes = dict[str, Any]
"""A recipe for each argument of one call, as `guest/recorder/recipes.py` writes it."""
Recorded = list[tuple[str, str, Recipes]]
"""The file and name of each function that was called, and its arguments."""


def recorded_calls(
    subject: Subject,
    tests: Sequence[Path],
    production: Sequence[Path],
    stamps: Iterable[tuple[int, ...]],
    cancel: threading.Event | None,
) -> dict[str, list[Recipes]]:
    """The calls that these test files make to each function of the subject, by its last name.

    A test file runs once for all of the project's files, and again only when `stamps` change.
    """
    python = subject.interpreter
    state = hash((*stamps, *map(file_stamp, python.site_paths))), python.executable
    entries = {test: entry_path("calls", test, state) for test in tests}
    found: dict[Path, Recorded | None] = {test: load_entry(entries[test]) for test in tests}
    if missing := [test for test in tests if found[test] is None]:
        fresh = _record(subject, missing, production, cancel)
        for test in missing:
            found[test] = fresh[test]
            if not (cancel and cancel.is_set()):
                store_entry(entries[test], fresh[test])
    calls = defaultdict(list)
    for recorded in found.values():
        for file, name, recipes in recorded or ():
            if file == str(subject.path):
                calls[name].append(recipes)
    return calls


def _record(
    subject: Subject,
    tests: Sequence[Path],
    production: Sequence[Path],
    cancel: threading.Event | None,
) -> dict[Path, Recorded]:
    found: dict[Path, Recorded] = defaultdict(list)
    deadline = time.monotonic() + RECORDING_SECONDS
    places = {"tests": tests, "watched": production, "roots": subject.import_roots}
    with Guest("recorder", subject.policy(LIMITS), cwd=subject.root) as guest:
        guest.send({key: list(map(str, paths)) for key, paths in places.items()})
        try:
            while answer := guest.receive(max(deadline - time.monotonic(), 0), cancel):
                found[Path(answer["test"])] += answer["calls"]
        except GuestLost:
            pass  # Tests are only a source of inputs, so those that did not run cost only those.
    return found
