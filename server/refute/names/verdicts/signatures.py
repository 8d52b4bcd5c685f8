"""Whether a call is possible. The answer is a refusal, True, or False where it cannot be told."""

from __future__ import annotations

from dataclasses import replace

from refute.finding import Kind
from refute.names import libraries
from refute.names.inference import calls, forms, live, members, outside
from refute.names.inference.arguments import (
    Arguments,
    Binding,
    Parameters,
    Refusal,
    bind,
    parameters_of,
    shown,
    written,
)
from refute.names.inference.classes import LiveClass
from refute.names.inference.frames import Frame
from refute.names.inference.values import (
    ANY,
    ClassObject,
    Form,
    Function,
    Instance,
    LiveFunction,
    Special,
    Type,
    Value,
    join,
    known,
)
from refute.names.verdicts import construction, guards, indirect, labels
from refute.syntax import terms as t
from refute.syntax.summary import OTHER_ERROR, CallSite
from refute.syntax.terms import DOUBLE_STAR, EITHER, KEYWORD_ONLY, POSITIONAL_ONLY, STAR

Answer = Refusal | bool
DEEPEST_FORWARDING = 9
BY_OWN_CHECK = "It raises an error for any keyword that it does not take out itself."
BY_VALIDATION = "pydantic raises a ValidationError for it."
BY_TYPESHED = "It is written in C and states no signature. Every overload in typeshed refuses this."


def judge(at: Frame, callees: Type, arguments: Arguments) -> Answer:
    """Refused only if all that the callee may be refuses."""
    if not callees or ANY in callees:
        return False
    return united([answer(at, callee, arguments) for callee in callees])


def united(answers: list[Answer]) -> Answer:
    refusals = [each for each in answers if isinstance(each, Refusal)]
    if len(refusals) < len(answers) or not answers:
        return False not in answers and bool(answers)
    is_agreed = len({(each.kind, each.keyword) for each in refusals}) == 1
    return refusals[0] if is_agreed else False


def errors_of(refusal: Refusal) -> list[str]:
    """What the call may raise. A callee that checks its own keywords may raise anything."""
    checks_them = BY_OWN_CHECK in refusal.evidence or BY_VALIDATION in refusal.evidence
    return ["TypeError", OTHER_ERROR] if checks_them else ["TypeError"]


def answer(at: Frame, callee: Value, arguments: Arguments) -> Answer:
    found = plain_answer(at, callee, arguments)
    is_class = type(callee) is ClassObject
    if isinstance(found, Refusal) or (found and not arguments.keywords and not is_class):
        return found
    return libraries.refusal(at, callee, arguments) or found


def plain_answer(at: Frame, callee: Value, arguments: Arguments) -> Answer:
    if type(callee) is Function or type(callee) is LiveFunction:
        found = _of_function(at, callee, arguments)
        receiver = callee.receiver
        # What stands behind an interface may take more than the interface does.
        if isinstance(found, Refusal) and type(receiver) is Instance and not receiver.exact:
            is_special = type(callee) is LiveFunction and callee.name.endswith("item__")
            is_open = is_special or (not receiver.is_self and outside.is_abstract(at, receiver.cls))
            return not is_open and found
        return found
    if type(callee) is ClassObject:
        return construction.answer(at, callee, arguments)
    if type(callee) is Instance:
        methods = members.member(at, callee, "__call__")
        is_plain = all(type(method) in (Function, LiveFunction) for method in methods)
        return is_plain and judge(at, methods, arguments)
    if type(callee) is Form and callee.name in ("TypeVar", "ParamSpec", "cast") and not callee.args:
        homes = [live.module_member(at, module, callee.name) for module in forms.MODULES]
        return judge(at, known(join(homes)), arguments)
    return callee.refusal(at, arguments) if isinstance(callee, Special) else False


