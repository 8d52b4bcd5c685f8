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
from refute.semantic.bindings import Unbound
from refute.semantic.call_results import (
    call_giving_none,
    functions_run,
    is_coroutine,
    is_placeholder,
    maker,
    may_call_mock,
    tuple_lengths,
)
from refute.semantic.definitions import (
    ClassDefinition,
    Definition,
    FunctionDefinition,
    Parameter,
)
from refute.semantic.dotted_paths import BrokenPath
from refute.semantic.expressions import (
    Argument,
    Attribute,
    Call,
    Constant,
    Display,
    Entered,
    Expression,
    Item,
    Lambda,
    Operation,
    Reread,
    Subscript,
)
from refute.semantic.import_order import Cycle, cycle_at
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
from refute.semantic.key_sets import may_gain_key, typed_keys, written_keys
from refute.semantic.library import Library, RecordStyle
from refute.semantic.model import Model
from refute.semantic.node_map import NodeMap
from refute.semantic.parameter_uses import Demand, Misfit, misfits
from refute.semantic.sites import (
    Assignment,
    AttributeStore,
    Awaiting,
    Entering,
    Import,
    Iteration,
    NameRead,
    Searching,
    Site,
    Spreading,
    Testing,
    Unpacking,
    Updating,
)
from refute.semantic.trees import Tree, model_of_tree
from refute.semantic.trials.attributes import HAS_IT_WHEN_TRIED, is_misdescribed, tried_attribute
from refute.semantic.trials.keywords import tried_keywords
from refute.semantic.trials.values import standard_value, tried_values
from refute.semantic.unawaited import is_never_awaited
