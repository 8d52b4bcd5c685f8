"""Up to three real names for a false one, best first. Nothing is better than nonsense."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from refute.finding import Suggestion
from refute.semantic import labels, surveys
from refute.semantic.answers import HELD, Refusal
from refute.semantic.attributes import listing, presence
from refute.semantic.inference import hierarchy, live_values, modules, namespaces
from refute.semantic.inference.classes import LiveClass
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import ClassObject, Instance, Module, Type, Value
from refute.semantic.suggestions import advice, habits, renamed
from refute.semantic.suggestions.spelling import by_meaning, is_respelling, nearest, sharing_a_stem
from refute.syntax import terms as t
from refute.syntax.modules import submodule_names
from refute.syntax.word_roles import Role

MOST = 3
MOST_HOMES = 8
RENAMED, NAMED_BY_LIBRARY, BY_HABIT, SAME_NAME_ELSEWHERE = 1.2, 1.1, 0.96, 0.93
ONLY_ONE_MISSING = 0.9
CONVINCING = 0.8
BY_DOCSTRING, BY_MEANING, BY_STEM = 0.6, 0.54, 0.5
Scored = tuple[float, Suggestion]


def for_keyword(
    at: Frame,
    callees: Type,
    refusal: Refusal,
    accepted: Sequence[str],
    message: str = "",
    passing: Sequence[str] = (),
) -> tuple[Suggestion, ...]:
    """`message` and `passing` are of a trial: the error, and like keywords that got through."""
    keyword, callee = refusal.keyword, refusal.callee
    if not keyword:
        return ()
    owners = [callee, refusal.taker, *(labels.top_package(at, each) for each in callees)]
    public = [name for name in accepted if name[0] != "_"]
    ranked = [(BY_HABIT, name) for name in habits.usual(habits.KEYWORDS, owners, keyword)]
    ranked += nearest(keyword, public)
    ranked += [(NAMED_BY_LIBRARY, name) for name in advice.in_message(message)]
    ranked += [(ONLY_ONE_MISSING, name) for name in refusal.needed if len(refusal.needed) == 1]
    last = keyword.rpartition("_")[2]
    ranked += [(CONVINCING, name) for name in passing if name.endswith(f"_{last}")]
    parts: list[str] = []
    for each in callees[:1]:
        ranked += [(BY_HABIT, name) for name in advice.in_source(at, each, keyword)]
        ranked += [(BY_DOCSTRING, name) for name in advice.in_docstring(at, each, keyword)]
        is_open = max((n for n, name in ranked if name in accepted), default=0) < CONVINCING
        if is_open and at.env.installed.has(labels.top_package(at, each)):
            docs, parts = advice.of_parameters(at, each, keyword)
            docs = {name: docs.get(name, "") for name in public}
            ranked += [(BY_MEANING, name) for name in by_meaning(keyword, docs)]
    ranked += [(BY_STEM, name) for name in sharing_a_stem(keyword, public)]
    ranked = [(score, name) for score, name in ranked if name in (*accepted, *refusal.needed)]
    opposite = habits.usual(habits.OPPOSITE_KEYWORDS, owners, keyword)
    found = [(score, Suggestion(name)) for score, name in ranked if name not in opposite]
    found += [(BY_HABIT, Suggestion(name, is_hint=True)) for name in opposite if name in accepted]
    found += [(CONVINCING, Suggestion(name, is_hint=True)) for name in parts if name in accepted]
    if (successor := renamed.successors(keyword).get(callee)) in accepted and successor:
        found.append((RENAMED, Suggestion(successor, is_sure=True)))
    return _best(found, keyword, any_case=True)


def among(name: str, real: Iterable[str]) -> tuple[Suggestion, ...]:
    return _best([(score, Suggestion(each)) for score, each in nearest(name, real)], name)


def for_attribute(
    at: Frame, owners: Type, name: str, message: str, served: Iterable[str] = ()
) -> tuple[Suggestion, ...]:
    owner = owners[0]
    is_own = type(owner) in (Instance, ClassObject) and getattr(owner, "is_self", False)
    private = is_own or name[0] == "_"
    real = {each for value in owners for each in listing.names(at, value, private)}.union(served)
    shown = [n for n in real if n[:1] != "_" or (n[:2] != "__" and private)]
    if type(owner) is Module and owner.is_live:
        shown = list(set(shown) - _merely_imported(at, owner))
    # Some underscores are part of a public name, as in a named tuple's `_asdict`.
    is_tuple = "_fields" in real and f"_{name}" in real
    ranked = [(1.0, f"_{name}")] if is_tuple else nearest(name, shown)
    ranked += [(NAMED_BY_LIBRARY, n) for n in advice.in_message(message) if n in real]
    ranked += [(BY_HABIT, n) for n in advice.in_source(at, owner, name) if n in shown]
    usual = habits.usual(
        habits.ATTRIBUTES, (n for each in owners for n in _lineage(at, each)), name
    )
    ranked += [(BY_HABIT, each) for each in usual if each in real]
    is_open = max(ranked, default=(0, ""))[0] < CONVINCING
    if is_open and at.env.installed.has(labels.top_package(at, owner)):
        docs = {each: _doc(at, owner, each) for each in sorted(shown)}
        ranked += [(BY_MEANING, each) for each in by_meaning(name, docs)]
    found = [(score, Suggestion(each, doc=_doc(at, owner, each))) for score, each in ranked]
    # `datetime.timedelta` is not in the class that `from datetime import datetime` gives.
    beside = [f"{labels.top_package(at, owner)}.{name}"] * (type(owner) is ClassObject)
    moved = list(_moved(at, owner, [each for each in usual if "." in each] + beside))
    # Where a function has taken a method's place, a method of a like name means something else.
    found = moved if moved and type(owner) is not Module else found + moved
    found += _successors(at, owners, name, real)
    if type(owner) is Module:
        found += [(SAME_NAME_ELSEWHERE, each) for each in _exporters(at, owner, name)]
    return _best(found, name, any_case=bool(labels.top_package(at, owner)))


def _successors(at: Frame, owners: Type, name: str, real: set[str]) -> Iterator[Scored]:
    by_owner = renamed.successors(name)
    found = {
        next((by_owner[each] for each in _lineage(at, owner) if each in by_owner), "")
        for owner in (owners if by_owner else ())
    }
    module, _, successor = (found.pop() if len(found) == 1 else "").rpartition(".")
    if module and (offer := _offer(at, module, successor)):
        yield RENAMED, replace(offer, is_sure=True)
    elif not module and successor in real:
        yield RENAMED, Suggestion(successor, doc=_doc(at, owners[0], successor), is_sure=True)


def _lineage(at: Frame, owner: Value) -> list[str]:
    """The labels of a library's module, or of the library classes that an object is of."""
    if type(owner) is Instance or type(owner) is ClassObject:
        return [labels.label(at, Instance(c)) for c in hierarchy.mro(at, owner.cls) if c.package]
    return [owner.name] if type(owner) is Module and owner.is_live else []


