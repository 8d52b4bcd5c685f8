"""Whether a coroutine goes nowhere that could await it."""

from __future__ import annotations

from types import CoroutineType

from refute.semantic import value_uses
from refute.semantic.call_results import is_coroutine
from refute.semantic.expressions import Call, Expression
from refute.semantic.inference import namespaces, type_forms
from refute.semantic.inference.values import NONE, LiveFunction, Type
from refute.semantic.parameter_uses import misfits
from refute.syntax import terms as t

READERS = tuple(f"builtins.{name}" for name in ("print", "str", "dict", "bool"))


def is_never_awaited(made: Call) -> bool:
    """False too where a use of it surely fails, since the finding belongs there."""
    uses = value_uses.local_uses(made.model.frame.scope, made.ref)
    if uses is None or (uses.is_returned and not _promises_a_result(made)):
        return False
    if any(is_coroutine(made.part(ref)) for ref in uses.needed):
        return False
    return all(_cannot_await(made.part(ref), uses.same) for ref in uses.users)


def _promises_a_result(made: Call) -> bool:
    """Whether it stands in an `async def` that is annotated to give nothing awaitable."""
    at = made.model.frame
    function = at.scope.function
    if not function.is_async or function.returns == t.NOTHING:
        return False
    return _is_plain(made, type_forms.instances(at, at.enclosing().value(function.returns)))


def _is_plain(made: Expression, stated: Type) -> bool:
    others = namespaces.receivers(stated)
    return stated == (NONE,) or made.model.special_method(others, "__await__") is None


def _cannot_await(user: Expression, same: set[t.Ref]) -> bool:
    term = user.term
    if type(term) is t.Opaque or t.is_comparison(term):
        return True
    if isinstance(user, Call) and user.term.callee not in same:
        return _only_reads(user, same)
    if type(term) is t.Attribute and hasattr(CoroutineType, term.name):
        return False
    # It came by one of several branches, and is used as what the others give.
    is_taken_apart = isinstance(term, t.Attribute | t.Index | t.Item) and term[0] in same
    return is_taken_apart and not is_coroutine(user.part(t.operands(term)[0]))


def _only_reads(call: Call, same: set[t.Ref]) -> bool:
    callees = call.callee.receivers
    is_logged = bool(callees) and all(
        type(each) is LiveFunction and each.qualified.startswith("logging.") for each in callees
    )
    is_read = call.callee.dotted in READERS and not same.isdisjoint(call.term.arguments)
    if is_logged or is_read:
        return True
    # What the function surely needs of it is reported at the argument.
    unfit = [each for each in misfits(call) if each.argument.ref in same and not each.demands]
    return bool(unfit) and all(_is_plain(call, each.declared) for each in unfit)
