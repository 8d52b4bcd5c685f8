"""The tests that a diff adds or changes, as the suite engine judges them."""

import re
from dataclasses import dataclass

from refute.claims import paths
from refute.claims.code.languages import has_outline
from refute.claims.code.outline import Lexeme, Role
from refute.claims.diff import Diff, once
from refute.claims.results import Evidence
from refute.project.git import Change
from refute.suite.verdicts import JudgedTest, Verdict
from refute.syntax.text import Unreadable

# The start of a test, in any language and in any file.
TEST_START = re.compile(
    r"#\[(?:\w+::)?test\b|\bdef test|\bfunc (?:Test|Example|Fuzz|Benchmark)|@Test\b"
    r"|\[(?:Fact|Test)\b"
    r"|(?<![\w.])(?:it|test)(?:\.\w+)?(?:\(| )\s*[\"'`\[]|\bTEST(?:_\w+)?\(|^\s*>>> |^@test "
    r"|\bt\.Run\("
)
# These have "test" in their names, and hold none.
ABOUT_TESTS = re.compile(
    r"^(?!(?:.*/)?(?:test\w*|__tests__|e2e|evals?)/).*\.md$|^docs?/.*\.md$"
    r"|^specs/\d|^\.github/workflows/|(?:vitest|jest)\.config\."
)
# A longer line is of a bundle.
MAX_LINE = 400
LAYOUT = re.compile(r"""[\s"'(),;]""")
TYPE_CHECK = re.compile(r"@ts-expect-error|\bsatisfies\b|\btype \w+ =|\b(?:const|let) \w+: ")


@dataclass(frozen=True)
class Test:
    path: str
    judged: JudgedTest
    is_new: bool
    checks_types: bool = False
    """The compiler can fail it, whatever it asserts."""

    @property
    def lines(self) -> range:
        return range(self.judged.span.line, self.judged.span.end_line + 1)

    @property
    def is_dead(self) -> bool:
        is_vacuous = self.judged.verdict is Verdict.VACUOUS and not self.checks_types
        return is_vacuous or self.judged.verdict is Verdict.SKIPPED

    @property
    def only_runs(self) -> bool:
        """It asserts nothing, so only an exception can fail it."""
        return self.judged.verdict is Verdict.WEAK and not self.judged.effects.assertions


@once
def test_lines(diff: Diff) -> list[Evidence]:
    """The code that the diff adds to test files, and the tests that it starts in others."""
    own = [path for path in diff.by_path if "node_modules/" not in path]
    own = [path for path in own if not is_reformatted(diff.by_path[path])]
    files = [path for path in own if paths.is_test(path) and not ABOUT_TESTS.search(path)]
    code = [p for p in files if has_outline(p)]
    inline = diff.added.where(
        lambda text: len(text) < MAX_LINE and TEST_START.search(text), filter(paths.is_source, own)
    )
    data = diff.added.where(
        within=[p for p in files if p not in code and not p.endswith("README.md")]
    )
    doctests = [line for line in inline if line.text.startswith(">>>")]
    return list(
        dict.fromkeys(diff.added.code(inline + diff.added.where(within=code)) + doctests + data)
    )


def is_reformatted(change: Change) -> bool:
    """Formatters move white space, and change quotes, brackets and trailing commas."""
    old, new = (LAYOUT.sub("", "".join(each.values())) for each in (change.removed, change.added))
    return bool(new) and old == new


@once
def touched_tests(diff: Diff) -> list[Test]:
    tests = []
    for change in diff.changes:
        if change.added and has_outline(change.path) and diff.judge.collects(change.path):
            try:
                judged = diff.judge.tests(change.path, diff.new.text(change.path), change.touches)
            except Unreadable:
                continue
            tests += [
                Test(change.path, each, _is_new(each, change), _checks_types(each, change))
                for each in judged
            ]
    return tests


def _is_new(test: JudgedTest, change: Change) -> bool:
    """A test whose first line alone is new has been renamed."""
    first, last = test.name_span.line, test.span.end_line
    return first in change.added and (first == last or change.touches(first + 1, last))


def _checks_types(test: JudgedTest, change: Change) -> bool:
    lines = (change.added.get(line, "") for line in range(test.span.line, test.span.end_line))
    return change.path.endswith((".ts", ".tsx")) and any(map(TYPE_CHECK.search, lines))


def cite(tests: list[Test], diff: Diff) -> list[Evidence]:
    return [diff.new.quote(test.path, test.judged.name_span.line) for test in tests]


def names_in(test: Test, diff: Diff, setting: bool = False) -> set[str]:
    """The names in a test and in the helpers that it names; with `setting`, in its class too."""
    outline = diff.new.outline(test.path)
    if outline is None:
        return set()
    lines, names = set(test.lines), set[str]()
    if setting and not test.path.endswith((".py", ".go")):
        hooks = [t.line for t in outline.tokens if t.text.startswith("before")]
        lines.update(line for start in hooks for line in range(start, start + 40))
    while True:
        found = {t.text for t in outline.tokens if t.line in lines and t.lexeme is Lexeme.NAME}
        if found <= names:
            return names
        names |= found
        for each in outline.definitions:
            prepares = setting and re.match(r"(?i)set_?up|TestMain", each.name)
            if each.role is Role.IMPORT and each.origin and each.name in names:
                names.add(each.origin.name)
            elif each.role is not Role.IMPORT and (each.name in names or prepares):
                lines.update(each.lines)
