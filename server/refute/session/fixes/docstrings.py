"""Writes an example into a function's docstring, for its author to complete."""

import ast
import re
from collections.abc import Iterator

from refute.edits.text import Editable, Fix
from refute.finding import Edit, Finding
from refute.syntax.examples import PROMPT, UNSTATED, reachable
from refute.syntax.nodes import Function, first_line

OPENING_QUOTES = re.compile(r"""([rRuU]?)("{3}|'{3}|"|')""")
TRIPLE = '"""'


def state_example(source: Editable, line: int) -> Iterator[Fix]:
    """For the function whose `def` is on `line`, if it states nothing."""
    for name, function in reachable(source.tree):
        if function.lineno != line or not isinstance(function, Function) or _has(function, PROMPT):
            continue
        if edits := _with_example(source, function, _call_template(name, function)):
            yield Fix("State an example", edits)


def add_repro(source: Editable, finding: Finding) -> Iterator[Fix]:
    function = dict(reachable(source.tree)).get(finding.function)
    if isinstance(function, Function) and not _has(function, finding.repro):
        edits = _with_example(source, function, finding.repro)
        yield Fix("Add the failing call as an example", edits)


def _has(function: Function, text: str) -> bool:
    return text in (ast.get_docstring(function) or "")


def _call_template(name: str, function: Function) -> str:
    """A call whose arguments are undefined names, so it is not checked until they are filled in."""
    owner = name.rpartition(".")[0]
    decorators = {
        ast.unparse(decorator).rpartition(".")[2] for decorator in function.decorator_list
    }
    spec = function.args
    positional = [parameter.arg for parameter in spec.posonlyargs + spec.args]
    arguments = positional[: len(positional) - len(spec.defaults)]
    keywords = zip(spec.kwonlyargs, spec.kw_defaults, strict=True)
    arguments += [f"{keyword.arg}={keyword.arg}" for keyword, default in keywords if not default]
    if owner and "staticmethod" not in decorators:
        arguments = arguments[1:]
        if function.name == "__init__":
            name = owner
        elif "classmethod" not in decorators:
            name = f"{owner.rpartition('.')[2].lower()}.{function.name}"
    if decorators & {"property", "cached_property"}:
        return name
    call = f"{name}({', '.join(arguments)})"
    is_async = isinstance(function, ast.AsyncFunctionDef)
    return f"import asyncio; asyncio.run({call})" if is_async else call


def _with_example(source: Editable, function: Function, code: str) -> tuple[Edit, ...]:
    first = function.body[0]
    line = first_line(first)
    indent = source.indent(line)
    if source.span(first).column != len(source.indent(first.lineno)) + 1:
        return ()  # the body shares the line of its `def`
    if ast.get_docstring(function) is None:
        while source.lines[line - 2].lstrip()[:1] in ("", "#"):
            line -= 1
        lines = (TRIPLE, f">>> {_escaped(code, TRIPLE)}", UNSTATED, TRIPLE)
        return (source.append(line - 1, "".join(f"\n{indent}{text}" for text in lines)),)
    start, end = source.extent(first)
    opening = OPENING_QUOTES.match(source.text, start)
    if not opening or not source.text.endswith(opening[2], start, end):
        return ()
    quotes = opening[2][0] * 3
    code = code if opening[1].lower() == "r" else _escaped(code, quotes)
    text_end = start + len(source.text[start : end - len(opening[2])].rstrip())
    example = source.replace(
        text_end, end, f"\n\n{indent}>>> {code}\n{indent}{UNSTATED}\n{indent}{quotes}"
    )
    return (
        (example,) if opening[2] == quotes else (source.replace(*opening.span(2), quotes), example)
    )


def _escaped(code: str, quotes: str) -> str:
    return code.replace("\\", "\\\\").replace(quotes, f"\\{quotes[0]}" * 3)
