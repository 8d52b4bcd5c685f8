"""The names and namespaces of a Django project's URL patterns."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from refute.libraries import _other_libraries
from refute.libraries.django import apps, queries
from refute.libraries.django.options import PLAIN_PACKAGES
from refute.semantic import (
    Attribute,
    Call,
    ClassObject,
    Definition,
    Display,
    Expression,
    Model,
    only,
)

MAKERS = ("path", "re_path", "url")
ROUTERS = ("DefaultRouter", "SimpleRouter")
PARAMETER = re.compile(r"<(?:[^>:]+:)?(\w+)>")


@dataclass
class Urls:
    """What one module defines. Its names are regular expressions."""

    module: str
    names: list[str] = field(default_factory=list)
    needs: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each name that `path` gives, with the parameters of its own part of the URL."""
    app_name: str = ""
    namespaces: list[tuple[str, str]] = field(default_factory=list)
    """Each that an `include` states, with the module that it includes if that is written."""
    included: list[str] = field(default_factory=list)
    """The modules that it includes by name; an empty one for anything else."""
    imports: set[str] = field(default_factory=set)


def all_urls(model: Model, word: str = "") -> list[Urls]:
    """Those of the files that have `word`, if it is given."""
    paths = model.paths_with("urlpatterns") | model.paths_with("basename") & model.paths_with(
        "register"
    )
    paths |= (
        model.paths_with("urls")
        & (model.paths_with("path") | model.paths_with("re_path"))
        & model.paths_with("name")
    )
    paths |= model.paths_with("rest_framework") & model.paths_with("register")
    paths &= model.paths_with(word) if word else paths
    found = [model.remembered(_urls, model.module_at(path), Urls("")) for path in sorted(paths)]
    return [each for each in found if each.names or each.included or each.app_name]


def _urls(module: Definition) -> Urls:
    found = Urls(module.name, imports=module.imports)
    if stated := module.final("app_name"):
        found.app_name = stated.text or ""
        found.namespaces += [(each, module.name) for each in stated.spellings]
    for call in (call for scope in module.walk() for call in scope.calls):
        if call.name in MAKERS and len(call.positional) + len(call.keywords) + call.spreads > 1:
            name = call.argument(3, "name")
            names = name.spellings if name and name.literal is not None else []
            is_plain = call.name == "path" and not call.argument(2, "kwargs")
            route = call.argument(0, "route") if is_plain else None
            found.names += names
            found.needs += [(n, PARAMETER.findall((route and route.text) or "")) for n in names]
        elif call.name == "include" and call.positional:
            _include(found, call, call.positional[0].origin)
        elif call.name == "register" and _is_router(call, module):
            found.names += ["api\\-root", *_of_view_set(call)]
        elif call.positional[1:] and "name" in call.keywords and "urlpatterns" in module.bindings:
            found.names += call.keywords["name"].spellings  # a helper of the same shape as `path`
    return found


def _is_router(call: Call, module: Definition) -> bool:
    is_shaped = len(call.positional) >= 2 and call.positional[0].text is not None
    return (
        "basename" in call.keywords
        or is_shaped
        or (call.spreads and "rest_framework" in module.imports)
    )


def _of_view_set(call: Call) -> list[str]:
    model, base = call.model, call.argument(2, "basename")
    given = only(written.values) if (written := call.argument(1, "viewset")) else None
    order = model.mro(given.cls) if type(given) is ClassObject else []
    own = model.own_classes(order[0]) if order and model.knows_bases(order[0]) else []
    rows = next((each.values for cls in own if (each := cls.final("queryset"))), ())
    query = queries.query_of(model, only(rows))
    stems = base.spellings if base else [query.table.cls.name.lower() if query else r"[a-z\d_]+"]
    router = call.callee.receiver.origin.name if isinstance(call.callee, Attribute) else ""
    if not own or router not in ROUTERS or any(c.package not in PLAIN_PACKAGES for c in order):
        return [rf"{stem}\-.+" for stem in stems]
    ends = ["list", "detail"]
    for cls in own:
        actions = [each.name for each in cls.children if each.decorators]
        ends += [re.escape(name.replace("_", "-")) for name in actions]
        named = filter(None, (each.keywords.get("url_name") for each in cls.calls))
        ends += [pattern for each in named for pattern in each.spellings]
    return [rf"{stem}\-{end}" for stem in stems for end in ends]


def _include(found: Urls, call: Call, what: Expression) -> None:
    stated = [call.argument(1, "namespace")]
    if isinstance(what, Display) and what.kind == "tuple" and len(what.items) == 2:
        what, app = what.items
        stated.append(app)
    found.included.append(what.text or "")
    found.namespaces += [(p, what.text or "") for each in stated if each for p in each.spellings]


def is_sealed(model: Model, urls: Urls, every: list[Urls]) -> bool:
    """Whether its names can be reached only through its namespace."""
    if not urls.app_name or not any(urls.module in each.included for each in every):
        return False
    package, _, last = urls.module.rpartition(".")
    as_root = rf"(?i:urlconf)\W+{urls.module}\b"
    imported = rf"from (\.+{last}|{urls.module}) import|from (\.+|{package}) import .*\b{last}\b"
    return not model.has_text(last, f"{as_root}|{imported}|import {urls.module}")


def is_whole(model: Model) -> bool:
    """A reusable app counts on patterns that are not in sight."""
    return bool(model.paths_with("ROOT_URLCONF")) and model.is_indexed


def library_may_have(model: Model, every: list[Urls], name: str) -> bool:
    """Whether patterns that the project takes from a library may have this name or namespace."""
    roots = [each for each in every if each.included or each.names]
    included = {module for each in roots for module in each.included if module}
    packages = {each.rpartition(".")[0] or each for each in included if each.startswith("django.")}
    others = {each.partition(".")[0] for each in included} | {n for r in roots for n in r.imports}
    own = {each.label for each in apps.catalog(model)} | {"django", ""}
    packages |= {
        n
        for n in others - own
        if not model.is_standard(n) and not _other_libraries.is_own(model, n)
    }
    if model.has_text("urlpatterns", r"django\.contrib\.auth(\.urls | import .*urls)"):
        packages.add("django.contrib.auth")
    # A library may put a name together, as in `provider.id + "_login"`.
    ending = re.search(r"[-_][^-_]+$", name)
    made = rf"""|(\+ *["']|\}}|%s){re.escape(ending[0])}["']""" if ending else ""
    written = rf"""(name|namespace)\s*=\s*["']{re.escape(name)}["']"""
    return _other_libraries.may_match(model, packages, written + made)
