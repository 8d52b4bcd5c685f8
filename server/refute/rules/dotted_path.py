"""DOTTED: a dotted path leads nowhere

A string names a module, class or function that is to be imported or looked up, and one part of it
does not exist.

## Example

```python
import logging.config

logging.config.dictConfig({"version": 1, "handlers": {"file": {"class": "logging.FileLogger"}}})
```

refute follows the entry points in `pyproject.toml`, the classes and `ext://` values of a logging
configuration, Django's settings and `include`, `getattr` with a literal, `pkgutil.resolve_name` and
`uvicorn.run`. The finding covers the first false part. In a configuration that is written inside
the call of `dictConfig`, the names of handlers, formatters and filters are checked too.

## When it stays quiet

- The string is computed, or its top-level package is not installed.
- The module binds names that its source does not show, or a build may generate it.
- `getattr` has a default, or is guarded by `hasattr` or by a `try` that catches its error.

## What to do

Take the suggested name. If the target was moved or renamed, write its new path.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from refute.edits import paths
from refute.libraries.django import settings as of_django
from refute.project.documents import PYPROJECT
from refute.rules import Rule
from refute.semantic import (
    ANY,
    Assignment,
    Call,
    Constant,
    Display,
    Expression,
    FunctionDefinition,
    Model,
    Refuted,
    Unknown,
    Verdict,
)

RULE = Rule("DOTTED", raises="AttributeError")
RULE.fixes(paths.offers)
EXTERNAL = "ext://"
# Settings by which a build gives a folder another name, or makes a module.
REMAPPING = re.compile(r"package-dir|force-include|sources|module-name|\bto *=|scikit-build|meson")
LOGGING_PARTS = ("formatters", "filters", "handlers")
LOGGING_USED = r"LOGGING\s*[.[|,)}]"


@RULE.checks(Call, to=["pkgutil.resolve_name", "uvicorn.run", "uvicorn.Config"])
def resolved(call: Call, model: Model) -> Iterator[Verdict]:
    path = call.argument(0, "app") or call.argument(0, "name")
    if path and path.text and not call.argument(-1, "app_dir"):
        found = model.judge_path(path)
        is_entry_point = isinstance(found, Unknown) and model.module.path.endswith(PYPROJECT)
        yield (is_entry_point and _own_package_missing(path, model)) or found


@RULE.checks(Call, named=["getattr"])
def looked_up(call: Call, model: Model) -> Iterator[Verdict]:
    if len(call.positional) != 2 or call.spreads or call.callee.dotted != "builtins.getattr":
        return
    owner, name = call.positional
    if name.text:
        found = model.named_member(owner.receivers, name.text)
        yield replace(found, where=name.piece(name.text)) if isinstance(found, Refuted) else found


@RULE.checks(Call, to=["logging.config.dictConfig"])
def configured(call: Call, model: Model) -> Iterator[Verdict]:
    config = call.argument(0, "config")
    # One that a module or class assigns is checked where it is written.
    is_local = config and isinstance(config.origin.model.here, FunctionDefinition)
    if config and (is_local or isinstance(config, Display)):
        yield from _of_logging(config, model)
    # Only now is it known that nothing was added to it.
    yield from _references(config, _entries(config), model) if config else ()


@RULE.checks(Assignment)
def assigned(assignment: Assignment, model: Model) -> Iterator[Verdict]:
    value = assignment.value
    if isinstance(value, Display) and value.kind == "dict":
        entries = _entries(value)
        if "version" in entries and not entries.keys().isdisjoint(LOGGING_PARTS):
            yield from _of_logging(value, model) if entries["version"].literal == 1 else ()
            # Django hands this setting to `dictConfig`, unless some code adds to it first.
            if assignment.name == "LOGGING" and not model.has_text("LOGGING", LOGGING_USED):
                yield from _references(value, entries, model)


@RULE.checks(Assignment, named=of_django.NAMES)
def set_for_django(assignment: Assignment, model: Model) -> Iterator[Verdict]:
    if model.here == model.module:
        for string, attributes in of_django.paths(assignment.name, assignment.value):
            yield model.judge_path(string, attributes)


@RULE.checks(Call, to=["django.urls.include", "django.utils.module_loading.import_string"])
def imported_by_django(call: Call, model: Model) -> Iterator[Verdict]:
    if call.positional and call.positional[0].text:
        yield model.judge_path(call.positional[0], 0 if "include" in call.callee_names else 1)


def _own_package_missing(path: Expression, model: Model) -> Refuted | None:
    """An entry point starts with what can only be meant as the project's own package."""
    top, manifest = re.split(r"\W", path.text or "")[0], model.read(model.module.path) or ""
    folder = os.path.dirname(model.module.path)
    is_built = not model.listing(folder).isdisjoint(("setup.py", "setup.cfg", "Cargo.toml"))
    if ANY not in model.resolve(top) or is_built or REMAPPING.search(manifest):
        return None
    listed = [*model.listing(folder), *model.listing(os.path.join(folder, "src"))]
    own = [name.removesuffix(".py") for name in listed if name.removesuffix(".py").isidentifier()]
    similar = model.similar(top, own)
    is_named = re.search(rf"""(?im)^name *= *["']{top.replace("_", "[-_.]")}["']""", manifest)
    if not is_named and (not similar or re.search(rf"""(?m)(?:^|["']){top}\b(?![.:])""", manifest)):
        return None
    return Refuted(path.piece(top), f"the project has no module `{top}`", suggest=lambda: similar)


def _of_logging(config: Expression, model: Model) -> Iterator[Verdict]:
    parts = _entries(config)
    for part in filter(None, map(parts.get, LOGGING_PARTS)):
        for settings in _entries(part).values():
            for key, value in _entries(settings).items():
                prefix = EXTERNAL if (value.text or "").startswith(EXTERNAL) else ""
                if prefix or (value.text and key in ("class", "()", "queue", "listener")):
                    found = model.judge_path(value, prefix=prefix)
                    if isinstance(found, Refuted):
                        found.raises = ("ValueError",)
                    yield found


def _references(
    config: Expression, parts: dict[str, Expression], model: Model
) -> Iterator[Refuted]:
    """Handlers and loggers name the formatters, filters and handlers that they use."""
    if "incremental" in parts or not _is_whole(config):
        return
    users = [
        each
        for key in ("handlers", "loggers")
        if key in parts
        for each in _entries(parts[key]).values()
    ]
    for settings in map(_entries, [*users, *filter(None, [parts.get("root")])]):
        for key in settings.keys() & {"formatter", "filters", "handlers"}:
            table, value = parts.get(f"{key.removesuffix('s')}s"), settings[key]
            real = list(_entries(table)) if table and _is_whole(table) else None
            for name in value.items if isinstance(value, Display) else [value]:
                text = name.text if isinstance(name, Constant) else None
                if real is not None and text and text not in real and "://" not in text:
                    detail = f"the configuration has no {key.removesuffix('s')} `{text}`"
                    similar = partial(model.similar, text, real)
                    yield Refuted(name.piece(text), detail, (), similar, raises=("ValueError",))


def _is_whole(mapping: Expression) -> bool:
    written = mapping.origin
    is_written = isinstance(written, Display) and all(key.text for key, _ in written.entries)
    return is_written and not mapping.may_have_changed


def _entries(mapping: Expression) -> dict[str, Expression]:
    written = mapping.origin
    pairs = written.entries if isinstance(written, Display) else []
    return {key.text: value for key, value in pairs if key.text}
