"""The part of the model that is about values: their attributes, classes, calls and labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from refute.finding import Suggestion
from refute.semantic import (
    absence,
    bindings,
    class_rules,
    dotted_paths,
    labels,
    special_methods,
    storing,
)
from refute.semantic.absence import Absent
from refute.semantic.answers import Answer, Held, Refusal, Refuted, Unknown
from refute.semantic.attributes import listing
from refute.semantic.calls import refusals, signatures
from refute.semantic.exemptions import assignments, library_additions, tests
from refute.semantic.inference import (
    calls,
    class_lookup,
    hierarchy,
    namespaces,
    openness,
    record_classes,
)
from refute.semantic.inference.arguments import Arguments, Parameters, bind
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.openness import Openness
from refute.semantic.inference.values import (
    ClassObject,
    Instance,
    Type,
    Value,
)
from refute.semantic.suggestions import ranking


class ValueQuestions:
    frame: Frame

    # Attributes

    def member(
        self, receivers: Type, name: str, is_called: bool = False
    ) -> Held | Absent | Unknown:
        """Whether the attribute exists. It is absent only if every receiver lacks it."""
        return absence.member(self.frame, receivers, name, is_called)

    def named_member(self, receivers: Type, name: str) -> Held | Refuted | Unknown:
        """The same for a name in a string. The caller has to say `where` it stands."""
        return dotted_paths.member(self.frame, receivers, name)

    def absent(self, receivers: Type, name: str) -> Absent:
        """The words and suggestions for an absence that a rule has proved by itself."""
        return Absent(self.frame, receivers, name)

    def attribute(self, value: Value, name: str) -> Type:
        return self.frame.member(value, name)

    def original_attribute(self, value: Value, name: str) -> Type:
        """As it is before any test patches it."""
        return dotted_paths.original(self.frame, value, name)

    def plain_attribute(self, value: Instance | ClassObject, name: str) -> Type:
        """By its classes alone, without what a library module or the project's code adds."""
        return class_lookup.lookup(self.frame, value, name)

    def attribute_names(self, value: Value) -> list[str]:
        return listing.names(self.frame, value)

    def is_class_patched(self, value: Value) -> bool:
        """Whether this test file replaces the object's class or its module, and never names it."""
        at = self.frame
        if not at.file.is_test or type(value) is not Instance:
            return False
        name = value.cls.name
        if name in at.notes(at.file).patched:
            return not bindings.binder(at, name)
        return tests.replaces_module(at, value.cls) and not bindings.binder(at, name)

    def cannot_store(self, value: Value, name: str) -> bool:
        """Whether it has no `__dict__`, and no slot for the attribute."""
        return storing.is_refused(self.frame, value, name)

    def read_only(self, value: Value, name: str) -> str:
        """What the attribute is, such as "a property without a setter", if it cannot be set."""
        return class_rules.read_only(self.frame, value, name)

    def special_method(self, values: Type, *names: str) -> Held | Unknown | None:
        """None if nothing that the value may be has any of these methods."""
        return special_methods.support(self.frame, values, names)

    def is_assigned(self, value: Value, name: str) -> bool:
        """Whether code anywhere in the project may give it the attribute."""
        return assignments.assigned(self.frame, value, name, False) is not None

    def no_stub_has(self, module: Value, name: str) -> bool:
        """Whether no stub, for any version of Python, could give a module this name."""
        return library_additions.lacks_for_type_checkers(self.frame, module, name)

    # Classes

    def mro(self, cls: Class) -> list[Class]:
        return hierarchy.mro(self.frame, cls)

    def knows_bases(self, cls: Class) -> bool:
        return hierarchy.is_complete(self.mro(cls))

    def inherits(self, cls: Class, *qualified: str) -> bool:
        return hierarchy.inherits(self.frame, cls, *qualified)

    def holder(self, cls: Class, name: str) -> Class | None:
        """The first of its classes that has `name` in its own namespace."""
        return namespaces.holder_of(self.frame, self.mro(cls), name)

    def holder_after(self, cls: Class, name: str) -> Class | None:
        """The same, among its bases."""
        return namespaces.holder_of(self.frame, self.mro(cls)[1:], name)

    def subclasses(self, cls: SourceClass) -> list[SourceClass]:
        return hierarchy.subclasses(self.frame, cls)

    def is_protocol(self, cls: Class) -> bool:
        return class_rules.is_protocol(self.frame, cls)

    def unimplemented(self, cls: Class) -> list[str]:
        """The abstract methods that surely keep it from being made."""
        return class_rules.unimplemented(self.frame, cls)

    def class_openness(self, cls: Class) -> Openness:
        """Which attributes the class itself may have beyond those that its source shows."""
        return openness.of_class_object(self.frame, cls)

    def made_openness(self, cls: Class) -> Openness:
        """The same, counting only its metaclass and decorators."""
        return openness.made_openness(self.frame, cls)

    def record_fields(self, cls: Class) -> Parameters | None:
        """The parameters of the constructor that `dataclass` or its like writes for it."""
        at = self.frame
        if type(cls) is not SourceClass or cls.package:
            return None
        return (
            record_classes.parameters(at, cls)
            if record_classes.writes_constructor(at, cls)
            else None
        )

    def library_class(self, *path: str | int) -> LiveClass:
        """By its module and name."""
        return self.frame.env.live_class(*path)

    def made_class(self, source: str) -> SourceClass:
        """The first class in `source`, which stands for one that a library makes at run time."""
        return SourceClass.of(self.frame.env.made(source, "_").scope.child(0))

    # Calls

    def accepts(self, callees: Type, arguments: Arguments) -> Answer:
        return signatures.judge(self.frame, callees, arguments)

    def result(self, callee: Value, arguments: Arguments) -> Type:
        return self.frame.result(callee, arguments)

    def plain_result(self, callee: Value, arguments: Arguments) -> Type:
        """By source and stubs alone."""
        return calls.plain_result(self.frame, callee, arguments)

    def refusal(
        self, callee: Value, parameters: Parameters, arguments: Arguments
    ) -> Refusal | None:
        """Why a callee with these parameters would refuse the arguments."""
        found = bind(parameters, arguments).refusal
        return found and refusals.described(self.frame, found, callee, parameters)

    def refuse_keyword(
        self, callee: Value, name: str, accepted: Sequence[str], why: str
    ) -> Refusal:
        """For a keyword that the callee takes in `**kwargs`, and then rejects."""
        return refusals.of_keyword(self.frame, callee, name, accepted, why)

    # Words

    def label(self, value: Value) -> str:
        return labels.label(self.frame, value)

    def is_of_library(self, value: Value) -> bool:
        return bool(labels.top_package(self.frame, value))

    def similar(self, name: str, real: Iterable[str]) -> tuple[Suggestion, ...]:
        return ranking.among(name, real)
