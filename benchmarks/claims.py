"""Times `refute claims` on a made-up repository: python benchmarks/claims.py [FILES]."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5
USERS = 40
DESCRIPTION = """\
Rename the loader

- Renamed `load` to `load_config` and updated all call sites
- Added a `strict` parameter to `load_config`
- Added tests for `load_config`
- Added tests for `step_3_1`
- Removed the unused `legacy` helper
- Updated the README
- No breaking changes, and no new dependencies
"""


def module(number: int, loader: str) -> str:
    uses = f"from app.config import {loader}\n\nSETTINGS = {loader}('a')\n"
    steps = "".join(
        f"\n\ndef step_{number}_{index}(rows, limit={index}):\n"
        '    """Keeps the rows below the limit."""\n'
        "    kept = [row for row in rows if row.size < limit]\n"
        "    return sorted(kept, key=lambda row: row.name)\n"
        for index in range(30)
    )
    return uses + steps if number < USERS else steps


def commit(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git = ["git", "-C", str(root), "-c", "user.name=b", "-c", "user.email=b@example.com"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Step"]):
        subprocess.run([*git, *step], check=True)


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        config = "def load(path):\n    return path\n\n\ndef legacy():\n    return 1\n"
        before = {f"app/p{n % 30}/m{n}.py": module(n, "load") for n in range(size)}
        commit(root, before | {"app/__init__.py": "", "app/config.py": config, "README.md": ""})
        after = {f"app/p{n % 30}/m{n}.py": module(n, "load_config") for n in range(1, USERS)}
        after["app/config.py"] = "def load_config(path, strict=False):\n    return path\n"
        after["tests/test_config.py"] = (
            "from app.config import load_config\n\n\ndef test_it():\n    assert load_config(1)\n"
        )
        commit(root, after)
        command = [sys.executable, "-m", "refute", "claims", "--base=HEAD~1", "--desc=-"]
        walls, before_runs = [], os.times()
        for _ in range(RUNS):
            start = time.perf_counter()
            done = subprocess.run(
                command, cwd=root, input=DESCRIPTION, text=True, capture_output=True, check=True
            )
            walls.append(time.perf_counter() - start)
        cpu = (sum(os.times()[2:4]) - sum(before_runs[2:4])) / RUNS
        print(done.stdout.splitlines()[-1])
        print(f"{size} files: median {statistics.median(walls):.2f} s, CPU {cpu:.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1200)
