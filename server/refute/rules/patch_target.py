"""PATCH: no such target to patch

A test patches a name that does not exist, so the patch raises `AttributeError` or `ImportError`
before the test has checked anything.

## Example

```python
from unittest.mock import patch

with patch("shutil.copy_tree"):
    pass
```

refute checks `patch`, `patch.object`, `patch.multiple` and `patch.dict`, the same on `mocker`,
`mocker.spy`, and `monkeypatch.setattr` and `delattr`. A module has only what it binds when it is
imported: not what it imports inside a function, under `TYPE_CHECKING`, or only as a script.

## When it stays quiet

- The patch may create the name, by `create=True` or `raising=False`, or is of a built-in.
- Another patch, in the same test or in a fixture or `setUp`, replaces the name's owner.
- A test puts a stand-in for the module into `sys.modules`.
- The target is computed or not installed, or may have the name for a reason that ATTR lists.

## What to do

Patch the name where the code under test looks it up. If that code imports it inside a function,
patch it in the module that defines it. If the name is gone, the test is out of date.
"""

import builtins
from collections.abc import Iterator
from dataclasses import replace

from refute.edits import paths
from refute.libraries._patches import CALLEES, Patch, patch_of
from refute.libraries._pytest_fixtures import providers
from refute.libraries._pytest_tests import conftests, fixture_decorator
from refute.rules import Rule
from refute.semantic import (
    HELD,
    Attribute,
    BrokenPath,
    Call,
    Constant,
    Definition,
    FunctionDefinition,
    Import,
    Model,
    Module,
    Refuted,
    Unknown,
    Varies,
    Verdict,
    Where,
    reason,
)

RULE = Rule("PATCH", raises="AttributeError")
RULE.fixes(paths.offers)
CREATED = reason("patch-creates", "the patch may create the name")
PATCHED_OWNER = reason("patched-owner", "another patch replaces its owner")
INSIDE_FUNCTION = "`{}` imports it only inside `{}`. Patch it in the module that it comes from."


@RULE.checks(Call)
def check(call: Call, model: Model) -> Iterator[Verdict]:
    if call.callee_names.isdisjoint(CALLEES) or not (patch := patch_of(call)):
        return
    for verdict in _verdicts(patch, model):
        is_doubted = isinstance(verdict, Refuted) and model.is_sceptical
        yield PATCHED_OWNER if is_doubted and _rests_on_another(patch, model) else verdict


def _verdicts(patch: Patch, model: Model) -> Iterator[Verdict]:
    if patch.path is not None and (problem := _malformed(patch, patch.path)):
        yield Refuted(patch.target.where, problem, raises=("TypeError",), varies=Varies.NEVER)
        return
    if patch.path is not None:
        found = model.follow(patch.path)
        if isinstance(found, BrokenPath) and (
            patch.names_owner or "." in patch.path[found.start :]
        ):
            yield found.refuted(patch.target)
        elif isinstance(found, BrokenPath):
            refuted = found.refuted(patch.target)
            yield CREATED if patch.may_create else _lack(patch, found.name, refuted, model)
        elif isinstance(found, Unknown) or not patch.names_owner:
            yield found if isinstance(found, Unknown) else HELD
        if not isinstance(found, tuple) or not patch.names_owner:
            return
    for name in patch.names:
        verdict = CREATED if patch.may_create else model.named_member(patch.owners(model), name)
        if isinstance(verdict, Refuted):
            yield _lack(patch, name, replace(verdict, where=_place(patch, name)), model)
        else:
            yield verdict


def _malformed(patch: Patch, path: str) -> str:
    if patch.form == "object" and isinstance(patch.target, Constant):
        return "`patch.object` takes the object itself, and not its name"
    is_bare = patch.form == "patch" and path.isidentifier()
    return f"the target `{path}` does not say which module it is in" * is_bare


def _place(patch: Patch, name: str) -> Where:
    return patch.attribute.piece(name) if patch.attribute else patch.call.keyword(name)


def _lack(patch: Patch, name: str, refuted: Refuted, model: Model) -> Verdict:
    module = next((each for each in refuted.about if type(each) is Module), None)
    is_builtin = hasattr(builtins, name) and name[0] != "_"
    if module and is_builtin and patch.library != "monkeypatch":
        return HELD
    source = model.definition(module) if module and module.file else None
    for inner in list(source.walk())[1:] if source else ():
        if source and name in inner.bindings and any(_binds(s, name) for s in inner.sites(Import)):
            note = INSIDE_FUNCTION.format(source.name, inner.name)
            return replace(refuted, evidence=(*refuted.evidence, note))
    return refuted


def _binds(statement: Import, name: str) -> bool:
    return name in statement.names or statement.module.partition(".")[0] == name


def _rests_on_another(patch: Patch, model: Model) -> bool:
    if patch.path is not None:
        steps = set(patch.path.split(".")[1 : None if patch.names_owner else -1])
    else:
        parts = patch.target.origin.walk()
        steps = {each.name for each in parts if isinstance(each, Attribute)}
    own_test = _test_of(patch, model.here)
    for module in dict.fromkeys([model.module, *conftests(model)]):
        for other, test in model.remembered(_patches, module, []):
            may_apply = (test is None or own_test in (None, test)) and steps & set(other.names)
            if may_apply and not _is_in_unused_fixture(other, own_test, model):
                return True
    return False


def _is_in_unused_fixture(patch: Patch, test: Definition | None, model: Model) -> bool:
    holder = patch.call.model.here
    decorator = fixture_decorator(holder) if isinstance(holder, FunctionDefinition) else None
    if not decorator or not isinstance(test, FunctionDefinition) or model.is_quoted(holder.name):
        return False
    if isinstance(decorator, Call) and decorator.keywords.keys() - {"scope"}:
        return False
    fixtures = [each for provided in providers(test, model) for each in provided.fixtures.values()]
    askers = filter(None, [test, *fixtures])
    return all(each.name != holder.name for asker in askers for each in asker.parameters)


def _patches(module: Definition) -> list[tuple[Patch, Definition | None]]:
    found = [(patch_of(call), holder) for holder in module.walk() for call in holder.calls]
    return [(patch, _test_of(patch, holder)) for patch, holder in found if patch]


def _test_of(patch: Patch, holder: Definition | None) -> Definition | None:
    """The one test that a patch is for; None if it may be in force in any."""
    for child in holder.children if holder else ():
        if child.name.startswith("test") and patch.call.ref in (d.ref for d in child.decorators):
            return child
    while holder and holder.parent and not holder.name.startswith("test"):
        holder = holder.parent
    return holder if holder and holder.parent else None
