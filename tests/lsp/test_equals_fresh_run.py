"""Whatever happens to a project, the server shows what a run from nothing would find.

Set SEEDS to a number to try more histories than CI does.
"""

import os
import random
import shutil
from collections import Counter

import pytest
from lsprotocol import types

from lsp_support import until
from refute.session.packages import Packages
from refute.session.session import Checker

pytestmark = pytest.mark.asyncio(loop_scope="module")

ROUNDS = 6
# Each module is one choice from each of its rows. Their verdicts depend on one another in every
# direction: through imports, subclasses, patches, arguments and an installed package.
MODULES = {
    "shapes.py": [
        ["", "\n\n# moved\n", "import dep\n"],
        ["class Shape:\n", "class Shape(dict):\n", "import dep\nclass Shape(dep.Base):\n"],
        [
            "    def area(self): return self.side\n",
            "    def area(self, unit): return self.keys()\n",
            "    def __init__(self): self.side = 1\n",
            "    def __getattr__(self, name): ...\n",
        ],
        ["def make(): return Shape()\n", "def make(n) -> Shape: ...\n", "def make(): return ''\n"],
        ["", "def show(thing): return thing.side\n", "def show(thing: Shape): thing.radius\n"],
    ],
    "pkg/__init__.py": [
        ["", "from .round import Circle\n", "from .round import *\n", "Circle = 1\n"]
    ],
    "pkg/round.py": [
        ["from shapes import Shape\n", "from moved import Shape\n", "class Shape: ...\n"],
        ["class Circle(Shape):\n    radius = 1\n", "class Circle(Shape): ...\n", ""],
        ["", "", "", "", "", "", "", "def broken(:\n"],
    ],
    "patches.py": [
        ["import shapes, json\n"],
        ["", "shapes.Shape.side = 1\n", "shapes.extra = 1\n", "json.extra = 1\n"],
        ["", "shapes.show(shapes.Shape())\n", "shapes.show('text')\n"],
    ],
    "app.py": [
        ["import dep, json, shapes\n", "import dep, json\n\nimport shapes\n"],
        ["from pkg import Circle\n", "from pkg.round import Circle\n"],
        ["shapes.make().area()\nshapes.make(1).side\n", "shapes.Shape().area(1)\nshapes.extra\n"],
        ["json.extra\nCircle().radius\n", "def f(shape: shapes.Shape):\n    shape.radius\n"],
        ["dep.fetch(1)\n", "dep.fetch(url=1)\n", "dep.Base().side\n"],
    ],
}
RENAMES = {"shapes.py": "moved.py", "pkg/round.py": "pkg/oval.py", "patches.py": "pkg/patches.py"}
RENAMES |= {new: old for old, new in RENAMES.items()}
RELEASES = [
    "class Base: ...\ndef fetch(): ...\n",
    "class Base:\n    side = 1\ndef fetch(url): ...\n",
    "class Base:\n    radius = 1\n",
    "raise RuntimeError('broken release')\n",
]


class History:
    """Random things that a user does. Each method is one of them."""

    def __init__(self, seed, root, install, start_editor):
        self.random, self.root = random.Random(seed), root
        self._install, self._start_editor = install, start_editor
        self.editor, self.releases, self.log = None, 0, []
        self.names = {*MODULES, *RENAMES}
        for name in MODULES:
            self.write(name)

    def _text(self, name):
        return "".join(map(self.random.choice, MODULES.get(name) or MODULES[RENAMES[name]]))

    def _is_open(self, name):
        return self.editor.uri(name) in self.editor.texts

    def write(self, name):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(self._text(name))

    def edit(self, name):
        if not self._is_open(name):
            self.editor.open(name)
        self.editor.type(name, self._text(name))

    def save(self, name):
        self.editor.save(name) if self._is_open(name) else self.editor.open(name)

    def close(self, name):
        if self._is_open(name):
            self.editor.close(name)

    def rename(self, name):
        if name in RENAMES:
            self.close(name)
            (self.root / name).replace(self.root / RENAMES[name])

    def delete(self, name):
        self.close(name)
        (self.root / name).unlink()

    def restore(self, _):
        for name in MODULES:
            if not (self.root / name).exists():
                self.write(name)

    def install(self, _):
        self.releases += 1
        self._install("dep", self.random.choice(RELEASES), f"{self.releases}.0")

    def uninstall(self, _):
        for path in self.root.glob(".venv/lib/*/site-packages/dep*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def step(self):
        weights = {"edit": 8, "write": 4, "save": 2, "close": 2, "install": 3}
        weights |= {"rename": 2, "delete": 1, "restore": 2, "uninstall": 1}
        [action] = self.random.choices(list(weights), list(weights.values()))
        name = self.random.choice(self.files() or ["app.py"])
        self.log.append((action, name))
        getattr(self, action)(name)

    async def restart(self):
        """The next server starts from the cache that this one leaves, in a changed project."""
        if self.editor:
            await self.editor.stop()
            self.write(self.random.choice(self.files()))
        self.install(None)
        self.editor = await self._start_editor(self.root)

    def files(self):
        return [name for name in sorted(self.names) if (self.root / name).exists()]

    def fresh_run(self, copy, monkeypatch):
        """On a copy that has the editor's text on disk, with an empty cache, in a random order."""
        shutil.copytree(self.root, copy, ignore=shutil.ignore_patterns(".venv"))
        (copy / ".venv").symlink_to(self.root / ".venv")
        for name in filter(self._is_open, self.files()):
            (copy / name).write_text(self.editor.texts[self.editor.uri(name)])
        paths = [copy / name for name in self.random.sample(self.files(), len(self.files()))]
        with monkeypatch.context() as patch:
            patch.setenv("REFUTE_CACHE_DIR", f"{copy}-cache")
            with Checker() as checker:
                reports = {
                    r.path.relative_to(copy).as_posix(): Packages(checker).refine(r)
                    for r in list(checker.check_many(paths))
                }
        return {name: _expected(reports.get(name)) for name in self.names}

    def shown(self):
        return {name: _shown(self.editor.diagnostics(name)) for name in self.names}


def _expected(report):
    if report is None or any(finding.kind == "SYNTAX" for finding in report.findings):
        return "unreadable" if report else []
    found = [(f.span, f.kind, f.detail) for f in report.findings]
    found += [(item.span, "NOT_CHECKED", "") for item in report.not_checked]
    return sorted((span.line, span.column, code, detail) for span, code, detail in found)


def _shown(diagnostics):
    if any(d.code == "SYNTAX" for d in diagnostics):
        return "unreadable"
    return sorted(
        (
            d.range.start.line + 1,
            d.range.start.character + 1,
            d.code,
            d.message.partition("; did you mean")[0] * (d.code != "NOT_CHECKED"),
        )
        for d in diagnostics
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 2))))
async def test_the_server_equals_a_fresh_run(
    seed, project, environment, start_editor, tmp_path, monkeypatch
):
    root = project({})
    history = History(seed, root, environment(root / ".venv"), start_editor)
    states = Counter()
    for number in range(ROUNDS):
        if number in (0, ROUNDS // 2):
            await history.restart()
        for _ in range(history.random.randint(1, 4)):
            history.step()
        changed = types.DidChangeWatchedFilesParams([])
        history.editor.client.workspace_did_change_watched_files(changed)
        expected = history.fresh_run(tmp_path / f"fresh-{number}", monkeypatch)
        try:
            await until(lambda expected=expected: history.shown() == expected)
        except AssertionError:
            assert history.shown() == expected, history.log
        states[str(sorted(expected.items()))] += 1
    assert len(states) > ROUNDS // 3, "the history is too dull to show anything"
