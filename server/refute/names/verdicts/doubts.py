"""The reasons to keep quiet about an attribute that a value's own class or module lacks."""

from __future__ import annotations

import re
from dataclasses import replace

from refute.facts.survey import SurveyedClass
from refute.names import libraries
from refute.names.inference import hierarchy, members, outside, traits
from refute.names.inference.arguments import written
from refute.names.inference.classes import Class, SourceClass
from refute.names.inference.declarations import last_name
from refute.names.inference.frames import SEARCHING, TRUSTING, Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import (
    ANY,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Super,
    Value,
    widened,
)
from refute.names.verdicts import additions
from refute.names.verdicts.presence import ABSENT, presence
from refute.source import terms as t
from refute.source.glance import Role
from refute.source.summary import DYNAMIC, Store

GENERAL_PURPOSE = ("builtins", "collections", "enum", "numpy")
CONTEXT = 200
# A string of names, such as "x y" or "x, y". What stands before a name is matched backwards.
TEXT_BEFORE = TEXT_AFTER = re.compile(rb"""(?:[ ,][\w ,]*)?["']""")
BOUND_AFTER, PART_BEFORE = re.compile(rb" *(?:=(?!=)|:)"), re.compile(rb"[.\w]")
PARSERS = ("parse_args", "parse_known_args")
INCOMPLETE = re.compile(r"Mix[iI]n|Abstract|Base|Interface")
PROMOTED = {"builtins.float": ("int",), "builtins.bytes": ("bytearray", "memoryview")}
PROMOTED |= {"builtins.complex": ("int", "float")}
ANYTHING = ("builtins.object", "builtins.Exception", "builtins.BaseException")


def is_in_doubt(at: Frame, value: Value, name: str, is_called: bool) -> bool:
    # The commonest reason goes first, since the others search the whole project.
    if type(value) is Instance and not value.exact and _subclass_defines(at, value.cls, name):
        return True
    if name in at.notes(at.file).probed or outside.is_patched(at, name):
        return True
    if libraries.doubts(at, value, name):
        return True
    if type(value) is Super:
        return is_assigned(at, ClassObject(value.receiver.cls), name, is_called)
    if is_assigned(at, value, name, is_called):
        return True
    if type(value) is Module:
        return value.is_live and additions.to_module(at, value, name)
    if type(value) is LiveFunction:
        return "code" in value.entry and additions.to_function(at, value, name)
    if type(value) is not Instance and type(value) is not ClassObject:
        return False
    of = traits.openness if type(value) is Instance else traits.class_openness
    if of(at, value.cls) and is_spelled(at, name):
        return True
    if name.startswith("_") and _is_kept_by_decorator(at, value.cls):
        return True
    if _is_parsed_into(at, value) or _library_may_name(at, value.cls, name):
        return True
    if additions.to_class(at, value, name):
        return True
    return not value.exact and _subclass_may_have(at, value, name, is_called)


def _subclass_defines(at: Frame, cls: Class, name: str) -> bool:
    below = hierarchy.subclasses(at, cls) if type(cls) is SourceClass and not cls.package else []
    return any(
        members.states(at, each, name) or members.self_stores(at, each, name) for each in below
    )


def _is_kept_by_decorator(at: Frame, cls: Class) -> bool:
    """Whether a method's decorator may keep something on the instance, under a name it makes."""
    for each in hierarchy.mro(at, cls):
        frame = hierarchy.home(at, each)
        methods = [m for m in frame.terms if type(m) is t.FunctionDef and not each.package]
        terms = [(ref, frame.terms[ref]) for method in methods for ref in method.decorators]
        decorators = frame.values(c.callee if type(c) is t.Call else ref for ref, c in terms)
        if any(type(d) is Function and DYNAMIC in d.scope.body.stored for d in decorators):
            return True
    return False


