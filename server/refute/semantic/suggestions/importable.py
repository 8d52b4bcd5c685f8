"""What an undefined name was meant to be imported as."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from refute.finding import Suggestion
from refute.semantic.inference import modules
from refute.semantic.inference.frames import Frame
from refute.semantic.suggestions import ranking
from refute.syntax import terms as t
from refute.syntax.modules import absolute_name
from refute.syntax.word_roles import Role

MOST_FILES = 40
# People import single names from these without a thought.
EVERYDAY = ["typing", "pathlib", "dataclasses", "collections", "datetime", "enum", "functools"]
EVERYDAY += ["contextlib", "abc", "decimal", "uuid", "unittest.mock"]
ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sns": "seaborn"}


def candidates(at: Frame, name: str) -> list[Suggestion]:
    """As the project's other files import it; failing that, whatever has the name."""
    if usual := _imported_elsewhere(at, name):
        return usual
    installed, module = at.env.installed, ALIASES.get(name, name)
    top = module.partition(".")[0]
    found = (
        [Suggestion(module, is_sure=True)]
        if installed.has(top) or installed.is_standard(top)
        else []
    )
    found += ranking.own_definers(at, name) if len(name) > 1 else []
    homes = (m for m in EVERYDAY if name in (at.env.oracle.module(m).get("all") or _public(at, m)))
    found += [Suggestion(name, home, is_sure=True) for home in [next(homes, "")] if home]
    if not found:
        imported = sorted(each for each in at.notes(at.file).imports if each)
        owners = [m for each in imported for m in modules.top_level(at, at.file, each)]
        found = [
            Suggestion(name, m.name, is_sure=True)
            for m in owners
            if m.is_live and name in _public(at, m.name)
        ]
    return found


def _public(at: Frame, module: str) -> list[str]:
    members = at.env.oracle.module(module).get("members", {})
    return [name for name, entry in members.items() if entry["kind"] in ("class", "function")]


def _imported_elsewhere(at: Frame, name: str) -> list[Suggestion]:
    world, seen = at.file.world, Counter[Suggestion]()
    paths = sorted(world.mentions(at, name, Role.BARE))[:MOST_FILES]
    for file in world.read(at, set(paths), name):
        for scope in file.scope.walk() if file is at.file else [file.scope]:
            for ref in scope.unit.bound.get(name, ()):
                if type(term := scope.unit.terms[ref]) is t.Imported:
                    module = absolute_name(term.module, file.module, file.is_package)
                    seen[Suggestion(term.name, module) if term.name else Suggestion(module)] += 1
    return [
        replace(each, is_sure=True)
        for each, _ in seen.most_common()
        if each.module != at.file.module
    ]
