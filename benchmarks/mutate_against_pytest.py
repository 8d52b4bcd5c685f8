"""Checks verdicts of `refute mutate` against plain runs of the whole suite, outside the sandbox.

    refute mutate --repo PROJECT --json > REPORT
    python benchmarks/mutate_against_pytest.py PROJECT REPORT N

PROJECT has pytest in its `.venv`. Every survivor is checked, and N of the other mutants.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS = 600


def passes(project: Path, python: str, result: dict) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, project.name)
        shutil.copytree(project, copy, ignore=shutil.ignore_patterns(".venv", "__pycache__"))
        lines = (copy / result["path"]).read_text().split("\n")
        head = lines[result["line"] - 1][: result["column"] - 1]
        tail = lines[result["end_line"] - 1][result["end_column"] - 1 :]
        lines[result["line"] - 1 : result["end_line"]] = [head + result["replacement"] + tail]
        (copy / result["path"]).write_text("\n".join(lines))
        environment = {**os.environ, "PYTHONPATH": str(copy / "src")}
        command = [python, "-m", "pytest", "-x", "-q"]
        try:
            done = subprocess.run(
                command, cwd=copy, env=environment, capture_output=True, timeout=SECONDS
            )
        except subprocess.TimeoutExpired:
            return False
        return done.returncode == 0


def main() -> None:
    project, report = Path(sys.argv[1]).resolve(), json.loads(Path(sys.argv[2]).read_text())
    survivors = [result for result in report["results"] if result["status"] == "survived"]
    others = [result for result in report["results"] if result["status"] != "survived"]
    chosen = survivors + random.Random(0).sample(others, min(int(sys.argv[3]), len(others)))
    agreed = 0
    for result in chosen:
        agrees = passes(project, report["test_cmd"][0], result) == (result in survivors)
        agreed += agrees
        said = f"{result['path']}:{result['line']} {result['status']}"
        print("agrees " if agrees else "DIFFERS", said, flush=True)
    print(f"{agreed} of {len(chosen)} agree, of which {len(survivors)} survived")


if __name__ == "__main__":
    main()
