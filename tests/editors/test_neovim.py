"""Drives headless Neovim through each script in `neovim/`, with the shipped configuration."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SCRIPTS = sorted((HERE / "neovim").glob("*.lua"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_script(script, tool, project, tmp_path):
    root = project({})
    shutil.copytree(ROOT / "fixtures" / "editors", root, dirs_exist_ok=True)
    homes = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("STATE", "DATA", "CONFIG")}
    path = os.pathsep.join(
        [os.path.dirname(sys.executable), str(tool("uv").parent), os.environ["PATH"]]
    )
    done = subprocess.run(
        [tool("nvim"), "--clean", "--headless", "-n", "-u", HERE / "init.lua", "-l", script],
        cwd=root,
        env={**os.environ, **homes, "PATH": path, "CHECKOUT": str(ROOT), "PYTHON": sys.executable},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    log = "".join(path.read_text() for path in tmp_path.glob("STATE/**/lsp.log"))
    assert done.returncode == 0, done.stderr + log
    assert "Traceback" not in log
    assert "stack traceback" not in done.stderr
