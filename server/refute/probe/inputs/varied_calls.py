"""The calls to try after the drawn ones: variations of real calls, and dicts grown key by key."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from refute.probe.executor import Outcome
from refute.probe.inputs.variations import variations, with_key
from refute.probe.shapes import Signature
from refute.probe.values import Arguments, Speller

MOST_VARIED = 3
VARIATIONS = 60
"""Of each call."""
MOST_ASKED = 4
EMPTY_RECORDS: tuple[object, ...] = ({}, [{}])


def varied(signature: Signature, working: Sequence[Arguments]) -> Iterator[Arguments]:
    for arguments in working[:MOST_VARIED]:
        yield from islice(variations(signature.parameters, arguments), VARIATIONS)


def takes_dicts(signature: Signature) -> bool:
    return any(each.shape.holds_any(frozenset({"dict", "any"})) for each in signature.arguments)


def emptied(signature: Signature, arguments: Arguments) -> Arguments:
    """With an empty dict, or a list of one, wherever the hints allow it."""
    shapes = {each.name: each.shape for each in signature.parameters}
    return {
        name: next(filter(shapes[name].admits, EMPTY_RECORDS), value)
        for name, value in arguments.items()
    }


def grown(
    signature: Signature, starts: Sequence[Arguments], note_keys: Callable[[Arguments], Outcome]
) -> Iterator[Arguments]:
    """Adds the keys that a call looked for, as long as that leads to more lines or other keys."""
    shapes = {each.name: each.shape for each in signature.parameters}
    pending = list(starts)
    seen: set[object] = set()
    while pending:
        arguments = pending.pop()
        outcome = note_keys(arguments)
        state = (*outcome.reached, repr(outcome.asked), outcome.message)
        if state in seen:
            continue
        seen.add(state)
        passed = Speller(signature).each_argument(signature.parameters, arguments)
        names = [name for name, _ in passed]
        asked = outcome.asked[-MOST_ASKED:]
        if not asked and "KeyError" in outcome.types and outcome.message.startswith("'"):
            # It looked in a copy of the dict.
            dicts = (at for at, name in enumerate(names) if isinstance(arguments[name], dict))
            asked = [[at, outcome.message[1:-1]] for at in dicts]
        for at, *way in asked:
            name = names[at]
            is_spread = any(
                p.name == name and p.passing == "var_positional" for p in signature.parameters
            )
            for value in () if is_spread else with_key(shapes[name], arguments[name], way):
                pending.append({**arguments, name: value})
                yield pending[-1]
