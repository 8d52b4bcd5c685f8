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
- Other calls suit the override, and this one is conditional, stands in a special method, or is made
  on a value that is only declared to be of the base class.
- The method that makes the call also makes an instance of this class, and calls it as it should.
- It is an empty method of a test's class, and the test does not call the method that needs it.
- The call stands in a library's public method that the project never calls, and the override is a
  test's, or the project calls it in its own way.
- The override only raises.
- A decorator may have changed the signature.

## What to do

Give the override the parameters of the method that it overrides.
"""

from collections.abc import Iterator
from inspect import Parameter

from refute.rules import Rule
from refute.semantic import (
    HELD,
    Attribute,
    Call,
    Class,
    ClassDefinition,
    Function,
    FunctionDefinition,
    Instance,
    LiveClass,
    Model,
    Refusal,
    Refuted,
    Type,
    Varies,
    is_placeholder,
)

RULE = Rule("OVERRIDE", raises="TypeError")
STARS = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
Shape = list[tuple[str, int, bool]]
"""Each parameter after the first: its name, its kind, and whether it has no default."""


@RULE.checks(FunctionDefinition)
def check(method: FunctionDefinition, model: Model) -> Iterator[Refuted]:
    name, owner = method.name, method.parent
    if not isinstance(owner, ClassDefinition) or name[:2] == "__" or not owner.bases:
        return
    base = model.holder_after(owner.cls, name)
    if base is None or not _is_narrower(_own_shape(method), _shape_in(base, name, model)):
        return
    own = model.plain_attribute(Instance(owner.cls), name)
    if len(own) != 1 or type(own[0]) is not Function or own[0].scope is not method.scope:
        return
    inherited = model.plain_attribute(Instance(base), name)
    answers = {call: model.accepts(own, call.arguments) for call in _calls(name, owner, model)}
    taken = [call for call, answer in answers.items() if not isinstance(answer, Refusal)]
    for call, refusal in answers.items():
        if not isinstance(refusal, Refusal) or not _is_through_base(call, owner, inherited, model):
            continue
        suiting = [each for each in taken if _may_reach(each, owner, model)]
        is_sure = not suiting or (_is_inevitable(call) and not _uses_as_helper(call, suiting))
        if is_sure and _may_reach(call, owner, model) and _may_run(method, call, suiting):
            caller = call.model.here.qualified
            yield Refuted(
                method.where,
                f"`{refusal.callee}` {refusal.problem} when `{caller}` calls it",
                (f"It overrides `{model.label(inherited[0])}`, which takes that call.",),
                varies=Varies.ANYHOW if base.package else Varies.NEVER,
                signature=refusal.signature,
            )
            return


def _own_shape(function: FunctionDefinition) -> Shape:
    return [(each.name, each.kind, each.default is None) for each in function.parameters[1:]]


def _shape_in(base: Class, name: str, model: Model) -> Shape | None:
    if isinstance(base, LiveClass):
        entry = base.table["members"][name]
        parameters = entry["parameters"] or [] if "code" in entry else None
        return None if parameters is None else [(n, k, d is None) for n, k, d in parameters[1:]]
    source = model.definition(base)
    original = source.child(name) if source else None
    return _own_shape(original) if isinstance(original, FunctionDefinition) else None


def _is_narrower(own: Shape, inherited: Shape | None) -> bool:
    """Whether some call could suit the inherited parameters alone. Most overrides stop here."""
    if inherited is None:
        return False
    needed = {name for name, _, is_required in inherited if is_required}
    if any(
        is_required and name not in needed and kind not in STARS for name, kind, is_required in own
    ):
        return True
    kinds, names = {kind for _, kind, _ in own}, {name for name, _, _ in own}
    is_lost = any(
        kind not in kinds if kind in STARS else name not in names for name, kind, _ in inherited
    )
    return is_lost and not kinds.issuperset(STARS)


def _calls(name: str, owner: ClassDefinition, model: Model) -> list[Call]:
    """The project's, and those in the methods that it inherits from a library."""
    bases = [model.definition(cls) for cls in model.mro(owner.cls) if cls.package]
    inside = [
        c for base in bases if isinstance(base, ClassDefinition) for c in base.calls_named(name)
    ]
    # A name such as `get` is called all over, so the first look keeps to files that name a base.
    beside = None if model.is_sceptical else [e.name for e in model.own_classes(owner.cls)[1:]]
    own = model.calls_named(name, beside) if beside != [] else []
    return [*own, *filter(_is_on_self, inside)]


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


def _may_run(method: FunctionDefinition, call: Call, suiting: list[Call]) -> bool:
    """Where the override serves another purpose, some code must be seen to call its caller."""
    model, caller = method.model, call.model.here.name
    if not method.results and not method.yields:
        return False  # it only raises, so it is not meant to be called
    if model.in_test and _is_on_self(call) and is_placeholder(method):
        return any(each.name == caller for scope in model.module.walk() for each in scope.calls)
    is_put_to_use = model.in_test or any(not each.model.in_library for each in suiting)
    is_offered = call.model.in_library and caller[0] != "_"
    return not (is_put_to_use and is_offered) or bool(model.calls_named(caller))


def _uses_as_helper(call: Call, suiting: list[Call]) -> bool:
    """Whether the same method calls the override, in its own way, on another object."""
    beside = [each for each in suiting if each.model.here == call.model.here]
    return any(type(v) is Instance and v.exact for each in beside for v in _receivers(each))


def _is_inevitable(call: Call) -> bool:
    """Nothing shows that a special method such as `__copy__` is ever used for this class."""
    caller = call.model.here.name
    is_optional = caller[:2] == "__" == caller[-2:] and caller not in ("__init__", "__call__")
    return _is_on_self(call) and call.is_always_reached and not is_optional
