"""What a sandboxed run may touch and use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from refute.project.interpreters import Interpreter


@dataclass(frozen=True)
class Limits:
    """Each bounds the whole process tree, but for `file_mb`. None means no limit."""

    wall_seconds: float | None = None
    cpu_seconds: float | None = None
    memory_mb: int = 512
    processes: int = 64
    file_mb: int = 128
    output_mb: int = 16


@dataclass(frozen=True)
class Policy:
    interpreter: Interpreter
    readable: tuple[Path, ...] = ()
    """A project's root, then the folders that it imports from. Their secrets stay hidden.

    With none, a run sees the system's folders and the installed packages, and no project.
    """
    limits: Limits = Limits()
    writable: tuple[Path, ...] = ()
    """Scratch folders that the caller made, and deletes."""
    cache: Path | None = None
    """A lasting folder for what libraries build on first use. Each project gets its own part."""
    loopback: bool = False
    """Lets the run's processes reach one another by socket, where the level can."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """Variables to add to the stripped environment."""
    installations: tuple[Path, ...] = ()
    """Other Pythons that the command may start, by their prefixes."""
