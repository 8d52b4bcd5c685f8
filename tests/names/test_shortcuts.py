"""What is read by text, to save parsing, misses nothing that the parser would show."""

import ast
import sysconfig
from pathlib import Path

import pytest

from refute.syntax.bodies import unit_of
from refute.syntax.lowering import summarise
from refute.syntax.packing import pack, unpack
from refute.syntax.skeleton import skeleton
from refute.syntax.summary import Target
from refute.syntax.text import Source
from refute.syntax.word_roles import FileWords, Role

STANDARD = Path(sysconfig.get_path("stdlib"))
REAL = [STANDARD / f"{name}.py" for name in ("argparse", "typing", "doctest", "tarfile")]
AWKWARD = '''
class Odd:
    """
    def in_a_docstring():
        pass
    """
    def on_one_line(self): return {1: 2}
    def with_text(self):
        return """
def not_code():
    pass
"""
    async def with_a_remark(
        self, mark=":",
    ) -> dict[
        str, int
    ]:  # a remark
# at the margin
        self.kept = 1
    def only_a_docstring(self):
        "short"
    size = 3
def last():
\treturn 1'''


@pytest.mark.parametrize(
    "statement",
    [
        "it.size = 1",
        "it.size\t=1",
        "it.size: int",
        "it.size \\\r\n    = 1",
        "it.size, other = pair",
        "it.size, find(it).other = pair",
        "[other, it.size] = pair",
        "(\n    it.size,\n    other,\n) = pair",
        "[\n    it.size,\n    other,\n] = pair",
        "for it.size in sizes: pass",
        "[0 for _, (it.size, _) in sizes]",
        "with opened() as it.size, other: pass",
        "with opened() as (\n    it.size\n): pass",
        "setattr(find(it, 2), 'size', 1)",
        "vars(it)['size'] = 1",
    ],
)
def test_every_way_to_assign_an_attribute_is_seen(statement):
    ast.parse(statement)
    assert FileWords(statement.encode()).finds(Role.STORED, "size")


@pytest.mark.parametrize(
    ("text", "role", "word", "is_found"),
    [
        ("print(it.size, it.size == 1, size=2)", Role.STORED, "size", False),
        ("if it.size:\n    size = it.size + 1", Role.STORED, "size", False),
        ("class A(\n    shapes.Shape,\n): ...", Role.BASE, "Shape", True),
        ("class A[T: int](Shape): ...", Role.BASE, "Shape", True),
        ("from shapes import Shape as Old\nclass A(Old): ...", Role.BASE, "Shape", True),
        ("Base = Shape if flat else Solid\nclass A(Base): ...", Role.BASE, "Shape", True),
        ("class A(Solid):\n    side = Shape()", Role.BASE, "Shape", False),
        ("type(name(1, 2), (Shape,), {})", Role.MAKER, "Shape", True),
        ("print(type(Shape), 1)", Role.MAKER, "Shape", False),
        ("setattr(it, f'on_{name}', 1)", Role.REFLECTS, "setattr", True),
        ("setattr(it, 'on_' + name, 1)", Role.REFLECTS, "setattr", True),
        ("setattr(it, 'size', 1); patch.setattr(it, name, 1)", Role.REFLECTS, "setattr", False),
        ("class A:\n    size = count = 1", Role.BARE, "count", True),
        ("items.count(1)", Role.BARE, "count", False),
    ],
)
def test_a_glance_tells_how_a_word_may_be_used(text, role, word, is_found):
    assert FileWords(text.encode()).finds(role, word) is is_found


def outline(tree):
    """All but what functions do."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = [ast.Expr(ast.Constant(node.lineno))]
    return ast.dump(tree)


@pytest.mark.parametrize("path", [None, *REAL], ids=lambda path: path and path.stem)
def test_a_skeleton_differs_only_inside_functions(path):
    text = path.read_text("utf-8") if path else AWKWARD
    headers, code = skeleton(text)
    assert outline(ast.parse(headers)) == outline(ast.parse(code)) == outline(ast.parse(text))
    assert len(headers) < len(text)


def opened(unit):
    return unit._meaning(), unit.sites, unit.lines, [opened(unit_of(body)) for body in unit.bodies]


@pytest.mark.parametrize("is_library", [False, True])
def test_a_packed_summary_comes_back_whole(is_library):
    source = Source(REAL[0].read_text("utf-8"))
    unit = summarise(source, Target((3, 11), "linux"), False, is_library, None).unit
    restored = unpack(pack(unit))
    assert opened(restored) == opened(unit)
