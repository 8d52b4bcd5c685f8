"""Searches the text of installed packages, without importing them."""

from __future__ import annotations

import importlib.util
import re
from pathlib import Path


def search(packages: list[str], pattern: str) -> dict[str, bool]:
    """Whether the source of one of them matches, and whether one is not installed."""
    matches, missing = re.compile(pattern.encode()).search, False
    for package in packages:
        top, *below = package.split(".")
        spec = importlib.util.find_spec(top)
        missing |= spec is None
        folders = (spec and spec.submodule_search_locations) or ()
        files = [file for each in folders for file in Path(each, *below).rglob("*.py")]
        if spec and spec.origin and spec.has_location and not folders:
            files = [Path(spec.origin)]
        if any(matches(file.read_bytes()) for file in files):
            return {"found": True, "missing": missing}
    return {"found": False, "missing": missing}
