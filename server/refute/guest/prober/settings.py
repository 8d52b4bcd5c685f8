"""Makes up the environment variables that the project cannot do without. The sandbox has none."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any, Callable

EXAMPLE_FILES = (".env.example", ".env.sample", ".env.template", "env.example")
ASSIGNMENT = re.compile(r"""^(?:export +)?(\w+) *= *["']?([^\s"'#]*)""", re.MULTILINE)
ACCESS = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|UR[LI]|ENDPOINT|HOST|USER|USERNAME|EMAIL|_ID)$")
TO_FILL_IN = re.compile(r"your|here|change|xxx|\.\.\.|<", re.IGNORECASE)
AUTHORITY = re.compile(r"(?<=://)[^/,]+")
DJANGO_SETTINGS = re.compile(r"""DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)""")
NOWHERE = "example.invalid"
"""Takes the place of every host."""
# By the end of the name. Digits pass for a number and for a key alike.
PLACEHOLDERS = {
    "(?:DATABASE|DB)_UR[LI]": "sqlite://",
    "UR[LI]|ENDPOINT": f"https://{NOWHERE}",
    "HOST": NOWHERE,
    "EMAIL": f"a@{NOWHERE}",
    "KEY|TOKEN|SECRET|PASSWORD": "1" * 32,
    "": "1",
}


class Settings:
    def __init__(
        self, roots: list[str], is_project_file: Callable[[str], bool], is_contained: bool
    ) -> None:
        """None is made unless the kernel contains the run: it could lead native code anywhere."""
        self._is_contained = is_contained
        self._optional: list[str] | None = [] if is_contained else None
        """Those that were read with `get`; None once they have been withdrawn."""
        self.made: list[str] = []
        self.used: set[str] = set()
        """Those of them that were read since this was cleared."""
        self.supplied: set[str] = set()
        """Those of them that a settings class lacked."""
        self.was_wanted = False
        """One that is not set was read by the project with no default, or is a credential."""
        self._is_project_file = is_project_file
        self._examples: dict[str, str] = {}
        for path in (os.path.join(root, name) for root in roots for name in EXAMPLE_FILES):
            with contextlib.suppress(OSError, ValueError), open(path, encoding="utf-8") as file:
                self._examples.update(ASSIGNMENT.findall(file.read()))
        kind: Any = type(os.environ)
        look_up = kind.__getitem__

        def watched(environ: Any, name: str) -> Any:
            try:
                value = look_up(environ, name)
            except KeyError:
                if not self._is_needed(name):
                    raise
                value = self._make(name)
            self.used.update({name}.intersection(self.made))
            return value

        kind.__getitem__ = watched

    def supply(self, error: BaseException) -> bool:
        """Whether a pydantic settings class lacked variables, which have now been set."""
        lacking = set(_lacking(error) if self._is_contained else ()) - self.supplied
        self.supplied |= lacking
        for name in sorted(lacking):
            self._make(name)
        return bool(lacking)

    def withdraw(self) -> bool:
        """Stops making those that the project may do without. False if that was done before."""
        optional, self._optional = self._optional, None
        for name in optional or ():
            os.environ.pop(name, None)
            self.used.discard(name)
        return optional is not None

    def _is_needed(self, name: str) -> bool:
        """The project reads it with no default: by subscript, or as a setting or a credential."""
        frame: Any = sys._getframe(2)
        is_subscript = True
        while frame.f_globals.get("__name__") in ("os", "collections.abc", "_collections_abc"):
            if frame.f_locals.get("default") or frame.f_code.co_name not in ("get", "getenv"):
                return False
            frame, is_subscript = frame.f_back, False
        is_own = self._is_project_file(frame.f_code.co_filename)
        self.was_wanted |= is_own or name.endswith(("KEY", "TOKEN"))
        if not (self._is_contained and is_own):
            return False
        if not is_subscript:
            if self._optional is None or not (self._examples.get(name) or ACCESS.search(name)):
                return False
            self._optional.append(name)
        return True

    def _make(self, name: str) -> str:
        key = name.upper()
        placeholder = next(v for end, v in PLACEHOLDERS.items() if re.search(f"(?:{end})$", key))
        example = AUTHORITY.sub(NOWHERE, self._examples.get(name, ""))
        is_usable = example and not (TO_FILL_IN.search(example) or key.endswith("HOST"))
        os.environ[name], self.was_wanted = example if is_usable else placeholder, True
        self.made += [name] * (name not in self.made)
        return os.environ[name]


def django_start(path: str, root: str) -> Callable[[], None] | None:
    """What starts Django as the nearest `manage.py` above the file does."""
    folder = os.path.dirname(path)
    if len(folder) < len(root) or folder == path:
        return None
    try:
        with open(os.path.join(folder, "manage.py"), encoding="utf-8") as file:
            (module, *_) = DJANGO_SETTINGS.findall(file.read())
    except (OSError, ValueError):
        return django_start(folder, root)

    def start() -> None:
        sys.path.append(folder)
        os.environ["DJANGO_SETTINGS_MODULE"] = module
        with contextlib.suppress(Exception):  # A module that does without Django can still run.
            importlib.import_module("django").setup()

    return start


def _lacking(error: Any) -> Iterator[str]:
    """The variables for want of which a pydantic settings class raised this."""
    if not type(error).__module__.startswith("pydantic") or not hasattr(error, "errors"):
        return
    absent = (each for each in error.errors() if each["type"].endswith("missing"))
    missing = [each["loc"][0] for each in absent if len(each["loc"]) == 1]
    if hasattr(error, "model"):  # pydantic 1
        for field in getattr(error.model, "__fields__", {}).values():
            names = field.field_info.extra.get("env_names", ()) if field.alias in missing else ()
            yield from (n if field.model_config.case_sensitive else n.upper() for n in names)
        return
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    # The name of `self` differs between versions.
    kinds: list[Any] = [type(each) for each in frame.f_locals.values()]
    for kind in kinds:
        config = getattr(kind, "model_config", {})
        for name in missing if "env_prefix" in config else ():
            field = kind.model_fields.get(name)
            name = config["env_prefix"] + name if field and not field.validation_alias else name
            yield name if config["case_sensitive"] else name.upper()
