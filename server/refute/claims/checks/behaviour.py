"""Behaviour is said to be unchanged. That is decidable only where the code barely differs."""

import builtins
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from refute.claims import paths
from refute.claims.checks.callers import call_sites
from refute.claims.checks.common import constant
from refute.claims.claim import Claim, Kind
from refute.claims.code.outline import Definition, Lexeme, Outline, Role, Token
from refute.claims.diff import Diff, whole_files
from refute.claims.diff_side import whole_word
from refute.claims.references import imported_files
from refute.claims.results import Evidence, Ruling, contradicted, corroborated, unverifiable
from refute.project.git import Change

RAISE = re.compile(r"\b(?:raise|throw|panic)\b")
# Swapping these is a matter of style.
SYNONYMS = [{"Eq", "Is"}, {"NotEq", "IsNot"}, {"==", "==="}, {"!=", "!=="}, {"||", "??"}]


@dataclass(frozen=True)
class Piece:
    """A function or a constant, on one side."""

    definition: Definition
    tokens: list[Token]
    own_names: set[str]


def same_behaviour(claim: Claim, diff: Diff) -> Ruling:
    left_behind = call_sites(Claim(Kind.CALL_SITES), diff)
    if left_behind.verdict.accuses:
        return contradicted(left_behind.explanation, left_behind.evidence)
    changes = [change for change in diff.production if not is_same_code(change, diff)]
    if found := [each for change in changes for each in differences(change, diff)]:
        return contradicted(found[0][0], (line for _, line in found))
    if claim.topic == "layout" and (
        rewritten := [c for c in changes if _computes_otherwise(c, diff)]
    ):
        return contradicted("more than the layout has changed", whole_files(rewritten))
    others = [c for c in diff.changes if c not in diff.production and not _is_inert(c.path)]
    if not changes and not others:
        return corroborated(
            "the code differs only in layout and comments", whole_files(diff.changes)
        )
    if not others and _is_rearranged(changes, diff):
        return corroborated(
            "the same code, under other names or in other places", whole_files(changes)
        )
    return unverifiable(
        "the code has changed; only its tests can tell", whole_files(changes or others)
    )


def _computes_otherwise(change: Change, diff: Diff) -> bool:
    before, after = diff.old.outline(change.old_path), diff.new.outline(change.path)
    return bool(before and after and operators(before.tokens) != operators(after.tokens))


def operators(tokens: list[Token]) -> list[str]:
    """The operators and constants, but for `+`, which also joins the parts of a long string."""
    kinds = (Lexeme.OPERATOR, Lexeme.CONSTANT)
    return [t.text for t in tokens if t.lexeme in kinds and t.text not in ("+", "Add")]


def _is_inert(path: str) -> bool:
    return paths.is_docs(path) or paths.is_test(path)


def is_same_code(change: Change, diff: Diff) -> bool:
    """Whether a source file differs in nothing but layout, comments and docstrings."""
    before, after = diff.old.outline(change.old_path), diff.new.outline(change.path)
    if before and after:
        return change.status == "modified" and before.has_same_code(after)
    lines = [(diff.added, change.path), (diff.removed, change.old_path)]
    return not change.binary and not any(
        each.code(each.where(within=[path])) for each, path in lines
    )


def _texts(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens]


def pieces(outline: Outline | None) -> dict[tuple[str, str], Piece]:
    if outline is None:
        return {}
    wanted = (
        d for d in outline.definitions if d.role is Role.FUNCTION or (d.value and not d.owner)
    )
    return {(d.owner, d.name): Piece(d, outline.tokens_of(d), outline.locals_of(d)) for d in wanted}


def differences(change: Change, diff: Diff) -> Iterator[tuple[str, Evidence]]:
    if not (change.added or change.removed) or change.status in ("added", "deleted"):
        return
    before = pieces(diff.old.outline(change.old_path))
    after = pieces(diff.new.outline(change.path))
    for place, new in after.items():
        old = before.get(place)
        if old is None:
            continue
        found = new.definition
        defaults = {p.name: p.default for p in old.definition.parameters or ()}
        for parameter in found.parameters or () if found.public else ():
            was = defaults.get(parameter.name, "")
            if _are_other_constants(was, parameter.default):
                reason = (
                    f"the default of `{parameter.name}` went from `{was}` to `{parameter.default}`"
                )
                yield reason, diff.new.quote(found.path, found.line)
        if (
            found.public
            and (guard := _lost_guard(old, change, diff))
            and _names(new) <= _names(old)
        ):
            yield f"{found.title} no longer rejects this input", guard
        swap = _lone_swap(old, new)
        # A constant or a private function may have changed along with what uses it.
        if swap and ((found.role is Role.FUNCTION and found.public) or _is_alone(found, diff)):
            reason = (
                f"in {found.title}, one {swap.lexeme.value} differs and nothing makes up for it"
            )
            yield reason, diff.new.quote(found.path, swap.line)


