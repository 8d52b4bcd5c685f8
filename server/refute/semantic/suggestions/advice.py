"""The names that a library itself offers for a false one: in an error, a warning or a docstring."""

from __future__ import annotations

import re

from refute.semantic import labels
from refute.semantic.inference import live_values
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Value

QUOTED = re.compile(r"`(?:[\w.]+[.:])?(\w+)`")
ADVISED = re.compile(
    r"(?:did you mean|\buse|renamed to|replaced (?:by|with)|in favou?r of)"
    r"""(?: the)?[\s:`'"~.]+(?:(?:func|meth|class|attr):[`~.]+)?(?:[\w.]+\.)?(\w+)""",
    re.IGNORECASE,
)
# What follows the old name in `renamed("old", "new")`, or in a table of such names.
PAIRED = re.compile(r"""[,:]\s*(?:\w+=)?["'](\w+)["']""")
MOST_PARAMETERS = 2


def in_message(message: str) -> list[str]:
    return QUOTED.findall(message) + ADVISED.findall(message)


def modules_in(message: str, parent: str) -> list[str]:
    """The submodules of `parent` that it names."""
    return re.findall(rf"\b{re.escape(parent)}\.(\w+)", message)


def in_source(at: Frame, owner: Value, name: str) -> list[str]:
    """From its deprecation notes, which often outlast the name."""
    package = labels.top_package(at, owner)
    if not at.env.installed.has(package):
        return []
    answer = at.env.oracle.ask(package, "advice.passages", package, name)
    found = (ADVISED.search(each) or PAIRED.match(each) for each in answer.get("passages", []))
    return [*answer.get("heirs", []), *(each[1] for each in found if each)]


def in_docstring(at: Frame, callee: Value, keyword: str) -> list[str]:
    """The parameters whose description has the false keyword, if that singles them out."""
    if not (path := live_values.path_of(callee)):
        return []
    answer = at.env.oracle.ask(str(path[0]), "advice.parameters_about", path, keyword)
    names: list[str] = answer.get("names", [])
    return names if len(names) <= MOST_PARAMETERS else []


def of_parameters(at: Frame, callee: Value, keyword: str) -> tuple[dict[str, str], list[str]]:
    """The description of each; and those that take an object which is made with the keyword."""
    path = live_values.path_of(callee)
    answer = at.env.oracle.ask(str(path[0]), "advice.parameters", path, keyword) if path else {}
    return answer.get("docs", {}), answer.get("parts", [])
