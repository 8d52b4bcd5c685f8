"""Trials of the keywords that `**kwargs` or compiled code takes, and of the keys in their dicts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from refute.finding import Kind
from refute.semantic import mentions
from refute.semantic.answers import Refusal, Refuted, Unknown, Varies, Where
from refute.semantic.calls import construction, refusals, signatures
from refute.semantic.expressions import Attribute, Call, Display, Expression
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.values import UNKNOWN, ClassObject, Instance, LiveFunction
from refute.semantic.suggestions import ranking
from refute.semantic.trials import asking, attributes, library_calls, recipes, rejections
from refute.semantic.trials.library_calls import LibraryCall
from refute.semantic.trials.recipes import ANYTHING, Recipe

Path = tuple[str, ...]
# With stand-ins, the library must speak of its interface: the real data may have that key.
OF_INTERFACE = re.compile(
    r"keyword arg|kwarg|(?:unexpected|unknown|unrecogni[sz]ed|invalid|unsupported|incompatible)"
    r" (?:function )?(?:keyword|argument|option|propert)|unexpected attribute",
    re.IGNORECASE,
)
OF_CONSTRUCTOR = re.compile(r"field|option|parameter|attribute|propert|argument", re.IGNORECASE)
# These doubts are about the project's code, of which a trial knows nothing.
BEYOND_TRIALS = (refusals.SUBSTITUTED, construction.SUBCLASS_MAY_TAKE, signatures.BEHIND_INTERFACE)


def tried_keywords(call: Call) -> Iterator[Refuted | Unknown]:
    answers = call.answers
    if not call.term.keywords or any(type(a) is Refusal or a in BEYOND_TRIALS for a in answers):
        return
    is_doubted = any(type(each) is Unknown for each in answers)
    if is_doubted and (refuted := _by_tried_receiver(call)):
        yield refuted
        return
    nested = {name: each for name, each in call.keywords.items() if recipes.dict_entries(each)}
    target = library_calls.of(call) if is_doubted or nested else None
    if target is None:
        return
    if is_doubted:
        extra = {name: call.keyword(name) for name in call.keywords if name not in target.named}
        yield from _among(target, (), extra)
    for name, value in nested.items():
        yield from _inside(target, (name,), value)


def _by_tried_receiver(call: Call) -> Refuted | None:
    """The signature decides, once a trial has shown whose method it is."""
    at, method = call.model.frame, call.callee
    if not isinstance(method, Attribute) or method.receiver.receivers != UNKNOWN:
        return None
    recipe = asking.tested(at, recipes.of(method.receiver))
    maker = method.receiver.origin
    made = only(maker.callee.receivers) if isinstance(maker, Call) else None
    named = made.cls.live if type(made) is ClassObject else None
    value = attributes.tried_instance(at, recipe) if recipe.is_exact or named else None
    if value is None or not (recipe.is_exact or value.cls is named):
        return None
    answer = signatures.judge(at, at.member(value, method.name) or UNKNOWN, call.arguments)
    if type(answer) is not Refusal or answer.kind != Kind.KWARG:
        return None
    refuted = call.refuted(answer)
    evidence = (*refuted.evidence, attributes.gives(at, recipe, value))
    return replace(refuted, evidence=evidence, varies=Varies.ANYHOW)


def _inside(target: LibraryCall, path: Path, value: Expression) -> Iterator[Refuted | Unknown]:
    entries = recipes.dict_entries(value) or {}
    if isinstance(value, Display):
        places = {key.text or "": key.where for key, _ in value.entries}
    else:
        places = {key: value.keyword(key) for key in entries if isinstance(value, Call)}
    if entries and not _nonsense(target, path)[0].get("accepted"):
        yield from _among(target, path, {k: w for k, w in places.items() if k.isidentifier()})
        for key, inner in entries.items():
            yield from _inside(target, (*path, key), inner)


def _among(target: LibraryCall, path: Path, keys: dict[str, Where]) -> Iterator[Refuted | Unknown]:
    """From cheap to dear: a trial for the callee, one for each key, and one for this very call."""
    nonsense, is_close = _nonsense(target, path) if keys else ({}, False)
    for key, where in keys.items():
        if "message" in nonsense:
            is_suspect = "message" in _general(target, (*path, key), is_close)
        else:
            is_suspect = asking.is_open(nonsense) and _fails_as_written(target)
        if is_suspect and (found := _at_this_call(target, (*path, key), where)):
            yield found


def _fails_as_written(target: LibraryCall) -> bool:
    recipe = target.replayed
    return recipe.is_exact and not asking.ask(target.at, "succeeds", recipe).get("accepted", True)


def _nonsense(target: LibraryCall, path: Path) -> tuple[asking.Answer, bool]:
    """What becomes of any key there, and whether it took a close call to tell."""
    found = _general(target, (*path, asking.NONSENSE), False)
    if not asking.is_open(found):
        return found, False
    return _general(target, (*path, asking.NONSENSE), True), True


def _general(target: LibraryCall, path: Path, is_close: bool) -> asking.Answer:
    value: Recipe = ANYTHING
    for key in reversed(path[1:]):
        value = recipes.of_dict({key: value})
    recipe = target.general(path[0], value, is_close)
    return asking.ask(target.at, "keyword", recipe, path) if recipe.module else {}


def _at_this_call(target: LibraryCall, path: Path, where: Where) -> Refuted | Unknown | None:
    """A replay settles what stand-ins leave open, but any call before this one may fail in it."""
    found = _by_recipe(target, target.written, path, where)
    if type(found) is Refuted or target.replayed is target.written:
        return found
    return _by_recipe(target, target.replayed, path, where) or found


def _by_recipe(
    target: LibraryCall, recipe: Recipe, path: Path, where: Where
) -> Refuted | Unknown | None:
    at, call, key = target.at, target.call, path[-1]
    answer = asking.ask(at, "keyword", recipe, path, is_final=True)
    if "message" not in answer:
        return None
    callee, message = only(call.callee.receivers), answer["message"]
    heading = re.sub(rf"\b{key}\b", "", message.strip().partition("\n")[0])
    is_constructor = type(callee) is ClassObject
    is_plain = OF_INTERFACE.search(heading) or (is_constructor and OF_CONSTRUCTOR.search(heading))
    if not is_plain and (len(path) > 1 or not recipe.is_exact):
        return asking.MAY_BE_DATA
    if not recipe.is_exact and _subclass_has(target, key):
        return asking.MAY_BE_DATA
    is_pythons = answer["errors"][0] == "TypeError" and "keyword argument" in heading
    uses = rf"""\b{key} *=|["']{key}["'] *:|\.{key}\b|^[^"']*$"""
    if excuse := rejections.excuse(at, recipe, path, key, answer, "" if is_pythons else uses):
        return excuse
    # A decorator may register a function under its own name.
    decorated = rf"@.*\s+(?:async )?def {key}\("
    if at.is_sceptical and not is_pythons and mentions.matches(at, recipe.package, decorated):
        return asking.MAY_BE_REGISTERED
    if at.is_sceptical and not (is_pythons or recipe.is_exact) and _is_field(at, key):
        return asking.MAY_BE_DATA
    accepted = [*(() if path[1:] else target.named), *answer["passing"]]
    free = [each for each in accepted if each != key and (path[1:] or each not in call.keywords)]
    problem = f"key `{key}` in `{'.'.join(path[:-1])}`" if path[1:] else f"keyword `{key}`"
    control = f"Without `{key}`, that error does not come."
    refuted = target.refuted(
        where, f"takes no {problem}", asking.evidence(recipe, answer, control), answer
    )
    refusal, said = (
        Refusal(Kind.KWARG, problem, key, callee=refuted.owner),
        asking.library_says(answer),
    )
    suggest = partial(
        ranking.for_keyword, at, refuted.about, refusal, free, said, answer["passing"]
    )
    return replace(refuted, suggest=suggest, name=key)


def _subclass_has(target: LibraryCall, key: str) -> bool:
    """Whether the receiver may be of a subclass with such a member, or a setter for one."""
    receiver = target.callee.receiver if type(target.callee) is LiveFunction else None
    if type(receiver) is not Instance or receiver.exact:
        return False
    below = target.at.env.survey(receiver.cls.package).subclasses(receiver.cls.name)
    return any(each.has(key) or each.has(f"set_{key}") for each in below)


def _is_field(at: Frame, name: str) -> bool:
    """Whether one of the project's classes, which a library may be given, declares the name."""
    scopes = (scope for file in at.file.world.mentioning(at, name) for scope in file.scope.walk())
    units = (at.visit(scope).scope.unit for scope in scopes if scope.is_class)
    return any(name in unit.bound or name in unit.fields for unit in units)
