"""Judges each test of a Python module."""

import ast
import contextlib
import posixpath
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import PurePosixPath

from refute.finding import Span
from refute.project.pytest_config import PytestConfig, config_in, is_below
from refute.suite.layout import Lister, Reader, is_test_code, is_test_file
from refute.suite.python.collection import Collected, Collector
from refute.suite.python.helpers import Helpers
from refute.suite.python.modules import Definition, Modules
from refute.suite.python.production_use import PLAIN_BASES, ProductionUse
from refute.suite.python.statements import effects_of
from refute.suite.verdicts import JudgedTest, Verdict
from refute.syntax.nodes import (
    Function,
    definitions,
    first_line,
    keyword,
    last_name,
    name_span,
    statements,
    strings,
)
from refute.syntax.text import Unreadable, parse

ALWAYS_SKIPS = frozenset({"skip"})
MAY_SKIP = frozenset({"skipif", "skipIf", "skipUnless", "xfail", "expectedFailure"})
MODULE_SETUP = frozenset({"setUpModule", "setup_module", "setup_function", "pytest_generate_tests"})
# After judging so many characters the model starts afresh, which bounds its memory.
MOST_CHARACTERS = 1_000_000

Wanted = Callable[[int, int], bool]


class PythonJudge:
    def __init__(self, read: Reader, paths: Lister) -> None:
        self._read, self._list = cache(read), paths
        self._config_in = cache(lambda folder: config_in(folder, self._read))
        self._ignored_in = cache(self._find_ignored)
        self._session: _Session | None = None

    def collects(self, path: str) -> bool:
        """Whether pytest or unittest would look for tests in this file."""
        config = self._config(path)
        named = config.is_test_module(path) or is_test_file(path)
        return named and config.searches(path) and not self._is_ignored(path)

    def tests(self, path: str, text: str, wanted: Wanted) -> list[JudgedTest]:
        try:
            session = self._session_for(path, text)
            module = session.modules.load(path)
            collected = Collector(module, session.modules, self._config(path)).collect()
            nodes = ((test, test.definition.node) for test in collected)
            return [session.judge(t) for t, n in nodes if wanted(first_line(n), n.end_lineno or 0)]
        except RecursionError as error:
            raise Unreadable("nested too deeply to follow") from error

    @cached_property
    def _paths(self) -> set[str]:
        return {path for path in self._list() if path.endswith(".py")}

    def _session_for(self, path: str, text: str) -> "_Session":
        """A text that the repository does not hold as test code gets a model of its own."""
        if not (is_test_code(path) and path in self._paths and self._read(path) == text):
            paths = {*self._paths, path}
            return _Session(Modules(lambda p: text if p == path else self._read(p), paths, path))
        if not self._session or self._session.characters > MOST_CHARACTERS:
            self._session = _Session(Modules(self._read, self._paths))
        self._session.characters += len(text)
        return self._session

    def _config(self, path: str) -> PytestConfig:
        found = map(self._config_in, _folders_up(posixpath.dirname(path)))
        return next(filter(None, found), PytestConfig())

    def _is_ignored(self, path: str) -> bool:
        # Sample projects within a suite bring settings of their own, but the suite's decide.
        for config in filter(None, map(self._config_in, _folders_up(posixpath.dirname(path)))):
            if config.starts_above(path) and not config.searches(path):
                return True
        return any(
            is_below(PurePosixPath(path).relative_to(folder), pattern)
            for folder in _folders_up(posixpath.dirname(path))
            for pattern in self._ignored_in(folder)
        )

    def _find_ignored(self, folder: str) -> list[str]:
        """The patterns that the folder's `conftest.py` keeps pytest from collecting."""
        text = self._read(posixpath.join(folder, "conftest.py")) or ""
        with contextlib.suppress(Unreadable):
            bound = definitions(statements(parse(text).body)) if "collect_ignore" in text else {}
            names = bound.keys() & {"collect_ignore", "collect_ignore_glob"}
            return [pattern for name in names for pattern in strings(bound[name])]
        return []


