"""Chooses among the interpreters in sight, in the order that docs/settings.md gives."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from refute.environment.discovery import installations, managers
from refute.environment.discovery.installations import executable_in
from refute.environment.discovery.layout import Unusable, ask, own_interpreter, stamp_of
from refute.environment.discovery.managers import Place
from refute.environment.discovery.requirements import (
    MINOR,
    Requirements,
    project_packages,
    project_requirements,
)
from refute.finding import RefuteError
from refute.project.interpreters import OLDEST, Interpreter
from refute.project.projects import (
    MARKERS,
    checkout_root,
    holds_home,
    is_project_root,
    project_root,
    repository_root,
)
from refute.project.provenance import is_environment

NAME_ONE = "or name an interpreter with --python"
# Besides names that begin with a dot, these can bear on the choice for the folder that holds them.
DECIDING_NAMES = {*MARKERS, *managers.IN_PROJECT, *managers.CONDA_FILES, "Pipfile", "mise.toml"}


class Interpreters:
    """Chooses interpreters, asking each executable only once."""

    def __init__(self) -> None:
        self._answers: dict[object, Interpreter | str] = {}
        self._chosen: dict[Path, Interpreter] = {}

    def choose(
        self, start: Path, named: str | None = None, base: Path | None = None, typed: bool = False
    ) -> Interpreter:
        """The interpreter for files in the folder `start`; see `Interpreter.problem`.

        `named` is relative to `base`. Unless the user `typed` it, a checkout may have named it.
        """
        start = Path(os.path.abspath(start))
        if named:
            return self._named(named, start, base or Path.cwd(), typed)
        folders = _searched(start)
        # Most folders hold nothing that bears on the choice, and share their parent's.
        while folders[1:] and not may_decide(folders[0]):
            del folders[0]
        if folders[0] not in self._chosen:
            wanted = project_requirements(folders)
            self._chosen[folders[0]] = self._found(folders[0], _places(folders), wanted)
        return self._chosen[folders[0]]

    def for_script(self, start: Path, script: Requirements) -> Interpreter:
        """One that has what the script asks for; failing that, one without any packages."""
        for place, origin in managers.of_script(script.stated_in):
            found = self._ask(executable_in(place), None)
            if not isinstance(found, str) and _serves(found, script):
                return replace(found, origin=origin)
        found = self.choose(start)
        if found.problem or not script.allows(found.version):
            found = self._found(start, managers.activated(), script)
        if found.problem or not script.unmet_in(found):
            return found
        note = f"{script.stated_in} has no environment yet; `uv sync --script` makes one"
        return replace(found, site_paths=(), notes=(*found.notes, note))

    def look_again(self) -> None:
        """An environment may be made, or made again, while refute runs."""
        self._chosen.clear()

    def _named(self, named: str, start: Path, base: Path, typed: bool) -> Interpreter:
        if named == "self":
            return own_interpreter()
        path = Path(os.path.abspath(base / os.path.expanduser(named)))
        if os.path.isdir(path):
            path = executable_in(path)
        elif not os.path.exists(path) or path.parent.name == "shims":
            name = path.name if path.parent.name == "shims" else named
            path = next(installations.programs(name, start), path)
        found = self._ask(path, checkout_root(start), typed)
        if isinstance(found, str):
            raise RefuteError(f"the interpreter `{named}` cannot be used: {found}")
        return replace(found, origin="named")

    def _found(self, start: Path, places: Iterable[Place], wanted: Requirements) -> Interpreter:
        """The first of `places` that fits, else one of the machine's."""
        notes, dead = list[str](), list[str]()
        checkout = checkout_root(start)

        def tried(executable: Path, origin: str, wanted: Requirements) -> Interpreter | None:
            found = self._ask(executable, checkout)
            if isinstance(found, str):
                dead.append(f"{executable} ({origin}) cannot be used: {found}")
                notes.append(dead[-1])
            elif wanted.allows(found.version):
                return replace(found, origin=origin, notes=tuple(dict.fromkeys(notes)))
            else:
                why = f"it is {found.label}, and {wanted.stated_in} asks for {wanted.python}"
                notes.append(f"{executable} ({origin}) was passed over: {why}")
            return None

        for executable, origin in _existing(places, notes):
            if found := tried(executable, origin, wanted):
                return found
        if dead:  # Another interpreter would judge the project by packages that are not its own.
            return _stand_in(f"{dead[0]}. Make the environment again, {NAME_ONE}", wanted)
        wanted = _with_pin(wanted, start)
        for executable, origin in installations.of_the_machine(start):
            if _is_own_environment(executable):
                why = "it holds refute's own packages; `--python self` asks it all the same"
                notes.append(f"{executable} ({origin}) was passed over: {why}")
            elif found := tried(executable, origin, wanted):
                return _unless_at_odds(found, start)
        passed_over = tuple(dict.fromkeys(notes))[:1]
        own = Path(getattr(sys, "_base_executable", sys.executable))
        for executable in (own, *installations.of_other_versions()):
            if found := tried(executable, "of a version that fits, without its packages", wanted):
                return replace(found, site_paths=(), notes=passed_over)
        if not wanted.python:
            return _stand_in(f"{dead[-1]}. Make an environment, {NAME_ONE}", wanted)
        asked = f"{wanted.stated_in} asks for Python {wanted.python}, and none was found"
        return _stand_in(f"{asked}. Make an environment with one, {NAME_ONE}", wanted)

    def _ask(
        self, executable: Path, checkout: Path | None, typed: bool = False
    ) -> Interpreter | str:
        key = stamp_of(executable), checkout, typed
        known = self._answers.get(key)
        # An environment that is being made has no folder for packages yet.
        if known is None or (isinstance(known, Interpreter) and not known.site_paths):
            try:
                known = ask(executable, checkout, typed)
            except Unusable as error:
                known = str(error)
            self._answers[key] = known
        return known


