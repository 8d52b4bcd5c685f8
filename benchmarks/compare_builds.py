"""Lists the findings that differ between two builds of refute, on pinned real projects.

python benchmarks/compare_builds.py OLD/bin/refute NEW/bin/refute [PROJECT ...]

Without projects it installs the releases in `projects.txt`, and checks each as a user's own code.
Read every line that it prints: a new finding in released code is most often a false alarm.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

PINS = Path(__file__).with_name("projects.txt")


def released(scratch):
    environment, project = scratch / "environment", scratch / "project"
    subprocess.run(["uv", "venv", "-q", environment], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "-p", environment, "-r", PINS], check=True)
    [site] = environment.glob("lib/python*/site-packages")
    for pin in PINS.read_text().split():
        name = pin.partition("==")[0]
        shutil.copytree(site / name, project / name)
    (project / "pyproject.toml").touch()
    return project, ["--python", str(environment)]


def findings(refute, project, flags, cache):
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    done = subprocess.run(
        [refute, "check", ".", "--no-run", "--format", "json", *flags],
        cwd=project,
        env={**os.environ, "REFUTE_CACHE_DIR": str(cache)},
        capture_output=True,
    )
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    files = json.loads(done.stdout)
    decided = sum(file["names"]["decided"] for file in files.values())
    print(f"{refute}: {decided:,} names decided in {seconds:.1f} CPU seconds")
    return {
        (path, each["line"], each["column"], each["kind"]): each["detail"]
        for path, file in files.items()
        for each in file["findings"]
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs=2, type=os.path.abspath)
    parser.add_argument("projects", nargs="*", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for project, flags in [(each, []) for each in args.projects] or [released(scratch)]:
            old, new = (findings(each, project, flags, scratch / "cache") for each in args.builds)
            for key in sorted(old.keys() ^ new.keys()):
                sign, detail = ("+", new[key]) if key in new else ("-", old[key])
                print(sign, "{}:{}:{}: {}".format(*key), detail)


main()
