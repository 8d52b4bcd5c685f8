"""Stated behaviour: docstring examples and probing."""
