"""The packages that one side of a change declares, in any of its manifests."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from refute.claims import paths
from refute.claims.diff import once
from refute.claims.diff_side import MAX_QUOTE, Side
from refute.claims.results import Evidence
from refute.project.manifests.python import parser_for
from refute.project.manifests.reading import BadManifest, parse_toml, table
from refute.project.manifests.requirements import normalised

OTHERS = ("package.json", "go.mod", "Cargo.toml")
GO_REQUIREMENT = re.compile(r"(?m)^(?:require)?[ \t]+(\S+) v\d\S*(?!.*=>)")
LEADING_WORD = re.compile(r"""(?:^\s*(?:require |- )?|["']|dependencies\.)([\w@][\w./-]*)""")
JSON_KEY = re.compile(r'"([^"]+)"\s*:')
DEVELOPMENT = re.compile(r"(?i)dev|test|lint|docs|group")
SECTION = re.compile(r'\s*(?:\[.*\]\s*$|"?[\w-]+"?\s*[:=]\s*[\[{]\s*$)')


@dataclass(frozen=True)
class Declared:
    name: str
    line: Evidence
    section: str
    """The line that opens its list or table."""

    @property
    def place(self) -> tuple[str, str, str]:
        return self.line.path, self.section, self.name

    @property
    def spelling(self) -> tuple[str, str]:
        return self.line.path, self.line.text.rstrip(",")

    @property
    def indirect(self) -> bool:
        return self.line.text.endswith("// indirect")

    @property
    def for_development(self) -> bool:
        return bool(DEVELOPMENT.search(self.line.path + self.section))


def is_manifest(path: str) -> bool:
    file = Path(path)
    is_known = file.name in OTHERS or parser_for(file) is not None
    return is_known and not (paths.is_record(path) or paths.is_foreign(path) or "lock" in file.name)


@once
def declared(side: Side) -> list[Declared]:
    candidates = (
        p
        for p in side.files
        if re.search(r"\.(?:toml|txt|in|json|mod|cfg|ya?ml)$|setup\.py$|Pipfile$", p)
    )
    manifests = [path for path in candidates if is_manifest(path) and "fixtures/" not in path]
    side.load(manifests)
    return [package for path in manifests for package in _declared_in(path, side)]


def _declared_in(path: str, side: Side) -> Iterator[Declared]:
    text = side.text(path)
    try:
        names = dict.fromkeys(_names(Path(path), text))
    except (BadManifest, ValueError, RecursionError):
        return
    section = ""
    for number, line in enumerate(text.split("\n"), 1):
        words = (JSON_KEY if path.endswith(".json") else LEADING_WORD).findall(line)
        if found := [word for word in words if word in names]:
            quoted = Evidence(path, number, line.strip()[:MAX_QUOTE], side.label)
            yield from (Declared(normalised(each), quoted, section) for each in found)
        elif SECTION.match(line):
            section = line.strip()


def _names(file: Path, text: str) -> list[str]:
    if file.name == "go.mod":
        return GO_REQUIREMENT.findall(text)
    if parser := parser_for(file):
        return [each.name for each in parser(text, Path()).requirements if not each.problem]
    document = table(json.loads(text)) if file.suffix == ".json" else parse_toml(text)
    holders = (document, table(document, "workspace"))
    lists = [
        table(holder, key)
        for holder in holders
        for key in holder
        if key.lower().endswith("dependencies")
    ]
    return [name for each in lists for name in each]
