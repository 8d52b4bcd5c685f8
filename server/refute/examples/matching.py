"""Whether an output is the one that was stated."""

import ast
import contextlib
import re
import warnings
from collections.abc import Set
from decimal import Decimal

COMPARING_FLAGS = (
    "DONT_ACCEPT_TRUE_FOR_1",
    "DONT_ACCEPT_BLANKLINE",
    "NORMALIZE_WHITESPACE",
    "ELLIPSIS",
)
KNOWN_FLAGS = {
    *COMPARING_FLAGS,
    *("IGNORE_EXCEPTION_DETAIL", "SKIP", "FAIL_FAST", "NUMBER", "ALLOW_UNICODE", "ALLOW_BYTES"),
    *("REPORT_UDIFF", "REPORT_CDIFF", "REPORT_NDIFF", "REPORT_ONLY_FIRST_FAILURE"),
}
STRING_PREFIXES = {"ALLOW_UNICODE": "uU", "ALLOW_BYTES": "bB"}
ADDRESS = re.compile(r"(\bat |<[^<>\n]*[ @=])0x[0-9a-fA-F.]+")
FLOAT = re.compile(r"[+-]?(?:(?:\d*\.\d+|\d+\.)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)")
CLOSING_FENCE = re.compile(r"^(?:```|~~~)\s*\n(?s:.*)", re.MULTILINE)


def output_matches(stated: str, got: str, flags: Set[str], module: str) -> bool:
    """As doctest and pytest compare, but blind to what differs from one run to the next."""
    if stated == got:
        return True
    # Run as a script, a module calls itself `__main__`.
    wordings = {stated, CLOSING_FENCE.sub("", stated)}
    wordings |= {wording.replace("__main__.", f"{module}.") for wording in wordings}
    return any(
        _doctest_matches(wording, got, flags)
        or _doctest_matches(_lasting(wording), _lasting(got), flags)
        or _same_but_for_set_order(wording, got)
        for wording in wordings
    )


def exception_matches(stated: str, got: str, flags: Set[str], module: str) -> bool:
    if "IGNORE_EXCEPTION_DETAIL" in flags and _type_name(stated) == _type_name(got):
        return True
    wordings = (got, got.removeprefix(f"{module}."))
    return any(output_matches(stated, wording, flags, module) for wording in wordings)


def _lasting(text: str) -> str:
    """Without memory addresses, and without the spaces that editors strip from a line's end."""
    return "\n".join(line.rstrip(" ") for line in ADDRESS.sub(r"\1", text).split("\n"))


def _type_name(message: str) -> str:
    return re.split(r"[:\n]", message)[0].rpartition(".")[2]


def _doctest_matches(stated: str, got: str, flags: Set[str]) -> bool:
    import doctest

    bits = sum(getattr(doctest, flag) for flag in COMPARING_FLAGS if flag in flags)
    check = doctest.OutputChecker().check_output
    if check(stated, got, bits):
        return True
    for flag, letters in STRING_PREFIXES.items():
        if flag in flags:
            prefix = re.compile(rf"(?<!\w)[{letters}](?=[rR]?['\"])")
            stated, got = prefix.sub("", stated), prefix.sub("", got)
    return check(stated, _to_stated_precision(stated, got) if "NUMBER" in flags else got, bits)


def _to_stated_precision(stated: str, got: str) -> str:
    """Rewrites each float of `got` as the stated one, if they agree to its last digit."""
    numbers = FLOAT.findall(stated)
    if len(numbers) != len(FLOAT.findall(got)):
        return got
    pending = iter(numbers)

    def rounded(actual: re.Match[str]) -> str:
        wanted: str = next(pending)
        last_digit = float(f"1e{Decimal(wanted).as_tuple().exponent}")
        return wanted if abs(float(wanted) - float(actual[0])) <= last_digit else actual[0]

    return FLOAT.sub(rounded, got)


def is_same_value(stated: str, got: str) -> bool:
    """Whether both are one literal, however it is quoted, spaced or commented."""
    tree = _tree(stated)
    return tree is not None and _is_literal(tree) and _are_alike(tree, _tree(got))


def _same_but_for_set_order(stated: str, got: str) -> bool:
    return "{" in stated and sorted(stated) == sorted(got) and _are_alike(_tree(stated), _tree(got))


def _tree(text: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_literal(tree: ast.expr) -> bool:
    return not any(isinstance(node, ast.Name | ast.BinOp) for node in ast.walk(tree))


def _are_alike(left: ast.expr | None, right: ast.expr | None) -> bool:
    with contextlib.suppress(RecursionError):
        return bool(left and right and _with_sorted_sets(left) == _with_sorted_sets(right))
    return False


def _with_sorted_sets(tree: ast.expr) -> str:
    for node in reversed(list(ast.walk(tree))):
        if isinstance(node, ast.Set):
            node.elts.sort(key=ast.dump)
    return ast.dump(tree)
