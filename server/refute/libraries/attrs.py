"""The package `attrs` gives the functions of `attr` under a newer name."""

from refute.libraries.attr import LIBRARY

__all__ = ["LIBRARY"]
