"""Holds `--diff` and the hook against two whole checks, in a clone of a real repository.

    python benchmarks/changes.py REPOSITORY --rename FILE NAME   # a function or method
    python benchmarks/changes.py REPOSITORY --commits N          # the last N that change Python

What a whole check finds beyond a baseline of the old version is what the change broke. Times are
CPU seconds, children included.
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PLACE = re.compile(r"(?m)^(\S[^:\n]*:\d+:\d+): (?!NOT CHECKED|UNCHECKED|UNREADABLE)[A-Z]+ ")
CHECK = ("check", "--no-run", "--format=concise")


def git(root, *args):
    return subprocess.check_output(["git", "-C", root, *args], text=True)


def refute(root, *args, event=None):
    """Its output and its time."""
    payload = json.dumps({"session_id": str(root), "cwd": str(root), **(event or {})})
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-P", "-m", "refute", *args]
    done = subprocess.run(command, cwd=root, input=payload, capture_output=True, text=True)
    if done.stderr:
        sys.exit(done.stderr)
    return done.stdout, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def rename(root, file, name):
    print(refute(root, "baseline", "--no-run")[0], end="")
    _, seconds = refute(root, "hook", event={"hook_event_name": "SessionStart"})
    print(f"hook at the start: {seconds:.1f} s")
    path = root / file
    path.write_text(path.read_text().replace(f"def {name}(", f"def {name}_renamed(", 1))
    write = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": file}}
    runs = {
        "hook after the write": refute(root, "hook", event=write),
        "hook at the stop": refute(root, "hook", event={"hook_event_name": "Stop"}),
        "--diff": refute(root, *CHECK, "--no-baseline", "--diff=HEAD"),
        "whole check": refute(root, *CHECK),
    }
    broken = set(PLACE.findall(runs["whole check"][0]))
    for label, (output, seconds) in runs.items():
        text = json.loads(output).get("reason", "") if label.startswith("hook") else output
        named = set(PLACE.findall(text))
        print(
            f"{label}: {len(named & broken)} of {len(broken)}, {len(named - broken)} others", end=""
        )
        print(f", {text.count('was renamed in')} with the cause, {seconds:.1f} s")
    print(runs["--diff"][0])


def replay(root, number):
    times, counts = [], [0, 0, 0]
    for commit in git(root, "rev-list", "--no-merges", f"-{number}", "HEAD", "--", "*.py").split():
        git(root, "checkout", "--quiet", f"{commit}^")
        refute(root, "baseline", "--no-run")
        git(root, "checkout", "--quiet", commit)
        output, seconds = refute(root, *CHECK, "--no-baseline", "--diff=HEAD^")
        named, broken = (set(PLACE.findall(text)) for text in (output, refute(root, *CHECK)[0]))
        times.append(seconds)
        for index, places in enumerate([named & broken, broken - named, named - broken]):
            counts[index] += len(places)
        print(commit[:10], f"{seconds:.1f} s", len(broken), "new", *named ^ broken, flush=True)
    print("{} found, {} missed, {} others".format(*counts), end="; ")
    print(f"median {statistics.median(times):.1f} s, longest {max(times):.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--rename", nargs=2, metavar=("FILE", "NAME"))
    mode.add_argument("--commits", type=int, metavar="N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "clone"
        git(".", "clone", "--quiet", "--shared", args.repository, root)
        subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", root / ".venv"])
        rename(root, *args.rename) if args.rename else replay(root, args.commits)


if __name__ == "__main__":
    main()
