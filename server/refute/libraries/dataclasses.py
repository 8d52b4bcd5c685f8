"""`dataclass` writes a constructor from fields, and `replace` takes just those."""

from refute.finding import Kind
from refute.semantic import (
    HELD,
    UNKNOWN,
    Answer,
    Arguments,
    Instance,
    Library,
    LiveFunction,
    Model,
    RecordStyle,
    Refusal,
    SourceClass,
    Value,
    only,
)


class Records(Library):
    def __init__(self, makers: dict[str, RecordStyle], replacers: tuple[str, ...]) -> None:
        self.record_makers = makers
        self._replacers = replacers

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        if type(callee) is not LiveFunction or callee.qualified not in self._replacers:
            return None
        original = only(arguments.get(0) or UNKNOWN)
        if type(original) is not Instance or type(cls := original.cls) is not SourceClass:
            return None
        fields = [parameter[0] for parameter in model.record_fields(cls) or ()]
        if not fields or model.subclasses(cls):
            return None
        for name in arguments.keywords:
            if name not in fields:
                problem = f"has no field `{name}` that can be replaced"
                refusal = Refusal(Kind.KWARG, problem, name, accepted=fields, callee=cls.name)
                refusal.is_type_error = False  # for one with `init=False`, it may be a ValueError
                return refusal
        return HELD


LIBRARY = Records({"dataclasses.dataclass": RecordStyle()}, ("dataclasses.replace",))
