"""Finds what an AI made up in Python."""

__version__ = "0.1.0"
