"""The Python blocks of a Markdown file as one script, so that each block sees the earlier ones.

What a document shows as old, wrong or only planned is left out, and so is what does not parse.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

from refute.syntax.nodes import Function
from refute.syntax.scripts import Script
from refute.syntax.text import LINE_BREAK, Unreadable, parse

LANGUAGE = re.compile(r"[{.]*(?:python3?|py3?|pycon|python-repl|python-console)\b(?!-)", re.I)
UNKNOWN = "___"
"""A name that nothing binds, as wide as the `...` that it replaces."""
PROMPT = re.compile(r"\s*(?:>>>|\.\.\.)(?: |$)")
ASSIGNED = re.compile(r"(?m)^\W*(\w+) *(?::[^=\n]+)?=(?!=)|\b(?:as|for) (\w+)")


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(patterns)})(?![a-z])|[❌✗✘🚫⛔]", re.I)


PAST = "old|older|legacy|deprecated|obsolete|previous(?:ly)?|formerly|removed|gone|no longer"
WRONG = r"wrong|incorrect|invalid|bad|broken|buggy|anti-?patterns?|mistakes?|avoid|don\Wt|do not"
FUTURE = "proposed|proposals?|planned|future|roadmap|coming soon|not yet|pseudo\\w*|hypothetical"
FUTURE += "|conceptual|sketch|todo"
FAILS = r"(?:doesn\Wt|does not|won\Wt|will not) (?:work|exist)|fails?|raises?|[a-z]+error"
VERSIONED = r"v?\d+\.x|(?:before|until|prior to|in) v(?:ersion )?\d[\d.]*"
NOT_FOR_USE = _words(PAST, WRONG, FUTURE, FAILS, VERSIONED, "instead of", r"^\W*(?:before|was)")
NOT_FOR_USE_BELOW = _words(PAST, WRONG, FUTURE, r"^\W*before\W*$")
OF_A_CHANGE = _words(
    r"migrat\w+", r"upgrad\w+", "breaking", "troubleshooting", "issues?", "problems?"
)
FOR_USE = re.compile(
    r"^\W*(?:after|new|now|good|correct|right|do|fix(?:ed)?|solution)\b|[✅✓✔]", re.I
)
ABOUT_THE_ABOVE = re.compile(rf"^\W*(?:this|that|the above)\b.{{0,40}}\b(?:{FAILS})", re.I)
FILE = r"([\w-]+)/[\w/-]+\.py\b"
FILE_IN_COMMENT, FILE_IN_LEAD = re.compile(rf"#[^/]*?{FILE}"), re.compile(rf"{FILE}\W*$")
IGNORED = re.compile(r"<!--\s*refute:\s*ignore\s*-->", re.I)


@dataclass
class Line:
    code: str
    number: int
    shift: int
    is_claimed: bool = True


def markdown_script(text: str) -> Script:
    script = Script()
    for block, is_for_use, lead in blocks(text):
        tree = _parsed(block) if is_for_use else None
        if tree:
            first = len(script.lines) + 1
            _add(script, _with_claims(block), tree)
            if folder := _folder_of_listing(lead, block, tree):
                script.listed |= dict.fromkeys(range(first, len(script.lines) + 1), folder)
        else:
            # Later blocks may mean what this one binds.
            for found in ASSIGNED.finditer("\n".join(line.code for line in block)):
                if _parsed([Line(code := f"{found[1] or found[2]} = {UNKNOWN}", 0, 0)]):
                    script.add(code)
    return script


def code_in_place(text: str) -> str:
    """The blocks that are Python just where they stand, with all other lines left empty."""
    lines = [""] * len(LINE_BREAK.split(text))
    for block, is_for_use, _ in blocks(text):
        if is_for_use and not any(line.shift for line in block) and _parsed(block):
            for line in block:
                lines[line.number - 1] = line.code
    return "\n".join(lines)


def blocks(text: str) -> Iterator[tuple[list[Line], bool, str]]:
    """Each Python block, whether the text around it offers it for use, and the text before it."""
    lines, tokens = LINE_BREAK.split(text), MarkdownIt().disable("inline").parse(text)
    headings: dict[str, str] = {}
    lead = ""
    for number, token in enumerate(tokens):
        if token.type == "heading_open":
            headings = {tag: title for tag, title in headings.items() if tag < token.tag}
            headings[token.tag] = tokens[number + 1].content
        elif token.type in ("inline", "html_block"):
            lead = token.content
        elif token.type == "fence" and token.map:
            if LANGUAGE.match(token.info.strip()):
                after = "".join(each.content for each in tokens[number + 2 : number + 3])
                is_for_use = _is_for_use(f"{lead} {token.info}", list(headings.values()), after)
                yield _lines(token.content, token.map[0] + 2, lines), is_for_use, lead
            lead = ""


def _is_for_use(lead: str, headings: list[str], after: str) -> bool:
    if IGNORED.search(lead) or NOT_FOR_USE.search(lead) or ABOUT_THE_ABOVE.match(after):
        return False
    if any(map(NOT_FOR_USE_BELOW.search, headings)):
        return False
    return bool(FOR_USE.search(lead)) or not any(map(OF_A_CHANGE.search, headings))


def _folder_of_listing(lead: str, block: list[Line], tree: ast.Module) -> str:
    """As for definitions after "Create `app/users.py`:", or under `# app/users.py`."""
    if not any(isinstance(node, Function | ast.ClassDef) for node in tree.body):
        return ""
    found = FILE_IN_COMMENT.match(block[0].code) or FILE_IN_LEAD.search(lead)
    return found[1] if found else ""


def _lines(content: str, first: int, document: list[str]) -> list[Line]:
    codes = content.split("\n")[:-1]
    is_session = any(code.lstrip().startswith(">>>") for code in codes)
    margin = min((len(code) - len(code.lstrip()) for code in codes if code.strip()), default=0)
    found: list[Line] = []
    start = 0
    for number, whole in enumerate(codes, first):
        prompt = PROMPT.match(whole) if is_session else None
        if prompt and ">>>" in prompt[0]:
            start = len(found)
        if prompt or not is_session:
            code = whole[prompt.end() if prompt else margin :]
            found.append(Line(code, number, len(document[number - 1]) - len(code) if code else 0))
        elif re.match(r"\s*(?:Traceback|[\w.]*Error\b)", whole):
            for line in found[start:]:
                line.is_claimed = False
    return found


def _parsed(block: list[Line]) -> ast.Module | None:
    try:
        return parse("\n".join(line.code for line in block))
    except Unreadable:
        return None


def _with_claims(block: list[Line]) -> list[Line]:
    """A comment on a line of its own speaks of what follows, up to one that says the opposite."""
    is_claimed = True
    for number, line in enumerate(block):
        code, _, comment = line.code.partition("#")
        is_excuse = bool(NOT_FOR_USE.search(comment))
        if not code.strip() and is_excuse:
            is_claimed = False
            # What a statement raises is often written below it.
            block[number - 1].is_claimed &= not number or not re.search(FAILS, comment, re.I)
        elif not code.strip() and FOR_USE.search(comment):
            is_claimed = True
        line.is_claimed &= is_claimed and not is_excuse
    return block


def _add(script: Script, block: list[Line], tree: ast.Module) -> None:
    sketches, abridged = set(), set[int]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and node.value is ...:
            line = block[node.lineno - 1]
            code, start = line.code.encode(), node.col_offset
            line.code = (code[:start] + UNKNOWN.encode() + code[start + len(UNKNOWN) :]).decode()
        elif isinstance(node, ast.ImportFrom) and node.level:
            # It is not known which file the excerpt is from.
            line = block[node.lineno - 1]
            line.code = line.code.replace("." * node.level, "_" * node.level, 1)
        elif isinstance(node, Function | ast.ClassDef):
            script.defined.add(node.name)
            if isinstance(node, Function) and not any(
                type(n) is ast.Return for n in ast.walk(node)
            ):
                sketches.add(node.lineno)
        elif isinstance(node, ast.BinOp) and _lists_choices(node):
            for line in block[node.lineno - 1 : node.end_lineno]:
                line.is_claimed = False
        elif isinstance(node, ast.Call) and _is_abridged(node, block):
            abridged.update(range(node.lineno, (node.end_lineno or 0) + 1))
    for node in tree.body:
        if isinstance(node, Function) and [each.arg for each in node.args.args[:1]] == ["self"]:
            # A method without its class is cut from some file, whose names are not the document's.
            for line in block[node.lineno - 1 : node.end_lineno]:
                line.is_claimed = False
    # A block that may leave the script must not hide the blocks after it.
    leaves = any(isinstance(node, ast.Return | ast.Raise | ast.While) for node in tree.body)
    indent = " " * leaves
    if leaves:
        script.add(f"if {UNKNOWN}:")
    for number, line in enumerate(block, 1):
        if number in sketches:
            script.add(f"{indent}{line.code.removesuffix(line.code.lstrip())}@{UNKNOWN}")
        script.add(indent + line.code, line.number * line.is_claimed, line.shift - len(indent))
        if number in abridged:
            script.abridged.add(len(script.lines))
    for name in sorted(_passing_names(tree)):
        script.add(f"{name} = {UNKNOWN}")


def _passing_names(tree: ast.Module) -> set[str]:
    """Those of loops, plain data and classes, which a later block hardly means just as they are."""
    loops = [node.target for node in ast.walk(tree) if isinstance(node, ast.For | ast.AsyncFor)]
    assignments = [node for node in tree.body if isinstance(node, ast.Assign)]
    data = [each for each in assignments if not isinstance(each.value, ast.Call | ast.Await)]
    targets = [*loops, *(target for each in data for target in each.targets)]
    names = [node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
    classes = {node.name for node in tree.body if isinstance(node, ast.ClassDef)}
    return classes | {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _lists_choices(node: ast.BinOp) -> bool:
    """As in `"open" | "closed"` or `True/False`, which describe a value and compute none."""
    last = node.right
    is_choice = isinstance(last, ast.Constant) and type(last.value) in (str, bool, type(None))
    first = node.left.right if isinstance(node.left, ast.BinOp) else node.left
    return is_choice and isinstance(first, ast.Constant) and type(node.op) in (ast.BitOr, ast.Div)


def _is_abridged(call: ast.Call, block: list[Line]) -> bool:
    """As in `Order(...)`, a bare `client.send()`, or a call with a comment among its arguments."""
    inside = block[call.lineno - 1 : (call.end_lineno or 0) - 1]
    has_dots = any(isinstance(each, ast.Constant) and each.value is ... for each in call.args)
    is_bare = not call.args and not call.keywords
    return has_dots or is_bare or any(line.code.lstrip().startswith("#") for line in inside)
