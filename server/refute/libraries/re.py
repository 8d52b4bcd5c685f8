"""`re.sub` calls a function that it is given with each match."""

from refute.semantic import Instance, Library, LiveFunction, Model, Type, Value


class Re(Library):
    def handed(self, model: Model, callee: Value, keywords: tuple[str, ...]) -> Type | None:
        is_sub = type(callee) is LiveFunction and callee.name in ("sub", "subn")
        return (Instance(model.library_class("re", "Match")),) if is_sub else None


LIBRARY = Re()
