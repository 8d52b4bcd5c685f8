"""`refute hook`, with the payloads that each agent documents."""

import io
import json
import os
import re
import time
import uuid

import pytest

from refute.cli.main import main
from refute.hooks import events
from refute.hooks.conversation import Memory
from refute.hooks.snapshots import CLOCK_TICK

FAULTY = "import json\njson.parse('1')\n"


@pytest.fixture
def hook(project, monkeypatch, capsys):
    """Sends an event of one conversation: in Claude Code's form, or Cursor's if in lower case."""
    root, conversation = project({}), uuid.uuid4().hex
    monkeypatch.chdir(root)

    def send(name, *args, **fields):
        claude = {"session_id": conversation, "cwd": str(root), "permission_mode": "default"}
        cursor = {"conversation_id": conversation, "workspace_roots": [str(root)]}
        payload = {"hook_event_name": name, "transcript_path": None, **fields}
        payload |= cursor if name[0].islower() else claude
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode())))
        assert main(["hook", *args]) == 0
        return json.loads(capsys.readouterr().out)

    return send


def write(path, call=None):
    return {
        "tool_name": "Write",
        "tool_input": {"file_path": str(path), "content": ""},
        "tool_response": {"success": True},
        "tool_use_id": call or uuid.uuid4().hex,
    }


def test_a_write_gets_its_findings_once_though_both_hooks_fire(hook, project):
    call = write(project({"app.py": FAULTY}) / "app.py", "call-1")
    reply = hook("PostToolUse", **call)
    assert reply["decision"] == "block"
    assert "app.py:2:6: ATTR" in reply["reason"]
    assert "read the real API" not in reply["reason"]
    assert hook("postToolUse", **call) == {}


def test_a_finding_that_stays_blocks_only_once(hook, project):
    path = project({"app.py": FAULTY}) / "app.py"
    assert hook("PostToolUse", **write(path))["decision"] == "block"
    path.write_text("\n" + FAULTY)
    reply = hook("PostToolUse", **write(path))
    assert list(reply) == ["hookSpecificOutput"]
    assert "app.py:3:6: ATTR" in reply["hookSpecificOutput"]["additionalContext"]


def test_cursor_gets_context_after_a_write(hook, project):
    project({"app.py": FAULTY})
    reply = hook("postToolUse", tool_name="Write", tool_input=json.dumps({"path": "app.py"}))
    assert list(reply) == ["additional_context"]
    assert "ATTR" in reply["additional_context"]


@pytest.mark.parametrize("name", ["clean.py", "notes.md", "gone.py", "skipped/app.py"])
def test_silence_where_there_is_nothing_to_say(hook, project, name):
    files = {"clean.py": "import json", "notes.md": FAULTY, "skipped/app.py": FAULTY}
    root = project(files | {"refute.toml": "exclude = ['skipped/']"})
    assert hook("PostToolUse", **write(root / name)) == {}


def test_what_was_not_checked_is_said_once_and_blocks_nothing(hook, project):
    path = project({"app.py": "import ghostlib", "requirements.txt": "ghostlib"}) / "app.py"
    reply = hook("PostToolUse", **write(path))["hookSpecificOutput"]
    assert reply["hookEventName"] == "PostToolUse"
    assert "`ghostlib`: declared but not installed" in reply["additionalContext"]
    assert hook("PostToolUse", **write(path)) == {}
    path.write_text("def (")
    assert "syntax error" in hook("PostToolUse", **write(path))["reason"]


def named(text):
    return [row.partition(":")[0] for row in text.splitlines() if re.match(r"[\w ./]+:\d", row)]


def test_stop_answers_for_the_agents_work_alone_and_never_loops(hook, project, commit, git):
    root = project({"old.py": FAULTY, "lib.py": "def f(): ...", "user.py": "from lib import f"})
    commit(project({".gitignore": "ignored.py", "py2.py": "print 1\n"}))
    project({"draft.py": FAULTY, "edited draft.py": FAULTY})
    assert hook("SessionStart", source="startup") == hook("Stop") == {}
    project({"old.py": "x = 1\n" + FAULTY, "ignored.py": FAULTY})
    assert hook("PostToolUse", **write(root / "old.py")) == {}
    hook("PostToolUse", **write(root / "ignored.py"))
    project({"edited draft.py": FAULTY + "json.more", "lib.py": "def g(): ...", "cut.py": "def ("})
    hook("SessionStart", source="compact")
    commit(project({"committed.py": FAULTY}))
    assert list(hook("Stop", stop_hook_active=False)) == ["decision", "reason"]
    told = hook("Stop", stop_hook_active=False)["systemMessage"]
    expected = ["committed.py", "cut.py", "edited draft.py", "ignored.py", "user.py"]
    assert sorted(named(told)) == expected
    assert "`f` was renamed in lib.py:1" in told
    project({"later.py": FAULTY})
    assert list(hook("Stop", stop_hook_active=True)) == ["systemMessage"]


