"""What is said of one test, in any language, and how its assertions decide that."""

from dataclasses import dataclass, field
from enum import StrEnum

from refute.finding import Span

QUOTE_LIMIT = 60


class Verdict(StrEnum):
    SOUND = "sound"
    WEAK = "weak"
    VACUOUS = "vacuous"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Assertion:
    span: Span
    dead: str = ""
    """Why it cannot fail, as a clause; empty when it can."""
    weak: str = ""
    """How little it checks, as a clause; empty when it checks a value."""
    harmless: bool = False
    """Dead in a way that people write on purpose beside real assertions."""


@dataclass
class Effects:
    """All that running a test's body can do."""

    assertions: list[Assertion] = field(default_factory=list)
    may_raise: bool = False
    swallows: bool = False
    """It runs code under a handler that discards every error."""
    asserts_indirectly: bool = False
    """A fixture, decorator or fake that it uses may assert."""
    sleeps: list[Span] = field(default_factory=list)
    skips: int = 0
    skipped: bool = False
    """It is skipped on every machine."""
    near_miss: Assertion | None = None
    """A line that looks like a check and is none, such as a comparison without `assert`."""
    expects_no_error: bool = False
    """Its code shows that it is there to see that nothing raises."""

    def conclusion(self, name_span: Span) -> tuple[Verdict, str, Span]:
        """The verdict, its reason, and where to point."""
        if self.skipped:
            return Verdict.SKIPPED, "it is always skipped", name_span
        live = [assertion for assertion in self.assertions if not assertion.dead]
        if any(not assertion.weak for assertion in live):
            return Verdict.SOUND, "", name_span
        if live:
            return Verdict.WEAK, live[0].weak, live[0].span
        if self.assertions:
            first = min(self.assertions, key=lambda assertion: assertion.harmless)
            rest = ", and no other assertion can fail" if len(self.assertions) > 1 else ""
            return Verdict.VACUOUS, first.dead + rest, first.span
        if self.asserts_indirectly:
            return Verdict.SOUND, "", name_span
        if self.may_raise and self.near_miss:
            reason = f"{self.near_miss.dead}, so only an exception can fail the test"
            return Verdict.WEAK, reason, self.near_miss.span
        if self.may_raise:
            return Verdict.WEAK, "it asserts nothing, so only an exception can fail it", name_span
        if self.swallows:
            return Verdict.VACUOUS, "it asserts nothing, and swallows every exception", name_span
        return Verdict.VACUOUS, "it asserts nothing, and runs nothing that could fail", name_span


@dataclass(frozen=True)
class JudgedTest:
    name: str
    """With what encloses it: `TestCart.test_total`, `cart > adds an item`, `TestCart/empty`."""
    span: Span
    """The whole test, decorators included."""
    name_span: Span
    verdict: Verdict
    reason: str
    reason_span: Span
    effects: Effects
    fingerprint: str = ""
    """Equal for tests that do the same thing in the same setting; empty when that is unknown."""
    reaches_production: bool = True

    @property
    def cannot_fail(self) -> bool:
        return self.verdict is Verdict.VACUOUS

    @property
    def asserts_nothing(self) -> bool:
        """Only an exception can fail it."""
        return self.verdict is Verdict.WEAK and not self.effects.assertions


def quoted(code: str) -> str:
    """Code for a message: on one line, and cut if long."""
    line = " ".join(code.split())
    return f"`{line if len(line) <= QUOTE_LIMIT else line[: QUOTE_LIMIT - 3] + '...'}`"
