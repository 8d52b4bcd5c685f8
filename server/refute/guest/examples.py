"""Runs examples as doctest does, and reports what each did. refute does the judging."""

from __future__ import annotations
import __future__

import builtins
import contextlib
import io
import linecache
import os
import re
import sys
from traceback import format_exception_only, walk_tb

from . import guard
from .loaded import Loaded
from .loading import load_module, remember_source
from .terms import TERMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType, ModuleType
    from typing import Any

    from .channel import Channel

MAX_OUTPUT = MAX_COPIED = 2**20
EXAMPLE_FILE = "<example "
INSTALLED = tuple(TERMS["installed"])
# The sandbox changes these too, but to values that serve as well.
HARMLESS_VARIABLES = {"PATH", "TMPDIR", "TEMP", "TMP"}
# A line that fails on purpose, or for want of something that the user supplies.
EXPECTS_FAILURE = re.compile(r"\b(raise|assert|environ|getenv|argv)\b")


def serve(channel: Channel) -> None:
    request = channel.receive()
    _mirror(request["folders"])
    witness, loaded = Witness(), Loaded()
    skipped: list[int] | None = [] if request["past_errors"] else None
    raised = None
    try:
        module = load_module(**request["loading"], skipped=skipped)
    except BaseException as error:
        raised = _describe(error)
    steps = list(witness.steps)
    files = _project_files() if steps or skipped else []
    report = {"raised": raised, "deeds": witness.take(), "skipped": skipped or []}
    channel.send({**report, "steps": steps, "files": files, "loaded": loaded.take()})
    if raised:
        return
    output = Output()
    for docstring in request["docstrings"]:
        live = _live_docstring(module, docstring["owner"])
        openings = (source.partition("\n")[0].strip() for source in docstring["sources"])
        in_force = not docstring["contested"] or all(line in live for line in openings)
        channel.send({"in_force": in_force, "live": live})
        if in_force:
            for result in _run(docstring, dict(vars(module)), output):
                channel.send({**result, "deeds": witness.take(), "loaded": loaded.take()})


def _project_files() -> list[str]:
    spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    files = [space.get("__file__") for space in spaces]
    return [file for file in files if isinstance(file, str) and not file.startswith(INSTALLED)]


def _mirror(folders: list[str]) -> None:
    """Links the project's files into the scratch folder: relative paths can read, and write."""
    for folder in folders:
        with contextlib.suppress(OSError):
            for name in set(os.listdir(folder)).difference(os.listdir()):
                with contextlib.suppress(OSError):
                    _link(os.path.join(folder, name), name)


def _link(path: str, name: str) -> None:
    if os.name != "nt":
        os.symlink(path, name)
    # Windows lets few users make links, and a copy of each small data file serves nearly as well.
    elif not name.endswith(".py") and os.path.getsize(path) <= MAX_COPIED:
        with open(path, "rb") as original, open(name, "wb") as copy:
            copy.write(original.read())


class Output(io.StringIO):
    is_value = False
    """It holds the value of an expression, and nothing that was printed."""

    def display(self, value: object) -> None:
        self.is_value = not self.tell()
        sys.__displayhook__(value)

    def take(self) -> str:
        text, self.is_value = self.getvalue(), False
        self.seek(0)
        self.truncate()
        return text + "\n" if text and not text.endswith("\n") else text

    def close(self) -> None:
        """An example that closes standard output must not end the run."""


class Witness:
    """Notes each time that code meets something which the sandbox has changed."""

    def __init__(self) -> None:
        self._deeds: dict[str, None] = {}
        self.steps: dict[tuple[str, int, str], None] = {}
        """Each deed, with the file and line of the top-level statement that led to it."""
        scratch = os.getcwd()
        withheld = set(TERMS["withheld"]) - HARMLESS_VARIABLES
        environ: Any = type(os.environ)
        look_up = environ.__getitem__

        def watched_look_up(variables: object, name: str) -> object:
            if name in withheld:
                self._note(f"use the environment variable {name}")
            return look_up(variables, name)

        def watch_listing(event: str, arguments: tuple[Any, ...]) -> None:
            if event in guard.LISTS and str(arguments[0] or ".") in (".", "./", scratch):
                self._note("list the working folder")

        environ.__getitem__ = watched_look_up
        sys.addaudithook(watch_listing)
        guard.install(self._note)

    def take(self) -> list[str]:
        deeds, self._deeds = self._deeds, {}
        return [*deeds, *guard.deeds_of_forks()]

    def _note(self, deed: str) -> None:
        # Libraries feel out the machine as they are imported, and cope with what they find.
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        name = frame.f_code.co_filename if frame else ""
        if not name.startswith(INSTALLED) or name == sys.argv[0]:
            self._deeds[deed] = None
            self.steps[name, frame.f_lineno if frame else 0, deed] = None


