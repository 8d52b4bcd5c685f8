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
from .calling import Caller
from .code_constants import constants
from .files import link_entries
from .hints import namespace_of, option_hints, parse, signature, validator_hints
from .parameters import Describer
from .settings import django_start
from .spelling import Names
from .stand_ins import StandIns
from .values import shown

Json = dict[str, Any]
HELPERS = ("asyncio.run", "itertools.islice", "builtins.list", "builtins.set", "builtins.frozenset")


def serve(channel: Channel) -> None:
    request = channel.receive()
    if request is None:
        return
    warnings.simplefilter("ignore")
    request["last_roots"].append(os.path.dirname(request["path"]))  # as when it runs as a script
    root, samples, is_contained = map(request.pop, ("root", "samples", "is_contained"))
    stand_ins = StandIns(request["path"], request["roots"], samples, is_contained)
    try:
        module = _load(request, root, stand_ins) if is_contained else load_module(**request)
    except BaseException as error:
        channel.send({"error": f"raised {type(error).__name__}: {error}"[:300]})
        return
    stand_ins.used_on_import = set(stand_ins.settings.used)
    # Collecting a large heap would count against whichever call it fell in.
    gc.freeze()
    prober = Prober(module, request["path"], stand_ins)
    channel.send({"absent": sorted(stand_ins.setbacks.absent)})
    for request in iter(channel.receive, None):
        channel.send(prober.answer(request))


def _load(request: Json, root: str, stand_ins: StandIns) -> ModuleType:
    """A failed import is tried again with the settings that it lacked, then beside the project's
    files without optional settings, and then with mocks for the statements that fail."""
    settings, setbacks = stand_ins.settings, stand_ins.setbacks
    if start := django_start(request["path"], root):
        setbacks.tolerate_in_imports()  # Django cannot be started twice.
        return load_module(**request, first=start)
    while True:
        known = len(settings.supplied)
        try:
            return load_module(**request)
        except (Exception, SystemExit) as error:
            settings.supply(error)
            if len(settings.supplied) == known:
                if not isinstance(error, (ImportError, SyntaxError)) and settings.withdraw():
                    link_entries(root)
                elif not setbacks.tolerate_in_imports():
                    raise
        setbacks.skipped.clear()
        for name, module in list(sys.modules.items()):
            if stand_ins.is_project_file(str(getattr(module, "__dict__", {}).get("__file__"))):
                del sys.modules[name]


class Prober:
    def __init__(self, module: ModuleType, path: str, stand_ins: StandIns) -> None:
        self._module, self._path = module, path
        self._names = Names(vars(module))
        self._describer = Describer(self._names, stand_ins.is_project_file)
        self._stand_ins = stand_ins
        self._callers: dict[str, Caller] = {}

    def answer(self, request: Json) -> Json:
        try:
            if "describe" in request:
                return self._describe(request["describe"], request["classes"])
            return self._callers[request["function"]].call(request)
        except Exception as error:  # the project's own `__eq__`, `__len__` or descriptor may raise
            return {"error": shown(error)}

    def _describe(self, qualname: str, classes: list[list[str]]) -> Json:
        *owners, name = qualname.split(".")
        holder = functools.reduce(getattr, owners, self._module)
        member = inspect.getattr_static(holder, name)
        is_property = isinstance(member, (property, functools.cached_property))
        inner = (getattr(member, slot, None) for slot in ("fget", "func", "__func__"))
        function = inspect.unwrap(next(filter(callable, inner), member))
        # A decorator may have replaced it with an object that keeps it, such as a tool.
        is_kept = not owners and not inspect.isfunction(inspect.unwrap(member))
        slot = _slot_holding(member, name) if is_kept else ""
        function = inspect.unwrap(getattr(member, slot)) if slot else function
        if not inspect.isfunction(function) or function.__code__.co_filename != self._path:
            return {"error": "its name stands for something else once the module is imported"}
        owner = holder if isinstance(holder, type) else None
        implied = option_hints(member) or validator_hints(owner, function)
        if implied and slot and getattr(member, slot) is not function:
            slot += ".__wrapped__"  # past `pass_context`, which needs a running command
        self._describer.constants = constants(function, owner)
        parameters = self._describer.parameters(function, implied=implied)
        receiver = None
        if owner and not isinstance(member, staticmethod):
            del parameters[:1]
            if not isinstance(member, classmethod):
                receiver = self._describer.receiver(owner)
        returns = parse(signature(function).return_annotation, namespace_of(function))
        caller = Caller(function, returns, self._names.scope, self._stand_ins)
        self._callers[qualname] = caller
        helpers = [each for each in HELPERS if caller.is_async or each != "asyncio.run"]
        return {
            "parameters": parameters,
            "receiver": receiver,
            "steps": self._describer.steps(owner, function) if owner and receiver else [],
            "returns": self._describer.result(returns),
            "is_property": is_property,
            "line": function.__code__.co_firstlineno,
            "constants": self._describer.constants,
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
