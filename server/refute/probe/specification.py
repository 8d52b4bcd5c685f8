"""All that one function states: what it takes, what it refuses and what it promises."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from refute.probe.catalogue import Promise
from refute.probe.executor import Executor, Halt
from refute.probe.inputs.known_calls import Usage, classes_in, known_calls, with_observed_types
from refute.probe.reading.expected_errors import Refusals, refusals
from refute.probe.reading.preconditions import Domain, class_domain, domain
from refute.probe.reading.promises import PromiseReader
from refute.probe.reading.sentences import Sentence
from refute.probe.requests import Request
from refute.probe.shapes import RECEIVER, Shape, Signature
from refute.probe.targets import Target
from refute.probe.values import Arguments, Built, parts


@dataclass(frozen=True)
class Specification:
    target: Target
    signature: Signature
    domain: Domain
    refusals: Refusals
    promises: tuple[Promise, ...]
    requested: tuple[Promise, ...]
    """Those of the promises that the caller named."""
    known_calls: tuple[Arguments, ...]
    """What the project itself passes. A call may lack some of its arguments."""
    settled: Mapping[str, Any]
    """See `Usage`."""

    def doubts(
        self, arguments: Arguments, with_unclear: bool
    ) -> Iterator[tuple[Sentence, Collection[str]]]:
        """The unread sentences that may exclude this call, each with the arguments it bears on."""
        for sentence in self.domain.doubts(arguments, with_unclear):
            yield sentence, sentence.about or arguments
        for parameter in self.signature.parameters:
            for shape, given in _instances(parameter.shape, arguments.get(parameter.name)):
                for sentence in class_domain(shape).doubts(given, with_unclear):
                    yield sentence, [parameter.name]


def _instances(hinted: Shape, value: object) -> Iterator[tuple[Shape, Arguments]]:
    """The objects and records within an argument, each with what it was made of."""
    for shape in hinted.walk():
        for part in parts(value):
            if isinstance(part, Built) and part.maker == shape.maker:
                yield shape, part.arguments
            elif isinstance(part, dict) and shape.kind == "record":
                yield shape, part


def specification(
    target: Target,
    executor: Executor,
    requests: Sequence[Request] = (),
    usage: Usage | None = None,
) -> Specification:
    """Raises Halt if no call can be drawn."""
    calls, settled = usage or Usage()
    signature = executor.describe(target.name, sorted(set(classes_in(list(calls)))))
    first_line = min(node.lineno for node in (target.node, *target.node.decorator_list))
    if not first_line <= signature.line <= target.node.lineno:
        raise Halt("another definition of its name is the one in force")
    known = known_calls(calls, signature)
    signature = with_observed_types(signature, known)
    for parameter in signature.parameters:
        if not parameter.optional and (obstacle := parameter.shape.obstacle):
            what = "its class" if parameter.passing == RECEIVER else f"`{parameter.name}`"
            raise Unbuildable(f"cannot build {what}: {obstacle}")
    refused = refusals(target, signature.parameters)
    reader = PromiseReader(target, signature)
    promises = reader.promises()
    requested = [each for request in requests for each in request.promises(target, signature)]
    own = domain(target, signature, reader.stretches, refused.parses_text)
    return Specification(
        target,
        signature,
        own,
        refused,
        (*requested, *promises),
        tuple(requested),
        tuple(known),
        settled,
    )


class Unbuildable(Halt):
    """The function was never tried."""
