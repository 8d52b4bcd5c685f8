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
FRONT_PAGES = ("readme", "contributing", "agents", "claude", "gemini")
HEAD_LINES = 15
TITLE = re.compile(r"(?m)^# (.*)")
TRACKING = re.compile(r"(?im)^\W*(?:status|priority|(?:estimated )?effort|phase|branch)\W{0,3}:")
STAGE = re.compile(r"(?im)^#+ \W*(?:phase|task|milestone|sprint|week) *\d")


def is_document(path: PurePath) -> bool:
    return path.name.endswith(MARKDOWN) or path.name == PYPROJECT


def is_manual(path: PurePath, root: PurePath) -> bool:
    """Whether a Markdown file lies where a project describes its code as it is."""
    name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix().lower()
    return bool(MANUAL.search(name)) and not NO_MANUAL.search(name)


def is_record(path: PurePath, text: str) -> bool:
    """Whether it has the form of a plan or a report. A front page may hold one, and is none."""
    if path.stem.lower() in FRONT_PAGES:
        return False
    head = "\n".join(text.split("\n", HEAD_LINES)[:HEAD_LINES])
    is_titled = any(NO_MANUAL.search(title.lower()) for title in TITLE.findall(head)[:1])
    return is_titled or bool(TRACKING.search(head)) or len(STAGE.findall(text)) > 1


def has_names(path: Path, root: Path) -> bool:
    """Whether a walk should count the document among the files to check."""
    is_manifest = path.name == PYPROJECT
    if is_document(path) and (is_manifest or is_manual(path, root)) and path.is_file():
        with contextlib.suppress(OSError), path.open("rb") as file:
            data = file.read(MOST_SEARCHED)
            if is_manifest:
                return bool(HAS_ENTRY_POINTS.search(data))
            has_python = bool(HAS_PYTHON.search(data))
            return has_python and not is_record(path, data.decode(errors="replace"))
    return False
