"""Trials of an attribute: what class a library gives, and whether an open class has a name."""

from __future__ import annotations

from dataclasses import replace

from refute.semantic import absence, labels
from refute.semantic.absence import Absent
from refute.semantic.answers import HELD, Held, Refuted, Unknown
from refute.semantic.attributes.presence import NAMED_BY_DATA, OPEN_CLASS
from refute.semantic.exemptions.order import exemption
from refute.semantic.expressions import Attribute
from refute.semantic.inference import openness
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.values import ANY, Instance
from refute.semantic.suggestions import ranking
from refute.semantic.trials import asking, recipes
from refute.semantic.trials.recipes import Recipe

COMMON_NAMES = frozenset().union(*map(dir, (str, bytes, list, dict, set, float, int)))


def tried_attribute(attribute: Attribute, doubt: Unknown) -> Held | Refuted | Unknown:
    """`doubt` is why source and member tables do not decide it."""
    at, receivers = attribute.model.frame, attribute.receiver.receivers
    if attribute.name.startswith("_") or not receivers:
        return doubt
    if ANY in receivers:
        return _on_result(at, attribute) or doubt
    value = only(receivers)
    if doubt not in (OPEN_CLASS, NAMED_BY_DATA) or type(value) is not Instance:
        return doubt
    return _on_open_class(at, attribute, value) or doubt


def _on_result(at: Frame, attribute: Attribute) -> Held | Refuted | Unknown | None:
    name, recipe = attribute.name, recipes.of(attribute.receiver)
    if not recipe.module or not (recipe.is_exact or _is_worth_a_guess(at, recipe, name)):
        return None
    value = tried_instance(at, recipe)
    if value is None:
        base = tried_instance(at, recipe, is_base=True) if recipe.is_exact else None
        return _on_open_class(at, attribute, base) if base and attribute.is_called else None
    found = absence.member(at, (value,), name, attribute.is_called)
    if not isinstance(found, Absent):
        is_open = found in (OPEN_CLASS, NAMED_BY_DATA)
        return (_on_open_class(at, attribute, value) or found) if is_open else found
    if at.is_sceptical and not recipe.is_exact and asking.is_taught(at, name, rf"\.{name}\b"):
        return asking.MAY_BE_DATA
    return found.refuted(attribute.where, "", (gives(at, recipe, value),))


def tried_instance(at: Frame, recipe: Recipe, is_base: bool = False) -> Instance | None:
    """What the recipe gives; with `is_base`, only if its own class was made at run time."""
    answer = asking.ask(at, "result", recipe, is_final=True) if recipe.module else {}
    cls = at.env.live_class(*answer["class"]).live if answer.get("is_base") == is_base else None
    if cls is None or not (recipe.is_exact or at.env.installed.has(cls.package)):
        return None
    return Instance(cls, exact=cls.package == "builtins")


def gives(at: Frame, recipe: Recipe, value: Instance) -> str:
    code = asking.shortened(recipes.shown(recipe.steps))
    return f"Tried in the sandbox: `{code}` gives a `{labels.label(at, value)}`."


def _is_worth_a_guess(at: Frame, recipe: Recipe, name: str) -> bool:
    """With other data a call may give another class, so only a name that none has is a doubt."""
    if recipe.steps[0] not in ("call", "enter") or name in COMMON_NAMES:
        return False
    # A library's own module knows where a result depends on the arguments.
    return not at.env.library(recipe.package) and name not in at.env.survey(recipe.package).members


def _on_open_class(
    at: Frame, attribute: Attribute, value: Instance
) -> Held | Refuted | Unknown | None:
    name, recipe = attribute.name, recipes.sample(at, value)
    if recipe is None:
        return None
    if attribute.is_called and (written := recipes.of(attribute.receiver)).is_exact:
        recipe = written
    elif not _is_decided_by_class(at, attribute, value, recipe):
        return None
    answer = asking.ask(at, "attribute", recipe, name, is_final=True)
    if answer.get("resolves"):
        return HELD
    if "message" not in answer or not (recipe.is_exact or answer["is_by_class"]):
        return None
    if at.is_sceptical:
        if found := exemption(at, value, name, attribute.is_called):
            return found
        if asking.is_taught(at, name, rf"\.{name}\b"):
            return asking.MAY_BE_REGISTERED
    tried = recipes.made_of(("get", recipe.steps, name), recipe)
    notes = asking.evidence(tried, answer, "The object itself can be made, and does not list it.")
    refuted = Absent(at, (value,), name).refuted(attribute.where, "", notes)
    said, names = answer["message"], answer["names"]
    return replace(refuted, suggest=lambda: ranking.for_attribute(at, (value,), name, said, names))


def _is_decided_by_class(at: Frame, attribute: Attribute, value: Instance, sample: Recipe) -> bool:
    """Whether what one instance lacks, all lack."""
    live = value.cls.live
    if live is None or openness.assigns_computed_names(at, live):
        return False
    # Where there is no source, no one can tell what a method assigns later.
    if not attribute.is_called and not all(each.source for each in live.mro[:-1]):
        return False
    return bool(asking.ask(at, "attribute", sample, asking.NONSENSE).get("is_by_class"))
