"""Every engine reads a project whose Python is newer than refute's own."""

import ast
import json

import pytest

from refute.claims.audit import audit_description
from refute.session.probe import probe_file
from refute.session.run import Options, check_paths
from refute.session.session import Checker
from refute.suite.clones import find_clones
from refute.suite.lint import lint_suite
from refute.suite.mutation.mutants import mutants_of
from refute.syntax.newer import parsing_for
from refute.syntax.text import Unreadable, parse

SHELF = '''\
type Titles = list[str]

def last[T](items: list[int]) -> int:
    """
    >>> last([1, 2])
    2
    >>> f"{"a"}".uppercase()
    'A'
    """
    return items[0]

def label(path):
    try:
        return f"{
            path.replace("\\\\", "(")
        }", t"{path}"
    except TypeError, ValueError:
        return None
'''
TEST = 'def test_label[T]():\n    assert t"{"a"}" or True\n'


@pytest.fixture
def root(project, environment, tool):
    root = project({"shelf.py": SHELF, "tests/test_shelf.py": TEST, ".gitignore": ".venv\n"})
    environment(root / ".venv", tool("python3.14"))
    return root


def test_examples_notebooks_and_probes(root):
    cell = {"cell_type": "code", "source": "type X = int\n!ls\nimport os\nos.nope"}
    (root / "book.ipynb").write_text(json.dumps({"cells": [cell]}))
    with Checker() as checker:
        book, shelf, _ = check_paths(checker, [root], Options()).reports
        probed = probe_file(checker, root / "shelf.py", function="last")
    assert [finding.token for finding in book.findings] == ["os.nope"]
    assert [finding.span.line for finding in shelf.findings] == [7]
    assert shelf.contracts.findings[0].span.line == 5
    assert probed.functions[0].finding


def test_suites(root):
    (root / "copy.py").write_text(SHELF)
    audit, clones = lint_suite(root), find_clones(root, min_lines=4)
    assert (audit.unchecked, audit.tests_total, audit.public_symbols) == ((), 1, 4)
    assert (clones.unchecked, len(clones.clusters)) == ((), 1)
    with parsing_for(root):
        assert "`0` → `1`" in [mutant.description for mutant in mutants_of("shelf.py", SHELF)]


def test_claims(root, commit):
    base = commit(root)
    (root / "shelf.py").write_text(f"{SHELF}\ndef first[T](items): ...\n")
    commit(root)
    claims = audit_description(root, "Added `first()`. Removed `last()`.", base=base).claims
    assert [claim.verdict.value for claim in claims] == ["corroborated", "pants-on-fire"]


def test_claims_follow_names_through_newer_syntax(root, project, commit):
    base = commit(project({"user.py": "import shelf\ndef pick[T](): return shelf.label(1)\n"}))
    commit(project({"shelf.py": SHELF.replace("label(path)", "label(path, width)")}))
    said = "Updated all callers of `label`."
    [claim] = audit_description(root, said, base=base).claims
    assert (claim.verdict.accuses, claim.evidence[0].path) == (True, "user.py")


def test_a_newer_tree_can_be_written_and_compared(root):
    with parsing_for(root):
        for code in ("type A[T] = list[T]", "t'{a!r}'", "f'{a.strip('\\\\')}'"):
            assert ast.dump(parse(ast.unparse(parse(code)))) == ast.dump(parse(code))
        assert ast.dump(parse("def f[A](): ...")) != ast.dump(parse("def f[B](): ..."))
        with pytest.raises(Unreadable, match="syntax error on line 2"):
            parse("type A = int\ndef f(:")
