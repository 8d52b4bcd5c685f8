"""Waits for what another process does."""

import os
import time

PATIENCE = 90


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)


def has_file(folder, name):
    """At any depth. Unlike `Path.glob`, it copes with folders that are deleted as it looks."""
    return any(name in files for _, _, files in os.walk(folder))
