"""A probe's results, for people and as JSON. Fields may be added, never removed or renamed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from refute.examples.results import Status
from refute.output import wording
from refute.output.json import Json, finding_json
from refute.output.rows import Row, unreadable
from refute.output.style import Style, count, printable, shown
from refute.output.terminal import INDENT, finding_block
from refute.probe.results import FileProbe, FunctionProbe


def file_json(probe: FileProbe) -> Json:
    interpreter = probe.interpreter
    return {
        "language": "python",
        "status": "unreadable" if probe.unreadable else "checked",
        "reason": probe.unreadable or None,
        "python": shown(interpreter.executable) if interpreter else None,
        "seed": probe.seed,
        "sandbox": probe.sandbox or None,
        "findings": [finding_json(finding) for finding in probe.findings],
        "functions": [_function_json(function) for function in probe.functions],
    }


def _function_json(probe: FunctionProbe) -> Json:
    return {
        "function": probe.function,
        "line": probe.span.line,
        "status": probe.status.value,
        "inputs": probe.inputs,
        "unfinished": probe.unfinished,
        "statements": probe.statements,
        "statements_run": probe.statements_run,
        "stand_ins": list(probe.stand_ins),
        "properties": list(probe.properties),
        "reason": probe.reason or None,
    }


def as_rows(probes: Sequence[FileProbe], is_blind: bool) -> Iterator[Row]:
    for probe in probes:
        if probe.unreadable:
            yield unreadable(probe.path, probe.unreadable)
        for each in probe.functions:
            if found := each.finding:
                text = f"{found.detail} [repro: {found.repro}]"
                yield Row(probe.path, found.span, found.kind, text, True)
            elif each.status is Status.UNCHECKED:
                text = f"{each.function}: {each.summary}"
                yield Row(probe.path, each.span, each.status, text, is_blind, is_gap=True)


def render(
    probes: Sequence[FileProbe],
    lines: Callable[[Path], Sequence[str]],
    style: Style,
    quiet: bool = False,
) -> str:
    """With `quiet`, only what fails the run."""
    statuses = {function.status for probe in probes for function in probe.functions}
    is_blind = statuses.isdisjoint({Status.OK, Status.VIOLATED}) and Status.UNCHECKED in statuses
    blocks = [
        finding_block(probe.path, finding, lines(probe.path), style)
        + f"\n{INDENT}{style.dim('= repro:')} {printable(finding.repro)}"
        for probe in probes
        for finding in probe.findings
    ]
    for probe in probes:
        if probe.unreadable:
            name = style.bold(shown(probe.path))
            blocks.append(f"{name} {style.bad('UNREADABLE')} {printable(probe.unreadable)}")
        elif probe.functions and (is_blind or not quiet):
            blocks.append("\n".join(_table(probe, style)))
    return "\n\n".join(blocks if quiet else [*blocks, "\n".join(_summary(probes, style))])


def _table(probe: FileProbe, style: Style) -> Iterator[str]:
    paints = {Status.OK: style.good, Status.VIOLATED: style.bad, Status.UNCHECKED: style.unsure}
    width = min(max(len(each.function) for each in probe.functions), 40)
    yield style.bold(shown(probe.path))
    for each in probe.functions:
        status = paints.get(each.status, style.dim)(f"{each.status:<9}")
        yield f"  {status} {printable(f'{each.function:<{width}}  {each.summary}')}"


def _summary(probes: Sequence[FileProbe], style: Style) -> Iterator[str]:
    for probe in {each.interpreter: each for each in probes if each.sandbox}.values():
        if probe.interpreter:
            facts = (
                f"{wording.asked(probe.interpreter)}; sandbox: {probe.sandbox}; seed {probe.seed}"
            )
            yield f"{style.dim('ran in')} {printable(facts)}"
    yield verdict(probes, style)


def _promises(tested: int, probed: int) -> str:
    rest = "only crashes, hangs and return types were looked for."
    if not tested:
        return f"No promise was tested: {rest}"
    others = f"; in the others, {rest}" if tested < probed else "."
    return f"Promises were tested in {count(tested, 'function')}{others}"


def verdict(probes: Sequence[FileProbe], style: Style) -> str:
    statuses = Counter(function.status for probe in probes for function in probe.functions)
    found, probed = statuses[Status.VIOLATED], statuses[Status.VIOLATED] + statuses[Status.OK]
    unread = sum(bool(probe.unreadable) for probe in probes)
    outcome = (
        f"{count(found, 'finding') if found else 'Nothing failed'} in {count(probed, 'function')}"
    )
    gaps = {
        "without a verdict": statuses[Status.UNCHECKED],
        "not probed": statuses[Status.SKIPPED],
    }
    parts = [outcome if probed else "No function was probed to a verdict"]
    parts += [f"{number:,} {label}" for label, number in gaps.items() if number]
    if unread:
        parts.append(f"{count(unread, 'file')} could not be read")
    sentence = "; ".join(parts) + "."
    if not found and probed:
        tested = sum(bool(each.properties) for probe in probes for each in probe.functions)
        sentence += f" {_promises(tested, probed)}"
    if found or unread:
        return style.bad(sentence)
    if not probed:
        return style.unsure(sentence)
    paint = style.good if len(parts) == 1 else style.unsure
    return paint(sentence) + style.dim(f" {wording.CAVEAT}")
