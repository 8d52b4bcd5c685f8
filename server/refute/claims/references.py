"""Follows a name to its definition, in whichever way its language needs."""

from collections.abc import Iterator

from refute.claims import tree_references
from refute.claims.code.outline import Definition, Found, Outline, Reference
from refute.claims.code.tree_outline import TreeOutline
from refute.claims.diff_side import Side

# `python_references` loads the semantic model, which most descriptions never need.


def exported(side: Side, home: Outline, name: str) -> Found:
    """What a name of a file stands for in the end. The file may be gone from this side."""
    if isinstance(home, TreeOutline):
        return tree_references.exported(side, home, name)
    from refute.claims import python_references

    return python_references.exported(side, home.path, name)


def member(side: Side, owner: Definition, name: str) -> Found:
    if not owner.path.endswith((".py", ".pyi")):
        return tree_references.member(side, owner, name)
    from refute.claims import python_references

    return python_references.member(side, owner, name)


def references(side: Side, user: Outline, name: str) -> Iterator[Reference]:
    if isinstance(user, TreeOutline):
        return tree_references.references(side, user, name)
    from refute.claims import python_references

    return python_references.references(side, user.path, name)


def imported_files(side: Side, user: Outline, module: str) -> list[str]:
    if isinstance(user, TreeOutline):
        return user.locate(module, side)
    from refute.claims import python_references

    return python_references.imported_files(side, user.path, module)
