"""What calling a class gives."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from refute.semantic.inference import (
    class_lookup,
    class_making,
    hierarchy,
    namespaces,
    returns,
    type_forms,
)
from refute.semantic.inference.classes import Class, LiveClass
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.values import (
    ANY,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    Type,
    Variable,
    join,
)

if TYPE_CHECKING:
    from refute.semantic.inference.arguments import Arguments


SIMPLE = {f"builtins.{name}" for name in ("str", "int", "float", "bool", "bytes", "object")}


def constructed(at: Frame, callee: ClassObject, arguments: Arguments) -> Type:
    cls = callee.cls
    made = Instance(cls, callee.exact, is_self=callee.is_self)
    if cls.qualified in SIMPLE:
        return (made,)
    order = hierarchy.mro(at, cls)
    if hierarchy.inherits(at, cls, "enum.Enum"):
        return (made,) if len(arguments.positional) == 1 and not arguments.keywords else UNKNOWN
    if hierarchy.inherits(at, cls, "builtins.type") or intercepts_calls(at, cls):
        return UNKNOWN
    maker = namespaces.holder_of(at, order, "__new__")
    if maker and _has_own_new(maker) and not hierarchy.has_form(at, cls, "NamedTuple"):
        return _from_new(at, callee, maker, arguments)
    static = cls.static
    if static is None:
        return UNKNOWN if callee.is_alias else (made,)
    variables = hierarchy.bases(at, static).variables
    if callee.args:
        stated = only(type_forms.instances(at, (replace(callee, exact=True),)))
        if variables and type(stated) is Instance:
            return (replace(stated, exact=callee.exact),)
        return UNKNOWN
    unit = hierarchy.home(at, static).scope.unit
    if "__new__" in unit.final and static.scope.file.is_stub:
        return _from_stub(at, made, "__new__", callee, arguments)
    if variables and "__init__" in unit.final:
        return _from_stub(at, made, "__init__", callee, arguments)
    return (made,)


def intercepts_calls(at: Frame, cls: Class) -> bool:
    """Whether a metaclass decides what a call of the class does."""
    metaclass = class_making.metaclass(at, cls)
    if metaclass is None:
        return hierarchy.is_complete(hierarchy.mro(at, cls))
    holder = namespaces.holder_of(at, hierarchy.mro(at, metaclass), "__call__")
    return holder is not None and holder.qualified != "builtins.type"


def _has_own_new(maker: Class) -> bool:
    """Whether its `__new__` was written by hand, in Python or in Cython."""
    if type(maker) is not LiveClass:
        return True
    entry = maker.table["members"]["__new__"]
    if code := entry.get("code"):
        return code[1] != "<string>"
    return entry.get("type_name") == "cython_function_or_method"


def _from_new(at: Frame, callee: ClassObject, maker: Class, arguments: Arguments) -> Type:
    """`__new__` may give a subclass, or something else altogether."""
    is_stated = maker.static is not None and namespaces.states(at, maker.static, "__new__")
    is_compiled = type(maker) is LiveClass and "code" not in maker.table["members"]["__new__"]
    # The stub of a base does not describe it.
    methods = (
        UNKNOWN if is_compiled and not is_stated else class_lookup.lookup(at, callee, "__new__")
    )
    found = at.each(methods, Frame.result, arguments.after((callee,)))
    if any(type(each) is ClassObject for each in found):
        return UNKNOWN  # a class made on the spot, which only its metaclass understands
    if ANY not in found or not callee.cls.package:
        return found or UNKNOWN
    # A library's class that stands for other classes has no `__init__` to run on them.
    filler = namespaces.holder_of(at, hierarchy.mro(at, callee.cls), "__init__")
    return (Instance(callee.cls, False),) if filler is callee.cls.live else UNKNOWN


def _from_stub(
    at: Frame, made: Instance, method: str, callee: ClassObject, arguments: Arguments
) -> Type:
    static = made.cls.static
    assert static
    frame = at.visit(static.scope)
    function = only(frame.value(static.scope.unit.final[method]))
    if type(function) is not Function:
        return (made,)
    variables = tuple((Variable(name),) for name in hierarchy.bases(at, static).variables)
    ending = ((type_forms.ELLIPSIS,),) if static.qualified == "builtins.tuple" else ()
    generic = (ClassObject(static, args=variables + ending),)
    first = (made,) if method == "__init__" else (callee,)
    found = returns.stated_result(at, function, frame, arguments.after(first), generic)
    own = [v for v in found if type(v) is Instance and v.cls.static is static]
    if len(own) == len(found) or method == "__init__":
        return join([(replace(made, args=each.args),) for each in own]) or (made,)
    return found
