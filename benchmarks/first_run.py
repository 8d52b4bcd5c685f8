"""Runs refute and its peers once on repositories, and draws what has to be read to label them.

    python benchmarks/first_run.py findings PROJECT...   what share of the findings is true?
    python benchmarks/first_run.py fixes PROJECT...      draws agents' fixes of crashes, to label
    python benchmarks/first_run.py crashes PROJECT...    what share of the labelled ones is caught?

A project is a folder of a git checkout, with its dependencies in `.venv`. The tools are on PATH.
Write the labels into `crashes.txt` before any tool runs.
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

CRASH = re.compile(
    r"(Attribute|Name|Import|ModuleNotFound|Type|UnboundLocal|Key|Syntax|Field)Error"
    r"|has no attribute|unexpected keyword|is not defined|cannot import name|never awaited"
    r"|(missing|undefined|wrong|incorrect) (await|import|method|attribute|variable|parameter)",
    re.IGNORECASE,
)
AGENT = re.compile(r"claude|copilot|codex|cursor|devin|gemini|jules", re.IGNORECASE)
TEST = re.compile(r"(^|/)(tests?/|test_|conftest)")
LABELS = Path(__file__).with_name("crashes.txt")
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
PYTHON = ".venv/bin/python"
MOST_FILES, MOST_LINES, OPENING = 3, 40, 500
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
    failing = "E9,F404,F5,F63,F7,F82,PLE"
    rules = ["--isolated", "--no-cache", "--select", failing, "--ignore", "F541"]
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


def crash_fixes(project: Path) -> Iterator[tuple[str, str, list[str]]]:
    """An agent's small fixes whose message names a crash early on. No tool is asked."""
    log = output(project, "git", "log", "--no-merges", "--format=%H %s%n%b%n%an%x00")
    for entry in filter(AGENT.search, log.split("\0")):
        commit, _, message = entry.lstrip().partition(" ")
        if "fix" not in message.partition("\n")[0].lower() or not CRASH.search(message[:OPENING]):
            continue
        show = ["git", "diff", "--numstat", "--diff-filter=M", f"{commit}^", commit, "--", "*.py"]
        rows = [row.split("\t") for row in output(project, *show).splitlines()]
        rows = [row for row in rows if not TEST.search(row[2])] or rows
        size = sum(int(count) for row in rows for count in row[:2] if count.isdigit())
        if 0 < len(rows) <= MOST_FILES and size <= MOST_LINES:
            yield commit, message[:OPENING], [row[2] for row in rows]


def fixes(projects: list[Path], size: int, draw: random.Random) -> None:
    """Up to `size` of each project, so that no one of them makes the figure."""
    for project in projects:
        found = list(crash_fixes(project))
        for commit, message, files in draw.sample(found, min(size, len(found))):
            diff = output(project, "git", "diff", "-U2", f"{commit}^", commit, "--", *files)
            print(f"\n=== {project.name} {commit[:10]} {message}\n{diff}", flush=True)


@cache
def repository(project: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen(["git", "cat-file", "--batch"], cwd=project, stdin=PIPE, stdout=PIPE)


def blob(project: Path, name: str) -> bytes | None:
    git = repository(project)
    assert git.stdin
    assert git.stdout
    git.stdin.write(f"{name}\n".encode())
    git.stdin.flush()
    size = git.stdout.readline().split()[-1]
    return None if size == b"missing" else git.stdout.read(int(size) + 1)[:-1]


def lay_out(project: Path, commit: str, folder: Path, since: str = EMPTY_TREE) -> None:
    changed = output(project, "git", "diff", "--name-only", "--no-renames", "-z", since, commit)
    for name in (name for name in changed.split("\0") if name.endswith(NEEDED)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)
        if (content := blob(project, f"{commit}:{name}")) is not None:
            (folder / name).write_bytes(content)


def catches(project: Path, commit: str, place: str) -> Iterator[tuple[str, str]]:
    """Each tool's report on the faulty lines, if the fix makes it go away."""
    path, _, span = place.rpartition(":")
    ends = [int(line) for line in span.split("-")]
    with tempfile.TemporaryDirectory() as scratch:
        given = Path(scratch), project / PYTHON, [path]
        output(Path(scratch), "git", "init")  # which tells each tool where the project starts
        lay_out(project, f"{commit}^", Path(scratch))
        before = {tool: list(tool(*given)) for tool in TOOLS}
        lay_out(project, commit, Path(scratch), since=f"{commit}^")
        for tool, reports in before.items():
            if here := {each.text for each in reports if ends[0] <= each.line <= ends[-1]}:
                gone = Counter(each.text for each in reports)
                gone.subtract(each.text for each in tool(*given))
                if fixed := sorted(text for text in here if gone[text] > 0):
                    yield tool.__name__, fixed[0]


def crashes(projects: list[Path], size: int, draw: random.Random) -> None:
    """Takes every label whose commit is in one of the projects."""
    rows = [row for row in LABELS.read_text().splitlines() if row and not row.startswith("#")]
    caught, faults = Counter[str](), 0
    for project in projects:
        for name, commit, place, cause in (row.split(maxsplit=3) for row in rows):
            if blob(project, commit):
                faults += 1
                print(f"\n{name} {commit} {place} {cause}", flush=True)
                for tool, text in catches(project, commit, place):
                    caught[tool] += 1
                    print(f"  {tool}: {text}")
    print(f"\nof {faults}:", ", ".join(f"{t.__name__} {caught[t.__name__]}" for t in TOOLS))


if __name__ == "__main__":
    questions = {each.__name__: each for each in (findings, fixes, crashes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=questions)
    parser.add_argument("projects", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--size", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    questions[given.question](given.projects, given.size, random.Random(given.seed))
