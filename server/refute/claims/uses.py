"""The uses of a name at the head: those that a change has broken, and the ways to reach it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal

from refute.claims import paths
from refute.claims.code.languages import family_of, has_outline
from refute.claims.code.outline import Definition, Found, Gap, Lexeme, Outline, Reference, Role
from refute.claims.code.tree_outline import TreeOutline
from refute.claims.diff import Diff, folded
from refute.claims.diff_side import MAX_FILES_PER_NAME, Side, TooCommon
from refute.claims.references import exported, imported_files, member, references
from refute.claims.results import MAX_EVIDENCE, Evidence

# Past this many callers, a definition counts as reachable from anywhere.
MAX_CALLERS = 25
# Past this many files with a lost name, the rest count as not followed.
MAX_POSSIBLE_USERS = 50
# Code that is kept to be read, and is not expected to run.
SHELVED = re.compile(r"(?:^|/)(?:testdata|fixtures|__fixtures__|[._]?archive[ds]?|attic)/")
BUILTIN_MEMBERS = frozenset(name for kind in (dict, list, str, set) for name in dir(kind))

Fate = Literal["broken", "working", "unknown"]
Fates = Iterator[tuple[int, Fate | None]]
"""By line. None is for a use of something else."""


def uses_of(diff: Diff, name: str, within: Iterable[str] | None = None) -> Iterator[Reference]:
    """Every use at the head, but for those in excluded files and in shelved code."""
    for outline in _users(diff, name, within):
        yield from references(diff.new, outline, name)


def _users(diff: Diff, name: str, within: Iterable[str] | None) -> Iterator[Outline]:
    files = diff.new.containing(name) if within is None else within
    users = [path for path in files if not (diff.is_excluded(path) or SHELVED.search(path))]
    for count, outline in enumerate(diff.new.outlines(users)):
        if count == MAX_FILES_PER_NAME:
            raise TooCommon(name)
        yield outline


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
        for outline in _users(diff, name, legible):
            if len(left.broken) > MAX_EVIDENCE:
                return left
            fates = _tree_fates if isinstance(outline, TreeOutline) else _python_fates
            for line, fate in fates(diff, outline, namesakes):
                if fate:
                    getattr(left, fate).append(diff.new.quote(outline.path, line))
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


def _tree_fates(diff: Diff, user: Outline, former: list[Definition]) -> Fates:
    """Each use is looked up on both sides."""
    name = former[0].name
    both = zip(*(references(side, user, name) for side in (diff.old, diff.new)), strict=True)
    for was, now in both:
        if was.target is Gap.UNKNOWN:
            yield was.line, _fate_by_spelling(diff, was, former)
        elif was.target in former and isinstance(now.target, Definition):
            yield now.line, "working"
        elif was.target in former:
            may_have_moved = any(each.owner for each in former) and diff.gained(name)
            yield now.line, "unknown" if now.target is Gap.UNKNOWN or may_have_moved else "broken"


def _python_fates(diff: Diff, user: Outline, former: list[Definition]) -> Fates:
    from refute.claims.python_references import lost_imports

    homes = {each.path for each in former}
    places = {(each.path, each.owner) for each in former}
    for use in uses_of(diff, former[0].name, [user.path]):
        if use.target is Gap.ABSENT:
            yield use.line, None if _was_of_another(diff, use, former) else "broken"
        elif isinstance(use.target, Definition):
            yield use.line, "working" if (use.target.path, use.target.owner) in places else None
        else:
            yield use.line, _fate_by_spelling(diff, use, former)
    for line, modules in lost_imports(diff.new, user.path) if homes - diff.new.files.keys() else ():
        if any(homes.intersection(imported_files(diff.old, user, each)) for each in modules):
            yield line, "broken"


def _was_of_another(diff: Diff, use: Reference, former: list[Definition]) -> bool:
    """Whether the line failed before the change too, or meant something else of that name."""
    name = former[0].name
    return any(
        was is Gap.ABSENT
        or (isinstance(was, Definition) and was.name == name and was not in former)
        for was in (each.target for each in _before(diff, use, name))
    )


def _before(diff: Diff, use: Reference, name: str) -> list[Reference]:
    """What the same line meant at the base."""
    if isinstance(user := diff.new.outline(use.path), TreeOutline):
        return [was for was in references(diff.old, user, name) if was.line == use.line]
    change, text = diff.by_path.get(use.path), diff.new.quote(use.path, use.line).text
    user = diff.old.outline(change.old_path if change else use.path)
    found = references(diff.old, user, name) if user else ()
    return [was for was in found if diff.old.quote(was.path, was.line).text == text]


def _fate_by_spelling(diff: Diff, use: Reference, former: list[Definition]) -> Fate | None:
    """For `cart.total()`, where nothing says what `cart` is."""
    members = [each for each in former if each.owner]
    name = former[0].name
    receivers = re.findall(rf"(\w+)\.{re.escape(name)}\b", diff.new.lines(use.path)[use.line - 1])
    named = [each for each in members if folded(each.owner) in map(folded, receivers)]
    if not members or (name in BUILTIN_MEMBERS and not named):
        return None
    if named and use.is_called and name not in BUILTIN_MEMBERS and not diff.new.definitions(name):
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
            was, now = (
                _offered(side, home, named[1], former.name) for side in (diff.old, diff.new)
            )
            if was == former and now is Gap.ABSENT:
                yield line


def _offered(side: Side, user: Outline, module: str, name: str) -> Found:
    homes = side.outlines(imported_files(side, user, module))
    return next((exported(side, home, name) for home in homes), Gap.ABSENT)


def dangling(diff: Diff, name: str) -> list[Evidence]:
    """The added uses of a name that the module or class which they ask does not have."""
    users = sorted({line.path for line in diff.added.having(name)})[:MAX_CALLERS]
    return [
        diff.new.quote(use.path, use.line)
        for use in uses_of(diff, name, users)
        if use.target is Gap.ABSENT and diff.touches(use.path, range(use.line, use.line + 1))
    ]


def impossible_calls(diff: Diff, function: Definition) -> list[tuple[Evidence, str]]:
    """The calls that its new signature refuses, each with the reason."""
    constructs = function.name == "__init__"
    name = function.owner if constructs else function.name
    found: list[tuple[Evidence, str]] = []
    for use in uses_of(diff, name):
        callee = use.target
        if use.misfit and constructs and isinstance(callee, Definition):
            callee = member(diff.new, callee, function.name)
        if (
            use.misfit
            and callee == function
            and not any(was.misfit for was in _before(diff, use, name))
        ):
            found.append((diff.new.quote(use.path, use.line), use.misfit))
            if len(found) == MAX_EVIDENCE:
                break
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