def for_submodule(
    at: Frame, parent: Module, name: str, wanted: list[str], message: str
) -> tuple[Suggestion, ...]:
    """A sibling module, or else the module that has what is imported from this one."""
    folders = at.env.oracle.module(parent.name).get("folders", []) if parent.is_live else []
    real = submodule_names(parent.folders, at.file.world.listing(at))
    real = [n for n in real + submodule_names(folders, at.env.listing) if n[0] != "_"]
    ranked = nearest(name, real)
    usual = habits.usual(habits.ATTRIBUTES, _lineage(at, parent), name)
    ranked += [(BY_HABIT, n) for n in (*usual, *advice.in_source(at, parent, name)) if n in real]
    said = advice.modules_in(message, parent.name)
    ranked += [(NAMED_BY_LIBRARY, n) for n in said if n in real and n != name]
    found = [(score, Suggestion(each)) for score, each in ranked]
    for first in wanted[:1]:
        is_in_parent = presence.presence(at, parent, first) is HELD
        homes = [Suggestion(first, parent.name, is_sure=parent.is_live)] * is_in_parent
        homes += [each for each in _exporters(at, parent, first) if each.module]
        for home in (each for each in homes if each.module != f"{parent.name}.{name}"):
            above, _, last = home.module.rpartition(".")
            sibling = Suggestion(last, is_sure=home.is_sure)
            found.append((NAMED_BY_LIBRARY, sibling if above == parent.name else home))
    return _best(found, name)


def _best(found: list[Scored], false: str, any_case: bool = False) -> tuple[Suggestion, ...]:
    """Only the first can be sure, and only if no other has as good a claim."""
    ranked = sorted(found, key=lambda pair: -pair[0])
    good: dict[str, Suggestion] = {}
    for score, offer in ranked:
        if score >= min(ranked[0][0], 1) - 0.25:
            is_sure = offer.is_sure or (
                not offer.module and is_respelling(false, offer.name, any_case)
            )
            good.setdefault(str(offer), replace(offer, is_sure=is_sure))
    claims = [each for each in good.values() if each.is_sure]
    is_clear = len(claims) == 1 or (bool(ranked) and ranked[0][0] == RENAMED)
    offers = enumerate(list(good.values())[:MOST])
    return tuple(replace(each, is_sure=each.is_sure and is_clear and not n) for n, each in offers)


