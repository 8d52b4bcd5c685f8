"""An estimator's `set_params` assigns only what its constructor named; helpers assign the rest."""

from __future__ import annotations

import re

from refute.names.inference.arguments import Arguments
from refute.names.inference.classes import Class, LiveClass
from refute.names.inference.frames import Frame
from refute.names.inference.traits import Openness
from refute.names.inference.values import UNKNOWN, ClassObject, Instance, LiveFunction, Type, Value
from refute.names.libraries.library import Library

MACHINERY = ("BaseEstimator", "_MetadataRequester", "_SetOutputMixin", "_BaseComposition")
ADDED_TO_SUBCLASSES = re.compile(r"set_\w+_request|_\w+")


class Sklearn(Library):
    def openness(self, at: Frame, cls: Class, base: Class) -> Openness | None:
        is_plain = type(base) is LiveClass and "__getattr__" not in base.table["members"]
        return Openness.CLOSED if is_plain and base.name in MACHINERY else None

    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        # `set_output` may have made it give a DataFrame.
        return UNKNOWN if type(callee) is LiveFunction and "transform" in callee.name else None

    def doubts(self, at: Frame, value: Instance | ClassObject, name: str) -> bool:
        survey = at.env.survey("sklearn")
        is_fitted = name.endswith("_") and (name in survey.outside_stores or name in survey.members)
        return is_fitted or (not value.cls.package and bool(ADDED_TO_SUBCLASSES.fullmatch(name)))


LIBRARY = Sklearn()
