"""attrs writes constructors as `dataclass` does, with some differences."""

from refute.libraries.dataclasses import Records
from refute.semantic import RecordStyle

MODERN = RecordStyle(has_slots=True, has_bare_fields=True)
LIBRARY = Records(
    {
        **{f"attr._next_gen.{name}": MODERN for name in ("define", "mutable", "frozen")},
        "attr._make.attrs": RecordStyle(has_bare_fields=True, skips_annotations=True),
    },
    ("attr._make.evolve", "attr._funcs.evolve"),
)
