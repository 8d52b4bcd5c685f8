"""A command whose result lists places in files. All such commands take the same formats."""

from collections.abc import Iterable

from refute.commands.command import Command, Result, View
from refute.output import github, markdown
from refute.output.rows import Row
from refute.output.style import printable


class ListingCommand(Command[Result]):
    FORMATS = ("terminal", "concise", "json", "markdown", "github", "sarif")

    def as_rows(self, result: Result) -> Iterable[Row]:
        raise NotImplementedError

    def conclusion(self, result: Result) -> str:
        """The line that follows the rows."""
        return self.summary(result)

    def render(self, result: Result, view: View) -> str:
        if view.format in (None, "terminal", "json"):
            return super().render(result, view)
        rows, conclusion = list(self.as_rows(result)), self.conclusion(result)
        if view.format == "sarif":
            from refute.output import sarif

            return sarif.render(rows, conclusion, self.exit_status(result))
        rows = [row for row in rows if row.fails or not view.quiet]
        if view.format == "github":
            return github.render(rows, conclusion)
        if view.format == "markdown":
            heading = f"### refute: {markdown.sentence(conclusion)}\n"
            return "\n".join([heading, *map(Row.as_markdown, rows)]).rstrip()
        last = self.left_out(result) if view.quiet else conclusion
        return "\n".join(filter(None, [*map(Row.as_line, rows), printable(last)]))
