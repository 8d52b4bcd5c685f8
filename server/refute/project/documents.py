"""The files besides Python's own whose names are checked: manuals, and `pyproject.toml`."""

import contextlib
import re
from pathlib import Path, PurePath

PYPROJECT = "pyproject.toml"
MARKDOWN = (".md", ".markdown")
DOCUMENTS = (*MARKDOWN, PYPROJECT)
MOST_SEARCHED = 2**22
HAS_PYTHON = re.compile(rb"(?:```|~~~)[ {.]*py", re.I)
HAS_ENTRY_POINTS = re.compile(rb"scripts|entry-points|poetry\.plugins")
MANUAL = re.compile(
    r"(?<![a-z])(?:readme|docs?|documentation|guides?|tutorials?|usage|quick.?start|contributing"
    r"|examples?|reference|manual|how.?to|faq|getting.started)(?![a-z])"
    r"|(?:^|/)api\.md$|(?:^|/)(?:agents|claude|gemini)\.md$"
)
# Records of what was, and plans of what may be.
NO_MANUAL = re.compile(
    r"(?<![a-z])(?:change(?:log|s)|history|news|releases?|archived?s?|old|legacy|deprecated|adrs?"
    r"|decisions?|plans?|planning|proposals?|rfcs?|prds?|specs?|specifications?|designs?|roadmap"
    r"|todos?|ideas|research|reviews?|reports?|analysis|audits?|summary|notes|stories|epics?"
    r"|phases?|sprints?|\d{4}-\d\d-\d\d)(?![a-z])"
)


def is_document(path: PurePath) -> bool:
    return path.name.endswith(MARKDOWN) or path.name == PYPROJECT


def is_manual(path: PurePath, root: PurePath) -> bool:
    """Whether a Markdown file, by its path in the project, describes the code as it is."""
    name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix().lower()
    return bool(MANUAL.search(name)) and not NO_MANUAL.search(name)


def has_names(path: Path, root: Path) -> bool:
    """Whether a walk should count the document among the files to check."""
    is_manifest = path.name == PYPROJECT
    if is_document(path) and (is_manifest or is_manual(path, root)) and path.is_file():
        with contextlib.suppress(OSError), path.open("rb") as file:
            sign = HAS_ENTRY_POINTS if is_manifest else HAS_PYTHON
            return bool(sign.search(file.read(MOST_SEARCHED)))
    return False
