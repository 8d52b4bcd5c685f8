"""The constructors that `dataclass`, `NamedTuple` and their like write from a class's fields."""

from __future__ import annotations

from refute.environment.tables import LiveParameter
from refute.semantic.inference import (
    class_making,
    hierarchy,
    namespaces,
)
from refute.semantic.inference.classes import LiveClass, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    NO_LITERAL,
    ClassObject,
    Instance,
    LiveFunction,
    literal,
)
from refute.semantic.library import RecordStyle
from refute.syntax import terms as t
from refute.syntax.nodes import mangled
from refute.syntax.terms import EITHER, KEYWORD_ONLY, last_name

FIELD_MAKERS = ("field", "ib", "attrib", "attr")
DEFAULTS = ("default", "default_factory", "factory")
Options = dict[str, object]


def record_of(at: Frame, cls: SourceClass) -> tuple[RecordStyle, Options] | None:
    """How the class's constructor is written, and with which options."""
    if "NamedTuple" in hierarchy.bases(at, cls).forms:
        return RecordStyle(has_slots=True), {}
    outer = hierarchy.home(at, cls).enclosing()
    for ref in cls.definition.decorators:
        if style := class_making.record_style(at, class_making.decorator_name(outer, ref)):
            return style, _options(outer, ref)
    return None


def _options(frame: Frame, ref: t.Ref) -> Options:
    term = frame.terms[ref]
    if type(term) is not t.Call:
        return {}
    options: Options = {name: literal(frame.value(value)) for name, value in term.keywords}
    return options | ({"default": NO_LITERAL} if term.arguments else {})


def writes_constructor(at: Frame, cls: SourceClass) -> bool:
    record = record_of(at, cls)
    return record is not None and record[1].get("init", True) is not False


def has_slots(at: Frame, cls: SourceClass) -> bool:
    style, options = record_of(at, cls) or (RecordStyle(), {})
    return options.get("slots", style.has_slots) is True


def parameters(at: Frame, cls: SourceClass) -> list[LiveParameter] | None:
    """Without `self`; None if they cannot be told."""
    order = hierarchy.mro(at, cls)
    if not hierarchy.is_complete(order):
        return None
    found: dict[str, LiveParameter | None] = {}
    for each in reversed(order):
        if type(each) is LiveClass:
            if not {"__dataclass_fields__", "__attrs_attrs__"}.isdisjoint(each.table["members"]):
                return None
        elif type(each) is SourceClass and (record := record_of(at, each)):
            own = _fields(hierarchy.home(at, each), *record)
            if own is None or (record[0] != RecordStyle() and own.keys() & found.keys()):
                return None
            found |= own
        elif type(each) is SourceClass and class_making.other_decorators(at, each):
            return None
    return sorted(filter(None, found.values()), key=lambda parameter: parameter[1])


def _fields(
    frame: Frame, style: RecordStyle, options: Options
) -> dict[str, LiveParameter | None] | None:
    unit, terms = frame.scope.unit, frame.terms
    deciding = {"kw_only", "init", "auto_attribs", "these", "field_transformer", ""}
    if any(options[name] is NO_LITERAL for name in deciding & options.keys()):
        return None
    values = {name: _plain(terms, term.value) for name, term in _declared(frame).items()}
    if style.has_bare_fields:
        bare = {n: _plain(terms, ref) for n, ref in unit.final.items() if n not in unit.fields}
        made = [
            ref
            for ref in (*bare.values(), *values.values())
            if ref > 0 and type(terms[ref]) is t.Call
        ]
        if any(not _is_field(frame, ref) and _may_make_field(frame, ref) for ref in made):
            return None
        if any(_is_field(frame, ref) for ref in bare.values()):
            return None
        if style.skips_annotations and not options.get("auto_attribs"):
            values = {name: ref for name, ref in values.items() if _is_field(frame, ref)}
    found: dict[str, LiveParameter | None] = {}
    keyword_only = options.get("kw_only") is True
    for name, value in values.items():
        annotation = last_name(terms, _declared(frame)[name].annotation)
        if annotation == "KW_ONLY":
            keyword_only = True
            continue
        if annotation == "ClassVar":
            continue
        is_call = value > 0 and type(terms[value]) is t.Call
        own = _options(frame, value) if _is_field(frame, value) else None
        if is_call and own is None and _may_make_field(frame, value):
            return None
        if own is None and value > 0 and _describes_itself(frame, value):
            return None
        if own and any(
            own[key] is NO_LITERAL for key in own.keys() & {"init", "kw_only", "alias", ""}
        ):
            return None
        has_default = value != t.NOTHING if own is None else any(key in own for key in DEFAULTS)
        has_default |= style.has_bare_fields and any(
            type(x) is t.Attribute and x.name == "default" for x in terms
        )
        has_default |= own is None and _inherits_default(frame, name)
        own = own or {}
        kind = KEYWORD_ONLY if own.get("kw_only", keyword_only) else EITHER
        shown = str(own.get("alias") or (name.lstrip("_") if style.has_bare_fields else name))
        found[name] = (
            (shown, kind, "..." if has_default else None) if own.get("init", True) else None
        )
    return found


def _declared(frame: Frame) -> dict[str, t.Declared]:
    terms = {name: frame.terms[ref] for name, ref in frame.scope.unit.fields.items()}
    return {name: term for name, term in terms.items() if type(term) is t.Declared}


def _inherits_default(frame: Frame, name: str) -> bool:
    assert frame.scope.cls
    return namespaces.holder_of(frame, hierarchy.mro(frame, frame.scope.cls), name) is not None


def _plain(terms: list[t.Term], ref: t.Ref) -> t.Ref:
    term = terms[ref] if ref > 0 else None
    return term.value if type(term) is t.Held else ref


def _is_field(frame: Frame, ref: t.Ref) -> bool:
    """Whether it is a call of the record library's own maker, and not of a helper of that name."""
    call = frame.terms[max(ref, t.UNKNOWN)]
    if type(call) is not t.Call or last_name(frame.terms, ref) not in FIELD_MAKERS:
        return False
    makers = frame.value(call.callee)
    return all(type(each) is LiveFunction and each.receiver is None for each in makers)


def _describes_itself(frame: Frame, ref: t.Ref) -> bool:
    """Whether a default is a field that was made elsewhere, or a descriptor that decides."""
    if type(frame.terms[ref]) is t.Constant:
        return False
    classes = [each.cls for each in frame.value(ref) if type(each) is Instance]
    return any(
        cls.qualified == "dataclasses.Field"
        or namespaces.holder_of(frame, hierarchy.mro(frame, cls), "__get__")
        for cls in classes
    )


def _may_make_field(frame: Frame, ref: t.Ref) -> bool:
    """Whether a default is the call of a helper, which may return a `field(init=False)`."""
    term = frame.terms[ref]
    assert type(term) is t.Call
    return any(type(callee) is not ClassObject for callee in frame.value(term.callee))


def slots(at: Frame, cls: SourceClass) -> list[str] | None:
    """The names in a `__slots__` that is written out, with one empty name; else None."""
    unit = hierarchy.home(at, cls).scope.unit
    term = unit.terms[unit.final.get("__slots__", t.UNKNOWN)]
    while type(term) is t.Held or type(term) is t.Declared:
        term = unit.terms[term.value]
    if type(term) is t.Display and term.type in ("tuple", "list", "set"):
        items = [unit.terms[ref] for ref in term.items]
    else:
        items = [term]
    names = [item.value for item in items if type(item) is t.Constant]
    return (
        ["", *(mangled(str(name), cls.name) for name in names)]
        if len(names) == len(items)
        else None
    )
