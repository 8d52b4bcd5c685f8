"""The commands under `refute claims`: samples, and calibration on the user's own changes."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.claims import samples
from refute.claims.audit import Options
from refute.claims.calibration import Calibration, calibrate, parse_cases
from refute.claims.results import Audit
from refute.commands.claims import AuditCommand, read_input
from refute.commands.command import Command, Option, View
from refute.commands.job import Job
from refute.commands.writing import write_file
from refute.finding import RefuteError
from refute.output import calibration
from refute.output.json import Json


class Patterns(Command[str]):
    def run(self, job: Job) -> str:
        rows = [
            f"{kind:<15} {example:<38} {check}"
            for kind, (example, check) in samples.PATTERNS.items()
        ]
        return "\n".join([*rows, "", "A bullet `- [KIND] text` states a claim outright."])


class Template(Command[str]):
    def run(self, job: Job) -> str:
        return samples.TEMPLATE.removesuffix("\n")


class Demo(AuditCommand):
    def run(self, job: Job) -> Audit:
        return samples.demo()

    def as_text(self, result: Audit, view: View) -> str:
        quoted = [f"> {line}".rstrip() for line in samples.DEMO_DESCRIPTION.splitlines()]
        text = super().as_text(result, view)
        return "\n".join([*quoted, "", text]) if view.format == "terminal" else text


@dataclass(frozen=True, kw_only=True)
class _OnCases(Command[Calibration]):
    cases: Annotated[Path, Option("JSON Lines, one change a line", "FILE")]

    def run(self, job: Job) -> Calibration:
        cases = list(parse_cases(read_input(str(self.cases)), self.cases))
        if not cases:
            raise RefuteError(f"{self.cases} holds no case")
        return calibrate(cases, Options(plugins=True))

    def exit_status(self, result: Calibration) -> int:
        return 2 if result.failed else 0

    def _write(self, path: Path, text: str) -> None:
        if path.resolve() == self.cases.resolve():
            raise RefuteError(f"{path} holds the cases; name another file to write")
        write_file(path, text)


@dataclass(frozen=True, kw_only=True)
class Calibrate(_OnCases):
    FORMATS = ("terminal", "json")

    emit_worksheet: Annotated[
        Path | None, Option("write the cases again, with their claims and room for labels", "FILE")
    ] = None

    def as_json(self, result: Calibration) -> Json:
        return calibration.as_json(result)

    def as_text(self, result: Calibration, view: View) -> str:
        return calibration.as_text(result)

    def publish(self, result: Calibration, view: View) -> None:
        if path := self.emit_worksheet:
            try:
                earlier = list(parse_cases(read_input(str(path)), path)) if path.is_file() else []
            except RefuteError as error:
                raise RefuteError(f"{error}; that file was left as it is") from error
            is_stream = path.exists() and not path.is_file()
            folder = Path() if is_stream else path.parent
            self._write(path, calibration.worksheet(result, folder, earlier))


@dataclass(frozen=True, kw_only=True)
class Report(_OnCases):
    out: Annotated[Path, Option("the file to write: HTML if it is so named, else Markdown", "FILE")]

    def as_text(self, result: Calibration, view: View) -> str:
        return ""

    def publish(self, result: Calibration, view: View) -> None:
        render = calibration.as_html if self.out.suffix == ".html" else calibration.as_markdown
        self._write(self.out, render(result))
        if failed := len(result.failed):
            print(f"refute: {failed} of the cases could not be checked", file=sys.stderr)
