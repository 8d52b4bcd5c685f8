"""Whether a function that a test patches in can take the calls that are going to reach it."""

import os
import re
from collections.abc import Iterator
from inspect import Parameter as Kinds
from typing import NamedTuple

from refute.libraries._mocks import mock_of
from refute.libraries._patches import Patch, patch_of
from refute.semantic import (
    ANY,
    HELD,
    NO_LITERAL,
    Answer,
    Attribute,
    AttributeStore,
    Call,
    ClassObject,
    Definition,
    Display,
    Expression,
    Function,
    FunctionDefinition,
    Instance,
    Lambda,
    Model,
    Module,
    Operation,
    Refusal,
    Refuted,
    Subscript,
    Type,
    Value,
    Varies,
    Verdict,
    Where,
    only,
    reason,
)

NOT_REACHED = reason("stand-in-not-reached", "no call was found that surely reaches the stand-in")
MOST_FUNCTIONS = 100
ASSERTS_A_CALL = re.compile(r"assert_(?:called|awaited|any_)")
FILLING = ("append", "add", "extend", "update")


class StandIn(NamedTuple):
    patch: Patch
    given: Expression
    is_direct: bool
    """It takes the real thing's place itself, and is not the `side_effect` of a mock."""


def of_definition(function: FunctionDefinition, model: Model) -> Iterator[Verdict]:
    holder = function.parent
    if holder and (isinstance(holder, FunctionDefinition) or holder == model.module):
        for each in model.remembered(_stand_ins, holder, []):
            if each.given.name == function.name and model.defined_by(each.given) == function:
                verdict = _judged(each, function.where, model)
                yield verdict
                if isinstance(verdict, Refuted):
                    return


def of_patch(patch: Patch, model: Model) -> Iterator[Verdict]:
    """For a stand-in that has no `def` in this file."""
    for each in _given_to(patch):
        definition = model.defined_by(each.given)
        if definition is None or definition.path != model.module.path:
            yield _judged(each, each.given.where, model)


def _given_to(patch: Patch) -> list[StandIn]:
    if len(patch.names) != 1 or patch.form == "multiple":
        return []
    found = [(patch.option("new"), True), (patch.call.keywords.get("side_effect"), False)]
    if isinstance(new := found[0][0], Call) and mock_of(new):
        found = [(new.keywords.get("side_effect"), False)]
    return [StandIn(patch, given, is_direct) for given, is_direct in found if given]


def _stand_ins(holder: Definition) -> list[StandIn]:
    found = []
    for inner in holder.walk():
        for patch in filter(None, map(patch_of, inner.calls)):
            found += _given_to(patch)
        for store in inner.sites(AttributeStore):
            mock = mock_of(store.receiver) if store.name == "side_effect" else None
            if mock and not mock.path and (made := patch_of(mock.made)) and len(made.names) == 1:
                found.append(StandIn(made, store.value, False))
    return found


def _judged(stand_in: StandIn, where: Where, model: Model) -> Verdict:
    patch = stand_in.patch
    test = _user(stand_in.given.model.here, patch)
    if not _may_refuse(stand_in, test, model):
        return HELD
    owners = patch.owners(model)

    def answers(through_branches: bool) -> Iterator[tuple[Call, Answer | None]]:
        for call in _calls_from(test, through_branches, model):
            if call.name == patch.names[0] and _reaches(call, patch, owners):
                yield call, _answer(stand_in, call, owners, model)

    # A test may put in a stand-in for a branch that it means to stay out of.
    call, refusal = next(answers(_is_counted_on(stand_in, test)), (None, None))
    if call is None:
        return NOT_REACHED
    if not isinstance(refusal, Refusal):
        return HELD
    if not all(isinstance(answer, Refusal) for _, answer in answers(through_branches=True)):
        return HELD
    caller = call.model.here
    place = f"`{caller.name}` in `{os.path.relpath(caller.path, model.root)}`"
    return Refuted(
        where,
        f"the stand-in for `{patch.names[0]}` {refusal.problem}",
        (f"The call in {place} cannot work with it.",),
        raises=("TypeError",),
        varies=Varies.NEVER,
    )


def _is_counted_on(stand_in: StandIn, test: Definition) -> bool:
    """Whether the test also fails if the stand-in is never called."""
    for read in test.sites(Attribute):
        mock = mock_of(read.receiver) if ASSERTS_A_CALL.match(read.name) else None
        if mock and not mock.path and mock.made.ref == stand_in.patch.call.ref:
            return True
    function = test.model.defined_by(stand_in.given)
    if function is None or function.parent != test:
        return False
    others = [each for each in test.walk() if each != function]
    records = _filled_by(function).difference(*map(_filled_by, others))
    return any(each.name in records for each in _taken_for_filled(test))


