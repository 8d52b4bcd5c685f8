"""One page per kind, which hover, `refute explain`, SARIF and the docs all read.

A page is a heading (`# KIND: title`), a one-paragraph summary, and then any sections. A rule's
page is its docstring, which is read without loading the rule. The other engines' pages lie here.
"""

import ast
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
RULES = FOLDER.with_name("rules")


@cache
def _files() -> dict[str, Path]:
    found = {path.stem: path for path in FOLDER.glob("*.md")}
    for path in RULES.glob("[!_]*.py"):
        with path.open(encoding="utf-8") as file:
            found[file.readline().lstrip('r"').partition(":")[0]] = path
    return found


def topics() -> list[str]:
    return sorted(_files())


def kinds() -> list[str]:
    """The topics that a finding can have as its kind. Those about tests are in lower case."""
    return [topic for topic in topics() if topic.isupper() and topic != "NO_CONTRACT"]


def source(topic: str) -> Path:
    return _files()[topic]


def page(topic: str) -> str:
    path = source(topic)
    text = path.read_text(encoding="utf-8")
    return text if path.suffix == ".md" else f"# {ast.get_docstring(ast.parse(text))}\n"


def title(topic: str) -> str:
    return page(topic).partition("\n")[0].removeprefix(f"# {topic}").removeprefix(": ")


def summary(topic: str) -> str:
    return " ".join(page(topic).split("\n\n")[1].split())
