"""The state of lowering one scope: its terms so far, its flow of names, and its guards."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from refute.syntax.lowering.flow import UNBOUND, Flow
from refute.syntax.nodes import mangled
from refute.syntax.summary import (
    LATER,
    UNGUARDED,
    Deferred,
    Guard,
    NameSite,
    Notes,
    Place,
    Site,
    Target,
    Unit,
    UseSite,
)
from refute.syntax.terms import (
    DOUBLE_STAR,
    EITHER,
    KEYWORD_ONLY,
    NOTHING,
    POSITIONAL_ONLY,
    STAR,
    UNKNOWN,
    Call,
    Declared,
    Loop,
    Merge,
    Name,
    Ref,
    Starred,
    Term,
    TypeParameter,
)

# The built-ins of Python 3.9 that are read most. Reading one needs no check.
IN_EVERY_PYTHON = {"len", "str", "int", "float", "bool", "list", "dict", "set", "tuple", "print"}
IN_EVERY_PYTHON |= {"range", "isinstance", "super", "type", "getattr", "Exception", "ValueError"}


class Lowered(NamedTuple):
    """A finished scope. All but its content is what its enclosing scopes need to know of it."""

    content: Unit | Deferred | None
    stored: frozenset[str] = frozenset()
    outer_mutated: frozenset[str] = frozenset()
    notes: Notes | None = None
    is_generator: bool = False

    @property
    def unit(self) -> Unit:
        assert type(self.content) is Unit
        return self.content


class LeftUnbound(NamedTuple):
    """A name just after a `try` or an `if`, one of whose branches goes on without it."""

    value: Ref
    guard: int
    exits: int
    when: int


@dataclass
class File:
    """What all scopes of one file share."""

    lines: list[str]
    target: Target
    is_stub: bool
    lazy_annotations: bool
    is_library: bool = False
    """Its own names are not judged, and most of its functions can wait."""
    is_judged: bool = True
    """False for one function of a library, of which only the calls matter."""
    earlier: dict[object, Lowered] = field(default_factory=dict)
    """The functions of the previous version of this text, to take over unchanged."""
    functions: dict[object, Lowered] = field(default_factory=dict)


class Builder:
    def __init__(self, file: File, kind: str, top: int, class_name: str = "") -> None:
        self.file = file
        self.kind = kind
        """`module`, `class` or `function`."""
        self.top = top
        self.class_name = class_name
        self.unit = Unit()
        self.terms = self.unit.terms
        self.notes = Notes()
        self.flow = Flow()
        self.guard = UNGUARDED
        self.stored: set[str] = set()
        self.is_generator = False
        self.exits = 0
        self.namespaces: dict[str, Ref] = {}
        """The variables that hold an object's `__dict__`, each with that object."""
        self.globals: set[str] = set()
        self.shared: set[str] = set()
        """Names that other scopes rebind, so that this scope's flow tells only a part."""
        self.unfollowed: set[str] = set()
        """Names that are also bound by reflection, and so may hold anything."""
        self.history: list[tuple[str, Ref]] = []
        """Each binding in order, for loops and `try` to see what their bodies bound."""
        self.paths: dict[str, set[str]] = {}
        """The narrowed paths that start at each name."""
        self.not_taken = ""
        """Inside a branch for another version or platform: its test."""
        self.for_type_checkers = False
        """Inside `if TYPE_CHECKING`."""
        self.updates: list[str] = []
        """Each name that `+=` or its like has bound."""
        self.left_unbound: dict[str, LeftUnbound] = {}
        self.in_generator = False
        self.evaluated = True
        """False in code that never runs, such as a lazy annotation."""
        self.in_annotation = False
        self.is_deferred = False
        """In an annotation that is evaluated only when something asks for it."""
        self.lambda_names: set[str] | None = None
        self.calls: dict[ast.Call, Ref] = {}
        self.decided: dict[ast.expr, bool | None] = {}

    def add(self, term: Term) -> Ref:
        self.terms.append(term)
        return len(self.terms) - 1

    def place(self, line: int, column: int) -> Place:
        return line - self.top, column

    def claim(self, site: Site) -> None:
        if self.evaluated and not self.flow.ended:
            self.unit.sites.append(site)

    def use(self, use: str, node: ast.expr, term: Ref, detail: int | str = 0) -> None:
        if self.file.is_judged and not self.in_annotation:
            end = (node.end_lineno or 0) - node.lineno, node.end_col_offset or 0
            place = node.lineno - self.top, node.col_offset
            self.claim(UseSite(term, place, self.guard, use, detail, end))

    def add_guard(self, guard: Guard) -> int:
        self.unit.guards.append(guard)
        return len(self.unit.guards) - 1

    def mangled(self, name: str) -> str:
        return mangled(name, self.class_name) if "__" in name else name

    def read(self, name: str) -> Ref:
        if self.lambda_names is not None and name not in self.lambda_names:
            return self.add(Name(name, late=True)) if self.kind != "class" else UNKNOWN
        value = self.flow.get(name)
        is_variable = value != UNBOUND and type(self.terms[value]) is TypeParameter
        if self.file.is_stub and not is_variable:
            # A stub's order of statements means nothing.
            return self.add(Name(name, late=True))
        if name in self.shared:
            anywhere = self.add(Name(name, late=True))
            value = anywhere if value == UNBOUND else self.either(value, anywhere)
        elif value == UNBOUND:
            value = self.add(Name(name, self.in_annotation))
        elif self.kind == "class" and type(field := self.terms[value]) is Declared:
            # The rest of a class's body sees the value itself, perhaps a field with a `validator`.
            is_made = type(self.terms[field.value]) is Call
            value = UNKNOWN if is_made else field.value
        if self.unit.stars and (stars := self.unit.stars_for(name)):
            return self.add(Starred(name, value, stars))
        return value

    def bind(self, name: str, value: Ref) -> None:
        name = self.mangled(name)
        if name in self.unfollowed:
            value = self.either(value, UNKNOWN)
        if self.not_taken:
            self.unit.elsewhere[name] = self.not_taken
        elif name in self.globals:
            self.unit.outer_stores.setdefault(name, []).append(value)
        else:
            if not self.for_type_checkers:
                self.unit.for_type_checkers.discard(name)
            elif name not in self.unit.bound:
                self.unit.for_type_checkers.add(name)
            self.unit.bound.setdefault(name, []).append(value)
            if self.guard and value != UNKNOWN:
                self.unit.conditional[value] = self.guard
        self.rebind(name, value)

    def rebind(self, name: str, value: Ref) -> None:
        self.flow.names[name] = value
        self.history.append((name, value))
        for path in self.paths.get(name, ()):
            self.flow.names[path] = UNBOUND

    def merge(self, name: str, values: list[Ref]) -> Ref:
        """One term for a name or path that is any of `values`."""
        options = dict.fromkeys(values)
        if UNBOUND in options and len(options) > 1:
            del options[UNBOUND]
            if not name.isidentifier():
                return UNBOUND
            if self.kind != "function":
                options[self.add(Name(name))] = None
        return self.either(*options)

    def either(self, *options: Ref) -> Ref:
        return options[0] if len(options) == 1 else self.add(Merge(options))

    def branch(self) -> Flow:
        """Starts a branch and returns the flow that it left."""
        outer = self.flow
        self.flow = Flow(outer)
        self.flow.ended = outer.ended
        return outer

    def is_reached_from(self, outer: int) -> bool:
        """Whether no test or loop stands between that guard and this place."""
        guard = self.guard
        while guard > outer:
            each = self.unit.guards[guard]
            if each.test != NOTHING or each.is_loop or each.elsewhere:
                return False
            guard = each.outer
        return guard == outer

    def _is_free(self, site: NameSite) -> bool:
        """Whether no path binds the name, which in a loop shows only once the loop is lowered."""
        term = self.terms[site.term]
        if site.when > LATER or site.name in self.unit.for_type_checkers:
            return True
        if type(term) is Declared:  # `total: int` binds nothing
            return self.kind == "function" and site.when != LATER
        if type(term) is Loop and self._is_only_updated(site.name):
            return True
        if type(term) is Loop and site.when != LATER and self._is_in_first_round(site.guard):
            term = self.terms[term.entry]
            return type(term) is Name and term.name == site.name
        while type(term) is Starred or (type(term) is Merge and len(term.options) == 1):
            term = self.terms[term.value if isinstance(term, Starred) else term.options[0]]
        if type(term) is not Name or term.name != site.name:
            return False
        return site.name not in IN_EVERY_PYTHON or site.name in self.unit.bound

    def _is_in_first_round(self, guard: int) -> bool:
        """Whether the nearest loop reaches the place each time round."""
        while guard and self.unit.guards[guard].runner != NOTHING:
            guard = self.unit.guards[guard].outer
        return not guard or self.unit.guards[guard].is_loop

    def _is_only_updated(self, name: str) -> bool:
        """Whether each binding needs an earlier one, as that of a counter which is never set."""
        count = self.updates.count(name)
        return count > 0 and count == sum(each == name for each, _ in self.history)

    def finish(self) -> Lowered:
        if self.kind != "function":
            names = self.flow.names
            self.unit.final = {n: names[n] for n in self.unit.bound if names.get(n, -1) != UNBOUND}
        sites = self.unit.sites
        sites[:] = [site for site in sites if type(site) is not NameSite or self._is_free(site)]
        mutated = frozenset(self.unit.mutated.difference(self.unit.bound))
        return Lowered(self.unit, frozenset(self.stored), mutated, self.notes, self.is_generator)


