"""Outlines of source files: their definitions, uses and tokens, for each language."""
