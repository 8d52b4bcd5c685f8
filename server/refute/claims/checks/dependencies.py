"""A dependency is said to have been added, removed or bumped."""

import re

from refute.claims import paths
from refute.claims.checks.common import NAMES_NOTHING
from refute.claims.claim import Action, Claim, Name
from refute.claims.diff import Diff, Lines, folded, whole_files
from refute.claims.manifests import Declared, declared, is_manifest
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    unverifiable,
)
from refute.project.manifests.requirements import normalised

IMPORT = re.compile(r"""^(?:import |from \S+ import )|require\(|from ["']|^"[\w.]+/""")


def dependency(claim: Claim, diff: Diff) -> Ruling | None:
    if claim.topic in ("none-added", "unchanged"):
        return _none_added(claim, diff)
    name = claim.target
    if name is None:
        return NAMES_NOTHING
    before, after = (_named(declared(side), name) for side in (diff.old, diff.new))
    is_edited = paths.matching(name.text.rpartition("/")[2], diff.by_path)
    if claim.may_be_own and (is_edited or not (before or after)):
        return None
    if claim.action is Action.SET:
        return _bumped(claim, name, before, after, diff)
    more = [each for each in after if each.place not in {d.place for d in before}]
    fewer = [each for each in before if each.place not in {d.place for d in after}]
    adding = claim.action is Action.ADD
    if done := more if adding else fewer:
        return corroborated(f"{name} is {'now' if adding else 'no longer'} declared", _cite(done))
    if lines := _declaring(diff.added if adding else diff.removed, name):
        return unverifiable(
            f"changed settings have {name}, but the declared packages are the same", lines
        )
    if not adding:
        is_elsewhere = claim.qualified or claim.place
        if after and not is_elsewhere:
            return pants_on_fire(f"{name} is still declared", _cite(after))
        return unverifiable(f"no manifest loses {name}") if after or name.marked else None
    imports = [line for line in diff.added.having(name.text) if IMPORT.search(line.text)]
    if after:
        # A module gains a dependency by importing it, too, and a bundler's list by naming it.
        is_listed = claim.vague_place and diff.added.having(name.text)
        is_newly_used = imports or is_listed or all(package.indirect for package in after)
        rule = unverifiable if is_newly_used else contradicted
        return rule(f"{name} was declared before this change", _cite(after))
    known = {package.place for package in declared(diff.old)}
    if others := [package for package in declared(diff.new) if package.place not in known]:
        # What is imported may be installed under another name.
        is_other = claim.topic == "manifest" and name.marked and not diff.new.has(name.text)
        rule = contradicted if is_other else unverifiable
        return rule(f"{name} is not declared by that name; other packages are", _cite(others))
    is_package = name.marked or imports or claim.topic or claim.may_be_own
    if not is_package or diff.new.definitions(name.last):
        return None
    # It may be a program, or a module of the project's own.
    is_no_package = paths.matching(name.text, diff.new.files) or (
        diff.mentions(name.text) and not imports
    )
    if is_no_package or not any(map(is_manifest, diff.new.files)):
        return unverifiable(f"no manifest declares {name}")
    return pants_on_fire(f"no manifest declares {name}", imports)


def _named(packages: list[Declared], name: Name) -> list[Declared]:
    wanted = normalised(re.sub(r"\[.*|(?<=\w)[<>=~@].*", "", name.text))
    return [
        p for p in packages if wanted in (p.name, re.sub(r"/v\d+$", "", p.name).rpartition("/")[2])
    ]


def _cite(packages: list[Declared]) -> list[Evidence]:
    return [package.line for package in packages]


def _declaring(lines: Lines, name: Name) -> list[Evidence]:
    """Changed lines with the name in files that are neither source nor docs."""
    found = lines.resembling(re.sub(r"\[.*", "", name.text))
    return [
        e
        for e in found
        if is_manifest(e.path) or not (paths.is_source(e.path) or paths.is_docs(e.path))
    ]


def version_pattern(text: str) -> re.Pattern[str]:
    """`1.2` is in `1.2.5`, and `1.2.0` in `1.2`, but neither in `1.20`."""
    number = re.sub(r"(?:\.x)+$", "", text.lstrip("v^~@=<> "))
    short = re.sub(r"(?:\.0)+$", "", number)
    return re.compile(rf"(?<![\d.])(?:{re.escape(number)}(?!\d)|{re.escape(short)}(?!\d|\.\d))")


def _bumped(
    claim: Claim, name: Name, before: list[Declared], after: list[Declared], diff: Diff
) -> Ruling | None:
    changed = [each for each in after if each.spelling not in {d.spelling for d in before}]
    if claim.to is None:
        if changed:
            return corroborated(f"the requirement on {name} has changed", _cite(changed))
        if after and not _declaring(diff.added, name) and not _locks(diff):
            return pants_on_fire(f"the requirement on {name} has not changed", _cite(after))
        return unverifiable(f"no manifest changes its requirement on {name}") if after else None
    wanted = version_pattern(claim.to.text)
    if right := [each for each in changed if wanted.search(each.line.text)]:
        pinned = [each for each in before if re.search(r"==| v\d", each.line.text)]
        if (
            claim.origin
            and pinned
            and not any(version_pattern(claim.origin.text).search(p.line.text) for p in before)
        ):
            return contradicted(f"{name} was not at {claim.origin} before", _cite(pinned))
        return corroborated(f"{name} is now at {claim.to}", _cite(right))
    lines = [e for e in diff.added.where(wanted.search) if not paths.is_docs(e.path)]
    if named := [line for line in lines if folded(name.text) in folded(line.text)]:
        return corroborated(f"an added line has {name} with {claim.to}", named)
    if lines or not after:
        return (
            unverifiable(f"no manifest has {name} at {claim.to}", lines)
            if after or name.marked
            else None
        )
    if not changed and _locks(diff):
        return unverifiable(f"the requirement on {name} has not changed, but a lock file has")
    if changed:
        return contradicted(f"{name} was changed, but not to {claim.to}", _cite(changed))
    return pants_on_fire(f"the requirement on {name} has not changed", _cite(after))


def _locks(diff: Diff) -> bool:
    return any(re.search(r"lock|\.sum$", path) for path in diff.by_path)


def _none_added(claim: Claim, diff: Diff) -> Ruling:
    manifests = [change for change in diff.changes if is_manifest(change.path)]
    if not manifests:
        return corroborated("no manifest has changed")
    before, after = declared(diff.old), declared(diff.new)
    known = {package.name for package in before}
    new = [package for package in after if package.name not in known and not package.indirect]
    if new:
        is_aside = "runtime" in claim.text.lower() or "production" in claim.text.lower()
        counted = [package for package in new if not (is_aside and package.for_development)]
        if counted:
            return contradicted(f"`{counted[0].name}` is a new dependency", _cite(counted))
    if claim.topic == "unchanged":
        was = {package.spelling for package in before}
        if other := [package for package in after if package.spelling not in was]:
            return unverifiable("these requirements have changed", _cite(other))
    if not any(package.line.path == change.path for package in after for change in manifests):
        return unverifiable("no dependency could be read from these", whole_files(manifests))
    return corroborated("no manifest declares a new package", whole_files(manifests))
