"""Compares refute's verdicts on real docstrings with those of `pytest --doctest-modules`.

    python benchmarks/examples_against_pytest.py PYTHON PACKAGE...

PYTHON is an interpreter that has pytest and the packages. Each package is copied to a scratch
project. Afterwards one example in each file is broken, and refute has to find it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from refute.syntax.examples import Example, find_docstrings
from refute.syntax.text import Source, read_text

RECORDER = """
import doctest, json

def record(runner, out, test, example, got):
    with open("passed.jsonl", "a") as file:
        print(json.dumps([test.filename, example.source, example.want]), file=file)

doctest.DocTestRunner.report_success = record
"""
Key = tuple[str, str, str]


def copy_package(python: str, package: str, project: Path) -> None:
    ask = f"import {package}; print({package}.__path__[0])"
    installed = subprocess.check_output([python, "-c", ask], text=True).strip()
    shutil.copytree(installed, project / package, ignore=shutil.ignore_patterns("tests", "*.pyc"))
    (project / "pyproject.toml").touch()


def passed_by_pytest(python: str, package: str, project: Path) -> set[Key]:
    (project / "recorder.py").write_text(RECORDER)
    flags = ("--doctest-modules", "--doctest-continue-on-failure", "-p", "recorder")
    subprocess.run(
        [python, "-B", "-m", "pytest", *flags, package], cwd=project, capture_output=True
    )
    return {tuple(json.loads(line)) for line in (project / "passed.jsonl").read_text().splitlines()}


def judged_by_refute(python: str, package: str, project: Path) -> list[tuple[Path, Example, dict]]:
    command = [sys.executable, "-P", "-m", "refute", "check", "--json", "--python", python, package]
    reports = json.loads(subprocess.run(command, cwd=project, stdout=subprocess.PIPE).stdout)
    judged = []
    for name, report in reports.items():
        docstrings = find_docstrings(Source(read_text(project / name)))
        by_line = {e.span.line: e for docstring in docstrings for e in docstring.examples}
        judged += [(project / name, by_line[o["line"]], o) for o in report["contracts"]["outcomes"]]
    return judged


def break_one(path: Path, examples: list[Example]) -> tuple[Path, int]:
    example = examples[len(examples) // 2]
    lines = Source(read_text(path)).lines
    stated = lines[example.span.end_line]
    lines[example.span.end_line] = stated.replace(stated.lstrip(), f"not {stated.lstrip()}", 1)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path, example.span.line


def compare(python: str, package: str, project: Path) -> str:
    copy_package(python, package, project)
    passed = passed_by_pytest(python, package, project)
    seen: dict[Key, str] = {}
    breakable: dict[Path, list[Example]] = {}
    for path, example, outcome in judged_by_refute(python, package, project):
        key = (str(path), example.source, example.output)
        if seen.get(key) != "VIOLATED":
            seen[key] = outcome["status"]
        states_output = example.verbatim and example.output and not example.exception
        if outcome["status"] == "OK" and key in passed and states_output:
            breakable.setdefault(path, []).append(example)
        if (outcome["status"] == "OK") != (key in passed) and outcome["status"] != "SKIPPED":
            theirs = "passes" if key in passed else "does not pass"
            print(f"  {path.name}:{outcome['line']} pytest {theirs}; {outcome}", file=sys.stderr)
    for name, number in Counter(Path(key[0]).name for key in passed - seen.keys()).items():
        print(f"  {name}: {number} that pytest passes were not found", file=sys.stderr)
    tally = Counter(seen.get(key) for key in passed)
    broken = {break_one(path, examples) for path, examples in breakable.items()}
    again = judged_by_refute(python, package, project)
    found = broken & {(path, o["line"]) for path, _, o in again if o["status"] == "VIOLATED"}
    for path, _, outcome in again:
        if (path, outcome["line"]) in broken - found:
            print(f"  {path.name}: broken, but {outcome}", file=sys.stderr)
    held = f"{tally['OK']} ({tally['OK'] / len(passed):.1%})"
    cells = (package, len(passed), held, tally["VIOLATED"], f"{len(found)} of {len(broken)}")
    return f"| {' | '.join(map(str, cells))} |"


def main(python: str, *packages: str) -> None:
    print("| package | pytest passes | of those, held | contradicted | broken on purpose, found |")
    print("|---|---|---|---|---|")
    for package in packages:
        with tempfile.TemporaryDirectory() as project:
            print(compare(os.path.abspath(python), package, Path(project).resolve()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
