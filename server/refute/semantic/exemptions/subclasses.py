"""Whether a subclass, seen or not, may have an attribute that its base lacks."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace

from refute.semantic import mentions, surveys
from refute.semantic.attributes.presence import presence
from refute.semantic.exemptions import library_subclasses, made_subclasses
from refute.semantic.inference import hierarchy, namespaces, outside_stores, overrides
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ANY,
    ClassObject,
    Instance,
    Value,
    literal,
)
from refute.syntax import terms as t
from refute.syntax.summary import Unit
from refute.syntax.terms import last_name

PROMOTED = {"builtins.float": ("int",), "builtins.bytes": ("bytearray", "memoryview")}
PROMOTED |= {"builtins.complex": ("int", "float")}
ANYTHING = ("builtins.object", "builtins.Exception", "builtins.BaseException")


def define(at: Frame, cls: Class, name: str) -> bool:
    below = hierarchy.subclasses(at, cls) if type(cls) is SourceClass and not cls.package else []
    return any(
        namespaces.states(at, each, name) or namespaces.self_stores(at, each, name)
        for each in below
    )


def may_have(
    at: Frame, value: Instance | ClassObject, name: str, lacks: Callable[[Value], bool]
) -> bool:
    """`lacks` tells whether an object of one subclass surely lacks the attribute."""
    cls = value.cls
    if cls.qualified in ANYTHING:
        return True
    is_raised = cls.package == "builtins" and hierarchy.inherits(at, cls, "builtins.BaseException")
    is_interface = outside_stores.is_abstract(at, cls) and not value.is_self
    if (is_raised or is_interface) and _is_in_library(at, name, cls.package):
        return True
    if is_interface and _implementer_may_have(at, cls, name, lacks):
        return True
    if any(not lacks(Instance(each)) for each in _registered(at, cls) if not value.is_self):
        return True
    if type(value) is Instance:
        promoted = [at.env.instance(each)[0] for each in PROMOTED.get(cls.qualified, ())]
        if any(presence(at, each, name) for each in promoted):
            return True
    below = [
        each
        for each in overrides.project_subclasses(at, cls, name)
        if _is_near(at, cls, each, name)
    ]
    if not all(lacks(replace(value, cls=each, exact=True)) for each in below):
        return True
    if type(cls) is SourceClass and not cls.package:
        leaves = [each for each in below if not hierarchy.subclasses(at, each)] or [cls]
        is_for_others = not is_interface and all(
            _is_never_made(at, each)
            and (
                is_abstract_base(at, each)
                or (value.is_self and _is_mixin(at, each, name, not below))
                or (value.is_self and not below and _asks_what_subclasses_add(at, each))
                or (value.is_self and _is_insisted_on(at, name))
                or (value.is_self and not below and _is_documented(at, each, name))
                or (value.is_self and made_subclasses.may_be_handed_over(at, each))
            )
            for each in leaves
        )
        return is_for_others or any(made_subclasses.may_have(at, c, name) for c in (cls, *below))
    if library_subclasses.may_have(at, value, name):
        return True
    # An object of an abstract class is of some subclass, and an absent library's are not known.
    is_abstract = not is_interface and cls.static is not None and is_abstract_base(at, cls.static)
    return is_abstract and surveys.lacks_some(at)


def _registered(at: Frame, cls: Class) -> list[Class]:
    """The classes that pass for subclasses of one of the project's, by `ABCMeta.register`."""
    found: list[Class] = []
    for file in [] if cls.package else mentions.matches(at, cls.name, rf"{cls.name}\.register\b"):
        for frame in (at.visit(scope, TRUSTING) for scope in file.scope.walk("register")):
            for ref, term in enumerate(frame.terms):
                uses: tuple[t.Ref, ...]
                if type(term) is t.Call and term.arguments:
                    uses, given = (term.callee,), frame.value(term.arguments[0])
                elif type(term) is t.ClassDef:
                    uses, given = term.decorators, frame.value(ref)
                else:
                    continue
                if any(_registers_with(frame, each, cls) for each in uses):
                    found += [each.cls for each in given if type(each) is ClassObject]
    return found


def _registers_with(frame: Frame, ref: t.Ref, cls: Class) -> bool:
    term = frame.terms[ref]
    if type(term) is not t.Attribute or term.name != "register":
        return False
    is_named = any(type(v) is ClassObject and v.cls is cls for v in frame.value(term.receiver))
    return is_named and not namespaces.holder_of(frame, hierarchy.mro(frame, cls), "register")


