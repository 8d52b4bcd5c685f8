"""What the checks know of source code: one outline per file, one small module per language."""

from refute.claims.code.outline import Outline
from refute.source.languages import language_of, parse
from refute.source.text import Unreadable, decode


def has_outline(path: str) -> bool:
    return path.endswith((".py", ".pyi")) or language_of(path) in ("go", "javascript", "typescript")


def outline_of(path: str, content: bytes) -> Outline | None:
    """None for another language, and for a file that does not parse."""
    from refute.claims.code import go, javascript, python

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
