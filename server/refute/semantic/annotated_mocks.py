"""A test's mock that is annotated as the class which it stands for."""

from __future__ import annotations

from refute.semantic import mentions
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Instance, Value

MAKER = r"Mock\b|create_autospec|\bpatch\b"


def may_be_mock(at: Frame, value: Value | None) -> bool:
    """Whether a fixture, helper or attribute of the tests that gives it makes a mock.

    A mock allows any use. It takes a search, so only the second look asks.
    """
    if not at.is_sceptical or not at.file.is_test or type(value) is not Instance:
        return False
    if value.basis is None or not value.basis.of or value.cls.package == "builtins":
        return False
    name = value.basis.of.rpartition(".")[2]
    until_next_function = r"(?:(?!\bdef )[\s\S])*?"
    pattern = rf"(?:\bdef {name}\b{until_next_function}|\b{name} *:.*=.*)(?:{MAKER})"
    return any(file.is_test for file in mentions.matches(at, name, pattern))
