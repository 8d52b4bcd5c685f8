"""Results as refute needs them: compared, shown, and reduced to plain data."""

from __future__ import annotations

import collections
import enum
import math
import re
from typing import Any

LONGEST_SHOWN = 120
MOST_ITEMS = 1000
DEEPEST = 6


def shown(value: Any) -> str:
    try:
        text = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
    except Exception:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "..."


def plain(value: Any, depth: int = 0) -> Any:
    """Numbers, text and sequences as JSON. All else is None, which no check judges."""
    if isinstance(value, enum.Enum):
        return None
    if type(value) in (int, float) or type(value).__name__ in ("Decimal", "Fraction"):
        exact = type(value) is int
        return (value if exact else float(value)) if -1e300 < value < 1e300 else None
    if isinstance(value, str):
        return value if len(value) <= MOST_ITEMS else None
    if isinstance(value, (list, tuple, collections.deque)) and depth < 2:
        return [plain(item, depth + 1) for item in value] if len(value) <= MOST_ITEMS else None
    return None


def differ(left: Any, right: Any, depth: int = 0) -> bool:
    """True only where they plainly do. Rounding errors and unknown kinds of value do not count."""
    if depth > DEEPEST:
        return False
    if isinstance(left, (int, float)) and isinstance(right, (int, float)):
        inexact = isinstance(left, float) or isinstance(right, float)
        return not math.isclose(left, right, abs_tol=1e-6) if inexact else left != right
    if isinstance(left, (list, tuple, collections.deque)) and hasattr(right, "__len__"):
        pairs = zip(left, right)
        return len(left) != len(right) or any(differ(a, b, depth + 1) for a, b in pairs)
    if isinstance(left, dict) and isinstance(right, dict):
        if not all(isinstance(key, (str, int, float, tuple, enum.Enum)) for key in left):
            return len(left) != len(right)
        return left.keys() != right.keys() or any(
            differ(left[k], right[k], depth + 1) for k in left
        )
    if isinstance(left, (set, frozenset)) and isinstance(right, (set, frozenset)):
        return sorted(map(shown, left)) != sorted(map(shown, right))
    if isinstance(left, (str, bytes, enum.Enum)) or type(left).__module__ == "datetime":
        return bool(left != right)
    if type(left) is not type(right):
        return left is None or right is None
    return differ(_public(left), _public(right), depth + 1)


def _public(value: Any) -> dict[str, Any]:
    """Private attributes and cached properties may change without the object's meaning changing."""
    slots = getattr(type(value), "__slots__", ())
    names = [*slots, *(n for n in getattr(value, "__dict__", ()) if not hasattr(type(value), n))]
    names += getattr(value, "__dataclass_fields__", ())
    return {name: getattr(value, name, None) for name in names if not name.startswith("_")}
