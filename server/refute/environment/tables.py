"""The shapes of the oracle's answers."""

from typing import Any, Literal, Required, TypedDict

ObjectPath = tuple[str | int, ...]
"""A module's name, then attribute names, `<type>`, or places in an MRO."""
LiveParameter = tuple[str, int, str | None]
"""The name, the kind, and the default as text if there is one."""


class Entry(TypedDict, total=False):
    kind: Required[
        Literal["module", "class", "function", "descriptor", "value", "unknown", "absent"]
    ]
    name: str
    path: list[Any]
    """The class itself, or the class of a value or descriptor."""
    doc: str
    module: str
    binds: Literal["instance", "class", ""]
    type: list[Any]
    type_name: str
    attributes: list[str]
    parameters: list[LiveParameter] | None
    code: tuple[str, str, int]
    """For a function written in Python: its module, file and first line."""
    is_async: bool
    returns: list[Any]
    """For a compiled function: the class that its generated signature names."""
    wrapped: list[LiveParameter]
    """For a wrapper that takes any keyword: those of the function inside, which does not."""
    closure: dict[str, "Entry"]
    receiver: "Entry"
    message: str
    error: str


class ModuleTable(TypedDict, total=False):
    members: dict[str, Entry]
    file: str | None
    folders: list[str]
    all: list[str] | None
    serves: bool
    """It has a `__getattr__`, or a class of its own."""
    doc: str
    absent: str
    """Instead of all the above: the part of the name that was not found."""
    message: str
    """With `absent`: what the package itself says of that, if anything."""
    failure: str


class ClassTable(TypedDict):
    path: list[Any]
    module: str
    name: str
    mro: list[list[Any]]
    metaclass: list[Any]
    members: dict[str, Entry]
    """Its own, without those of its bases."""
    annotated: list[str]
    has_dict: bool
    is_compiled: bool
    abstract: list[str]
    """The abstract methods that it does not implement."""
    parameters: list[LiveParameter] | None
    doc: str
