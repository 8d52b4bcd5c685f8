"""What refute tells a warden. The warden imports this for type checking only."""

from typing import TypedDict


class View(TypedDict):
    """Real paths. For any file, the deepest entry above it decides; by default it is readable."""

    hidden: list[str]
    readable: list[str]
    blank: list[str]
    """Hidden files that read as empty where there are mounts, since loaders open any `.env`."""
    listed: list[str]
    """Hidden folders that are on the import path, so their names must be listable."""
    writable: list[str]
    links: dict[str, str]
    """The symbolic links that lead to the readable and writable paths."""


class Orders(TypedDict):
    argv: list[str]
    cwd: str
    environment: dict[str, str]
    level: str
    view: View
    loopback: bool
    owner: int
    """The process whose end is also the run's."""
    folder: str
    wall_seconds: float | None
    cpu_seconds: float | None
    memory_bytes: int
    processes: int
    file_bytes: int
    output_bytes: int
