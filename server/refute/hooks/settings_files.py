"""Adds to an agent's settings files, and refuses where that would lose anything."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from refute.finding import RefuteError
from refute.project.manifests.reading import Table, table


class JsonFile:
    """A JSON file that keeps its layout, or is refused if writing it would lose anything."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
            self.root = self._parse()
        except OSError as error:
            raise self._refusal(str(error.strerror)) from error
        except (ValueError, RecursionError) as error:
            raise self._refusal(f"it is not plain JSON in UTF-8 ({error})") from error
        if not isinstance(self.root, dict):
            raise self._refusal("it is not a JSON object")

    def child(self, parent: Table, key: str, empty: Any) -> Any:
        if not isinstance(parent.setdefault(key, empty), type(empty)):
            raise self._refusal(f"`{key}` is not a JSON {'array' if empty == [] else 'object'}")
        return parent[key]

    def new_text(self) -> str | None:
        if self.root == self._parse():
            return None
        indent = re.search(r"(?m)^[ \t]+(?=\")", self._text)
        text = json.dumps(self.root, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n") if "\r\n" in self._text else text

    def _parse(self) -> Any:
        return json.loads(self._text, object_pairs_hook=self._object) if self._text.strip() else {}

    def _object(self, pairs: list[tuple[str, Any]]) -> Table:
        keys = [key for key, _ in pairs]
        if len(set(keys)) < len(keys):
            raise self._refusal(f"it has the key `{max(keys, key=keys.count)}` twice")
        return dict(pairs)

    def _refusal(self, cause: str) -> RefuteError:
        return _refusal(self._path, cause)


def with_toml_table(path: Path, keys: tuple[str, ...], values: Table) -> str | None:
    """The file's text with one more table at its end, or None if it has that table."""
    try:
        text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        if table(tomllib.loads(text), *keys):
            return None
        rows = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]
        newline = "\r\n" if "\r\n" in text else "\n"
        before = [text.rstrip("\r\n"), ""] if text.strip() else []
        text = newline.join([*before, f"[{'.'.join(keys)}]", *rows, ""])
        tomllib.loads(text)
    except OSError as error:
        raise _refusal(path, str(error.strerror)) from error
    except (ValueError, RecursionError) as error:
        raise _refusal(path, f"it is not TOML that a table can be added to ({error})") from error
    return text


def _refusal(path: Path, cause: str) -> RefuteError:
    return RefuteError(f"cannot add to {path}: {cause}. Nothing was changed.")
