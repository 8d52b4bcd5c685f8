"""What every registry answers, and the cache of its answers."""

import hashlib
import json
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from refute.project.cache import cache_folder, read_entry, write_entry
from refute.project.programs import on_path

TIMEOUT_SECONDS = 10.0
# A package client has to start before it can ask.
CLIENT_SECONDS = 60.0
AT_ONCE = 6
KEEP_SECONDS = {True: 24 * 3600, False: 3600}
# After this many questions in a row go unanswered, the rest of the run asks no more.
PATIENCE = 12


class NoAnswer(Exception):
    """The registry said neither yes nor no. The message holds no credentials."""


@dataclass(frozen=True)
class Answer:
    published: bool = False
    first_release: str = ""
    """An ISO 8601 time, where the registry tells it."""
    empty: bool = False
    """It is registered, with nothing to install."""
    modules: list[str] | None = None
    """The top-level modules of a Python distribution, where they were asked for and found."""
    failure: str = ""
    """Why there is no answer; when it is set, the other fields say nothing."""


class Registry(ABC):
    def __init__(self) -> None:
        self._answers: dict[str, Answer] = {}
        self._failures: list[str] = []

    @abstractmethod
    def addresses(self, name: str) -> list[str]:
        """Where `name` is looked for. Raises NoAnswer."""

    @abstractmethod
    def fetch(self, name: str) -> Answer:
        """Asks, past the cache. Raises NoAnswer."""

    def label(self, name: str) -> str:
        return ", ".join(dict.fromkeys(map(host_of, self.addresses(name))))

    def ask(self, names: Iterable[str]) -> dict[str, Answer]:
        names = list(names)
        if new := [name for name in dict.fromkeys(names) if name not in self._answers]:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(AT_ONCE) as pool:
                self._answers.update(zip(new, pool.map(self._answer, new), strict=True))
        return {name: self._answers[name] for name in names}

    def _answer(self, name: str) -> Answer:
        try:
            key = repr((type(self).__name__, self.addresses(name), name)).encode()
        except NoAnswer as error:
            return Answer(failure=str(error))
        entry = cache_folder() / "registries" / f"{hashlib.sha256(key).hexdigest()}.json"
        if kept := _kept(entry):
            return kept
        if len(failures := self._failures) >= PATIENCE:
            return Answer(failure=f"not asked, after {PATIENCE} failures: {failures[-1]}")
        try:
            answer = self.fetch(name)
        except NoAnswer as error:
            self._failures.append(str(error))
            return Answer(failure=str(error))
        self._failures = []
        write_entry(entry, json.dumps([time.time(), asdict(answer)]).encode())
        return answer


def _kept(entry: Path) -> Answer | None:
    try:
        written, fields = json.loads(read_entry(entry) or b"")
        answer = Answer(**fields)
        return answer if 0 <= time.time() - written < KEEP_SECONDS[answer.published] else None
    except (ValueError, TypeError, KeyError):
        return None


def host_of(address: str) -> str:
    """All that is shown of an address: some registries put a token in the path."""
    if address.startswith("file:"):
        return "a local folder"
    try:
        parts = urlsplit(address)
        host = f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except ValueError:
        host = None
    # An unescaped `/` in a password makes the user name look like the host.
    return host if host and "@" not in parts.path else "the configured address"


def run_client(
    program: str, *args: str, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs the user's package client, by default where no project can configure it."""
    executable = next(on_path(program), None)
    if not executable:
        raise NoAnswer(f"`{program}` is not on PATH, and only it knows which registry to ask")
    try:
        with tempfile.TemporaryDirectory() as empty:
            return subprocess.run(
                [executable, *args],
                cwd=cwd or empty,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=CLIENT_SECONDS,
            )
    except subprocess.TimeoutExpired as error:
        raise NoAnswer(f"`{program}` did not answer in {CLIENT_SECONDS:g} s") from error
    except OSError as error:
        raise NoAnswer(f"`{program}` cannot be run: {error.strerror}") from error