def _live_docstring(module: ModuleType, owner: str) -> str:
    try:
        value: object = module
        for name in owner.split(".") if owner != "<module>" else ():
            value = vars(value)[name]
        wrapped = value.__func__ if isinstance(value, (classmethod, staticmethod)) else value
        return str.expandtabs(wrapped.__doc__ or "")
    except Exception:
        return ""


def _run(
    docstring: dict[str, Any], namespace: dict[str, Any], output: Output
) -> Iterator[dict[str, Any]]:
    features = (getattr(__future__, name) for name in __future__.all_feature_names)
    imported = set(map(id, namespace.values()))
    flags = sum(feature.compiler_flag for feature in features if id(feature) in imported)
    # Showing a value sets `_`, which gettext may have installed.
    underscore = {name: value for name, value in vars(builtins).items() if name == "_"}
    sys.stdout, sys.displayhook = output, output.display
    for number, source in enumerate(docstring["sources"]):
        name = f"{EXAMPLE_FILE}{docstring['owner']}[{number}]>"
        remember_source(name, source)
        raised = None
        try:
            exec(compile(source, name, "single", flags, dont_inherit=True), namespace)
        except BaseException as error:
            raised = _describe(error)
        is_value, text = output.is_value, output.take()
        cut = len(text) > MAX_OUTPUT
        yield {"output": text[:MAX_OUTPUT], "is_value": is_value, "cut": cut, "raised": raised}
    vars(builtins).pop("_", None)
    vars(builtins).update(underscore)


def _describe(error: BaseException) -> dict[str, Any]:
    lines = format_exception_only(type(error), error)
    if isinstance(error, SyntaxError):
        lines = lines[next(i for i, line in enumerate(lines) if not line.startswith(" ")) :]
    frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    project = [place for place in frames[1:] if not place[0].startswith((*INSTALLED, "<"))]
    return {
        "message": "".join(lines)[:MAX_OUTPUT],
        "place": project[-1] if project else None,
        "is_fault": isinstance(error, Exception)
        and "partially initialized" not in lines[-1]
        and frames[-1:] == project[-1:]
        and not EXPECTS_FAILURE.search(linecache.getline(*frames[-1])),
        "causes": [cause for link in _chain(error) if (cause := _outside_cause(link))],
    }


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    for link in chain:
        grouped = link.args[1] if type(link).__name__.endswith("ExceptionGroup") else ()
        for cause in (link.__cause__ or link.__context__, *grouped):
            if isinstance(cause, BaseException) and not any(cause is seen for seen in chain):
                chain.append(cause)
    return chain


def _outside_cause(error: BaseException) -> tuple[str, str] | None:
    """The kind of `error` and its particulars, if it says nothing of the code's own behaviour."""
    codes = [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
    last = codes[-1].co_filename if codes else ""
    said = format_exception_only(type(error), error)[-1].strip()
    if type(error).__name__ in ("Skipped", "SkipTest"):
        return "skip", str(error)
    if isinstance(error, ModuleNotFoundError):
        return "module", error.name or said
    if isinstance(error, ImportError) and (error.name is None or ".so" in said or "DLL" in said):
        return "machine", said
    if isinstance(error, NameError) and last.startswith(EXAMPLE_FILE):
        return "name", str(error)
    if isinstance(error, SyntaxError) and last == __file__:
        return "syntax", str(error.msg)
    if isinstance(error, KeyError) and last == os.getenv.__code__.co_filename:
        return "variable", str(error)
    if isinstance(error, EOFError) and "reading a line" in said:
        return "input", ""
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno):
        return "machine", said
    if isinstance(error, FileNotFoundError) or type(error).__name__ in ("TclError", "BdbQuit"):
        return "machine", said
    return None
