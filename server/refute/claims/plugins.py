"""Patterns and checkers from a project's plugins.

They are read from the base commit, so that a change cannot supply its own judge, and they run in
the sandbox, where they see nothing but what they are sent.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

from refute.claims.claim import Claim
from refute.claims.diff import Diff
from refute.claims.prose.extract import Pattern
from refute.claims.results import MAX_EVIDENCE, Evidence, Ruling, Verdict, unverifiable
from refute.environment.discovery import own_interpreter
from refute.finding import RefuteError
from refute.project.git import Repository
from refute.sandbox import Guest, GuestLost, Policy
from refute.syntax.text import Unreadable, decode

SECONDS = 30


class Plugins:
    def __init__(self, repository: Repository, commit: str, names: Sequence[str]) -> None:
        sources = {name: _source(repository, commit, name) for name in names}
        self._guest = Guest("plugins", Policy(own_interpreter()))
        self._sent: Diff | None = None
        try:
            loaded = self._ask({"load": sources})
            if "error" in loaded:
                raise RefuteError(f"cannot load a plugin: {loaded['error']}")
        except BaseException:
            self._guest.close()
            raise
        self.patterns = [
            Pattern(kind, re.compile(source, flags)) for kind, source, flags in loaded["patterns"]
        ]
        self._checked = set(loaded["checkers"])
        self.kinds = self._checked | {pattern.kind for pattern in self.patterns}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._guest.close()

    def check(self, claim: Claim, diff: Diff) -> Ruling | None:
        if claim.kind not in self._checked:
            return None
        target = claim.target.text if claim.target else ""
        request: dict[str, object] = {
            "claim": {
                "kind": claim.kind,
                "text": claim.text,
                "target": target,
                "detail": claim.detail,
            }
        }
        if diff is not self._sent:
            request["files"], self._sent = _files(diff), diff
        answer = self._ask(request)
        if "error" in answer:
            return unverifiable(f"a plugin failed: {answer['error']}")
        if answer["verdict"] is None:
            return None
        evidence = tuple(Evidence(*each) for each in answer["evidence"][:MAX_EVIDENCE])
        return Ruling(Verdict(answer["verdict"]), answer["explanation"], evidence)

    def _ask(self, request: object) -> Any:
        self._guest.send(request)
        try:
            return self._guest.receive(SECONDS)
        except GuestLost as lost:
            raise RefuteError(f"a plugin {lost.reason}") from lost


def _source(repository: Repository, commit: str, name: str) -> str:
    content = repository.read(commit, name.removeprefix("./"))
    if content is None:
        raise RefuteError(f"the plugin `{name}` is not a file of the base commit")
    try:
        return decode(content)
    except Unreadable as error:
        raise RefuteError(f"the plugin `{name}` cannot be read: {error}") from error


def _files(diff: Diff) -> list[dict[str, object]]:
    texts = [change for change in diff.changes if not change.binary]
    diff.old.load(change.old_path for change in texts)
    diff.new.load(change.path for change in texts)
    return [
        {key: value for key, value in asdict(change).items() if key != "gaps"}
        | {"before": None if change.binary else diff.old.read(change.old_path)}
        | {"after": None if change.binary else diff.new.read(change.path)}
        for change in diff.changes
    ]
