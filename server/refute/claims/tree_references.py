"""Follows Go and JavaScript names to their definitions, through imports, aliases and bases."""

import posixpath
import re
from collections.abc import Iterator

from refute.claims import paths
from refute.claims.code.javascript import ROOT_ALIASES
from refute.claims.code.outline import Address, Definition, Found, Gap, Reference, Role, Use
from refute.claims.code.tree_outline import TreeOutline
from refute.claims.diff_side import Side

MAX_HOPS = 8
TEST_OF_A_MODULE = re.compile(r"\.(?:test|spec)\.\w+$")


def exported(side: Side, home: TreeOutline, name: str) -> Found:
    """What a file's name stands for in the end; absent if it is there but no longer exported."""
    found = look_up(side, home, Address("", name))
    is_gone = found is Gap.UNKNOWN and not any(p in side.files for p in home.locate("", side))
    if is_gone or (isinstance(found, Definition) and not found.public):
        return Gap.ABSENT
    return followed(side, found)


def references(side: Side, user: TreeOutline, name: str) -> Iterator[Reference]:
    """`user` may be of the other side, to ask what its uses would have meant there."""
    for use in user.uses(name):
        target = followed(side, resolve(side, user, use, name), aliases=False)
        if target is Gap.NO_MODULE and _is_lost(side, user, use.module or ""):
            target = Gap.ABSENT
        elif target is Gap.ABSENT and use.module == "" and not user.package:
            target = Gap.NO_MODULE  # A script's global may come from anywhere.
        last = followed(side, target)
        misfit = _misfit(use.arguments, last) if isinstance(last, Definition) else ""
        is_called = use.arguments is not None
        yield Reference(user.path, use.line, target, is_called, misfit=misfit)


def _is_lost(side: Side, user: TreeOutline, module: str) -> bool:
    """Whether a module is the project's own, and no file of its name is there."""
    own = (
        f"module {module.partition('/internal/')[0]}\n" in side.text(p)
        for p in side.named("go.mod")
    )
    stem = posixpath.basename(re.sub(r"\.[cm]?[jt]sx?$", "", module))
    is_own = module.startswith((".", *ROOT_ALIASES)) or any(own)
    # `cart.test.ts` and `cart/index.ts`, which imports it, may be there without `cart.ts`.
    return is_own and all(
        path == user.path or TEST_OF_A_MODULE.search(path)
        for path in paths.matching(stem, side.files)
    )


def _misfit(arguments: int | None, callee: Definition) -> str:
    if arguments is None or callee.parameters is None or callee.decorated:
        return ""
    plain = [p for p in callee.parameters if not p.variadic]
    if arguments > len(plain) == len(callee.parameters):
        return f"{callee.title} gets too many arguments"
    missing = [p.name for p in plain[arguments:] if p.required]
    return f"{callee.title} does not get `{missing[0]}`" if missing else ""


def _outline(side: Side, path: str) -> TreeOutline | None:
    outline = side.outline(path)
    return outline if isinstance(outline, TreeOutline) else None


def resolve(side: Side, user: TreeOutline, use: Use, name: str) -> Found:
    if use.module is None:
        return Gap.UNKNOWN
    if not use.owner:
        return look_up(side, user, Address(use.module, name))
    owner = followed(side, look_up(side, user, Address(use.module, use.owner)))
    if isinstance(owner, Definition) and owner.role is Role.FUNCTION:
        owner = _result_of(side, owner)
    return member(side, owner, name) if isinstance(owner, Definition) else owner


def _result_of(side: Side, function: Definition) -> Found:
    """The class that a function says it returns; in Go, as the first of its results."""
    home = _outline(side, function.path)
    named = re.fullmatch(r"\*?(\w+)(?:, .*)?", function.returns)
    if home is None or named is None or function.decorated or function.is_async:
        return Gap.UNKNOWN
    found = followed(side, look_up(side, home, Address("", named[1])))
    return found if isinstance(found, Definition) else Gap.UNKNOWN


def look_up(side: Side, user: TreeOutline, address: Address, hops: int = 0) -> Found:
    """A module's own definition of a name, which may be an import."""
    located = user.locate(address.module, side)
    if not located:
        return Gap.NO_MODULE
    side.load(located)
    if len(located) > 1:
        located = [path for path in located if address.name in side.text(path)]
    outlines = [each for each in side.outlines(located) if isinstance(each, TreeOutline)]
    for outline in outlines:
        for found in reversed(outline.definitions):
            if found.name == address.name and not found.owner:
                return found
    if len(outlines) < len(located) or hops > MAX_HOPS or any(o.is_open for o in outlines):
        return Gap.UNKNOWN
    for outline in outlines:
        for star in outline.stars:
            offered = look_up(side, outline, Address(star, address.name), hops + 1)
            if offered is not Gap.ABSENT:
                return Gap.UNKNOWN if offered is Gap.NO_MODULE else offered
    return Gap.ABSENT


def followed(side: Side, found: Found, aliases: bool = True) -> Found:
    """What an import, or another name for something, stands for in the end."""
    for _ in range(MAX_HOPS):
        if isinstance(found, Gap) or not found.origin:
            return found
        if not (outline := _outline(side, found.path)):
            return found
        if not aliases and (found.role is not Role.IMPORT or found.origin.name != found.name):
            return found
        target = look_up(side, outline, found.origin)
        if isinstance(target, Gap):
            is_broken = target is Gap.ABSENT and found.role is Role.IMPORT
            return target if is_broken and found.origin.name.isidentifier() else found
        found = target
    return Gap.UNKNOWN


def member(side: Side, owner: Definition, name: str, hops: int = 0) -> Found:
    home = _outline(side, owner.path)
    if home is None or owner.role is not Role.CLASS or hops > MAX_HOPS:
        return Gap.UNKNOWN
    located = home.locate("", side)
    side.load(located)
    located = [path for path in located if path == owner.path or name in side.text(path)]
    outlines = list(side.outlines(located))
    members = [d for outline in outlines for d in outline.definitions if d.owner == owner.name]
    if found := [each for each in members if each.name == name]:
        return min(reversed(found), key=lambda each: each.role is Role.VALUE)
    if len(outlines) < len(located):
        return Gap.UNKNOWN
    for address in owner.bases:
        base = followed(side, look_up(side, home, address)) if address else Gap.UNKNOWN
        inherited = (
            member(side, base, name, hops + 1) if isinstance(base, Definition) else Gap.UNKNOWN
        )
        if inherited is not Gap.ABSENT:
            return inherited
    return Gap.ABSENT
