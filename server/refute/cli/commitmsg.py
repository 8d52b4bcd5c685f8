"""`refute commitmsg`: checks a commit message against the staged diff, as a commit-msg hook."""

import contextlib
import sys
from pathlib import Path

from refute.claims.audit import Options, audit_message
from refute.claims.results import Verdict
from refute.cli import auditing, options
from refute.output.claims import as_terminal
from refute.output.style import printable


def main(argv: list[str]) -> int:
    return auditing.gated(lambda: _check(argv))


def _check(argv: list[str]) -> int:
    parser = options.command_parser("commitmsg", auditing.GATE_EXIT_CODES)
    parser.add_argument("file", metavar="FILE", help="the message, or - for standard input")
    parser.add_argument(
        "--repo",
        type=Path,
        default=Path(),
        metavar="FOLDER",
        help="the repository (default: the working folder)",
    )
    auditing.add_threshold(parser, Verdict.PANTS_ON_FIRE)
    auditing.add_output(parser)
    args = parser.parse_args(argv)
    text = auditing.read_input(args.file)
    audit = audit_message(args.repo, text, amend=_is_amending(), options=Options(plugins=True))
    status = auditing.exit_status(audit, args.fail_on or Verdict.PANTS_ON_FIRE)
    if args.format:
        print(auditing.render(audit, args))
    elif audit.accusations or status:
        only_accusations = args.fail_on != Verdict.UNVERIFIABLE
        print(as_terminal(audit, options.style_for(args), only_accusations))
    if status and args.file != "-":
        hint = (
            f"the message is kept in {printable(args.file)}; `git commit --no-verify` skips this "
            "check"
        )
        print(f"refute: {hint}", file=sys.stderr)
    return status


def _is_amending() -> bool | None:
    """git does not tell a hook, but its own command line shows it. None outside `git commit`."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process().parents():
            words = process.cmdline()
            if words and Path(words[0]).stem == "git" and "commit" in words:
                return any(len(word) > 3 and "--amend".startswith(word) for word in words)
    return None
