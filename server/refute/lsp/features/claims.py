"""Checks the claims of a commit message as it is typed, and of another buffer once asked to."""

from collections.abc import Iterator
from pathlib import Path

from lsprotocol.types import DiagnosticSeverity as Severity

from refute.claims.results import Audit, Evidence, Verdict
from refute.finding import RefuteError
from refute.lsp.annotations import TOP, Annotation, not_checked_annotation
from refute.lsp.commands import Answer, Call, Commands, verdict
from refute.lsp.documents import Document
from refute.lsp.on_pause import PauseChecker
from refute.lsp.progress import Report, unreported
from refute.lsp.server import Server
from refute.lsp.tasks import claims as tasks
from refute.output.style import count

COMMIT_MESSAGE = "COMMIT_EDITMSG"
SEVERITIES = {Verdict.PANTS_ON_FIRE: Severity.Error, Verdict.CONTRADICTED: Severity.Warning}


class Claims:
    def __init__(self, server: Server, commands: Commands) -> None:
        self._server, self._commands = server, commands
        self._bases: dict[Path, str | None] = {}
        """Of the descriptions that are being followed."""
        self._checker = PauseChecker(server, "claims", self._look)
        commands.add("refute.checkClaims", self._check, "checking claims", needs="uri")
        server.closed.listen(lambda document: self._bases.pop(document.path, None))

    async def _look(self, document: Document) -> list[Annotation] | None:
        if document.path.name != COMMIT_MESSAGE and document.path not in self._bases:
            return None
        try:
            return list(_annotations(await self._audit(document, self._bases.get(document.path))))
        except RefuteError as error:
            return [not_checked_annotation(TOP, "This description", str(error))]

    async def _check(self, call: Call) -> Answer:
        document = self._commands.document(call)
        audit = await self._audit(document, call.base, call.report)
        if self._server.documents.at(document.path):
            self._bases[document.path] = call.base
        self._checker.show(document, _annotations(audit))
        return _answer(audit)

    async def _audit(
        self, document: Document, base: str | None, report: Report = unreported
    ) -> Audit:
        path, text, folders = document.path, document.text, self._server.folders
        if path.name == COMMIT_MESSAGE:
            return await self._server.run_job(path, report, tasks.of_message, path, text)
        # Tools such as `gh` have the description written in a temporary folder.
        folder = path.parent if folders.of(path).path else self._server.first_folder or path.parent
        return await self._server.run_job(path, report, tasks.of_description, folder, text, base)


def _annotations(audit: Audit) -> Iterator[Annotation]:
    """Claims that are not accused have no squiggle, but hover gives their verdict."""
    for claim in audit.claims:
        severity = SEVERITIES.get(claim.verdict)
        message = claim.explanation if severity else f"{claim.verdict}: {claim.explanation}"
        related = tuple(_related(Path(audit.root), evidence) for evidence in claim.evidence)
        yield Annotation(claim.span, claim.verdict.value, message, severity, related=related)


def _related(root: Path, evidence: Evidence) -> tuple[Path, int, str]:
    text = evidence.text.strip() or evidence.path
    if evidence.side == "base":
        text = f"before the change: {text}"
    return root / evidence.path, evidence.line, text


def _answer(audit: Audit) -> Answer:
    change = f"{count(audit.meta.files_changed, 'file')} changed since {audit.meta.base_ref}"
    counts = [f"{number} {ruled}" for ruled, number in reversed(audit.summary.items()) if number]
    summary = f"{', '.join(counts) or 'no claim was found'}, against {change}"
    complete = bool(audit.claims) and not audit.summary[Verdict.UNVERIFIABLE]
    return verdict(len(audit.accusations), complete, "; ".join([summary, *audit.notes]))
