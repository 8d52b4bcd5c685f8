"""Runs docstring examples in the sandbox, and judges what they did."""
