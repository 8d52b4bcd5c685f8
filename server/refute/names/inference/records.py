"""The constructors that dataclasses, attrs and NamedTuple write from a class's fields."""

from __future__ import annotations

from refute.environment.tables import LiveParameter
from refute.names.inference import hierarchy, members, traits
from refute.names.inference.classes import LiveClass, SourceClass
from refute.names.inference.declarations import last_name
from refute.names.inference.frames import Frame
from refute.names.inference.values import NO_LITERAL, ClassObject, literal
from refute.syntax import terms as t
from refute.syntax.terms import EITHER, KEYWORD_ONLY

FIELD_MAKERS = ("field", "ib", "attrib", "attr")
DEFAULTS = ("default", "default_factory", "factory")
Options = dict[str, object]


def record_of(at: Frame, cls: SourceClass) -> tuple[str, Options] | None:
    """Which library writes the class's constructor, and with which options."""
    if "NamedTuple" in hierarchy.bases(at, cls).forms:
        return "NamedTuple", {}
    outer = hierarchy.home(at, cls).enclosing()
    for ref in cls.definition.decorators:
        if maker := traits.RECORD_MAKERS.get(traits.decorator_name(outer, ref)):
            return maker, _options(outer, ref)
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
    maker, options = record_of(at, cls) or ("", {})
    return maker == "NamedTuple" or options.get("slots", maker == "attrs") is True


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
            if own is None or (record[0] != "dataclass" and own.keys() & found.keys()):
                return None
            found |= own
        elif type(each) is SourceClass and traits.other_decorators(at, each):
            return None
    return sorted(filter(None, found.values()), key=lambda parameter: parameter[1])


def _fields(frame: Frame, maker: str, options: Options) -> dict[str, LiveParameter | None] | None:
    unit, terms = frame.scope.unit, frame.terms
    deciding = {"kw_only", "init", "auto_attribs", "these", "field_transformer", ""}
    if any(options[name] is NO_LITERAL for name in deciding & options.keys()):
        return None
    values = {name: _plain(terms, term.value) for name, term in _declared(frame).items()}
    is_attrs = maker.startswith("attr")
    if is_attrs:
        bare = {n: _plain(terms, ref) for n, ref in unit.final.items() if n not in unit.fields}
        if any(_is_field(terms, ref) for ref in bare.values()):
            return None
        if maker == "attr.s" and not options.get("auto_attribs"):
            values = {name: ref for name, ref in values.items() if _is_field(terms, ref)}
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
        own = _options(frame, value) if _is_field(terms, value) else None
        if is_call and own is None and _may_make_field(frame, value):
            return None
        if own and any(
            own[key] is NO_LITERAL for key in own.keys() & {"init", "kw_only", "alias", ""}
        ):
            return None
        has_default = value != t.NOTHING if own is None else any(key in own for key in DEFAULTS)
        has_default |= is_attrs and any(
            type(x) is t.Attribute and x.name == "default" for x in terms
        )
        has_default |= own is None and _inherits_default(frame, name)
        own = own or {}
        kind = KEYWORD_ONLY if own.get("kw_only", keyword_only) else EITHER
        shown = str(own.get("alias") or (name.lstrip("_") if is_attrs else name))
        found[name] = (
            (shown, kind, "..." if has_default else None) if own.get("init", True) else None
        )
    return found


def _declared(frame: Frame) -> dict[str, t.Declared]:
    terms = {name: frame.terms[ref] for name, ref in frame.scope.unit.fields.items()}
    return {name: term for name, term in terms.items() if type(term) is t.Declared}


def _inherits_default(frame: Frame, name: str) -> bool:
    assert frame.scope.cls
    return members.holder_of(frame, hierarchy.mro(frame, frame.scope.cls), name) is not None


def _plain(terms: list[t.Term], ref: t.Ref) -> t.Ref:
    term = terms[ref] if ref > 0 else None
    return term.value if type(term) is t.Held else ref


def _is_field(terms: list[t.Term], ref: t.Ref) -> bool:
    return ref > 0 and type(terms[ref]) is t.Call and last_name(terms, ref) in FIELD_MAKERS


def _may_make_field(frame: Frame, ref: t.Ref) -> bool:
    """Whether a default is the call of a helper, which may return a `field(init=False)`."""
    term = frame.terms[ref]
    assert type(term) is t.Call
    return any(type(callee) is not ClassObject for callee in frame.value(term.callee))
