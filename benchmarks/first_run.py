"""Runs refute and its peers once on repositories, and draws what has to be read to label them.

    python benchmarks/first_run.py findings PROJECT...   what share of the findings is true?
    python benchmarks/first_run.py crashes PROJECT...    what share of real faults is caught?

A project is a folder of a git checkout, with its dependencies in `.venv`. The tools are on PATH.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

ERRORS = r"(Attribute|Name|Import|ModuleNotFound|Type|UnboundLocal|Key|Syntax|Field)Error"
AGENT = re.compile(r"claude|copilot|codex|cursor|devin|gemini|jules", re.IGNORECASE)
PYTHON = ".venv/bin/python"
MOST_FILES, OPENING = 3, 500
NEEDED = (".py", ".pyi", ".toml", ".cfg", ".ini", "requirements.txt")


class Report(NamedTuple):
    path: str
    line: int
    text: str


def output(folder: Path, *command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, cwd=folder, capture_output=True, errors="replace").stdout


def parsed(folder: Path, *command: object) -> Any:
    return json.loads(output(folder, *command))


def refute(folder: Path, python: Path, files: list[str]) -> Iterator[Report]:
    found = parsed(folder, "refute", "check", "--no-run", "--json", "--python", python, *files)
    for path, file in found.items():
        yield from (Report(path, f["line"], f"{f['kind']} {f['detail']}") for f in file["findings"])


def ty(folder: Path, python: Path, files: list[str]) -> Iterator[Report]:
    command = ["ty", "check", "--python", python, "--output-format", "gitlab", *files]
    for each in parsed(folder, *command):
        place = each["location"]
        if each["severity"] != "minor":
            yield Report(place["path"], place["positions"]["begin"]["line"], each["description"])


def pyrefly(folder: Path, python: Path, files: list[str]) -> Iterator[Report]:
    with tempfile.NamedTemporaryFile(dir=folder, prefix="pyrefly", suffix=".toml") as empty:
        # With no configuration of its own, it makes only a few of its checks.
        options = ["--config", empty.name, "--python-interpreter-path", python]
        found = parsed(folder, "pyrefly", "check", *options, "--output-format", "json", *files)
    for each in found["errors"]:
        yield Report(each["path"], each["line"], f"{each['name']} {each['concise_description']}")


def ruff(folder: Path, python: Path, files: list[str]) -> Iterator[Report]:
    """Only its rules that say that code fails, and not those about style or unused names."""
    rules = ["--isolated", "--no-cache", "--select", "E9,F5,F63,F7,F82,PLE", "--ignore", "F541"]
    for each in parsed(folder, "ruff", "check", *rules, "--output-format", "json", *files):
        path = Path(each["filename"]).relative_to(folder).as_posix()
        yield Report(path, each["location"]["row"], f"{each['code']} {each['message']}")


TOOLS: list[Callable[[Path, Path, list[str]], Iterator[Report]]] = [refute, ty, pyrefly, ruff]


def findings(projects: list[Path], size: int, draw: random.Random) -> None:
    """A finding that one project gets several times counts once."""
    for tool in TOOLS:
        distinct = {
            (project, report.text): report
            for project in projects
            for report in sorted(tool(project, project / PYTHON, []), reverse=True)
        }
        print(f"\n{tool.__name__}: {len(distinct)} distinct findings", flush=True)
        for key in sorted(draw.sample(sorted(distinct), min(size, len(distinct)))):
            path, line, text = distinct[key]
            lines = (key[0] / path).read_text(errors="replace").split("\n")
            print(f"{key[0] / path}:{line}: {text}\n    {''.join(lines[line - 1 : line]).strip()}")


def crash_fixes(project: Path) -> Iterator[tuple[Path, str, list[str]]]:
    """An agent's fixes that name one of Python's errors early on, and change a few modules."""
    search = ["git", "log", "--no-merges", "-E", f"--grep={ERRORS}", "--format=%H %s%n%b%n%an%x00"]
    for entry in filter(AGENT.search, output(project, *search).split("\0")):
        commit, _, message = entry.lstrip().partition(" ")
        if not (message.lower().startswith("fix") and re.search(ERRORS, message[:OPENING])):
            continue
        show = ["git", "diff", "--relative", "--name-only", "--diff-filter=M", f"{commit}^", commit]
        files = output(project, *show, "--", "*.py").splitlines()
        if 0 < len(files) <= MOST_FILES:
            yield project, commit, files


@cache
def repository(project: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(["git", "cat-file", "--batch"], cwd=project, stdin=PIPE, stdout=PIPE)


def blob(project: Path, name: str) -> bytes:
    git = repository(project)
    assert git.stdin
    assert git.stdout
    git.stdin.write(f"{name}\n".encode())
    git.stdin.flush()
    size = git.stdout.readline().split()[-1]
    return b"" if size == b"missing" else git.stdout.read(int(size) + 1)[:-1]


def reports_at(project: Path, commit: str, files: list[str]) -> list[Counter[tuple[str, str]]]:
    with tempfile.TemporaryDirectory() as scratch:
        for entry in output(project, "git", "ls-tree", "-rz", commit).split("\0"):
            facts, _, name = entry.partition("\t")
            if name.endswith(NEEDED):
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(blob(project, facts.split()[2]))
        found = (tool(Path(scratch), project / PYTHON, files) for tool in TOOLS)
        return [Counter((each.path, each.text) for each in reports) for reports in found]


def crashes(projects: list[Path], size: int, draw: random.Random) -> None:
    """Prints what each fix made go away. It is a catch if that is the fault which was fixed."""
    fixes = [fix for project in projects for fix in crash_fixes(project)]
    print(f"{len(fixes)} fixes")
    for project, commit, files in draw.sample(fixes, min(size, len(fixes))):
        message = output(project, "git", "log", "-1", "--format=%B", commit).splitlines()
        error = next(line for line in message if re.search(ERRORS, line))
        print(f"\n{project} {commit[:8]} {message[0]}\n    {error.strip()}", flush=True)
        before, after = (reports_at(project, each, files) for each in (f"{commit}^", commit))
        for tool, old, new in zip(TOOLS, before, after, strict=True):
            for _, text in old - new:
                print(f"  {tool.__name__}: {text}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["findings", "crashes"])
    parser.add_argument("projects", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--size", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    ask = findings if given.question == "findings" else crashes
    ask(given.projects, given.size, random.Random(given.seed))
