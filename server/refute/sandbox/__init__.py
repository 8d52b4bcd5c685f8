"""The only code that starts other people's code, their interpreters included.

A `Policy` says what a run may touch, and `level_in_force().is_enforced` whether the kernel holds it
to that. One with no `readable` folders shows the installed packages and nothing of the project.
"""

from refute.sandbox.guest import Guest, GuestLost
from refute.sandbox.levels import Level, level_in_force
from refute.sandbox.policy import Limits, Policy
from refute.sandbox.run import Finished, refusal, run_command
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
    "refusal",
    "run_command",
]
