"""Describes a module's functions, and makes the calls that refute draws for them."""

from __future__ import annotations

import contextlib
import functools
import gc
import inspect
import os
import sys
import warnings
from types import ModuleType
from typing import Any

from ..channel import Channel
from ..loading import load_module
from .call_limits import Watch
from .calling import Caller
from .code_constants import constants
from .hints import namespace_of, parse, signature
from .parameters import Describer
from .spelling import Names
from .values import shown

Json = dict[str, Any]
HELPERS = ("asyncio.run", "itertools.islice", "builtins.list", "builtins.set", "builtins.frozenset")


def serve(channel: Channel) -> None:
    request = channel.receive()
    if request is None:
        return
    warnings.simplefilter("ignore")
    watch = Watch(request["path"])  # before the module can bind the real `time.sleep`
    try:
        module = load_module(**request)
    except BaseException as error:
        channel.send({"error": f"raised {type(error).__name__}: {error}"[:300]})
        return
    # Collecting a large heap would count against whichever call it fell in.
    gc.freeze()
    prober = Prober(module, request["path"], request["roots"], watch)
    channel.send({})
    for request in iter(channel.receive, None):
        channel.send(prober.answer(request))


class Prober:
    def __init__(self, module: ModuleType, path: str, roots: list[str], watch: Watch) -> None:
        self._module, self._path = module, path
        self._roots = tuple(os.path.join(root, "") for root in roots)
        self._names = Names(vars(module))
        self._describer = Describer(self._names, self._is_project_file)
        self._watch = watch
        self._callers: dict[str, Caller] = {}

    def answer(self, request: Json) -> Json:
        try:
            if "describe" in request:
                return self._describe(request["describe"], request["classes"])
            return self._callers[request["function"]].call(request)
        except Exception as error:  # the project's own `__eq__`, `__len__` or descriptor may raise
            return {"error": shown(error)}

    def _is_project_file(self, file: str) -> bool:
        return file.startswith(self._roots) and not file.startswith(sys.prefix + os.sep + "lib")

    def _describe(self, qualname: str, classes: list[list[str]]) -> Json:
        *owners, name = qualname.split(".")
        holder = functools.reduce(getattr, owners, self._module)
        member = inspect.getattr_static(holder, name)
        is_property = isinstance(member, (property, functools.cached_property))
        inner = (getattr(member, slot, None) for slot in ("fget", "func", "__func__"))
        function = inspect.unwrap(next(filter(callable, inner), member))
        # A decorator may have replaced it with an object that keeps it, such as a tool.
        is_kept = not owners and not inspect.isfunction(function)
        slot = _slot_holding(member, name) if is_kept else ""
        function = inspect.unwrap(getattr(member, slot)) if slot else function
        if not inspect.isfunction(function) or function.__code__.co_filename != self._path:
            return {"error": "its name stands for something else once the module is imported"}
        owner = holder if isinstance(holder, type) else None
        parameters = self._describer.parameters(function)
        receiver = None
        if owner and not isinstance(member, staticmethod):
            del parameters[:1]
            if not isinstance(member, classmethod):
                receiver = self._describer.shape(parse(owner, {}))
        returns = parse(signature(function).return_annotation, namespace_of(function))
        caller = Caller(function, returns, self._names.scope, self._watch)
        self._callers[qualname] = caller
        helpers = [each for each in HELPERS if caller.is_async or each != "asyncio.run"]
        return {
            "parameters": parameters,
            "receiver": receiver,
            "returns": self._describer.result(returns),
            "is_property": is_property,
            "line": function.__code__.co_firstlineno,
            "constants": constants(function, owner),
            "helpers": {each.split(".")[1]: self._helper(*each.split(".")) for each in helpers},
            "slot": slot,
            "spellings": self._spellings(classes),
            "imports": self._names.imports,
        }

    def _spellings(self, classes: list[list[str]]) -> dict[str, str]:
        """Leaves out those that cannot be imported, as a test's own classes may not be."""
        found = {}
        for module, name, file in classes:
            home = self._module.__name__ if file == self._path else module
            with contextlib.suppress(Exception):
                found[f"{module}:{name}"] = self._names.of(home, name)
        return found

    def _helper(self, module: str, name: str) -> str:
        """`asyncio.run` reads better than a bare `run`."""
        if module == "builtins":
            return self._names.of(module, name)
        return f"{self._names.of(module)}.{name}"


def _slot_holding(wrapper: Any, name: str) -> str:
    """The public attribute under which an object keeps the function of this name."""
    kept = getattr(wrapper, "__dict__", {}).items()
    slots = (slot for slot, each in kept if inspect.isfunction(each) and each.__name__ == name)
    return next((slot for slot in slots if not slot.startswith("_")), "")
