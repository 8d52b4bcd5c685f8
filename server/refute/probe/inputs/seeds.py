"""Values that a function's own text suggests: its constants, and the arguments of its examples."""

import ast
import contextlib
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from refute.probe.reading.phrases import NUMBER, QUOTED
from refute.probe.reading.sentences import sentences
from refute.probe.shapes import Signature
from refute.probe.targets import Target
from refute.probe.values import parts
from refute.syntax.nodes import last_name
from refute.syntax.text import Unreadable, parse

LARGEST_SEED = 10**15
LONGEST_SEED = 60


@dataclass(frozen=True)
class Seeds:
    numbers: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()
    examples: dict[str, list[Any]] = field(default_factory=dict)
    """Whole arguments, by parameter."""


def seeds_of(target: Target, signature: Signature) -> Seeds:
    examples = defaultdict(list)
    for name, value in _example_arguments(target, signature):
        examples[name].append(value)
    prose = " ".join(sentence.text for sentence in sentences(target.docstring))
    values = [
        *map(ast.literal_eval, signature.constants),
        *parts(list(examples.values())),
        *(quoted[1:-1] for quoted in re.findall(QUOTED, prose)),
        *map(float, re.findall(NUMBER, prose)),
    ]
    numbers = [v for v in values if type(v) in (int, float) and abs(v) <= LARGEST_SEED]
    decoded = [v.decode("latin-1") if isinstance(v, bytes) else v for v in values]
    texts = [text for text in decoded if isinstance(text, str) and 0 < len(text) <= LONGEST_SEED]
    return Seeds(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(texts)), dict(examples))


def _example_arguments(target: Target, signature: Signature) -> Iterator[tuple[str, Any]]:
    names = [parameter.name for parameter in signature.arguments]
    positional = [p.name for p in signature.parameters if p.passing.startswith("positional")]
    for call in _example_calls(target):
        given = dict(zip(positional, call.args, strict=False))
        given |= {each.arg: each.value for each in call.keywords if each.arg and each.arg in names}
        for name, node in given.items():
            with contextlib.suppress(ValueError, TypeError):
                value = ast.literal_eval(node)
                if all(math.isfinite(part) for part in parts(value) if isinstance(part, float)):
                    yield name, value


def _example_calls(target: Target) -> Iterator[ast.Call]:
    for code in re.findall(r">>> (.*(?:\n *\.\.\. .*)*)", target.docstring):
        with contextlib.suppress(Unreadable):
            for node in ast.walk(parse(re.sub(r"\n *\.\.\. ", "\n", code))):
                if isinstance(node, ast.Call) and last_name(node.func) == target.node.name:
                    yield node
