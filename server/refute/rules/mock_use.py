"""MOCK: a mock or a stand-in does not fit what it replaces

A test asks a mock for what it cannot have, sets up a method that the real thing lacks, or puts in a
stand-in that cannot take the arguments of the real calls. The test then fails with
`AttributeError` or `TypeError`, or passes without having tested anything.

## Example

```python
from unittest.mock import Mock

send = Mock()
send.assert_called_twice()
```

refute finds:

- an assertion that `unittest.mock` does not have, or one without its `assert_`, as `called_once`;
- a name that a mock's `spec`, `spec_set` or `autospec` lacks. A class as a spec does not have what
  only its `__init__` assigns;
- a method that is set up on a patched class, module or object, and that the real one lacks;
- a function that is patched in, or made a `side_effect`, and refuses every call that the test can
  reach. The finding is on its `def` or `lambda`, and names one such call;
- a test with fewer parameters than its `@patch` decorators pass.

## When it stays quiet

- It is not known which mock it is, or what that stands for.
- The tests assign the name to the mock, or the code under test may.
- The real thing may have the name, for a reason that ATTR lists.
- One of the calls that the test can reach fits the stand-in, or the stand-in only raises.
- Each of those calls stands behind an `if`, and the test does not assert that one is made.

## What to do

Use the real name: a mock that was set up for a made-up method hides that the code calls another
one, or one that does not exist. Give a stand-in the real parameters, or `*args, **kwargs`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from inspect import Parameter as Kinds

from refute.finding import Suggestion
from refute.libraries._mocks import Mock, is_given, is_replaced, may_have_mocks, mock_of
from refute.libraries._patches import CALLEES, Patch, passed_by_decorators, patch_of
from refute.libraries._pytest_tests import PLAIN_DECORATORS, applied
from refute.rules import Rule, _stand_ins
from refute.semantic import (
    ANY,
    HELD,
    Absent,
    Attribute,
    AttributeStore,
    Call,
    ClassObject,
    Display,
    FunctionDefinition,
    Instance,
    Model,
    Module,
    Refuted,
    Type,
    Varies,
    Verdict,
    reason,
)

RULE = Rule("MOCK", raises="AttributeError")
GIVEN = reason("given-to-mock", "the project may give the mock that name, or replace the mock")
CALL_CHECKS = ["called", "called_once", "called_with", "called_once_with", "not_called"]
CALL_CHECKS += ["any_call", "has_calls"]
ON_CALLS = [f"assert_{name}" for name in CALL_CHECKS]
ON_AWAITS = [name.replace("call", "await") for name in ON_CALLS]
SETTINGS = ("return_value", "side_effect")
OWN_NAMES = {*ON_CALLS, *ON_AWAITS, *SETTINGS, "called", "call_count", "call_args", "mock_calls"}
OWN_NAMES |= {"call_args_list", "method_calls", "await_count", "await_args", "await_args_list"}
OWN_NAMES |= {"attach_mock", "configure_mock", "mock_add_spec", "reset_mock", "mock"}
LIKE_AN_ASSERTION = ("assert", "assret", "asert", "aseert", "assrt")
CONFIGURING = ("setattr", "configure_mock", "attach_mock", "mock_add_spec", "object", "type")
WITHOUT_ASSERT = "Without `assert_` it checks nothing, and since Python 3.12 it raises."


@RULE.checks(Attribute)
def read(attribute: Attribute, model: Model) -> Iterator[Verdict]:
    name = attribute.name
    if (name in OWN_NAMES and name not in ON_AWAITS) or not (
        mock := _mock_before(attribute, model)
    ):
        return
    verdict = _of_assertion(attribute, mock, model) or _of_member(attribute, mock, model)
    if isinstance(verdict, Refuted) and _may_be_given(attribute, mock, model):
        yield GIVEN
    elif verdict:
        yield verdict


@RULE.checks(AttributeStore)
def stored(store: AttributeStore, model: Model) -> Iterator[Verdict]:
    if store.name in OWN_NAMES or not (mock := _mock_before(store, model)):
        return
    verdict = None
    if mock.option("spec_set"):
        verdict = _in_spec(store, mock, model)
    elif not mock.spec_given and (given := mock_of(store.value)) and not given.path:
        is_method = any(map(given.option, SETTINGS)) or given.made.name == "AsyncMock"
        verdict = _in_real(store, mock.stands_for(model), model) if is_method else None
    if isinstance(verdict, Refuted):
        yield GIVEN if is_replaced(mock, model) else verdict


@RULE.checks(FunctionDefinition)
def defined(function: FunctionDefinition, model: Model) -> Iterator[Verdict]:
    if not may_have_mocks(model):
        return
    if not function.decorators and not function.name.startswith("test"):
        yield from _stand_ins.of_definition(function, model)
    patches, parameters = passed_by_decorators(function), function.parameters[function.is_method :]
    places = sum(each.kind <= Kinds.POSITIONAL_OR_KEYWORD for each in parameters)
    if len(patches) > places and all(each.kind != Kinds.VAR_POSITIONAL for each in parameters):
        others = [applied(each)[0] for each in function.decorators if not patch_of(each.origin)]
        if all(name.startswith(PLAIN_DECORATORS) for name in others):
            detail = (
                f"`{function.name}` has no parameter for the mock of `{_named(patches[places])}`"
            )
            yield Refuted(function.where, detail, raises=("TypeError",))


@RULE.checks(Call, named=CALLEES)
def patched(call: Call, model: Model) -> Iterator[Verdict]:
    if patch := patch_of(call):
        yield from _stand_ins.of_patch(patch, model)


def _named(patch: Patch) -> str:
    return patch.path or "".join(patch.names) or "a patch"


def _mock_before(attribute: Attribute, model: Model) -> Mock | None:
    if attribute.name[:2] == "__" or attribute.name.startswith(("_mock_", "_spec_")):
        return None
    if not may_have_mocks(model):
        return None
    if model.is_sceptical:
        return mock_of(attribute.receiver)
    values = attribute.receiver.values
    packages = {each.cls.package for each in values if type(each) is Instance}
    may_be_mock = ANY in values or not packages.isdisjoint(("unittest", "mock"))
    return mock_of(attribute.receiver) if may_be_mock else None


def _of_assertion(attribute: Attribute, mock: Mock, model: Model) -> Verdict | None:
    name = attribute.name
    if name in ON_AWAITS:
        is_plain = not mock.path and mock.made.name in ("Mock", "MagicMock") and not mock.spec_given
        detail = f"a `{mock.made.name}` has no `{name}`; only an `AsyncMock` records awaits"
        return Refuted(attribute.where, detail, varies=Varies.NEVER) if is_plain else HELD
    is_bare = name in CALL_CHECKS and attribute.is_called
    if not is_bare and not name.startswith(LIKE_AN_ASSERTION):
        return None
    if mock.option("unsafe") or (mock.spec_given and not mock.path):
        return None
    if model.has_text(name, rf"def {name}\("):
        return GIVEN
    real = [f"assert_{name}"] if is_bare else ON_CALLS + ON_AWAITS
    return Refuted(
        attribute.where,
        f"a mock has no assertion `{name}`",
        (WITHOUT_ASSERT,) * is_bare,
        lambda: map(Suggestion, real) if is_bare else model.similar(name, real),
        varies=Varies.NEVER,
    )


def _of_member(attribute: Attribute, mock: Mock, model: Model) -> Verdict | None:
    if mock.spec_given:
        return _in_spec(attribute, mock, model)
    if mock.path in ((), ("return_value",)) and _is_set_up(attribute, model):
        return _in_real(attribute, mock.stands_for(model), model)
    return None


def _in_spec(attribute: Attribute, mock: Mock, model: Model) -> Verdict | None:
    name, listed = attribute.name, mock.spec_given and mock.spec_given.origin
    if isinstance(listed, Display) and listed.kind in ("list", "tuple") and not mock.path:
        names = [item.text for item in listed.items]
        if name in names or None in names or (mock.spec_given or listed).may_have_changed:
            return HELD
        detail = f"the mock's spec does not list `{name}`"
        return Refuted(attribute.where, detail, (), lambda: model.similar(name, map(str, names)))
    spec = mock.spec(model)
    if not _are_plain(spec):
        return None
    # A newer Python adds a class's annotated fields to its spec.
    classes = [each.cls for each in spec if type(each) is ClassObject]
    if any(name in own.fields for cls in classes for own in model.own_classes(cls)):
        return HELD
    found = model.named_member(spec, name)
    if isinstance(found, Refuted):
        detail = f"the mock's spec, `{model.label(spec[0])}`, has no attribute `{name}`"
        return replace(found, where=attribute.where, detail=detail)
    return found


def _in_real(attribute: Attribute, real: Type, model: Model) -> Verdict | None:
    found = model.member(real, attribute.name, True) if _are_plain(real) else None
    if not isinstance(found, Absent):
        return found
    if model.has_text(attribute.name, rf"""attr\([^()]*["']{attribute.name}["']"""):
        return GIVEN
    detail = f"the mock stands for `{found.owners[0]}`, which has no `{attribute.name}`"
    return found.refuted(
        attribute.where, detail, ("Only the mock has it, so real code fails on it.",)
    )


def _are_plain(values: Type) -> bool:
    return bool(values) and all(isinstance(v, ClassObject | Instance | Module) for v in values)


def _is_set_up(attribute: Attribute, model: Model) -> bool:
    """Whether the test treats it as a method that is going to be called."""
    uses = [each for each in model.here.expressions if type(each) is Attribute]
    names = {use.name for use in uses if use.receiver.ref == attribute.ref}
    return any(n in SETTINGS or (n.startswith("assert_") and "_not_" not in n) for n in names)


def _may_be_given(attribute: Attribute, mock: Mock, model: Model) -> bool:
    name, made = attribute.name, mock.made
    if is_replaced(mock, model) or made.unpacks or name in made.keywords:
        return True
    if not mock.spec_given and name not in ON_AWAITS and _is_set_up(attribute, model):
        return False
    calls = [call for holder in {model.here, made.model.here} for call in holder.calls]
    for call in (each for each in calls if each.name in CONFIGURING):
        texts = [each.text for each in call.positional[1:2]]
        if (
            call.name in ("mock_add_spec", "type")
            or call.unpacks
            or name in (*call.keywords, *texts)
        ):
            return True
        if texts == [None]:
            return True
    if is_given(mock, name, model):
        return True
    # The code under test may assign it, but not before the test has set the mock up.
    assigned = (
        rf"""(?<!self)\.{re.escape(name)}\s*=(?!=)|setattr\([^()]*["']{re.escape(name)}["']"""
    )
    return not _is_set_up(attribute, model) and model.has_text(name, assigned)