def _of_function(at: Frame, callee: Function | LiveFunction, arguments: Arguments) -> Answer:
    hidden = int(callee.receiver is not None)
    passed = arguments.after((callee.receiver,)) if callee.receiver is not None else arguments
    if isinstance(callee, Function):
        if callee.is_loose or callee.scope.file.is_stub or callee.definition.is_overload:
            return False
        parameters = parameters_of(calls.defining(at, callee), callee.definition)
    elif "code" in callee.entry:
        parameters = callee.entry["parameters"] or []
    else:
        stated = [calls.like(function, callee) for function in live.declared(at, callee)]
        if callee.name == "__new__" or (callee.name == "__init__" and not _is_own(callee, stated)):
            return False  # stubs put a constructor's parameters on whichever method suits them
        found = compiled(at, callee, callee.entry["parameters"], stated, arguments)
        # A special method is described as Python calls it, and may take more.
        is_special = callee.name.startswith("__") and callee.name != "__init__"
        return found is True if is_special else found
    binding = bind(parameters, passed, hidden)
    if binding.refusal:
        is_short = binding.refusal.mismatch and binding.refusal.mismatch.missing
        file = callee.scope.file if isinstance(callee, Function) else None
        if is_short and file and outside.sets_defaults(at, file):
            return False
        return described(at, binding.refusal, callee, parameters, hidden)
    if not parameters or parameters[-1][1] != DOUBLE_STAR:
        return True
    has_star = any(parameter[1] == STAR for parameter in parameters)
    if not binding.extra and not has_star and at.depth == 0:
        return True
    found = _forwarded(at, callee, binding)
    if not isinstance(found, Refusal) and isinstance(callee, LiveFunction):
        found = indirect.answer(at, callee, binding, is_followed=found) or found
    return found or not binding.extra


def _is_own(method: LiveFunction, stated: list[Function]) -> bool:
    holder = method.holder
    if isinstance(holder, LiveClass) and holder.name.endswith(("Error", "Exception")):
        return True
    return all(
        f.scope.parent and f.scope.parent.cls and f.scope.parent.cls.live is holder for f in stated
    )


def described(
    at: Frame, refusal: Refusal, callee: Value, parameters: Parameters, hidden: int = 0
) -> Refusal:
    refusal.callee, refusal.package = labels.label(at, callee), labels.package(at, callee)
    refusal.signature = shown(refusal.callee.rpartition(".")[2], parameters, hidden)
    return refusal


def compiled(
    at: Frame, callee: Value, own: Parameters | None, stated: list[Function], arguments: Arguments
) -> Answer:
    """A callable written in C. Its stub must agree with what it says of itself."""
    receiver = callee.receiver if type(callee) is LiveFunction else None
    hidden = int(receiver is not None)
    is_vague = own is None or {STAR, DOUBLE_STAR} <= {kind for _, kind, _ in own}
    refusal = None
    if own is not None and not is_vague:
        refusal = bind(own, arguments.after((ANY,)) if hidden else arguments, hidden).refusal
        if refusal is None:
            return True
    by_stub = [found for function in stated for found in _overloads(at, function, arguments)]
    if any(each[0] is None for each in by_stub):
        return refusal is None
    if own is not None and refusal:
        # A library writes such a signature by hand, and may mark as keyword-only what is not.
        is_library = at.env.installed.has(labels.top_package(at, callee))
        if is_library and refusal.mismatch and refusal.mismatch.keyword_only:
            return False
        return described(at, refusal, callee, own, hidden)
    typeshed = at.env.installed.typeshed
    if not by_stub or not all(each.scope.file.path.startswith(typeshed) for each in stated):
        return False
    refused = [(found, parameters, skip) for found, parameters, skip in by_stub if found]
    # The overload that comes nearest: one that takes the keywords, and most arguments.
    refusal, parameters, hidden = max(refused, key=lambda r: (r[0].kind == Kind.ARITY, len(r[1])))
    doc = callee.entry["doc"] if type(callee) is LiveFunction else ""
    if refusal.mismatch and refusal.mismatch.missing and arguments.positional and "[" in doc:
        return False  # its own first line shows optional arguments, which a stub may insist on
    refusal.evidence = (BY_TYPESHED,)
    return described(at, refusal, callee, parameters, hidden)


def _overloads(
    at: Frame, function: Function, arguments: Arguments
) -> list[tuple[Refusal | None, Parameters, int]]:
    outer, hidden = calls.defining(at, function), int(function.receiver is not None)
    passed = arguments.after((ANY,)) if hidden else arguments
    lists = [parameters_of(outer, each) for each in calls.overloads(outer, function.definition)]
    if hidden:
        lists = list(map(_with_unnamed_receiver, lists))
    return [(bind(parameters, passed, hidden).refusal, parameters, hidden) for parameters in lists]


def _with_unnamed_receiver(parameters: Parameters) -> Parameters:
    """In C the receiver has no name that a keyword could clash with."""
    if not parameters or parameters[0][1] != EITHER:
        return parameters
    return [(parameters[0][0], POSITIONAL_ONLY, None), *parameters[1:]]


