"""Reads a pull request, and keeps one comment on it, through the user's own `gh`."""

import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refute.finding import RefuteError
from refute.project.programs import program

MARKER = "<!-- refute claims -->"
# GitHub refuses a longer comment.
MAX_COMMENT = 65_000
SECONDS = 120


@dataclass(frozen=True)
class PullRequest:
    description: str
    base_branch: str = ""
    head_sha: str = ""


def pull_request(folder: Path, number: int, command: str | None = None) -> PullRequest:
    """`command` prints the description, and has `{pr}` where the number goes."""
    if command is not None:
        words = [word.replace("{pr}", str(number)) for word in split_command(command, "--pr-cmd")]
        return PullRequest(_run(words, folder))
    fields = _object(
        ["pr", "view", str(number), "--json", "title,body,baseRefName,headRefOid"], folder
    )
    text = "\n\n".join(filter(None, (fields.get("title"), fields.get("body"))))
    return PullRequest(text, fields.get("baseRefName") or "", fields.get("headRefOid") or "")


def split_command(command: str, flag: str) -> list[str]:
    try:
        # On Windows a backslash separates folders, and escapes nothing.
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise RefuteError(f"{flag} cannot be split into words: {str(error).lower()}") from error
    if not words:
        raise RefuteError(f"{flag} is empty")
    return words


def current_number(folder: Path) -> int:
    """The pull request that a workflow runs for, or else that of the checked-out branch."""
    if running := re.match(r"refs/pull/(\d+)/", os.environ.get("GITHUB_REF", "")):
        return int(running[1])
    number = _object(["pr", "view", "--json", "number"], folder).get("number")
    if not isinstance(number, int):
        raise RefuteError("cannot tell which pull request to comment on; give --pr")
    return number


def comment(folder: Path, number: int, text: str) -> None:
    """Rewrites our earlier comment if there is one, and otherwise adds one."""
    if len(text) > MAX_COMMENT:
        text = text[:MAX_COMMENT].rpartition("\n")[0] + "\n\nThe rest does not fit in a comment."
    issues = "repos/{owner}/{repo}/issues"
    pages = _documents(_run(["gh", "api", "--paginate", f"{issues}/{number}/comments"], folder))
    marked = [
        each for page in pages for each in page if (each.get("body") or "").startswith(MARKER)
    ]
    ours = next(_own(marked, folder), None)
    method, address = (
        ("PATCH", f"comments/{ours['id']}") if ours else ("POST", f"{number}/comments")
    )
    body = json.dumps({"body": f"{MARKER}\n{text}"})
    _run(["gh", "api", "--method", method, f"{issues}/{address}", "--input", "-"], folder, body)


def _own(comments: list[dict[str, Any]], folder: Path) -> Iterator[dict[str, Any]]:
    """Anyone can paste the marker. A workflow's token has no user, and writes as a bot."""
    if not comments:
        return
    try:
        key, wanted = "login", _object(["api", "user"], folder).get("login")
    except RefuteError:
        key, wanted = "type", "Bot"
    yield from (each for each in comments if (each.get("user") or {}).get(key) == wanted)


def _object(arguments: Sequence[str], folder: Path) -> dict[str, Any]:
    found = next(_documents(_run(["gh", *arguments], folder)), None)
    if not isinstance(found, dict):
        raise RefuteError(f"`gh {arguments[0]} {arguments[1]}` printed no JSON object")
    return found


def _documents(output: str) -> Iterator[Any]:
    """`gh --paginate` prints one JSON document a page, back to back."""
    while output := output.lstrip():
        try:
            document, end = json.JSONDecoder().raw_decode(output)
        except ValueError as error:
            raise RefuteError(f"`gh` printed something other than JSON: {output[:80]!r}") from error
        yield document
        output = output[end:]


def _run(words: Sequence[str], folder: Path, text: str = "") -> str:
    try:
        done = subprocess.run(
            [program(words[0]), *words[1:]],
            cwd=folder,
            input=text.encode(),
            capture_output=True,
            timeout=SECONDS,
        )
    except OSError as error:
        raise RefuteError(f"cannot run `{words[0]}`: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise RefuteError(f"`{words[0]}` did not answer within {SECONDS} s") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise RefuteError(f"`{words[0]}` failed: {said or f'exit status {done.returncode}'}")
    return done.stdout.decode(errors="replace")