def last_name(node: ast.expr) -> str:
    """`skip` for `pytest.mark.skip`; empty for anything but a name or an attribute."""
    if type(node) is ast.Attribute:
        return node.attr
    return node.id if type(node) is ast.Name else ""


def path_of(node: ast.expr) -> str:
    """A key for an expression that gives the same object each time; empty for any other."""
    if type(node) is ast.Name:
        return node.id
    if type(node) is ast.Attribute:
        return (path := path_of(node.value)) and f"{path}.{node.attr}"
    match node:
        case ast.NamedExpr(ast.Name(name)):
            return name
        case ast.Subscript(owner, ast.Constant() | ast.Name() | ast.UnaryOp() as index):
            return (path := path_of(owner)) and f"{path}.[{ast.unparse(index)}]"
        case ast.Call(callee, [], []):
            return (path := path_of(callee)) and f"{path}.()"
    return ""


def parameters_of(arguments: ast.arguments) -> list[tuple[ast.arg, int, ast.expr | None]]:
    positional = arguments.posonlyargs + arguments.args
    kinds = [POSITIONAL_ONLY] * len(arguments.posonlyargs) + [EITHER] * len(arguments.args)
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    found = list(zip(positional, kinds, defaults, strict=True))
    if arguments.vararg:
        found.append((arguments.vararg, STAR, None))
    for place, argument in enumerate(arguments.kwonlyargs):
        found.append((argument, KEYWORD_ONLY, arguments.kw_defaults[place]))
    if arguments.kwarg:
        found.append((arguments.kwarg, DOUBLE_STAR, None))
    return found
