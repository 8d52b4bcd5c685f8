"""Cuts the code out of a library's functions, which few checks look into, before it is parsed.

It goes by indentation. Where that misleads, the skeleton does not parse and is not used.
"""

import re
from functools import cache
from typing import NamedTuple

LONG_STRING = r'"""[^"]*+(?:"(?!"")[^"]*+)*+"""|' + r"'''[^']*+(?:'(?!'')[^']*+)*+'''"
DEFINITION_OR_STRING = re.compile(rf"\n( *+)(?:async )?def |{LONG_STRING}")
HEADER_END = re.compile(r": *(?:#.*)?\n")
DOCSTRING = re.compile(rf"\s++[rRuU]?({LONG_STRING}) *\n")


class Skeleton(NamedTuple):
    """Two versions of a text, in which each line has kept its number."""

    headers: str
    """Each function's body is `...`."""
    code: str
    """Each function's docstring is blank."""


def skeleton(text: str) -> Skeleton:
    text = f"\n{text}\n"
    headers, code, copied, position = [], [], 0, 0
    while found := DEFINITION_OR_STRING.search(text, position):
        position = found.end()
        if found[1] is None or (start := _body_start(text, position, len(found[1]))) is None:
            continue
        docstring = DOCSTRING.match(text, start)
        rest = docstring.end(1) if docstring else start
        statements = text[rest : _block_end(text, rest - 1, len(found[1]))].rstrip()
        ends_in_string = statements.count('"""') % 2 or statements.count("'''") % 2
        if ends_in_string or not (docstring or statements):
            continue
        position = rest + len(statements)
        before, lines = text[copied:start], "\n" * text.count("\n", start, position)
        headers += [before, lines, found[1], " ..."]
        if docstring:
            blank = "\n" * docstring[1].count("\n")
            before = f'{text[copied : docstring.start(1)]}"""{blank}"""'
        code += [before, statements]
        copied = position
    return Skeleton(*("".join([*parts, text[copied:]])[1:] for parts in (headers, code)))


def _body_start(text: str, header: int, depth: int) -> int | None:
    """None if the body stands on the header's line."""
    for end in HEADER_END.finditer(text, header, _block_end(text, header, depth)):
        if text.count("(", header, end.start()) == text.count(")", header, end.start()):
            return end.end()
    return None


def _block_end(text: str, start: int, depth: int) -> int:
    found = _line_no_deeper_than(depth).search(text, start)
    return found.start() if found else len(text)


@cache
def _line_no_deeper_than(depth: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,{depth}}}+[^\s#)\]]")
