"""Puts the audit hook on each Python that a sandboxed command starts; PYTHONPATH leads here."""

import importlib
import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from types import ModuleType

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [path for path in sys.path if path != HERE]

if "REFUTE_TERMS" in os.environ:
    package = sys.modules["_refute_startup"] = ModuleType("_refute_startup")
    package.__path__ = [os.path.dirname(HERE)]
    importlib.import_module("_refute_startup.guard").install()

displaced = PathFinder.find_spec(__name__)
if displaced and displaced.loader:
    displaced.loader.exec_module(module_from_spec(displaced))
