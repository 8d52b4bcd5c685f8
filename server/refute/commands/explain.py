"""`refute explain`: prints the manual page of a kind of finding."""

from dataclasses import dataclass
from typing import Annotated

from refute import manual
from refute.commands.command import Command, Option, View
from refute.commands.job import Job
from refute.finding import RefuteError
from refute.output.style import Style, printable

PAGE_WIDTH = 100


@dataclass(frozen=True, kw_only=True)
class Explain(Command[str | None]):
    FORMATS = ("terminal",)

    kind: Annotated[
        str | None, Option("such as ATTR or vacuous (default: list all)", "KIND", positional=True)
    ] = None

    def run(self, job: Job) -> str | None:
        return manual.page(_topic(self.kind)) if self.kind else None

    def as_text(self, result: str | None, view: View) -> str:
        if result is None:
            return _index(view.style)
        if not view.style.colour:
            return result.rstrip()
        from rich.console import Console
        from rich.markdown import Markdown

        console = Console(force_terminal=True)
        with console.capture() as page:
            width = min(console.width, PAGE_WIDTH)
            console.print(Markdown(result, code_theme="ansi_dark"), width=width)
        return page.get().removesuffix("\n")


def _topic(typed: str) -> str:
    for topic in manual.topics():
        if _key(topic) == _key(typed):
            return topic
    raise RefuteError(f"no page on `{printable(typed)}`; there are {', '.join(manual.topics())}")


def _key(name: str) -> str:
    return name.strip().upper().replace("-", "_").replace(" ", "_")


def _index(style: Style) -> str:
    width = max(map(len, manual.topics()))
    rows = [
        f"{style.bold(f'{topic:<{width}}')}  {manual.title(topic)}" for topic in manual.topics()
    ]
    return "\n".join([*rows, "", "See `refute explain KIND`."])
