"""Finds the interpreter that really runs a project, by reading files and starting no tool."""

from refute.environment.discovery.choosing import Interpreters, may_decide
from refute.environment.discovery.layout import own_interpreter
from refute.environment.discovery.requirements import Requirements, script_requirements

__all__ = ["Interpreters", "Requirements", "may_decide", "own_interpreter", "script_requirements"]
