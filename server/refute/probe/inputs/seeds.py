"""Values that a function suggests: its constants, and the arguments of the project's calls."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from refute.probe.reading.phrases import NUMBER, QUOTED
from refute.probe.reading.sentences import sentences
from refute.probe.shapes import RECEIVER, Shape, Signature
from refute.probe.targets import Target
from refute.probe.values import Arguments, parts

LARGEST_SEED = 10**15
LONGEST_SEED = 60
# The end of a file's name or of a pattern, or the module that parses such files.
FORMAT = re.compile(r"""['"][\w/*-]*\.([a-z]{2,5})['"]|^(json|yaml|toml|csv)$""")
MOST_FORMATS = 3
A_UUID = "12345678-1234-4234-8234-123456789012"


@dataclass(frozen=True)
class Seeds:
    numbers: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()
    examples: dict[str, list[Any]] = field(default_factory=dict)
    """Whole arguments, by parameter."""
    files: tuple[str, ...] = ()
    """If the files that a call looks for are made, their likeliest names."""
    steps: tuple[Shape, ...] = ()
    """If the receiver is prepared, the calls for that."""


def file_names(target: Target) -> tuple[str, ...]:
    """One for each format that its code mentions, or else that its module does."""
    named = (node for node in target.reach if isinstance(node, ast.Constant | ast.Name))
    texts = [*map(ast.unparse, named), target.source.text]
    formats = dict.fromkeys(a or b for text in texts for a, b in FORMAT.findall(text))
    return tuple(f"a.{each}" for each in [*formats, "txt"][:MOST_FORMATS])


def seeds_of(target: Target, signature: Signature, calls: Sequence[Arguments]) -> Seeds:
    """`calls` are the project's own."""
    examples = defaultdict(list)
    for name, value in (pair for call in calls for pair in call.items() if pair[0] != RECEIVER):
        examples[name].append(value)
    prose = " ".join(sentence.text for sentence in sentences(target.docstring))
    values = [
        *map(ast.literal_eval, signature.constants),
        # A timestamp that one parameter takes is no meant value for another.
        *(
            v
            for v in parts([*examples.values()])
            if not isinstance(v, int | float) or abs(v) <= 1000
        ),
        *(quoted[1:-1] for quoted in re.findall(QUOTED, prose)),
        *map(float, re.findall(NUMBER, prose)),
    ]
    numbers = [v for v in values if type(v) in (int, float) and abs(v) <= LARGEST_SEED]
    decoded = [v.decode("latin-1") if isinstance(v, bytes) else v for v in values]
    texts = [text for text in decoded if isinstance(text, str) and 0 < len(text) <= LONGEST_SEED]
    for each in signature.arguments if "UUID" in target.source.text else ():
        if each.name.endswith("id") and each.shape.admits(A_UUID):
            examples[each.name].append(A_UUID)
    return Seeds(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(texts)), dict(examples))
