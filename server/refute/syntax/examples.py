"""Finds a file's `>>>` examples, by parsing alone.

The grammar is doctest's. Its own parser gives no columns, misplaces lines after an escape, and
refuses a whole docstring for one directive that a plug-in defines.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from refute.finding import Span
from refute.syntax.text import Source

PROMPT, CONTINUATION = ">>>", "..."
UNSTATED = "<expected result>"
"""What a new example gives until its author says."""
PROMPT_WIDTH = len(">>> ")
MODULE = "<module>"
DIRECTIVES = re.compile(r"#\s*doctest:\s*([^\n'\"]*)$", re.MULTILINE)
TRACEBACK = re.compile(r"Traceback \((?:most recent call last|innermost last)\):\s*$", re.MULTILINE)
FIRST_UNINDENTED = re.compile(r"^\w", re.MULTILINE)
# Definitions; comments and strings match too, so that nothing inside them does.
OUTLINE = re.compile(
    r"""\n([ \t\f]*)(?:(class)|(?:async[ \t]+)?def)[ \t]+(\w+)|\n([ \t\f]*(?:if|try|with|else))\b"""
    r"""|\#[^\n]*|\"\"\"(?:[^"\\]+|\\.|"(?!""))*+\"\"\"|'''(?:[^'\\]+|\\.|'(?!''))*+'''"""
    r"""|"(?:[^"\\\n]+|\\.)*+"|'(?:[^'\\\n]+|\\.)*+'""",
    re.DOTALL,
)

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Example:
    source: str
    """The code without its prompts. It ends in a newline, as `output` does unless it is empty."""
    output: str
    span: Span
    """The code, from just after the first prompt."""
    verbatim: bool
    """Whether each line of `source` stands in the file as it is, from `span.column` on."""
    problem: str = ""
    """Why doctest would refuse to read it."""

    @property
    def directives(self) -> dict[str, bool]:
        said = " ".join(DIRECTIVES.findall(self.source)).replace(",", " ")
        return {word.lstrip("+-"): not word.startswith("-") for word in said.split()}

    @property
    def exception(self) -> str | None:
        """The type and message that end `output`, if it is a traceback."""
        header = TRACEBACK.match(self.output)
        message = header and FIRST_UNINDENTED.search(self.output, header.end())
        return self.output[message.start() :] if message else None


@dataclass(frozen=True)
class Docstring:
    """One docstring's examples, which run in order, in a copy of the module's namespace."""

    owner: str
    """A qualified name such as `Cart.total`, or MODULE."""
    line: int
    """The line of the owner's `def` or `class`, or of the text where it stands apart."""
    span: Span
    examples: tuple[Example, ...]
    local: bool = False
    """The owner is defined inside a function, where doctest does not look."""
    contested: bool = False
    """The owner is defined in a branch or more than once, so this may not be the one in force."""


def find_docstrings(source: Source) -> list[Docstring]:
    """The docstrings that hold examples, in the file's order."""
    if PROMPT not in source.text:
        return []
    found = [
        Docstring(name, line, source.span(literal), examples, local, contested)
        for name, line, literal, local, contested in _literals(source.tree)
        if (examples := tuple(_examples(literal, source)))
    ]
    return sorted(found, key=lambda docstring: docstring.span)


def public_functions(text: str) -> list[str]:
    """Qualified names. Asked of every file in a run, so it scans rather than build a tree."""
    around: list[tuple[int, str]] = []
    names = []
    for indent, is_class, name, block in OUTLINE.findall("\n" + text):
        if name or block:
            depth = len(indent) + len(block) - len(block.lstrip())
            around = [entry for entry in around if entry[0] < depth]
        if name:
            parts = [*(outer for _, outer in around), name]
            if not is_class and not any(part.startswith("_") for part in parts):
                names.append(".".join(parts))
            around.append((depth, name if is_class else "_"))
    return list(dict.fromkeys(names))


def reachable(tree: ast.Module) -> Iterator[tuple[str, Definition]]:
    """The functions, classes and methods that an example can call, by qualified name."""
    found = _definitions(tree, "", local=False, in_branch=False)
    return ((name, node) for name, node, local, _ in found if not local)


def _literals(tree: ast.Module) -> Iterator[tuple[str, int, ast.Constant, bool, bool]]:
    definitions = list(_definitions(tree, "", local=False, in_branch=False))
    assigned = list(_assigned(tree.body, MODULE))
    for name, node, local, _ in definitions:
        if isinstance(node, ast.ClassDef) and not local:
            assigned += _assigned(node.body, name)
    times = Counter(name for name, *_ in (*definitions, *assigned))
    if literal := _docstring(tree):
        yield MODULE, literal.lineno, literal, False, times[MODULE] > 0
    for name, node, local, in_branch in definitions:
        if literal := _docstring(node):
            yield name, node.lineno, literal, local, in_branch or times[name] > 1
    for name, literal in assigned:
        yield name, literal.lineno, literal, False, True
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name("__test__")], ast.Dict(keys, values)):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant) and isinstance(value, ast.Constant):
                        yield f"__test__.{key.value!s}", value.lineno, value, False, False


