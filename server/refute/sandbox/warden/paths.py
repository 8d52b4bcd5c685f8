"""Paths as plain strings, since `pathlib` is slow to import."""

import os


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def remove_tree(folder: str) -> None:
    """Deletes a scratch folder, even where the run took its own permissions away."""
    import contextlib
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        # Only Windows refuses to delete a read-only file.
        for name in folders + files * (os.name == "nt"):
            if not os.path.islink(path := os.path.join(parent, name)):
                with contextlib.suppress(OSError):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)
