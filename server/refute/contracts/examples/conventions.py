"""How a project has its examples run: doctest's option flags, and pytest's set-up."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from refute.contracts.subject import Subject
from refute.source.text import Unreadable, parse, read_text

KEY = "doctest_optionflags"
PYTEST_DEFAULT = ("ELLIPSIS",)
# In the order in which pytest looks, with the sections that it reads.
SECTIONS = {
    "pytest.toml": ("pytest",),
    ".pytest.toml": ("pytest",),
    "pytest.ini": ("pytest",),
    ".pytest.ini": ("pytest",),
    "pyproject.toml": ("tool.pytest.ini_options", "tool.pytest"),
    "tox.ini": ("pytest",),
    "setup.cfg": ("tool:pytest",),
}
TESTMOD_FLAGS = re.compile(r"\boptionflags\s*=\s*\(?([\w.|\s]+)")


@dataclass(frozen=True)
class Conventions:
    flags: frozenset[str]
    set_up_by: str = ""
    """A `conftest.py` that prepares the examples in ways that only pytest can repeat."""


def conventions_of(subject: Subject) -> Conventions:
    folders = [folder for folder in subject.path.parents if folder.is_relative_to(subject.root)]
    configured = (_flags_in(folder / name) for folder in folders for name in SECTIONS)
    flags = next((found for found in configured if found is not None), PYTEST_DEFAULT)
    own = re.findall(r"\b[A-Z_]{4,}\b", " ".join(TESTMOD_FLAGS.findall(subject.source.text)))
    conftests = (folder / "conftest.py" for folder in folders)
    set_up = (path.relative_to(subject.root).as_posix() for path in conftests if _sets_up(path))
    return Conventions(frozenset([*flags, *own]), next(set_up, ""))


def _flags_in(path: Path) -> list[str] | None:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return None
    if KEY not in text:
        return None
    document = _document(text, is_toml=path.suffix == ".toml")
    for section in SECTIONS[path.name]:
        table = document
        for key in (*section.split("."), KEY):
            table = table.get(key) if isinstance(table, Mapping) else None
        if table is not None:
            return re.findall(r"\w+", str(table))
    return None


def _document(text: str, is_toml: bool) -> object:
    import configparser
    import tomllib

    try:
        if is_toml:
            return tomllib.loads(text)
        ini = configparser.ConfigParser(interpolation=None, strict=False)
        ini.read_string(text)
    except (tomllib.TOMLDecodeError, configparser.Error):
        return None  # pytest would refuse it, so it has no meaning to keep to.
    return {name: dict(section) for name, section in ini.items()}


def _sets_up(conftest: Path) -> bool:
    try:
        text = read_text(conftest)
        body = parse(text).body if "doctest" in text.lower() else []
    except Unreadable:
        return False
    return any(
        isinstance(node, ast.FunctionDef)
        and any("autouse=True" in ast.unparse(decorator) for decorator in node.decorator_list)
        and not all(map(_only_lends_a_name, node.body))
        for node in body
    )


def _only_lends_a_name(statement: ast.stmt) -> bool:
    """Without it an example raises NameError, which is never taken for a contradiction."""
    match statement:
        case ast.Assign([ast.Subscript(ast.Name("doctest_namespace"))]):
            return True
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
            return True
    return False
