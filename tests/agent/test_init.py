"""`refute init`."""

import json
import re
import subprocess
import sys
import tomllib
from dataclasses import fields

import pytest

from refute.cli.init import Init
from refute.cli.run import run
from refute.finding import Kind, RefuteError
from refute.hooks import launcher
from refute.hooks.install import AGENTS
from refute.project.settings import Settings, load_settings


def main(argv):
    return run("init", "set up", Init, argv)


def test_the_settings_change_nothing_until_they_are_uncommented(refute, tmp_path):
    assert refute("init", cwd=tmp_path).stdout == "wrote refute.toml\n"
    assert load_settings(tmp_path) == Settings()
    path = tmp_path / "refute.toml"
    path.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", path.read_text()))
    assert set(re.findall(r"(?m)^\w+", path.read_text())) == {f.name for f in fields(Settings)}
    assert load_settings(tmp_path).base == "origin/main"
    assert refute("init", cwd=tmp_path).stdout == "kept refute.toml as it is\n"
    assert load_settings(tmp_path).base == "origin/main"


def test_it_says_what_the_agent_needs_before_it_runs_the_hook(tmp_path, capsys):
    main([str(tmp_path), "--agent", "codex", "--agent", "cursor"])
    assert capsys.readouterr().out.splitlines()[-1].startswith("Approve the hooks in Codex")


def test_settings_in_pyproject_are_not_hidden(project):
    root = project({"pyproject.toml": "[tool.refute]\nstrict = true"})
    with pytest.raises(RefuteError, match="would hide"):
        main([str(root)])
    assert load_settings(root).strict


THEIRS = {
    "permissions": {"allow": ["Bash(écho:*)"]},
    "hooks": {
        "PostToolUse": [{"matcher": "Write", "hooks": [{"type": "command", "command": "fmt"}]}],
        "SessionStart": [],
    },
}


def test_merging_keeps_what_is_there_and_happens_once(project):
    text = json.dumps(THEIRS, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    root = project({"shared.json": "\ufeff" + text, ".claude/skills/refute/SKILL.md": "mine"})
    path = root / ".claude/settings.json"
    path.symlink_to(root / "shared.json")
    path.chmod(0o600)
    main([str(root), "--agent", "claude-code"])
    once = path.read_bytes()
    merged = json.loads(once)
    assert merged["hooks"].pop("Stop")[0]["hooks"][0]["command"].endswith("refute hook")
    assert "Write" in merged["hooks"]["PostToolUse"].pop()["matcher"]
    assert merged["hooks"]["SessionStart"].pop() == merged["hooks"].pop("UserPromptSubmit")[0]
    assert merged == THEIRS
    assert once.decode().startswith(text[:80])
    assert (path.is_symlink(), path.stat().st_mode & 0o777) == (True, 0o600)
    assert (root / ".claude/skills/refute/SKILL.md").read_text() == "mine"
    main([str(root), "--agent", "claude"])
    assert path.read_bytes() == once


def test_cursor_with_the_mcp_server(project):
    root = project({".cursor/mcp.json": '{"mcpServers": {"other": {}}}', ".cursor/hooks.json": ""})
    main([str(root), "--agent", "cursor", "--mcp"])
    hooks = json.loads((root / ".cursor/hooks.json").read_text())
    assert (hooks["version"], list(hooks["hooks"])) == (
        1,
        ["sessionStart", "beforeSubmitPrompt", "postToolUse", "stop"],
    )
    servers = json.loads((root / ".cursor/mcp.json").read_text())["mcpServers"]
    assert list(servers) == ["other", "refute"]
    assert servers["refute"]["args"] == ["mcp", "${workspaceFolder}"]
    guide = (root / ".cursor/skills/refute/guide.md").read_text()
    assert [kind for kind in Kind if f"`{kind}`" not in guide] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1, // why\n}', "not plain JSON"),
        ('{"a": 1, "a": 2}', "the key `a` twice"),
        ('{"hooks": []}', "`hooks` is not a JSON object"),
        ('{"hooks": {"stop": {}}}', "`stop` is not a JSON array"),
        ("[]", "not a JSON object"),
    ],
)
def test_a_file_that_cannot_be_merged_stops_everything(project, text, cause):
    root = project({".cursor/hooks.json": text})
    with pytest.raises(RefuteError, match=cause):
        main([str(root), "--agent", "claude", "--agent", "cursor"])
    assert (root / ".cursor/hooks.json").read_text() == text
    assert not (root / ".claude").exists()


