"""Finds the dotted paths that a setting of Django or of its REST framework holds."""

from __future__ import annotations

from collections.abc import Iterator

from refute.semantic import Display, Expression, Operation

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
