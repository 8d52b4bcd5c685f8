"""`create_autospec` makes a mock of a class, so what is assigned to that reaches nothing real."""

from refute.semantic import (
    UNKNOWN,
    Arguments,
    ClassObject,
    Instance,
    Library,
    LiveFunction,
    Model,
    Type,
    Value,
    only,
)


class Unittest(Library):
    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.name != "create_autospec":
            return None
        is_of_class = type(only(arguments.get(0, "spec") or UNKNOWN)) is ClassObject
        return (
            (Instance(model.library_class("unittest.mock", "MagicMock")),) if is_of_class else None
        )


LIBRARY = Unittest()
