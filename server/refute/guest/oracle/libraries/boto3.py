"""Reads a service's operations from the installed model. Nothing here needs the network."""

from __future__ import annotations

import functools
import importlib
import inspect
import re
from typing import Any


@functools.cache
def _session() -> Any:
    return importlib.import_module("boto3").Session("unused", "unused", region_name="us-east-1")


def part(kind: str, service: str, *steps: list[str]) -> dict[str, Any]:
    """A client or a resource, or what `steps` lead to from it."""
    made = getattr(_session(), kind)(service)
    for step, *arguments in steps:
        made = _next(made, step, arguments)
    operations = {name: _parameters(model) for name, model in _operations(made).items()}
    found = {"names": dir(made), "parts": _parts(made), "operations": operations}
    return {**found, **_adjusted(made, service)}


def _next(made: Any, step: str, arguments: list[str]) -> Any:
    found = getattr(made, step)
    if step in _subresources(made):
        identifiers = _subresources(made)[step].resource.identifiers
        arguments = ["unused" for each in identifiers if each.source == "input"]
    return found(*arguments) if _parts(made)[step] == "call" else found


def _subresources(made: Any) -> dict[str, Any]:
    model = getattr(getattr(made, "meta", None), "resource_model", None)
    return {each.name: each for each in model.subresources} if model else {}


def _parts(made: Any) -> dict[str, str]:
    """The attributes and methods that give another object of the model, and send no request."""
    if hasattr(made, "get_paginator"):
        return {"exceptions": "read", "get_paginator": "call", "get_waiter": "call"}
    model = getattr(getattr(made, "meta", None), "resource_model", None)
    if model:
        collections = {each.name: "read" for each in model.collections}
        return {**dict.fromkeys(_subresources(made), "call"), **collections}
    is_collection = hasattr(made, "page_size")
    return dict.fromkeys(("all", "filter"), "call") if is_collection else {}


def _operations(made: Any) -> dict[str, Any]:
    if hasattr(made, "paginate"):
        return {"paginate": made._model}
    if hasattr(made, "get_paginator"):
        model, names = made.meta.service_model, made.meta.method_to_api_mapping
        return {method: model.operation_model(name) for method, name in names.items()}
    resource = getattr(getattr(made, "meta", None), "resource_model", None)
    # boto3 puts methods of its own in the place of some actions.
    actions = [a for a in resource.actions if _is_generated(made, a.name)] if resource else []
    model = made.meta.client.meta.service_model if actions else None
    return {each.name: model.operation_model(each.request.operation) for each in actions if model}


def _is_generated(made: Any, action: str) -> bool:
    return bool(getattr(type(made), action).__code__.co_name == "do_action")


def _adjusted(made: Any, service: str) -> dict[str, list[str]]:
    """The parameters that need not be given, and may be, whatever the model says."""
    handled = _handled(_session().client(service))
    if hasattr(made, "paginate"):
        handled.append("PaginationConfig")
    resource = getattr(getattr(made, "meta", None), "resource_model", None)
    requests = [action.request for action in resource.actions] if resource else []
    filled = [re.split(r"\W", each.target)[0] for request in requests for each in request.params]
    return {"handled": handled, "filled": filled}


def _parameters(operation: Any) -> dict[str, list[str]]:
    shape = operation.input_shape
    members = shape.members if shape else {}
    # botocore makes up a missing idempotency token.
    tokens = [name for name, member in members.items() if member.metadata.get("idempotencyToken")]
    required = [name for name in (shape.required_members if shape else ()) if name not in tokens]
    return {"accepted": list(members), "required": required}


def _handled(made: Any) -> list[str]:
    """The parameters that botocore's own handlers may add, rename or fill in."""
    handlers = importlib.import_module("botocore.handlers")
    source = inspect.getsource(handlers)
    service = made.meta.service_model.service_id.hyphenize()
    found: list[str] = []
    for event, handler, *_ in handlers.BUILTIN_HANDLERS:
        if event.startswith(f"before-parameter-build.{service}"):
            code = getattr(handler, "__code__", None)
            stored = [c for c in getattr(code, "co_consts", ()) if isinstance(c, str)]
            found += [c for c in stored if f"['{c}'] = " in source or f'["{c}"] = ' in source]
            owner = getattr(handler, "__self__", None)
            if type(owner).__name__ == "ParameterAlias":
                found += [text for text in vars(owner).values() if isinstance(text, str)]
    return found
