"""Whether the project puts another module of some name first on the import path."""

from __future__ import annotations

import os
import re
from pathlib import PurePath

from refute.semantic import labels, mentions
from refute.semantic.answers import Unknown, reason
from refute.semantic.inference import modules
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import ClassObject, Function, Instance, Module, Type, Value
from refute.syntax.modules import locate

SHADOWED = reason("shadowed", "an edit of `sys.path` may put another module of that name first")
EDITS_PATH = r"sys\.path(?:\.insert\(|\[:\w*\] *=| *= )"


def excuse(at: Frame, about: Type) -> Unknown | None:
    for value in about if at.file.world.index else ():
        top, path = _home(at, value)
        folders = (
            [
                each
                for each in modules.holders(at, top)
                if not path.startswith(os.path.join(each, top))
            ]
            if top
            else []
        )
        if any(_is_put_first(at, os.path.basename(folder)) for folder in folders):
            return SHADOWED
    return None


def is_above(at: Frame, folder: Module, name: str) -> bool:
    """Whether a plain folder's namesake further up has the module, and the path is edited."""
    if folder.is_live or folder.file or "." in folder.name:
        return False
    listing = at.file.world.listing(at)
    above = [each for each in PurePath(at.file.path).parents if folder.name in listing(str(each))]
    has_it = locate(name, [str(each / folder.name) for each in above], listing)
    return bool(has_it and mentions.matches(at, "sys", EDITS_PATH))


def _home(at: Frame, value: Value) -> tuple[str, str]:
    """The top-level module that it was imported from, and its file if that is the project's."""
    if top := labels.top_package(at, value):
        return top, ""
    cls = value.cls if isinstance(value, Instance | ClassObject) else None
    scope = (
        cls.scope if type(cls) is SourceClass else value.scope if type(value) is Function else None
    )
    file = value.file if type(value) is Module else scope.file if scope else None
    if file is None or file is at.file:
        return "", ""
    return (value.name if type(value) is Module else file.module).partition(".")[0], file.path


def _is_put_first(at: Frame, folder: str) -> bool:
    """Whether a file that edits the path names the folder in a string."""
    word = re.findall(r"\w+", folder)[-1:]
    named = rf"""["'/]{re.escape(folder)}["'/]"""
    return bool(word) and bool(mentions.matches(at, word[0], rf"(?s)\A(?=.*{EDITS_PATH}).*{named}"))
