"""Decides what one example's behaviour shows: held, contradicted, or not checked and why."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

from refute.examples.conventions import Conventions
from refute.examples.dependence import Dependence, Step
from refute.examples.matching import (
    KNOWN_FLAGS,
    exception_matches,
    is_same_value,
    output_matches,
)
from refute.examples.results import Status
from refute.syntax.examples import PROMPT, Example

CAUSES = {
    "module": "it needs `{}`, which is not installed",
    "name": "it is an illustration: {}",
    "syntax": "it is not valid Python: {}",
    "variable": "it needs the environment variable {}",
    "input": "it reads from standard input",
    "machine": "it depends on the machine or its files: {}",
}
# Deeds that the sandbox lets through, though what comes of them may differ.
PERMITTED = (
    "start another program",
    "open a socket",
    "use the environment",
    "list the working",
    "look for",
)
PLACEHOLDER = re.compile(r"(?<![=!<>\[])[(,=]\s*\.\.\.\s*(?:[,)]|$)(?![^\[]*\])", re.MULTILINE)
SCRATCH_PATH = re.compile(r"refute-\w{8}[/\\]+(?:work|home)")
ASSIGNED = re.compile(r"^([\w, ]+)=(?!=)")
PROMPTS = re.compile(r"^ *(?:>>>|\.\.\.)", re.MULTILINE)
# An exception that is stated without the lines of a traceback.
BARE_ERROR = re.compile(r"[\w.]*(?:Error|Exception)(?::|$)", re.MULTILINE)
REMARKED_VALUE = re.compile(r"# *(?:(?:returns?|gives|output|result):?|[-=]>)? *(.+)$", re.I)
PROSE = re.compile(r"\s*[:@]?[A-Za-z]")
WORD = re.compile(r"\w+")


class Raised(TypedDict):
    message: str
    place: tuple[str, int] | None
    """The innermost line of the project's own code."""
    is_fault: bool
    """The project's own code failed, and not on purpose."""
    causes: list[tuple[str, str]]


class Behaviour(TypedDict):
    """What `guest/examples.py` saw."""

    output: str
    is_value: bool
    """The output is the value of an expression, and was not printed."""
    cut: bool
    raised: Raised | None
    deeds: list[str]


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str = ""
    behaviour: Behaviour | None = None


def flags_for(example: Example, conventions: Conventions) -> set[str]:
    directives = example.directives
    return {flag for flag in (*conventions.flags, *directives) if directives.get(flag, True)}


def import_step(path: str, line: int, deed: str) -> Step:
    return Step(path, line, f"on import, the module {_tried(deed)}", deed.startswith("read "))


def why_import_failed(raised: Raised, deeds: list[str]) -> str:
    said = raised["message"].strip().partition("\n")[0]
    cause = _outside_cause(raised, deeds) or f"it raised {said}"
    return f"the module could not be imported: {cause}"


