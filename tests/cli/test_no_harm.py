"""What refute writes loses nothing of the user's, and what it prints is never a command."""

import json
import os
import re

import pytest

from refute.cli.main import main
from refute.commands.writing import write_file

TEST = "def test_nothing():\n    assert True\n"


@pytest.mark.parametrize(
    ("link", "target", "command"),
    [
        (".refute-baseline.json", "../home/settings.json", "score --save-baseline"),
        ("app.py.refute.md", "../home/settings.json", "check app.py --report"),
        ("out/tests", "../../home", "check tests --report --out out"),
        (".claude", "../home", "init --agent claude"),
    ],
)
def test_a_link_in_a_clone_leads_no_write_out_of_it(project, monkeypatch, link, target, command):
    root = project({"app.py": "", "tests/test_app.py": TEST, "out/.keep": ""})
    mine = root.with_name("home") / "settings.json"
    mine.parent.mkdir()
    mine.write_text("{}")
    (root / link).symlink_to(target)
    monkeypatch.chdir(root)
    assert main(command.split()) == 2
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "{}")


def test_a_file_keeps_its_owner_its_permissions_and_its_other_names(tmp_path):
    path, other = tmp_path / "settings.json", tmp_path / "other"
    path.touch(0o640)
    if os.geteuid() == 0:
        os.chown(path, 1234, 1234)
    before = path.stat()
    write_file(path, "new")
    after = path.stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (
        before.st_uid,
        before.st_gid,
        before.st_mode,
    )
    other.hardlink_to(path)
    write_file(path, "newer")
    assert other.read_text() == "newer"


def test_no_text_of_the_users_becomes_a_command_in_a_log(project, monkeypatch, capsys):
    name = "::warning::\x1b[31m ##[error] ##vso[task.complete]"
    files = {f"{name}.py": "import os\nos.nope\ndef f(): ...", f"{name}/test_a.py": TEST}
    monkeypatch.chdir(root := project(files))
    main(["check", "--json"])
    printed = capsys.readouterr().out
    assert f"{name}.py" in json.loads(printed)
    for command in ("check", "check --format concise", "testlint", "score", "board"):
        main(command.split())
    (root / "refute.toml").write_text('"k\\u001b[31m\\n ::error::key" = 1')
    main(["check"])
    printed += "".join(capsys.readouterr())
    assert "ATTR" in printed and "error::key" in printed
    assert not re.search(r"(?m)\x1b|^\s*::|##(vso)?\[", printed)
    (root / "refute.toml").unlink()
    main(["check", "--format", "github"])
    assert "\x1b" not in capsys.readouterr().out
