"""Finds the calls to a file's functions in the project's examples, tests and source."""

import ast
import contextlib
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from refute.examples.subject import Subject
from refute.probe.inputs.known_calls import CONTAINERS, Usage
from refute.probe.inputs.recording import Recipes, recorded_calls
from refute.probe.targets import Target
from refute.probe.values import Arguments
from refute.project.files import is_excluded
from refute.semantic import (
    Call,
    Constant,
    Display,
    Expression,
    Instance,
    Operation,
    Tree,
    model_of_tree,
    only,
)
from refute.suite.judge import Judge
from refute.suite.layout import (
    disk_reader,
    is_among_tests,
    is_foreign,
    is_production,
    python_stamps,
)
from refute.syntax.nodes import last_name
from refute.syntax.text import Unreadable, parse

MOST_CALLS = 12
"""Of one function, from each of the three sources."""
MOST_TEST_FILES = 8
DEEPEST = 6
PLAIN_VALUES = {
    "str": "'a'",
    "int": "1",
    "float": "1.0",
    "bool": "True",
    "list": "[]",
    "dict": "{}",
}
SAMPLES = "<files>"  # See `guest/recorder`.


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
        root, stamps = subject.root, python_stamps(subject.root)
        kept = (name for name in stamps if not is_excluded(root / name, exclude, root))
        self._files = {root / name: name for name in kept}
        self._stamps = tuple(stamps.values())
        self._tree = _tree(subject.root, tuple(self._files.values()), self._stamps)

    def of(self, target: Target) -> Usage:
        """Examples come first, then what the tests passed, then calls with literals."""
        recorded = (_renamed(target, call) for call in self._recorded.get(target.node.name, ()))
        found: list[Recipes] = []
        for calls in (_in_examples(target), recorded, self._with_literals(target)):
            most = len(found) + MOST_CALLS
            for call in calls:
                if call and call not in found and len(found) < most:
                    found.append(call)
        return Usage(found, self._settled(target))

    @property
    def samples(self) -> dict[str, str]:
        """By suffix, the longest file that the tests wrote for this module to read."""
        read = (pair for each in self._recorded.get(SAMPLES, ()) for pair in each.items())
        return dict(sorted(read, key=lambda pair: len(pair[1])))

    @cached_property
    def _recorded(self) -> dict[str, list[Recipes]]:
        if not self._runs_tests:
            return {}
        own, judge = self._subject.path, Judge(disk_reader(self._subject.root))
        module = own.parent.name if own.stem == "__init__" else own.stem
        # A function is imported from its module, or from a package above that.
        users = {
            name
            for word in (module, own.parent.name, own.parent.parent.name)
            for name in self._with(word)
        }
        closeness = Counter(name for word in self._names for name in self._with(word))
        closeness.update(dict.fromkeys(self._with(module), len(self._names)))
        near = sorted(
            filter(judge.collects, users & {*closeness}), key=lambda n: (-closeness[n], n)
        )
        chosen = [self._subject.root / name for name in sorted(near[:MOST_TEST_FILES])]
        production = [
            path
            for path, name in self._files.items()
            if not (is_among_tests(name) or is_foreign(name) or path.name.startswith("test_"))
        ]
        return recorded_calls(self._subject, chosen, production, self._stamps, self._cancel)

    def _with(self, word: str) -> list[str]:
        return [self._tree.relative(path) for path in self._tree.model.paths_with(word)]

    def _calls(self, target: Target) -> Iterator[tuple[Call, dict[str, Expression | None]]]:
        """Each with what it passes for each parameter."""
        tree, own = self._tree, self._files.get(self._subject.path)
        for call in tree.model.calls_named(target.node.name):
            callees = filter(None, map(tree.model.definition, call.callee.receivers))
            homes = {tree.path(each) for each in callees}
            # A decorator or an untyped receiver hides the callee; a wrong guess fails its replay.
            if own in homes or (not homes and (target.owner or target.is_wrapped)):
                yield call, {name: call.argument(at, name) for name, at in target.places.items()}

    def _with_literals(self, target: Target) -> Iterator[Recipes]:
        recipe = _written_or_like if target.unhinted else _written
        for _, passed in self._calls(target):
            yield {name: made for name, each in passed.items() if (made := each and recipe(each))}

    def _settled(self, target: Target) -> Arguments:
        passed = [
            arguments
            for call, arguments in ([] if target.is_wrapped else self._calls(target))
            # A call in a module's body or among examples may be a mere demonstration.
            if call.model.here.parent and is_production(self._tree.path(call.model.module))
        ]
        values = {name: [each[name] for each in passed] for name in target.places if passed}
        return {
            name: each[0].origin.literal if each[0] else ...
            for name, each in values.items()
            if all(value is None or isinstance(value.origin, Constant) for value in each)
        }


@lru_cache(maxsize=1)
def _tree(root: Path, paths: tuple[str, ...], _stamps: object) -> Tree:
    """Kept for the project's next file, until one of them changes."""
    return model_of_tree((path for path in paths if path.endswith(".py")), disk_reader(root))


def _written(expression: Expression, depth: int = 0) -> Recipes | None:
    """The recipe of a literal, also where a name that is bound once stands for it."""
    origin = expression.origin
    if (
        isinstance(origin, Operation)
        and origin.method == "neg"
        and isinstance(origin.left, Constant)
    ):
        return _literal(f"-{origin.left.literal!r}")
    if isinstance(origin, Constant):
        is_plain = origin.literal is None or isinstance(origin.literal, str | bytes | int | float)
        return _literal(repr(origin.literal)) if is_plain else None
    if not isinstance(origin, Display) or origin.kind not in CONTAINERS or depth > DEEPEST:
        return None
    items = [_written(item, depth + 1) for item in origin.items]
    if origin.kind == "dict" and all(items):
        items = [
            {"container": "tuple", "items": pair}
            for pair in zip(items[::2], items[1::2], strict=True)
        ]
    return {"container": origin.kind, "items": items} if all(items) else None


def _written_or_like(expression: Expression) -> Recipes | None:
    """Or else a plain value of the built-in class that the model infers for it."""
    value = only(expression.receivers)
    like = (
        PLAIN_VALUES.get(value.cls.name)
        if isinstance(value, Instance) and expression.is_builtin
        else None
    )
    return _written(expression) or (_literal(like) if like else None)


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
                        call = dict(zip(target.places, map(recipe, node.args), strict=False))
                        call |= {each.arg: recipe(each.value) for each in node.keywords if each.arg}
                        if target.takes_instance and isinstance(callee, ast.Attribute):
                            call["self"] = recipe(callee.value)
                        yield call


def _literal(node: ast.expr | str) -> Recipes | None:
    try:
        value = ast.literal_eval(node)
        # Infinity and `...` have no literal that gives them back.
        return {"literal": repr(value)} if ast.literal_eval(repr(value)) == value else None
    except (ValueError, TypeError, SyntaxError, RecursionError):
        return None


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