def _filled_by(function: Definition) -> set[str]:
    """The names of the containers that it puts something into."""
    names = {each.receiver.name for each in function.sites(Attribute) if each.name in FILLING}
    return names | {each.receiver.name for each in function.sites(Subscript) if each.is_stored}


def _taken_for_filled(test: Definition) -> Iterator[Expression]:
    """The containers that start empty, and that it indexes or compares with something fuller."""
    found = [each.receiver for each in test.sites(Subscript)]
    for each in test.expressions:
        if isinstance(each, Operation) and each.method == "eq":
            left, right = each.left, each.right
            if isinstance(left, Call) and left.name == "len":
                found += left.positional if right.literal not in (0, NO_LITERAL) else []
            elif isinstance(right, Display) and right.items:
                found.append(left)
    return (each for each in found if isinstance(each.origin, Display) and not each.origin.items)


def _may_refuse(stand_in: StandIn, test: Definition, model: Model) -> bool:
    """A function that only raises may be there to show that it is never called."""
    written, function = stand_in.given.origin, only(stand_in.given.values)
    source = model.definition(function) if type(function) is Function else None
    if isinstance(written, Lambda):
        kinds = {kind for _, kind, _ in written.parameters}
    elif isinstance(source, FunctionDefinition) and (
        source.results or _is_counted_on(stand_in, test)
    ):
        kinds = {each.kind for each in source.parameters}
    else:
        return False
    return not {Kinds.VAR_POSITIONAL, Kinds.VAR_KEYWORD} <= kinds


def _user(holder: Definition, patch: Patch) -> Definition:
    """The function that runs while the patch is in force."""
    decorated = [c for c in holder.children if patch.call.ref in (d.ref for d in c.decorators)]
    return decorated[0] if decorated and holder == patch.call.model.here else holder


def _reaches(call: Call, patch: Patch, owners: Type) -> bool:
    callee = call.callee
    if isinstance(callee, Attribute):
        receivers = callee.receiver.receivers
        return any(_is_owner(each, owner, call.model) for each in receivers for owner in owners)
    module = call.model.module
    is_global = any(type(m) is Module and m.file and m.file.path == module.path for m in owners)
    return is_global and patch.names[0] not in call.model.here.bindings


def _is_owner(receiver: Value, owner: Value, model: Model) -> bool:
    if isinstance(receiver, Instance | ClassObject) and isinstance(owner, Instance | ClassObject):
        is_alike = type(owner) is ClassObject or type(receiver) is Instance
        return is_alike and owner.cls in model.mro(receiver.cls)
    return type(receiver) is Module and type(owner) is Module and receiver.name == owner.name


def _answer(stand_in: StandIn, call: Call, owners: Type, model: Model) -> Answer | None:
    arguments, callee, written = call.arguments, call.callee, stand_in.given.origin
    function = stand_in.given.values[0]
    if isinstance(callee, Attribute) and any(type(each) is ClassObject for each in owners):
        receivers = callee.receiver.receivers
        autospec = stand_in.patch.option("autospec")
        if autospec and any(
            getattr(m, "binds", "") != "instance" for m in stand_in.patch.replaced(model)
        ):
            return None
        is_bound = autospec or (stand_in.is_direct and getattr(function, "receiver", None) is None)
        binds = function.binds if is_bound and type(function) is Function else "instance"
        if binds != "instance":  # it is wrapped in `classmethod` or `staticmethod`
            arguments = arguments.after((ANY,)) if binds else arguments
        elif is_bound and all(type(each) is Instance for each in receivers):
            arguments = arguments.after(receivers)
        elif is_bound and not all(type(each) is ClassObject for each in receivers):
            return None
    if isinstance(written, Lambda):
        return model.refusal(ANY, written.parameters, arguments)
    return model.accepts((function,), arguments)


def _calls_from(test: Definition, through_branches: bool, model: Model) -> Iterator[Call]:
    """Its own, and those of the project's functions that it may call, the nearest first."""
    reached = [test]
    for holder in reached:
        calls = [c for c in model.remembered(_calls, holder, []) if through_branches or not c[1]]
        yield from (call for call, _ in calls)
        if len(reached) < MOST_FUNCTIONS:
            inner = [_run_by(each, model) for call, _ in calls for each in call.callee.receivers]
            own = [d for d in (*inner, *holder.children) if d and not d.model.in_library]
            reached += [each for each in dict.fromkeys(own) if each not in reached]


def _calls(holder: Definition) -> list[tuple[Call, bool]]:
    return [(call, call.is_in_branch) for call in holder.calls]


def _run_by(callee: Value, model: Model) -> Definition | None:
    source = model.definition(callee) if type(callee) in (Function, ClassObject) else None
    return source.child("__init__") if source and type(callee) is ClassObject else source
