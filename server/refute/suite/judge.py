"""Whether a test can fail. Nothing is run, and the disk is not needed."""

import re

from refute.suite.languages.go import go_tests
from refute.suite.languages.javascript import javascript_tests
from refute.suite.layout import Lister, Reader, is_test_file
from refute.suite.python.judge import PythonJudge, Wanted
from refute.suite.verdicts import JudgedTest
from refute.syntax import languages
from refute.syntax.text import Unreadable

MAY_HOLD_TESTS = re.compile(r"\b([xf]?it|x?test|specify)\s*[.(]|\bTest")


class Judge:
    """Judges the test files of one repository.

    With `read` it also follows pytest's settings and `conftest.py` files, and with `paths` imports.
    """

    def __init__(self, read: Reader = lambda _: None, paths: Lister = list) -> None:
        self._python = PythonJudge(read, paths)

    def collects(self, path: str) -> bool:
        """Whether a test runner would look for tests in this file."""
        return self._python.collects(path) if path.endswith(".py") else is_test_file(path)

    def tests(self, path: str, text: str, wanted: Wanted = lambda *_: True) -> list[JudgedTest]:
        """The tests that a runner would collect from this file. Raises Unreadable.

        `wanted` chooses among them, by their first and last lines.
        """
        if not self.collects(path):
            return []
        if path.endswith(".py"):
            return self._python.tests(path, text, wanted)
        if not MAY_HOLD_TESTS.search(text):
            return []
        tree = languages.parse(path, text)
        if tree.root.has_error:
            flawed = (n for n in languages.descendants(tree.root) if n.is_error or n.is_missing)
            span = tree.span(next(flawed, tree.root))
            raise Unreadable(f"syntax that refute cannot parse, on line {span.line}", span)
        tests = (go_tests if tree.language == "go" else javascript_tests)(path, tree)
        return [test for test in tests if wanted(test.span.line, test.span.end_line)]
