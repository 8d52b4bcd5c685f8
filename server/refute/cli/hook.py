"""`refute hook`. It always exits with 0, since an agent takes 2 as an order to keep going."""

import json
import sys

from refute.cli.options import add_python, command_parser
from refute.finding import RefuteError
from refute.hooks.events import parse_event
from refute.hooks.hook import Hook
from refute.output.style import printable


def main(argv: list[str]) -> int:
    parser = command_parser(
        "hook", "Reads the event of Claude Code or Cursor on standard input. See `refute init`."
    )
    add_python(parser)
    parser.add_argument("--run", action="store_true", help="also run docstring examples")
    parser.add_argument("--online", action="store_true", help="ask registries about packages")
    args = None
    try:
        args = parser.parse_args(argv)
    except SystemExit as stop:
        if not stop.code:
            return 0
    if sys.stdin.isatty():
        parser.print_help()
        return 0
    event = None
    try:
        event = parse_event(sys.stdin.buffer.read())
        if args is None:
            raise RefuteError(f"`refute hook` does not take `{' '.join(argv)}`")
        reply = Hook(args.python, args.online, args.run).reply(event)
    except Exception as error:
        cause = str(error) if isinstance(error, RefuteError) else f"internal error: {error!r}"
        message = printable(f"refute could not check: {cause}")
        print(message, file=sys.stderr)
        reply = event.to_user(message) if event else {}
    print(json.dumps(reply))
    return 0
