"""Modules that are in the standard library of some Python, though not of this one."""

from refute.project.interpreters import Interpreter

OLDEST = (2, 7)


def standard_versions(module: str) -> list[str]:
    import stdlibs

    if module not in stdlibs.stdlib_module_names(stdlibs.ALL):
        return []
    return [
        version
        for version in stdlibs.KNOWN_VERSIONS
        if _numbers(version) >= OLDEST and module in stdlibs.stdlib_module_names(version)
    ]


def standard_elsewhere(module: str, interpreter: Interpreter) -> str:
    """The reason that a missing top-level module is not checked; empty if it never was standard."""
    versions = standard_versions(module)
    if not versions:
        return ""
    if interpreter.version[:2] < _numbers(versions[0]):
        which = f"Python {versions[0]} and later"
    elif interpreter.version[:2] > _numbers(versions[-1]):
        which = f"Python {versions[-1]} and earlier"
    else:
        which = "another platform or build"
    return f"standard library of {which}; this is {interpreter.label} on {interpreter.platform}"


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
