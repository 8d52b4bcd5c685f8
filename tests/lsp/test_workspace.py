"""Closed files, and everything that changes a verdict without touching its file."""

import asyncio

import pytest
from lsprotocol import types

from lsp_support import until
from processes_support import still_running
from refute.lsp.tasks.names import REPORTS_WORTH_A_NEW_PROCESS

pytestmark = pytest.mark.asyncio(loop_scope="module")

FAULT = "import json\njson.serialise(1)\n"
SQUIGGLE = ("ATTR", "serialise")
USER = "import tools\ntools.fetch()\n"


async def test_closed_files_are_checked_with_progress(editor, project):
    files = {f"pkg/m{number}.py": FAULT for number in range(12)}
    editor.use_folders()
    await editor.run("score")  # waits for that, so that the server meets all the files at once
    editor.use_folders(project({".gitignore": "build/\n", "build/out.py": FAULT, **files}))
    for name in files:
        await editor.shows(name, SQUIGGLE)
    assert not editor.diagnostics("build/out.py")
    bars = editor.client.progress_reports
    await until(lambda: any(bar and bar[-1].kind == "end" for bar in bars.values()))
    editor.use_folders()
    await editor.shows("pkg/m0.py")


async def test_after_many_files_a_new_process_goes_on_from_the_stored_reports(editor, project):
    def in_background():
        return {each for each in editor.process.children() if each.nice() > editor.process.nice()}

    files = {f"m{number}.py": USER for number in range(REPORTS_WORTH_A_NEW_PROCESS)}
    first = await until(in_background)
    project({"tools.py": "def fetch(): ...\n", "last.py": FAULT, **files})
    await editor.shows("last.py", SQUIGGLE)
    await until(lambda: in_background() - first and not still_running(first))
    project({"tools.py": "def fetch(url): ...\n"})
    await editor.shows("m7.py", ("ARITY", "fetch"))
    await editor.shows("last.py", SQUIGGLE)


async def test_open_files_only_leaves_closed_files_until_asked(editor, project):
    project({"closed.py": FAULT, "open.py": FAULT, "broken.py": "\0"})
    await editor.shows("closed.py", SQUIGGLE)
    editor.open("open.py")
    editor.configure(diagnosticMode="openFilesOnly")
    await editor.shows("closed.py")
    await editor.shows("open.py", SQUIGGLE)
    assert await editor.run("checkWorkspace") == {
        "status": "refuted",
        "summary": "2 findings in 2 files; 1 file not checked",
    }
    await editor.shows("closed.py", SQUIGGLE)


async def test_cancelling_a_check_of_the_workspace_ends_it(editor, project, environment):
    editor.configure(diagnosticMode="openFilesOnly")
    await editor.run("score")  # waits for the setting
    environment(project({"app.py": USER}) / ".venv")("tools", "import time; time.sleep(120)")
    running = asyncio.ensure_future(editor.run("checkWorkspace"))
    processes = await until(lambda: editor.guests(editor.root, "oracle"))
    await editor.cancel_progress()
    assert (await running)["summary"] == "cancelled"
    await until(lambda: not still_running(processes))


async def test_an_unsaved_edit_reaches_open_and_closed_importers(editor, project):
    project({"tools.py": "def fetch(): ...\n", "open.py": USER, "closed.py": USER})
    editor.open("open.py")
    editor.open("tools.py")
    await editor.checked("open.py")
    editor.type("tools.py", "def fetch(url): ...\n")
    await editor.shows("open.py", ("ARITY", "fetch"))
    await editor.shows("closed.py", ("ARITY", "fetch"))
    editor.close("tools.py")
    await editor.shows("open.py")
    await editor.shows("closed.py")


