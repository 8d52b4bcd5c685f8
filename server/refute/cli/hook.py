"""`refute hook`. It always exits with 0, since an agent takes 2 as an order to keep going."""

import json
import sys
from dataclasses import dataclass
from typing import Annotated

from refute.commands import options
from refute.commands.command import Command, Option, UsageError
from refute.commands.job import Job
from refute.finding import RefuteError
from refute.hooks.events import parse_event
from refute.hooks.hook import Hook
from refute.hooks.replies import to_user
from refute.output.style import printable


@dataclass(frozen=True, kw_only=True)
class AnswerEvent(Command[None]):
    EPILOG = "Reads a coding agent's event on standard input. See `refute init`."
    COULD_NOT_RUN = 0

    python: options.Python = None
    run_examples: Annotated[bool, Option("also run docstring examples", flags=["--run"])] = False
    online: options.Online = False

    def run(self, job: Job) -> None:
        self._answer()

    @classmethod
    def misused(cls, error: UsageError) -> int:
        """The user must hear of it, and only a reply reaches them."""
        cls()._answer(misuse=f"`refute hook`: {error}")
        return 0

    def _answer(self, misuse: str = "") -> None:
        if sys.stdin.isatty():
            raise RefuteError(misuse or self.EPILOG)
        event = None
        try:
            event = parse_event(sys.stdin.buffer.read())
            if misuse:
                raise RefuteError(misuse)
            reply = Hook(self.python, self.online, self.run_examples).reply(event)
        except Exception as error:
            cause = str(error) if isinstance(error, RefuteError) else f"internal error: {error!r}"
            message = printable(f"refute could not check: {cause}")
            print(message, file=sys.stderr)
            reply = to_user(event, message) if event else {}
        print(json.dumps(reply))
