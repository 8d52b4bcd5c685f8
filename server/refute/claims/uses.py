"""The uses of a name at the head: those that a change has broken, and the ways to reach it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal

from refute.claims import paths
from refute.claims.code.languages import family_of, has_outline
from refute.claims.code.outline import Address, Definition, Lexeme, Outline, Role, Use
from refute.claims.diff import Diff, folded
from refute.claims.diff_side import MAX_FILES_PER_NAME, Side, TooCommon
from refute.claims.references import Gap, followed, look_up, member, resolve
from refute.claims.results import MAX_EVIDENCE, Evidence

# Past this many callers, a definition counts as reachable from anywhere.
MAX_CALLERS = 25
# Past this many files with a lost name, the rest count as not followed.
MAX_POSSIBLE_USERS = 50
# Code that is kept to be read, and is not expected to run.
SHELVED = re.compile(r"(?:^|/)(?:testdata|fixtures|__fixtures__|[._]?archive[ds]?|attic)/")
BUILTIN_MEMBERS = frozenset(name for kind in (dict, list, str, set) for name in dir(kind))

Fate = Literal["broken", "working", "unknown"]


def uses_of(
    diff: Diff, name: str, within: Iterable[str] | None = None
) -> Iterator[tuple[Outline, Use]]:
    """Every use at the head, but for those in excluded files and in shelved code."""
    files = diff.new.containing(name) if within is None else within
    users = [path for path in files if not (diff.is_excluded(path) or SHELVED.search(path))]
    for count, outline in enumerate(diff.new.outlines(users)):
        if count == MAX_FILES_PER_NAME:
            raise TooCommon(name)
        yield from ((outline, use) for use in outline.uses(name))


@dataclass
class Leftovers:
    """What is left at the head of the uses of some definitions of the base."""

    broken: list[Evidence] = field(default_factory=list)
    working: list[Evidence] = field(default_factory=list)
    """They reach an alias, or the definition itself."""
    unknown: list[Evidence] = field(default_factory=list)
    """They could not be followed, and may be of these definitions."""


def leftovers(diff: Diff, former: list[Definition]) -> Leftovers:
    left, read = Leftovers(), set[str]()
    names = dict.fromkeys(each.name for each in former)
    diff.new.look_for(names)
    for name in names:
        namesakes = [each for each in former if each.name == name]
        users = _possible_users(diff, namesakes)
        read.update(users[: min(MAX_POSSIBLE_USERS, max(MAX_FILES_PER_NAME - len(read), 0))])
        legible = [path for path in users if path in read and diff.new.outline(path)]
        left.unknown += (Evidence(path) for path in users if path not in legible)
        for outline, use in uses_of(diff, name, legible):
            if len(left.broken) > MAX_EVIDENCE:
                return left
            if fate := _fate(diff, outline, use, namesakes):
                getattr(left, fate).append(diff.new.quote(outline.path, use.line))
    left.broken += [line for each in former for line in _entry_points(diff, each)]
    return left


def _possible_users(diff: Diff, former: list[Definition]) -> list[str]:
    """The files that spell the name as a use would. The likeliest come first."""
    name, homes = former[0].name, {each.path for each in former}
    families = {family_of(path) for path in homes}
    users = [path for path in diff.new.containing(name) if family_of(path) in families]
    diff.new.load(users)
    if all(each.owner for each in former):
        as_member = re.compile(rf"""[."']{re.escape(name)}(?![\w$])""")
        users = [path for path in users if as_member.search(diff.new.text(path))]
    folders = {posixpath.dirname(path) for path in homes}
    hints = {each.owner or PurePosixPath(each.path).stem for each in former}

    def distance(path: str) -> tuple[bool, bool]:
        is_hinted = any(hint in diff.new.text(path) for hint in hints)
        return posixpath.dirname(path) not in folders, not is_hinted

    return sorted(users, key=distance)


def _fate(diff: Diff, user: Outline, use: Use, former: list[Definition]) -> Fate | None:
    """None if the use is of something else."""
    name = former[0].name
    was = followed(diff.old, resolve(diff.old, user, use, name), aliases=False)
    if was is Gap.UNKNOWN:
        return _fate_by_spelling(diff, use, former)
    if was not in former:
        return None
    now = followed(diff.new, resolve(diff.new, user, use, name), aliases=False)
    if isinstance(now, Definition):
        return "working"
    return "unknown" if now is Gap.UNKNOWN or (use.owner and diff.gained(name)) else "broken"


def _fate_by_spelling(diff: Diff, use: Use, former: list[Definition]) -> Fate | None:
    """For `cart.total()`, where nothing says what `cart` is."""
    members = [each for each in former if each.owner]
    receiver = folded(use.receiver.rpartition(".")[2])
    named = [each for each in members if receiver == folded(each.owner)]
    name = former[0].name
    if not members or (name in BUILTIN_MEMBERS and not named):
        return None
    if named and use.call and name not in BUILTIN_MEMBERS and not diff.new.definitions(name):
        # The class has lost the method, and has no base that could supply it.
        classes = diff.new.definitions(named[0].owner)
        if classes and all(member(diff.new, each, name) is Gap.ABSENT for each in classes):
            return "broken" if named[0].role is Role.FUNCTION else "unknown"
    return "unknown"


