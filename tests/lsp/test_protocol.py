"""Bad requests, lost processes, and leaving nothing behind."""

import asyncio
import json
import signal
import subprocess
import sys

import attrs
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from lsp_support import until
from processes_support import descendants, kill, still_running

pytestmark = pytest.mark.asyncio(loop_scope="module")

SLEEPER = "import time\ntime.sleep(120)\n"


async def pull(editor, name):
    params = types.DocumentDiagnosticParams(types.TextDocumentIdentifier(editor.uri(name)))
    report = await editor.request(types.TEXT_DOCUMENT_DIAGNOSTIC, params)
    return [item.code for item in report.items]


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
    pulling = asyncio.ensure_future(pull(editor, "waiting.py"))
    (site / "quick/go").touch()
    await editor.shows("waiting.py", ("ATTR", "made_up"))
    assert all(push.diagnostics for push in editor.published[editor.uri("waiting.py")])
    assert await pulling == ["ATTR"]


async def test_what_needs_a_trial_follows_the_first_answer(editor, project, environment):
    code = "def brew(kind='green'):\n if kind != 'green': raise ValueError(f'unknown tea {kind}')"
    environment(project({}) / ".venv")("teapot", code)
    editor.open("app.py", "import teapot\nteapot.pour()\nteapot.brew('grean')\n")
    await editor.shows("app.py", ("ATTR", "pour"), ("VALUE", "'grean'"))
    first = next(push for push in editor.published[editor.uri("app.py")] if push.diagnostics)
    assert [each.code for each in first.diagnostics] == ["ATTR"]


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


async def test_an_editor_that_pulls_is_told_to_ask_again_and_gets_no_pushes(start_editor, project):
    root = project({"tools.py": "def fetch(): ...\n", "closed.py": "import os\nos.nope\n"})
    refreshing = types.DiagnosticWorkspaceClientCapabilities(refresh_support=True)
    like = types.ClientCapabilities(types.WorkspaceClientCapabilities(diagnostics=refreshing))
    editor = await start_editor(root, like, diagnosticMode="openFilesOnly")
    editor.open("app.py", "import tools\ntools.load()\n")
    assert await pull(editor, "app.py") == ["ATTR"]
    assert await pull(editor, "closed.py") == ["ATTR"]
    before = await until(lambda: editor.diagnostic_refreshes)
    project({"tools.py": "def load(): ...\n"})
    while await pull(editor, "app.py"):
        await asyncio.sleep(0.05)
    await until(lambda: editor.diagnostic_refreshes > before)
    assert not editor.diagnostics("app.py")


async def test_requests_out_of_turn_and_unknown_values_are_as_the_protocol_says(tmp_path):
    command = [sys.executable, "-m", "refute", "server", "--clientProcessId=1"]
    server = subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()

    def ask(method, params=None):
        send(method, params, id=method)
        while True:
            headers = dict(line.split(b": ") for line in iter(server.stdout.readline, b"\r\n"))
            reply = json.loads(server.stdout.read(int(headers[b"Content-Length"])))
            if reply.get("id") == method:
                return reply["error"]["code"] if "error" in reply else "answered"

    place = {"line": 0, "character": 0}
    span = {"start": place, "end": place}
    foreign = {"range": span, "message": "", "severity": 9, "tags": [9]}
    context = {"diagnostics": [foreign], "triggerKind": 9}
    actions = {"textDocument": {"uri": "file:///a.py"}, "range": span, "context": context}
    later = {
        "hover": {"contentFormat": ["later"]},
        "documentSymbol": {"symbolKind": {"valueSet": [99]}},
    }
    with server:
        assert ask("textDocument/codeAction", actions) == -32002
        assert ask("initialize", {"capabilities": {"textDocument": later}}) == "answered"
        send("initialized", {})
        assert ask("textDocument/codeAction", actions) == "answered"
        assert ask("shutdown") == "answered"
        assert ask("textDocument/codeAction", actions) == -32600
        send("exit", None)
    assert server.returncode == 0
