"""Examples run on demand, from the buffer, and their results age with the code."""

import asyncio
from textwrap import dedent

import pytest
from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from lsp_support import until
from processes_support import still_running

pytestmark = pytest.mark.asyncio(loop_scope="module")

PAGES = dedent('''\
    def pages_needed(items, size):
        """
        >>> pages_needed(9, 3)
        3
        >>> pages_needed(10, 3)
        4
        >>> pages_needed(0, 3)
        0
        """
        return items // size


    class Book:
        def title(self):
            """
            >>> Book().title()
            'Emma'
            """
            return "Emma"


    def silent(a, b=1):
        return a
''')
BROKEN = ("CONTRACT", "pages_needed(10, 3)")
ENDLESS = '"""\n>>> import time; time.sleep(120)\n"""\n'


async def titles(editor, name):
    return [lens.title for lens in await editor.lenses(name)]


async def test_a_lens_runs_the_unsaved_text_and_shows_the_result(editor):
    editor.open("pages.py", PAGES)
    await editor.checked("pages.py")
    lenses = await editor.lenses("pages.py")
    assert [lens.title for lens in lenses] == ["Run 3 examples", "Run 1 example"]
    assert editor.squiggles("pages.py") == []

    refreshes = editor.lens_refreshes
    answer = await editor.click(lenses[0])
    assert answer["status"] == "refuted"
    [broken] = await editor.shows("pages.py", BROKEN)
    assert broken.message == "`pages_needed(10, 3)` was stated to give `4` but gave `3`"
    assert "was stated to give 4 but gave 3" in await editor.told("1 of 3 examples did not hold")
    assert await titles(editor, "pages.py") == ["1 of 3 examples did not hold", "Run 1 example"]
    await until(lambda: editor.lens_refreshes > refreshes)

    assert (await editor.click(lenses[1]))["status"] == "held"
    assert await titles(editor, "pages.py") == ["1 of 3 examples did not hold", "1 example held"]
    assert "held" in await editor.hover("pages.py", "pages_needed(9")
    assert "but gave `3`" in await editor.hover("pages.py", "pages_needed(10")


async def test_a_lens_tells_of_a_run_that_could_not_start(editor):
    editor.open("pages.py", PAGES)
    lens, _ = await editor.lenses("pages.py")
    editor.type("pages.py", f"{PAGES}def unfinished(\n")
    for _ in range(2):
        assert (await editor.click(lens))["status"] == "unchecked"
    assert (await titles(editor, "pages.py"))[0] == "Run 3 examples (the last run could not start)"
    assert [each.code for each in editor.diagnostics("pages.py")].count("NOT_CHECKED") == 1

    editor.type("pages.py", PAGES)
    await editor.click(lens)
    await editor.shows("pages.py", BROKEN)
    assert await titles(editor, "pages.py") == ["1 of 3 examples did not hold", "Run 1 example"]


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        (9, "refuted", "`pages_needed`"),
        (18, "held", "1 example held in `Book.title`"),
        (22, "unchecked", "`silent` states no example"),
        (11, "refuted", "1 of 4 examples did not hold in pages.py"),
    ],
)
async def test_a_line_picks_its_function_else_the_file(editor, line, status, words):
    editor.open("pages.py", PAGES)
    answer = await editor.run("runContracts", "pages.py", line=line)
    assert answer["status"] == status
    assert words in answer["summary"]


async def test_results_turn_stale_and_follow_the_text(editor):
    editor.open("pages.py", PAGES)
    await editor.run("runContracts", "pages.py")
    editor.type("pages.py", "import math\n" + PAGES)
    await until(lambda: editor.diagnostics("pages.py")[0].severity == Severity.Information)
    [stale] = await editor.shows("pages.py", BROKEN)
    assert "stale" in stale.message
    assert "changed since" in (await titles(editor, "pages.py"))[0]
    assert "Accept the actual output" not in await editor.actions("pages.py", BROKEN[1])


RATES = {
    "app.py": '"""\n>>> rate()\n2\n"""\nfrom rates import rate\n',
    "rates.py": "import tables\nrate = lambda: tables.BASE + int(open('extra.txt').read())\n",
    "tables.py": "BASE = 1\n",
    "extra.txt": "0",
    "unrelated.py": "",
}


async def test_a_result_turns_stale_with_anything_that_its_run_loaded(editor, project, environment):
    root = project(RATES)
    install = environment(root / ".venv")
    environment(root / "other")
    editor.open("app.py")

    def is_stale():
        return editor.diagnostics("app.py")[0].severity == Severity.Information

    changes = [
        lambda: project({"tables.py": "BASE = 3\n"}),
        lambda: project({"extra.txt": "5"}),
        lambda: editor.open("tables.py", "BASE = 4\n"),
        lambda: editor.close("tables.py"),
        lambda: install("newcomer"),
        lambda: editor.configure(python="other"),
    ]
    for change in changes:
        await editor.run("runContracts", "app.py")
        await until(lambda: editor.diagnostics("app.py") and not is_stale())
        change()
        await until(is_stale)
    assert "changed since" in (await titles(editor, "app.py"))[0]


