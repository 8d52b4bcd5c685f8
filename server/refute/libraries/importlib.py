"""`import_module` gives the module that its literal names."""

from refute.semantic import UNKNOWN, Arguments, Library, LiveFunction, Model, Type, Value, literal


class Importlib(Library):
    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.name != "import_module":
            return None
        name = literal(arguments.get(0, "name") or UNKNOWN)
        found = model.follow(name, attributes=0) if isinstance(name, str) else None
        return found if isinstance(found, tuple) else None


LIBRARY = Importlib()
