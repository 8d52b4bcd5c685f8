"""Python requirements, and pip's requirements file format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from refute.finding import Span
from refute.project.manifests.indexes import Indexes, pip_indexes
from refute.project.manifests.reading import with_plain_newlines

NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?")
FILE_NAME = re.compile(r"(?i)(.*[-_.])?(requirements?|reqs|constraints)([-_.].*)?\.(txt|in)")
COMMENT = re.compile(r"(^|\s)#.*")
OPTION = re.compile(r"(--[a-z-]+|-[a-z])[\s=]*(.*)")
SHORT_OPTIONS = {
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-i": "--index-url",
    "-f": "--find-links",
}
LOCATION = re.compile(r"(?i)[.~$]|[^\s@;]*([/\\]|\.(whl|zip|tar\.gz|tgz|tar\.bz2)(\[|;|\s|$))")
NOWHERE = Span(1, 1, 1, 1)


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


@dataclass(frozen=True)
class Requirement:
    name: str
    span: Span = NOWHERE
    version: str = ""
    """What is said of its version, in the manifest's own form."""
    direct: bool = False
    """It comes from a path, an address or conda, so an index need not know it."""
    is_conda: bool = False
    is_for_building: bool = False
    problem: str = ""
    """Why it is no requirement at all; `name` then holds what was written."""


@dataclass
class Manifest:
    """What one file says."""

    requirements: list[Requirement] = field(default_factory=list)
    indexes: Indexes = field(default_factory=Indexes)
    includes: list[Path] = field(default_factory=list)
    own_name: str = ""
    locked: bool = False
    """A resolver wrote it, so each of its packages has existed."""


def is_requirements_file(path: Path) -> bool:
    in_folder = path.parent.name.lower() == "requirements" and path.suffix in (".txt", ".in")
    return in_folder or bool(FILE_NAME.fullmatch(path.name))


def requirement(text: str, line: int = 1, column: int = 1) -> Requirement:
    """A dependency specifier that starts at the given place."""
    from packaging import requirements

    try:
        parsed = requirements.Requirement(text)
    except (requirements.InvalidRequirement, RecursionError) as error:
        span = Span(line, column, line, column + len(text))
        cause = str(error).partition("\n")[0]
        # What follows the first word may be an address that holds a password.
        word = NAME.match(text)
        return Requirement(word[0] if word else text[:1], span, problem=cause)
    span = Span(line, column, line, column + len(parsed.name))
    return Requirement(parsed.name, span, str(parsed.specifier), direct=bool(parsed.url))


def parse_requirements(text: str, folder: Path) -> Manifest:
    manifest = Manifest()
    options: dict[str, str] = {}
    for number, column, line in _logical_lines(text):
        option = OPTION.fullmatch(line)
        flag = SHORT_OPTIONS.get(option[1], option[1]) if option else ""
        if option and flag in ("--requirement", "--constraint"):
            # The name may be shown, and the query of an address may hold a token.
            manifest.includes.append(folder / option[2].strip("\"'").partition("?")[0])
        elif option and flag != "--editable":
            # Several options may share a line.
            for part in filter(None, map(OPTION.fullmatch, re.split(r"\s+(?=-)", line))):
                key = SHORT_OPTIONS.get(part[1], part[1]).removeprefix("--")
                value = part[2].strip("\"'") or "true"
                options[key] = f"{options.get(key, '')} {value}"
        elif option or LOCATION.match(line):
            span = Span(number, column, number, column + len(line))
            if name := _name_at(option[2] if option else line):
                manifest.requirements.append(Requirement(name, span, direct=True))
        else:
            specifier = re.split(r"\s+--?[a-zA-Z]", line)[0]
            manifest.requirements.append(requirement(specifier, number, column))
    manifest.indexes = pip_indexes(options, folder)
    return manifest


def _name_at(location: str) -> str:
    """The likely name of the project at a path or an address."""
    named = re.search(r"egg=([\w.-]+)", location) or re.match(r"(\w[\w.-]*)(\[.*])? *@", location)
    if named:
        return named[1]
    last = re.split(r"[#?\[;]", location)[0].rstrip("/\\ ")
    last = re.split(r"[/\\]", re.sub(r"\.git@.*", "", last))[-1]
    word = NAME.match(re.split(r"@|-\d|\.(?:git|zip|tar)\b", last)[0])
    return word[0] if word else ""


def _logical_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Each entry's line, column and text, with continuations joined and comments dropped."""
    joined, first = "", 0
    for number, line in enumerate([*with_plain_newlines(text).split("\n"), ""], 1):
        first = first if joined.strip() else number
        line = COMMENT.sub("", line).rstrip()
        joined = (joined if joined.strip() else "") + line.removesuffix("\\")
        if joined.strip() and not line.endswith("\\"):
            yield first, len(joined) - len(joined.lstrip()) + 1, joined.strip()
            joined = ""
