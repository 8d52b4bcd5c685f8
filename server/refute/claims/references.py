"""Follows a use of a name to its definition, through imports, aliases and base classes."""

import re
from enum import Enum

from refute.claims.code.outline import Address, Definition, Outline, Role, Use
from refute.claims.diff_side import Side

MAX_HOPS = 8


class Gap(Enum):
    ABSENT = "the module or class is known, and lacks it"
    NO_MODULE = "the module is not in the repository"
    UNKNOWN = "it cannot be followed"


Found = Definition | Gap


def resolve(side: Side, user: Outline, use: Use, name: str) -> Found:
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
    home, named = side.outline(function.path), re.fullmatch(r"\*?(\w+)(?:, .*)?", function.returns)
    if home is None or named is None or function.decorated or function.is_async:
        return Gap.UNKNOWN
    found = followed(side, look_up(side, home, Address("", named[1])))
    return found if isinstance(found, Definition) else Gap.UNKNOWN


def look_up(side: Side, user: Outline, address: Address, hops: int = 0) -> Found:
    """A module's own definition of a name, which may be an import."""
    located = user.locate(address.module, side)
    if not located:
        return Gap.NO_MODULE
    side.load(located)
    if len(located) > 1:
        located = [path for path in located if address.name in side.text(path)]
    outlines = list(side.outlines(located))
    for outline in outlines:
        for found in reversed(outline.definitions):
            if found.name == address.name and not found.owner:
                return found
    if len(outlines) < len(located) or hops > MAX_HOPS or any(o.is_open for o in outlines):
        return Gap.UNKNOWN
    for outline in outlines:
        if outline.path.endswith("__init__.py"):
            below = outline.path.removesuffix("__init__.py") + address.name
            if any(path.startswith((f"{below}/", f"{below}.")) for path in side.files):
                return Gap.UNKNOWN
        for star in outline.stars:
            offered = look_up(side, outline, Address(star, address.name), hops + 1)
            if offered is not Gap.ABSENT:
                return Gap.UNKNOWN if offered is Gap.NO_MODULE else offered
    return Gap.ABSENT


def followed(side: Side, found: Found, aliases: bool = True) -> Found:
    """What an import, or another name for something, stands for in the end."""
    for _ in range(MAX_HOPS):
        if isinstance(found, Gap) or not found.origin or not (outline := side.outline(found.path)):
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
    home = side.outline(owner.path)
    if home is None or owner.role is not Role.CLASS or hops > MAX_HOPS:
        return Gap.UNKNOWN
    located = home.locate("", side)
    side.load(located)
    located = [path for path in located if path == owner.path or name in side.text(path)]
    outlines = list(side.outlines(located))
    members = [d for outline in outlines for d in outline.definitions if d.owner == owner.name]
    if found := [each for each in members if each.name == name]:
        return min(reversed(found), key=lambda each: each.role is Role.VALUE)
    is_dynamic = any(each.name == "__getattr__" for each in members)
    if is_dynamic or len(outlines) < len(located) or "setattr(self" in side.text(owner.path):
        return Gap.UNKNOWN
    for address in owner.bases:
        base = followed(side, look_up(side, home, address)) if address else Gap.UNKNOWN
        inherited = (
            member(side, base, name, hops + 1) if isinstance(base, Definition) else Gap.UNKNOWN
        )
        if inherited is not Gap.ABSENT:
            return inherited
    return Gap.ABSENT
