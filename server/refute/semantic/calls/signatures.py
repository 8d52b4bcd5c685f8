"""Whether a call is possible."""

from __future__ import annotations

from dataclasses import replace

from refute.semantic.answers import HELD, Answer, Refusal, Unknown, reason
from refute.semantic.calls import compiled, construction, forwarding, refusals, wrappers
from refute.semantic.inference import (
    extensions,
    hierarchy,
    live_values,
    members,
    outside_stores,
    type_forms,
)
from refute.semantic.inference.arguments import (
    Arguments,
    bind,
    defining,
    like,
    parameters_of,
)
from refute.semantic.inference.classes import LiveClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    ANY,
    NONE,
    ClassObject,
    Form,
    Function,
    Instance,
    LiveFunction,
    Partial,
    Special,
    Type,
    Value,
    join,
    known,
)
from refute.syntax import terms as t
from refute.syntax.terms import DOUBLE_STAR, STAR

DECORATED = reason("decorated", "a decorator or a stub stands between the call and the function")
BEHIND_INTERFACE = reason("interface-method", "what stands behind the interface may take more")
LATE_DEFAULTS = reason("late-defaults", "its file gives functions their defaults afterwards")
WITH_PARTIAL = "This counts the arguments that were given to `partial`."


def judge(at: Frame, callees: Type, arguments: Arguments) -> Answer:
    """Refused only if all that the callee may be refuses."""
    if len(callees) == 1:
        return _answer(at, callees[0], arguments)
    if ANY in callees:
        return refusals.UNKNOWN_CALLEE
    return refusals.united([_answer(at, callee, arguments) for callee in callees])


def _answer(at: Frame, callee: Value, arguments: Arguments) -> Answer:
    found = _by_signature(at, callee, arguments)
    is_settled = found is HELD and not arguments.keywords and type(callee) is not ClassObject
    if is_settled or type(found) is Refusal:
        return found
    return extensions.accepts(at, callee, arguments) or found


def _by_signature(at: Frame, callee: Value, arguments: Arguments) -> Answer:
    if type(callee) is Function or type(callee) is LiveFunction:
        found = _of_function(at, callee, arguments)
        return BEHIND_INTERFACE if type(found) is Refusal and _is_interface(at, callee) else found
    if type(callee) is ClassObject:
        return construction.answer(at, callee, arguments, judge)
    if type(callee) is Instance:
        methods = members.member(at, callee, "__call__")
        if all(type(method) in (Function, LiveFunction) for method in methods):
            return judge(at, methods, arguments)
    if type(callee) is Form and callee.name in ("TypeVar", "ParamSpec", "cast") and not callee.args:
        homes = [live_values.module_member(at, each, callee.name) for each in type_forms.MODULES]
        return judge(at, known(join(homes)), arguments)
    if type(callee) is Partial:
        return _of_partial(at, callee, arguments)
    special = callee.accepts(at.model, arguments) if isinstance(callee, Special) else None
    return special or refusals.UNKNOWN_CALLEE


def _is_interface(at: Frame, method: Function | LiveFunction) -> bool:
    receiver = method.receiver
    if type(receiver) is not Instance:
        return False
    if type(method) is Function and _only_declares(at, method, receiver):
        return True
    if receiver.exact:
        return False
    is_special = type(method) is LiveFunction and method.name.endswith("item__")
    return is_special or (not receiver.is_self and outside_stores.is_abstract(at, receiver.cls))


def _only_declares(at: Frame, method: Function, receiver: Instance) -> bool:
    """Whether it has no code, under a base that is not known and may read its signature."""
    if hierarchy.is_complete(hierarchy.mro(at, receiver.cls)):
        return False
    frame = at.visit(method.scope)
    unit = frame.scope.unit
    if not unit.returns and t.Name("NotImplementedError") in unit.terms:
        return True
    return not (unit.sites or unit.stores) and frame.values(unit.returns) in ((), (NONE,))


def _of_partial(at: Frame, callee: Partial, arguments: Arguments) -> Answer:
    found = judge(at, callee.callees, callee.given.followed_by(arguments))
    if type(found) is not Refusal or found.keyword in arguments.keywords:
        return found
    return replace(found, mismatch=None, is_direct=False, evidence=(*found.evidence, WITH_PARTIAL))


def _of_function(at: Frame, callee: Function | LiveFunction, arguments: Arguments) -> Answer:
    hidden = int(callee.receiver is not None)
    passed = arguments.after((callee.receiver,)) if callee.receiver is not None else arguments
    if isinstance(callee, Function):
        if callee.is_loose or callee.scope.file.is_stub or callee.definition.is_overload:
            return DECORATED
        parameters = parameters_of(defining(at, callee), callee.definition)
    elif "code" in callee.entry:
        parameters = callee.entry["parameters"] or []
    else:
        stated = [like(function, callee) for function in live_values.declared(at, callee)]
        if callee.name == "__new__" or (callee.name == "__init__" and not _is_own(callee, stated)):
            # Stubs put a constructor's parameters on whichever method suits them.
            return compiled.NO_SIGNATURE
        if callee.name == "__init__" and construction.may_be_given_one(at, callee.receiver):
            return construction.UNSEEN_CONSTRUCTOR
        found = compiled.answer(at, callee, callee.entry["parameters"], stated, arguments)
        # A special method is described as Python calls it, and may take more.
        is_special = callee.name.startswith("__") and callee.name != "__init__"
        return compiled.NO_SIGNATURE if is_special and found is not HELD else found
    binding = bind(parameters, passed, hidden)
    if binding.refusal:
        is_short = binding.refusal.mismatch and binding.refusal.mismatch.missing
        file = callee.scope.file if isinstance(callee, Function) else None
        if is_short and file and outside_stores.sets_defaults(at, file):
            return LATE_DEFAULTS
        return refusals.described(at, binding.refusal, callee, parameters, hidden)
    if not parameters or parameters[-1][1] != DOUBLE_STAR:
        return HELD
    has_star = any(parameter[1] == STAR for parameter in parameters)
    if not binding.extra and not has_star and at.depth == 0:
        return HELD
    found = forwarding.answer(at, callee, binding, judge)
    if isinstance(callee, LiveFunction) and type(found) is not Refusal:
        found = wrappers.answer(at, callee, binding, judge, is_followed=found is HELD) or found
    return HELD if type(found) is Unknown and not binding.extra else found


def _is_own(method: LiveFunction, stated: list[Function]) -> bool:
    holder = method.holder
    if isinstance(holder, LiveClass) and holder.name.endswith(("Error", "Exception")):
        return True
    return all(
        f.scope.parent and f.scope.parent.cls and f.scope.parent.cls.live is holder for f in stated
    )
