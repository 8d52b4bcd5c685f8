"""Which mock an expression is, followed through variables, fixtures, decorators and `setUp`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from refute.libraries._patches import Patch, api_name, passed_by_decorators, patch_of
from refute.libraries._pytest_fixtures import fixture_for
from refute.libraries._pytest_tests import PLAIN_DECORATORS, applied
from refute.semantic import (
    ANY,
    NONE,
    UNKNOWN,
    Argument,
    Arguments,
    Attribute,
    AttributeStore,
    Call,
    ClassObject,
    Definition,
    Entered,
    Expression,
    Function,
    FunctionDefinition,
    Instance,
    Model,
    Reread,
    Type,
    Value,
    join,
    only,
)

CLASSES = ("Mock", "MagicMock", "AsyncMock", "NonCallableMock", "NonCallableMagicMock")
PACKAGES = frozenset({"unittest", "mock", "pytest", "pytest_mock"})
DEEPEST = 12


@dataclass(frozen=True)
class Mock:
    made: Call
    """The call that made it, or the mock that it is a part of."""
    path: tuple[str, ...] = ()
    """The attributes that lead from that mock to this one."""

    @property
    def key(self) -> object:
        return self.made.model.here, self.made.ref, self.path

    def option(self, name: str) -> Expression | None:
        """None also where it is plainly switched off."""
        patch, place = patch_of(self.made), 0 if name == "spec" else -1
        found = patch.option(name) if patch else self.made.argument(place, name)
        return found if found and found.may_be_true else None

    @property
    def spec_given(self) -> Expression | None:
        given = filter(None, map(self.option, ("spec", "spec_set", "autospec")))
        return next(given, None)

    def spec(self, model: Model) -> Type:
        """What it is limited to; nothing if it takes any name."""
        given, patch = self.spec_given, patch_of(self.made)
        if given is None or self.path not in ((), ("return_value",)):
            return ()
        real = patch.replaced(model) if patch and given.literal is True else given.receivers
        is_deep = patch is not None or self.made.name == "create_autospec"
        if self.path and not (is_deep and all(type(each) is ClassObject for each in real)):
            return ()
        return real

    def stands_for(self, model: Model) -> Type:
        """The real thing that a patch puts it in the place of."""
        patch, path = patch_of(self.made), self.path
        if patch is None and not path:
            patch, path = next(_installations(self), (None, ()))
        if patch is None or path not in ((), ("return_value",)):
            return ()
        real = patch.replaced(model)
        if not path:
            return real
        return join([_made_by_real(model, each) for each in real])


def _made_by_real(model: Model, maker: Value) -> Type:
    if type(maker) is ClassObject:
        return (Instance(maker.cls),)
    is_plain = type(maker) is Function and not maker.definition.is_async
    made = model.result(maker, Arguments(spreads=True, unpacks=True)) if is_plain else UNKNOWN
    # A mock often stands in for a library's object with the interface of another.
    return tuple(
        v if type(v) is Instance and not v.cls.package else ANY for v in made if v is not NONE
    )


def _installations(mock: Mock) -> Iterator[tuple[Patch, tuple[str, ...]]]:
    """Where a mock that was made apart becomes what a patch puts in, or what that returns."""
    here = mock.made.model.here
    for patch in filter(None, map(patch_of, here.calls)):
        for option, path in (("new", ()), ("return_value", ("return_value",))):
            given = patch.call.keywords.get(option) if path else patch.option(option)
            if given and _is(given, mock):
                yield patch, path
    for store in here.sites(AttributeStore):
        if store.name == "return_value" and _is(store.value, mock):
            owner = mock_of(store.receiver)
            if owner and not owner.path and (made := patch_of(owner.made)):
                yield made, ("return_value",)


def _is(expression: Expression, mock: Mock) -> bool:
    origin = expression.origin
    return origin.ref == mock.made.ref and origin.model.here == mock.made.model.here


def may_have_mocks(model: Model) -> bool:
    return model.in_test or not PACKAGES.isdisjoint(model.imports)


def mock_of(expression: Expression, depth: int = DEEPEST) -> Mock | None:
    written = expression.origin
    match written if depth else None:
        case Call() as call:
            return _made_by(call, depth - 1)
        case Entered() as entered:
            return _of_patch(patch_of(entered.manager.origin))
        case Argument() as argument:
            return _passed(argument, depth - 1)
        case Reread() as reread:
            return mock_of(reread.value, depth - 1)
        case Attribute() as attribute:
            owner = only(attribute.receiver.values)
            if isinstance(owner, Instance | ClassObject) and owner.is_self:
                return _kept(attribute, owner, depth - 1)
            return _child(mock_of(attribute.receiver, depth - 1), attribute.name)
    return None


def _of_patch(patch: Patch | None) -> Mock | None:
    if patch is None or not patch.makes_mock:
        return None
    maker = patch.option("new_callable")
    return Mock(patch.call) if maker is None or maker.name in CLASSES else None


def _made_by(call: Call, depth: int) -> Mock | None:
    callee = call.callee
    if not call.callee_names.isdisjoint((*CLASSES, "create_autospec")):
        return Mock(call) if api_name(callee).startswith(("mock.", "mocker.")) else None
    if patch := patch_of(call):
        return _of_patch(patch) if patch.library == "mocker" else None
    if isinstance(callee, Attribute) and callee.name in ("start", "enter_context", "enterContext"):
        patcher = (call.argument(0) or callee.receiver).origin
        patcher = patcher.value.origin if isinstance(patcher, Reread) else patcher
        if found := _of_patch(patch_of(patcher)):
            return found
    if type(function := only(callee.values)) is Function:
        return _given_by(call.model.definition(function), depth)
    return _child(mock_of(callee, depth), "return_value")


def _given_by(function: object, depth: int) -> Mock | None:
    if not isinstance(function, FunctionDefinition) or function.model.in_library:
        return None
    given = function.yields or function.results
    return mock_of(given[0], depth // 2) if len(given) == 1 else None


def _passed(argument: Argument, depth: int) -> Mock | None:
    function = argument.model.here
    assert isinstance(function, FunctionDefinition)
    patches, place = passed_by_decorators(function), argument.position - function.is_method
    if 0 <= place < len(patches):
        is_plain = all(
            patch_of(d.origin) or applied(d)[0].startswith(PLAIN_DECORATORS)
            for d in function.decorators
        )
        return _of_patch(patches[place]) if is_plain else None
    name = function.parameters[argument.position].name
    return _given_by(fixture_for(function, name, argument.model), depth) if place >= 0 else None


def _kept(attribute: Attribute, owner: Instance | ClassObject, depth: int) -> Mock | None:
    """An attribute of a test's own class, which just one statement assigns."""
    model = attribute.model
    stores = [
        store
        for cls in model.own_classes(owner.cls)
        for store in model.remembered(_stores, cls, {}).get(attribute.name, ())
        if not isinstance(store.receiver, Attribute)
    ]
    return mock_of(stores[0].value, depth) if len(stores) == 1 else None