@pytest.mark.parametrize("in_git", [True, False])
def test_what_the_user_does_between_turns_is_not_the_agents(hook, project, commit, in_git):
    root = project({"old.py": FAULTY})
    if in_git:
        commit(root)
    hook("SessionStart")
    hook("PostToolUse", **write(project({"interrupted.py": FAULTY}) / "interrupted.py"))
    project({"users.py": FAULTY})
    hook("UserPromptSubmit")
    project({"old.py": FAULTY + "x = 1\n", "shell.py": FAULTY})
    assert named(hook("Stop")["reason"]) == ["interrupted.py", "shell.py"]


def test_a_folder_may_be_spelled_two_ways_and_become_a_project(hook, project, tmp_path):
    root = project({"scripts/old.py": FAULTY})
    (root / "pyproject.toml").unlink()
    (tmp_path / "link").symlink_to(root)
    time.sleep(CLOCK_TICK / 1e9)
    hook("SessionStart")
    project({"new.py": FAULTY})
    assert named(hook("PostToolUse", **write(tmp_path / "link/new.py"))["reason"]) == ["new.py"]
    assert named(hook("Stop")["reason"]) == ["new.py"]


def test_the_agent_cannot_excuse_its_work_with_a_baseline(hook, project, commit, capsys):
    commit(project({}))
    hook("SessionStart")
    project({"new.py": FAULTY})
    main(["baseline", "--no-run"])
    assert "1 added" in capsys.readouterr().out
    assert named(hook("Stop")["reason"]) == ["new.py"]


def test_what_a_merge_brings_in_is_not_the_agents(hook, project, commit, git):
    root = project({})
    commit(root)
    git(root, "switch", "-qc", "theirs")
    commit(project({"theirs.py": FAULTY}))
    git(root, "switch", "-q", "main")
    hook("SessionStart")
    commit(project({"own.py": FAULTY}))
    git(root, "merge", "-q", "--no-edit", "theirs")
    assert named(hook("Stop")["reason"]) == ["own.py"]


def test_a_repository_that_the_agent_comes_to_later_is_followed(hook, commit, tmp_path):
    (other := tmp_path / "other").mkdir()
    commit((other / "a.py").write_text(FAULTY) and other)
    (other / "draft.py").write_text(FAULTY)
    hook("SessionStart")
    (other / "a.py").write_text(FAULTY + "json.more\n")
    hook("PostToolUse", **write(other / "a.py"))
    [row] = [row for row in hook("Stop")["reason"].splitlines() if "ATTR" in row]
    assert "a.py:3:6" in row


def test_the_last_message_is_held_against_the_agents_diff(hook, project, commit):
    root = project({"app.py": "LIMIT = 1\n", "tests/test_app.py": ""})
    commit(root)
    project({"users.py": "x = 1\n"})
    hook("SessionStart")
    assert hook("Stop", last_assistant_message="That commit added tests.") == {}
    commit(project({"app.py": "LIMIT = 2\n"}))
    assert hook("Stop", last_assistant_message="Only `app.py` changed.") == {}
    reply = hook("Stop", last_assistant_message="I raised the limit. I added tests.")
    assert re.search(r'Your message says ".*added tests', reply["reason"])
    assert list(hook("Stop", last_assistant_message="I added tests.")) == ["systemMessage"]
    project({"tests/test_app.py": "import app\ndef test_limit():\n    assert app.LIMIT == 2\n"})
    hook("UserPromptSubmit")
    project({"app.py": "LIMIT = 3\n"})
    assert hook("Stop", last_assistant_message="In all, I added tests.") == {}


PATCH = "*** Begin Patch\n*** Add File: a.py\n+x\n*** Update File: b.py\n*** End Patch"
CONTEXT = {"hookSpecificOutput": ["hookEventName", "additionalContext"]}
BLOCK = {"decision": [], "reason": []}


@pytest.mark.parametrize(
    ("events", "marks", "tool", "arguments", "shapes"),
    [
        ("PostToolUse Stop", {"turn_id": "1"}, "apply_patch", {"command": PATCH}, (CONTEXT, BLOCK)),
        (
            "AfterTool AfterAgent",
            {"timestamp": ""},
            "replace",
            {"file_path": "a.py"},
            (CONTEXT, BLOCK),
        ),
        (
            "PostToolUse Stop",
            {"timestamp": "", "tool_result": {}},
            "Edit",
            PATCH,
            ({"additionalContext": []}, BLOCK),
        ),
        (
            "PostToolUse Stop",
            {"timestamp": ""},
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "a.py"}, {"filePath": "b.py"}]},
            (CONTEXT, {"hookSpecificOutput": ["hookEventName", "decision", "reason"]}),
        ),
    ],
    ids=["codex", "gemini", "copilot", "vscode"],
)
def test_each_agent_gets_its_own_shape(hook, project, events, marks, tool, arguments, shapes):
    wrote, stop = events.split()
    hook("SessionStart", **marks)
    project({"a.py": FAULTY, "b.py": FAULTY})
    assert hook(wrote, tool_name="read_file", tool_input={"filePath": "a.py"}, **marks) == {}
    replies = hook(wrote, tool_name=tool, tool_input=arguments, **marks), hook(stop, **marks)
    for reply, shape in zip(replies, shapes, strict=True):
        assert {k: list(v) if isinstance(v, dict) else [] for k, v in reply.items()} == shape
        assert "a.py:2:6: ATTR" in str(reply)
    assert ("b.py" in str(replies[0])) == ("b.py" in str(arguments))


