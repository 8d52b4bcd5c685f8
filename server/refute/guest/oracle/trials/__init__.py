"""Trials: calls of library code, each in a child of the oracle that the kernel confines."""
