"""What a row holds in a column, by the name that Django or SQLAlchemy gives the column's type."""

from refute.semantic import UNKNOWN, Instance, Model, Type

TEXT = ("builtins", "str")
HELD = dict.fromkeys(("Char", "String", "Text", "Slug", "Email", "URL", "Unicode"), TEXT)
HELD |= {"DateTime": ("datetime", "datetime"), "Date": ("datetime", "date")}
HELD |= dict.fromkeys(("Integer", "BigInteger", "PositiveInteger"), ("builtins", "int"))
HELD |= {"Decimal": ("decimal", "Decimal"), "Boolean": ("builtins", "bool")}


def held_by(model: Model, kind: str) -> Type:
    if kind not in HELD:
        return UNKNOWN
    # Until a new row is read back, it holds what it was given: often a text.
    paths = dict.fromkeys([HELD[kind], TEXT] if model.is_sceptical else [HELD[kind]])
    return tuple(Instance(model.library_class(*path), False) for path in paths)
