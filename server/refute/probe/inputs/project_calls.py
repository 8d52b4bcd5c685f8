"""Finds the calls to a file's functions in the project's examples, tests and source."""

import ast
import contextlib
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from refute.examples.subject import Subject
from refute.probe.inputs.recording import Recipes, recorded_calls
from refute.probe.targets import Target
from refute.project.cache import file_stamp
from refute.project.files import walk
from refute.suite.judge import Judge
from refute.suite.layout import disk_reader, is_among_tests, is_foreign
from refute.syntax.nodes import last_name
from refute.syntax.scopes import Scopes
from refute.syntax.text import Source, Unreadable, parse, read_text

MOST_CALLS = 12
"""Of one function, from each of the three sources."""
MOST_TEST_FILES = 8
Stamp = tuple[int, ...]


class ProjectCalls:
    def __init__(
        self,
        subject: Subject,
        targets: Sequence[Target],
        exclude: Sequence[str],
        runs_tests: bool,
        cancel: threading.Event | None,
    ) -> None:
        self._subject, self._runs_tests, self._cancel = subject, runs_tests, cancel
        self._names = {part for target in targets for part in target.name.split(".")}
        paths = walk(subject.root, (".py",), exclude)
        self._files = {path: path.relative_to(subject.root).as_posix() for path in paths}
        self._stamps = {path: file_stamp(path) for path in self._files}
        module = subject.path.parent.name if subject.path.stem == "__init__" else subject.path.stem
        # A function is imported from its module, or from a package above that.
        self._homes = {module, *(folder.name for folder in subject.path.parents[:2])}
        self._module = module

    def of(self, target: Target) -> list[Recipes]:
        """Examples come first, then what the tests passed, then calls with literals."""
        recorded = (_renamed(target, call) for call in self._recorded.get(target.node.name, ()))
        found: list[Recipes] = []
        for calls in (_in_examples(target), recorded, self._with_literals(target)):
            most = len(found) + MOST_CALLS
            for call in calls:
                if call and call not in found and len(found) < most:
                    found.append(call)
        return found

    @cached_property
    def _recorded(self) -> dict[str, list[Recipes]]:
        if not self._runs_tests:
            return {}
        judge = Judge(disk_reader(self._subject.root))
        tests = {
            path for path in self._mentioning(self._homes) if judge.collects(self._files[path])
        }

        def closeness(path: Path) -> tuple[bool, int]:
            words = _words(path, self._stamps[path])
            return self._module in words, len(self._names & words)

        near = [path for path in sorted(tests) if any(closeness(path))]
        chosen = sorted(sorted(near, key=closeness, reverse=True)[:MOST_TEST_FILES])
        production = [
            path
            for path, name in self._files.items()
            if not (is_among_tests(name) or is_foreign(name) or path.name.startswith("test_"))
        ]
        return recorded_calls(
            self._subject, chosen, production, self._stamps.values(), self._cancel
        )

    def _mentioning(self, words: set[str]) -> list[Path]:
        return [path for path, stamp in self._stamps.items() if words & _words(path, stamp)]

    def _with_literals(self, target: Target) -> Iterator[Recipes]:
        name, own = target.node.name, self._subject.path
        for path in self._mentioning({name}):
            words = _words(path, self._stamps[path])
            is_known = target.owner.name in words if target.owner else self._homes & words
            if path == own or is_known:
                for call in _literal_calls(path, self._stamps[path]).get(name, ()):
                    if isinstance(call.func, ast.Attribute) or not target.owner:
                        yield _bound(target, call, _literal)


@lru_cache(maxsize=8192)
def _words(path: Path, _: Stamp) -> frozenset[str]:
    try:
        return frozenset(re.findall(r"\w+", read_text(path)))
    except Unreadable:
        return frozenset()


@lru_cache(maxsize=256)
def _literal_calls(path: Path, _: Stamp) -> dict[str, list[ast.Call]]:
    """The calls that pass a literal, by their last name. A name that is bound once is replaced."""
    try:
        tree = Source(read_text(path)).tree
    except Unreadable:
        return {}
    scopes, nodes = Scopes(tree), list(ast.walk(tree))
    assigned = {n.targets[0]: n.value for n in nodes if isinstance(n, ast.Assign)}

    def value(node: ast.expr) -> ast.expr:
        bindings = scopes.bindings(node) if isinstance(node, ast.Name) else []
        bound = bindings[0].node if len(bindings) == 1 else None
        return assigned.get(bound, node) if isinstance(bound, ast.Name) else node

    calls = defaultdict(list)
    for node in nodes:
        if isinstance(node, ast.Call):
            keywords = [ast.keyword(each.arg, value(each.value)) for each in node.keywords]
            call = ast.Call(node.func, list(map(value, node.args)), keywords)
            if any(map(_literal, [*call.args, *(each.value for each in keywords)])):
                calls[last_name(node)].append(call)
    return calls


def _in_examples(target: Target) -> Iterator[Recipes]:
    """Examples run in the module's namespace, as a repro does, so any expression will do."""
    assigned: dict[str, ast.expr] = {}

    def recipe(node: ast.expr) -> Recipes:
        node = assigned.get(node.id, node) if isinstance(node, ast.Name) else node
        return _literal(node) or {"code": ast.unparse(node)}

    docstrings = (ast.get_docstring(node) or "" for node in (target.owner, target.node) if node)
    for code in re.findall(r">>> (.*(?:\n *\.\.\. .*)*)", "\n".join(docstrings)):
        with contextlib.suppress(Unreadable):
            for node in ast.walk(parse(re.sub(r"\n *\.\.\. ", "\n", code))):
                match node:
                    case ast.Assign(targets=[ast.Name(id=name)]):
                        assigned[name] = node.value
                    case ast.Call(func=callee) if last_name(node) == target.node.name:
                        call = _bound(target, node, recipe)
                        if target.takes_instance and isinstance(callee, ast.Attribute):
                            call["self"] = recipe(callee.value)
                        yield call


def _literal(node: ast.expr) -> Recipes | None:
    try:
        value = ast.literal_eval(node)
        # Infinity and `...` have no literal that gives them back.
        return {"literal": repr(value)} if ast.literal_eval(repr(value)) == value else None
    except (ValueError, TypeError, RecursionError):
        return None


def _bound(target: Target, call: ast.Call, recipe: Callable[[ast.expr], Recipes | None]) -> Recipes:
    declared = target.node.args
    positional = [each.arg for each in (*declared.posonlyargs, *declared.args)]
    given = dict(zip(positional[target.has_receiver :], call.args, strict=False))
    if any(isinstance(each, ast.Starred) for each in call.args):
        return {}
    if declared.vararg and (rest := call.args[len(given) :]):
        given[declared.vararg.arg] = ast.List(rest, ast.Load())
    given |= {each.arg: each.value for each in call.keywords if each.arg}
    return {name: found for name, node in given.items() if (found := recipe(node))}


def _renamed(target: Target, call: Recipes) -> Recipes:
    """Names the receiver `self`. Empty for a call of another function of the same name."""
    declared = (
        each for each in ast.iter_child_nodes(target.node.args) if isinstance(each, ast.arg)
    )
    if {each.arg for each in declared} != set(call):
        return {}
    given = list(call.items())
    receiver = {"self": given[0][1]} if target.takes_instance and given else {}
    found = receiver | dict(given[target.has_receiver :])
    return {name: recipe for name, recipe in found.items() if recipe}
