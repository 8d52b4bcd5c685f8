"""Runs one command in this process, and prints its result."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refute.cli.arguments import Parser
from refute.cli.progress import progress
from refute.commands.command import Command, UsageError, View
from refute.commands.job import Job, Step
from refute.output.style import printable, without_log_commands

if TYPE_CHECKING:
    from refute.session.session import Checker


def run(name: str, summary: str, declared: type[Command[Any]], argv: list[str]) -> int:
    parser = Parser(name, summary, declared)
    try:
        try:
            return _run(*parser.read(argv))
        except UsageError as error:
            return declared.misused(error)
    except UsageError as error:
        print(
            f"{parser.format_usage()}{parser.prog}: error: {printable(str(error))}", file=sys.stderr
        )
        return declared.COULD_NOT_RUN


def _run(command: Command[Any], view: View) -> int:
    with ExitStack() as stack:

        def open_checker() -> "Checker":
            from refute.session.session import Checker

            return stack.enter_context(Checker(getattr(command, "python", None), Path.cwd()))

        with progress(command.ACTIVITY, bool(command.ACTIVITY) and not view.quiet) as update:
            job = Job(open_checker, lambda item: update(*item) if isinstance(item, Step) else None)
            result = command.run(job)
        status = command.exit_status(result)
        is_spared = view.quiet and not status and view.format in (None, "terminal")
        if text := command.left_out(result) if is_spared else command.render(result, view):
            print(text if view.format == "github" else without_log_commands(text), flush=True)
        command.publish(result, view)
    return status
