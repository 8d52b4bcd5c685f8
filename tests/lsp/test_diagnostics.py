"""Squiggles on the open document."""

import ast
import asyncio
import sys
from pathlib import Path

import pytest
from lsprotocol.types import DiagnosticSeverity as Severity

from lsp_support import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

FAULT = "import json\njson.serialise(1)\n"
SQUIGGLE = ("ATTR", "serialise")


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("import json; json.serialise(1)", "ATTR", "serialise"),
        ("import math; math.sqrt(2, 3)", "ARITY", "sqrt"),
        ('import re; re.sub("a", "b", "c", greedy=True)', "KWARG", "greedy"),
        ("from json.fast import load", "MODPATH", "fast"),
        ("from json import serialise", "IMPORT", "serialise"),
        ("from rich.console import Console; Console().table()", "ATTR", "table"),
    ],
)
async def test_each_kind_marks_just_the_false_name(editor, text, kind, name):
    editor.open("app.py", text)
    [found] = await editor.shows("app.py", (kind, name))
    assert (found.source, found.severity) == ("refute", Severity.Error)


@pytest.mark.parametrize(
    ("like", "encoding"), [("visual-studio-code", "utf-16"), ("neovim", "utf-8"), (None, "utf-16")]
)
async def test_columns_are_counted_as_the_client_counts_them(start_editor, project, like, encoding):
    text = '# \x0c \u2028\r\nimport json\r\nif 1:\r\n\tx = "😀é"; json.dumsp(x)\r\n'
    editor = await start_editor(project({"sub dir/café.py": "\ufeff" + text}), like)
    assert editor.capabilities.position_encoding == encoding
    await editor.shows("sub dir/café.py", ("ATTR", "dumsp"))
    editor.open("sub dir/café.py", text)
    await editor.checked("sub dir/café.py")
    assert editor.squiggles("sub dir/café.py") == [("ATTR", "dumsp")]
    assert "json" in await editor.hover("sub dir/café.py", "dumsp")
    fix = (await editor.actions("sub dir/café.py", "dumsp"))["Rewrite: `dumsp` to `dumps`"]
    assert editor.result_of("sub dir/café.py", fix) == text.replace("dumsp", "dumps")


async def test_the_buffer_is_checked_and_not_the_file(editor, project):
    project({"app.py": "import json\n"})
    editor.open("app.py")
    editor.type("app.py", FAULT)
    await editor.shows("app.py", SQUIGGLE)
    editor.close("app.py")
    await until(lambda: not editor.diagnostics("app.py"))


async def test_a_burst_of_edits_shows_nothing_stale(editor):
    editor.open("app.py", "")
    for number in range(2, 202):
        editor.type("app.py", f"import json\njson.made_up_{number}_()\n")
        await asyncio.sleep(0.001 * (number % 3))
    await editor.shows("app.py", ("ATTR", "made_up_201_"))
    pushes = [push for push in editor.published[editor.uri("app.py")] if push.diagnostics]
    assert all(f"made_up_{push.version}_" in push.diagnostics[0].message for push in pushes)
    assert [push.version for push in pushes] == sorted(push.version for push in pushes)


async def test_a_half_typed_line_leaves_the_squiggles_in_place(editor):
    editor.open("app.py", FAULT)
    await editor.shows("app.py", SQUIGGLE)
    pushes = editor.published[editor.uri("app.py")]
    pushes[:] = pushes[-1:]
    for typed in ("x = ", "x = (", "x = (1,", "x = (1, ]"):
        editor.type("app.py", f"{typed}\n{FAULT}")
    assert (await editor.checked("app.py")).state == "unreadable"
    error, kept = editor.diagnostics("app.py")
    assert (error.code, error.severity) == ("SYNTAX", Severity.Error)
    assert editor.covered("app.py", error.range) == "]"
    assert editor.covered("app.py", kept.range) == "serialise"
    editor.type("app.py", f"x = (1, 2)\n{FAULT}")
    await editor.shows("app.py", SQUIGGLE)
    assert all("ATTR" in [d.code for d in push.diagnostics] for push in pushes)


