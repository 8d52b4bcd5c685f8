"""Writes the table in checks.md from each check's own page: `uv run docs/make_checks.py`."""

import os
import re
from pathlib import Path

from refute import manual

PAGE = Path(__file__).with_name("checks.md")
TABLE = re.compile(r"^\| kind \| finds \|.*\n(?:\|.*\n)+", re.MULTILINE)


def row(kind: str) -> str:
    source = Path(os.path.relpath(manual.source(kind), PAGE.parent)).as_posix()
    first_sentence = re.split(r"(?<=\.) ", manual.summary(kind))[0]
    cells = [f"[`{kind}`]({source})", manual.title(kind), first_sentence]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


def table() -> str:
    return "| kind | finds | in full |\n|---|---|---|\n" + "".join(map(row, manual.kinds()))


if __name__ == "__main__":
    text = TABLE.sub(lambda _: table(), PAGE.read_text(encoding="utf-8"), count=1)
    PAGE.write_text(text, encoding="utf-8")
