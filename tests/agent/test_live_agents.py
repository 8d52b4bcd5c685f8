"""Real agents, set up by `refute init`, against a scripted model: what does the model get to see?

They are large, so these run only when REFUTE_AGENTS names a folder that has them:

    npm install --prefix FOLDER @anthropic-ai/claude-code @openai/codex @github/copilot \
        @google/gemini-cli opencode-ai
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from refute.cli.main import main

pytestmark = pytest.mark.skipif("REFUTE_AGENTS" not in os.environ, reason="needs REFUTE_AGENTS")

MODEL = "http://127.0.0.1:8765"
WRITTEN = "import json\njson.invented\n"
PATCH = "*** Begin Patch\n*** Add File: new.py\n+import json\n+json.invented\n*** End Patch"
SHELL = "echo 'def amount(): ...' > lib.py"
ISOLATED = ["unshare", "--user", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc"]


def claude(root, home):
    command = ["claude", "-p", "Work", "--allowedTools", "Write,Bash"]
    env = {"ANTHROPIC_BASE_URL": MODEL, "ANTHROPIC_API_KEY": "none"}
    env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{"enableAllProjectMcpServers": true}')
    write = ["Write", {"file_path": str(root / "new.py"), "content": WRITTEN}]
    return command, env, [write, ["Bash", {"command": SHELL}]]


def codex(root, home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(
        f'model = "gpt-5.5"\nmodel_provider = "scripted"\n'
        f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{MODEL}/v1"\n'
        f'[projects."{root}"]\ntrust_level = "trusted"\n'
    )
    # The hooks are this test's own, and there is nobody to approve them.
    command = ["codex", "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", "Work"]
    return command, {}, [["apply_patch", PATCH], ["exec_command", {"cmd": SHELL}]]


def copilot(root, home):
    env = {"COPILOT_PROVIDER_BASE_URL": f"{MODEL}/v1", "COPILOT_MODEL": "scripted"}
    env |= {"COPILOT_OFFLINE": "true", "COPILOT_ALLOW_ALL": "true"}
    write = ["create", {"path": str(root / "new.py"), "file_text": WRITTEN}]
    shell = ["bash", {"command": SHELL, "description": "Rename"}]
    return ["copilot", "-p", "Work"], env, [write, shell]


def gemini(root, home):
    (home / ".gemini").mkdir()
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    settings["privacy"] = {"usageStatisticsEnabled": False}
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(root): "TRUST_FOLDER"}))
    env = {"GOOGLE_GEMINI_BASE_URL": MODEL, "GEMINI_API_KEY": "none"}
    write = ["write_file", {"file_path": "new.py", "content": WRITTEN}]
    command = ["gemini", "--yolo", "-m", "gemini-2.5-pro", "-p", "Work"]
    return command, env, [write, ["run_shell_command", {"command": SHELL}]]


def opencode(root, home):
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{MODEL}/v1"}}
    settings = {"provider": {"scripted": {**provider, "models": {"m": {}}}}, "model": "scripted/m"}
    env = {"OPENCODE_CONFIG_CONTENT": json.dumps(settings), "OPENCODE_DISABLE_MODELS_FETCH": "1"}
    env |= {"OPENCODE_DISABLE_LSP_DOWNLOAD": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"}
    write = ["write", {"filePath": str(root / "new.py"), "content": WRITTEN}]
    # `opencode run` alone ends before a plugin can send the model back.
    script = """opencode serve --port 4096 &
        until grep -qs ":1000 0*:0000 0A" /proc/net/tcp; do sleep 1; done
        opencode run --attach http://127.0.0.1:4096 Work
        sleep 20"""
    shell = ["bash", {"command": SHELL, "description": "Rename"}]
    return ["sh", "-c", script], env, [write, shell]


@pytest.fixture
def converse(project, commit, tmp_path, monkeypatch):
    """Gives each request that the model got, as text. refute lies inside the project."""
    old = "import json, lib\nlib.total()\njson.old_fault\n"
    root = project(
        {"lib.py": "def total(): ...\n", "app.py": old, "sub/x": "", ".gitignore": "env"}
    )
    commit(root)
    project({"draft.py": "import json\njson.users_draft\n"})
    (root / "env").symlink_to(sys.prefix)
    monkeypatch.setattr("refute.hooks.launcher.sys.executable", str(root / "env/bin/python"))
    (home := tmp_path / "home").mkdir()

    def converse(agent, *set_up, folder="."):
        assert main(["init", str(root), "--mcp", *(f"--agent={name}" for name in set_up)]) == 0
        command, env, steps = agent(root, home)
        programs = Path(os.environ["REFUTE_AGENTS"], "node_modules/.bin")
        path = f"{programs}:{sys.base_prefix}/bin:{os.environ['PATH']}"
        script = [
            Path(__file__).with_name("scripted_model.py"),
            json.dumps([*steps, "I added tests."]),
        ]
        output = subprocess.check_output(
            [*ISOLATED, sys.executable, *script, *command],
            cwd=root / folder,
            env={"HOME": home, "PATH": path, "PWD": root / folder, **env},
        )
        (tmp_path / "requests.json").write_bytes(output)
        return list(map(json.dumps, json.loads(output)))

    return converse


@pytest.mark.parametrize(
    ("agent", "set_up"),
    [
        (claude, ["claude"]),
        (codex, ["codex"]),
        (gemini, ["gemini"]),
        (copilot, ["copilot"]),
        (copilot, ["claude", "copilot"]),
    ],
)
def test_the_model_hears_of_its_write_and_is_sent_back_once(converse, agent, set_up):
    first, after_write, _, after_stop = converse(agent, *set_up)
    assert "Checks Python for made-up packages" in first or "refute/SKILL.md" in first
    assert after_write.count("new.py:2:6: ATTR") == 1
    assert "result blocked" not in after_write
    assert "`total` was renamed in lib.py:1" in after_stop
    assert "old_fault" not in after_stop
    assert "users_draft" not in after_stop
    # Copilot does not hand its last message to a hook.
    assert ("Your message says" in after_stop) == (agent is not copilot)


def test_claude_starts_the_mcp_server_from_a_subfolder(converse, capfd):
    def listing(root, home):
        return ["claude", "mcp", "list"], claude(root, home)[1], []

    converse(listing, "claude", folder="sub")
    assert "Connected" in capfd.readouterr().err


def test_opencode_hears_from_the_server_and_is_sent_back_by_the_plugin(converse):
    _, after_write, _, after_stop = converse(opencode, "opencode")
    assert "`total` was renamed in lib.py:1" in after_stop
    assert "Your message says" in after_stop
    assert "users_draft" not in after_stop
    assert "has no attribute `invented`" in after_write
