"""`refute hook`, with the payloads that each agent documents."""

import io
import json
import os
import uuid

import pytest

from refute.cli.main import main
from refute.hooks.hook import MAX_FILES
from refute.hooks.memory import Memory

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
    assert "syntax error" in str(hook("PostToolUse", **write(path))["hookSpecificOutput"])


def test_stop_sweeps_what_changed_and_never_loops(hook, project, commit):
    root = project({"untouched.py": FAULTY, "edited.py": "", "committed.py": FAULTY})
    hook("PostToolUse", **write(root / "committed.py"))
    commit(root)
    project({"edited.py": FAULTY, "new file.py": FAULTY})
    assert list(hook("Stop", stop_hook_active=True)) == ["systemMessage"]
    reply = hook("Stop", stop_hook_active=False, last_assistant_message="Done.")
    assert reply["decision"] == "block"
    named = [row.partition(":")[0] for row in reply["reason"].splitlines() if "ATTR" in row]
    assert named == ["committed.py", "edited.py", "new file.py"]
    project({"edited.py": "\n" + FAULTY})
    assert list(hook("Stop", stop_hook_active=False)) == ["systemMessage"]


def test_a_sweep_keeps_to_the_latest_files_and_says_so(hook, project, git):
    root = project({f"file{n}.py": "" for n in range(MAX_FILES)} | {"old.py": FAULTY})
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
