"""The semantic model. Code outside `checking` and `session` imports only from this module."""

from refute.semantic.absence import Absent
from refute.semantic.answers import (
    HELD,
    Answer,
    Held,
    Refusal,
    Refuted,
    Unavailable,
    Unknown,
    Varies,
    Verdict,
    Where,
    reason,
)
from refute.semantic.definitions import (
    ClassDefinition,
    Definition,
    Field,
    FunctionDefinition,
    Parameter,
)
from refute.semantic.expressions import (
    Attribute,
    Call,
    Constant,
    Display,
    Expression,
    Operation,
    Subscript,
)
from refute.semantic.imports import NoSubmodule
from refute.semantic.inference.arguments import Arguments, listed, shown
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import only
from refute.semantic.inference.openness import Openness
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NO_LITERAL,
    NONE,
    UNKNOWN,
    ClassObject,
    Form,
    Function,
    Instance,
    LiveFunction,
    Module,
    Special,
    Type,
    Value,
    join,
    literal,
)
from refute.semantic.library import Library, RecordStyle
from refute.semantic.model import Model
from refute.semantic.sites import (
    Assignment,
    AttributeStore,
    Awaiting,
    Entering,
    Import,
    Iteration,
    NameRead,
    Site,
    Unpacking,
)
from refute.semantic.trees import Tree, model_of_tree

__all__ = [
    "ANY", "HELD", "NEVER", "NONE", "NO_LITERAL", "UNKNOWN", "Absent", "Answer", "Arguments",
    "Assignment", "Attribute", "AttributeStore", "Awaiting", "Call", "Class", "ClassDefinition",
    "ClassObject", "Constant", "Definition", "Display", "Entering", "Expression", "Field", "Form",
    "Function", "FunctionDefinition", "Held", "Import", "Instance", "Iteration", "Library",
    "LiveClass", "LiveFunction", "Model", "Module", "NameRead", "NoSubmodule", "Openness",
    "Operation", "Parameter", "RecordStyle", "Refusal", "Refuted", "Site", "SourceClass", "Special",
    "Subscript", "Tree", "Type", "Unavailable", "Unknown", "Unpacking", "Value", "Varies",
    "Verdict", "Where", "join", "listed", "literal", "model_of_tree", "only", "reason", "shown",
]  # fmt: skip
