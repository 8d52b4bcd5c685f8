"""Whether the project or its libraries write a name down, in ways that no value shows."""

from __future__ import annotations

import re

from refute.semantic.inference import outside_stores
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import Frame

CONTEXT = 200
# A string of names, such as "x y" or "x, y". What stands before a name is matched backwards.
TEXT_BEFORE = TEXT_AFTER = re.compile(rb"""(?:[ ,][\w ,]*)?["']""")
KEYWORD_AFTER, KEYWORD_BEFORE = re.compile(rb"=(?!=)"), re.compile(rb"\s*[(,]")


def is_named(at: Frame, name: str, as_text: bool = False) -> bool:
    """Whether the project has the name in a string or as a keyword, outside others' tests."""
    world = at.file.world
    files = world.mentioning(at, outside_stores.spelling(name))
    files = [file for file in files if outside_stores.may_meet(at, file)]
    return any(is_named_in(at, file, name, as_text) for file in dict.fromkeys([at.file, *files]))


def is_named_in(at: Frame, file: File, name: str, as_text: bool = False) -> bool:
    index, word = file.world.index, outside_stores.spelling(name)
    text = index.text(at.read_uses(file, word).path) if index else b""
    for found in re.finditer(re.escape(word.encode(errors="surrogatepass")) + rb"\b", text):
        before = text[max(found.start() - CONTEXT, 0) : found.start()][::-1]
        after = text[found.end() : found.end() + CONTEXT]
        if TEXT_AFTER.match(after) and TEXT_BEFORE.match(before):
            return True
        if not as_text and KEYWORD_AFTER.match(after) and KEYWORD_BEFORE.match(before):
            return True
    return False


def matches(at: Frame, word: str, pattern: str) -> list[File]:
    """Those of the project's files with `word` whose text has the pattern."""
    world = at.file.world
    if not world.index:
        return []
    own = [at.file] * bool(
        re.search(pattern.encode(errors="surrogatepass"), world.index.text(at.file.path))
    )
    others = world.index.matches(at.node, word, pattern) - {at.read_whole(at.file).path}
    return own + world.read(at, others)


def is_served(at: Frame, module: str) -> bool:
    """Whether a file that alters imports has the module's whole name in a string."""
    files = matches(at, module.rpartition(".")[2], f"""["']{re.escape(module)}["'.]""")
    return any(at.notes(file).alters_imports for file in files)
