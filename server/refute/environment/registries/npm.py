"""The npm registry, through the user's `npm`, which knows their scopes, logins and proxies."""

import json
import threading
from pathlib import Path

from refute.environment.registries import registry
from refute.environment.registries.registry import Answer, NoAnswer, Registry, run_client
from refute.project.manifests.reading import Table, table

# The project's `.npmrc` could name any program as git.
OWN_GIT = "--git=git"
QUIETLY = ("--json", "--logs-max=0", "--update-notifier=false", "--workspaces=false")


class Npm(Registry):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._settings: Table | None = None
        self._lock = threading.Lock()

    def addresses(self, name: str) -> list[str]:
        with self._lock:
            if self._settings is None:
                self._settings = self._run("config", "list")
        scope = name.partition("/")[0]
        address = self._settings.get(f"{scope}:registry") or self._settings.get("registry")
        if not address:
            raise NoAnswer("`npm config list` names no registry")
        return [address]

    def fetch(self, name: str) -> Answer:
        limits = ("--fetch-retries=0", f"--fetch-timeout={registry.TIMEOUT_SECONDS * 1000:.0f}")
        said = self._run("view", *limits, "--prefer-online", "--", name)
        error = table(said, "error")
        if not error:
            created = str(table(said, "time").get("created", ""))
            return Answer(True, created, empty=not said.get("versions"))
        if error.get("code") != "E404":
            raise NoAnswer(f"npm got no answer from {self.label(name)} ({error.get('code')})")
        # npm gives the same code for a name that is known, but has no version to install.
        known = str(error.get("summary")).startswith(("Unpublished", "No match"))
        return Answer(published=known, empty=known)

    def _run(self, command: str, *args: str) -> Table:
        done = run_client("npm", command, *QUIETLY, OWN_GIT, *args, cwd=self._folder)
        try:
            said = json.loads(done.stdout or ("" if done.returncode else "{}"))
        except ValueError:
            raise NoAnswer(f"`npm {command}` failed with status {done.returncode}") from None
        return table(said[-1] if isinstance(said, list) and said else said)
