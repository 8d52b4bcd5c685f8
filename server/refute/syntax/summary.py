"""The summary of one file: a tree of scopes, each with its terms and the claims that it makes.

A summary depends on nothing but the file's text and the Python version and platform.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from refute.syntax.terms import NOTHING, Opaque, Ref, Term

DYNAMIC = ""
"""Stands for an attribute name that is computed at run time."""
CLASS = "<class>"
"""Among the names that a body stores: it is a class, or holds one."""
IN_FRAME = "<frame>"
"""In the place of a store's name: it writes among the globals or locals of some running code."""
ITEMS = "[]"
"""After a name that is mutated: only what its items hold has changed."""
CREATED = "+"
"""Before a name that is patched: the patch may also create it."""
UNGUARDED = 0
ANY_ERROR = "Exception"
OTHER_ERROR = "other"
"""An error whose class is not known."""
NAME_ERRORS = frozenset(
    {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError", "NameError"}
)
"""What a missing name or an impossible call raises."""


class Target(NamedTuple):
    version: tuple[int, int]
    platform: str


Place = tuple[int, int]
"""Where a name starts: lines from the top of its scope, and UTF-8 bytes."""


class AttributeSite(NamedTuple):
    term: Ref
    place: Place
    guard: int
    stored: bool = False
    deferred: bool = False


class CallSite(NamedTuple):
    term: Ref
    place: Place
    guard: int
    name: str
    """The callee's last name; empty where it has none."""
    keywords: tuple[Place, ...]
    discarded: bool = False
    """The call is a statement, so nothing gets its result."""


NOW, LATER, AFTER_HANDLER, AFTER_OWN_HANDLER, AFTER_BRANCH = range(5)
"""When a name is read: where it stands; by a lambda or a generator; after an `except` block that
leaves it unbound; after the one that was its `except … as`; after an `if` that imports it in
some branches only."""


class NameSite(NamedTuple):
    """A name is read that has no binding at this point of its own scope."""

    term: Ref
    place: Place
    guard: int
    name: str
    when: int


class UseSite(NamedTuple):
    """Some other use of a value. `refute.semantic.sites` has a class for each `use`."""

    term: Ref
    place: Place
    guard: int
    use: str
    detail: int | str
    end: Place
    """Of the expression that starts at `place`, in lines from that."""


class ImportSite(NamedTuple):
    module: str
    place: Place
    guard: int
    term: Ref
    """The first that is made after it, which gives its place in the order of the scope."""
    names: tuple[tuple[str, Place], ...] = ()


Site = AttributeSite | CallSite | NameSite | UseSite | ImportSite


def _claim(site: Site) -> object:
    """The site without its positions."""
    if isinstance(site, CallSite):
        return site.term, site.guard, site.name, site.discarded
    if isinstance(site, ImportSite):
        return site.module, site.guard, site.term, [name for name, _ in site.names]
    return site.term, *site[2:5]


class Guard(NamedTuple):
    """One reason why code may not run, or may fail harmlessly."""

    outer: int
    test: Ref = NOTHING
    catches: tuple[str, ...] = ()
    """The errors that the author allows for."""
    elsewhere: bool = False
    """Written for another environment: a fallback, or a branch that is not taken here."""
    validated: bool = False
    """The code is reached only because `test` did not lead to a `raise`."""
    is_loop: bool = False
    is_lambda: bool = False
    holds: bool = True
    runner: Ref = NOTHING
    """The context manager around the code, or the function that its lambda is handed to."""
    is_try: bool = False
    tolerates: tuple[str, ...] = ()
    """Errors that are allowed for only if another version of a library would not raise them."""
    hides: bool = False
    """A catch-all swallows every error, and does not try another way."""
    taker: Ref = NOTHING
    """The function that its generator is handed to."""

    @property
    def may_catch_false_name(self) -> bool:
        return not NAME_ERRORS.union([ANY_ERROR]).isdisjoint((*self.catches, *self.tolerates))


class Store(NamedTuple):
    receiver: Ref
    name: str
    value: Ref
    key: Ref
    """The term for the name, unless the store is a plain assignment."""
    guard: int


class Forwarding(NamedTuple):
    """A function hands its `**kwargs` to one of `calls` on every path, and keeps `taken`."""

    calls: tuple[Ref, ...]
    taken: frozenset[str]
    adds_keywords: bool
    keeps_positions: bool
    """Its `*args`, if any, is passed on untouched too."""
    refuses_rest: bool = False
    """It raises an error if any keyword is left."""
    returned: str = ""
    """The calls are those of this inner function, which it returns, as a decorator's maker does."""


class Deferred(NamedTuple):
    """A library's function, still as text: few are ever looked into."""

    text: str
    target: Target
    lazy_annotations: bool
    class_name: str


@dataclass(eq=False, slots=True)
class Unit:
    """The code of one module, class or function, without the bodies nested in it."""

    terms: list[Term] = field(default_factory=lambda: [Opaque()])
    bound: dict[str, list[Ref]] = field(default_factory=dict)
    """Every value that each name ever has."""
    final: dict[str, Ref] = field(default_factory=dict)
    """For a module or class: each name's value once the body has run."""
    fields: dict[str, Ref] = field(default_factory=dict)
    """For a class: its annotated names in order, each a `Declared` term."""
    elsewhere: dict[str, str] = field(default_factory=dict)
    """Names bound only on another platform or version, with the test that says so."""
    conditional: dict[Ref, int] = field(default_factory=dict)
    """The guard under which a term was bound to a name."""
    outer_stores: dict[str, list[Ref]] = field(default_factory=dict)
    """Values bound to `global` names."""
    rebound: frozenset[str] = frozenset()
    """For a module: the names that some function declares `global`."""
    for_type_checkers: set[str] = field(default_factory=set)
    """For a module: the names that are bound only under `if TYPE_CHECKING`."""
    as_script: list[tuple[Ref, Ref]] = field(default_factory=list)
    """For a module: the first and the last term under each `if __name__ == "__main__"`."""
    stars: list[str] = field(default_factory=list)
    after_stars: Ref = 0
    """The first term after the last `from … import *`."""
    guards: list[Guard] = field(default_factory=lambda: [Guard(UNGUARDED)])
    stores: list[Store] = field(default_factory=list)
    returns: dict[Ref, int] = field(default_factory=dict)
    """Each value returned, with its guard."""
    ends_in_raise: bool = False
    yields: list[Ref] = field(default_factory=list)
    mutated: set[str] = field(default_factory=set)
    forwarding: Forwarding | None = None
    is_dynamic: bool = False
    """Binds names that the source does not show, as through `globals()`."""
    sites: list[Site] = field(default_factory=list)
    bodies: list["Body"] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Where each body starts, its decorators included, from the top of this scope."""

    def stars_for(self, name: str) -> tuple[str, ...]:
        """The modules of `import *`, unless the name is surely bound after the last of them."""
        refs = self.bound.get(name, ()) if self.stars else ()
        is_later = any(ref >= self.after_stars and ref not in self.conditional for ref in refs)
        return () if is_later else tuple(self.stars)

    def means_the_same(self, other: "Unit", module: "Unit") -> bool:
        """Whether the two differ at most in positions and inside nested bodies.

        `module` is that of `other`, or `other` itself. Who asks what the definitions of a module
        assign must read those, or the uses of the word.
        """
        if self.terms is other.terms:
            return True
        is_module = other is module
        stored = [[body.stored for body in each.bodies] for each in (self, other)]
        return (
            self._meaning() == other._meaning()
            and (is_module or stored[0] == stored[1])
            and not has_variable([other, module], self.mutated ^ other.mutated)
        )

    def _meaning(self) -> list[object]:
        apart = ("sites", "bodies", "lines", "mutated")
        return [
            [getattr(self, name) for name in self.__slots__ if name not in apart],
            list(map(type, self.terms)),
            [(body.definition, body.guard) for body in self.bodies],
            list(map(_claim, self.sites)),
        ]


def has_variable(units: list[Unit], mutated: Iterable[str]) -> bool:
    """Whether one of these names is bound in the units, as one that is half typed is not."""
    names = [name.removesuffix(ITEMS) for name in mutated]
    return any(unit.stars or name in unit.bound for unit in units for name in names)


@dataclass(eq=False, slots=True)
class Body:
    """A nested scope."""

    content: Unit | Deferred | bytes | None
    """It stays packed, or as text, until it is asked for. A stub's function has none."""
    definition: Ref
    guard: int
    stored: frozenset[str]
    """The attribute names that it or any scope inside it assigns; in a library, may assign."""
    length: int
    """How many lines follow its first."""


@dataclass(slots=True)
class Notes:
    """What any scope of a file does that bears on the whole file, or on other files."""

    probed: set[str] = field(default_factory=set)
    """Attributes whose existence it tests."""
    patched: set[str] = field(default_factory=set)
    """Attributes that it replaces with a mock."""
    imports: set[str] = field(default_factory=set)
    """The top-level packages that it imports."""
    writes_globals: bool = False
    alters_imports: bool = False
    """It serves modules that are not on disk, as through `sys.modules`."""

    def add(self, other: "Notes") -> None:
        self.probed |= other.probed
        self.patched |= other.patched
        self.imports |= other.imports
        self.writes_globals |= other.writes_globals
        self.alters_imports |= other.alters_imports


class Edit(NamedTuple):
    """All that differs from the module `before` lies in one function, which assigns the same."""

    before: Unit
    function: str
    """Has all words of both versions of that."""
    lines: str
    """Both versions of the lines that changed."""


@dataclass(eq=False, slots=True)
class Summary:
    unit: Unit
    notes: Notes
    is_stub: bool = False
    has_lazy_annotations: bool = False
    edit: Edit | None = None
