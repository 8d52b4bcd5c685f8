"""Puts a trial to the oracle, and words what came of it."""

from __future__ import annotations

import os
import re
from typing import Any

from refute.semantic.answers import reason
from refute.semantic.inference.frames import Frame
from refute.semantic.trials import recipes
from refute.semantic.trials.recipes import Recipe

MAY_BE_REGISTERED = reason(
    "registered", "the library rejects it, but the project may have taught it that word"
)
MAY_BE_DATA = reason("trial-data", "a stand-in rejects it, but the real object may hold other data")
NONSENSE = "vkjxqz"
"""Asked first, once for all places: what takes this takes any word."""
LONGEST_MESSAGE, LONGEST_RECIPE = 240, 160
HINT = re.compile(r"Did you mean[^\n]*")
Answer = dict[str, Any]


def ask(at: Frame, question: str, recipe: Recipe, *more: object, is_final: bool = False) -> Answer:
    """Empty if it settles nothing. A final trial, which may accuse, counts plug-ins too."""
    plugins = _plugins(at, recipe.package) if is_final and at.is_sceptical else ()
    topic = f"trials.questions.{question}"
    found = at.env.oracle.trial(recipe.module, topic, recipe.steps, plugins, *more)
    if found is None:
        at.node.read(at.env.postponed)
    return found or {}


def is_open(nonsense: Answer) -> bool:
    """Whether the real arguments may yet show what a trial with nonsense did not."""
    return nonsense.keys().isdisjoint(("message", "accepted", "is_unready"))


def evidence(recipe: Recipe, answer: Answer, control: str) -> tuple[str, ...]:
    code = shortened(recipes.shown(recipe.steps))
    before = ", after the calls that lead up to it" * (recipe.steps[0] == "after")
    return f"Tried in the sandbox: `{code}`{before}. {control}", library_says(answer)


def library_says(answer: Answer) -> str:
    message: str = answer["message"]
    said = " ".join(message.strip().partition("\n\n")[0].split())
    said = (
        said if len(said) <= LONGEST_MESSAGE else said[:LONGEST_MESSAGE].rpartition(" ")[0] + " …"
    )
    hint = HINT.search(message)
    said += f" {hint[0][:LONGEST_MESSAGE]}" if hint and hint[0] not in said else ""
    return f"The library says: {answer['errors'][0]}: {said}"


def shortened(code: str) -> str:
    half = LONGEST_RECIPE // 2
    return code if len(code) <= LONGEST_RECIPE else f"{code[:half]}…{code[-half:]}"


def is_taught(at: Frame, word: str, uses: str) -> bool:
    """Whether the project names a file so, or has the word on a line that `uses` does not match."""
    world = at.file.world
    if world.index is None:
        return False
    folders = {str(world.index.root), os.path.dirname(at.file.path)}
    names = (name for folder in folders for name in world.index.listing(at.node, folder))
    if any(name.partition(".")[0] == word and not name.endswith(".py") for name in names):
        return True
    key = max(re.findall(r"\w+", word), key=len, default=word)
    whole = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
    for file in dict.fromkeys([at.read_whole(at.file), *world.mentioning(at, key)]):
        lines = world.index.text(file.path).decode(errors="replace").splitlines()
        code = (re.sub(r"(?:^|\s)#.*", "", line) for line in lines if word in line)
        if any(whole.search(line) and not re.search(uses, line) for line in code):
            return True
    return False


def may_differ(at: Frame, recipe: Recipe) -> bool:
    """Whether the library may be in another state in the program than in a trial."""
    library = at.env.library(recipe.package)
    return bool(library and (library.is_set_up_by_project or library.has_other_state(at.model)))


def tested(at: Frame, recipe: Recipe) -> Recipe:
    """No longer exact, at second look, if the program may get another object from it."""
    if not (at.is_sceptical and recipe.is_exact and recipe.module):
        return recipe
    return recipe if ask(at, "freshness", recipe).get("is_fresh") else recipe.inexact


def _plugins(at: Frame, package: str) -> tuple[str, ...]:
    """The modules that the project imports from distributions which build on the package."""
    world, found = at.file.world, set[str]()
    for top in at.env.installed.dependents(package):
        dotted = re.compile(
            rf"^\s*(?:import|from) (?:.*, *)?({top}\.[\w.]+)".encode(), re.MULTILINE
        )
        for file in dict.fromkeys([at.read_whole(at.file), *world.mentioning(at, top)]):
            if world.index and top in at.notes(file).imports:
                found |= {top, *map(bytes.decode, dotted.findall(world.index.text(file.path)))}
    return tuple(sorted(name for name in found if at.env.location(name)))


def errors(answer: Answer) -> tuple[str, ...]:
    """Those whose handler is a guard. Catching everything expects no error in particular."""
    return tuple(each for each in answer["errors"] if each not in ("Exception", "BaseException"))
