"""ROUTE: no such route

A URL is asked for by a name under which the project registers no route, or without a value for one
of the route's parameters, so building it raises.

## Example

```python
from flask import Flask, url_for

app = Flask(__name__)


@app.route("/login")
def login():
    return url_for("sign_in")
```

refute checks Django's `reverse`, `reverse_lazy` and `redirect`, Flask's `url_for`, and
`url_for` and `url_path_for` of Starlette and FastAPI, with their namespaces and blueprints.

## When it stays quiet

- The name is computed, or a route's name is, as in a loop, and may come out the same.
- A library whose routes the project includes may have the name, or is not installed.
- The project has no application or root URLconf of its own, as a plug-in has not.
- A `try` or `assertRaises` catches the error.

## What to do

Take the suggested name, with the namespace or blueprint that it needs. If the route was removed,
remove what leads to it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from refute.finding import Suggestion
from refute.libraries import _other_libraries, _routes
from refute.libraries._routes import ANY_FUNCTION, FLASK, STARLETTE, Framework, Route
from refute.libraries.django import urls
from refute.rules import Rule
from refute.semantic import (
    HELD,
    Attribute,
    Call,
    Display,
    Expression,
    Instance,
    Model,
    Refuted,
    Varies,
    Verdict,
    listed,
    reason,
)

RULE = Rule("ROUTE", raises="NoReverseMatch")
COMPUTED = reason("computed-route", "a route whose name is computed may have this one")
ELSEWHERE = reason("route-elsewhere", "a library or an unseen application may have the route")
OF_DJANGO = ["django.urls.reverse", "django.urls.reverse_lazy", "django.shortcuts.redirect"]
NAME = re.compile(r"[\w-]+(:[\w-]+)*")
ADMIN = "admin"


def _refuted(string: Expression, real: Iterable[str], error: str, false: str = "") -> Refuted:
    text = string.text or ""
    suggest = partial(_similar, string.model, text, list(real))
    detail = false or f"the project has no route named `{text}`"
    return Refuted(string.piece(text), detail, (), suggest, raises=(error,), varies=Varies.NEVER)


def _unfilled(
    string: Expression, needs: list[list[str]], given: list[str], error: str
) -> Refuted | None:
    """If each route of the name has a parameter that gets no value. The likeliest comes first."""
    lacking = [[name for name in each if name not in given] for each in needs]
    if not lacking or not all(lacking):
        return None
    detail = f"the route `{string.text}` needs a value for {listed(lacking[0], 'and')}"
    return Refuted(string.where, detail, raises=(error,), varies=Varies.NEVER)


def _similar(model: Model, name: str, real: list[str]) -> list[Suggestion]:
    """The same name under another prefix comes first."""
    last = re.split("[.:]", name)[-1]
    moved = [each for each in dict.fromkeys(real) if re.split("[.:]", each)[-1] == last]
    return list(map(Suggestion, moved[:3]) if moved else model.similar(name, real))


def _literal(pattern: str) -> str:
    """The one name that the pattern stands for, else nothing."""
    name = pattern.replace("\\", "")
    return name if re.escape(name) == pattern else ""


# Django


@RULE.checks(Call, to=OF_DJANGO)
def reversed_name(call: Call, model: Model) -> Iterator[Verdict]:
    string = call.argument(0, "viewname") or call.argument(0, "to")
    if string and NAME.fullmatch(string.text or ""):
        found = _of_django(string, model)
        yield (found is HELD and _unfilled_in_django(call, string, model)) or found


def _unfilled_in_django(call: Call, string: Expression, model: Model) -> Refuted | None:
    name = (string.text or "").rpartition(":")[2]
    if call.unpacks or call.spreads:
        return None
    count, given = len(call.positional) - 1, list(call.keywords)
    if "redirect" not in call.callee_names:
        values, named = call.argument(2, "args"), call.argument(3, "kwargs")
        length = 0 if values is None else values.length if isinstance(values, Display) else None
        keys = [key.text for key, _ in named.entries] if isinstance(named, Display) else []
        if length is None or (named and not keys) or None in keys:
            return None
        count, given = length, list(filter(None, keys))
    every = urls.all_urls(model, "" if model.is_sceptical else re.findall(r"\w+|$", name)[0])
    every.sort(key=lambda each: f"{each.app_name}:{name}" != string.text)
    needs = [need for each in every for p, need in each.needs if re.fullmatch(p, name)]
    is_whole = len(needs) == sum(bool(re.fullmatch(p, name)) for each in every for p in each.names)
    if not is_whole or any(count >= len(each) for each in needs):
        return None
    found = _unfilled(string, [each[count:] for each in needs], given, "NoReverseMatch")
    is_doubted = found and model.is_sceptical and name == string.text
    return None if is_doubted and urls.library_may_have(model, every, name) else found


def _of_django(string: Expression, model: Model) -> Verdict:
    *spaces, name = (string.text or "").split(":")
    space = spaces[-1] if spaces else ""
    near = urls.all_urls(model, re.findall(r"\w+|$", name)[0])
    if any(re.escape(name) in each.names and each.app_name == space for each in near):
        return HELD
    if not urls.is_whole(model):
        return ELSEWHERE
    every = urls.all_urls(model)
    stated = [m for each in every for p, m in each.namespaces if re.fullmatch(p, space) and space]
    inside = [each for each in every if each.module in stated]
    is_closed = (
        bool(stated) and len(set(stated)) == len(inside) and not any(u.included for u in inside)
    )
    if space and not stated:
        is_unseen = (
            ADMIN in spaces or model.is_quoted(space) or urls.library_may_have(model, every, space)
        )
        if is_unseen or model.paths_with("NinjaAPI"):
            return ELSEWHERE
    else:
        for each in inside if is_closed else every:
            fitting = [p for p in each.names if re.fullmatch(p, name)]
            if fitting and (each in inside or not urls.is_sealed(model, each, every)):
                return HELD if any(map(_literal, fitting)) else COMPUTED
        if not is_closed and urls.library_may_have(model, every, name):
            return ELSEWHERE
    real = [
        f"{each.app_name}:{found}".removeprefix(":")
        for each in every
        for found in filter(None, map(_literal, each.names))
    ]
    false = f"the project has no namespace `{space}`" * bool(space and not stated)
    return _refuted(string, real, "NoReverseMatch", false)


# Flask and Starlette


@RULE.checks(Call, named=["url_for", "url_path_for"])
def built(call: Call, model: Model) -> Iterator[Verdict]:
    string, callee = call.argument(0, "endpoint"), call.callee
    if not string or not re.fullmatch(r"[\w.-]+", string.text or ""):
        return
    owners = callee.receiver.receivers if isinstance(callee, Attribute) else ()
    packages = {c.package for v in owners if type(v) is Instance for c in model.mro(v.cls)}
    holders = [model.holder(each.cls, callee.name) for each in owners if type(each) is Instance]
    if any(each and not each.package for each in holders):
        return
    if callee.dotted.startswith("flask.") or "flask" in packages:
        found = _of_flask(string, model)
        yield (found is HELD and _unfilled_in(FLASK, call, string, "BuildError")) or found
    elif "starlette" in packages:
        found = _of_starlette(string, model)
        yield (found is HELD and _unfilled_in(STARLETTE, call, string, "NoMatchFound")) or found


def _unfilled_in(
    framework: Framework, call: Call, string: Expression, error: str
) -> Refuted | None:
    model, (prefix, _, name) = call.model, (string.text or "").rpartition(".")
    if call.unpacks or any(map(model.paths_with, ("url_defaults", "app_url_defaults"))):
        return None
    every = _routes.routes(model, framework, "" if model.is_sceptical else name)
    fitting = [r for r in every if re.fullmatch(r.pattern, name) or r.pattern == ANY_FUNCTION]
    owners = (None, prefix.rpartition(".")[2])
    needs = [list(r.needs) for r in fitting if r.blueprint in owners or not prefix]
    return _unfilled(string, needs, list(call.keywords), error)


def _found(model: Model, name: str, routes: list[Route]) -> Verdict | None:
    patterns = {each.pattern for each in routes}
    if re.escape(name) in patterns:
        return HELD
    if any(re.fullmatch(each, name) for each in patterns):
        return COMPUTED
    is_handed = ANY_FUNCTION in patterns and name.isidentifier()
    return COMPUTED if is_handed and _routes.is_function(model, name) else None


def _is_elsewhere(model: Model, framework: Framework, name: str) -> bool:
    if not _routes.has_app(model, framework):
        return True
    pattern = rf"""["']{re.escape(name)}["']|def {re.escape(name)}\("""
    return _other_libraries.may_match(model, _routes.extensions(model, framework), pattern)


def _of_flask(string: Expression, model: Model) -> Verdict:
    prefix, dot, name = (string.text or "").rpartition(".")
    blueprint = prefix.rpartition(".")[2]

    def within(routes: list[Route]) -> list[Route]:
        # A leading dot means the blueprint of the request, whichever that is.
        return [r for r in routes if r.blueprint in (None, blueprint) or (dot and not prefix)]

    if name == "static" or _found(model, name, within(_routes.routes(model, FLASK, name))) is HELD:
        return HELD
    every = _routes.routes(model, FLASK)
    # A blueprint may be registered under another name.
    renamed = [c.argument(-1, "name") for c in model.calls_named("register_blueprint")]
    is_renamed = any(each and blueprint and each.may_spell(blueprint) for each in renamed)
    dotted = _found(model, string.text or "", every) if prefix else None
    if found := dotted or _found(model, name, every if is_renamed else within(every)):
        return found
    is_own = any(each.blueprint == blueprint for each in every) and bool(prefix)
    if model.paths_with("url_build_error_handlers") or not _routes.has_app(model, FLASK):
        return ELSEWHERE
    if not is_own and _is_elsewhere(model, FLASK, blueprint or name):
        return ELSEWHERE
    if prefix and not is_own and _routes.may_be_view(model, blueprint):
        return ELSEWHERE
    named = [(each.blueprint, _literal(each.pattern)) for each in every]
    real = [f"{owner}.{each}" if owner else each for owner, each in named if each]
    return _refuted(string, real, "BuildError")


def _of_starlette(string: Expression, model: Model) -> Verdict:
    name = string.text or ""
    if (
        name in _routes.BUILT_IN
        or _found(model, name, _routes.routes(model, STARLETTE, name)) is HELD
    ):
        return HELD
    every = _routes.routes(model, STARLETTE)
    if found := _found(model, name, every):
        return found
    if _is_elsewhere(model, STARLETTE, name):
        return ELSEWHERE
    return _refuted(
        string, filter(None, (_literal(each.pattern) for each in every)), "NoMatchFound"
    )
