"""An estimator's `set_params` assigns only what its constructor named; helpers assign the rest."""

from __future__ import annotations

import re

from refute.semantic import (
    UNKNOWN,
    Arguments,
    Class,
    ClassObject,
    Instance,
    Library,
    LiveClass,
    LiveFunction,
    Model,
    Openness,
    Type,
    Value,
)

MACHINERY = ("BaseEstimator", "_MetadataRequester", "_SetOutputMixin", "_BaseComposition")
ADDED_TO_SUBCLASSES = re.compile(r"set_\w+_request|_\w+")


class Sklearn(Library):
    knows_reflection = True

    def openness(self, model: Model, cls: Class, base: Class) -> Openness | None:
        is_plain = type(base) is LiveClass and "__getattr__" not in base.table["members"]
        return Openness.CLOSED if is_plain and base.name in MACHINERY else None

    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        # `set_output` may have made it give a DataFrame.
        return UNKNOWN if type(callee) is LiveFunction and "transform" in callee.name else None

    def has_other_state(self, model: Model) -> bool:
        return model.has_text("transform_output", "transform_output")

    def may_add(self, model: Model, value: Instance | ClassObject, name: str) -> bool:
        if not value.cls.package and ADDED_TO_SUBCLASSES.fullmatch(name):
            return True
        return name.endswith("_") and _may_be_fitted(model, value, name)


def _may_be_fitted(model: Model, value: Instance | ClassObject, name: str) -> bool:
    survey, order = model.survey("sklearn"), model.mro(value.cls)
    if not value.exact or not value.cls.package or any(c.name.startswith("Meta") for c in order):
        return name in survey.outside_stores or name in survey.members
    # A helper that assigns it is a general one, or stands beside one of the estimator's classes.
    near = {"utils", *(_section(each.qualified) for each in order if each.package == "sklearn")}
    return any(_section(module) in near for module, _ in survey.outside_stores.get(name, ()))


def _section(dotted: str) -> str:
    """`svm`, for all that is below `sklearn.svm`."""
    return [*dotted.split("."), ""][1]


LIBRARY = Sklearn()
