"""One page per kind, which hover, `refute explain`, SARIF and the docs all read.

A page is a heading (`# KIND: title`), a one-paragraph summary, and then any sections.
"""

from pathlib import Path

FOLDER = Path(__file__).parent


def topics() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.md"))


def page(topic: str) -> str:
    return (FOLDER / f"{topic}.md").read_text(encoding="utf-8")


def title(topic: str) -> str:
    return page(topic).partition("\n")[0].removeprefix(f"# {topic}").removeprefix(": ")


def summary(topic: str) -> str:
    return " ".join(page(topic).split("\n\n")[1].split())