async def test_an_import_that_cannot_be_checked_is_never_red(editor, project):
    project({"requirements.txt": "ghostlib\n"})
    editor.open("app.py", "import ghostlib\nghostlib.anything()\n")
    [found] = await editor.shows("app.py", ("NOT_CHECKED", "ghostlib"))
    assert found.severity == Severity.Information
    assert "requirements.txt" in found.message
    assert "not installed" in await editor.hover("app.py", "ghostlib")
    assert [item.name for item in (await editor.checked("app.py")).notChecked] == ["ghostlib"]


async def test_declaring_a_dependency_ends_its_finding(editor, project):
    editor.open("app.py", "import ghostlib\n")
    await editor.shows("app.py", ("DEPENDENCY", "ghostlib"))
    project({"deploy/requirements.txt": "ghostlib\n"})
    await editor.shows("app.py", ("NOT_CHECKED", "ghostlib"))


async def test_hover_explains_a_finding_and_is_silent_elsewhere(editor):
    editor.open("app.py", 'import json, re\njson.dumsp(1)\nre.sub("a", "b", "c", greedy=True)\n')
    await editor.checked("app.py")
    version = ".".join(map(str, sys.version_info[:3]))
    attribute = await editor.hover("app.py", "dumsp")
    assert attribute.startswith("`json` has no attribute `dumsp`; did you mean `dumps`?")
    assert attribute.count("has no attribute") == 1
    assert "`dumps`: Serialize `obj` to a JSON formatted `str`." in attribute
    assert f"Python {version}" in attribute
    assert "pattern, repl, string" in await editor.hover("app.py", "greedy")
    assert await editor.hover("app.py", "import") is None


async def test_a_docstring_stays_text_in_hover(editor, project):
    project({"tools.py": 'def fetch():\n    "See [this](command:evil) <img src=x>."\n'})
    editor.open("app.py", "import tools\ntools.fetchh()\n")
    await editor.checked("app.py")
    hover = await editor.hover("app.py", "fetchh")
    assert "[this](" not in hover
    assert "<img" not in hover.replace("\\<", "")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("app.pyi", "a stub"),
        (".venv/lib/python3.12/site-packages/a.py", "installed library"),
        (Path(ast.__file__), "installed library"),
    ],
)
async def test_a_file_that_is_left_alone_says_why(editor, name, reason):
    editor.open(name, FAULT)
    status = await editor.checked(name)
    assert (status.state, reason in status.message) == ("unreadable", True)
    assert not editor.diagnostics(name)


async def test_an_untitled_buffer_sees_the_first_folder(editor, project):
    project({"tools.py": "def real(): ...\n"})
    editor.open("untitled:Untitled-1", "import tools\ntools.real()\ntools.unreal()\n")
    await editor.shows("untitled:Untitled-1", ("ATTR", "unreal"))
    editor.close("untitled:Untitled-1")
    await until(lambda: not editor.diagnostics("untitled:Untitled-1"))


async def test_a_file_needs_no_workspace(start_editor, project):
    editor = await start_editor()
    for uri in ((project({"app.py": FAULT}) / "app.py").as_uri(), "untitled:Untitled-1"):
        editor.open(uri, FAULT)
        await editor.shows(uri, SQUIGGLE)
    assert await editor.run("checkWorkspace") == {
        "status": "unchecked",
        "summary": "no folder is open",
    }


async def test_two_spellings_of_an_address_are_one_document(editor, project):
    project({"a+b.py": FAULT})
    await editor.shows("a+b.py", SQUIGGLE)
    spelled = f"{editor.root.as_uri()}/a+b.py"
    assert spelled != editor.uri("a+b.py")
    editor.open(spelled, FAULT)
    await editor.shows(spelled, SQUIGGLE)
    await editor.shows("a+b.py")


async def test_a_file_past_the_size_limit_is_refused(editor):
    editor.open("big.py", "x = 1\n" * 800_000)
    assert "larger than the limit" in (await editor.checked("big.py")).message
    assert [found.code for found in editor.diagnostics("big.py")] == ["NOT_CHECKED"]


async def test_hover_does_not_repeat_what_the_editor_shows(start_editor, project):
    editor = await start_editor(project({}), diagnosticsInHover=True)
    editor.open("app.py", "import re\nre.subb\n")
    await editor.checked("app.py")
    hover = await editor.hover("app.py", "subb")
    assert "subb" not in hover
    assert "by the replacement repl." in hover  # the end of a sentence of three lines
