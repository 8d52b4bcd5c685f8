"""One way of testing a function: which calls to make, and how to tell that one has failed."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from refute.finding import Kind
from refute.probe import excuses
from refute.probe.catalogue import (
    Idempotent,
    Inverse,
    OfResult,
    Promise,
    Raises,
    SameAs,
    Unchanged,
)
from refute.probe.conditions import Condition, Member
from refute.probe.executor import End, Json, Outcome
from refute.probe.shapes import RECEIVER
from refute.probe.specification import Specification
from refute.probe.values import Arguments, Spelled, Speller, defaults_of, parts

# The prober stops iterating here; see MOST_ITEMS in `guest/prober/values.py`.
ITEMS_TAKEN = 1001
CONTEXT_MANAGERS = {"contextmanager", "asynccontextmanager"}
DRAIN_ALL = "async def drain(): return [x async for x in {}]"
DRAIN_SOME = """async def drain():
 got = []
 async for x in {}:
  got.append(x)
  if len(got) == {}: break
 return got"""


@dataclass(frozen=True)
class Failure:
    kind: Kind
    call: str
    """Code that shows it, without its imports."""
    behaviour: str
    """A predicate, such as `raises IndexError`."""
    outcome: Outcome
    promise: Promise | None = None


class Trial:
    """Calls the function on the inputs that it is meant for."""

    def __init__(self, spec: Specification) -> None:
        self.spec = spec
        self.speller = Speller(spec.signature)
        self.conditions: tuple[Condition, ...] = spec.domain.conditions
        self.tested: set[Promise] = set()
        """The promises on which some call gave a verdict."""
        self._defaults = defaults_of(spec.signature.parameters)

    def accepts(self, arguments: Arguments) -> bool:
        return True

    def request(self, arguments: Arguments) -> Json:
        name, signature = self.spec.target.name, self.spec.signature
        has_receiver = RECEIVER in arguments and self.spec.target.owner is not None
        return {
            "function": name,
            "callee": name.rpartition(".")[2] if has_receiver else self.speller.callee(name, {}),
            "receiver": self.speller.value(arguments[RECEIVER]) if has_receiver else "",
            "arguments": self.speller.arguments(signature.parameters, arguments),
            "is_property": signature.is_property,
            "inspect": self._inspects(),
            "equal": self._equations(arguments),
        }

    def judge(self, arguments: Arguments, outcome: Outcome) -> Failure | None:
        spec, call = self.spec, self.call(arguments, outcome)
        if outcome.end == End.RAISED and not excuses.for_exception(spec, arguments, outcome):
            return Failure(Kind.CRASH, call, f"raises {described(outcome)}", outcome)
        if excuses.looks_endless(spec.target, arguments, outcome):
            verb = "waits for ever" if outcome.end == End.WAITING else "does not finish"
            return Failure(Kind.HANG, call, verb, outcome)
        if outcome.end != End.RETURNED:
            return None
        if outcome.misfit and not excuses.for_misfit(spec, arguments, outcome):
            return Failure(Kind.RETURN, call, self._misfit(outcome), outcome)
        if outcome.endless or outcome.is_mocked:
            return None
        return next(self._broken(arguments, outcome), None)

    def call(self, arguments: Arguments, outcome: Outcome | None = None) -> str:
        """With an outcome, the code also awaits or iterates as the prober had to."""
        call = self.speller.call(self.spec.target.name, arguments)
        if outcome is None:
            return call
        target, helper = self.spec.target, self.speller.helper
        is_async = isinstance(target.node, ast.AsyncFunctionDef)
        call += ".gen" * bool(target.decorators & CONTEXT_MANAGERS)
        if is_async and target.is_generator:
            definition = (DRAIN_SOME if outcome.endless else DRAIN_ALL).format(call, ITEMS_TAKEN)
            return f"exec({definition!r}); {helper('run')}(drain())"
        call = f"{helper('run')}({call})" if is_async else call
        call = f"{helper('islice')}({call}, {ITEMS_TAKEN})" if outcome.endless else call
        return f"{helper('list')}({call})" if outcome.stream or target.is_generator else call

    def _inspects(self) -> bool:
        return any(isinstance(p, OfResult | Unchanged | Idempotent) for p in self.spec.promises)

    def _equations(self, arguments: Arguments) -> list[tuple[str, str]]:
        """Pairs of expressions that should be equal."""
        repeated = [each for each in self.spec.promises if isinstance(each, Idempotent)]
        return [(self._twice(each, arguments), self.call(arguments)) for each in repeated]

    def _twice(self, promise: Idempotent, arguments: Arguments) -> str:
        return self.call({**arguments, promise.parameter: Spelled(None, self.call(arguments))})

    def _misfit(self, outcome: Outcome) -> str:
        returns = self.spec.target.node.returns
        hint = ast.unparse(returns).strip("'") if returns else ""
        kind = "" if outcome.misfit == "None" else f" (of type {outcome.misfit_type})"
        part = f", which holds {outcome.misfit}" * (outcome.misfit != outcome.shown)
        return f"{_gives(outcome)}{part}{kind}, but is declared to return `{hint}`"

    def _broken(self, arguments: Arguments, outcome: Outcome) -> Iterator[Failure]:
        known = {**self._defaults, **arguments}
        for promise in self.spec.promises:
            result = outcome.value if isinstance(promise, OfResult) else ...
            if promise.exemptions.apply(arguments, known, result):
                continue
            if isinstance(promise, SameAs) and len(arguments.keys() - {RECEIVER}) > len(
                promise.parameters
            ):
                continue  # an option may change what it computes
            call, behaviour = self._test(promise, arguments, known, outcome)
            if behaviour is not None:
                self.tested.add(promise)
            if behaviour:
                yield Failure(Kind.PROPERTY, call, behaviour, outcome, promise)

    def _test(
        self, promise: Promise, arguments: Arguments, known: Mapping[str, Any], outcome: Outcome
    ) -> tuple[str, str | None]:
        """The call, and how it breaks the promise: empty if it does not, None if unknown."""
        call = self.call(arguments, outcome)
        match promise:
            case OfResult():
                flaw = promise.flaw(outcome, known)
                return call, flaw and f"{_gives(outcome)}, which {flaw}"
            case Unchanged():
                passed = self.speller.each_argument(self.spec.signature.parameters, arguments)
                for (name, _), now in zip(passed, outcome.changed, strict=True):
                    if now and name in promise.parameters:
                        return call, f"changes `{name}` to {now}"
                return call, ""
            case Idempotent() if self.spec.target.impurity:
                return call, None
            case Idempotent() if not outcome.stream and "run" not in self.spec.signature.helpers:
                twice = self._twice(promise, arguments)
                if again := outcome.differences[twice].get("shown"):
                    return twice, f"returns {again}, while one call returns {outcome.shown}"
                return twice, None if outcome.differences[twice] else ""
        return call, None


class RaiseTrial(Trial):
    """Calls it on the inputs for which it promises an exception."""

    def __init__(self, spec: Specification, promise: Raises) -> None:
        super().__init__(spec)
        self._promise = promise
        # A precondition may well exclude the very inputs that are promised to raise.
        involved = {name for condition in promise.when for name in condition.names}
        others = [each for each in self.conditions if involved.isdisjoint(each.names)]
        self.conditions = (*others, *promise.when)

    def accepts(self, arguments: Arguments) -> bool:
        known, when = {**self._defaults, **arguments}, self._promise.when
        if any(isinstance(each.test, Member) for each in when):
            # "unit is not 'kg'" may be meant after trimming, and in any case.
            texts = [part for each in when for part in parts(known.get(each.subject))]
            for change in (str.strip, str.lower, str.upper):
                tidied = {
                    k: change(v) if v in texts and type(v) is str else v for k, v in known.items()
                }
                if not all(each.holds(tidied) for each in when):
                    return False
        is_exempt = self._promise.exemptions.apply(arguments, known, ...)
        return all(each.holds(known) for each in when) and not is_exempt

    def judge(self, arguments: Arguments, outcome: Outcome) -> Failure | None:
        promise, spec = self._promise, self.spec
        if outcome.end not in (End.RETURNED, End.RAISED) or outcome.is_mocked:
            return None
        self.tested.add(promise)
        behaviour = _gives(outcome)
        if outcome.end == End.RAISED:
            behaviour = f"raises {described(outcome)}"
            raised = {node.id for node in spec.target.reach if isinstance(node, ast.Name)}
            # Where the code has the promised `raise`, another guard may have come first.
            is_other_guard = outcome.deliberate and not raised.isdisjoint(promise.exceptions)
            is_excused = not outcome.deliberate and excuses.for_exception(spec, arguments, outcome)
            is_kept = not set(promise.exceptions).isdisjoint(outcome.types)
            if is_kept or is_other_guard or is_excused or spec.refusals.cover(outcome.types):
                return None
        behaviour += f", where {' or '.join(promise.exceptions)} is promised"
        return Failure(Kind.PROPERTY, self.call(arguments, outcome), behaviour, outcome, promise)

    def _inspects(self) -> bool:
        return False

    def _equations(self, arguments: Arguments) -> list[tuple[str, str]]:
        return []


class InverseTrial(Trial):
    """Calls the inner function on its own inputs, and the outer one on the results."""

    def __init__(self, inner: Specification, outer: Specification, promise: Inverse) -> None:
        super().__init__(inner)
        self._promise, self._outer = promise, outer
        self._first = inner.signature.parameters[0].name

    @staticmethod
    def fits(inner: Specification, outer: Specification) -> bool:
        """Both are plain functions, and what else the outer one needs, the inner one takes too."""
        for spec in (inner, outer):
            parameters = spec.signature.parameters
            if not parameters or not parameters[0].passing.startswith("positional"):
                return False
            if "run" in spec.signature.helpers or spec.target.is_generator:
                return False
        (first, *others), (taken, *needed) = inner.signature.parameters, outer.signature.parameters
        required = [{p.name for p in each if not p.optional} for each in (others, needed)]
        gives, takes = inner.signature.returns.kinds, taken.shape.kinds
        return required[0] == required[1] and gives <= takes and not first.optional

    def accepts(self, arguments: Arguments) -> bool:
        shared = {parameter.name for parameter in self._outer.signature.parameters[1:]}
        is_exempt = self._promise.exemptions.apply(arguments, arguments, ...)
        return {*arguments} <= {self._first, *shared} and not is_exempt

    def judge(self, arguments: Arguments, outcome: Outcome) -> Failure | None:
        if outcome.end != End.RETURNED or outcome.endless or outcome.shown == "None":
            return None
        if outcome.is_mocked:
            return None
        self.tested.add(self._promise)
        round_trip = self._round_trip(arguments)
        back = outcome.differences[round_trip]
        if not all(outcome.differences.values()):
            return None
        if "shown" in back:
            behaviour = f"returns {back['shown']}, not {self.speller.value(arguments[self._first])}"
        elif self._promise.is_exact and not self._outer.domain.conditions:
            behaviour = f"raises {back['raised']}"
        else:
            return None
        return Failure(Kind.PROPERTY, round_trip, behaviour, outcome, self._promise)

    def _inspects(self) -> bool:
        return True

    def _equations(self, arguments: Arguments) -> list[tuple[str, str]]:
        value, round_trip = arguments[self._first], self._round_trip(arguments)
        equations = [(round_trip, self.speller.value(value))]
        is_rounded = any(isinstance(part, float) for part in parts(value))
        if is_rounded or not self._promise.is_exact:
            again = self.call({**arguments, self._first: Spelled(None, round_trip)})
            equations.append((again, self.call(arguments)))
        return equations

    def _round_trip(self, arguments: Arguments) -> str:
        outer = self._outer
        given = {name: value for name, value in arguments.items() if name != self._first}
        given[outer.signature.parameters[0].name] = Spelled(None, self.call(arguments))
        return Speller(outer.signature).call(outer.target.name, given)


def described(outcome: Outcome) -> str:
    # Decimal's message is a list of classes.
    message = re.sub(r" at 0x[0-9a-f]+|^\[<class .*", "", " ".join(outcome.message.split()))
    return f"{outcome.types[0]}: {message}" if message else outcome.types[0]


def _gives(outcome: Outcome) -> str:
    return f"{'yields' if outcome.stream else 'returns'} {outcome.shown}"
