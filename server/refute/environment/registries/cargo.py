"""A registry of crates, through the user's `cargo`."""

import os
import re
from pathlib import Path

from refute.environment.registries import registry
from refute.environment.registries.registry import Answer, NoAnswer, Registry, run_client
from refute.project.cache import read_entry


class Cargo(Registry):
    """Runs outside the project, whose toolchain file or wrapper would be its code running."""

    def __init__(self, name: str, settings: tuple[str, ...]) -> None:
        super().__init__()
        self._name = name
        self._settings = settings

    def addresses(self, name: str) -> list[str]:
        """cargo does not print an address, so this is all that decides one."""
        home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
        files = [repr(read_entry(home / file)) for file in ("config", "config.toml")]
        variables = sorted(f"{k}={v}" for k, v in os.environ.items() if k.startswith("CARGO_REG"))
        return [self._name, *self._settings, *files, *variables]

    def label(self, name: str) -> str:
        return f"cargo's registry `{self._name}`"

    def fetch(self, name: str) -> Answer:
        settings = (*self._settings, "net.retry=0", f"http.timeout={registry.TIMEOUT_SECONDS:.0f}")
        options = [f"--config={setting}" for setting in settings]
        done = run_client(
            "cargo", "info", "--color=never", *options, f"--registry={self._name}", "--", name
        )
        if done.returncode == 0:
            return Answer(published=True)
        # The same words are used of a vendored folder, which holds only what is in use.
        if re.search(r"could not find `.*` in registry", done.stderr) and "Updating" in done.stderr:
            return Answer()
        status = re.search(r"got (\d{3})\b", done.stderr)
        cause = f"status {status[1]}" if status else f"try `cargo info {name}`"
        raise NoAnswer(f"{self.label(name)} gave no answer ({cause})")