async def test_a_result_stays_fresh_when_nothing_that_it_loaded_differs(editor, project):
    root = project(RATES | {"witness.py": '"""\n>>> 1\n2\n"""\nimport unrelated\n'})
    for name in ("app.py", "witness.py", "tables.py"):
        editor.open(name)
    await editor.run("runContracts")
    editor.save("tables.py")
    (root / "rates.py").touch()
    project({"unrelated.py": "x = 1\n"})
    await until(lambda: any("stale" in found.message for found in editor.diagnostics("witness.py")))
    assert await titles(editor, "app.py") == ["1 of 1 example did not hold"]


async def test_accepting_the_output_mends_the_example(editor):
    editor.open("pages.py", PAGES)
    await editor.run("runContracts", "pages.py")
    accept = (await editor.actions("pages.py", BROKEN[1]))["Accept the actual output"]
    assert not accept.is_preferred
    accepted = editor.result_of("pages.py", accept)
    assert accepted == PAGES.replace("    4\n", "    3\n")
    editor.type("pages.py", accepted)
    await editor.shows("pages.py")
    assert (await editor.run("runContracts", "pages.py"))["status"] == "held"


async def test_stating_an_example_is_a_refactoring(editor):
    editor.open("pages.py", PAGES)
    assert not await editor.actions("pages.py", "def silent", only=["quickfix"])
    assert not await editor.actions("pages.py", "def title")
    state = (await editor.actions("pages.py", "def silent", only=["refactor"]))["State an example"]
    assert (
        '    """\n    >>> silent(a)\n    <expected result>\n    """\n    return a'
        in editor.result_of("pages.py", state)
    )


async def test_what_could_not_run_is_not_a_pass(editor):
    editor.open("a.py", '"""\n>>> 1\n1\n>>> import ghostlib_xyz\n"""\n')
    answer = await editor.run("runContracts", "a.py")
    assert answer["status"] == "unchecked"
    assert "1 example held, 1 not checked" in answer["summary"]
    editor.type("a.py", PAGES + "def f(:")
    answer = await editor.run("runContracts", "a.py")
    assert answer["status"] == "unchecked"
    assert "syntax error" in answer["summary"]


async def test_a_workspace_run_marks_closed_files_until_they_change(editor, project):
    root = project({"pages.py": PAGES, "fine.py": '"""\n>>> 1\n1\n"""', "plain.py": "1 / 0"})
    answer = await editor.run("runContracts")
    assert "1 of 5 examples did not hold in the workspace" in answer["summary"]
    await editor.shows("pages.py", BROKEN)
    (root / "pages.py").write_text(PAGES.replace("items // size", "-(-items // size)"))
    await editor.shows("pages.py")


async def test_an_untitled_buffer_runs(editor):
    editor.open("untitled:Untitled-1", PAGES)
    assert (
        " in Untitled-1.py" in (await editor.run("runContracts", "untitled:Untitled-1"))["summary"]
    )
    await editor.shows("untitled:Untitled-1", BROKEN)


async def test_saving_runs_examples_only_if_the_user_chose_that(editor):
    editor.open("pages.py", PAGES)
    editor.save("pages.py")
    assert (await editor.run("runContracts", "pages.py", function="Book.title"))["status"] == "held"
    assert editor.squiggles("pages.py") == []

    editor.configure(runOnSave=True)
    editor.save("pages.py")
    await editor.shows("pages.py", BROKEN)


async def test_a_project_file_cannot_turn_on_run_on_save(editor, project):
    project({"refute.toml": "run_on_save = true\n"})
    editor.open("pages.py", PAGES)
    editor.save("pages.py")
    assert "a project file cannot set" in (await editor.checked("pages.py")).message
    assert [code for code, _ in editor.squiggles("pages.py")] == ["NOT_CHECKED"]


@pytest.mark.parametrize("through", ["progress", "request"])
async def test_cancelling_ends_the_processes(editor, project, environment, through):
    environment(project({"refute.toml": "timeout = 200\n"}) / ".venv")
    editor.open("slow.py", ENDLESS)
    params = types.ExecuteCommandParams("refute.runContracts", [{"uri": editor.uri("slow.py")}])
    protocol = editor.client.protocol
    running = asyncio.wrap_future(
        protocol.send_request(types.WORKSPACE_EXECUTE_COMMAND, params, msg_id="slow")
    )

    processes = await until(lambda: editor.guests(editor.root, "examples"))
    if through == "progress":
        await editor.cancel_progress()
        assert await running == {"status": "unchecked", "summary": "cancelled"}
    else:
        editor.client.cancel_request(types.CancelParams("slow"))
        [error] = await asyncio.gather(running, return_exceptions=True)
        assert error.code == types.LSPErrorCodes.RequestCancelled
    await until(lambda: not still_running(processes))
