"""A notebook's cells as one script."""

import ast
import json

import pytest

from refute.finding import Span
from refute.session.session import Checker
from refute.syntax.notebook import Cell, Notebook, read_notebook
from refute.syntax.text import Unreadable


def place_of(notebook, word):
    lines = notebook.script.split("\n")
    line = next(number for number, text in enumerate(lines, 1) if word in text)
    column = lines[line - 1].index(word) + 1
    cell, span = notebook.locate(Span(line, column, line, column + len(word)))
    return cell, span.line, span.column


@pytest.mark.parametrize(
    "before",
    [
        "%matplotlib inline",
        "!pip install rich \\\n  humanize",
        "pip install rich",
        "json.dumps?",
        "??json",
        "files = !ls",
        "a, b = %who_ls",
        "%%time",
        "matplotlib inline",
        "found['a'] = !ls",
        "for name in names:\n    !echo {name}",
        "x = (5\n% 2)",
        "s = '''\n!kept (\n'''  # why?\n!echo it's (open",
        "print('a = %d' % 1)\n%time y = max(1,\n2)",
        "run = 1\nenv += 2\ncd ..",
    ],
)
def test_a_name_keeps_its_place_below_a_magic(before):
    notebook = Notebook([Cell("# Title", is_python=False), Cell(f"{before}\nx = target")])
    ast.parse(notebook.script)
    assert place_of(notebook, "target") == (2, before.count("\n") + 2, 5)


def test_a_timed_statement_is_still_checked():
    assert place_of(Notebook([Cell("%time x = target")]), "target") == (1, 1, 11)


def test_an_indented_cell_parses():
    notebook = Notebook([Cell("x = 1"), Cell("  y = target")])
    ast.parse(notebook.script)
    assert place_of(notebook, "target") == (2, 1, 7)


def test_pasted_prompts_are_dropped():
    notebook = Notebook([Cell(">>> if 1:\n...     x = target")])
    ast.parse(notebook.script)
    assert place_of(notebook, "target") == (1, 2, 13)


@pytest.mark.parametrize(
    ("between", "found"),
    [
        ("pass", ["shape"]),
        ("raise ValueError(\n'stop here')", ["shape"]),
        ("assert False, 'stop here'", ["shape"]),
        ("while True: print()", ["shape"]),
        ("%%capture --no-stderr data\nprint()", []),
        ("%store -r other data", []),
    ],
)
def test_a_later_cell_is_judged_as_it_would_run(project, between, found):
    script = Notebook(map(Cell, ["data = []", between, "data.shape"])).script
    with Checker() as checker:
        report = checker.check_text(project({}) / "book.ipynb", script)
    assert not report.unreadable
    assert [finding.token.removeprefix("data.") for finding in report.findings] == found


def test_cells_in_other_languages_are_left_out():
    notebook = Notebook([Cell("%%bash\necho target"), Cell("target", is_python=False)])
    assert not notebook.script.strip()


def test_a_real_syntax_error_is_not_masked():
    with pytest.raises(SyntaxError):
        ast.parse(Notebook([Cell("%pwd\ndef f(:")]).script)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_its_source_is_stored(tmp_path, encoding):
    cells = [
        {"cell_type": "code", "source": ["é = 1\r\n", "b = 2"]},
        {"cell_type": "markdown", "source": "words"},
        {"cell_type": "code", "source": "c = 3"},
    ]
    path = tmp_path / "a.ipynb"
    path.write_text(
        json.dumps({"cells": cells, "metadata": {"kernelspec": None}}, ensure_ascii=False),
        encoding=encoding,
    )
    assert read_notebook(path).script.split() == ["é", "=", "1", "b", "=", "2", "c", "=", "3"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "not valid JSON"),
        ("[]", "no list of cells"),
        ('{"worksheets": []}', "format 4"),
        ('{"cells": [{"cell_type": "Code", "source": ""}]}', "of type 'Code'"),
    ],
)
def test_what_is_no_notebook_is_refused_with_the_cause(tmp_path, content, reason):
    (tmp_path / "a.ipynb").write_text(content)
    with pytest.raises(Unreadable, match=reason):
        read_notebook(tmp_path / "a.ipynb")
