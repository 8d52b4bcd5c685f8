"""Turns a failure into a finding, on the line that failed."""

import ast

from refute.finding import Finding, Kind, Span
from refute.probe.excuses import open_loop
from refute.probe.executor import End
from refute.probe.targets import Target
from refute.probe.trials import Failure


def finding_of(target: Target, failure: Failure, repro: str) -> Finding:
    span, evidence = _span(target, failure), []
    detail = f"`{failure.call}` {failure.behaviour}"
    if failure.promise:
        detail += f"; {failure.promise.source}"
    lines = failure.outcome.lines
    if failure.kind is Kind.CRASH and lines and lines[-1] != span.line:
        evidence.append(f"raised on line {lines[-1]}: {target.source.lines[lines[-1] - 1].strip()}")
    if failure.kind is Kind.RETURN and target.node.returns and span.line <= target.header_end:
        evidence += ["it reaches its end without a `return`"] * (failure.outcome.shown == "None")
    if files := failure.outcome.files:
        evidence.append(f"with made-up files: {', '.join(files)}")
    if settings := failure.outcome.settings:
        evidence.append(f"with made-up environment variables: {', '.join(settings)}")
    if skipped := failure.outcome.skipped:
        evidence.append(f"with mocks for what failed on import: {', '.join(skipped[:5])}")
    if patches := failure.outcome.patches:
        repro = "; ".join(["from unittest import mock", *patches, repro])
    return Finding(
        failure.kind, span, target.name, detail, tuple(evidence), function=target.name, repro=repro
    )


def _span(target: Target, failure: Failure) -> Span:
    source, node, outcome = target.source, target.node, failure.outcome
    own = [at for at, line in enumerate(outcome.lines) if target.holds(line)]
    if not own:
        return target.span
    line = outcome.lines[own[-1]]
    if failure.kind is Kind.HANG:
        loop = open_loop(target, outcome)
        return _whole_line(target, loop.lineno if loop and target.holds(loop.lineno) else line)
    if outcome.end == End.RAISED:
        match outcome.positions[own[-1]]:
            case [first, last, start, end]:
                return Span(first, source.column(first, start), last, source.column(last, end))
        return _whole_line(target, line)
    for statement in ast.walk(node):
        if isinstance(statement, ast.Return):
            span = source.span(statement)
            if span.line <= line <= span.end_line:
                return span if span.line == span.end_line else _whole_line(target, span.line)
    return (
        source.span(node.returns) if failure.kind is Kind.RETURN and node.returns else target.span
    )


def _whole_line(target: Target, line: int) -> Span:
    text = target.source.lines[line - 1]
    return Span(line, len(text) - len(text.lstrip()) + 1, line, len(text.rstrip()) + 1)