def _is_near(at: Frame, base: Class, subclass: SourceClass, name: str) -> bool:
    """A project's catch-all subclass of `dict` says nothing of its other packages' dicts."""
    is_standard = at.env.installed.is_standard(base.package)
    if not is_standard or namespaces.holder_of(at, hierarchy.mro(at, subclass), name):
        return True
    tops = [file.module.partition(".") for file in (subclass.scope.file, at.file)]
    return tops[0][0] == tops[1][0] or not tops[0][1] or tops[0][0] in at.notes(at.file).imports


def _is_in_library(at: Frame, name: str, package: str) -> bool:
    found = surveys.imported_surveys(at, "builtins", *filter(None, [package]))
    return any(name in survey.members or name in survey.outside_stores for survey in found)


def _implementer_may_have(at: Frame, cls: Class, name: str, lacks: Callable[[Value], bool]) -> bool:
    """Of the project's classes that meet an interface without deriving from it."""
    stated = [each for each in hierarchy.static_mro(at, cls) if each.qualified != "builtins.object"]
    units = [hierarchy.home(at, each).scope.unit for each in stated[: 1 if cls.package else None]]
    wanted = {each for unit in units for each in (*unit.final, *unit.fields)} - {"__slots__"}
    if cls.package:
        # A library's interface gives most of its methods itself, so one of its own is enough.
        having = overrides.classes_having(at, name)
        near = [each for each in having if outside_stores.may_meet(at, each.scope.file)]
        return any(_has_any(at, each, wanted) for each in near)
    candidates = overrides.classes_having(at, min(wanted)) if wanted else []
    others = [each for each in candidates if not outside_stores.is_abstract(at, each)]
    implementers = [each for each in others if all(presence(at, Instance(each), n) for n in wanted)]
    # With none in sight, it often describes a part of some driver's object.
    return not implementers or not all(lacks(Instance(each)) for each in implementers)


def _has_any(at: Frame, cls: Class, names: set[str]) -> bool:
    order = hierarchy.mro(at, cls)
    return not names or any(namespaces.holder_of(at, order[:-1], name) for name in names)


def is_abstract_base(at: Frame, cls: SourceClass) -> bool:
    """Whether it says that it has no instances of its own."""
    if any(base.cls.qualified == "abc.ABC" for base in hierarchy.bases(at, cls).classes):
        return True
    if any(name.startswith("abstract") for name in _method_decorators(at, cls)):
        return True
    frame = hierarchy.home(at, cls)
    functions = [term for term in frame.terms if type(term) is t.FunctionDef]
    # Further down, such a method says that the class does without the feature.
    return not cls.definition.bases and any(
        _only_raises(frame.visit(cls.scope.child(each.body)).scope.unit) for each in functions
    )


def _only_raises(unit: Unit) -> bool:
    return unit.ends_in_raise and not unit.returns and t.Name("NotImplementedError") in unit.terms


def _asks_what_subclasses_add(at: Frame, cls: SourceClass) -> bool:
    """Whether its methods test `self` for a name that neither it nor any other code gives it."""
    for scope, site in at.read_uses(cls.scope.file, "hasattr").calls("hasattr"):
        frame = at.visit(scope, TRUSTING)
        given = t.operands(frame.terms[site.term])[1:]
        if len(given) == 2 and namespaces.is_receiver(scope, given[0], cls.scope):
            name = literal(frame.value(given[1]))
            is_lacking = isinstance(name, str) and not presence(at, Instance(cls), name)
            if is_lacking and not outside_stores.stores_from_outside(at, str(name)):
                return True
    return False


def _is_insisted_on(at: Frame, name: str) -> bool:
    """Whether the file tells a type checker that `self` has the name, as mixins must."""
    comment = r"#.*\b(?:(?:type|pyright|pyrefly|ty): *ignore|no-member)"
    return at.file in mentions.matches(at, name, rf"\b(?:self|cls)\.{name}\b.*{comment}")


