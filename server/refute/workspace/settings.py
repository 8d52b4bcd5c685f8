"""A project's settings, from `refute.toml` or `[tool.refute]` in `pyproject.toml`."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from refute.finding import Kind, RefuteError

FILES = ("refute.toml", "pyproject.toml")
# These reach the network or run code unasked, so a file that came with a clone cannot set them.
USER_ONLY = {"online": "--online", "run_on_save": "the editor's settings"}


@dataclass(frozen=True)
class Settings:
    python: str | None = None
    exclude: tuple[str, ...] = ()
    source_roots: tuple[str, ...] = ()
    ignore: tuple[Kind, ...] = ()
    strict: bool = False
    run: bool = True
    timeout: float = 15.0
    memory: int = 512
    base: str | None = None
    fail_on: str | None = None
    format: str | None = None
    plugins: tuple[str, ...] = ()


def settings_file(root: Path) -> Path | None:
    return next((root / name for name in FILES if (root / name).is_file()), None)


def load_settings(root: Path) -> Settings:
    path = settings_file(root)
    if path is None:
        return Settings()
    try:
        return parse_settings(path.read_bytes(), path)
    except OSError as error:
        raise RefuteError(f"{path}: {error.strerror}") from error


def parse_settings(data: bytes, path: Path) -> Settings:
    """The settings in the contents of a `refute.toml` or `pyproject.toml`."""
    shared = path.name == "pyproject.toml"
    if shared and b"refute" not in data:
        return Settings()
    import tomllib

    try:
        table = tomllib.loads(data.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise RefuteError(f"{path} is not valid TOML in UTF-8: {error}") from error
    if shared or list(table) == ["tool"]:
        table = table.get("tool", {}).get("refute", {})
    return _structure(table, path) if table else Settings()


def _structure(table: dict[str, Any], path: Path) -> Settings:
    import difflib

    import cattrs

    table = {key.replace("-", "_"): value for key, value in table.items()}
    known = {field.name: field.type for field in fields(Settings)}
    for key in table:
        if key in USER_ONLY:
            raise RefuteError(f"{path}: a project file cannot set `{key}`; use {USER_ONLY[key]}")
        if key not in known:
            close = difflib.get_close_matches(key, known, 1)
            hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(known)}"
            raise RefuteError(f"{path}: unknown setting `{key}`; {hint}")
    converter = cattrs.Converter()
    for plain in (bool, str, int, float):
        converter.register_structure_hook(plain, _exactly)
    converter.register_structure_hook(Kind, lambda value, _: Kind(str(value).upper()))
    for key, value in table.items():
        if isinstance(getattr(Settings, key), tuple) and not isinstance(value, list):
            table[key] = [value]
    try:
        return converter.structure(table, Settings)
    except cattrs.BaseValidationError as error:
        problems = cattrs.transform_error(error, "", lambda cause, _: str(cause))
        raise RefuteError(f"{path}: {'; '.join(problems).replace('@ .', 'for ')}") from error


def _exactly(value: object, wanted: type) -> object:
    """cattrs would coerce, and so read `run = "false"` as true."""
    if type(value) is not wanted and (type(value), wanted) != (int, float):
        raise ValueError(f"expected {wanted.__name__}, found {value!r}")
    if wanted in (int, float) and isinstance(value, int | float) and value <= 0:
        raise ValueError(f"expected a number above 0, found {value!r}")
    return value
