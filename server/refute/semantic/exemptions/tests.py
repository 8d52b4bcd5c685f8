"""What a test's mocks do to the names that the test itself reads."""

from __future__ import annotations

from refute.semantic import mentions
from refute.semantic.answers import Unknown, reason
from refute.semantic.inference import hierarchy, namespaces, outside_stores, overrides
from refute.semantic.inference.classes import Class
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Function, Instance, LiveFunction, Value

CREATED = reason("created-by-patch", "a patch that may create the name puts a mock in its place")
MAY_BE_MOCK = reason(
    "may-be-mock", "an annotation or a patch leaves room for a mock, which has the name"
)
STAND_IN = reason("stand-in", "the test may pass an object of its own class, which has the name")
OF_INSTANCES = ("method_calls", "await_count")


def by_mock(at: Frame, value: Value, name: str) -> Unknown | None:
    if outside_stores.is_patched(at, name, is_created=True):
        return CREATED
    owner = value.receiver if isinstance(value, Function | LiveFunction) else value
    if type(owner) is not Instance:
        return None
    if not owner.basis and not at.notes(at.file).patched:
        return None
    if at.file.is_test and _may_stand_in(at, value, name):
        return STAND_IN
    if not at.file.is_test and at.notes(at.file).imports.isdisjoint(("unittest", "mock")):
        return None
    mock = hierarchy.mro(at, at.env.live_class("unittest.mock", "AsyncMock"))
    return MAY_BE_MOCK if name in OF_INSTANCES or namespaces.holder_of(at, mock, name) else None


def replaces_module(at: Frame, cls: Class) -> bool:
    """Whether the file puts something in `sys.modules` for the class's module, or its package."""
    if cls.package == "builtins" or at.file not in mentions.matches(at, "modules", r"sys\.modules"):
        return False
    steps = cls.qualified.split(".")[:-1]
    names = "|".join(r"\.".join(steps[: end + 1]) for end in range(len(steps)))
    as_key = rf"""(?:modules[\[,]\s*["'](?:{names})["']|["'](?:{names})["']\s*:)"""
    return at.file in mentions.matches(at, "modules", as_key)


def _may_stand_in(at: Frame, value: Value, name: str) -> bool:
    """What the project passes to a constructor leaves out what its tests pass."""
    if type(value) is not Instance or not value.basis or not value.basis.is_passed:
        return False
    files = [each.scope.file for each in overrides.classes_having(at, name)]
    return any(file.is_test and outside_stores.may_meet(at, file) for file in files)