def _forwarded(at: Frame, callee: Function | LiveFunction, binding: Binding) -> Answer:
    """Follows `**kwargs` to the function that finally gets them."""
    scope = callee.scope if isinstance(callee, Function) else live.code_of(at, callee.entry)
    forwarding = at.visit(scope).scope.unit.forwarding if scope else None
    if scope is None or forwarding is None or at.depth >= DEEPEST_FORWARDING:
        return False
    inner = at.enter(scope, callee.closure if isinstance(callee, Function) else None, binding)
    inner.closure = live.closure_of(at, callee.entry) if isinstance(callee, LiveFunction) else None
    ours = [keyword for keyword in binding.extra if keyword not in forwarding.taken]
    answers: list[Answer] = []
    if forwarding.refuses_rest and not forwarding.calls:
        return _left_over(at, callee, ours, forwarding.taken)
    onward = forwarding.calls
    if forwarding.returned:
        inner, onward = _returned(inner, forwarding.returned)
        scope = inner.scope
    for site in scope.unit.sites:
        if type(site) is CallSite and site.term in onward:
            term = inner.terms[site.term]
            assert type(term) is t.Call
            found = judge(inner, members.receivers(inner.value(term.callee)), written(inner, term))
            if isinstance(found, Refusal):
                is_ours = found.keyword in ours or _passes_all(inner, term, found)
                if type(method := inner.terms[term.callee]) is t.Attribute:
                    found.through += (method.name,)
                is_caught = any(guards.is_caught(scope, site.guard, e) for e in errors_of(found))
                found = is_ours and not is_caught and found
            answers.append(found)
            if found is False:
                return False
    found = united(answers)
    if isinstance(found, Refusal) and _is_unknown_keyword(found):
        found.accepted = [*found.accepted, *sorted(forwarding.taken)]
    return _passed_on(at, callee, found, binding) if isinstance(found, Refusal) else found


def _returned(maker: Frame, name: str) -> tuple[Frame, tuple[t.Ref, ...]]:
    """A call of the function that `maker` returns, and its calls that get the maker's keywords."""
    [definition] = [d for d in maker.terms if type(d) is t.FunctionDef and d.name == name][-1:]
    inner = maker.enter(maker.scope.child(definition.body), maker, bind([], Arguments()))
    keywords = t.Name(maker.scope.function.parameters[-1].name)
    made = {ref: term for ref, term in enumerate(inner.terms) if type(term) is t.Call}
    unpacked = {ref: [inner.terms[v] for k, v in c.keywords if not k] for ref, c in made.items()}
    return inner, tuple(ref for ref, terms in unpacked.items() if keywords in terms)


def _is_unknown_keyword(refusal: Refusal) -> bool:
    return refusal.problem.startswith("takes no keyword")


def _passes_all(inner: Frame, call: t.Call, refusal: Refusal) -> bool:
    """Whether the call hands on the caller's positional arguments, so that they are to blame."""
    forwarding = inner.scope.unit.forwarding
    spreads = [ref for ref in call.arguments if type(inner.terms[ref]) is t.Spread]
    is_plain = forwarding is not None and forwarding.keeps_positions and len(spreads) == 1
    return is_plain and refusal.kind == Kind.ARITY and not written(inner, call).spreads


def _left_over(at: Frame, callee: Value, ours: list[str], taken: frozenset[str]) -> Answer:
    if not ours:
        return True
    refusal = Refusal(Kind.KWARG, f"takes no keyword `{ours[0]}`", ours[0], accepted=sorted(taken))
    refusal.evidence = (BY_OWN_CHECK,)
    refusal.callee, refusal.package = labels.label(at, callee), labels.package(at, callee)
    return refusal


def _passed_on(
    at: Frame, callee: Function | LiveFunction, refusal: Refusal, binding: Binding
) -> Refusal:
    name = labels.label(at, callee)
    if isinstance(callee, Function):
        own = parameters_of(calls.defining(at, callee), callee.definition)
    else:
        own = callee.entry["parameters"] or []
    unfilled = [parameter for place, parameter in enumerate(own) if place not in binding.named]
    free = [name for name, kind, _ in unfilled if kind in (EITHER, KEYWORD_ONLY)]
    accepted = [*free, *refusal.accepted] if _is_unknown_keyword(refusal) else ()
    is_wrapper = isinstance(callee, Function) and callee.closure is not None
    if is_wrapper or name.rpartition(".")[2] == refusal.callee.rpartition(".")[2]:
        return replace(refusal, accepted=accepted)
    final = next((line for line in refusal.evidence if line.startswith("Its arguments")), None)
    note = final or f"Its arguments go on to `{refusal.callee}`, which refuses them."
    evidence = (note, *(line for line in refusal.evidence if line != note))
    package = labels.package(at, callee) or refusal.package
    return replace(refusal, callee=name, package=package, evidence=evidence, accepted=accepted)
