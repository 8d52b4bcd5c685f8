"""Reads the preconditions, promises and exceptions that a docstring or a name states."""
