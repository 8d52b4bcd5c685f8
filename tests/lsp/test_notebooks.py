"""Notebooks, in the editor and on the command line."""

import json
import re

import pytest
from lsprotocol import types

from lsp_support import until

in_module_loop = pytest.mark.asyncio(loop_scope="module")
CELLS = [
    ("python", "%matplotlib inline\nimport json\nfiles = !ls"),
    ("markdown", "json.words"),
    ("python", "!ls\njson.dumsp(1)"),
]


class OpenNotebook:
    def __init__(self, editor, cells):
        self.editor, self.uri = editor, editor.uri("book.ipynb")
        self.cells = [f"vscode-notebook-cell:{editor.root}/book.ipynb#{n}" for n in range(9)]
        made = [self._cell(number, *cell) for number, cell in enumerate(cells)]
        notebook = types.NotebookDocument(self.uri, "jupyter-notebook", 1, [c for c, _ in made])
        params = types.DidOpenNotebookDocumentParams(notebook, [item for _, item in made])
        editor.client.notebook_document_did_open(params)

    def _cell(self, number, language, text):
        uri = self.cells[number]
        self.editor.texts[uri] = text
        kind = types.NotebookCellKind(1 if language == "markdown" else 2)
        return types.NotebookCell(kind, uri), types.TextDocumentItem(uri, language, 1, text)

    def _change(self, **changes):
        event = types.NotebookDocumentChangeEvent(
            cells=types.NotebookDocumentCellChanges(**changes)
        )
        named = types.VersionedNotebookDocumentIdentifier(2, self.uri)
        params = types.DidChangeNotebookDocumentParams(named, event)
        self.editor.client.notebook_document_did_change(params)

    def splice(self, start, deleted, *added):
        made = [self._cell(*cell) for cell in added]
        array = types.NotebookCellArrayChange(start, deleted, [cell for cell, _ in made])
        opened = [item for _, item in made]
        self._change(structure=types.NotebookDocumentCellChangeStructure(array, did_open=opened))

    def replace(self, number, old, new):
        uri = self.cells[number]
        start = self.editor.position(uri, old)
        place = types.Range(start, types.Position(start.line, start.character + len(old)))
        self.editor.texts[uri] = self.editor.texts[uri].replace(old, new)
        change = types.TextDocumentContentChangePartial(place, new)
        named = types.VersionedTextDocumentIdentifier(2, uri)
        self._change(text_content=[types.NotebookDocumentCellContentChanges(named, [change])])

    def close(self):
        named = types.NotebookDocumentIdentifier(self.uri)
        params = types.DidCloseNotebookDocumentParams(named, [])
        self.editor.client.notebook_document_did_close(params)
        for uri in self.cells:
            self.editor.texts.pop(uri, None)


@in_module_loop
async def test_cells_share_names_in_order(editor):
    book = OpenNotebook(editor, CELLS)
    last = book.cells[2]
    await editor.shows(last, ("ATTR", "dumsp"))
    assert not editor.diagnostics(book.cells[1])
    assert "has no attribute" in await editor.hover(last, "dumsp")
    fix = (await editor.actions(last, "dumsp"))["Rewrite: `dumsp` to `dumps`"]
    assert editor.result_of(last, fix) == "!ls\njson.dumps(1)"

    book.replace(2, "dumsp", "laods")
    await editor.shows(last, ("ATTR", "laods"))
    book.splice(1, 0, (3, "python", "json = get()"))
    await editor.shows(last)
    book.splice(1, 1)
    await editor.shows(last, ("ATTR", "laods"))
    book.splice(2, 1)
    await until(lambda: not editor.diagnostics(last))
    book.close()


@in_module_loop
async def test_a_syntax_error_costs_only_its_cell_and_closing_clears_it(editor):
    broken = ("python", "import math\njson = load()\ndef f(:")
    book = OpenNotebook(editor, [*CELLS, broken, ("python", "json.anything, f\nmath.sqrtt")])
    await editor.shows(book.cells[3], ("SYNTAX", ":"))
    assert list(await editor.actions(book.cells[3], "def f")) == [
        "Copy the finding with its evidence"
    ]
    await editor.shows(book.cells[2], ("ATTR", "dumsp"))
    await editor.shows(book.cells[4], ("ATTR", "sqrtt"))
    assert "Rewrite: `sqrtt` to `sqrt`" in await editor.actions(book.cells[4], "sqrtt")
    book.close()
    await until(lambda: not editor.diagnostics(book.cells[3]))


@in_module_loop
async def test_a_kernel_outranks_the_projects_environment(editor, environment):
    environment(editor.root / ".venv")("plots", "def line(): ...")
    environment(editor.root / "kernel")("plots", "def bar(): ...")
    book = OpenNotebook(editor, [("python", "import plots\nplots.line, plots.bar")])
    await editor.shows(book.cells[0], ("ATTR", "bar"))
    kernel = {"uri": book.uri, "python": str(editor.root / "kernel")}
    editor.client.protocol.notify("refute/kernel", kernel)
    await editor.shows(book.cells[0], ("ATTR", "line"))
    editor.client.protocol.notify("refute/kernel", {"uri": book.uri})
    await editor.shows(book.cells[0], ("ATTR", "bar"))
    book.close()


@in_module_loop
async def test_a_notebook_without_cells_is_checked(editor):
    book = OpenNotebook(editor, [])
    assert (await until(lambda: editor.statuses.get(book.uri))).findings == 0
    await until(lambda: editor.statuses[book.uri].state == "checked")
    book.close()


def test_the_command_line_names_the_cell(project, refute):
    kinds = {"python": "code", "markdown": "markdown"}
    cells = [{"cell_type": kinds[language], "source": text} for language, text in CELLS]
    root = project({"book.ipynb": json.dumps({"cells": cells})})
    done = refute("check", "--json", cwd=root)
    [found] = json.loads(done.stdout)["book.ipynb"]["findings"]
    assert (done.returncode, found["cell"], found["line"], found["column"]) == (1, 3, 2, 6)


def test_a_cell_that_does_not_parse_is_a_finding_unless_ipython_may_run_it(project, refute):
    faulty = ["%ls\nif 1:\nx = 1", "def f(:", "x = (1 2)"]
    doubtful = ["autoreload 2", "/print 1", "In [1]: import os", "f(:  # refute: ignore[SYNTAX]"]
    doubtful += ["%time class A: pass", "  a = 1\nb = 2\n  c = 3"]
    cells = [{"cell_type": "code", "source": text} for text in faulty + doubtful]
    root = project({"book.ipynb": json.dumps({"cells": cells})})
    done = refute("check", "--json", cwd=root)
    report = json.loads(done.stdout)["book.ipynb"]
    places = [(each["kind"], each["cell"], each["line"]) for each in report["findings"]]
    assert (done.returncode, places) == (1, [("SYNTAX", 1, 3), ("SYNTAX", 2, 1), ("SYNTAX", 3, 1)])
    assert report["findings"][0]["detail"].endswith("statement on line 2 of cell 1")
    assert re.findall(r"of cell (\d)", report["reason"]) == list("456789")
    refute("baseline", cwd=root)
    done = refute("check", cwd=root)
    assert (done.returncode, "SYNTAX" in done.stdout) == (2, False)
