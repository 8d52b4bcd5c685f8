"""Whether the libraries that a project plugs into a framework may supply a name."""

from collections.abc import Iterable

from refute.semantic import Model, Module


def is_own(model: Model, dotted: str) -> bool:
    """Whether it starts with one of the project's own modules."""
    found = model.resolve(dotted.partition(".")[0])
    return any(type(each) is Module and bool(each.file or each.folders) for each in found)


def may_match(model: Model, packages: Iterable[str], pattern: str, if_missing: bool = True) -> bool:
    """Whether their source has the pattern. `if_missing` is the answer for one not installed."""
    asked = tuple(sorted(set(packages)))
    if not asked:
        return False
    answer = model.ask("sys", "libraries.sources.search", asked, pattern)
    return bool(answer.get("found", True) or (answer["missing"] and if_missing))
