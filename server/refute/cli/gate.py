"""`refute gate`: fails CI on a description that its diff disproves."""

import sys
from pathlib import Path

from refute.claims import forge
from refute.claims.results import Verdict
from refute.cli import auditing, options
from refute.finding import RefuteError
from refute.output.claims import as_markdown


def main(argv: list[str]) -> int:
    return auditing.gated(lambda: _gate(argv))


def _gate(argv: list[str]) -> int:
    parser = options.command_parser("gate", auditing.GATE_EXIT_CODES)
    auditing.add_change(parser)
    auditing.add_threshold(parser, f"the setting, else {Verdict.CONTRADICTED}")
    parser.add_argument(
        "--comment",
        action="store_true",
        help="keep the result in one comment on the pull request, through `gh`",
    )
    args = parser.parse_args(argv)
    if args.comment and args.pr_cmd:
        parser.error("--comment writes through `gh`, so it does not go with --pr-cmd")
    audit = auditing.audit_change(args)
    status = auditing.exit_status(audit, args.fail_on or audit.fail_on or Verdict.CONTRADICTED)
    print(auditing.render(audit, args), flush=True)
    if args.comment:
        root = Path(audit.root)
        try:
            forge.comment(root, args.pr or forge.current_number(root), as_markdown(audit))
        except RefuteError as error:
            # A fork's token cannot comment, and that says nothing about the change.
            print(f"refute: no comment was posted: {error}", file=sys.stderr)
    return status
