"""The project's own version is said to have been bumped."""

import re

from refute.claims import paths
from refute.claims.checks.dependencies import version_pattern
from refute.claims.claim import Claim, Name
from refute.claims.diff import Diff
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    unverifiable,
)

OWN_VERSION = re.compile(
    r"""(?i)^\W*(?:const |var |export const )?_*version_*\W*[:=]\s*["']?v?(?P<major>\d+)\.\d"""
)
HOME = re.compile(
    r"(?:[^/]+/){0,2}(?:(?:pyproject|Cargo)\.toml|package\.json|setup\.(?:py|cfg)"
    r"|(?:_*version_*|__init__)\.(?:py|go|[jt]s))"
)
SPEAKS_OF_VERSIONS = re.compile(r"(?i)version|\d\.\d")
UNCHANGED = "no line that sets the project's version has changed"


def own_version(claim: Claim, diff: Diff) -> Ruling:
    aside = (paths.is_docs, paths.is_record, paths.is_test)
    files = [path for path in diff.by_path if not any(test(path) for test in aside)]
    bumped = diff.added.where(OWN_VERSION.search, files)
    if claim.to is None:
        if bumped:
            return corroborated("the version has changed", bumped)
        is_unsure = bool(diff.added.where(SPEAKS_OF_VERSIONS.search, files))
    else:
        wanted, number = version_pattern(claim.to.text).search, claim.to.text.lstrip("v")
        # `1` stands for 1.0.0 only where a version is spoken of.
        lines = diff.added.where(wanted, files)
        if lines := [e for e in lines if number in e.text or "version" in e.text.lower()]:
            return corroborated(f"the version is now {claim.to}", lines)
        if near := _near(claim.to, bumped):
            return contradicted(f"the version has changed, but not to {claim.to}", near)
        # A page other than the changelog may have a version of its own.
        is_unsure = any("change" not in e.path.lower() for e in diff.added.resembling(number))
    stated = _stated(diff)
    if is_unsure or not files or not (_near(claim.to, stated) if claim.to else stated):
        return unverifiable(f"{UNCHANGED}; it may be the version of something else", stated)
    return pants_on_fire(UNCHANGED, stated)


def _near(claimed: Name, lines: list[Evidence]) -> list[Evidence]:
    """Those that set a version which the claimed one could follow."""
    major = re.search(r"\d{1,9}", claimed.text)
    found = ((line, OWN_VERSION.search(line.text)) for line in lines)
    return [
        line for line, own in found if major and own and int(major[0]) - int(own["major"]) in (0, 1)
    ]


def _stated(diff: Diff) -> list[Evidence]:
    homes = list(filter(HOME.fullmatch, diff.new.files))
    diff.new.load(homes)
    return [
        diff.new.quote(path, number)
        for path in homes
        for number, text in enumerate(diff.new.lines(path), 1)
        if OWN_VERSION.search(text)
    ]