def _is_documented(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether its docstring writes the name as code, as in telling subclasses to supply it."""
    opening = rf'class {cls.name}\b[^:]*:\s*r?"""(?:(?!""")[\s\S])*?'
    return cls.scope.file in mentions.matches(at, name, rf"{opening}[`'~.]{name}[`'(]")


def _is_never_made(at: Frame, cls: SourceClass) -> bool:
    files = at.file.world.mentioning(at, cls.name)
    for scope, site in (call for file in files for call in file.calls(cls.name)):
        frame = at.visit(scope, TRUSTING)
        callees = frame.value(t.operands(frame.terms[site.term])[0])
        if any(type(each) is ClassObject and each.cls is cls for each in callees):
            return False
        if ANY in callees and outside_stores.may_meet(at, scope.file, cls.scope.file):
            return False
    return True


def is_unused_mixin(at: Frame, cls: Class, name: str) -> bool:
    if type(cls) is not SourceClass or cls.package or hierarchy.subclasses(at, cls):
        return False
    return _is_never_made(at, cls) and _is_mixin(at, cls, name, True)


def _is_mixin(at: Frame, cls: SourceClass, name: str, is_alone: bool) -> bool:
    """Whether it sets nothing up, and may be combined, unseen, with a class that has the name."""
    order = hierarchy.mro(at, cls)[:-1]
    if is_alone and _is_shared_suite(at, cls):
        return True
    if is_alone and _has_partner(at, cls, name):
        return True
    has_constructor = namespaces.holder_of(at, order, "__init__")
    if has_constructor and not (_passes_arguments_on(at, cls) or _extends_absent_method(at, cls)):
        return False
    if cls.definition.decorators:
        return False
    of_libraries = [each for each in order if each.package not in ("", "abc")]
    if of_libraries and not any(_counts_on_others(at, each) for each in of_libraries):
        return False
    if overrides.classes_having(at, name):
        return True
    return is_alone and _is_in_library(at, name, "")


def _has_partner(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether it is unused, and a class in its file has both the name and all of its bases."""
    if cls.definition.decorators or namespaces.states(at, cls, "__init__"):
        return False
    bases = hierarchy.mro(at, cls)[1:]
    near = [c for c in overrides.classes_having(at, name) if c.scope.file is cls.scope.file]
    is_partnered = any(all(hierarchy.derives(at, each, base) for base in bases) for each in near)
    return is_partnered and not cls.scope.file.is_test and _is_never_named(at, cls)


def _is_never_named(at: Frame, cls: SourceClass) -> bool:
    return not mentions.matches(at, cls.name, rf"(?<!class )\b{cls.name}\b")


def _extends_absent_method(at: Frame, cls: SourceClass) -> bool:
    """Whether a method calls its namesake on `super()`, though none of its bases has one."""
    bases = hierarchy.mro(at, cls)[1:]
    methods = [at.visit(s, TRUSTING).scope for s in cls.scope.walk("super") if s.is_function]
    return any(
        type(term) is t.Attribute
        and term.name == method.function.name
        and last_name(method.unit.terms, term.receiver) == "super"
        and not namespaces.holder_of(at, bases, term.name)
        for method in methods
        for term in method.unit.terms
    )


def _passes_arguments_on(at: Frame, cls: SourceClass) -> bool:
    """Whether its constructor gives arguments to that of a base which it does not have."""
    if namespaces.holder_of(at, hierarchy.mro(at, cls)[1:-1], "__init__"):
        return False
    for scope, site in at.read_uses(cls.scope.file, "__init__").calls("__init__"):
        terms = scope.unit.terms
        callee, *given = t.operands(terms[site.term])
        if scope.parent is cls.scope and given:
            return any(last_name(terms, each) == "super" for each in t.operands(terms[callee]))
    return False


def _is_shared_suite(at: Frame, cls: SourceClass) -> bool:
    """Whether it holds tests in a file that no runner collects, so that only a subclass runs it."""
    file = cls.scope.file
    if file.is_test or os.path.basename(file.path).startswith("test"):
        return False
    if hierarchy.inherits(at, cls, "unittest.case.TestCase"):
        return not at.read_uses(file, "main").calls("main")
    return "pytest" in at.notes(file).imports and "fixture" in _method_decorators(at, cls)


def _method_decorators(at: Frame, cls: SourceClass) -> set[str]:
    terms = hierarchy.home(at, cls).terms
    functions = [term for term in terms if type(term) is t.FunctionDef]
    return {last_name(terms, ref) for each in functions for ref in each.decorators}


def _counts_on_others(at: Frame, cls: Class) -> bool:
    """Whether the methods of a library's class use an attribute of `self` that it lacks."""
    source = cls.source if type(cls) is LiveClass else None
    return source is not None and any(
        type(term) is t.Attribute
        and namespaces.is_receiver(scope, term.receiver, source.scope)
        and not presence(at, Instance(cls), term.name)
        for scope in source.scope.walk()
        for term in scope.unit.terms
    )
