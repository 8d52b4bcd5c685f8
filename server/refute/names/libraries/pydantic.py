"""A pydantic model has its fields and nothing more, unless its settings allow extras."""

from __future__ import annotations

from refute.names.inference import hierarchy, members
from refute.names.inference.arguments import Arguments, Refusal, bind
from refute.names.inference.classes import Class, LiveClass, SourceClass
from refute.names.inference.declarations import last_name
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness, made_openness
from refute.names.inference.values import ANY, UNKNOWN, ClassObject, Form, Instance, Type, Value
from refute.names.libraries.library import Library
from refute.names.verdicts import mentions, signatures
from refute.syntax import terms as t

MODEL, SINCE_2 = "pydantic.main.BaseModel", "model_validate"
REWRITERS = {"model_validator", "root_validator", "__get_pydantic_core_schema__", "__new__"}
REWRITERS |= {"__pydantic_init_subclass__", "__init_subclass__"}
RENAMERS = {"alias", "validation_alias", ""}
PLAIN_DEFAULTS = (t.Constant, t.Display, t.Operation, t.Attribute)
HIDE_A_FIELD = ("Annotated", "ClassVar", "Final")


def _may_set(at: Frame, model: SourceClass, word: str) -> bool:
    """Whether the model's own settings hold `word`, or come from somewhere that is not seen."""
    frame = hierarchy.home(at, model)
    unit, outer = frame.scope.unit, frame.enclosing()
    if any(
        name in ("extra", word, "") and not _is_plain(outer.terms[ref], word, name)
        for name, ref in model.definition.keywords
    ):
        return True
    if "model_config" in unit.final:
        term = unit.terms[unit.final["model_config"]]
        while type(term) is t.Held or type(term) is t.Declared:
            term = unit.terms[term.value]
        if type(term) is t.Call and last_name(unit.terms, term.callee).endswith("ConfigDict"):
            return any(
                n in (word, "") or (n == "extra" and not _is_plain(unit.terms[r], word, n))
                for n, r in term.keywords
            )
        if type(term) is not t.Display or t.UNKNOWN in term.items:
            return True
        return any(unit.terms[ref][:1] == (word,) for ref in term.items)
    config = unit.terms[unit.final.get("Config", t.UNKNOWN)]
    if type(config) is t.ClassDef:
        inner = at.visit(model.scope.child(config.body)).scope.unit
        return (
            bool(config.bases) or word in inner.bound or any(word in term for term in inner.terms)
        )
    return "Config" in unit.final


def _is_plain(value: t.Term, word: str, name: str) -> bool:
    return name == "extra" and type(value) is t.Constant and value.value != word


def _own_models(at: Frame, cls: Class) -> list[SourceClass] | None:
    """The project's classes that make up a model; None if anything else has a part in it."""
    order = hierarchy.mro(at, cls)
    own = [each for each in order if each.package not in ("pydantic", "builtins", "typing", "abc")]
    models = [each for each in own if type(each) is SourceClass]
    return models if models and len(models) == len(own) else None


def _takes_just_its_fields(at: Frame, cls: Class, models: list[SourceClass]) -> bool:
    """Whether nothing renames or rewrites the keywords before they are validated."""
    bases = [each for each in hierarchy.mro(at, cls) if each.package == "pydantic"]
    if [each.qualified for each in bases] != [MODEL] or not members.holder_of(at, bases, SINCE_2):
        return False
    if members.holder_of(at, [*models], "__init__") or made_openness(at, cls):
        return False
    for model in models:
        terms = hierarchy.home(at, model).terms
        names = {last_name(terms, ref) for ref in range(len(terms))}
        keywords = {name for term in terms if type(term) is t.Call for name, _ in term.keywords}
        if names & REWRITERS or keywords & RENAMERS or _may_set(at, model, "alias_generator"):
            return False
    return True