def _is_parsed_into(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether argparse is given the object as its namespace."""
    if value.cls.package:
        return False
    world = at.file.world
    parsing = frozenset().union(*(world.mentions(at, name) for name in PARSERS))
    files = world.read(at, parsing & world.mentions(at, value.cls.name))
    for scope, site in (call for file in files for name in PARSERS for call in file.calls(name)):
        frame = at.visit(scope, TRUSTING)
        term = frame.terms[site.term]
        given = written(frame, term).get(1, "namespace") if type(term) is t.Call else None
        if any(outside.may_be(at, each, value) for each in given or ()):
            return True
    return False


def _library_may_name(at: Frame, cls: Class, name: str) -> bool:
    """Whether a library passes the name to one of its own methods that assign any keyword."""
    if libraries.knows(at, cls) or not traits.assigns_computed_names(at, cls):
        return False
    packages = {each.package for each in hierarchy.mro(at, cls)} - {"", "builtins"}
    return any(name in at.env.survey(package).keywords for package in packages)


def _is_loose_part(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether a class that nothing calls may be combined, unseen, with one that has the name."""
    order = hierarchy.mro(at, cls)[:-1]
    is_whole = any(each.package for each in order) or members.holder_of(at, order, "__init__")
    if is_whole or cls.definition.decorators:
        return False
    world = at.file.world
    files = (at.read_whole(world.file(path)) for path in sorted(world.mentions(at, cls.name)))
    is_called = any(file.calls(cls.name) for file in files)
    return not is_called and is_defined_anywhere(at, name)


def _is_extended_by_call(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether `type(name, bases, members)` may make a subclass that has it."""
    files = at.file.world.mentioning(at, cls.name, Role.MAKER)
    terms = [scope.unit.terms[site.term] for file in files for scope, site in file.calls("type")]
    return any(type(c) is t.Call and len(c.arguments) == 3 for c in terms) and is_spelled(at, name)


def is_spelled(at: Frame, name: str, as_text: bool = False) -> bool:
    """Whether the project has the name in a string, or defines it, anywhere."""
    word, index = outside.spelling(name), at.file.world.index
    if index is None:
        return False
    paths = dict.fromkeys([at.file.path, *sorted(index.mentions(at.node, word))])
    whole = re.compile(re.escape(word.encode()) + rb"\b")
    for path in paths:
        text = index.text(at.read_whole(at.file.world.file(path)).path)
        for found in whole.finditer(text):
            before = text[max(found.start() - CONTEXT, 0) : found.start()]
            after = text[found.end() : found.end() + CONTEXT]
            if TEXT_AFTER.match(after) and TEXT_BEFORE.match(before[::-1]):
                return True
            is_defined = before.endswith((b"def ", b"class "))
            is_bound = BOUND_AFTER.match(after) and not PART_BEFORE.match(before[-1:])
            if not as_text and (is_defined or is_bound):
                return True
    return False


def is_assigned(at: Frame, value: Value, name: str, is_called: bool) -> bool:
    if not outside.takes_attributes(at, value):
        return False
    for frame, store in outside.stores(at, name):
        if outside.reached(at, frame, store, value):
            return True
    frame = at.visit(at.file.scope, SEARCHING)
    key = ("reflection", widened(value), is_called)
    reach = frame.remember(key, Openness.OPEN, _reach_of_reflection, frame, value, is_called)
    return reach is Openness.OPEN or (reach is Openness.SPELLED and is_spelled(at, name))


def _reach_of_reflection(at: Frame, value: Value, is_called: bool) -> Openness:
    """Which names `setattr` and its like, anywhere in the project, may give the value."""
    found = Openness.CLOSED
    for frame, store in outside.stores_from_outside(at, DYNAMIC):
        if traits.copies_own_kind(frame, store):
            continue
        for receiver in outside.reached(at, frame, store, value):
            found = Openness.SPELLED
            if _is_open_to(frame, store, receiver, value, is_called):
                return Openness.OPEN
    return found


def _is_open_to(
    writer: Frame, store: Store, receiver: Value, value: Value, is_called: bool
) -> bool:
    """Whether code that assigns computed names to `receiver` is surely meant for `value`."""
    if type(receiver) is Module or (type(receiver) is ClassObject and receiver.exact):
        return True
    if type(value) is Module:
        return value.file is writer.file and _may_name_itself(writer, store.receiver)
    if type(value) is not Instance and type(value) is not ClassObject:
        return type(receiver) is type(value)
    if type(receiver) is ClassObject or type(receiver) is Instance:
        method = writer.scope.definition
        is_related = hierarchy.derives(writer, value.cls, receiver.cls)
        is_related &= receiver.cls.package != "builtins"
        is_copy = method is not None and method.name in traits.COPIERS
        return is_related and not is_copy and (type(receiver) is ClassObject or not is_called)
    if type(value.cls) is not SourceClass or value.cls.package:
        return False
    is_bag = not value.cls.scope.unit.bodies and len(hierarchy.mro(writer, value.cls)) <= 2
    return is_bag or (value.exact and value.cls.scope.file is writer.file)


def _may_name_itself(writer: Frame, module: t.Ref) -> bool:
    """As `sys.modules[__name__]` does, and a variable called `module` may."""
    term = writer.terms[module]
    if type(term) is t.Index:
        return last_name(writer.terms, term.key) == "__name__"
    is_module = ANY not in writer.value(module) or writer.scope.parent is None
    return is_module or "mod" in additions.variable(writer.scope, module).lower()


def is_defined_anywhere(at: Frame, name: str, package: str = "") -> bool:
    surveys = additions.imported_surveys(at, "builtins", *filter(None, [package]))
    if any(name in survey.members or name in survey.outside_stores for survey in surveys):
        return True
    return is_spelled(at, name) or bool(outside.stores(at, name))


def _subclass_may_have(
    at: Frame, value: Instance | ClassObject, name: str, is_called: bool
) -> bool:
    cls = value.cls
    if cls.qualified in ANYTHING:
        return True
    if cls.qualified == "builtins.tuple" and (not is_called or name[0] == "_"):
        return True  # it may be a named tuple that was made at run time
    if not value.is_self and not cls.package and outside.is_abstract(at, cls):
        return True  # a project's protocol often describes a part of some driver's object
    is_raised = cls.package == "builtins" and hierarchy.inherits(at, cls, "builtins.BaseException")
    if (is_raised or outside.is_abstract(at, cls)) and is_defined_anywhere(at, name, cls.package):
        return True
    if type(value) is Instance:
        promoted = [at.env.instance(each)[0] for each in PROMOTED.get(cls.qualified, ())]
        if any(presence(at, each, name) is not ABSENT for each in promoted):
            return True
    below = [
        each for each in outside.project_subclasses(at, cls, name) if _is_near(at, cls, each, name)
    ]
    for each in below:
        other = replace(value, cls=each, exact=True)
        if presence(at, other, name, is_called) is not ABSENT or is_in_doubt(
            at, other, name, is_called
        ):
            return True
    if type(cls) is SourceClass and not cls.package:
        if _is_extended_by_call(at, cls, name) or (not below and _is_loose_part(at, cls, name)):
            return True
        # A class that is not meant to stand alone may count on what others will add.
        return is_incomplete(at, cls) and (not below or is_spelled(at, name))
    return _library_subclass_may_have(at, value, name)


def _is_near(at: Frame, base: Class, subclass: SourceClass, name: str) -> bool:
    """A project's catch-all subclass of `dict` says nothing of its other packages' dicts."""
    if base.package != "builtins" or members.holder_of(at, hierarchy.mro(at, subclass), name):
        return True
    tops = [file.module.partition(".") for file in (subclass.scope.file, at.file)]
    return tops[0][0] == tops[1][0] or not tops[0][1] or tops[0][0] in at.notes(at.file).imports


def is_incomplete(at: Frame, cls: SourceClass) -> bool:
    if INCOMPLETE.search(cls.name) or "mixin" in cls.scope.file.module:
        return True
    if any(base.cls.qualified == "abc.ABC" for base in hierarchy.bases(at, cls).classes):
        return True
    terms = hierarchy.home(at, cls).terms
    functions = [term for term in terms if type(term) is t.FunctionDef]
    return any("abstract" in last_name(terms, ref) for f in functions for ref in f.decorators)


def _passes_for_builtin(at: Frame, subclass: SurveyedClass, value: Instance | ClassObject) -> bool:
    """Few of the kinds of `list` that libraries define get out to stand for any list."""
    top = subclass.module.partition(".")[0]
    if top in GENERAL_PURPOSE or (type(value) is Instance and f"`{top}." in value.basis):
        return True
    is_public = "._" not in f".{subclass.module}.{subclass.name}"
    is_imported = top in at.notes(at.file).imports
    return is_public and is_imported and value.cls.name not in ("list", "set")


def _library_subclass_may_have(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    cls, live = value.cls, value.cls.live
    is_compiled = live is not None and live.table["is_compiled"]
    known = {each.name for each in hierarchy.mro(at, cls)}
    for survey in additions.imported_surveys(at, cls.package):
        for each in survey.subclasses(cls.name):
            if cls.package == "builtins" and not _passes_for_builtin(at, each, value):
                continue
            if survey.inherits(each, name, known) or (each.has("__getattr__") and not is_compiled):
                return True
    if not at.env.installed.has(cls.package):
        return False
    below = outside.library_subclasses(at, cls)
    if below is None:
        return name in at.env.survey(cls.package).members
    return any(members.holder_of(at, hierarchy.mro(at, each), name) for each in below)
