"""Bad requests, lost processes, and leaving nothing behind."""

import signal

import attrs
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from lsp_support import until
from processes_support import descendants, kill, still_running

pytestmark = pytest.mark.asyncio(loop_scope="module")

SLEEPER = "import time\ntime.sleep(120)\n"


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("refute.nothing", []),
        ("refute.runContracts", ["app.py"]),
        ("refute.runContracts", [{"line": "3"}]),
        ("refute.checkPackages", []),
    ],
)
async def test_a_malformed_command_is_a_protocol_error(editor, command, arguments):
    params = types.ExecuteCommandParams(command, arguments)
    with pytest.raises(JsonRpcInvalidParams):
        await editor.client.workspace_execute_command_async(params)


async def test_a_malformed_request_is_answered(editor):
    params = types.HoverParams(types.TextDocumentIdentifier("file:///a.py"), types.Position(0, 0))
    with attrs.validators.disabled():
        params.position.line = "first"
    with pytest.raises(JsonRpcInvalidParams):
        await editor.request(types.TEXT_DOCUMENT_HOVER, params)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("gone.py", "no such file"), ("notes.txt", "not a Python file"), ("git:/a.py", "neither")],
)
async def test_a_command_that_cannot_run_says_why(editor, project, name, reason):
    project({"notes.txt": ">>> 1\n2\n"})
    answer = await editor.run("runContracts", name)
    assert answer["status"] == "unchecked"
    assert reason in answer["summary"]


async def test_requests_about_unknown_documents_get_empty_answers(editor, project):
    project({"closed.py": "x = 1\n"})
    assert await editor.hover("closed.py", "x") is None
    assert not await editor.actions("closed.py", "x")
    assert not await editor.lenses("closed.py")


async def test_a_bad_setting_is_named_and_the_others_hold(editor):
    editor.configure(diagnosticMode="all", runOnSave="false", lenses=["contracts"])
    assert "one of workspace, openFilesOnly" in await editor.told("diagnosticMode")
    assert "true or false" in await editor.told("runOnSave")
    editor.open("app.py", 'def f(a: int) -> int:\n    ">>> f(1)"\n    return a\n')
    assert [lens.title for lens in await editor.lenses("app.py")] == ["Run 1 example"]


async def test_a_client_without_configuration_pushes_its_settings(start_editor, project):
    editor = await start_editor(project({}), like=None, lenses=[])
    editor.open("app.py", "def f(a: int) -> int:\n    return a\n")
    assert not await editor.lenses("app.py")
    pushed = types.DidChangeConfigurationParams({"refute": {"lenses": ["probe"]}})
    editor.client.workspace_did_change_configuration(pushed)
    assert [lens.title for lens in await editor.lenses("app.py")] == ["Probe"]


@pytest.mark.parametrize("victims", ["oracles", "workers"])
async def test_killed_helpers_are_replaced(editor, project, environment, victims):
    root = project({"closed.py": "import first\nfirst.real\n"})
    install = environment(root / ".venv")
    for name in ("first", "second", "third"):
        install(name)
    editor.open("app.py", "import third\nthird.made_up\n")
    await editor.shows("app.py", ("ATTR", "made_up"))
    await editor.shows("closed.py", ("ATTR", "real"))
    oracles = editor.guests(root, "oracle")
    assert oracles
    kill(descendants(editor.process, recursive=False) if victims == "workers" else oracles)
    await until(lambda: not still_running(oracles))
    editor.type("app.py", "import second\nsecond.invented\n")
    project({"closed.py": "import second\nsecond.unreal\n"})
    await editor.shows("app.py", ("ATTR", "invented"))
    await editor.shows("closed.py", ("ATTR", "unreal"))


async def test_a_slow_import_holds_up_no_other_file(editor, project, environment):
    root = project({"tools.py": "def fetch(): ...\n"})
    install = environment(root / ".venv")
    site = install("quick")
    install(
        "slow", f"import os, time\nwhile not os.path.exists('{site}/quick/go'): time.sleep(.05)"
    )
    (site / "quick").mkdir()
    editor.open("waiting.py", "import slow\nslow.made_up\n")
    await until(lambda: editor.guests(root, "oracle"))
    editor.open("app.py", "import quick, tools\nquick.invented\ntools.fetch()\n")
    await editor.shows("app.py", ("ATTR", "invented"))
    assert "Ignore ATTR on this line" in await editor.actions("app.py", "invented")
    editor.open("tools.py", "def fetch(url): ...\n")
    await editor.shows("app.py", ("ATTR", "invented"), ("ARITY", "fetch"))
    assert editor.statuses[editor.uri("waiting.py")].state == "checking"
    (site / "quick/go").touch()
    await editor.shows("waiting.py", ("ATTR", "made_up"))


@pytest.mark.parametrize("ending", ["shutdown", "end of input", "SIGINT", "SIGKILL"])
async def test_a_hung_import_blocks_nothing_and_no_process_is_left(
    start_editor, project, environment, ending
):
    root = project({"slow.py": '"""\n>>> import sleeper\n"""\n', "refute.toml": "timeout = 200"})
    environment(root / ".venv")("sleeper", SLEEPER)
    editor = await start_editor(root)
    params = types.ExecuteCommandParams("refute.runContracts", [{"uri": editor.uri("slow.py")}])
    editor.client.protocol.send_request(types.WORKSPACE_EXECUTE_COMMAND, params)
    editor.open("app.py", "import sleeper\nsleeper.anything\n")

    await until(lambda: editor.guests(root, "oracle") and editor.guests(root, "examples"))
    assert await editor.hover("app.py", "anything") is None
    assert editor.statuses[editor.uri("app.py")].state == "checking"
    processes = descendants(editor.process)
    server = editor.client._server
    if ending == "shutdown":
        await editor.client.shutdown_session()
        assert server.returncode == 0
    elif ending == "end of input":
        server.stdin.close()
    else:
        server.send_signal(signal.Signals[ending])
    await until(lambda: server.returncode is not None and not still_running(processes))
