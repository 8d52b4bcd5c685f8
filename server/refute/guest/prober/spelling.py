"""Spells classes and modules so that an expression runs in the probed module's namespace."""

from __future__ import annotations

import builtins
import importlib
from typing import Any


class Names:
    def __init__(self, module_names: dict[str, Any]) -> None:
        self._own = dict(module_names)
        self.scope = dict(module_names)
        """Where expressions are evaluated: the module's names, and the imported ones."""
        self.imports: dict[str, str] = {}
        """The statement that binds each name which the module lacks."""

    def of(self, module: str, qualname: str = "") -> str:
        top, dot, rest = qualname.partition(".")
        home = importlib.import_module(module)
        wanted = getattr(home, top) if top else home
        if self._own.get(top, vars(builtins).get(top, self)) is wanted:
            return qualname
        for name, value in self._own.items():
            if value is wanted:
                return name + dot + rest
        for name, value in self._own.items():
            if value is home:
                return f"{name}.{qualname}"
        name = top or module
        while self.scope.setdefault(name, wanted) is not wanted or hasattr(builtins, name):
            name += "_"
        statement = f"from {module} import {top}" if top else f"import {module}"
        self.imports[name] = statement + f" as {name}" * (name != (top or module))
        return name + dot + rest
