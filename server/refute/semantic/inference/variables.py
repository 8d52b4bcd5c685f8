"""Names that the control flow of their own scope does not settle, and parameters."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from refute.semantic.inference import (
    call_sites,
    extensions,
    hierarchy,
    lent_methods,
    live_values,
    modules,
    namespaces,
    outside_stores,
    type_forms,
)
from refute.semantic.inference.arguments import Arguments, defining
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import Frame, evaluates, only
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    UNKNOWN,
    Basis,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Packed,
    Signature,
    Type,
    Value,
    Variable,
    join,
    known,
    without_contents,
)
from refute.syntax import terms as t
from refute.syntax.summary import ITEMS, Unit
from refute.syntax.terms import DOUBLE_STAR, STAR, last_name

if TYPE_CHECKING:
    from refute.semantic.inference.arguments import Binding
    from refute.semantic.inference.files import Scope


@evaluates(t.Name)
def name(at: Frame, term: t.Name) -> Type:
    at, scope, word = at.real, at.scope, term.name
    if scope.parent is None:
        if term.late or at.file.around or word not in scope.unit.bound:
            return global_name(at, word) if term.late else _unbound_global(at, word)
        return builtin(at, word)
    if scope.is_class:
        if term.late and word in scope.unit.final:
            found = at.value(scope.unit.final[word])
            if at.file.is_stub or all(map(type_forms.is_type, found)):
                return found
    elif word in scope.unit.bound:
        return at.values(scope.unit.bound[word]) if term.late else NEVER
    return _enclosing(at, word)


def _enclosing(at: Frame, word: str) -> Type:
    if at.closure is not None and word in at.closure:
        return at.closure[word]
    frame = at.enclosing()
    while frame.scope.parent:
        unit, definition = frame.scope.unit, frame.scope.definition
        if type(definition) is t.ClassDef:
            if word == "__class__":
                return (ClassObject(SourceClass.of(frame.scope)),)
            if word in definition.type_parameters:
                return (Variable(word),)
        elif word in unit.bound:
            return after_changes(frame.values(unit.bound[word]), unit, word)
        frame = frame.enclosing()
    return frame.remember(("global", word), UNKNOWN, global_name, frame, word)


def global_name(module: Frame, word: str) -> Type:
    """All that a name may be at any time, as a function of the module sees it."""
    file, unit = module.file, module.scope.unit
    if file.module in type_forms.MODULES and (special := type_forms.special(module, word)):
        return special
    refs = unit.bound.get(word, [])
    if file.is_stub and refs:
        return module.value(unit.final.get(word, refs[-1]))
    if file.is_library and not file.is_stub and not file.is_made and (refs or unit.stars):
        plain = (t.Imported, t.FunctionDef, t.ClassDef)
        is_plain = len(refs) == 1 and type(unit.terms[refs[0]]) in plain and not unit.stars
        if word in unit.rebound:
            return UNKNOWN
        if not is_plain and word in module.env.oracle.module(file.module).get("members", ()):
            return live_values.module_member(module, file.module, word)
    if not refs and word not in unit.rebound:
        return _unbound_global(module, word, stars=True)
    found = [module.values(refs), modules.starred(module, unit.stars_for(word), word)]
    if word in unit.rebound:
        found.append(modules.rebound(module, word))
    elif all(ref in unit.conditional for ref in refs):
        found.append(builtin(module, word))  # it may only stand in where Python lacks that
    if module.is_sceptical:
        own = Module(file.module, file)
        is_import = all(type(unit.terms[ref]) is t.Imported for ref in refs)
        is_early = file.is_test and is_import
        found.append(outside_stores.assigned(module, own, word, is_early=is_early))
    return after_changes(join(found), unit, word)


def after_changes(values: Type, unit: Unit, name: str, declared_too: bool = False) -> Type:
    """What a variable holds, given all that its scope may put into it."""
    if name in unit.mutated:
        return without_contents(values, declared_too)
    if name + ITEMS not in unit.mutated:
        return values
    return tuple(
        replace(v, args=tuple(without_contents(a, declared_too) for a in v.args), items=None)
        if type(v) is Instance
        else v
        for v in values
    )


def _unbound_global(module: Frame, word: str, stars: bool = False) -> Type:
    file, unit = module.file, module.scope.unit
    if file.around:
        outer = module.visit(file.around.scope)
        found = UNKNOWN if word in unit.bound else global_name(outer, word)
        found = join([found, modules.starred(module, tuple(unit.stars), word)])
        # An example that only illustrates may use a function's name for some object of its own.
        return tuple(replace(v, has_wrapper=True) if type(v) is Function else v for v in found)
    if word in unit.elsewhere:
        return UNKNOWN
    if unit.is_dynamic:
        # Names that are bound out of sight may hide `sum` or `open`, but hardly `str`.
        found = builtin(module, word) if not unit.stars else NEVER
        return found if found and type(found[0]) is ClassObject else UNKNOWN
    starred = modules.starred(module, tuple(unit.stars), word) if stars else NEVER
    if starred and file.is_stub:
        return starred
    found = join([starred, builtin(module, word)])
    return found if found or (unit.stars and not stars) else UNKNOWN


def builtin(at: Frame, word: str) -> Type:
    if at.file.is_stub:
        stub = at.env.stub("builtins")
        if stub is None or word not in stub.scope.unit.final:
            return NEVER
        return at.visit(stub.scope).value(stub.scope.unit.final[word])
    if word == "__spec__":
        return (Instance(at.env.live_class("importlib.machinery", "ModuleSpec"), False), NONE)
    if word.startswith("__"):
        return at.env.instance("str") if word in ("__name__", "__file__") else NEVER
    if word not in at.env.oracle.module("builtins").get("members", ()):
        return NEVER
    return modules.member(at, Module("builtins", is_live=True), word)


@evaluates(t.Starred)
def starred(at: Frame, term: t.Starred) -> Type:
    own, provided = at.value(term.value), modules.starred(at, term.modules, term.name)
    return join([own, provided]) or UNKNOWN


@evaluates(t.Argument)
def argument(at: Frame, term: t.Argument) -> Type:
    at = at.real
    parameter = at.scope.function.parameters[term.position]
    if at.binding and (passed := _passed(at, at.binding, term.position, parameter)):
        is_vague = ANY in passed and (parameter.annotation != t.NOTHING or term.position == 0)
        if not is_vague:
            return passed
    if term.position == 0 and (receiver := _receiver(at, parameter)):
        may_be_lent = at.is_sceptical and type(receiver[0]) is Instance
        return join([receiver, lent_methods.other_receivers(at)]) if may_be_lent else receiver
    stated = UNKNOWN
    if parameter.annotation == t.NOTHING and parameter.kind not in (STAR, DOUBLE_STAR):
        if at.scope.function.name == "__init__" and not at.binding:
            return call_sites.injected(at, term.position)
        return extensions.parameter(at, parameter.name)
    if parameter.annotation != t.NOTHING:
        outer, basis = at.enclosing(), Basis(parameter.name)
        stated = type_forms.instances(at, outer.value(parameter.annotation), own_self(at), basis)
    if parameter.kind in (STAR, DOUBLE_STAR) and at.is_sceptical and ANY not in stated:
        stated = join([stated, call_sites.other_items(at, stated, parameter.kind)])
    if parameter.kind == STAR:
        return (Instance(at.env.live_class("builtins", "tuple"), True, (stated,)),)
    if parameter.kind == DOUBLE_STAR:
        args = (at.env.instance("str"), stated)
        return (Instance(at.env.live_class("builtins", "dict"), True, args),)
    if at.is_sceptical and ANY not in stated:
        default = at.enclosing().value(parameter.default)
        return join([stated, call_sites.other_than(at, stated, known(default), term.position)])
    return stated


def _passed(at: Frame, binding: Binding, position: int, parameter: t.Parameter) -> Type | None:
    passed, forwarding = binding.arguments, at.scope.unit.forwarding
    if parameter.kind == STAR:
        return (Packed(Arguments(binding.star, spreads=passed.spreads)),)
    if parameter.kind == DOUBLE_STAR:
        if forwarding is None:
            return None
        kept = {key: lazy for key, lazy in binding.extra.items() if key not in forwarding.taken}
        is_open = passed.unpacks or forwarding.adds_keywords or len(kept) < len(binding.extra)
        return (Packed(Arguments([], kept, unpacks=is_open)),)
    if position in binding.named:
        return binding.named[position]() or UNKNOWN
    if passed.spreads or passed.unpacks or parameter.default == t.NOTHING:
        return None
    default = without_contents(at.enclosing().value(parameter.default))
    return default if default == (NONE,) or parameter.annotation == t.NOTHING else None


def _receiver(at: Frame, parameter: t.Parameter) -> Type | None:
    kind = namespaces.method_kind(at.scope)
    if not kind or parameter.kind >= STAR:
        return None
    assert at.scope.parent
    cls = SourceClass.of(at.scope.parent)
    if parameter.annotation != t.NOTHING:
        if hierarchy.inherits(at, cls, "builtins.type"):
            return UNKNOWN  # `type[Meta]` is often written for an instance of `Meta`
        stated = at.enclosing().value(parameter.annotation)
        if (
            not type_forms.variables(stated)
            and last_name(at.enclosing().terms, parameter.annotation) != "Self"
        ):
            return None
    if kind == "class":
        return (ClassObject(cls, False, is_self=True),)
    return (Instance(cls, False, is_self=True),) if "self" in parameter.name else None


def own_self(at: Frame) -> type_forms.Solution:
    """What `Self` means in an annotation in or around this scope."""
    scope: Scope | None = at.scope
    while scope and not scope.is_class:
        scope = scope.parent
    return {"Self": (Instance(SourceClass.of(scope), False, is_self=True),)} if scope else {}


@evaluates(t.Handed)
def handed(at: Frame, term: t.Handed) -> Type:
    callees = at.value(term.callee)
    if term.item == t.NOTHING:
        return at.each(callees, _handed, term.keywords)
    return at.value(term.item) if callees and all(map(_is_builtin, callees)) else UNKNOWN


def _is_builtin(callee: Value) -> bool:
    if type(callee) is LiveFunction:
        return extensions.package_of(callee) == "builtins"
    return type(callee) is ClassObject and callee.cls.package == "builtins"


def _handed(at: Frame, callee: Value, keywords: tuple[str, ...]) -> Type:
    """For one of the project's functions: what its only `Callable` parameter is said to get."""
    if type(callee) is not Function or callee.scope.file.is_library:
        return extensions.handed(at, callee, keywords)
    outer, parameters = defining(at, callee), callee.definition.parameters
    forms = [outer.value(each.annotation) for each in parameters[bool(callee.receiver) :]]
    allowed = [value for form in forms for value in type_forms.instances(at, form)]
    takers = [value for value in allowed if value is ANY or type(value) is Signature]
    if type(taker := only(tuple(takers))) is not Signature or not taker.takes:
        return UNKNOWN
    return type_forms.instances(at, taker.takes[0], basis=Basis())