async def test_files_that_come_move_and_go_are_noticed_unannounced(editor, project):
    root = project({"open.py": USER})
    editor.open("open.py")
    await editor.shows("open.py", ("DEPENDENCY", "tools"))
    project({"tools.py": FAULT})
    await editor.shows("open.py", ("ATTR", "fetch"))
    await editor.shows("tools.py", SQUIGGLE)
    (root / "tools.py").rename(root / "moved.py")
    await until(lambda: not editor.diagnostics("tools.py"))
    await editor.shows("moved.py", SQUIGGLE)
    await editor.shows("open.py", ("DEPENDENCY", "tools"))


async def test_the_projects_settings_apply_at_once(editor, project):
    project({"open.py": FAULT, "closed.py": FAULT})
    editor.open("open.py")
    await editor.shows("closed.py", SQUIGGLE)
    for settings, expected in [('ignore = ["ATTR"]', []), ("ignor = 1", None), ("", [SQUIGGLE])]:
        project({"refute.toml": settings})
        editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))
        if expected is None:
            await editor.told("unknown setting ignor")
            await until(lambda: editor.statuses[editor.uri("open.py")].state == "error")
        else:
            await editor.shows("open.py", *expected)
            await editor.shows("closed.py", *expected)


async def test_the_venv_is_found_and_installs_are_noticed(editor, project, environment):
    root = project({"open.py": USER, "closed.py": USER})
    editor.open("open.py")
    await editor.checked("open.py")
    install = environment(root / ".venv")
    status = editor.statuses
    await until(lambda: status[editor.uri("open.py")].python.executable.startswith(str(root)))
    for version, text, expected in [
        ("1.0", "", [("ATTR", "fetch")]),
        ("2.0", "def fetch(): ...", []),
    ]:
        install("tools", text, version)
        await editor.shows("open.py", *expected)
        await editor.shows("closed.py", *expected)
        if expected:
            assert "in `.venv`, with tools 1.0" in await editor.hover("open.py", "fetch")


async def test_each_folder_has_its_own_interpreter(editor, project, environment):
    root = project({f"{folder}/{name}.py": USER for folder in "ab" for name in ("open", "closed")})
    environment(root / "a/env")("tools", "def fetch(): ...")
    environment(root / "b/env")("tools", "def fetch(url): ...")
    editor.use_folders(root / "a", root / "b", python="env")
    editor.configure(root / "b", python="env/bin/python")
    editor.root = root
    for folder in "ab":
        editor.open(f"{folder}/open.py")
    await editor.shows("b/open.py", ("ARITY", "fetch"))
    await editor.shows("b/closed.py", ("ARITY", "fetch"))
    assert (await editor.checked("a/open.py")).findings == 0

    editor.configure(root / "a", python="../b/env")
    await editor.shows("a/open.py", ("ARITY", "fetch"))
    await editor.shows("a/closed.py", ("ARITY", "fetch"))


async def test_a_named_interpreter_that_does_not_work_is_an_error(editor):
    editor.configure(python="nowhere/python")
    editor.open("app.py", FAULT)
    status = await editor.checked("app.py")
    assert (status.state, status.python) == ("error", None)
    assert "nowhere/python" in await editor.told("cannot be used")
    assert [found.code for found in editor.diagnostics("app.py")] == ["NOT_CHECKED"]
    editor.configure(python="")
    await editor.shows("app.py", SQUIGGLE)


async def test_a_syntax_error_shows_once_whether_its_file_is_open_or_not(editor, project):
    project({"cut.py": "x = (1, ]\n"})
    await editor.shows("cut.py", ("SYNTAX", "]"))
    editor.open("cut.py")
    assert (await editor.checked("cut.py")).state == "unreadable"
    assert [each.code for each in editor.diagnostics("cut.py")] == ["SYNTAX"]
    editor.type("cut.py", "x = 1\nreturn x\n")
    await editor.shows("cut.py", ("SYNTAX", "return"))
    editor.type("cut.py", "x = (1, }\nreturn x\n")
    await editor.shows("cut.py", ("SYNTAX", "}"))
