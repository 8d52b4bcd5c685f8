"""Blanks most of a huge table of plain data, whose items would take a kilobyte each to parse."""

import re

LARGE = 2**18
DEEPEST = 3
NUMBER = r"-?+(?:0[xX][0-9a-fA-F]++|(?:0|[1-9][0-9]*+)(?:\.[0-9]*+)?+(?:[eE][-+]?[0-9]++)?+)"
ATOM = rf"""(?:{NUMBER}|"[^"\\\r\n]*+"|'[^'\\\r\n]*+'|True|False|None)"""


def without_tables(text: str) -> str:
    """With `*()` or `**{}` for the rest of each. All other code stays in its place."""
    if len(text) <= LARGE:
        return text
    kept = 1000 * LARGE // len(text)
    # The exact patterns take longer to compile than most files take to parse.
    if not re.search(rf"(?a)[\[({{](?:(?:{ATOM}|[\s:()\[\]{{}}])*+,){{{kept}}}", text):
        return text
    value = _value(DEEPEST)
    text = _blanked(text, r"[\[({]", value, "*(),", kept)
    return _blanked(text, r"\{", rf"{ATOM}\s*+:\s*+{value}", "**{},", kept)


def _value(depth: int) -> str:
    if not depth:
        return ATOM
    inner = _value(depth - 1)
    forms = [(r"\[", inner, r"\]"), (r"\(", inner, r"\)"), (r"\{", rf"{ATOM}\s*+:\s*+{inner}", "}")]
    nested = [rf"{a}(?:\s*+{item}\s*+(?:,|(?={z})))*+\s*+{z}" for a, item, z in forms]
    return f"(?:{'|'.join([ATOM, *nested])})"


def _blanked(text: str, opening: str, item: str, filler: str, kept: int) -> str:
    def blanked(run: re.Match[str]) -> str:
        # The tree counts columns in bytes.
        first, *others = map(len, run[2].encode(errors="replace").splitlines())
        return run[1] + "\n".join([filler.ljust(first), *(" " * each for each in others)])

    items = rf"(?:\s*+{item} *+,)"
    pattern = rf"(?a)({opening}{items}{{{kept}}}+)({items}{{{kept},}}+)"
    return re.sub(pattern, blanked, text)
