"""OVERRIDE: the override cannot take its callers' arguments

The method overrides one that is called with arguments which it does not accept, so that call raises
`TypeError` for an instance of this class.

## Example

```python
class Exporter:
    def run(self, rows):
        return self.render(rows, header=True)

    def render(self, rows, header=False): ...


class Csv(Exporter):
    def render(self, rows): ...
```

## When it stays quiet

- The signatures differ, but no call that is seen needs the difference.
- The class also overrides the method that makes the call.
- The call is conditional, or is made on a value that is only declared to be of the base class, and
  other calls suit the override.
- A decorator may have changed the signature.

## What to do

Give the override the parameters of the method that it overrides.
"""

from collections.abc import Iterator

from refute.rules import Rule
from refute.semantic import (
    HELD,
    Attribute,
    Call,
    ClassDefinition,
    Function,
    FunctionDefinition,
    Instance,
    Model,
    Refusal,
    Refuted,
    Type,
    Varies,
)

RULE = Rule("OVERRIDE", raises="TypeError")


@RULE.checks(FunctionDefinition)
def check(method: FunctionDefinition, model: Model) -> Iterator[Refuted]:
    name, owner = method.name, method.parent
    if not isinstance(owner, ClassDefinition) or name[:2] == "__" or not owner.bases:
        return
    base = model.holder_after(owner.cls, name)
    source = model.definition(base) if base else None
    original = source.child(name) if source else None
    if not isinstance(original, FunctionDefinition) or _shape(original) == _shape(method):
        return
    instance = Instance(owner.cls)
    own = model.plain_attribute(instance, name)
    if len(own) != 1 or type(own[0]) is not Function or own[0].scope is not method.scope:
        return
    assert base
    inherited = model.plain_attribute(Instance(base), name)
    calls = [call for call in _calls(name, owner, model) if _may_reach(call, owner, model)]
    for call in calls:
        refusal = model.accepts(own, call.arguments)
        if not isinstance(refusal, Refusal) or not _is_through_base(call, owner, inherited, model):
            continue
        if _is_inevitable(call) or all(_is_refused(each, own, model) for each in calls):
            caller = call.model.here.qualified
            yield Refuted(
                method.where,
                f"`{refusal.callee}` {refusal.problem} when `{caller}` calls it",
                (f"It overrides `{model.label(inherited[0])}`, which takes that call.",),
                varies=Varies.ANYHOW if base.package else Varies.NEVER,
                signature=refusal.signature,
            )
            return


def _shape(function: FunctionDefinition) -> list[object]:
    return [(each.name, each.kind, each.default is None) for each in function.parameters[1:]]


def _calls(name: str, owner: ClassDefinition, model: Model) -> list[Call]:
    """The project's, and those in the methods that it inherits from a library."""
    bases = [model.definition(cls) for cls in model.mro(owner.cls) if cls.package]
    methods = [each for base in bases if base for each in base.children]
    inside = [call for each in methods for call in each.calls if call.name == name]
    return [*model.calls_named(name), *filter(_is_on_self, inside)]


def _receivers(call: Call) -> Type:
    return call.callee.receiver.receivers if isinstance(call.callee, Attribute) else ()


def _is_on_self(call: Call) -> bool:
    return any(type(each) is Instance and each.is_self for each in _receivers(call))


def _may_reach(call: Call, owner: ClassDefinition, model: Model) -> bool:
    """Whether its receiver may be an instance of the class, as an unknown one may."""
    known = [each for each in _receivers(call) if type(each) is Instance]
    if not known:
        return isinstance(call.callee, Attribute) and call.callee.receiver.name != "super"
    if _is_on_self(call) and isinstance(home := call.model.here.parent, ClassDefinition):
        holder = model.holder(owner.cls, call.model.here.name)
        if holder and holder.qualified != home.cls.qualified and holder is not home.cls.live:
            return False
    order = model.mro(owner.cls)
    classes = [(each.cls.live or each.cls, each.exact) for each in known]
    return any(
        model.inherits(cls, owner.cls.qualified) or (cls in order and not exact)
        for cls, exact in classes
    )


def _is_through_base(call: Call, owner: ClassDefinition, inherited: Type, model: Model) -> bool:
    """A call on the class itself is reported where it stands."""
    values = _receivers(call)
    is_base = bool(values) and all(
        type(each) is Instance and not model.inherits(each.cls, owner.cls.qualified)
        for each in values
    )
    return is_base and not call.is_guarded and model.accepts(inherited, call.arguments) is HELD


def _is_inevitable(call: Call) -> bool:
    return _is_on_self(call) and call.is_always_reached


def _is_refused(call: Call, own: Type, model: Model) -> bool:
    return isinstance(model.accepts(own, call.arguments), Refusal)
