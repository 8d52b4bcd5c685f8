"""What decorators make of a function or a class."""

from __future__ import annotations

import re
from dataclasses import replace

from refute.semantic.inference import class_making, namespaces
from refute.semantic.inference.arguments import Arguments, written
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import Frame, evaluates
from refute.semantic.inference.values import (
    ANY,
    UNKNOWN,
    ClassObject,
    Function,
    LiveFunction,
    Property,
    Signature,
    Type,
    Value,
)
from refute.syntax import terms as t
from refute.syntax.terms import last_name

PROPERTY = re.compile(r"(?<!class)(?<!class_)property$|^cache_readonly$|^reify$|memoized_attr")


@evaluates(t.Decorated)
def decorated(at: Frame, term: t.Decorated) -> Type:
    definition, found = at.terms[term.definition], at.value(term.definition)
    assert type(definition) is t.FunctionDef
    for ref in reversed(definition.decorators):
        if at.file.is_library:
            found = at.each(found, _by_name, _name_of(at, ref))
        else:
            found = applied(at, ref, found)
    return found


def _name_of(at: Frame, ref: t.Ref) -> str:
    """Empty for a library's own `contextmanager`, which may make anything."""
    name = last_name(at.terms, ref)
    if name not in class_making.MANAGERS:
        return name
    return name if all(map(_is_of_contextlib, at.value(ref))) else ""


def _is_of_contextlib(decorator: Value) -> bool:
    if type(decorator) is LiveFunction:
        return decorator.entry.get("module") == "contextlib"
    return type(decorator) is Function and decorator.scope.file.module == "contextlib"


def _by_name(at: Frame, function: Value, decorator: str) -> Type:
    """In a library only the result's type is wanted; the interpreter knows the real callable."""
    if type(function) is not Function or decorator in class_making.HARMLESS:
        return (function,)
    if decorator in ("staticmethod", "classmethod"):
        return (replace(function, binds="class" if decorator == "classmethod" else ""),)
    if PROPERTY.search(decorator):
        return (Property((function,)),)
    if decorator in class_making.MANAGERS:
        return (replace(function, manages=class_making.MANAGERS[decorator], is_loose=True),)
    if not decorator or function.definition.is_generator or "propert" in decorator:
        return UNKNOWN
    return (replace(function, is_loose=True, has_wrapper=True),)


def applied(at: Frame, ref: t.Ref, target: Type) -> Type:
    if ANY in target:
        return UNKNOWN
    return at.each(_decorator(at, ref), _apply, Arguments.of(target)) or UNKNOWN


def _decorator(at: Frame, ref: t.Ref) -> Type:
    term = at.terms[ref]
    if type(term) is t.Call:
        return at.each(namespaces.receivers(at.value(term.callee)), _apply, written(at, term))
    return at.value(ref)


def _apply(at: Frame, decorator: Value, arguments: Arguments) -> Type:
    reader = at.in_mode(at.mode)
    reader.reads_bodies = True
    found = reader.result(decorator, arguments)
    if type(decorator) is Function and not decorator.scope.file.is_library:
        return found
    if class_making.is_understood(decorator):
        return found
    return tuple(map(_loosened, found))


def _loosened(value: Value) -> Value:
    if type(value) is Function:
        return replace(value, is_loose=True, has_wrapper=True)
    return ANY if type(value) is Signature and not value.takes else value


@evaluates(t.ClassDef)
def class_object(at: Frame, term: t.ClassDef) -> Type:
    found: Type = (ClassObject(SourceClass.of(at.scope.child(term.body))),)
    for ref in reversed(term.decorators) if not at.file.is_library else ():
        if not class_making.keeps_class(at, ref):
            found = applied(at, ref, found)
    return found
