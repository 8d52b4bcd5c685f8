"""Whether a test suite is real: smells, score, clones and mutation."""
