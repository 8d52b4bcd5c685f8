"""Hypothesis, set up to run no plug-in, to write no file, and to depend on its seed alone."""

import os
import random
from collections.abc import Callable
from typing import Any

# Plug-ins are the user's code when refute runs on the workspace's interpreter.
os.environ["HYPOTHESIS_NO_PLUGINS"] = "1"

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample, Unsatisfiable
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

__all__ = ["Strategy", "drawn_values", "smallest", "st"]

Strategy = st.SearchStrategy[Any]

# Hypothesis mixes in the constants of whatever modules this process has loaded, and caches them in
# the working folder. The editor and the command line would then draw differently from one seed.
# It has no setting for this, so `pyproject.toml` bounds its version, and a test guards this line.
providers._get_local_constants = Constants


def smallest(strategy: Strategy, fails: Callable[[Any], bool], draws: int, seed: str) -> Any:
    """The simplest value that fails; None if none of `draws` values does."""
    settings = hypothesis.settings(
        max_examples=draws,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        verbosity=hypothesis.Verbosity.quiet,
        print_blob=False,
    )
    try:
        return hypothesis.find(strategy, fails, settings=settings, random=random.Random(seed))
    except (NoSuchExample, Unsatisfiable):
        return None


def drawn_values(strategy: Strategy, draws: int, seed: str) -> list[Any]:
    values: list[Any] = []

    def note(value: Any) -> bool:
        values.append(value)
        return False

    smallest(strategy, note, draws, seed)
    return values
