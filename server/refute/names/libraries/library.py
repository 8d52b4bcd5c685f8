"""What a module for one dynamic library may say. None always means that it has nothing to add."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from refute.names.inference.arguments import Arguments, Refusal
    from refute.names.inference.classes import Class
    from refute.names.inference.frames import Frame
    from refute.names.inference.traits import Openness
    from refute.names.inference.values import ClassObject, Instance, Type, Value


class Library:
    metaclasses: tuple[str, ...] = ()
    """Those whose work `openness` accounts for."""
    knows_reflection = True

    def member(self, at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
        return None

    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        return None

    def operation(self, at: Frame, value: Instance, method: str, others: Type) -> Type | None:
        return None

    def handed(self, at: Frame, callee: Value, keywords: tuple[str, ...]) -> Type | None:
        """The first argument with which `callee` calls a function that it is given."""
        return None

    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        """What `base`, one of this library's classes, lets the instances of `cls` have."""
        return None

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        """Whether an attribute that seems absent may be there all the same."""
        return False

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        """Asked about a call that the callee's own signature does not refuse."""
        return None
