"""A route's parameter that has no annotation gets what its `Depends` gives."""

from refute.semantic import (
    Arguments,
    Call,
    Function,
    FunctionDefinition,
    Instance,
    Library,
    Model,
    Type,
    only,
)

MARKERS = ("fastapi.Depends", "fastapi.Security")


class Fastapi(Library):
    def parameter(self, model: Model, function: FunctionDefinition, name: str) -> Type | None:
        if "fastapi" not in model.imports:
            return None
        marker = next(each.default for each in function.parameters if each.name == name)
        if not isinstance(marker, Call) or marker.callee.dotted not in MARKERS:
            return None
        given = marker.argument(0, "dependency")
        provider = only(given.values) if given else None
        source = model.definition(provider) if type(provider) is Function else None
        if provider is None or not isinstance(source, FunctionDefinition):
            return None
        result = model.result(provider, Arguments(spreads=True, unpacks=True))
        if not source.yields and not source.is_async:
            return result
        made = only(result)  # a generator or a coroutine
        held = made.args if type(made) is Instance else ()
        return held[0 if source.yields else -1] if held else None


LIBRARY = Fastapi()