def _merely_imported(at: Frame, module: Module) -> set[str]:
    table, top = at.env.oracle.module(module.name), module.name.partition(".")[0]
    foreign = {
        name
        for name, entry in table.get("members", {}).items()
        if (entry["kind"] == "module" and not entry["name"].startswith(top))
        or (entry["kind"] == "class" and entry["path"][0] in ("typing", "collections.abc"))
    }
    return foreign.difference(table.get("all") or ())


def _doc(at: Frame, owner: Value, name: str) -> str:
    if type(owner) is Module and owner.is_live:
        entry = at.env.oracle.module(owner.name).get("members", {}).get(name)
        return entry.get("doc", "") if entry else ""
    if type(owner) is Instance or type(owner) is ClassObject:
        holder = namespaces.holder_of(at, hierarchy.mro(at, owner.cls), name)
        return holder.table["members"][name].get("doc", "") if type(holder) is LiveClass else ""
    return ""


def _moved(at: Frame, owner: Value, places: list[str]) -> Iterator[Scored]:
    """A function elsewhere that does the job; for an object, only one of its own package."""
    for module, _, name in (place.rpartition(".") for place in places):
        is_apt = type(owner) is Module or module == labels.top_package(at, owner)
        if is_apt and labels.top_package(at, owner) and (offer := _offer(at, module, name)):
            yield BY_HABIT, replace(offer, is_hint=type(owner) is not Module)


def _offer(at: Frame, module: str, name: str) -> Suggestion | None:
    if not at.env.location(module.removesuffix(".path")):
        return None
    entry = live_values.entry_of(at, module, name)
    is_there = entry is not None and entry["kind"] not in ("absent", "unknown")
    return Suggestion(name, module, entry.get("doc", "")) if entry and is_there else None


def _defines(file: File, name: str) -> bool:
    unit = file.scope.unit
    return name in unit.final and type(unit.terms[unit.final[name]]) is not t.Imported


def own_definers(at: Frame, name: str) -> list[Suggestion]:
    """The project's other modules that define `name`."""
    files = at.file.world.mentioning(at, name, Role.BARE)
    homes = [file for file in files if file is not at.file and _defines(file, name)]
    return [
        Suggestion(name, file.module, is_sure=_is_definition_in_package(file, name))
        for file in homes
        if all(map(str.isidentifier, file.module.split(".")))
    ]


def _is_definition_in_package(file: File, name: str) -> bool:
    """A variable of the same name is often another thing, and importing a script runs it."""
    unit = file.scope.unit
    is_defined = any(body.definition == unit.final[name] for body in unit.bodies)
    return is_defined and ("." in file.module or file.is_package)


def _exporters(at: Frame, owner: Module, name: str) -> list[Suggestion]:
    """The modules that really have `name`."""
    if not owner.is_live:
        return [each for each in own_definers(at, name) if each.module != owner.name]
    top, _, _ = owner.name.partition(".")
    last = owner.name.rpartition(".")[2]
    for twin in modules.member(at, owner, last) if last in listing.names(at, owner) else ():
        # `datetime.now` is `datetime.datetime.now`.
        if type(twin) is ClassObject and presence.presence(at, twin, name) is HELD:
            return [Suggestion(f"{last}.{name}", doc=_doc(at, twin, name), is_sure=True)]
    if owner.name == "os" and (offer := _offer(at, "os.path", name)):
        return [replace(offer, name=f"path.{name}", module="", is_sure=True)]
    family = at.env.installed.family(top) if at.env.installed.has(top) else []
    for survey in chain(surveys.imported_surveys(at, top), map(at.env.survey, family)):
        defining = survey.exporters.get(name, [])
        if not at.env.installed.has(top) and survey is at.env.survey(top) and defining:
            below = submodule_names(at.env.oracle.module(top).get("folders", []), at.env.listing)
            is_telling = len(defining) <= 2 and name != name.lower()
            defining = [m for m in defining if is_telling or m.startswith(f"{top}.")]
            defining = [f"{top}.{each}" for each in below[:3]] + defining
        parts = [module.split(".") for module in defining[:MOST_HOMES]]
        homes = [".".join(each[:n]) for each in parts for n in range(1, len(each) + 1)]
        public = [home for home in dict.fromkeys(homes) if "._" not in f".{home}"]
        public.sort(key=lambda home: (not home.startswith(top), home.count(".")))
        offers = filter(None, (_offer(at, home, name) for home in public))
        if offer := next(offers, None):
            # Namesakes, as `scipy.linalg.norm` and `scipy.stats.norm`, differ in docs.
            is_inside = offer.module.partition(".")[0] == top
            inside = (each for each in offers if each.module.partition(".")[0] == top)
            return [replace(offer, is_sure=is_inside and all(o.doc == offer.doc for o in inside))]
    return []
