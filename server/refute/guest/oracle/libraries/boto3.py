"""Reads a service's operations from the installed model. Nothing here needs the network."""

from __future__ import annotations

import functools
import importlib
import inspect
from typing import Any


@functools.cache
def _session() -> Any:
    return importlib.import_module("boto3").Session("unused", "unused", region_name="us-east-1")


def client(service: str) -> dict[str, Any]:
    made = _session().client(service)
    model = made.meta.service_model
    operations = {
        method: _parameters(model.operation_model(operation))
        for method, operation in made.meta.method_to_api_mapping.items()
    }
    return {"names": dir(made), "operations": operations, "handled": _handled(made)}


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


def resource(service: str, kind: str) -> dict[str, Any]:
    """A service resource, or with `kind` one of its sub-resources such as `Table`."""
    made = _session().resource(service)
    models = {sub.name: sub for sub in made.meta.resource_model.subresources}
    if kind:
        made = getattr(made, kind)(*["unused"] * len(models[kind].resource.identifiers))
    return {"names": dir(made), "resources": [] if kind else list(models)}
