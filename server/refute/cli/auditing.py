"""What `claims`, `gate` and `commitmsg` share: their flags, their input, and their exit status."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

from refute.claims import forge
from refute.claims.audit import Options, audit_commits, audit_description
from refute.claims.results import Audit, Verdict
from refute.cli import options
from refute.finding import RefuteError
from refute.output import claims
from refute.output.style import printable
from refute.project.git import DEEPEN, GitError, Repository

FORMATS = ("terminal", "markdown", "json")
NEVER = "never"
THRESHOLDS = (*map(str, list(Verdict)[1:]), NEVER)
PASS, AT_THRESHOLD, PANTS_ON_FIRE, COULD_NOT_RUN = 0, 1, 2, 3
GATE_EXIT_CODES = (
    "Exit status: 0 pass; 1 a verdict at the threshold; 2 pants-on-fire; 3 usage or git error."
)
MAX_INPUT_MB = 64


def add_change(parser: argparse.ArgumentParser) -> None:
    """The flags that say which words to check against which diff."""
    parser.add_argument(
        "--repo",
        type=Path,
        default=Path(),
        metavar="FOLDER",
        help="the repository (default: the working folder)",
    )
    parser.add_argument(
        "--base",
        metavar="REF",
        help="what the change will be merged into (default: the setting, else the main branch)",
    )
    parser.add_argument("--head", metavar="REF", help="the end of the change (default: HEAD)")
    words = parser.add_mutually_exclusive_group(required=True)
    words.add_argument("--desc", metavar="FILE", help="the description, or - for standard input")
    words.add_argument(
        "--pr", type=options.positive_int, metavar="N", help="a pull request, read through `gh`"
    )
    words.add_argument("--commits", action="store_true", help="each message against its own commit")
    parser.add_argument(
        "--pr-cmd",
        metavar="COMMAND",
        help='what prints the description for --pr, as in "glab mr view {pr}"; no shell runs it',
    )
    parser.add_argument(
        "--run-tests",
        action="store_true",
        help='settle "all tests pass" on a sandboxed copy of the head',
    )
    parser.add_argument(
        "--test-cmd",
        metavar="COMMAND",
        help="what --run-tests runs (default: pytest, else unittest)",
    )
    parser.add_argument(
        "--timeout",
        type=options.positive_float,
        default=Options.timeout,
        metavar="SECONDS",
        help="the time that the tests may take (default: %(default)g)",
    )
    options.add_python(parser)
    add_output(parser)


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="(default: the setting, else terminal)")
    options.add_colour(parser)


def add_threshold(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--fail-on", choices=THRESHOLDS, help=f"the mildest verdict that fails (default: {default})"
    )


def audit_change(args: argparse.Namespace) -> Audit:
    for flag, needs in (("pr_cmd", "pr"), ("test_cmd", "run_tests")):
        if getattr(args, flag) is not None and not getattr(args, needs):
            raise RefuteError(f"--{flag} goes with --{needs}".replace("_", "-"))
    command = () if args.test_cmd is None else forge.split_command(args.test_cmd, "--test-cmd")
    how = Options(True, args.run_tests, tuple(command), args.python, args.timeout)
    base, head = args.base, args.head
    if args.commits:
        return audit_commits(args.repo, base=base, head=head or "HEAD", options=how)
    if args.pr:
        repository = Repository(args.repo)
        request = forge.pull_request(repository.root, args.pr, args.pr_cmd)
        text = request.description
        if request.base_branch and not base:
            names = (f"origin/{request.base_branch}", request.base_branch)
            base = next(filter(repository.find, names), names[0])
        if request.head_sha and not head and not repository.find(head := request.head_sha):
            hint = DEEPEN if repository.is_shallow else f"run `gh pr checkout {args.pr}`"
            raise GitError(f"the head of the pull request, {head[:10]}, is not here; {hint}")
    else:
        text = read_input(args.desc)
    return audit_description(args.repo, text, base=base, head=head or "HEAD", options=how)


def read_input(name: str) -> str:
    """A file, or standard input for `-`."""
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            data = file.read(MAX_INPUT_MB * 2**20 + 1)
    except OSError as error:
        raise RefuteError(f"cannot read {printable(name)}: {error.strerror}") from error
    if len(data) > MAX_INPUT_MB * 2**20:
        raise RefuteError(f"{printable(name)} is larger than the limit of {MAX_INPUT_MB} MB")
    text = data.decode(json.detect_encoding(data), errors="replace")
    if "\0" in text:
        raise RefuteError(f"{printable(name)} is not text: it holds null bytes")
    return text


def render(audit: Audit, args: argparse.Namespace) -> str:
    match _chosen(args.format or audit.format or FORMATS[0], "format", FORMATS):
        case "json":
            return json.dumps(claims.as_json(audit), indent=2)
        case "markdown":
            return claims.as_markdown(audit)
    return claims.as_terminal(audit, options.style_for(args))


def exit_status(audit: Audit, threshold: str) -> int:
    if _chosen(threshold, "fail_on", THRESHOLDS) == NEVER:
        return PASS
    worst = max((claim.verdict.rank for claim in audit.claims), default=0)
    if worst == Verdict.PANTS_ON_FIRE.rank:
        return PANTS_ON_FIRE
    return AT_THRESHOLD if worst >= Verdict(threshold).rank else PASS


def _chosen(value: str, setting: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise RefuteError(
            f"the setting `{setting}` is {value!r}; it must be one of {', '.join(choices)}"
        )
    return value


def gated(run: Callable[[], int]) -> int:
    """Runs a command whose statuses 1 and 2 are verdicts, so that no failure may take them."""
    try:
        return run()
    except SystemExit as request:
        return COULD_NOT_RUN if request.code else PASS
    except RefuteError as error:
        print(f"refute: {error}", file=sys.stderr)
    except Exception:
        sys.excepthook(*sys.exc_info())
    return COULD_NOT_RUN
