"""The calls that put a mock or a stand-in in the place of something real.

They are known by their imports, so that no library has to be installed.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from refute.libraries._texts import text_of
from refute.semantic import (
    UNKNOWN,
    Argument,
    Attribute,
    Call,
    ClassDefinition,
    Entered,
    Expression,
    FunctionDefinition,
    Model,
    Type,
    join,
)

CALLEES = frozenset({"patch", "object", "multiple", "dict", "setattr", "delattr", "spy"})
MOCK_MODULE = re.compile(r"^(?:unittest\.mock|mock\.mock)\b")
# By the name of a fixture, or of its class.
PATCHERS = dict.fromkeys(("monkeypatch", "MonkeyPatch"), "monkeypatch")
PATCHERS |= dict.fromkeys(("mocker", "MockerFixture", "MockFixture"), "mocker")
PATCHERS |= {f"{scope}_mocker": "mocker" for scope in ("class", "module", "package", "session")}
OPTIONS = ("new", "spec", "create", "spec_set", "autospec", "new_callable")


def api_name(expression: Expression) -> str:
    """Such as `mock.patch.object`, `mocker.Mock`, `monkeypatch.setattr` or `pytest.mark.skip`."""
    written = expression if isinstance(expression, Attribute) else expression.origin
    if isinstance(written, Attribute):
        owner = api_name(written.receiver)
        return owner and MOCK_MODULE.sub("mock", f"{owner}.{written.name}")
    if isinstance(written, Argument):
        function = written.model.here
        assert isinstance(function, FunctionDefinition)
        parameter = function.parameters[written.position]
        return PATCHERS.get(
            parameter.annotation.name if parameter.annotation else parameter.name, ""
        )
    made = written.manager if isinstance(written, Entered) else written
    if isinstance(made, Call):
        is_patcher = made.name in ("MonkeyPatch", "context") and api_name(made.callee).lower()
        return "monkeypatch" if is_patcher and "monkeypatch" in is_patcher else ""
    return MOCK_MODULE.sub("mock", written.dotted)


@dataclass
class Patch:
    call: Call
    library: str
    """`mock`, `mocker` or `monkeypatch`."""
    form: str
    """The callee's last name."""
    target: Expression
    attribute: Expression | None
    """Where the name is given apart from its owner."""

    @cached_property
    def path(self) -> str | None:
        """The target, if it is a string."""
        return text_of(self.target)

    @cached_property
    def names(self) -> list[str]:
        """The attributes that it replaces."""
        if self.form == "multiple":
            return [name for name in self.call.keywords if name not in OPTIONS[1:]]
        name = text_of(self.attribute) if self.attribute else (self.path or "").rpartition(".")[2]
        return [name] if name and self.form != "dict" else []

    @property
    def names_owner(self) -> bool:
        """Whether the target is the owner of what is replaced, and not the path of that itself."""
        return bool(self.attribute) or self.form in ("multiple", "dict")

    def option(self, name: str) -> Expression | None:
        if self.library == "monkeypatch":
            place = 1 + bool(self.attribute)
            is_set = name == "new" and self.form == "setattr"
            return (
                self.call.argument(place, "value" if self.attribute else "name") if is_set else None
            )
        start = {"patch": 1, "object": 2, "multiple": 0}.get(self.form)
        is_placed = start is not None and name in OPTIONS and (start or name != "new")
        return self.call.argument(OPTIONS.index(name) + (start or 0) if is_placed else -1, name)

    @property
    def may_create(self) -> bool:
        if self.library == "monkeypatch":
            raising = self.call.argument(3 if self.form == "setattr" else 2, "raising")
            return raising is not None and raising.literal is not True
        return bool((create := self.option("create")) and create.may_be_true)

    @property
    def makes_mock(self) -> bool:
        """Whether it hands a new mock to the test."""
        new = self.option("new")
        is_default = new is None or api_name(new) == "mock.DEFAULT"
        return self.form in ("patch", "object") and is_default

    def owners(self, model: Model) -> Type:
        if self.path is None:
            is_computed_path = not self.attribute and self.target.is_builtin
            return self.target.receivers if self.names_owner and not is_computed_path else UNKNOWN
        found = model.follow(self.path if self.names_owner else self.path.rpartition(".")[0])
        return found if isinstance(found, tuple) else UNKNOWN

    def replaced(self, model: Model) -> Type:
        """The real thing, as it is without any patch."""
        if len(self.names) != 1:
            return UNKNOWN
        return join([model.original_attribute(each, self.names[0]) for each in self.owners(model)])


def patch_of(expression: Expression) -> Patch | None:
    call = expression
    if not isinstance(call, Call) or call.callee_names.isdisjoint(CALLEES):
        return None
    library, _, function = api_name(call.callee).partition(".")
    if library == "monkeypatch" and function in ("setattr", "delattr"):
        is_path = call.argument(2, "value") is None if function == "setattr" else False
        attribute = None if is_path else call.argument(1, "name")
    elif library in ("mock", "mocker") and function.partition(".")[0] in ("patch", "spy"):
        has_name = function in ("patch.object", "spy")
        attribute = (
            call.argument(1, "name" if function == "spy" else "attribute") if has_name else None
        )
    else:
        return None
    target = call.argument(0, "target")
    return Patch(call, library, function.rpartition(".")[2], target, attribute) if target else None


def passed_by_decorators(function: FunctionDefinition) -> list[Patch]:
    """The patches whose mocks are its first arguments, in that order."""
    decorators = function.decorators[::-1]
    if function.name.startswith("test") and isinstance(cls := function.parent, ClassDefinition):
        decorators += cls.decorators[::-1]
    patches = filter(None, (patch_of(decorator.origin) for decorator in decorators))
    return [patch for patch in patches if patch.makes_mock]
