"""Picks the outline for a file by its language."""

import re

from refute.claims.code.outline import Outline
from refute.syntax.languages import language_of, parse
from refute.syntax.text import Unreadable, decode

FAMILIES = {"go": "go", "javascript": "script", "typescript": "script"}
# A file whose lines are longer than this on average is a bundle, and nobody's source.
MINIFIED_LINE = 200
PYTHON_SHAPES = (
    r"(?:def|class|type|as|for) NAME\b|^[ \t]*(?:self\.|cls\.)?NAME *(?::| =)|^NAME=|\.NAME=[^=]"
    r"|^[ \t]*[\w(*., ]*\bNAME\b[\w*., ()]* = "
)
OTHER_SHAPES = (
    r"(?:class|func|function\*?|type|interface|enum|const|let|var|namespace|\)|async|static|public"
    r"|private|protected|readonly|abstract|get|set|as)[ \t]+NAME\b|(?:this|exports)\.NAME *="
    r"|^[ \t]*(?:\w+, )*NAME\b(?!\.|\(.*\);$)|(?:const|let|var|exports =) *[{[][^=]*\bNAME\b"
)


def family_of(path: str) -> str | None:
    """Files of one family can import each other. None for a language that has no outline."""
    return "python" if path.endswith((".py", ".pyi")) else FAMILIES.get(language_of(path) or "")


def has_outline(path: str) -> bool:
    return family_of(path) is not None


def _is_bundle(size: int, lines: int) -> bool:
    return size > MINIFIED_LINE * (lines + 10)


def may_define(path: str, text: str, name: str) -> bool:
    """False only if the file surely does not define the name. It is much quicker than parsing."""
    if name not in text or _is_bundle(len(text), text.count("\n")):
        return False
    shapes = PYTHON_SHAPES if path.endswith((".py", ".pyi")) else OTHER_SHAPES
    defining = re.compile(shapes.replace("NAME", re.escape(name)))
    return any(defining.search(line.rstrip()) for line in text.split("\n") if name in line)


def outline_of(path: str, content: bytes) -> Outline | None:
    """None for another language, for a bundle, and for a file that does not parse."""
    from refute.claims.code import go, javascript, python

    if _is_bundle(len(content), content.count(b"\n")):
        return None
    try:
        if path.endswith((".py", ".pyi")):
            return python.PythonOutline(path, decode(content))
        if not has_outline(path):
            return None
        tree = parse(path, content)
        if tree.root.has_error:
            return None
        return (go.GoOutline if tree.language == "go" else javascript.ScriptOutline)(path, tree)
    except (Unreadable, RecursionError):
        return None
