"""The keywords that `create_engine` hands to a dialect, a pool or the engine."""

from __future__ import annotations

import ast
import importlib
import inspect
import re


def engine_keywords(scheme: str) -> dict[str, list[str]]:
    sqlalchemy = importlib.import_module("sqlalchemy")
    dialect = sqlalchemy.engine.make_url(f"{scheme}://").get_dialect()
    pools = [each for each in vars(sqlalchemy.pool).values() if isinstance(each, type)]
    classes = [base for cls in (dialect, sqlalchemy.engine.Engine, *pools) for base in cls.__mro__]
    methods = [vars(cls).get(name) for cls in classes for name in ("__init__", "import_dbapi")]
    functions = [inspect.unwrap(getattr(each, "__func__", each)) for each in methods if each]
    codes = [each.__code__ for each in functions if hasattr(each, "__code__")]
    accepted = {n for c in codes for n in c.co_varnames[1 : c.co_argcount + c.co_kwonlyargcount]}
    source = inspect.getsource(importlib.import_module("sqlalchemy.engine.create"))
    texts = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
    accepted |= {text for text in texts if isinstance(text, str) and text.isidentifier()}
    return {"accepted": sorted(accepted | set(re.findall(r":param (\w+)", source)))}
