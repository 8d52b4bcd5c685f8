"""The only code that starts the user's code."""

from refute.sandbox.guest import Guest, GuestLost
from refute.sandbox.levels import Level, level_in_force
from refute.sandbox.policy import Limits, Policy
from refute.sandbox.run import Finished, run_command
from refute.sandbox.watched import CannotStart

__all__ = [
    "CannotStart",
    "Finished",
    "Guest",
    "GuestLost",
    "Level",
    "Limits",
    "Policy",
    "level_in_force",
    "run_command",
]
