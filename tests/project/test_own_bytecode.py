import os
import shutil
import subprocess
import sys
from pathlib import Path

import refute


def test_where_python_writes_no_bytecode_refute_is_compiled_once(project, tmp_path):
    installed, cache = tmp_path / "installed", tmp_path / "cache"
    source = Path(refute.__file__).parent
    shutil.copytree(source, installed / "refute", ignore=shutil.ignore_patterns("__pycache__"))
    variables = {"PYTHONPATH": installed, "REFUTE_CACHE_DIR": cache, "PYTHONDONTWRITEBYTECODE": 1}
    command = [sys.executable, "-m", "refute", "check", "--no-run", "app.py"]
    root = project({"app.py": "import json\njson.nope"})

    def compiled():
        env = os.environ | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
        assert "no attribute `nope`" in done.stdout
        return {path: path.stat().st_mtime_ns for path in cache.rglob("judging.*.pyc")}

    first = compiled()
    assert len(first) == 1
    assert compiled() == first
    assert not list(installed.rglob("judging.*.pyc"))
