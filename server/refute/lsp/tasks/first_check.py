"""Importing this loads what nearly every first check needs, while the server is still starting."""

import importlib

from refute.project.cache import entry_path
from refute.rules import all_rules

for name in ("lsp.tasks.names", "session.engine", "session.warm_up", "syntax.lowering"):
    importlib.import_module(f"refute.{name}")
all_rules()
entry_path("")
