"""Modules that are in the standard library of some Python, though not of this one."""

import ast
import re

from refute.project.interpreters import Interpreter
from refute.syntax.nodes import Function
from refute.syntax.text import Source

OLDEST = (2, 7)
VERSION = re.compile(r"(?i)python\D{0,12}(\d\.\d+)")


def standard_versions(module: str) -> list[str]:
    import stdlibs

    if module not in stdlibs.stdlib_module_names(stdlibs.ALL):
        return []
    return [
        version
        for version in stdlibs.KNOWN_VERSIONS
        if _numbers(version) >= OLDEST and module in stdlibs.stdlib_module_names(version)
    ]


def other_pythons(module: str, interpreter: Interpreter) -> str:
    """The versions whose standard library has the module, if this version is not among them."""
    import stdlibs

    versions, version = standard_versions(module), interpreter.version[:2]
    if versions and version < _numbers(versions[0]):
        return f"Python {versions[0]} and later"
    if versions and version > _numbers(versions[-1]) and versions[-1] != stdlibs.KNOWN_VERSIONS[-1]:
        return f"Python {versions[-1]} and earlier"
    return ""


def is_documented(module: str, source: Source, line: int) -> bool:
    """Whether the docstring of a function around the line names a Python that has the module."""
    versions = set(standard_versions(module))
    above = "\n".join(each for each in source.lines[:line] if not each.lstrip().startswith("#"))
    if versions.isdisjoint(VERSION.findall(above)):
        return False  # without parsing it
    functions = (node for node in ast.walk(source.tree) if isinstance(node, Function))
    around = (each for each in functions if each.lineno < line <= (each.end_lineno or 0))
    named = (v for each in around for v in VERSION.findall(ast.get_docstring(each) or ""))
    return not versions.isdisjoint(named)


def standard_elsewhere(module: str, interpreter: Interpreter) -> str:
    """Why a top-level module is missing here; empty if it never was standard."""
    if not standard_versions(module):
        return ""
    which = other_pythons(module, interpreter) or "another platform or build"
    return f"standard library of {which}; this is {interpreter.label} on {interpreter.platform}"


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
