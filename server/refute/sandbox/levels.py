"""Finds the strongest containment that works on this machine, by trying it."""

import os
import sys
from enum import StrEnum
from functools import cache

from refute.finding import RefuteError
from refute.sandbox.policy import Limits
from refute.sandbox.view import build_view
from refute.sandbox.watched import RunFolder, Watched

TRIAL = Limits(wall_seconds=20)


class Level(StrEnum):
    """From the strongest to the weakest."""

    BUBBLEWRAP = "bubblewrap"
    NAMESPACES = "landlock+namespaces"
    LANDLOCK = "landlock"
    HOOKS = "audit-hooks"

    @property
    def summary(self) -> str:
        if self is Level.HOOKS:
            return "Python guards files and the network, so native code is not contained"
        loopback = "a private loopback" if self.has_loopback else "no loopback"
        return f"the kernel guards files and the network; {loopback}"

    @property
    def is_enforced(self) -> bool:
        """Whether the kernel guards files and the network, and so contains native code too."""
        return self is not Level.HOOKS

    @property
    def has_mounts(self) -> bool:
        return self in (Level.BUBBLEWRAP, Level.NAMESPACES)

    @property
    def has_loopback(self) -> bool:
        """Whether a run can have a network of its own, for its processes to talk on."""
        return self.has_mounts

    @property
    def needs_hooks(self) -> bool:
        """Landlock alone leaves a file's mode and times open to change."""
        return self in (Level.LANDLOCK, Level.HOOKS)


def level_in_force() -> Level:
    """The level that `REFUTE_SANDBOX` names, or else the strongest that works."""
    named = os.environ.get("REFUTE_SANDBOX")
    if not named:
        return next(level for level in Level if not obstacle(level))
    if named not in list(Level):
        raise RefuteError(f"REFUTE_SANDBOX is `{named}`; the levels are {', '.join(Level)}")
    if reason := obstacle(Level(named)):
        raise RefuteError(f"REFUTE_SANDBOX asks for {named}, which does not work here: {reason}")
    return Level(named)


def obstacle(level: Level) -> str:
    """Why `level` does not work here; empty when it does."""
    if level is Level.HOOKS:
        return ""
    return _try(level, os.environ.get("PATH", os.defpath))


@cache
def _try(level: Level, search_path: str) -> str:
    if sys.platform != "linux":
        return "it needs Linux"
    if level is Level.BUBBLEWRAP and not any(
        os.path.exists(os.path.join(folder, "bwrap")) for folder in search_path.split(os.pathsep)
    ):
        return "`bwrap` is not on PATH"
    folder = RunFolder()
    view = build_view(None, (), folder.writable)
    with Watched(["/bin/sh", "-c", ""], folder, level, view, TRIAL, {}) as trial:
        ending = trial.wait()
        return "" if ending.returncode == 0 else trial.last_words() or ending.reason
