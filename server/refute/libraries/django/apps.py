"""A Django project's models, their apps, and the settings that bear on them."""

from __future__ import annotations

from pathlib import PurePath
from typing import NamedTuple

from refute.libraries import _other_libraries
from refute.semantic import (
    Class,
    ClassDefinition,
    ClassObject,
    Definition,
    Display,
    Expression,
    Model,
    SourceClass,
    only,
)

MODEL = "django.db.models.base.Model"
BASES = ("Model", "AbstractUser", "AbstractBaseUser")
RELATIONS = ("ForeignKey", "OneToOneField", "ManyToManyField")
USER_SETTING = "AUTH_USER_MODEL"
DEFAULT_USER = "auth.User"
CONTRIB = ("auth", "contenttypes", "sessions", "sites", "admin", "flatpages", "redirects")


class Entry(NamedTuple):
    cls: SourceClass
    label: str
    """Of its app; empty if that is not known."""
    path: str


def is_model(model: Model, cls: Class) -> bool:
    return model.inherits(cls, MODEL)


def catalog(model: Model) -> list[Entry]:
    """The project's models, and the classes beside them whose bases are not known."""
    return model.search(_catalog)


def _catalog(model: Model) -> list[Entry]:
    paths = {path for word in RELATIONS for path in model.paths_with(word)}
    paths |= {path for path in model.paths_with("class") if _app_folder(model, path)}
    modules = [model.module_at(path) for path in sorted(paths) if not _is_migration(path)]
    classes = [c.cls for each in modules for c in each.walk() if isinstance(c, ClassDefinition)]
    classes += [cls for base in BASES for cls in model.classes_with_base(base)]
    found = [c for c in dict.fromkeys(classes) if is_model(model, c) or not model.knows_bases(c)]
    found += [below for c in found if is_model(model, c) for below in model.subclasses(c)]
    sources = [model.own_classes(cls)[0] for cls in dict.fromkeys(found)]
    return [Entry(each.cls, label(model, each.cls), each.path) for each in sources]


def _is_migration(path: str) -> bool:
    return PurePath(path).parent.name == "migrations" and PurePath(path).name[0].isdigit()


def _app_folder(model: Model, path: str) -> PurePath | None:
    """That which holds the `models` module or package that the file is part of."""
    if "models" not in path[len(model.root) :]:
        return None
    file = PurePath(path)
    inside = [each for each in (file, *file.parents) if len(str(each)) > len(model.root)]
    return next((each.parent for each in inside if each.stem == "models"), None)


def option(model: Model, cls: Class, name: str, inherited: bool = True) -> Expression | None:
    """One of the options in its `Meta`."""
    for number, each in enumerate(model.own_classes(cls)[: None if inherited else 1]):
        meta = each.child("Meta")
        if not isinstance(meta, ClassDefinition) or (number and not is_abstract(model, each.cls)):
            continue
        if (found := meta.final(name)) or not meta.bases:
            return found
    return None


def is_abstract(model: Model, cls: Class) -> bool:
    return bool((found := option(model, cls, "abstract", False)) and found.may_be_true)


def is_proxy(model: Model, cls: Class) -> bool:
    return bool((found := option(model, cls, "proxy", False)) and found.may_be_true)


def label(model: Model, cls: Class) -> str:
    if cls.package:
        return cls.qualified.partition(".models")[0].rpartition(".")[2]
    if stated := option(model, cls, "app_label"):
        return stated.text or ""
    folder = _app_folder(model, model.own_classes(cls)[0].path)
    if folder is None:
        return ""
    if "apps.py" in model.listing(str(folder)):
        configs = model.module_at(str(folder / "apps.py")).children
        labels = [each.final("label") for each in configs if isinstance(each, ClassDefinition)]
        if any(labels):
            return (labels[0].text or "") if len(labels) == 1 and labels[0] else ""
    return folder.name


def candidates(model: Model, reference: str, app: str = "") -> list[Entry]:
    """The project's models that `app.Name`, or `Name` inside `app`, may stand for."""
    stated, _, name = reference.rpartition(".")
    app, name = stated or app, name.lower()
    alike = [each for each in catalog(model) if each.cls.name.lower() == name]
    return [each for each in alike if each.label == app or not each.label or not app]


def find(model: Model, reference: str, beside: Class | None = None) -> Class | None:
    """The one model that a reference stands for, as written in the model `beside`."""
    found = candidates(model, reference, label(model, beside) if beside else "")
    if len(found) > 1 and beside and not beside.package:
        found = [each for each in found if each.path == model.own_classes(beside)[0].path]
    app, _, name = reference.rpartition(".")
    if found or app not in CONTRIB:
        return found[0].cls if len(found) == 1 else None
    module = f"django.contrib.{app}.models"
    names = [each for each in model.exports(module) if each.lower() == name.lower()]
    values = [only(model.resolve(f"{module}.{each}")) for each in names]
    return next((each.cls for each in values if type(each) is ClassObject), None)


def names_in(model: Model, app: str) -> list[str]:
    own = [each.cls.name for each in catalog(model) if each.label == app]
    return own or list(model.exports(f"django.contrib.{app}.models") if app in CONTRIB else ())


def may_be_unseen(model: Model, app: str, name: str) -> bool:
    """Whether the app may have a model that the catalog lacks, or lists under another label."""
    if model.has_text(name, rf"""type\(\s*["']{name}["']"""):
        return True
    if app in CONTRIB:
        return False
    is_own = any(each.label == app for each in catalog(model))
    if not is_own and model.has_text(app, rf"""label\s*=\s*["']{app}["']"""):
        return True
    pattern = rf"(?i)class {name}\("
    return _other_libraries.may_match(model, other_apps(model), pattern, if_missing=not is_own)


def setting(model: Model, name: str) -> list[Expression]:
    """All that the project assigns to it, in a module or as a keyword."""
    paths = [path for path in sorted(model.paths_with(name)) if not _is_migration(path)]
    scopes = [scope for path in paths for scope in model.module_at(path).walk()]
    return [value for scope in scopes for value in _assigned(scope, name)]


def _assigned(scope: Definition, name: str) -> list[Expression]:
    values = [each for each in scope.bindings.get(name, []) if each.name != name]
    return values + [call.keywords[name] for call in scope.calls if name in call.keywords]


def user_model(model: Model) -> Class | None:
    references = model.search(_user_references)
    return find(model, references[0]) if len(references) == 1 and references[0] else None


def _user_references(model: Model) -> list[str]:
    found = list({each.text or "" for each in setting(model, USER_SETTING)})
    # A reusable app's settings are those of its tests, and its users have their own.
    return found or [DEFAULT_USER] * is_site(model)


def is_site(model: Model) -> bool:
    paths = model.paths_with("DJANGO_SETTINGS_MODULE")
    return any(PurePath(path).name == "manage.py" for path in paths)


def other_apps(model: Model) -> list[str]:
    """The top-level packages of the installed apps that are neither Django's nor the project's."""
    return model.search(_other_apps)


def _other_apps(model: Model) -> list[str]:
    names = set()
    for value in setting(model, "INSTALLED_APPS"):
        parts = [each.origin for each in value.walk()]
        # An app may also be appended, under a condition.
        calls = value.model.here.calls
        parts += [a for c in calls if c.name in ("append", "extend") for a in c.positional]
        parts += [item for each in parts if isinstance(each, Display) for item in each.items]
        names |= {each.text.partition(".")[0] for each in parts if each.text}
    own = {"django", *(each.label for each in catalog(model))}
    return [n for n in names - own if n.isidentifier() and not _other_libraries.is_own(model, n)]
