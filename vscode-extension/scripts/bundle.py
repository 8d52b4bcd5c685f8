# /// script
# requires-python = "==3.11.*"
# dependencies = ["packaging", "pip"]
# ///
"""Copies refute and its pure-Python dependencies into the extension.

It runs on the oldest Python that the server supports, because pip evaluates environment markers
for the interpreter that runs it.
"""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

EXTENSION = Path(__file__).resolve().parents[1]
ROOT = EXTENSION.parent
BUNDLE = EXTENSION / "dist" / "server"
# These have no pure-Python release, so the server has to work without them.
COMPILED = ("psutil", "tree-sitter")
# With these, pip settles on the newest release that has a wheel for every platform.
PURE_WHEELS = ("--only-binary=:all:", "--platform=any", "--implementation=py", "--abi=none")


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [
        line for line in project["dependencies"] if not Requirement(line).name.startswith(COMPILED)
    ]
    libs = BUNDLE / "libs"
    shutil.rmtree(BUNDLE, ignore_errors=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*install, "--no-compile", *PURE_WHEELS, "--target", libs, *wanted], check=True)
    shutil.rmtree(libs / "bin", ignore_errors=True)  # its scripts name this machine's interpreter
    shutil.copytree(
        ROOT / "server" / "refute", libs / "refute", ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copy(EXTENSION / "launch.py", BUNDLE)


if __name__ == "__main__":
    main()
