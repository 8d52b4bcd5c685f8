"""The editor's settings, and the workspace folders that each have their own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from refute.commands.workers.process import Choice

MODES = ("workspace", "openFilesOnly")
LENSES = ("contracts", "probe")
SMELLS = ("vacuous", "no-assert", "weak-assert", "duplicate", "no-production", "sleep")


@dataclass(frozen=True)
class EditorSettings:
    python: str | None = None
    diagnostic_mode: str = "workspace"
    lenses: tuple[str, ...] = LENSES
    test_smells: tuple[str, ...] = ()
    run_on_save: bool = False
    online: bool = False
    test_command: str | None = None
    status_notifications: bool = False
    clipboard: bool = False
    results_view: bool = False
    diagnostics_in_hover: bool = False
    pull_diagnostics: bool = True

    def updated(self, sent: object, complain: Callable[[str], None]) -> "EditorSettings":
        """With the values that a client sent. Unknown keys are the client's own."""
        changes: dict[str, Any] = {}
        for key, (name, expected) in KEYS.items():
            value = sent.get(key) if isinstance(sent, Mapping) else None
            if value in (None, ""):
                continue
            if value == {} and isinstance(expected, list):  # Lua cannot tell [] from {}
                value = []
            if wanted := _wanted_instead(value, expected):
                complain(f"the setting `{key}` must be {wanted}, so {value!r} is ignored")
            else:
                changes[name] = tuple(value) if isinstance(value, list) else value
        return replace(self, **changes)


# A type, a tuple of alternatives, or a list of what a list may hold.
KEYS: dict[str, tuple[str, type | tuple[str, ...] | list[str]]] = {
    "python": ("python", str),
    "diagnosticMode": ("diagnostic_mode", MODES),
    "lenses": ("lenses", list(LENSES)),
    "testSmells": ("test_smells", list(SMELLS)),
    "runOnSave": ("run_on_save", bool),
    "online": ("online", bool),
    "testCommand": ("test_command", str),
    "statusNotifications": ("status_notifications", bool),
    "clipboard": ("clipboard", bool),
    "resultsView": ("results_view", bool),
    "diagnosticsInHover": ("diagnostics_in_hover", bool),
    "pullDiagnostics": ("pull_diagnostics", bool),
}


def _wanted_instead(value: object, expected: type | tuple[str, ...] | list[str]) -> str:
    if isinstance(expected, tuple):
        return "" if value in expected else f"one of {', '.join(expected)}"
    if isinstance(expected, list):
        fits = isinstance(value, list) and all(item in expected for item in value)
        return "" if fits else f"a list of {', '.join(expected)}"
    return "" if isinstance(value, expected) else {str: "text", bool: "true or false"}[expected]


@dataclass(frozen=True)
class Folder:
    path: Path | None
    """None stands for all that lies outside the workspace."""
    settings: EditorSettings = field(default_factory=EditorSettings)

    @property
    def choice(self) -> Choice:
        return Choice(self.settings.python, self.path) if self.settings.python else Choice()


@dataclass(frozen=True)
class Folders:
    inside: tuple[Folder, ...] = ()
    outside: Folder = Folder(None)

    def of(self, path: Path) -> Folder:
        holding = [folder for folder in self.inside if path.is_relative_to(folder.path or path)]
        return max(holding, key=lambda folder: len(str(folder.path)), default=self.outside)

    @property
    def paths(self) -> list[Path]:
        return [folder.path for folder in self.inside if folder.path]

    @property
    def choices(self) -> frozenset[Choice]:
        return frozenset(folder.choice for folder in (*self.inside, self.outside))