def _lost_guard(old: Piece, change: Change, diff: Diff) -> Evidence | None:
    """A removed first statement that tests a parameter and raises."""
    function = old.definition
    lines = [line for line in function.lines if line > function.line and line not in function.doc]
    first, second, *_ = [*(change.removed.get(line, "") for line in lines), "", ""]
    tests_input = any(whole_word(p.name).search(first) for p in function.parameters or ())
    if re.match(r"\s*if\b", first) and tests_input and RAISE.search(f"{first} {second}"):
        moved = diff.added.where(RAISE.search, (each.path for each in diff.production))
        return None if moved else diff.old.quote(function.path, lines[0])
    return None


def _names(piece: Piece) -> set[str]:
    return {token.text for token in piece.tokens if token.lexeme is Lexeme.NAME} - piece.own_names


def _is_alone(found: Definition, diff: Diff) -> bool:
    others = diff.added.code(diff.added.having(found.name))
    return all(
        e.path == found.path and e.line in found.lines for e in others if paths.is_shipped(e.path)
    )


def _are_other_constants(first: str, second: str) -> bool:
    values = {constant(first), constant(second)}
    return len(values) == 2 and None not in values


def _lone_swap(old: Piece, new: Piece) -> Token | None:
    """The one operator or constant in which two pieces differ, if they differ in nothing else."""
    before, after = _canonical(old), _canonical(new)
    if len(before) != len(after):
        return _lone_negation(old, new)
    places = [index for index, text in enumerate(before) if text != after[index]]
    if len(places) != 1:
        return None
    was, now = old.tokens[places[0]], new.tokens[places[0]]
    if _are_unrelated_errors(was.text, now.text):
        return now
    if was.lexeme is now.lexeme is Lexeme.OPERATOR:
        return None if {was.text, now.text} in SYNONYMS else now
    return (
        now if was.lexeme is Lexeme.CONSTANT and _are_other_constants(was.text, now.text) else None
    )


def _lone_negation(old: Piece, new: Piece) -> Token | None:
    shorter, longer = sorted(
        ([t for t in p.tokens if t.text != "UnaryOp[]"] for p in (old, new)), key=len
    )
    for index, token in enumerate(longer if len(longer) == len(shorter) + 1 else ()):
        if token.text in ("Not", "!") and _texts(longer[:index] + longer[index + 1 :]) == _texts(
            shorter
        ):
            # In TypeScript, a `!` after a value only speaks to the compiler.
            is_prefix = token.text == "Not" or longer[index - 1].text in (
                "if",
                "return",
                "&&",
                "||",
                "(",
            )
            return token._replace(lexeme=Lexeme.OPERATOR) if is_prefix else None
    return None


def _are_unrelated_errors(first: str, second: str) -> bool:
    """Built-in exceptions, neither of which catches the other."""
    one, other = (
        getattr(builtins, name, None) if name.endswith("Error") else None
        for name in (first, second)
    )
    return bool(one and other and not (issubclass(one, other) or issubclass(other, one)))


def _canonical(piece: Piece) -> list[str]:
    """The tokens, with the piece's own names numbered in order of appearance."""
    numbers: dict[str, str] = {}
    return [
        numbers.setdefault(token.text, f"#{len(numbers)}")
        if token.lexeme is Lexeme.NAME and token.text in piece.own_names
        else token.text
        for token in piece.tokens
    ]


def _is_rearranged(changes: list[Change], diff: Diff) -> bool:
    """Whether both sides hold the same functions and statements, but for locals and imports."""
    sides = []
    for side, files in (
        (diff.old, [c.old_path for c in changes]),
        (diff.new, [c.path for c in changes]),
    ):
        held: Counter[tuple[str, ...]] = Counter()
        for path in (path for path in files if path in side.files):
            outline = side.outline(path)
            if outline is None:
                return False
            parts = pieces(outline).values()
            held.update((piece.definition.owner, *_canonical(piece)) for piece in parts)
            imports = [d for d in outline.definitions if d.role is Role.IMPORT and d.origin]
            held.update(
                {
                    (d.name, *d.origin): 1
                    for d in imports
                    if d.origin and not imported_files(side, outline, d.origin.module)
                }
            )
            known = {line for d in (*imports, *(p.definition for p in parts)) for line in d.lines}
            if rest := tuple(token.text for token in outline.tokens if token.line not in known):
                held[rest] += 1
        sides.append(held)
    return sides[0] == sides[1]