def _entry_points(diff: Diff, former: Definition) -> Iterator[Evidence]:
    """The scripts that `pyproject.toml` still points at a function that is gone."""
    home = diff.old.outline(former.path)
    for line in diff.new.search(former.name, diff.new.named("pyproject.toml")) if home else ():
        named = re.search(rf"""= *["']([\w.]+):{re.escape(former.name)}["']""", line.text)
        if home and named and not diff.is_excluded(line.path):
            address = Address(named[1], former.name)
            is_gone = look_up(diff.new, home, address) in (Gap.ABSENT, Gap.NO_MODULE)
            if is_gone and look_up(diff.old, home, address) == former:
                yield line


def dangling(diff: Diff, name: str) -> list[Evidence]:
    """The added uses of a name that the module or class which they ask does not have."""
    return [
        diff.new.quote(outline.path, use.line)
        for outline, use in uses_of(
            diff, name, sorted({e.path for e in diff.added.having(name)})[:MAX_CALLERS]
        )
        if diff.touches(outline.path, range(use.line, use.line + 1))
        and (use.module or not outline.path.endswith(("js", "jsx", "ts", "tsx")))
        and _is_missing(diff.new, outline, use, name)
    ]


def _is_missing(side: Side, user: Outline, use: Use, name: str) -> bool:
    found = followed(side, resolve(side, user, use, name))
    if found is not Gap.NO_MODULE or not use.module:
        return found is Gap.ABSENT
    # A module of the project's own that is not there: the package above it is.
    parent = re.sub(r"[./][^./]+$", "", use.module)
    stem = re.split(r"[./]", re.sub(r"\.[cm]?[jt]sx?$", "", use.module))[-1]
    if user.path.endswith(".py"):
        is_own = look_up(side, user, Address(parent, stem)) is Gap.ABSENT
    elif user.path.endswith(".go"):
        is_own = any(
            f"module {use.module.partition('/internal/')[0]}\n" in side.text(path)
            for path in side.named("go.mod")
        )
    else:
        is_own = use.module.startswith(".")
    return is_own and not paths.matching(stem, side.files)


def impossible_calls(
    diff: Diff, before: Definition, after: Definition
) -> list[tuple[Evidence, str]]:
    """The calls that the old signature took and the new one does not, each with the reason."""
    if after.decorated or before.parameters is None or after.parameters is None:
        return []
    constructs = after.name == "__init__"
    name = after.owner if constructs else after.name
    found: list[tuple[Evidence, str]] = []
    for outline, use in uses_of(diff, name):
        if use.call and not use.call.mismatch(before.parameters):
            callee = followed(diff.new, resolve(diff.new, outline, use, name))
            if constructs and isinstance(callee, Definition):
                callee = member(diff.new, callee, after.name)
            if len(found) == MAX_EVIDENCE:
                break
            if callee == after and (reason := use.call.mismatch(after.parameters)):
                found.append((diff.new.quote(outline.path, use.line), reason))
    return found


def ways_to(side: Side, targets: list[Definition]) -> set[str] | None:
    """The names through which code can reach these; None if it may be through anything.

    It goes by spelling alone, so it errs towards finding a way.
    """
    pending, names = list(targets), set[str]()
    for found in pending:
        implicit = found.name.startswith("__") or found.name in ("main", "init", "constructor")
        name = found.owner if implicit else found.name
        if found.decorated or not name or len(names) > MAX_CALLERS:
            return None
        if name in names:
            continue
        names.add(name)
        if found.owner:
            owners = side.definitions(found.owner)
            if any(each.bases or each.decorated for each in owners):
                return None
        users = side.containing(name)
        if not all(map(has_outline, users)):
            return None
        for path in users:
            outline = side.outline(path)
            if outline is None:
                return None
            if (
                paths.is_test(path)
                and path.rpartition("/")[2] != "conftest.py"
                and _holds_tests(side, path)
            ):
                continue
            spelled = (t for t in outline.tokens if t.lexeme in (Lexeme.NAME, Lexeme.STRING))
            for token in (t for t in spelled if t.text.strip("'") == name):
                caller = outline.enclosing(token.line)
                if caller is None and not re.match(
                    r"import|export|\}", side.quote(path, token.line).text
                ):
                    return None
                if caller and caller.name != "__all__" and caller not in pending:
                    pending.append(caller)
    return names


def _holds_tests(side: Side, path: str) -> bool:
    return bool(re.search(r"def test|func Test|\b(?:it|test)\(", side.text(path)))
