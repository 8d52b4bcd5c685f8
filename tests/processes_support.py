"""Watches processes, any of which may end at any moment."""

import contextlib
import os
import time

import psutil

PATIENCE = float(os.environ.get("PATIENCE", 90))
"""Seconds to wait for anything. Shorten it while a test is failing."""


def wait_until(condition):
    """Waits for a true value and returns it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


def has_file(folder, name):
    """At any depth. Unlike `Path.glob`, it copes with folders that are deleted as it looks."""
    return any(name in files for _, _, files in os.walk(folder))


def descendants(parent, recursive=True):
    """Each with its command line. Those that have ended are left out."""
    found = {}
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in parent.children(recursive):
            with contextlib.suppress(psutil.NoSuchProcess):
                if words := process.cmdline():
                    found[process] = words
    return found


def still_running(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if runs(process)]


def kill(processes):
    """The end of one may take the others with it."""
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


def process_id(job, error=None):
    """A task that a worker process can import."""
    if error:
        raise error
    return psutil.Process().pid