class _Session:
    """Judges tests with one model of the repository, and keeps what it learns of their helpers."""

    def __init__(self, modules: Modules) -> None:
        self.modules, self.characters = modules, 0
        self.helpers, self.production = Helpers(modules, effects_of), ProductionUse(modules)

    def judge(self, test: Collected) -> JudgedTest:
        node, source = test.definition.node, test.definition.module.source
        assert isinstance(node, Function)
        effects = effects_of(test.definition, self.helpers, test.name)
        for mark in (*test.marks, *node.decorator_list):
            effects.skips += last_name(mark) in ALWAYS_SKIPS | MAY_SKIP
            effects.skipped |= _always_skips(mark)
        named = name_span(node, source)
        verdict, reason, reason_span = effects.conclusion(named)
        if verdict is Verdict.VACUOUS and any(map(_must_fail, (*test.marks, *node.decorator_list))):
            verdict, reason, reason_span = Verdict.SOUND, "", named
        if test.replaced_on and verdict is not Verdict.SKIPPED:
            reason = f"it never runs: line {test.replaced_on} defines the same name again"
            verdict, reason_span = Verdict.VACUOUS, named
        whole = source.span(node)
        return JudgedTest(
            test.name,
            Span(first_line(node), whole.column, whole.end_line, whole.end_column),
            named,
            verdict,
            reason,
            reason_span,
            effects,
            "" if test.replaced_on else self._fingerprint(test, node),
            self.production.reaches_production(test.definition),
        )

    def _fingerprint(self, test: Collected, node: Function) -> str:
        """The test's code, with what each of its names and fixtures stands for."""
        module = test.definition.module
        body = node.body[1:] if ast.get_docstring(node) is not None else node.body
        parts = [node.args, *test.marks, *node.decorator_list, *body]
        names = {n.id for part in parts for n in ast.walk(part) if isinstance(n, ast.Name)}
        names.update(test.definition.fixture_names)
        origins = {module.imports.get(name, "") for name in names}
        fixtures = [self.modules.fixture(test.definition, n) for n in test.definition.fixture_names]
        is_local = (
            not names.isdisjoint(module.definitions)
            or not MODULE_SETUP.isdisjoint(module.definitions)
            or module.has_star
            or "autouse" in module.source.text
        )
        setting = (
            module.path if is_local else posixpath.dirname(module.path),
            self._class_setting(test.definition.owner),
            sorted(origins),
            [found and (found.module.path, found.node.lineno) for found in fixtures],
        )
        return repr((setting, [ast.dump(part) for part in parts]))

    def _class_setting(self, owner: Definition | None) -> tuple[str, int] | None:
        """Which class a test is in, unless that class only groups tests."""
        if owner is None:
            return None
        known, foreign = self.modules.lineage(owner)
        only_tests = all(name.startswith("test") for name in self.modules.members(owner))
        plain = only_tests and len(known) == 1 and PLAIN_BASES.issuperset(foreign)
        is_base = getattr(owner.node, "name", "") in owner.module.base_names
        return None if plain and not is_base else (owner.module.path, owner.node.lineno)


def _folders_up(folder: str) -> list[str]:
    """`folder` and those above it, down to the root, which is the empty string."""
    path = PurePosixPath(folder)
    return ["/".join(place.parts) for place in (path, *path.parents)]


def _must_fail(mark: ast.expr) -> bool:
    """Under such a mark, it is passing that fails the run."""
    is_strict = getattr(keyword(mark, "strict"), "value", False) is True
    return last_name(mark) == "expectedFailure" or (last_name(mark) == "xfail" and is_strict)


def _always_skips(mark: ast.expr) -> bool:
    match last_name(mark), mark:
        case "skipif" | "skipIf", ast.Call(args=[ast.Constant(value=True), *_]):
            return True
    return last_name(mark) in ALWAYS_SKIPS
