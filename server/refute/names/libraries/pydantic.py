"""A pydantic model has its fields and nothing more, unless its settings allow extras."""

from __future__ import annotations

from refute.names.inference import hierarchy, members
from refute.names.inference.classes import Class, LiveClass, SourceClass
from refute.names.inference.declarations import last_name
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import UNKNOWN, ClassObject, Instance, Type
from refute.names.libraries.library import Library
from refute.source import terms as t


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


class Pydantic(Library):
    metaclasses = ("ModelMetaclass",)

    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        if type(base) is LiveClass and base.table["module"].endswith((".types", ".networks")):
            # Such as EmailStr: a marker in an annotation, of which no instance is ever made.
            return Openness.OPEN
        if base.name != "BaseModel":
            return None
        order = hierarchy.mro(at, cls)
        others = [
            each for each in order if each.package not in ("pydantic", "builtins", "typing", "abc")
        ]
        if not others or any(
            type(c) is not SourceClass or _may_set(at, c, "allow") for c in others
        ):
            return Openness.OPEN
        return Openness.CLOSED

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
