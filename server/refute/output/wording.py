"""The sentences about a check that every format shares, as plain text."""

from collections.abc import Sequence
from pathlib import Path

from refute.finding import Cause, Finding, Span
from refute.output.style import count, shown, some
from refute.project.interpreters import Interpreter
from refute.session.summary import Results, Totals, interpreters, is_cut_short

INTERPRETERS_NAMED = 3
CAVEAT = "That does not show that the code is correct."
LIMITS = (
    "Each finding was refuted by the interpreter, a registry or a run. "
    "Where there is none, the code may still be wrong."
)


def place(path: Path, span: Span | None, cell: int = 0) -> str:
    """A location that terminals and editors make clickable."""
    position = f":{span.line}:{span.column}" if span else ""
    return f"{shown(path)}:cell {cell}{position}" if cell else f"{shown(path)}{position}"


def line(span: Span | None, cell: int = 0) -> str:
    """A location within a file that is already named."""
    if not span:
        return "Whole file"
    return f"Cell {cell}, line {span.line}" if cell else f"Line {span.line}"


def advice(finding: Finding) -> str:
    """The action, with the real names that were found for it."""
    names = [f"`{suggestion.shown}`" for suggestion in finding.suggestions]
    if not names:
        return finding.action
    choices = " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return f"{finding.action}: did you mean {choices}?"


def cause(cause: Cause) -> str:
    place = f"{shown(cause.path)}:{cause.line}" if cause.line else shown(cause.path)
    return f"{cause.what} in {place}" + (f" (now `{cause.new_name}`)" if cause.new_name else "")


def details(finding: Finding) -> list[tuple[str, str]]:
    """What backs a finding up, as (label, text)."""
    owner = f"`{finding.owner}`" if finding.owner else ""
    rows = [
        ("cause", cause(finding.cause) if finding.cause else ""),
        ("owner", ", from ".join(filter(None, [owner, finding.package]))),
        ("signature", f"`{finding.signature}`" if finding.signature else ""),
        *(("evidence", fact) for fact in finding.evidence),
    ]
    return [(label, text) for label, text in rows if text]


def message(finding: Finding) -> str:
    """A finding in full, for a format that has one text field for it."""
    rows = [f"{label}: {text}" for label, text in details(finding)]
    return "\n".join([finding.detail, *rows, advice(finding)])


def asked(interpreter: Interpreter) -> str:
    if interpreter.problem:
        return "no interpreter, so only the project's own names were checked"
    return f"{interpreter.label} at {shown(interpreter.executable)} ({interpreter.origin})"


def passed_over(chosen: Sequence[Interpreter]) -> list[str]:
    return list(dict.fromkeys(note for interpreter in chosen for note in interpreter.notes))


def who_was_asked(chosen: Sequence[Interpreter]) -> str:
    """Who was asked and who was passed over, for a format that has no row for either."""
    names = list(dict.fromkeys(map(asked, chosen)))
    if not names:
        return ""
    return "; ".join([f"Asked {some(names, INTERPRETERS_NAMED)}", *passed_over(chosen)]) + "."


def conclusion(results: Results) -> str:
    """The verdict, and whose it is."""
    return f"{verdict(results)} {who_was_asked(interpreters(results.reports))}".rstrip()


def coverage(totals: Totals) -> str:
    return f"{totals.decided:,} of {count(totals.names, 'name')} decided"


def examples(totals: Totals) -> str:
    """How the examples fared; empty if none was tried."""
    parts = {
        "held": totals.held,
        "did not hold": totals.broken,
        "not checked": totals.examples_not_checked,
    }
    return ", ".join(f"{number:,} {label}" for label, number in parts.items() if number)


def defects(totals: Totals, with_rate: bool = True) -> list[str]:
    found = []
    if totals.findings:
        rate = f" ({totals.rate:g} per 100 lines)" if with_rate and totals.lines else ""
        found.append(f"{count(totals.findings, 'finding')}{rate}")
    if totals.broken:
        found.append(count(totals.broken, "broken example"))
    return found


def left_out(results: Results) -> str:
    """What a quiet run still says: the verdict, if something was not checked."""
    totals = results.totals
    if results.interpreter_problems:
        return f"{verdict(results)} {results.interpreter_problems[0]}."
    return verdict(results) if totals.unchecked_imports or totals.examples_not_checked else ""


def verdict(results: Results) -> str:
    """The one sentence that a reader must not miss. What was not checked is part of it."""
    totals = results.totals
    found = defects(totals, with_rate=not results.is_of_change)
    if totals.unreadable:
        found.append(f"{count(totals.unreadable, 'file')} could not be checked")
    if results.interpreter_problems:
        found.append("the check is incomplete, as no interpreter could be asked")
    elif (totals.files or results.reached) and not totals.findings:
        new = "new " if results.is_of_change or results.old else ""
        other = "other " if totals.broken else ""
        found.append(f"no {other}{new}findings" + (" in the rest" if totals.unreadable else ""))
    if totals.unchecked_imports:
        found.append(f"{count(totals.unchecked_imports, 'import')} not checked")
    if totals.examples_not_checked:
        found.append(f"{count(totals.examples_not_checked, 'example')} not checked")
    if results.old:
        source = "from before the change" if results.is_of_change else "in the baseline"
        found.append(f"{count(results.old, 'finding')} {source} left out")
    if stopped := sum(map(is_cut_short, results.reports)):
        found.append(f"the examples of {count(stopped, 'file')} could not all be run")
    nothing = "the change touches no code to check" if results.is_of_change else "no file to check"
    sentence = "; ".join(found) or nothing
    if results.strict:
        sentence += ", which strict mode fails"
    return f"{sentence[0].upper()}{sentence[1:]}."
