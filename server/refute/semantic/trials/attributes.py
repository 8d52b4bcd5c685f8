"""Trials of an attribute: what class a library gives, and whether an open class has a name."""

from __future__ import annotations

from dataclasses import replace

from refute.semantic import absence, call_results, labels, mentions, surveys
from refute.semantic.absence import Absent
from refute.semantic.answers import HELD, Held, Refuted, Unknown, reason
from refute.semantic.attributes.presence import NAMED_BY_DATA, OPEN_CLASS
from refute.semantic.exemptions.order import ADDED_BY_LIBRARY, exemption
from refute.semantic.expressions import Attribute, Call
from refute.semantic.inference import openness
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.outside_stores import may_be_alike
from refute.semantic.inference.values import ANY, Instance
from refute.semantic.suggestions import ranking
from refute.semantic.trials import asking, recipes, replays
from refute.semantic.trials.recipes import Recipe

HAS_IT_WHEN_TRIED = reason(
    "has-it-when-tried", "its stated class lacks it, but the library gives objects that have it"
)
COMMON_NAMES = frozenset().union(*map(dir, (str, bytes, list, dict, set, float, int)))


def tried_attribute(attribute: Attribute, doubt: Unknown) -> Held | Refuted | Unknown:
    """`doubt` is why source and member tables do not decide it."""
    at, receivers = attribute.model.frame, attribute.receiver.receivers
    if attribute.name.startswith("_") or not receivers:
        return doubt
    found, value = None, only(receivers)
    if ANY in receivers:
        found = _on_result(at, attribute)
    elif doubt in (OPEN_CLASS, NAMED_BY_DATA) and type(value) is Instance:
        found = _on_open_class(at, attribute, value)
    if found is None or type(found) is Unknown:
        return _on_replay(at, attribute) or found or doubt
    return found


def is_misdescribed(attribute: Attribute) -> bool:
    """Whether a library gives an object that has the name, against its own annotation."""
    at, values = attribute.model.frame, attribute.receiver.receivers
    if not any(type(each) is Instance and each.basis and each.cls.package for each in values):
        return False
    if _is_miscast(attribute) or _may_be_callers_choice(attribute):
        return True
    recipe = replays.of(attribute) or recipes.of(attribute.receiver)
    is_made = recipe.module and recipe.steps[0] != "sample"
    return bool(is_made and asking.ask(at, "attribute", recipe, attribute.name).get("resolves"))


def _is_miscast(attribute: Attribute) -> bool:
    """Whether the function that gave it casts an unrelated object, which may have the name."""
    at, made = attribute.model.frame, call_results.maker(attribute.receiver)
    results = (
        [r.origin for f in call_results.functions_run(made[0]) for r in f.results] if made else []
    )
    casts = [r for r in results if isinstance(r, Call) and r.callee.dotted == "typing.cast"]
    actual = [v for cast in casts for each in cast.positional[1:] for v in each.receivers]
    return any(
        type(each) is Instance
        and not any(may_be_alike(at, each, stated) for stated in attribute.receiver.receivers)
        and not isinstance(absence.member(at, (each,), attribute.name, attribute.is_called), Absent)
        for each in actual
    )


def _may_be_callers_choice(attribute: Attribute) -> bool:
    """Whether the library keeps there whatever its caller chose, and some class has the name."""
    at, name = attribute.model.frame, attribute.name
    if not call_results.is_callers_choice(attribute.receiver):
        return False
    packages = {each.cls.package for each in attribute.receiver.receivers if type(each) is Instance}
    is_in_library = any(name in at.env.survey(each).members for each in packages if each)
    return is_in_library or asking.is_taught(at, name, rf"(?<!self)\.{name}\b")


def _on_replay(at: Frame, attribute: Attribute) -> Held | Refuted | Unknown | None:
    """The very object decides, whatever its class or a subclass may have at other times."""
    recipe = replays.of(attribute)
    if recipe is None or not replays.starts_afresh(attribute):
        return None
    if mentions.is_named_in(at, at.file, attribute.name):
        return None  # as a column is; no trial could then accuse it
    answer = asking.ask(at, "attribute", recipe, attribute.name, is_final=True)
    if answer.get("resolves"):
        return HAS_IT_WHEN_TRIED if at.is_sceptical else HELD
    if not answer.get("class") or answer["has_looked"] or "None" in answer["class"]:
        return None
    # A package that is not installed here may be a plug-in that adds the name.
    is_other = surveys.lacks_some(at) or asking.may_differ(at, recipe)
    if is_other or not asking.tested(at, recipe).is_exact:
        return asking.MAY_BE_DATA
    cls = at.env.live_class(*answer["class"]).live
    return _lacking(at, attribute, Instance(cls), recipe, answer) if cls else None


def _on_result(at: Frame, attribute: Attribute) -> Held | Refuted | Unknown | None:
    name, recipe = attribute.name, asking.tested(at, recipes.of(attribute.receiver))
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
    is_taught = (
        at.is_sceptical and not recipe.is_exact and asking.is_taught(at, name, rf"\.{name}\b")
    )
    if is_taught or asking.may_differ(at, recipe):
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
    written = recipes.of(attribute.receiver) if attribute.is_called else recipes.ANYTHING
    if asking.tested(at, written).is_exact:
        recipe = written
    elif not _is_decided_by_class(at, attribute, value, recipe):
        return None
    answer = asking.ask(at, "attribute", recipe, name, is_final=True)
    if answer.get("resolves"):
        return HELD
    if "message" not in answer or not (recipe.is_exact or answer["is_by_class"]):
        return None
    return _lacking(at, attribute, value, recipe, answer)


def _lacking(
    at: Frame, attribute: Attribute, value: Instance, recipe: Recipe, answer: asking.Answer
) -> Refuted | Unknown:
    name, is_replay = attribute.name, recipe.steps[0] == "after"
    if at.is_sceptical:
        found = exemption(at, value, name, attribute.is_called)
        # A library gives an object its data in the calls that were repeated; a method, at any time.
        if found and not (found is ADDED_BY_LIBRARY and is_replay and not attribute.is_called):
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
