"""Each kind of hint is built, and its repro runs outside refute."""

import sys

from probe_support import assert_as_marked, probed, replay

STANDARD = """
from __future__ import annotations
import asyncio, dataclasses, datetime as dt, enum
from typing import AsyncIterator, Iterator, Literal, NamedTuple, Optional, TypedDict
from decimal import Decimal
TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import Unused
    from fractions import Fraction

class Level(enum.Enum):
    LOW = 1
    HIGH = 2

class Point(NamedTuple):
    x: int

class Row(TypedDict, total=False):
    size: int

@dataclasses.dataclass
class Node:
    below: Optional[Node] = None

class Window:
    def __init__(self, size: int) -> None:
        if size < 2:
            raise ValueError
        self.size = size

    @property
    def step(self) -> float:
        return 1 / (self.size - 2)  # expect: CRASH Window(2).step

    @staticmethod
    def inverse(n: int) -> float:
        return 1 / n  # expect: CRASH Window.inverse(0)

def level(a: Level) -> int:
    return {Level.LOW: 1}[a]  # expect: CRASH level(Level.HIGH)

def literal(a: Literal["x", "y"]) -> int:
    return {"x": 1}[a]  # expect: CRASH literal('y')

def union(a: int | None) -> int:
    return -a  # expect: CRASH union(None)

def point(a: Point) -> float:
    return 1 / a.x  # expect: CRASH point(Point(0))

def row(a: Row) -> int:
    return a["size"]  # expect: CRASH row({})

def node(a: Node) -> bool:
    return bool(a.below and a.below.below.below)  # expect: CRASH node(Node(Node()))

def day(a: dt.date) -> dt.date:
    return a.replace(year=2001)  # expect: CRASH

def money(a: Decimal) -> Decimal:
    return 1 / a  # expect: CRASH money(Decimal('0'))

def part(a: Fraction) -> Fraction:
    return 1 / a  # expect: CRASH from fractions import Fraction; part(Fraction(0, 1))

def spread(a: bytes, /, *rest: int, b: frozenset[int]) -> int:
    return a[0]  # expect: CRASH spread(b'', b=frozenset())

def steps(a: Iterator[int]) -> Iterator[int]:
    yield next(a)  # expect: CRASH list(steps(iter([])))

async def later(a: int) -> float:
    await asyncio.sleep(0)
    return 1 / a  # expect: CRASH asyncio.run(later(0))

async def stream(a: int) -> AsyncIterator[float]:
    yield 1 / a  # expect: CRASH
"""


def assert_repros_raise(result, python=sys.executable):
    for finding in result.findings:
        raised = finding.detail.split("` raises ")[1].partition(":")[0]
        assert raised in replay(result, finding, python), finding.repro


def test_standard_types_on_the_oldest_and_newest_python(project, other_python):
    assert_repros_raise(assert_as_marked(project, STANDARD, other_python), other_python)


def test_models_and_annotated_bounds(project):
    result = assert_as_marked(
        project,
        """
        from typing import Annotated
        import attrs, pydantic
        from annotated_types import Gt, MinLen

        @attrs.define
        class Box:
            depth: int

        class Order(pydantic.BaseModel):
            quantity: int = pydantic.Field(ge=3)

        def box(a: Box) -> float:
            return 1 / a.depth  # expect: CRASH box(Box(0))

        def order(a: Order) -> float:
            return 1 / a.quantity / (a.quantity - 3)  # expect: CRASH order(Order(quantity=3))

        def bounded(n: Annotated[int, Gt(0)], xs: Annotated[list[int], MinLen(1)]) -> float:
            return xs[0] / n
        """,
    )
    assert_repros_raise(result)


def test_a_repro_imports_what_its_module_lacks(project):
    shapes = "import datetime, typing\nclass Span(typing.NamedTuple):\n length: datetime.timedelta"
    project({"shapes.py": shapes})
    result = probed(
        project,
        """
        from shapes import Span

        async def rate(span: Span) -> float:
            return 1 / span.length.total_seconds()
        """,
    )
    assert result.findings[0].repro == (
        "from datetime import timedelta; import asyncio; asyncio.run(rate(Span(timedelta(days=0))))"
    )
    assert_repros_raise(result)


def test_sleeping_on_the_event_loop_takes_no_time(project):
    text = (
        "import asyncio\nasync def wait(long: bool) -> None:\n    await asyncio.sleep(3600 * long)"
    )
    (result,) = probed(project, text).functions
    assert (result.status, result.inputs, result.unfinished) == ("OK", 2, 0)