def _searched(start: Path) -> list[Path]:
    """From `start` up to its repository's top or, outside one, to the home folder."""
    top, folders = repository_root(start), list[Path]()
    for folder in (start, *start.parents):
        folders.append(folder)
        if folder == top or (not top and holds_home(folder)):
            break
    return folders


def may_decide(folder: Path) -> bool:
    try:
        names = os.listdir(folder)
    except OSError:
        return False
    return any(name.startswith(".") or name in DECIDING_NAMES for name in names)


def _places(folders: list[Path]) -> Iterator[Place]:
    active, top = managers.activated(), checkout_root(folders[0])
    for folder in folders:
        is_above = not folder.is_relative_to(top)
        yield from (place for place in active if is_above or place[0].parent == folder)
        yield from managers.in_folder(folder)
        if kept := [place for place in managers.kept_elsewhere(folder) if os.path.exists(place[0])]:
            yield from (*active, *kept)
    yield from active
    for folder in filter(is_project_root, folders):
        # Of several with unusual names, nothing tells which one runs the project.
        if len(others := [*filter(is_environment, folder.glob("*"))]) == 1:
            yield others[0], "found above the file"


def _existing(places: Iterable[Place], notes: list[str]) -> Iterator[Place]:
    """The executable of each place that has one, or should have."""
    seen = set()
    for place, origin in places:
        is_program = place.name.startswith("python") and not os.path.isdir(place)
        executable = Path(os.path.abspath(place if is_program else executable_in(place)))
        if executable in seen:
            continue
        seen.add(executable)
        if os.path.lexists(executable) or os.path.exists(place / "pyvenv.cfg"):
            if origin.startswith("activated") or _is_the_users(place):
                yield executable, origin
            else:
                notes.append(f"{place} ({origin}) was passed over: it belongs to another user")


def _is_the_users(path: Path) -> bool:
    if sys.platform == "win32":
        return True
    ends = (end for end in (path, Path(os.path.realpath(path))) if os.path.lexists(end))
    return all(end.lstat().st_uid in (0, os.geteuid()) for end in ends)


def _is_own_environment(executable: Path) -> bool:
    is_virtual = sys.prefix != sys.base_prefix
    return is_virtual and executable.parent.parent.resolve() == Path(sys.prefix).resolve()


def _with_pin(wanted: Requirements, start: Path) -> Requirements:
    """An older Python than a version manager's file names would deny names that are real."""
    versions, source = installations.pinned(start)
    if wanted.python or not versions or not (minor := MINOR.match(versions[0])):
        return wanted
    return Requirements(f">={minor[0]}", source)


def _unless_at_odds(found: Interpreter, start: Path) -> Interpreter:
    """The machine's packages are not the project's if it asks for another version of one."""
    unmet = project_packages(project_root(start)).unmet_in(found)
    for requirement, version in unmet.items():
        if version:
            why = f"the project asks for `{requirement}`, and it has {version}"
            note = f"the packages of {found.executable} were passed over: {why}"
            return replace(found, site_paths=(), notes=(*found.notes, note))
    return found


def _serves(interpreter: Interpreter, script: Requirements) -> bool:
    return script.allows(interpreter.version) and not script.unmet_in(interpreter)


def _stand_in(problem: str, wanted: Requirements) -> Interpreter:
    """Lets the project's own names be checked, as the oldest version that it allows reads them."""
    own = own_interpreter()
    versions = [own.version, *((3, minor, 0) for minor in range(OLDEST[1], 100))]
    version = next(filter(wanted.allows, versions), own.version)
    return replace(own, version=version, site_paths=(), notes=(problem,), problem=problem)
