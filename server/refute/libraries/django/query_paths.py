"""Finds the field paths that a call of the ORM holds, in keywords, strings and expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from refute.libraries.django.lookups import Use
from refute.semantic import Call, Display, Expression, Operation, Where

BY_KEYWORD = dict.fromkeys(("filter", "exclude", "get", "aget"), Use.FILTER)
BY_KEYWORD |= dict.fromkeys(("get_or_create", "update_or_create"), Use.FILTER)
BY_KEYWORD |= dict.fromkeys(("aget_or_create", "aupdate_or_create"), Use.FILTER)
SHORTCUTS = ("get_object_or_404", "get_list_or_404", "aget_object_or_404", "aget_list_or_404")
BY_KEYWORD |= dict.fromkeys(SHORTCUTS, Use.FILTER) | {"update": Use.STORE, "aupdate": Use.STORE}
BY_STRING = dict.fromkeys(("order_by", "values", "values_list", "only", "defer"), Use.VALUE)
BY_STRING |= dict.fromkeys(("distinct", "latest", "earliest", "alatest", "aearliest"), Use.VALUE)
BY_STRING |= {"select_related": Use.JOIN, "prefetch_related": Use.PREFETCH}
BY_EXPRESSION = ("annotate", "alias", "aggregate", "aaggregate")
BY_LIST = {"save": 3, "asave": 3, "bulk_update": 1, "abulk_update": 1, "refresh_from_db": 1}
"""With the position of the list of fields."""
METHODS = (*BY_KEYWORD, *BY_STRING, *BY_EXPRESSION, *BY_LIST)
DEFAULTS = ("defaults", "create_defaults")
OF_LINK = "through_defaults"
"""For the row that links the two sides of a many-to-many relation."""
OF_CONDITIONS = ("then", "_connector", "_negated")
NAMES_FIELDS = re.compile(
    r"F|Count|Sum|Avg|Min|Max|Coalesce|Concat|Greatest|Least|Lower|Upper|Length|Abs|Cast"
    r"|(Trunc|Extract)[A-Z]\w+"
)
HOLDS_EXPRESSIONS = ("Case", "ExpressionWrapper")
PATH = re.compile(r"[-+^=@]?([^\W_\d]\w*)")
"""After a sign for the order, or for the kind of an admin's search."""
DEEPEST = 12


class Path(NamedTuple):
    text: str
    use: Use
    where: Where
    """The keyword or the string that holds it."""


def in_call(call: Call) -> Iterator[Path]:
    method, positional = call.name, call.positional[call.name in SHORTCUTS :]
    if method in BY_LIST:
        name = "update_fields" if "save" in method else "fields"
        yield from _in_list(call.argument(BY_LIST[method], name), Use.STORE)
        return
    for name, value in call.keywords.items():
        if name == OF_LINK:
            continue
        if name in DEFAULTS and method.endswith("_create"):
            keys = [key for key, _ in value.entries] if isinstance(value, Display) else []
            yield from (path for key in keys for path in in_string(key, Use.ATTRIBUTE))
            continue
        if method in BY_KEYWORD and name not in OF_CONDITIONS[1:]:
            yield Path(name, BY_KEYWORD[method], call.keyword(name))
        yield from _in_expression(value)
    for value in positional:
        if method in BY_STRING:
            yield from in_string(value, BY_STRING[method])
        yield from _in_expression(value)


def _in_list(strings: Expression | None, use: Use) -> Iterator[Path]:
    for item in strings.items if isinstance(strings, Display) and strings.kind != "str" else ():
        yield from in_string(item, use)


def in_string(string: Expression, use: Use) -> Iterator[Path]:
    if found := PATH.fullmatch(string.text or ""):
        yield Path(found[1], use, string.where)


def _in_expression(value: Expression, depth: int = DEEPEST) -> Iterator[Path]:
    written = value.origin
    if isinstance(written, Operation) and depth:
        yield from _in_expression(written.left, depth - 1)
        yield from _in_expression(written.right, depth - 1)
    if not isinstance(written, Call) or not depth:
        return
    package, _, name = written.callee.dotted.rpartition(".")
    if not package.startswith("django.db.models"):
        return
    if name == "Prefetch" and (lookup := written.argument(0, "lookup")):
        yield from in_string(lookup, Use.PREFETCH)
    elif name in ("Q", "When"):
        keywords = [each for each in written.keywords if each not in (*OF_CONDITIONS, "condition")]
        yield from (Path(each, Use.FILTER, written.keyword(each)) for each in keywords)
    elif NAMES_FIELDS.fullmatch(name):
        only_first = name.startswith(("Trunc", "Extract"))
        for string in written.positional[: 1 if only_first else None]:
            yield from in_string(string, Use.VALUE)
    elif name not in HOLDS_EXPRESSIONS:
        return
    if name != "Prefetch":
        for inner in (*written.positional, *written.keywords.values()):
            yield from _in_expression(inner, depth - 1)
