"""The names of a Django project's settings, and the dotted paths that they hold."""

from __future__ import annotations

import os
from collections.abc import Iterator

from refute.libraries import _other_libraries
from refute.libraries.django import apps
from refute.semantic import Definition, Display, Expression, Model, Module, Operation

LAZY = "django.conf.LazySettings"
REFLECTION = ("globals", "locals", "vars", "exec", "setattr")
LOADERS = {"configurations", "dynaconf", "split_settings", "cbs"}
"""These make settings out of other files or classes."""
MODULE, ATTRIBUTE, EITHER = 0, 1, None
"""How many of a path's last parts are attributes."""
PATHS: dict[str, int | None] = {
    "INSTALLED_APPS": EITHER,
    **dict.fromkeys(("ROOT_URLCONF", "SESSION_ENGINE"), MODULE),
    **dict.fromkeys(
        (
            "ASGI_APPLICATION", "AUTHENTICATION_BACKENDS", "CSRF_FAILURE_VIEW", "DATABASE_ROUTERS",
            "DEFAULT_AUTO_FIELD", "EMAIL_BACKEND", "FILE_UPLOAD_HANDLERS", "FORM_RENDERER",
            "MESSAGE_STORAGE", "MIDDLEWARE", "PASSWORD_HASHERS", "SESSION_SERIALIZER",
            "STATICFILES_FINDERS", "TEST_RUNNER", "WSGI_APPLICATION",
        ),
        ATTRIBUTE,
    ),
}  # fmt: skip
KEYS: dict[str, dict[str, int | None]] = {
    "DATABASES": {"ENGINE": MODULE},
    "AUTH_PASSWORD_VALIDATORS": {"NAME": ATTRIBUTE},
    "TEMPLATES": {"BACKEND": ATTRIBUTE, "context_processors": ATTRIBUTE, "builtins": MODULE},
    **{name: {"BACKEND": ATTRIBUTE} for name in ("CACHES", "STORAGES", "CHANNEL_LAYERS", "TASKS")},
    "REST_FRAMEWORK": {"EXCEPTION_HANDLER": ATTRIBUTE, "DEFAULT_FILTER_BACKENDS": ATTRIBUTE},
}
"""For the settings that hold dictionaries: the keys that have paths."""
NAMES = (*PATHS, *KEYS)


def paths(name: str, value: Expression) -> Iterator[tuple[Expression, int | None]]:
    if name in PATHS:
        return ((each, PATHS[name]) for each in _items(value) if each.text)
    return _by_key(name, value)


def _items(value: Expression) -> list[Expression]:
    if isinstance(value, Operation) and value.method == "add":
        parts = [
            each for each in (value.left, value.right) if isinstance(each, Display | Operation)
        ]
        return [item for each in parts for item in _items(each)]
    if isinstance(value, Display):
        return value.items if value.kind in ("list", "tuple") else [value] * (value.kind == "dict")
    return [value]


def _by_key(name: str, value: Expression) -> Iterator[tuple[Expression, int | None]]:
    mappings = [each for each in _items(value) if isinstance(each, Display)]
    for key, inner in (entry for each in mappings for entry in each.entries):
        is_class = name == "REST_FRAMEWORK" and str(key.text).endswith(("_CLASS", "_CLASSES"))
        if is_class or key.text in KEYS[name]:
            attributes = KEYS[name].get(str(key.text), ATTRIBUTE)
            yield from ((each, attributes) for each in _items(inner) if each.text)
        elif key.text != "OPTIONS" or name == "TEMPLATES":
            yield from _by_key(name, inner)


def defined(model: Model) -> Iterator[str]:
    yield from filter(str.isupper, model.exports("django.conf.global_settings"))
    yield from model.search(_own_names)


def _own_names(model: Model) -> list[str]:
    return [name for module in _modules(model) for name in module.bindings if name.isupper()]


def _modules(model: Model) -> list[Definition]:
    """Those that list the apps, those that import all of one, and all that these import all of."""
    found = [m for m in model.modules_with("INSTALLED_APPS") if m.final("INSTALLED_APPS")]
    for module in found:
        folder = os.path.dirname(module.path)
        names = sorted(name for name in model.listing(folder) if name.endswith(".py"))
        beside = (model.module_at(os.path.join(folder, name)) for name in names)
        found += [m for m in beside if m not in found and module in _starred(m)]
        found += [m for m in _starred(module) if m and m not in found]
    return found


def _starred(module: Definition) -> list[Definition | None]:
    """None for what is not one of the project's files."""
    model = module.model
    return [
        model.definition(m) if type(m) is Module and m.file else None for m in model.star_imports()
    ]


def may_be_set(model: Model, name: str) -> bool:
    """By code that is not seen, or by any in the project that assigns or probes such a name."""
    modules = _modules(model)
    # A reusable app counts on settings that are not in sight.
    if not modules or not apps.is_site(model) or name[0] == "_" or name == "SETTINGS_MODULE":
        return True
    for module in modules:
        reflects = any(call.name in REFLECTION for each in module.walk() for call in each.calls)
        if reflects or None in _starred(module) or not LOADERS.isdisjoint(module.imports):
            return True
    if not name.isupper():
        return name in ("default_settings", "is_overridden")
    written = rf"""attr\([^()]*["']{name}["']|["']{name}["']\s*(:|\]\s*=)"""
    if apps.setting(model, name) or model.has_text(name, written):
        return True
    # django-appconf puts its app's name before each default.
    pattern = rf"(?s)\b{name}\b|AppConf\):.* {name.partition('_')[2]} ="
    return _other_libraries.may_match(model, apps.other_apps(model), pattern, if_missing=False)
