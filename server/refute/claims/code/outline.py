"""The language-neutral outline of a file: its definitions, uses and tokens."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple, Protocol


class Role(StrEnum):
    FUNCTION = "function"
    CLASS = "class"
    VALUE = "value"
    IMPORT = "import"


class Lexeme(Enum):
    NAME = "name"
    STRING = "string"
    CONSTANT = "number or boolean"
    OPERATOR = "operator"
    SYNTAX = "syntax"


class Token(NamedTuple):
    text: str
    lexeme: Lexeme
    line: int


class Address(NamedTuple):
    """A name in a module. The module is spelled as an import spells it, and empty for this one."""

    module: str
    name: str


@dataclass(frozen=True)
class Parameter:
    name: str
    required: bool = True
    by_position: bool = True
    by_name: bool = False
    variadic: bool = False
    default: str = ""
    type: str = ""


@dataclass(frozen=True)
class Definition:
    path: str
    name: str
    role: Role
    line: int
    lines: range
    """All of it, with its decorators and documentation."""
    owner: str = ""
    """The class or type that it is a member of."""
    public: bool = False
    parameters: tuple[Parameter, ...] | None = None
    """Without the receiver. None where a call need not match them."""
    returns: str = ""
    doc: range = range(0)
    decorated: bool = False
    is_async: bool = False
    value: str = ""
    """The literal that it is set to, if any."""
    origin: Address | None = None
    """What it imports, or is another name for."""
    bases: tuple[Address | None, ...] = ()
    """None stands for a base that cannot be followed."""

    @property
    def title(self) -> str:
        return f"`{self.owner}.{self.name}`" if self.owner else f"`{self.name}`"


class Gap(Enum):
    ABSENT = "the module or class is known, and lacks it"
    NO_MODULE = "the module is not in the repository"
    UNKNOWN = "it cannot be followed"


Found = Definition | Gap


@dataclass(frozen=True)
class Reference:
    """One use of a name, and what it leads to."""

    path: str
    line: int
    target: Found
    is_called: bool = False
    """It is a method call on a value of which nothing is known."""
    is_import: bool = False
    misfit: str = ""
    """Why the call does not fit its target."""


@dataclass(frozen=True)
class Use:
    """One mention of a name in code. Locals, strings and comments are not uses."""

    line: int
    module: str | None
    """Where the name or its owner is looked up, as in `Address`; None if that is unknown."""
    owner: str = ""
    arguments: int | None = None
    """How many it is called with, if that can be counted."""


class Files(Protocol):
    """The files of one commit."""

    @property
    def files(self) -> dict[str, str]: ...

    def named(self, file_name: str) -> list[str]: ...

    def beside(self, folder: str) -> list[str]: ...

    def text(self, path: str) -> str: ...


class Outline(ABC):
    path: str
    definitions: list[Definition]

    @cached_property
    def tokens(self) -> list[Token]:
        """The code, without layout, comments and docstrings."""
        return list(self._tokens())

    @cached_property
    def prose(self) -> frozenset[int]:
        """The lines that hold a comment or part of a docstring, and no code."""
        return frozenset(self._prose())

    def tokens_of(self, definition: Definition) -> list[Token]:
        places = (place for line in definition.lines for place in self._places.get(line, ()))
        return [self.tokens[place] for place in sorted(places)]

    @cached_property
    def _places(self) -> dict[int, list[int]]:
        """By line, where its tokens stand among all."""
        places = defaultdict(list)
        for place, token in enumerate(self.tokens):
            places[token.line].append(place)
        return places

    def has_same_code(self, other: "Outline") -> bool:
        """It stops at the first token that differs."""
        pairs = zip_longest(self._tokens(), other._tokens())
        return all(mine and theirs and mine.text == theirs.text for mine, theirs in pairs)

    def enclosing(self, line: int) -> Definition | None:
        around = [found for found in self.definitions if line in found.lines]
        return min(around, key=lambda d: (d.role is not Role.FUNCTION, len(d.lines)), default=None)

    @abstractmethod
    def _tokens(self) -> Iterator[Token]: ...

    @abstractmethod
    def _prose(self) -> Iterator[int]: ...

    @abstractmethod
    def locals_of(self, definition: Definition) -> set[str]:
        """The names that it binds for itself, and that no caller can see."""
