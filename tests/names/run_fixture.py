"""Runs a fixture, with each marked statement required to raise. Prints the lines that did."""

import ast
import json
import sys
import warnings

MARK = "# expect:"


class Attempts(ast.NodeTransformer):
    def __init__(self, lines):
        self.lines = lines

    def visit(self, node):
        if not isinstance(node, ast.stmt) or MARK not in self.lines[node.lineno - 1]:
            return self.generic_visit(node)
        text = f"try: pass\nexcept Exception as _e: _raised({node.lineno}, _e)"
        [attempt] = ast.parse(text).body
        attempt.body = [node]
        return attempt


def main(path):
    with open(path, encoding="utf-8") as file:
        text = file.read()
    tree = Attempts(text.split("\n")).visit(ast.parse(text))
    raised = {}
    sys.modules["fixture"] = module = type(sys)("fixture")
    module.__file__ = path
    module._raised = lambda line, error: raised.setdefault(line, type(error).__name__)
    # A coroutine that is dropped only warns.
    warnings.filterwarnings("always", "coroutine .* was never awaited")
    warnings.showwarning = lambda text, kind, file, line, *_: (
        "never awaited" in str(text) and raised.setdefault(line, kind.__name__)
    )
    exec(compile(tree, path, "exec"), vars(module))
    print(json.dumps(raised))


if __name__ == "__main__":
    main(sys.argv[1])
