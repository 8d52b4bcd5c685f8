"""The tools that judge a change or a test suite. The model reads their docstrings."""

from dataclasses import dataclass, replace
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from refute.claims.audit import Options, audit_description
from refute.mcp.paths import existing
from refute.mcp.results import result
from refute.mcp.worker import Job, Worker
from refute.output import claims as claims_report
from refute.output import suite_json, suite_wording
from refute.output.json import Json
from refute.project.git import WORKTREE
from refute.suite.clones import MIN_LINES, find_clones
from refute.suite.lint import lint_suite
from refute.suite.score import score_suite

Folder = Annotated[str, Field(description="The project's root folder.")]


@dataclass(frozen=True)
class ReviewTools:
    worker: Worker

    async def claims(
        self,
        context: Context,
        description: Annotated[
            str, Field(description="A commit message, or the description of a pull request.")
        ],
        base: Annotated[
            str,
            Field(
                description="The git ref that the change starts from: `HEAD` for what is not "
                "committed yet. By default the main branch."
            ),
        ] = "",
        head: Annotated[
            str, Field(description="The git ref that it ends at. By default the working tree.")
        ] = "",
        path: Folder = ".",
    ) -> Json:
        """Check each claim in a description of a change against the change's diff.

        Use it before you commit, or report that work is done. `contradicted` and `pants-on-fire`
        cite their proof: finish the work or correct the text. `unverifiable` is not a pass.
        """

        def work(job: Job) -> Json:
            audit = audit_description(
                existing(path),
                description,
                base=base or None,
                head=head or WORKTREE,
                options=Options(cancel=job.cancel),
            )
            worst_first = sorted(audit.claims, key=lambda claim: -claim.verdict.rank)
            fields = claims_report.as_json(replace(audit, claims=tuple(worst_first)))
            fields["counts"] = fields.pop("summary")
            return result(claims_report.tally(audit), fields)

        return await self.worker.run(context, work)

    async def testlint(
        self,
        context: Context,
        path: Folder = ".",
        base: Annotated[
            str, Field(description="A git ref: also report the tests that were weakened since.")
        ] = "",
    ) -> Json:
        """Find tests that cannot fail, repeat another, assert little or reach no real code.

        Reads Python, JavaScript, TypeScript and Go, and runs nothing.
        """

        def work(job: Job) -> Json:
            audit = lint_suite(existing(path), base or None, job.progress, job.cancel)
            return result(suite_wording.audit_summary(audit), suite_json.audit_json(audit))

        return await self.worker.run(context, work)

    async def score(self, context: Context, path: Folder = ".") -> Json:
        """Grade a test suite from 0 to 100 by its smells, and say what each deduction is for.

        It runs no test. `regressions` compares it with the saved baseline, if there is one.
        """

        def work(job: Job) -> Json:
            score = score_suite(existing(path), on_progress=job.progress, cancel=job.cancel)
            return result(suite_wording.score_summary(score), suite_json.score_json(score))

        return await self.worker.run(context, work)

    async def clones(
        self,
        context: Context,
        path: Folder = ".",
        min_lines: Annotated[
            int, Field(description="The fewest lines of code that count as a copy.")
        ] = MIN_LINES,
        normalize_idents: Annotated[
            bool, Field(description="Also find copies whose names were changed.")
        ] = False,
    ) -> Json:
        """Find copied code. The clusters that waste the most lines come first."""

        def work(job: Job) -> Json:
            found = find_clones(
                existing(path), min_lines, normalize_idents, job.progress, job.cancel
            )
            return result(suite_wording.clones_summary(found), suite_json.clones_json(found))

        return await self.worker.run(context, work)