class Judge:
    """Judges the examples of one docstring, in order, since each may rest on those before it."""

    def __init__(self, module: str, conventions: Conventions, dependence: Dependence) -> None:
        self._module = module
        self._conventions = conventions
        self._variables: set[str] = set()
        self._spoiled: set[str] = set()
        self._doubt = conventions.doubt
        self._dependence = dependence

    def compare_with_live(self, docstring: str, examples: Iterable[Example]) -> None:
        """A docstring may be a template, whose examples are meant only once it is filled in."""
        live = {line.strip() for line in PROMPTS.sub("", docstring).split("\n")}
        texts = (example.source + PROMPTS.sub("", example.output) for example in examples)
        written = {line.strip() for text in texts for line in text.split("\n")}
        if PROMPT in docstring and not written <= live | {""}:
            self._doubt = "its docstring is rewritten or replaced when the module is imported"

    def judge(self, example: Example, behaviour: Behaviour) -> Verdict:
        self._read(example)
        verdict = self._verdict(example, behaviour)
        failed = behaviour["raised"] and verdict.status is not Status.OK
        if failed or behaviour["deeds"] or PLACEHOLDER.search(example.source):
            self._distrust(example)
        return verdict

    def leave_out(self, example: Example) -> None:
        self._read(example)
        self._distrust(example)

    def _read(self, example: Example) -> None:
        self._variables.update(WORD.findall(" ".join(ASSIGNED.findall(example.source))))
        if reason := self._dependence.of_words(WORD.findall(example.source)):
            self._distrust(example, reason)

    def _distrust(self, example: Example, reason: str = "") -> None:
        self._spoiled |= self._variables.intersection(WORD.findall(example.source))
        # One that states no output is there for its effect, which may be anything.
        if not example.output:
            self._doubt = reason or "it follows a step that may not have had its effect"

    def _verdict(self, example: Example, behaviour: Behaviour) -> Verdict:
        flags = flags_for(example, self._conventions)
        raised, deeds = behaviour["raised"], behaviour["deeds"]
        if self._holds(example, behaviour, flags):
            refused = [deed for deed in deeds if not deed.startswith(PERMITTED)]
            if refused:
                return Verdict(Status.UNCHECKED, f"it {_tried(refused[0])}")
            return Verdict(Status.OK)
        for kind, said in raised["causes"] if raised else ():
            if kind == "skip":
                self._doubt = "it follows a step that asked to be skipped"
                return Verdict(Status.SKIPPED, said)
        if excuse := _outside_cause(raised, deeds) or self._excuse(example, behaviour, flags):
            return Verdict(Status.UNCHECKED, excuse)
        return Verdict(Status.VIOLATED, behaviour=behaviour)

    def _holds(self, example: Example, behaviour: Behaviour, flags: set[str]) -> bool:
        if raised := behaviour["raised"]:
            stated = example.exception or example.output * bool(BARE_ERROR.match(example.output))
            message = raised["message"]
            return bool(stated) and exception_matches(stated, message, flags, self._module)
        got = behaviour["output"]
        if behaviour["is_value"] and any(is_same_value(said, got) for said in _values(example)):
            return True
        return not behaviour["cut"] and output_matches(example.output, got, flags, self._module)

    def _excuse(self, example: Example, behaviour: Behaviour, flags: set[str]) -> str:
        if behaviour["cut"]:
            return "it printed more than 1 MB"
        if unknown := sorted(flags - KNOWN_FLAGS):
            return f"it is compared by the rule {unknown[0]}, which refute does not know"
        first, _, rest = example.output.partition("\n")
        if (
            behaviour["is_value"]
            and PROSE.match(rest)
            and is_same_value(first, behaviour["output"])
        ):
            return "its output runs on into the text, which needs a blank line before it"
        if PLACEHOLDER.search(example.source):
            return "it is an illustration: `...` stands for a value"
        if SCRATCH_PATH.search(str(behaviour)):
            return "its result depends on the working or home folder"
        if reason := self._dependence.of_words(WORD.findall(example.source)):
            return reason
        if spoiled := sorted(self._spoiled.intersection(WORD.findall(example.source))):
            return f"it uses `{spoiled[0]}`, which an earlier step may have left wrong"
        return self._doubt


def _values(example: Example) -> list[str]:
    """What it states: below the code or, as in `f(2)  # returns 4`, beside it."""
    return [example.output] if example.output else REMARKED_VALUE.findall(example.source)


def _outside_cause(raised: Raised | None, deeds: list[str]) -> str:
    causes = (
        [CAUSES[k].format(said) for k, said in raised["causes"] if k in CAUSES] if raised else []
    )
    tried = sorted(deeds, key=lambda deed: deed.startswith(PERMITTED))
    return next(iter([*(f"it {_tried(deed)}" for deed in tried), *causes]), "")


def _tried(deed: str) -> str:
    if deed.startswith(PERMITTED):
        return f"tried to {deed}, which may go differently in the sandbox"
    return f"tried to {deed}, which the sandbox does not allow"