def _required(at: Frame, model: SourceClass) -> dict[str, bool] | None:
    """Each field of its own, and whether it must be given; None if some may have another name."""
    frame, found = hierarchy.home(at, model), {}
    terms, fields = frame.terms, frame.scope.unit.fields
    declared = {name: term for name in fields if type(term := terms[fields[name]]) is t.Declared}
    values = {term.value for term in declared.values()}
    calls = [ref for ref, term in enumerate(terms) if type(term) is t.Call]
    if any(last_name(terms, ref) == "Field" and ref not in values for ref in calls):
        return None  # it stands in an annotation
    for name, term in declared.items():
        if name[0] == "_" or last_name(terms, term.annotation) in ("ClassVar", "Final"):
            continue
        stated, value = frame.value(term.annotation), terms[max(term.value, 0)]
        if any(v is ANY or (type(v) is Form and v.name in HIDE_A_FIELD) for v in stated):
            return None
        if type(value) is t.Call and last_name(terms, term.value) == "Field":
            is_blank = all(terms[ref][:1] == (...,) for ref in value.arguments)
            found[name] = is_blank and not any("default" in key for key, _ in value.keywords)
        else:
            found[name] = term.value == t.NOTHING and name not in frame.scope.unit.final
    return found


def _forbids_extras(at: Frame, models: list[SourceClass]) -> bool:
    if any(_may_set(at, model, word) for model in models for word in ("allow", "ignore")):
        return False
    frames = {model: hierarchy.home(at, model) for model in models}
    is_set = any(_says_forbid(frame, model) for model, frame in frames.items())
    return is_set and all(map(_shows_its_defaults, frames.values()))


def _shows_its_defaults(frame: Frame) -> bool:
    """Any other default may be a Field that was made elsewhere, with an alias."""
    terms = frame.terms
    values = [term.value for term in terms if type(term) is t.Declared and term.value > 0]
    return all(type(terms[v]) in PLAIN_DEFAULTS or last_name(terms, v) == "Field" for v in values)


def _says_forbid(frame: Frame, model: SourceClass) -> bool:
    settings = [(frame.enclosing().terms, model.definition.keywords)]
    calls = [term for term in frame.terms if type(term) is t.Call]
    settings += [
        (frame.terms, c.keywords) for c in calls if last_name(frame.terms, c.callee) == "ConfigDict"
    ]
    return any(
        terms[dict(given).get("extra", t.UNKNOWN)][:1] == ("forbid",) for terms, given in settings
    )


class Pydantic(Library):
    metaclasses = ("ModelMetaclass",)

    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        if type(base) is LiveClass and base.table["module"].endswith((".types", ".networks")):
            # Such as EmailStr: a marker in an annotation, of which no instance is ever made.
            return Openness.OPEN
        if base.name != "BaseModel":
            return None
        models = _own_models(at, cls)
        is_closed = models and not any(_may_set(at, model, "allow") for model in models)
        return Openness.CLOSED if is_closed else Openness.OPEN

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        if type(callee) is not ClassObject or not callee.exact or arguments.positional:
            return None
        models = _own_models(at, callee.cls)
        if not models or not _takes_just_its_fields(at, callee.cls, models):
            return None
        fields: dict[str, bool] = {}
        for model in reversed(models):
            if (own := _required(at, model)) is None:
                return None
            fields |= {name: needed and fields.get(name, True) for name, needed in own.items()}
        for model in models:
            # A base that is no model may give a field its default.
            unit = hierarchy.home(at, model).scope.unit
            fields |= dict.fromkeys(fields.keys() & unit.final.keys() - unit.fields.keys(), False)
        parameters = [(n, t.KEYWORD_ONLY, None if fields[n] else "...") for n in fields]
        rest = [] if _forbids_extras(at, models) else [("data", t.DOUBLE_STAR, None)]
        if (refusal := bind([*parameters, *rest], arguments).refusal) is None:
            return True
        refusal.evidence = (signatures.BY_VALIDATION,)
        return signatures.described(at, refusal, callee, parameters)

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        # A copy takes any key of its `update`, field or not.
        return bool(mentions.matches(at, "model_copy", rf"""update={{[^}}]*["']{name}["']"""))

    def member(self, at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
        if type(value) is not Instance or value.cls.package:
            return None
        own = [each for each in hierarchy.mro(at, value.cls) if type(each) is SourceClass]
        texts = {
            term.value
            for c in own
            for term in hierarchy.home(at, c).terms
            if type(term) is t.Constant
        }
        if name in texts or "*" in texts:
            return UNKNOWN  # a validator names the field, and may make anything of it
        found = members.lookup(at, value, name)
        classes = [each.cls for each in found if type(each) is Instance]
        if any(hierarchy.inherits(at, cls, "enum.Enum") for cls in classes):
            return UNKNOWN if any(_may_set(at, each, "use_enum_values") for each in own) else found
        return found


LIBRARY = Pydantic()
