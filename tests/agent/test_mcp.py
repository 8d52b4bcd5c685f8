"""`refute mcp`, driven over stdio by the official client."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager

import psutil
import pytest
from mcp import Client, StdioServerParameters

from processes_support import descendants
from refute.mcp.results import MAX_CHARACTERS, fitted

FAULTY = "import json\njson.parse('1')\n"
HALF = '''\
def half(n: int) -> float:
    """
    >>> half(4)
    3.0
    """
    return n / 2


def first(words: list[str]) -> str:
    return words[0]
'''


@asynccontextmanager
async def served(root, *flags, mode="auto"):
    args = ["-P", "-m", "refute", "mcp", str(root), *flags]
    server = StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))
    async with Client(server, mode=mode, read_timeout_seconds=300) as client:
        yield client


async def call(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert not reply.is_error, reply.content
    assert json.loads(reply.content[0].text) == reply.structured_content
    return reply.structured_content


async def refusal(client, tool, **arguments):
    reply = await client.call_tool(tool, arguments)
    assert reply.is_error
    return reply.content[0].text


def kinds(file):
    return [finding["kind"] for finding in file["findings"]]


async def test_the_tools_and_the_guide_for_a_client_of_the_older_protocol(project):
    async with served(project({}), mode="legacy") as client:
        tools = (await client.list_tools()).tools
        assert "Clean is not correct" in client.instructions
    assert {tool.name: tool.annotations.read_only_hint for tool in tools} == {
        "check": True,
        "describe": True,
        "contracts": False,
        "probe": False,
        "claims": True,
        "testlint": True,
        "score": True,
        "clones": True,
    }
    for tool in tools:
        assert tool.description and tool.output_schema
        assert all(field["description"] for field in tool.input_schema["properties"].values())


async def test_check_follows_the_disk_and_agrees_with_the_command_line(project, refute):
    root = project({"app.py": FAULTY, "clean.py": "import json", "broken.py": "def ("})
    async with served(root) as client:
        said = await call(client, "check", path=".")
        assert (list(said["files"]), said["files_checked"]) == (["broken.py", "app.py"], 2)
        assert kinds(said["files"]["broken.py"]) == ["SYNTAX"]
        assert kinds(said["files"]["app.py"]) == ["ATTR"]
        assert "1 file could not be checked" in said["summary"]
        printed = json.loads(refute("check", "--json", "--no-run", cwd=root).stdout)
        assert said["files"]["app.py"] == printed["app.py"]

        project({"app.py": FAULTY.replace("parse", "loads")})
        said = await call(client, "check", path="app.py")
        assert kinds(said["files"]["app.py"]) == []
        assert "does not show that the code is correct" in said["summary"]


async def test_a_snippet_sees_the_project_and_leaves_no_trace(project):
    root = project({"app.py": "", "own.py": "def real(): ..."})
    async with served(root) as client:
        both = await asyncio.gather(
            call(client, "check", code="from own import real, unreal"),
            call(client, "check", code=FAULTY, path="app.py"),
        )
        assert [(name, kinds(file)) for said in both for name, file in said["files"].items()] == [
            ("<snippet>.py", ["IMPORT"]),
            ("app.py", ["ATTR"]),
        ]
        assert (await call(client, "check", path="."))["files"] == {}
        assert (await call(client, "check", code="[1]"))["files_checked"] == 1
        pasted = await call(client, "check", code="```python\n  import os\n  os.nope\n```\n")
        assert [f["line"] for f in pasted["files"]["<snippet>.py"]["findings"]] == [3]
        cell = await call(client, "check", code=FAULTY, path="book.ipynb")
        assert kinds(cell["files"]["<snippet>.py"]) == ["ATTR"]
        assert "syntax error" in (await call(client, "check", code="def ("))["summary"]
    assert sorted(os.listdir(root)) == ["app.py", "own.py", "pyproject.toml"]


async def test_describe(project):
    async with served(project({})) as client:
        assert "copytree" in (await call(client, "describe", name="shutil"))["members"]
        assert "indent" in (await call(client, "describe", name="json.dumps"))["signature"]
        assert "copytree" in await refusal(client, "describe", name="shutil.copy_tree")


async def test_contracts(project):
    async with served(project({"half.py": HALF})) as client:
        said = await call(client, "contracts", path="half.py")
        assert (said["status"], kinds(said), said["unstated"]) == (
            "VIOLATED",
            ["CONTRACT"],
            ["first"],
        )
        said = await call(client, "contracts", code=HALF.replace("3.0", "2.0"))
        assert (said["status"], said["summary"]) == ("OK", "Examples: 1 held.")
        said = await call(client, "contracts", path="half.py", function="first")
        assert "nothing was tested" in said["summary"]
        said = await call(client, "contracts", code=HALF + "def (")
        assert said["summary"].startswith("Examples: 1 not checked (syntax error")


async def test_no_path_leads_code_out_of_the_served_folder(project, tmp_path):
    root, keys = project({}), tmp_path / "keys"
    keys.mkdir()
    (keys / "token").write_text("dummy")
    (root / "link").symlink_to(keys)
    async with served(root) as client:
        for tool, path in (("contracts", keys / "m.py"), ("probe", "link/m.py")):
            assert "not in a project below" in await refusal(
                client, tool, path=str(path), code=HALF
            )
        assert "not in a project below" in await refusal(client, "check", path=str(keys / "token"))


async def test_probe(project):
    async with served(project({"half.py": HALF})) as client:
        said = await call(client, "probe", path="half.py", function="first")
        assert (kinds(said), said["summary"]) == (["CRASH"], "1 finding in 1 function.")
        assert "first([])" in said["findings"][0]["repro"]
        said = await call(
            client, "probe", code=HALF, function="half", properties=["never-negative"]
        )
        assert kinds(said) == ["PROPERTY"]
        assert "no function `last`" in await refusal(
            client, "probe", path="half.py", function="last"
        )


async def test_claims_see_what_is_not_committed(project, commit):
    root = project({"lib.py": "def old_name(): ...", "app.py": "from lib import old_name"})
    async with served(root) as client:
        assert "not a git repository" in await refusal(client, "claims", description="Fix.")
        commit(root)
        project({"lib.py": "def new_name(): ..."})
        text = "Renamed `old_name` to `new_name` and updated all call sites."
        said = await call(client, "claims", description=text)
        worst = said["claims"][0]
        assert (worst["verdict"], worst["evidence"][0]["path"]) == ("pants-on-fire", "app.py")
        project({"app.py": "from lib import new_name"})
        said = await call(client, "claims", description=text, base="HEAD")
        assert said["counts"]["corroborated"] == len(said["claims"]) > 0


async def test_the_suites_tools_agree_with_their_commands(project, refute):
    copied = "def f(x):\n" + "".join(f"    x = x * {n} + len(str(x))\n" for n in range(8))
    root = project({"a.py": copied, "b.py": copied, "test_a.py": "def test_a():\n    assert True"})
    async with served(root) as client:
        said = {tool: await call(client, tool) for tool in ("testlint", "score", "clones")}
        assert (await call(client, "clones", min_lines=50))["clusters"] == []
    assert said["testlint"]["counts"]["vacuous"] == len(said["clones"]["clusters"]) == 1
    assert said["score"]["summary"].startswith(f"{said['score']['score']}/100")
    for tool, reply in said.items():
        printed = json.loads(refute(tool, "--json", cwd=root).stdout)
        assert reply == printed | {"summary": reply["summary"], "truncated": False}


async def test_what_cannot_be_done_is_an_error_and_the_server_goes_on(project):
    root = project({"empty/notes.md": "", "odd/refute.toml": "strcit = true", "odd/a.py": ""})
    async with served(root) as client:
        assert "give `path`, `code` or both" in await refusal(client, "contracts")
        unknown = await refusal(client, "contracts", code=HALF, function="halve")
        assert unknown == "no function `halve`; did you mean `half`?"
        assert f"start from {root}" in await refusal(client, "check", path="gone.py")
        assert "no Python file" in await refusal(client, "check", path="empty")
        assert "strcit" in await refusal(client, "check", path="odd")
        assert "null" in await refusal(client, "check", path="a\0", code="1")
        assert "syntax error" in await refusal(client, "probe", code="def (")
        assert "is a folder" in await refusal(client, "contracts", path="empty")
        assert "path" in await refusal(client, "check", path=7)
        assert "`pth`" in await refusal(client, "testlint", pth="empty")
        assert "above 0" in await refusal(client, "clones", min_lines=0)
        assert "`description`" in await refusal(client, "claims")
        assert "strcit" in await refusal(client, "check")  # it reads the whole project
        assert (await call(client, "check", code="1", path=None, diff=None))["files_checked"] == 1


async def test_only_the_user_can_go_online(project, registry):
    root = project({"requirements.txt": "ghostlib"})
    for flags, found in [((), []), (("--online",), ["PACKAGE"])]:
        assert registry.requests == []
        async with served(root, *flags) as client:
            await refusal(client, "check", path="requirements.txt", online=True)
            said = await call(client, "check", path="requirements.txt")
        assert kinds(said["files"]["requirements.txt"]) == found


async def test_progress_is_reported_and_a_cancelled_run_makes_way(project):
    slow = '"""\n>>> import time; time.sleep(3600)\n"""'
    root = project({"slow.py": slow, "b.py": "", "refute.toml": "timeout = 3600"})
    steps = asyncio.Queue()

    async def on_progress(done, total, message):
        steps.put_nowait((done, total))

    async with served(root) as client:
        running = asyncio.create_task(client.call_tool("contracts", {"path": "slow.py"}))
        [server] = [
            p for p, words in descendants(psutil.Process()).items() if words[-1] == str(root)
        ]
        async with asyncio.timeout(120):
            while not any("examples" in words for words in descendants(server).values()):
                await asyncio.sleep(0.05)
            running.cancel()
            await client.call_tool("check", {"path": "."}, progress_callback=on_progress)
            assert await steps.get() == (0, 2)


def test_a_large_result_is_cut_and_says_so():
    files = {f"\udcff{n}.py": {"findings": ["x" * 200] * 40} for n in range(500)}
    said = fitted("Many.", {"files": files})
    assert len(json.dumps(said, ensure_ascii=False).encode()) <= MAX_CHARACTERS
    assert (said["truncated"], next(iter(said["files"]))) == (True, "?0.py")
    assert said["summary"].startswith("Many. Each list below is cut to 10")
    assert fitted("Few.", {"files": {}}) == {"summary": "Few.", "truncated": False, "files": {}}


@pytest.mark.parametrize("command", ["mcp", "init --agent claude --mcp"])
def test_without_the_extra_it_says_what_to_install(tmp_path, command):
    program = (
        "import sys; sys.modules['mcp'] = None;from refute.cli.main import main; sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *command.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "install `mcp>=2,<3` for" in done.stderr
