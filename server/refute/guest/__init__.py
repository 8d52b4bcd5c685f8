"""Runs in the project's interpreter, 3.9 to 3.14, so it uses the standard library only."""
