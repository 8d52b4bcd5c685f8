"""Whether the project or its libraries write a name down, in ways that no value shows."""

from __future__ import annotations

import re

from refute.semantic import surveys
from refute.semantic.inference import outside_stores
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import Frame

CONTEXT = 200
# A string of names, such as "x y" or "x, y". What stands before a name is matched backwards.
TEXT_BEFORE = TEXT_AFTER = re.compile(rb"""(?:[ ,][\w ,]*)?["']""")
BOUND_AFTER, PART_BEFORE = re.compile(rb" *(?:=(?!=)|:)"), re.compile(rb"[.\w]")


def is_spelled(at: Frame, name: str, as_text: bool = False) -> bool:
    """Whether the project has the name in a string, or defines it, anywhere."""
    word, index = outside_stores.spelling(name), at.file.world.index
    if index is None:
        return False
    paths = dict.fromkeys([at.file.path, *sorted(index.mentions(at.node, word))])
    whole = re.compile(re.escape(word.encode()) + rb"\b")
    for path in paths:
        text = index.text(at.read_whole(at.file.world.file(path)).path)
        for found in whole.finditer(text):
            before = text[max(found.start() - CONTEXT, 0) : found.start()]
            after = text[found.end() : found.end() + CONTEXT]
            if TEXT_AFTER.match(after) and TEXT_BEFORE.match(before[::-1]):
                return True
            is_defined = before.endswith((b"def ", b"class "))
            is_bound = BOUND_AFTER.match(after) and not PART_BEFORE.match(before[-1:])
            if not as_text and (is_defined or is_bound):
                return True
    return False


def matches(at: Frame, word: str, pattern: str) -> list[File]:
    """Those of the project's files with `word` whose text has the pattern."""
    world, search = at.file.world, re.compile(pattern.encode()).search
    files = dict.fromkeys([at.read_whole(at.file), *world.mentioning(at, word)])
    return [file for file in files if world.index and search(world.index.text(file.path))]


def is_served(at: Frame, module: str) -> bool:
    """Whether a file that alters imports has the module's whole name in a string."""
    files = matches(at, module.rpartition(".")[2], f"""["']{re.escape(module)}["'.]""")
    return any(at.notes(file).alters_imports for file in files)


def is_defined_anywhere(at: Frame, name: str, package: str = "") -> bool:
    reachable = surveys.imported_surveys(at, "builtins", *filter(None, [package]))
    if any(name in survey.members or name in survey.outside_stores for survey in reachable):
        return True
    return is_spelled(at, name) or bool(outside_stores.stores(at, name))
