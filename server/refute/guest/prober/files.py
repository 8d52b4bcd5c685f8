"""Makes the files and folders that a call looks for in the scratch folder, as it looks for them."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
from collections.abc import Iterator
from typing import Any, Callable

MOST_MADE = 6
"""In one call, so that a search for a free name ends."""
MOST_FOLDERS = 300
LARGEST_SAMPLE = 20_000
PLAIN_CONTENTS = {
    **dict.fromkeys((".json", ".jsonl"), "{}\n"),
    **dict.fromkeys((".yaml", ".yml"), "a: 1\n"),
    **dict.fromkeys((".toml", ".py"), "a = 1\n"),
    **dict.fromkeys((".xml", ".html"), "<a>b</a>\n"),
    **dict.fromkeys((".db", ".sqlite", ".sqlite3"), ""),
    ".csv": "a,b\n1,2\n",
    ".ini": "[a]\nb = 1\n",
    ".md": "# a\n\nb\n",
}
STANDARD_LIBRARY = ("<frozen ", os.path.dirname(os.__file__) + os.sep)


class Files:
    def __init__(
        self, roots: list[str], samples: dict[str, str], is_project_file: Callable[[str], bool]
    ) -> None:
        """`samples` holds, by suffix, the text of files that the project's tests wrote."""
        self._roots, self._samples, self._is_project_file = roots, samples, is_project_file
        self._scratch = (os.path.join(os.getcwd(), ""), os.path.expanduser("~/"))
        self._names: list[str] | None = None
        self._call = ""
        self.missed = False
        """The last call looked for one that was not there."""
        self.made: list[str] = []
        self._litter: list[str] = []
        self._shipped: dict[str, str] = {}
        sys.addaudithook(self._audit)

    @contextlib.contextmanager
    def provided(self, names: list[str], call: str) -> Iterator[None]:
        """A folder holds files of these `names`. With none, nothing is made.

        Afterwards they are removed, as is what the call wrote under a name that it was given.
        """
        if names and not self._shipped:  # Listed before the call, which a hidden folder would stop.
            self._shipped = _shipped_files(self._roots)
        stat, before = os.stat, set(os.listdir(self._scratch[0]))

        def watched(path: Any, *arguments: Any, **options: Any) -> os.stat_result:
            self._look(path, None)
            return stat(path, *arguments, **options)

        self._call = call
        self._names, self.missed, self.made, os.stat = names, False, [], watched
        try:
            yield
        finally:
            self._names, os.stat = None, stat
            new = set(os.listdir(self._scratch[0])) - before
            self._litter += [self._scratch[0] + name for name in new if repr(name)[1:-1] in call]
            while self._litter:
                shutil.rmtree(path := self._litter.pop(), ignore_errors=True)
                with contextlib.suppress(OSError):
                    os.remove(path)

    def _audit(self, event: str, arguments: Any) -> None:
        if event == "open" and not arguments[2] & os.O_CREAT:
            self._look(arguments[0], False)
        elif event in ("os.listdir", "os.scandir"):
            self._look(arguments[0], True)

    def _look(self, name: Any, is_folder: bool | None) -> None:
        names = self._names
        if names is None or not isinstance(name, (str, os.PathLike)):
            return
        self._names = None  # This looks at files too.
        try:
            path = os.path.abspath(name)
            if (
                path.startswith(self._scratch)
                and self._is_asked(path)
                and _is_void(path, is_folder)
            ):
                self.missed = True
                if names and len(self.made) < MOST_MADE:
                    self.made.append(path)
                    self._make(path, is_folder, names)
        except (OSError, TypeError, ValueError):
            pass  # The call itself will say so.
        finally:
            self._names = names

    def _is_asked(self, path: str) -> bool:
        """By the project. A library that looks for its own settings does better without them."""
        if "." in os.path.basename(path) and f"{os.path.basename(path)}'" in self._call:
            return True
        frame: Any = sys._getframe(3)
        while frame and not self._is_project_file(file := frame.f_code.co_filename):
            if not file.startswith(STANDARD_LIBRARY) or "-packages" in file or "importlib" in file:
                return False
            frame = frame.f_back
        return frame is not None

    def _make(self, path: str, is_folder: bool | None, names: list[str]) -> None:
        if is_folder or (is_folder is None and not os.path.splitext(path)[1]):
            for folder in (path, os.path.join(path, "a")):
                for name in names:
                    self._make(os.path.join(folder, name), False, names)
            return
        outermost = path
        while not os.path.lexists(os.path.dirname(outermost)):
            outermost = os.path.dirname(outermost)
        self._litter.append(outermost)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        name = os.path.basename(path)
        suffix = os.path.splitext(name)[1] or os.path.splitext(names[0])[1]
        sample = self._shipped.get(name) or (
            suffix not in self._samples and self._shipped.get(suffix)
        )
        if sample:
            shutil.copyfile(sample, path)
        else:
            with open(path, "w", encoding="utf-8") as file:
                file.write({**PLAIN_CONTENTS, **self._samples}.get(suffix, "a\n"))


def link_entries(root: str) -> None:
    """Makes the working folder look like the project's root, which cannot be written to."""
    with contextlib.suppress(OSError):
        for name in set(os.listdir(root)).difference(os.listdir()):
            if not name.startswith("."):
                os.symlink(os.path.join(root, name), name)


def _shipped_files(roots: list[str]) -> dict[str, str]:
    """The project's small files by name, and those that are its test data by suffix too."""
    found: dict[str, str] = {}
    for root in roots:
        for (folder, below, names), _ in zip(os.walk(root), range(MOST_FOLDERS)):
            below[:] = sorted(b for b in below if b[0] != "." and "pyvenv.cfg" not in names)
            is_data = any(word in folder[len(root) :] for word in ("test", "example", "sample"))
            for name in sorted(names):
                path = os.path.join(folder, name)
                if os.path.isfile(path) and _is_sample(path):
                    keys = [name.replace(".example", ""), os.path.splitext(name)[1] * is_data]
                    found.update((key, path) for key in keys if key and key not in found)
    return found


def _is_sample(path: str) -> bool:
    try:
        with open(path, "rb"):  # Only this tells whether the sandbox hides it.
            return 0 < os.path.getsize(path) <= LARGEST_SAMPLE
    except OSError:
        return False


def _is_void(path: str, is_folder: bool | None) -> bool:
    return not os.path.lexists(path) or bool(is_folder and not os.listdir(path))
