"""An interpreter's description. `environment/discovery` finds and asks them."""

from dataclasses import dataclass
from pathlib import Path

OLDEST = (3, 9)
NO_INTERPRETER = "no interpreter that runs the project was found"


@dataclass(frozen=True)
class Interpreter:
    executable: Path
    version: tuple[int, int, int]
    platform: str
    prefix: Path
    base_prefix: Path
    stdlib_paths: tuple[Path, ...]
    site_paths: tuple[Path, ...]
    """With none, it runs without its packages."""
    origin: str = ""
    """How it was chosen, such as `found above the file`."""
    notes: tuple[str, ...] = ()
    """What was passed over on the way to it, and why."""
    shipped_in: Path | None = None
    """The checkout that it came with, if it did. Nothing that it says of itself is then trusted."""
    problem: str = ""
    """If set, no interpreter runs the project, and this says why. This one is never started."""

    @property
    def identity(self) -> object:
        """The same for two that give the same answers, however each was found."""
        return self.executable, self.version, self.site_paths, self.shipped_in, self.problem

    @property
    def label(self) -> str:
        return "no interpreter" if self.problem else f"Python {'.'.join(map(str, self.version))}"
