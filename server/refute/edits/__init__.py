"""Builds the edits of a fix: positions, arguments, imports."""
