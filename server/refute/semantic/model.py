"""The one place to ask questions about Python code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from refute.environment.survey import Survey
from refute.environment.tables import Entry
from refute.finding import Suggestion
from refute.semantic import (
    bindings,
    dotted_paths,
    mentions,
    surveys,
)
from refute.semantic.answers import Held, Refuted, Unknown
from refute.semantic.definitions import ClassDefinition, Definition, FunctionDefinition, definition
from refute.semantic.dotted_paths import BrokenPath
from refute.semantic.expressions import Call, Expression
from refute.semantic.inference import (
    hierarchy,
    live_values,
    modules,
    namespaces,
)
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import SCEPTICAL, SEARCHING, TRUSTING, Frame, only
from refute.semantic.inference.values import (
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Type,
    Value,
    join,
)
from refute.semantic.suggestions import importable
from refute.semantic.value_questions import ValueQuestions
from refute.syntax import terms as t
from refute.syntax.word_roles import Role

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

Result = TypeVar("Result")


class Model(ValueQuestions):
    """Answers as the code of one scope sees things, and records what each answer rests on."""

    def __init__(self, frame: Frame, views: list[Frame] | None = None) -> None:
        self.frame = frame
        """For this package alone: it asks, and is undone when an answer changes."""
        self.views = views or [frame]
        """For this package alone: each evaluates the scope's terms for some calls of it."""

    def inside(self, scope: Scope) -> Model:
        at = self.frame
        mode = SCEPTICAL if at.mode == SCEPTICAL and scope.is_function else TRUSTING
        asker = Frame(scope, mode, at.node)
        asker.depth = at.depth
        return Model(asker, [at.visit(scope, mode)])

    # This place

    @property
    def here(self) -> Definition:
        return definition(self, self.frame.scope)

    @property
    def module(self) -> Definition:
        return definition(self, self.frame.file.scope)

    @property
    def own_module(self) -> Type:
        """The module as a value."""
        return (bindings.own_module(self.frame),)

    @property
    def in_test(self) -> bool:
        return self.frame.file.is_test

    @property
    def in_library(self) -> bool:
        return self.frame.file.is_library

    @cached_property
    def imports(self) -> set[str]:
        """The top-level packages that its file imports."""
        return self.frame.notes(self.frame.file).imports

    @property
    def is_indexed(self) -> bool:
        """Whether searches of the project see this code. They miss a document's examples."""
        file = self.frame.file
        return file.world.files.get(file.path) is file and file.path in self.paths_with("import")

    @property
    def is_sceptical(self) -> bool:
        """Whether this is the second look, which is worth a search of the project."""
        return self.frame.is_sceptical

    @property
    def is_dynamic(self) -> bool:
        """Whether the module binds names that its source does not show."""
        at = self.frame
        return at.visit(at.file.scope).scope.unit.is_dynamic or at.notes(at.file).writes_globals

    @cached_property
    def callees(self) -> set[t.Ref]:
        return {term.callee for term in self.frame.terms if type(term) is t.Call}

    # Names

    def is_for_type_checkers(self, module: Value, name: str) -> bool:
        """Whether the module binds the name only under `if TYPE_CHECKING`."""
        return bindings.is_for_type_checkers(self.frame, module, name)

    def names_in_scope(self) -> set[str]:
        return bindings.names_in_scope(self.frame)

    def importable(self, name: str) -> list[Suggestion]:
        """What an import could bind to `name`, the likeliest first. A module has no `module`."""
        return importable.candidates(self.frame, name)

    def resolve(self, dotted: str) -> Type:
        """What a dotted name is that starts with a module, as `pkgutil.resolve_name` finds it."""
        at, (first, *steps) = self.frame, dotted.split(".")
        found: Type = tuple(modules.top_level(at, at.file, first)) or UNKNOWN
        for step in steps:
            found = at.each(namespaces.receivers(found), Frame.member, step) or UNKNOWN
        return found

    def follow(self, path: str, attributes: int | None = None) -> Type | BrokenPath | Unknown:
        """What a path such as `a.b.c` or `a.b:c` leads to, or the first part of it that is false.

        The last `attributes` parts, or those after a colon, are attributes, and the rest modules.
        With neither, each part may be either.
        """
        return dotted_paths.follow(self.frame, path, attributes)

    def judge_path(
        self, string: Expression, attributes: int | None = None, prefix: str = ""
    ) -> Held | Refuted | Unknown:
        """`follow` as a verdict on the false part of a string. `edits.paths.offers` fixes it."""
        return dotted_paths.judge(self.frame, string, attributes, prefix)

    def is_same(self, value: Value | None, others: Type) -> bool:
        """Whether both are one class or function, by whichever way they were found."""
        other = only(others)
        if type(value) is LiveFunction and type(other) is LiveFunction:
            return value.qualified == other.qualified
        if type(value) is ClassObject and type(other) is ClassObject:
            return (value.cls.live or value.cls) is (other.cls.live or other.cls)
        return value == other

    # Source

    def definition(self, of: Value | Class) -> Definition | None:
        """The source of a module, a class, or the very function that a call runs."""
        at, scope = self.frame, None
        cls = of.cls if isinstance(of, Instance | ClassObject) else of
        if type(cls) is LiveClass:
            scope = cls.live.source.scope if cls.live and cls.live.source else None
        elif isinstance(cls, SourceClass | Function):
            scope = cls.scope
        elif type(of) is LiveFunction and "code" in of.entry:
            scope = live_values.code_of(at, of.entry)
        elif type(of) is Module and (file := of.file or (of.is_live and at.env.source(of.name))):
            scope = file.scope
        return definition(self, scope) if scope else None

    def own_classes(self, cls: Class) -> list[ClassDefinition]:
        """It and its bases, as far as the project defines them."""
        return [ClassDefinition(self, c.scope) for c in self.mro(cls) if type(c) is SourceClass]

    def defined_by(self, value: Expression) -> Definition | None:
        """The `def` or `class` statement that a name stands for, whatever decorates it."""
        origin = value.origin
        at = origin.model.frame
        term = at.terms[origin.ref]
        term = at.terms[term.definition] if type(term) is t.Decorated else term
        if isinstance(term, t.FunctionDef | t.ClassDef):
            return definition(self, at.scope.child(term.body))
        return None

    def star_imports(self) -> Type:
        """The modules that this file imports `*` from."""
        at = self.frame
        stars = at.visit(at.file.scope, TRUSTING).scope.unit.stars
        return join([modules.resolve(at, at.file, star) for star in stars])

    def stated(self, function: LiveFunction) -> list[FunctionDefinition]:
        """The definitions, in stubs or source, that state its types."""
        return [
            FunctionDefinition(self, f.scope) for f in live_values.declared(self.frame, function)
        ]

    def stub(self, module: str) -> Definition | None:
        file = self.frame.env.stub(module)
        return definition(self, file.scope) if file else None

    # The project

    @property
    def root(self) -> str:
        index = self.frame.file.world.index
        return str(index.root) if index else ""

    def listing(self, folder: str) -> frozenset[str]:
        return self.frame.file.world.listing(self.frame)(folder)

    def read(self, path: str) -> str | None:
        """The text of any of the project's files; None if there is no such file."""
        return self.frame.file.world.text(self.frame.node, path)

    def module_at(self, path: str) -> Definition:
        return definition(self, self.frame.file.world.file(path).scope)

    def paths_with(self, word: str) -> frozenset[str]:
        return self.frame.file.world.mentions(self.frame, word)

    def modules_with(self, *words: str) -> list[Definition]:
        """The project's modules that have all of these words."""
        paths = frozenset.intersection(*map(self.paths_with, words))
        return [definition(self, f.scope) for f in self.frame.file.world.read(self.frame, paths)]

    def classes_with_base(self, name: str) -> list[SourceClass]:
        """At least those of the project's classes that list a base of this name."""
        at = self.frame
        files = at.file.world.mentioning(at, name, Role.BASE)
        return [cls for file in files for cls in hierarchy.classes_in(at, file)]

    def calls_named(self, name: str, beside: Sequence[str] | None = None) -> list[Call]:
        """The project's calls whose callee ends in `name`; only in files with a word `beside`."""
        at, paths = self.frame, self.paths_with(name)
        if beside is not None:
            paths &= frozenset().union(*map(self.paths_with, beside))
        files = dict.fromkeys([at.read_uses(at.file, name), *at.file.world.read(at, paths, name)])
        return [Call(self.inside(s), site.term) for f in files for s, site in f.calls(name)]

    def has_text(self, word: str, pattern: str) -> bool:
        """Whether this file, or one of the project's with `word`, matches the pattern."""
        return bool(mentions.matches(self.frame, word, pattern))

    def is_quoted(self, name: str) -> bool:
        """Whether the project has the name in a string."""
        return mentions.is_named(self.frame, name, as_text=True)

    def search(self, work: Callable[..., list[Result]], *about: str) -> list[Result]:
        """`work(model, *about)`, done once for the project, and again when what it read changes."""

        def search(frame: Frame, *_: str) -> list[Result]:
            return work(Model(frame), *about)

        return self.frame.file.world.search(
            self.frame, search, work.__module__, work.__name__, *about
        )

    def remembered(
        self, work: Callable[[Definition], Result], about: Definition, fallback: Any
    ) -> Result:
        """`work(about)`, done again when what it read changes; `fallback` if it needs itself."""
        at = self.frame.visit(about.scope, SEARCHING)
        found: Result = at.remember(
            work, fallback, lambda: work(definition(Model(at), about.scope))
        )
        return found

    # The environment

    def ask(self, package: str, *question: object) -> Any:
        """Calls a function of `guest.oracle` in the process that imports `package`."""
        return self.frame.env.oracle.ask(package, *question)

    def exports(self, module: str) -> dict[str, Entry]:
        """Those of a library's module; none if it cannot be imported."""
        return self.frame.env.oracle.module(module).get("members", {})

    def is_standard(self, package: str) -> bool:
        return self.frame.env.installed.is_standard(package)

    def distribution(self, package: str) -> str:
        """Its name and version."""
        return self.frame.env.installed.distribution(package).label

    def survey(self, package: str) -> Survey:
        return self.frame.env.survey(package)

    def imported_surveys(self) -> list[Survey]:
        return surveys.imported_surveys(self.frame)
