"""Settles a package's name: offline from the project, online from its registry."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import Finding, Kind, NotChecked, RefuteError, Span, Suggestion

if TYPE_CHECKING:
    from refute.environment.registries.registry import Answer, Registry

DECLARED = "declared but not installed"
UNDECLARED = "neither installed nor declared"
NEW_DAYS = 90

# None when the name holds.
Verdict = Finding | NotChecked | None


@dataclass(frozen=True)
class Mention:
    """A place that names a package, and what the project alone tells of it."""

    span: Span
    name: str
    reason: str = ""
    """Why it is not checked offline; empty when it is there."""
    candidates: tuple[str, ...] = ()
    """The registry's names for it, likeliest first. With none, it is never looked up."""
    registry: Callable[[], Registry] | None = None
    listing_suffices: bool = False
    """The project chose it, and all that is claimed here is that it exists."""
    why_private: Callable[[], str] = str
    """Tells why the name is the project's own business, and must not leave the machine."""
    why_maybe_real: Callable[[], str] = str
    """Tells why it may be real though the registry lacks it."""
    guarded: bool = False
    hint: str = ""
    install: tuple[str, Path] | None = None
    suggestions: tuple[str, ...] = ()
    fault: Finding | None = None
    """What the project alone proves. The registry can add to it, or show that it is worse."""
    provider: Callable[[], str] = str
    """Tells which declared distribution the registry shows to hold it, which clears the fault."""


def unread_manifest(unread: Mapping[Path, str]) -> str:
    return next((f"{path.name} could not be read ({why})" for path, why in unread.items()), "")


def undeclared(mention: Mention, unread: Mapping[Path, str]) -> Mention:
    """For a name that no manifest has. One that cannot be read may declare anything."""
    if why := unread_manifest(unread):
        return replace(mention, reason=f"not installed, and {why}", candidates=())
    return mention


def settle(mentions: Sequence[Mention], online: bool) -> list[Verdict]:
    verdicts: list[Verdict] = [
        _offline_verdict(mention) if mention.reason else None for mention in mentions
    ]
    asked: dict[Registry, list[int]] = {}
    for place, mention in enumerate(mentions):
        if online and mention.candidates and mention.registry and not mention.guarded:
            if private := mention.why_private():
                verdicts[place] = _offline_verdict(mention, f"not looked up: {private}")
                continue
            try:
                asked.setdefault(mention.registry(), []).append(place)
            except (ImportError, RefuteError) as error:
                verdicts[place] = _offline_verdict(mention, f"not looked up: {error}")
    for registry, places in asked.items():
        registry.ask(mentions[place].candidates[0] for place in places)
        for place in places:
            verdicts[place] = _judge(mentions[place], registry)
    return verdicts


def _judge(mention: Mention, registry: Registry) -> Verdict:
    first = mention.candidates[0]
    answers = registry.ask([first])
    if not answers[first].published and not answers[first].failure:
        answers = registry.ask(mention.candidates)
    for name, answer in answers.items():
        if answer.published:
            if caution := _why_suspect(answer):
                warning = "people register invented names"
                return _offline_verdict(mention, f"`{name}` is published, but {caution}: {warning}")
            if mention.listing_suffices:
                return None
            return _offline_verdict(mention, f"`{name}` is published")
    if failure := next(filter(None, (answer.failure for answer in answers.values())), ""):
        return _offline_verdict(mention, failure)
    label = registry.label(first)
    if provider := mention.provider():
        return _offline_verdict(
            replace(mention, fault=None), f"{label} has no `{first}`, but {provider}"
        )
    if doubt := mention.why_maybe_real():
        return _offline_verdict(mention, f"{label} has no `{first}`, but {doubt}")
    asked = f"{label} answered that it has no {', '.join(f'`{name}`' for name in answers)}"
    return Finding(
        Kind.PACKAGE,
        mention.span,
        mention.name,
        f"there is no package `{first}` on {label}",
        evidence=tuple(filter(None, (mention.reason, asked, mention.hint))),
        suggestions=tuple(map(Suggestion, mention.suggestions)),
    )


def _why_suspect(answer: Answer) -> str:
    from datetime import UTC, datetime

    if answer.empty:
        return "has no files"
    try:
        days = (datetime.now(UTC) - datetime.fromisoformat(answer.first_release)).days
    except (ValueError, TypeError):
        return ""
    return f"is very new (first released on {answer.first_release[:10]})" * (days < NEW_DAYS)


def _offline_verdict(mention: Mention, addition: str = "") -> Finding | NotChecked:
    if fault := mention.fault:
        return replace(fault, evidence=tuple(filter(None, (addition, *fault.evidence))))
    reason = "; ".join(filter(None, (mention.reason, addition)))
    return NotChecked(
        mention.span,
        mention.name,
        reason,
        missing=True,
        guarded=mention.guarded,
        install=mention.install,
    )
