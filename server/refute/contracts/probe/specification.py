"""All that one function states: what it takes, what it refuses and what it promises."""

from collections.abc import Sequence
from dataclasses import dataclass

from refute.contracts.probe.catalogue import Promise
from refute.contracts.probe.conditions import Domain
from refute.contracts.probe.executor import Executor, Halt
from refute.contracts.probe.preconditions import class_domain, domain
from refute.contracts.probe.promises import PromiseReader
from refute.contracts.probe.refusals import Refusals, refusals
from refute.contracts.probe.requests import Request
from refute.contracts.probe.shapes import RECEIVER, Signature
from refute.contracts.probe.targets import Target
from refute.contracts.probe.values import Arguments, Built, parts


@dataclass(frozen=True)
class Specification:
    target: Target
    signature: Signature
    domain: Domain
    refusals: Refusals
    promises: tuple[Promise, ...]
    requested: tuple[Promise, ...] = ()
    """Those of the promises that the caller named."""

    def doubt(self, arguments: Arguments) -> str:
        """An unread sentence, of its own or of an argument's class, that may exclude this call."""
        built = [part for part in parts(arguments) if isinstance(part, Built)]
        doubts = [self.domain.doubt(arguments)]
        for shape in (s for each in self.signature.parameters for s in each.shape.walk()):
            given = [each.arguments for each in built if each.maker == shape.maker]
            given += [{field.name: None for field in shape.fields}] * (shape.kind == "record")
            doubts += map(class_domain(shape).doubt, given)
        return next(filter(None, doubts), "")


def specification(
    target: Target, executor: Executor, requests: Sequence[Request] = ()
) -> Specification:
    """Raises Halt if no call can be drawn."""
    signature = executor.describe(target.name)
    first_line = min(node.lineno for node in (target.node, *target.node.decorator_list))
    if not first_line <= signature.line <= target.node.lineno:
        raise Halt("another definition of its name is the one in force")
    for parameter in signature.parameters:
        if not parameter.optional and (obstacle := parameter.shape.obstacle):
            what = "its class" if parameter.passing == RECEIVER else f"`{parameter.name}`"
            raise Unbuildable(f"cannot build {what}: {obstacle}")
    refused = refusals(target, signature.parameters)
    reader = PromiseReader(target, signature)
    promises = reader.promises()
    requested = [each for request in requests for each in request.promises(target, signature)]
    own = domain(target, signature, reader.stretches, refused.parses_text)
    return Specification(target, signature, own, refused, (*requested, *promises), tuple(requested))


class Unbuildable(Halt):
    """The function was never tried."""
