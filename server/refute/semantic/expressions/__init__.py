"""An expression as rules and library modules see it: what it is, and how it was written."""

from refute.semantic.expressions.base import WHOLE, Expression, expression
from refute.semantic.expressions.call import Call
from refute.semantic.expressions.forms import (
    Argument,
    Attribute,
    Constant,
    Display,
    Entered,
    Item,
    Lambda,
    Operation,
    Reread,
    Subscript,
)

__all__ = [
    "WHOLE",
    "Argument",
    "Attribute",
    "Call",
    "Constant",
    "Display",
    "Entered",
    "Expression",
    "Item",
    "Lambda",
    "Operation",
    "Reread",
    "Subscript",
    "expression",
]
