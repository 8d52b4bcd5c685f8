"""A parser gains a method `getNAME` for each of its `converters`."""

from refute.semantic import ClassObject, Instance, Library, Model


class ConfigParser(Library):
    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        converter = name.removeprefix("get")
        return converter != name and model.has_text("converters", rf"""\b{converter}["'=]""")


LIBRARY = ConfigParser()
