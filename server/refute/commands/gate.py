"""`refute gate`: fails CI on a description that its diff disproves."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.claims import pull_request
from refute.claims.results import Audit, Verdict
from refute.commands.claims import Claims, one_of
from refute.commands.command import Option, UsageError, View
from refute.finding import RefuteError
from refute.output.claims import as_markdown
from refute.output.style import complaint

NEVER = "never"
THRESHOLDS = (*map(str, list(Verdict)[1:]), NEVER)
PASS, AT_THRESHOLD, PANTS_ON_FIRE = 0, 1, 2


def threshold_option(default: str) -> Option:
    return Option(f"the mildest verdict that fails (default: {default})", choices=THRESHOLDS)


def failing_from(threshold: str) -> list[Verdict]:
    if one_of(threshold, "fail_on", *THRESHOLDS) == NEVER:
        return []
    return list(Verdict)[Verdict(threshold).rank :]


def gate_status(audit: Audit, failing: list[Verdict]) -> int:
    found = {claim.verdict for claim in audit.claims}.intersection(failing)
    return PANTS_ON_FIRE if Verdict.PANTS_ON_FIRE in found else AT_THRESHOLD if found else PASS


@dataclass(frozen=True, kw_only=True)
class Gate(Claims):
    EPILOG = (
        "Exit status: 0 pass; 1 a verdict at the threshold; 2 pants-on-fire; 3 could not check."
    )
    COULD_NOT_RUN = 3

    fail_on: Annotated[
        str | None, threshold_option(f"the setting, else {Verdict.CONTRADICTED}")
    ] = None
    comment: Annotated[
        bool, Option("keep the result in one comment on the pull request, through `gh`")
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.comment and self.pr_cmd:
            raise UsageError("--comment writes through `gh`, so it does not go with --pr-cmd")

    def failing(self, result: Audit) -> list[Verdict]:
        return failing_from(self.fail_on or result.fail_on or Verdict.CONTRADICTED)

    def exit_status(self, result: Audit) -> int:
        # git itself names the commits of a push, so an empty one is not a wrong base.
        if result.lacks_diff and not self.push:
            return self.COULD_NOT_RUN
        return gate_status(result, self.failing(result))

    def publish(self, result: Audit, view: View) -> None:
        if self.comment:
            root = Path(result.root)
            try:
                pull_request.comment(
                    root, self.pr or pull_request.current_number(root), as_markdown(result)
                )
            except RefuteError as error:
                # A fork's token cannot comment, and that says nothing about the change.
                print(complaint(f"no comment was posted: {error}"), file=sys.stderr)
