"""Plants one smell at a time in real tests, and counts how many `testlint` finds.

    python benchmarks/planted_smells.py PROJECT...

Each PROJECT is an unpacked source distribution. Nothing is written to it.
"""

import ast
import copy
import random
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from refute.suite.files import Files
from refute.suite.judge import Judge
from refute.suite.layout import disk_reader
from refute.suite.smells import Sniffer
from refute.syntax.text import Source, Unreadable, read_text

PER_KIND = 15
Function = ast.FunctionDef | ast.AsyncFunctionDef


def each_assert(template: str) -> Callable[[Function], None]:
    """Rewrites every `assert` of a test; `{}` stands for its condition."""

    class Rewriter(ast.NodeTransformer):
        def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
            name = f"seen_{node.lineno}"
            return ast.parse(template.format(f"({ast.unparse(node.test)})", name=name)).body

    return lambda test: Rewriter().visit(test) and None


def body(template: str) -> Callable[[Function], None]:
    """Rewrites the body of a test; `BODY` stands for the old one."""

    def plant(test: Function) -> None:
        old = test.body

        class Rewriter(ast.NodeTransformer):
            def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
                return old if ast.unparse(node) == "BODY" else node

        test.body = Rewriter().visit(ast.parse(template)).body

    return plant


MOCKED = "from unittest.mock import Mock\nm = Mock(return_value=3)\nassert m() == 3"
LIBRARY = "import math\nassert math.floor(2.5) == 2"
PLANTS = {
    "assert True": ("vacuous", each_assert("{name} = {}\nassert True")),
    "tuple": ("vacuous", each_assert("assert ({}, 'wrong')")),
    "or True": ("vacuous", each_assert("assert {} or True")),
    "itself": ("vacuous", each_assert("{name} = {}\nassert {name} == {name}")),
    "swallowed": ("vacuous", body("try:\n BODY\nexcept AssertionError:\n pass")),
    "unreachable": ("vacuous", body("return\nBODY")),
    "mock": ("vacuous", body(MOCKED)),
    "not None": ("weak-assert", each_assert("assert {} is not None")),
    "sleep": ("sleep", body("import time\ntime.sleep(1)\nBODY")),
    "library only": ("no-production", body(LIBRARY)),
    "copied": ("duplicate", lambda test: None),
}


def asserts_only_with_statements(test: Function) -> bool:
    return any(isinstance(node, ast.Assert) for node in test.body) and not any(
        word in ast.unparse(call.func).lower()
        for call in ast.walk(test)
        if isinstance(call, ast.Call)
        for word in ("assert", "raises", "warns", "fail", "deprecated_call")
    )


def planted(text: str, line: int, plant: str) -> str:
    tree = Source(text).tree
    for holder in ast.walk(tree):
        for test in holder.body if isinstance(holder, ast.Module | ast.ClassDef) else ():
            if isinstance(test, Function) and test.lineno == line:
                changed = copy.deepcopy(test)
                changed.name += "_planted"
                PLANTS[plant][1](changed)
                if plant == "library only":
                    changed.decorator_list = []
                    changed.args.args = [arg for arg in test.args.args if arg.arg == "self"]
                holder.body.append(changed)
                return ast.unparse(tree)
    raise Unreadable("the test is under a condition")


def main() -> None:
    tried, found = Counter[str](), Counter[str]()
    for root in map(Path, sys.argv[1:]):
        judge, sites = Judge(disk_reader(root), Files(root).paths.copy), []
        for path in filter(judge.collects, Files(root, (".py",)).paths):
            text = read_text(root / path)
            sound = {t.name_span.line for t in judge.tests(path, text) if t.verdict == "sound"}
            sites += [
                (path, text, node.lineno)
                for node in ast.walk(Source(text).tree)
                if isinstance(node, Function) and node.lineno in sound
                if asserts_only_with_statements(node)
            ]
        for plant, (kind, _) in PLANTS.items():
            for path, text, line in random.Random(plant).sample(sites, min(PER_KIND, len(sites))):
                changed = planted(text, line, plant)
                smells = Sniffer().smells(path, changed, judge.tests(path, changed))
                hit = any(
                    smell.kind == kind and smell.test.endswith("_planted") for smell in smells
                )
                tried[plant] += 1
                found[plant] += hit
                if not hit:
                    print(f"missed {plant}: {root / path}:{line}")
    for plant in PLANTS:
        print(f"{plant:<13} {found[plant]} of {tried[plant]}")
    print(f"{'all':<13} {found.total()} of {tried.total()}")


if __name__ == "__main__":
    main()