def test_cursors_paths_on_windows_lose_their_slash(monkeypatch):
    monkeypatch.setattr(events.os.path, "realpath", str)
    payload = {"hook_event_name": "stop", "workspace_roots": ["/c:/Users/me/app"]}
    event = events.parse_event(b"\xef\xbb\xbf" + json.dumps(payload).encode())
    assert event.folders[0].as_posix() == "c:/Users/me/app"


def test_a_stop_keeps_to_the_latest_files_and_says_so(hook, project, git, monkeypatch):
    monkeypatch.setattr("refute.hooks.hook.MAX_FILES", 1)
    root = project({"new.py": "", "old.py": FAULTY})
    os.utime(root / "old.py", (0, 0))
    git(root, "init")
    assert "NOT CHECKED 1 file that changed earlier" in hook("Stop")["systemMessage"]


def test_old_conversations_are_forgotten(tmp_path, monkeypatch):
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path))
    Memory("old").is_first("fact")
    os.utime(next(tmp_path.glob("*/hooks/*")), (0, 0))
    assert Memory("recent").is_first("fact")
    assert Memory("old").is_first("fact")
    assert not Memory("recent").is_first("fact")


def test_cursor_stops_outside_a_repository(hook, project):
    path = project({"app.py": FAULTY}) / "app.py"
    assert hook("afterFileEdit", file_path=str(path), edits=[]) == {}
    assert hook("stop", status="aborted", loop_count=0) == {}
    assert hook("stop", status="completed", loop_count=1) == {}
    assert "ATTR" in hook("stop", status="completed", loop_count=0)["followup_message"]
    assert hook("stop", status="completed", loop_count=0) == {}


def test_many_findings_fit_the_limit_and_say_to_read_the_api(hook, project):
    text = "import json\n" + "".join(f"json.{'x' * 600}{n}\n" for n in range(60))
    reason = hook("PostToolUse", **write(project({"app.py": text}) / "app.py"))["reason"]
    assert len(reason) < 10_000
    assert "40 more" in reason
    assert "(cut short)" in reason
    assert "read the real API" in reason


def test_code_runs_and_registries_are_asked_only_on_request(hook, project, registry):
    hook("SessionStart")
    root = project({"app.py": '"""\n>>> 1 + 1\n3\n"""', "requirements.txt": "ghostlib"})
    for name, flag, kind in [
        ("app.py", "--run", "CONTRACT"),
        ("requirements.txt", "--online", "PACKAGE"),
    ]:
        assert hook("PostToolUse", **write(root / name)) == {}
        assert kind in hook("PostToolUse", flag, **write(root / name))["reason"]


def test_its_own_error_is_shown_to_the_user_and_blocks_nothing(hook, project):
    root = project({"app.py": FAULTY, "refute.toml": "strcit = true"})
    reply = hook("PostToolUse", **write(root / "app.py"))
    assert list(reply) == ["systemMessage"]
    assert "strcit" in reply["systemMessage"]
    assert "unrecognized arguments: --typo" in hook("Stop", "--typo")["systemMessage"]


@pytest.mark.parametrize(
    ("args", "text"), [(["--typo"], "{}"), ([], ""), ([], "[1]"), ([], '{"hook_event_name": 1}')]
)
def test_bad_input_blocks_nothing(refute, args, text):
    done = refute("hook", *args, input=text)
    assert (done.returncode, done.stdout.strip() or "{}") == (0, "{}")
    assert done.stderr


def test_documents_are_checked_when_written_and_when_the_code_changes(hook, project, commit):
    guide = "```python\nfrom lib import start\n```\n"
    manifest = '[project]\nname = "lib"\n[project.scripts]\nlib = "lib:start"\n'
    root = project({"lib.py": "def start(): ...", "docs/use.md": guide, "pyproject.toml": manifest})
    commit(root)
    assert hook("SessionStart", source="startup") == {}
    project({"README.md": f"```python\n{FAULTY}```\n"})
    assert "README.md:3:6: ATTR" in hook("PostToolUse", **write(root / "README.md"))["reason"]
    project({"lib.py": "def begin(): ..."})
    told = hook("Stop", stop_hook_active=False)["reason"]
    assert {"docs/use.md", "pyproject.toml"} <= set(named(told))