@pytest.mark.parametrize("inside", [True, False])
def test_the_command_that_is_written_works_in_a_bare_shell(tmp_path, monkeypatch, inside):
    root = tmp_path / "it's a $project"
    root.mkdir()
    (root / "app.py").write_text("import json\njson.parse")
    monkeypatch.setenv("PATH", "")
    if inside:
        (root / "my env").symlink_to(sys.prefix)
        monkeypatch.setattr(launcher.sys, "executable", str(root / "my env/bin/python"))
    main([str(root), "--agent", "claude"])
    settings = json.loads((root / ".claude/settings.json").read_text())
    command = settings["hooks"]["Stop"][0]["hooks"][0]["command"]
    skill = (root / ".claude/skills/refute/SKILL.md").read_text()
    explain = re.search(r"`([^`]+ explain) KIND`", skill)[1]
    assert subprocess.check_output(f"{explain} ATTR", shell=True, cwd=root).startswith(b"# ATTR")
    assert command.startswith('"$CLAUDE_PROJECT_DIR"') == inside
    event = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": f"{root}/app.py"}}
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(root))
    reply = subprocess.check_output(command, shell=True, input=json.dumps(event), text=True)
    assert "ATTR" in json.loads(reply)["reason"]


def test_every_agent_is_set_up_once_beside_what_it_has(project):
    theirs = '# mine\r\nmodel = "small"\r\n'
    root = project({".codex/config.toml": theirs, ".gemini/settings.json": '{"theme": "dark"}'})
    arguments = [str(root), "--mcp", *(f"--agent={name}" for name in AGENTS)]
    main(arguments)
    once = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    main(arguments)
    assert once == {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    codex = once[root / ".codex/config.toml"].decode()
    assert codex.startswith(theirs)
    assert "VIRTUAL_ENV" in tomllib.loads(codex)["mcp_servers"]["refute"]["env_vars"]
    gemini = json.loads(once[root / ".gemini/settings.json"])
    assert list(gemini) == ["theme", "hooks", "mcpServers"]
    assert gemini["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"] == 180_000
    assert json.loads(once[root / "opencode.json"])["lsp"]["refute"]["command"][-1] == "server"
    assert "Stop" in json.loads(once[root / ".github/hooks/refute.json"])["hooks"]
    assert root / ".agents/skills/refute/SKILL.md" in once


def test_events_that_an_earlier_setup_lacks_get_the_users_own_command(project):
    stop = [{"hooks": [{"type": "command", "command": "uv run refute hook --run"}]}]
    root = project({".claude/settings.json": json.dumps({"hooks": {"Stop": stop}})})
    main([str(root), "--agent", "claude"])
    hooks = json.loads((root / ".claude/settings.json").read_text())["hooks"]
    assert hooks["Stop"] == stop
    assert hooks["SessionStart"][0]["hooks"][0]["command"] == "uv run refute hook --run"


@pytest.mark.parametrize("marker", ["pyvenv.cfg", "conda-meta", "neither"])
def test_a_refute_that_only_an_activated_environment_has_is_named_in_full(
    project, monkeypatch, marker
):
    root = project({"env/bin/refute": "", f"env/{marker}": ""})
    (root / "env/bin/refute").chmod(0o755)
    monkeypatch.setenv("PATH", str(root / "env/bin"))
    assert (launcher.launcher() == ["refute"]) == (marker == "neither")


def test_a_windows_command_starts_with_no_quote():
    command = launcher.windows_command([r"C:\Users\Jo Ann\env\python.exe", "-m", "refute"])
    assert command == 'C:/Users/"Jo Ann"/env/python.exe -m refute'


def test_the_skill_starts_refute_as_the_hook_does(refute, project):
    root = project({})
    refute("init", "--agent", "claude", cwd=root, env={"PATH": "/nowhere"})
    [entry] = json.loads((root / ".claude/settings.json").read_text())["hooks"]["Stop"]
    start = entry["hooks"][0]["command"].partition(" hook")[0]
    assert start != "refute"
    assert f"`{start} check " in (root / ".claude/skills/refute/SKILL.md").read_text()
