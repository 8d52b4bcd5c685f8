"""Runs the rules over a file. It owns guards, the second look, positions and counting."""
