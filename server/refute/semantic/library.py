"""What the module for one library may say. None always means that it has nothing to add."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from refute.semantic.answers import Answer
    from refute.semantic.definitions import FunctionDefinition
    from refute.semantic.inference.arguments import Arguments
    from refute.semantic.inference.classes import Class
    from refute.semantic.inference.openness import Openness
    from refute.semantic.inference.values import ClassObject, Instance, Type, Value
    from refute.semantic.model import Model


class RecordStyle(NamedTuple):
    """How a class decorator differs from `dataclass` in writing a constructor from fields."""

    has_slots: bool = False
    """Unless it is told otherwise."""
    has_bare_fields: bool = False
    """A field needs no annotation, a method may give its default, and `_x` is passed as `x`."""
    skips_annotations: bool = False
    """An annotation alone makes no field, unless it is told otherwise."""


class Library:
    metaclasses: tuple[str, ...] = ()
    """Those whose work `openness` accounts for."""
    knows_reflection = False
    """Whether `openness` accounts for the names that its classes assign by reflection."""
    record_makers: Mapping[str, RecordStyle] = MappingProxyType({})
    """Its class decorators that write a constructor, by their qualified names."""
    converts_items = False
    """Whether an item of its containers reads back as something other than was stored."""
    is_set_up_by_project = False
    """Whether no trial has it as the program does, so that what it rejects there shows nothing."""
    passes_for_builtins = False
    """Whether its subclasses of `float`, `str` and the like get out to stand for any such value."""

    def is_marker(self, cls: Class) -> bool:
        """Whether the class only stands in annotations, for values of other classes."""
        return False

    def member(self, model: Model, value: Instance | ClassObject, name: str) -> Type | None:
        return None

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        return None

    def operation(self, model: Model, value: Instance, method: str, others: Type) -> Type | None:
        return None

    def handed(self, model: Model, callee: Value, keywords: tuple[str, ...]) -> Type | None:
        """The first argument with which `callee` calls a function that it is given."""
        return None

    def parameter(self, model: Model, function: FunctionDefinition, name: str) -> Type | None:
        """What an unannotated parameter gets, where the library is what calls the function."""
        return None

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        """What `base`, one of this library's classes, lets the instances of `cls` have."""
        return None

    def given_names(self, model: Model, value: Instance | ClassObject) -> Iterable[str]:
        """Attributes that it surely has, though no class shows them. The costly ones come last."""
        return ()

    def keys(self, model: Model, cls: Class, method: str) -> Iterable[str] | None:
        """All the keys that the dictionary which this method of an instance gives may have."""
        return None

    def refuses_store(self, model: Model, cls: Class, name: str) -> bool:
        """Whether assigning the attribute to an instance raises."""
        return False

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        """Whether an attribute that seems absent may be there all the same."""
        return False

    def has_other_state(self, model: Model) -> bool:
        """Whether the project may put it into a state in which it takes what a trial rejects."""
        return False

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        """Asked about a call that the callee's own signature does not refuse."""
        return None