def _assigned(body: list[ast.stmt], owner: str) -> Iterator[tuple[str, ast.Constant]]:
    """Docstrings that are set by `__doc__ = "…"` or `name.__doc__ = "…"`."""
    prefix = "" if owner == MODULE else f"{owner}."
    for statement in body:
        match statement:
            case ast.Assign([ast.Name("__doc__")], ast.Constant(str()) as literal):
                yield owner, literal
            case ast.Assign([ast.Attribute(target, "__doc__")], ast.Constant(str()) as literal):
                yield prefix + ast.unparse(target), literal


def _definitions(
    parent: ast.AST, prefix: str, local: bool, in_branch: bool
) -> Iterator[tuple[str, Definition, bool, bool]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, Definition):
            yield prefix + node.name, node, local, in_branch
            inside = local or not isinstance(node, ast.ClassDef)
            yield from _definitions(node, f"{prefix}{node.name}.", inside, in_branch)
        elif not isinstance(node, ast.expr):
            yield from _definitions(node, prefix, local, in_branch=True)


def _docstring(node: ast.Module | Definition) -> ast.Constant | None:
    match node.body:
        case [ast.Expr(ast.Constant(str()) as literal), *_]:
            return literal
    return None


def _examples(literal: ast.Constant, source: Source) -> Iterator[Example]:
    if not isinstance(literal.value, str) or PROMPT not in literal.value:
        return
    lines = literal.value.expandtabs().split("\n")
    whole = source.span(literal)
    # Escapes move lines about, but the nth prompt of the value is the nth prompt in the file.
    places = _prompt_places(whole, source)
    for number, line in enumerate(lines):
        here = [next(places, (whole.line, whole.column)) for _ in range(line.count(PROMPT))]
        if _opens_with(PROMPT, line):
            example = _example(lines, number, here[0], source)
            code = example.source.strip()
            if example.problem or "\n" in code or code[:1] not in ("", "#"):
                yield example


def _prompt_places(literal: Span, source: Source) -> Iterator[tuple[int, int]]:
    for line in range(literal.line, literal.end_line + 1):
        text = source.lines[line - 1]
        for prompt in re.finditer(PROMPT, text):
            if line > literal.line or prompt.start() >= literal.column:
                yield line, prompt.start() + 1


def _opens_with(prompt: str, line: str) -> bool:
    return line.lstrip(" ").startswith(prompt)


def _example(lines: list[str], first: int, place: tuple[int, int], source: Source) -> Example:
    middle = first + 1
    while middle < len(lines) and _opens_with(CONTINUATION, lines[middle]):
        middle += 1
    end = middle
    while end < len(lines) and lines[end].strip(" ") and not _opens_with(PROMPT, lines[end]):
        end += 1
    indent = lines[first].index(PROMPT)
    code = [line[indent + PROMPT_WIDTH :] for line in lines[first:middle]]
    span, verbatim = _place(code, place[0], place[1] + PROMPT_WIDTH, source)
    return Example(
        source="\n".join(code).removesuffix("\n") + "\n",
        output="".join(line[indent:] + "\n" for line in lines[middle:end]),
        span=span,
        verbatim=verbatim,
        problem=_problem(lines[first:middle], lines[middle:end], indent),
    )


def _place(code: list[str], line: int, column: int, source: Source) -> tuple[Span, bool]:
    written = source.lines[line - 1 : line - 1 + len(code)]
    if len(written) == len(code) and all(
        text[column - 1 :].startswith(piece) for text, piece in zip(written, code, strict=True)
    ):
        end_column = column + len(code[-1]) if code[-1] else len(written[-1]) + 1
        return Span(line, column, line + len(code) - 1, end_column), True
    end_column = len(written[0].rstrip()) + 1
    return Span(line, min(column, end_column), line, end_column), False


def _problem(code: list[str], output: list[str], indent: int) -> str:
    if any(line[indent + len(PROMPT) :][:1].strip(" ") for line in code):
        return "a prompt lacks the space after it"
    margin = " " * indent
    if not all(line.startswith(margin + CONTINUATION) for line in code[1:]):
        return "a `...` is not lined up with its `>>>`"
    if not all(line.startswith(margin) for line in output):
        return "its output is indented less than its `>>>`"
    return ""