def _child(parent: Mock | None, name: str) -> Mock | None:
    """None where the mock's maker puts something else there."""
    if parent is None:
        return None
    takers = (name, "side_effect", "wraps") if name == "return_value" else (name,)
    if not parent.path and any(parent.made.argument(-1, each) for each in takers):
        return None
    return replace(parent, path=(*parent.path, name))


def is_replaced(mock: Mock, model: Model) -> bool:
    """Whether a test assigns something else to an attribute on the way to it."""
    steps = {(mock.path[:n], name) for n, name in enumerate(mock.path)}
    steps |= {(path, "side_effect") for path, name in steps if name == "return_value"}
    return any(is_given(replace(mock, path=path), name, model) for path, name in steps)


def is_given(mock: Mock, name: str, model: Model) -> bool:
    """Whether the tests assign this attribute to the mock, or to what may be the mock."""
    for module in dict.fromkeys([model.module, mock.made.model.module]):
        for store in model.remembered(_stores, module, {}).get(name, ()):
            owner = mock_of(store.receiver)
            if owner.key == mock.key if owner else ANY in store.receiver.values:
                return True
    return False


def _stores(holder: Definition) -> dict[str, list[AttributeStore]]:
    found: dict[str, list[AttributeStore]] = {}
    for store in (each for inner in holder.walk() for each in inner.sites(AttributeStore)):
        found.setdefault(store.name, []).append(store)
    return found
