"""How a project has its examples run: doctest's option flags, and pytest's set-up."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from refute.examples.subject import Subject
from refute.project.pytest_config import PytestConfig, config_in
from refute.suite.layout import disk_reader
from refute.syntax.text import Unreadable, parse, read_text

TESTMOD_FLAGS = re.compile(r"\boptionflags\s*=\s*\(?([\w.|\s]+)")
# Each compares outputs more leniently than doctest does.
OTHER_CHECKERS = re.compile(r"scipy_doctest|xdoctest|doctest[-_]?plus|OutputChecker")


@dataclass(frozen=True)
class Conventions:
    flags: frozenset[str]
    doubt: str = ""
    """Why an example that fails here may yet pass in the project's own tests."""


def conventions_of(subject: Subject) -> Conventions:
    folders = [folder for folder in subject.path.parents if folder.is_relative_to(subject.root)]
    configs = (config_in("", disk_reader(folder)) for folder in folders)
    config = next(filter(None, configs), PytestConfig())
    own = re.findall(r"\b[A-Z_]{4,}\b", " ".join(TESTMOD_FLAGS.findall(subject.source.text)))
    doubt = next(_doubts(config, folders, subject), "")
    return Conventions(frozenset([*config.doctest_optionflags, *own]), doubt)


def _doubts(config: PytestConfig, folders: list[Path], subject: Subject) -> Iterator[str]:
    options = " ".join(config.addopts) + " doctest_plus" * ("enabled" in config.doctest_plus)
    if checker := OTHER_CHECKERS.search(options):
        yield f"the project compares outputs with {checker[0]}, by rules of its own"
    for conftest in (folder / "conftest.py" for folder in folders):
        try:
            text = read_text(conftest)
            body = parse(text, subject.source.fallback).body if "doctest" in text.lower() else []
        except Unreadable:
            continue
        name = conftest.relative_to(subject.root).as_posix()
        if checker := OTHER_CHECKERS.search(text):
            yield f"{name} compares outputs with {checker[0]}, by rules of its own"
        if any(map(_sets_up, body)):
            yield f"it may need the fixtures of {name}"


def _sets_up(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.FunctionDef)
        and any("autouse=True" in ast.unparse(decorator) for decorator in node.decorator_list)
        and not all(map(_only_lends_a_name, node.body))
    )


def _only_lends_a_name(statement: ast.stmt) -> bool:
    """Without it an example raises NameError, which is never taken for a contradiction."""
    match statement:
        case ast.Assign([ast.Subscript(ast.Name("doctest_namespace"))]):
            return True
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
            return True
    return False
