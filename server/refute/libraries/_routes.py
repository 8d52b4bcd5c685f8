"""The names under which a project registers its routes with Flask or Starlette."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from refute.libraries import _other_libraries
from refute.semantic import (
    Attribute,
    Call,
    ClassDefinition,
    Definition,
    Expression,
    FunctionDefinition,
    Model,
)

ANY_NAME = ".*"
ANY_FUNCTION = "<function>"
"""The name of a function that a helper is handed."""
VERBS = ("route", "get", "post", "put", "patch", "delete", "head", "options", "websocket")
VERBS_OF_STARLETTE = (*VERBS, "trace", "api_route", "websocket_route")
BUILT_IN = ("swagger_ui_html", "swagger_ui_redirect", "redoc_html", "openapi")
"""FastAPI's."""


class Route(NamedTuple):
    pattern: str
    blueprint: str | None = ""
    """Empty for the application itself, None if it is not known."""
    needs: tuple[str, ...] = ()
    """The parameters in its own part of the URL."""


class Framework(NamedTuple):
    """How one registers routes."""

    apps: tuple[str, ...]
    verbs: tuple[str, ...]
    keyword: str
    adders: dict[str, tuple[int, str]]
    """Each with the position and the keyword of the view."""
    packages: tuple[str, ...]
    parameter: str


FLASK = Framework(
    ("Flask", "APIFlask"),
    VERBS,
    "endpoint",
    {"add_url_rule": (2, "view_func"), "add_resource": (0, "resource"), "Rule": (-1, "")},
    ("flask",),
    r"<(?:[^>:]+:)?(\w+)>",
)
STARLETTE = Framework(
    ("Starlette", "FastAPI"),
    VERBS_OF_STARLETTE,
    "name",
    dict.fromkeys(("Route", "WebSocketRoute", "APIRoute", "add_route"), (1, "endpoint"))
    | dict.fromkeys(("add_api_route", "add_websocket_route"), (1, "endpoint"))
    | dict.fromkeys(("add_api_websocket_route",), (1, "endpoint"))
    | dict.fromkeys(("Mount", "mount", "Host", "host"), (-1, "")),
    ("starlette", "fastapi"),
    r"\{(\w+)[:}]",
)


def routes(model: Model, framework: Framework, word: str = "") -> list[Route]:
    """Those of the files that have `word`; of all files if it is empty."""
    words = [word] if word else [*framework.verbs, *framework.adders]
    paths = sorted({path for each in words for path in model.paths_with(each)})
    work = _of_flask if framework is FLASK else _of_starlette
    none: list[Route] = []
    return [each for path in paths for each in model.remembered(work, model.module_at(path), none)]


def _of_flask(module: Definition) -> list[Route]:
    return list(_registered(module, FLASK))


def _of_starlette(module: Definition) -> list[Route]:
    return list(_registered(module, STARLETTE))


def _registered(module: Definition, framework: Framework) -> Iterator[Route]:
    decorating = set()
    for scope in module.walk():
        for call in (each.origin for each in scope.decorators):
            if isinstance(call, Call) and call.name in framework.verbs:
                decorating.add((call.model.here, call.ref))
                # An extension registers a class under a name of its own making.
                is_function = isinstance(scope, FunctionDefinition)
                default = re.escape(scope.name) if is_function else _of_class(scope.name)
                yield from _named(call, framework, call.argument(-1, framework.keyword), [default])
    for scope in module.walk():
        applied = {call.callee.origin.ref: call for call in scope.calls if call.positional}
        for call in scope.calls:
            if call.name in framework.adders:
                place = {"add_url_rule": 1, "mount": 2}.get(call.name, -1)
                view = call.argument(*framework.adders[call.name])
                given = call.argument(place, framework.keyword)
                yield from _named(call, framework, given, _names_of(view) if view else [])
            elif call.name in framework.verbs and (scope, call.ref) not in decorating:
                given = call.keywords.get(framework.keyword)
                if call.ref in applied:
                    yield from _named(
                        call, framework, given, _names_of(applied[call.ref].positional[0])
                    )
                elif call.name.endswith("route"):  # a helper hands the decorator on
                    yield from _named(call, framework, given, [ANY_FUNCTION])


def _of_class(name: str) -> str:
    return f"(?i:.*{'_?'.join(map(re.escape, name))})"


def _names_of(view: Expression) -> list[str]:
    written = view.origin
    if isinstance(written, Call) and written.name == "as_view" and written.argument(0, "name"):
        return (written.argument(0, "name") or written).spellings
    source = view.model.defined_by(view)
    if source is None:
        return [ANY_FUNCTION]
    return [
        re.escape(source.name) if isinstance(source, FunctionDefinition) else _of_class(source.name)
    ]


def _named(
    call: Call, framework: Framework, given: Expression | None, default: list[str]
) -> Iterator[Route]:
    if given is None or given.literal is None:
        patterns = default
    elif given.origin.name == "__name__" or (call.unpacks and given.ref <= 0):
        # Options that are passed on hold a name only if some caller writes it.
        patterns = [*default, ANY_FUNCTION]
    else:
        patterns = given.spellings
    blueprint = _blueprint(call) if framework is FLASK else ""
    rule = None if call.argument(-1, "defaults") else call.argument(0)
    needs = tuple(re.findall(framework.parameter, (rule and rule.text) or ""))
    return (Route(each, blueprint, needs) for each in patterns)


def _blueprint(call: Call) -> str | None:
    owner = call.callee.receiver.origin if isinstance(call.callee, Attribute) else None
    if not isinstance(owner, Call):
        return None
    if owner.name == "Blueprint":
        return name.text if (name := owner.argument(0, "name")) else None
    return "" if owner.name in FLASK.apps else None


def is_function(model: Model, name: str) -> bool:
    """Whether the project has a function or a class that a helper may register under the name."""
    return model.has_text(name, rf"""(def|class) {name}\b|(endpoint|name)\s*=\s*["']{name}["']""")


def may_be_view(model: Model, blueprint: str) -> bool:
    """Whether an extension may have named a blueprint after one of the project's classes."""
    scopes = (scope for module in model.modules_with("class") for scope in module.walk())
    names = (each.name.lower() for each in scopes if isinstance(each, ClassDefinition))
    if not extensions(model, FLASK):
        return False
    return is_function(model, blueprint) or blueprint.lower() in names


def has_app(model: Model, framework: Framework) -> bool:
    """A package of blueprints or routers counts on an application that is not in sight."""
    return model.is_indexed and any(
        model.calls_named(n) or model.classes_with_base(n) for n in framework.apps
    )


def extensions(model: Model, framework: Framework) -> set[str]:
    """The libraries that are handed an application, or whose routes are put into one."""
    calls = [call for name in (*framework.apps, "APIRouter") for call in model.calls_named(name)]
    joined = ("register_blueprint", "include_router", "init_app")
    calls += [call for name in joined for call in model.calls_named(name)]
    imported = {name for call in calls for name in call.model.module.imports}
    found = {
        n for n in imported if not model.is_standard(n) and not _other_libraries.is_own(model, n)
    }
    related = "|".join(framework.packages)
    return {
        name
        for name in found - {*framework.packages, "werkzeug", ""}
        if re.search(related, name)
        or _other_libraries.may_match(
            model, [name], rf"(from|import) ({related})\b", if_missing=False
        )
    }
