"""The change is said to break nothing: no public name may go, and no signature may narrow."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from refute.claims import paths
from refute.claims.checks.public_api import is_offered
from refute.claims.claim import Claim
from refute.claims.code.languages import has_outline
from refute.claims.code.outline import Definition, Found, Gap, Outline, Parameter, Role
from refute.claims.diff import Diff, whole_files
from refute.claims.diff_side import Side
from refute.claims.references import exported, member
from refute.claims.results import Evidence, Ruling, contradicted, corroborated, unverifiable
from refute.project.git import Change
from refute.syntax.modules import module_name

PRIVATE_PATH = re.compile(r"(?:^|/)(?:internal/|_(?!_init__)|cmd/)")
FLAG = re.compile(r"""(?:add_argument|[oO]ption)\(.*?["'](?:-\w, )?(--[\w-]+)""")
RAISES = re.compile(r"\s*(?:raise|throw|panic)\b")

Break = tuple[str, Evidence]


def nothing_breaks(claim: Claim, diff: Diff) -> Ruling:
    if found := breaks(diff):
        more = f", and {len(found) - 1} more" if len(found) > 1 else ""
        return contradicted(found[0][0] + more, (evidence for _, evidence in found))
    unread = [c for c in diff.production if c.status != "added" and not _is_read(c, diff)]
    if unread:
        return unverifiable("refute cannot read the interface of these files", whole_files(unread))
    if risks := [risk for change in diff.production for risk in _risks(change, diff)]:
        return unverifiable(f"no break is certain, but {risks[0][0]}", (e for _, e in risks))
    return corroborated(
        "no public name is lost and no signature narrows; behaviour was not compared",
        whole_files(diff.production),
    )


def breaks(diff: Diff) -> list[Break]:
    found: list[Break] = []
    for change in diff.production:
        if not PRIVATE_PATH.search(change.old_path) and _is_read(change, diff):
            found += _compare(change, diff)
    for line in diff.removed.where(FLAG.search, (change.old_path for change in diff.production)):
        flag = FLAG.search(line.text)
        if flag and not any(map(paths.is_shipped, diff.new.containing(flag[1]))):
            found.append((f"the option `{flag[1]}` is gone", line))
    return found


def _is_read(change: Change, diff: Diff) -> bool:
    is_gone = change.status == "deleted"
    both = diff.old.outline(change.old_path) and (is_gone or diff.new.outline(change.path))
    return has_outline(change.path) and bool(both)


def _pairs(change: Change, diff: Diff) -> Iterator[tuple[Definition, Found]]:
    """Each public definition of the base, with what its name leads to at the head."""
    before = diff.old.outline(change.old_path)
    if before is None:
        return
    latest = {(d.owner, d.name): d for d in before.definitions}
    for old in latest.values():
        if old.public and (change.status != "modified" or _may_differ(old, change)):
            now = _successor(before, old, change, diff)
            if now is not None:
                yield old, now


def _may_differ(old: Definition, change: Change) -> bool:
    names_it = any(old.name in line for line in change.removed.values())
    return names_it or old.role is not Role.VALUE or not change.removed.keys().isdisjoint(old.lines)


def _successor(before: Outline, old: Definition, change: Change, diff: Diff) -> Found | None:
    """None for a member of a class that is itself gone."""
    if before.path.endswith(".py") and before.path not in diff.new.files:
        package = diff.new.outline(f"{before.path[:-3]}/__init__.py")
        is_same_module = _module(before.path, diff.old) == _module(change.path, diff.new)
        moved = diff.new.outline(change.path) if is_same_module else None
        home = moved or package or before
    else:
        home = diff.new.outline(before.path) or before
    found = exported(diff.new, home, old.owner or old.name)
    if not old.owner:
        return found
    return member(diff.new, found, old.name) if isinstance(found, Definition) else None


def _module(path: str, side: Side) -> str:
    return module_name(PurePosixPath(path), lambda folder: f"{folder}/__init__.py" in side.files)


def _compare(change: Change, diff: Diff) -> Iterator[Break]:
    for old, now in _pairs(change, diff):
        if now in (Gap.ABSENT, Gap.NO_MODULE):
            if is_offered(old, diff.old):
                yield f"{old.title} is gone from `{old.path}`", diff.old.quote(old.path, old.line)
        elif (
            isinstance(now, Definition)
            and (reason := narrowing(old, now))
            and is_offered(old, diff.old)
        ):
            yield f"{old.title} {reason}", diff.new.quote(now.path, now.line)


def narrowing(old: Definition, new: Definition) -> str:
    """How a call that was right may now be wrong, as a predicate."""
    if old.parameters is None or new.parameters is None or new.decorated:
        return ""
    if new.is_async and not old.is_async and not re.search("Promise|Await|Coro", old.returns):
        return "must now be awaited"
    if old.path.endswith(".go"):
        before, after = ([p.type for p in d.parameters or () if not p.variadic] for d in (old, new))
        if len(before) != len(after) or old.returns.count(",") != new.returns.count(","):
            return "has another number of parameters or results"
        is_basic = all(kind.islower() and kind != "any" for kind in {*before} ^ {*after})
        return "has parameters of other types" if before != after and is_basic else ""
    in_order = [p for p in new.parameters if p.by_position and not p.variadic]
    named = {p.name: p for p in new.parameters if p.by_name and not p.variadic}
    rest = {
        p.by_name for p in new.parameters if p.variadic and (p.by_name or p.name != "arguments")
    }
    kept: list[Parameter] = []
    for index, was in enumerate(p for p in old.parameters if not p.variadic):
        same = named.get(was.name) if was.by_name else next(iter(in_order[index:]), None)
        if same is None and was.by_name not in rest:
            return f"no longer takes `{was.name}`"
        if same and was.by_position and in_order[index : index + 1] != [same]:
            return f"no longer takes `{was.name}` as argument {index + 1}"
        if same and same.required and not was.required:
            return f"now requires `{same.name}`"
        kept += [same] if same else []
    added = next((p for p in new.parameters if p.required and p not in kept), None)
    is_checked = old.path.endswith((".py", ".ts", ".tsx"))
    if not (added and is_checked):
        return ""
    return f"now requires `{added.name}`" if added.name.isidentifier() else "needs another argument"


def _risks(change: Change, diff: Diff) -> Iterator[Break]:
    """What may break a caller without breaking the call."""
    for old, now in _pairs(change, diff):
        if not isinstance(now, Definition):
            fate = "could not be followed" if now is Gap.UNKNOWN else "is gone, and may be internal"
            yield f"{old.title} {fate}", diff.old.quote(old.path, old.line)
            continue
        line = diff.new.quote(now.path, now.line)
        was, has = ({p.name: p for p in each.parameters or ()} for each in (old, now))
        retyped = any(
            p.type and name in has and p.type != has[name].type for name, p in was.items()
        )
        if reason := narrowing(old, now):
            yield f"{old.title}, which may be internal, {reason}", line
        elif any(
            name in has and p.default and p.default != has[name].default for name, p in was.items()
        ):
            yield f"a default of {old.title} has changed", line
        elif retyped or (old.returns and old.returns != now.returns):
            yield f"a type of {old.title} has changed", line
        elif (
            old.role is not now.role and Role.IMPORT not in (old.role, now.role) and not old.origin
        ):
            yield f"{old.title} is now a {now.role}", line
        elif (
            old.role is Role.VALUE
            and not now.origin
            and not change.removed.keys().isdisjoint(old.lines)
        ):
            yield f"{old.title} has changed", line
        elif old.role is Role.FUNCTION and _outcome_differs(old, now, change):
            yield f"{old.title} may return or raise something else", line


def _outcome_differs(old: Definition, now: Definition, change: Change) -> bool:
    if now.path != change.path or old.parameters != now.parameters or old.name != now.name:
        return False
    raises = any(RAISES.match(change.added.get(line, "")) for line in now.lines)
    return raises or any(
        change.removed.get(line, "").lstrip().startswith("return") for line in old.lines
    )
