"""Why inference does not know what a value is: the first step at which it lost track."""

from __future__ import annotations

from refute.semantic.answers import Unknown, reason
from refute.semantic.inference import namespaces
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import ANY
from refute.syntax import terms as t

UNKNOWN_VALUE = reason("unknown-value", "it is not known what the value is")
ONLY_NONE = reason("only-none", "the value is only seen to be None or a placeholder")
PARAMETER = reason("parameter", "the value comes from a parameter whose class nothing shows")
RESULT = reason("result", "the value comes from a call whose result nothing shows")
ATTRIBUTE = reason("attribute", "the value comes from an attribute whose class nothing shows")
ITEM = reason("item", "the value comes from a container whose items nothing shows")
IMPORTED = reason("imported", "the value comes from an import that could not be followed")
BY_TERM: dict[type, Unknown] = {
    t.Argument: PARAMETER,
    t.Handed: PARAMETER,
    t.Call: RESULT,
    t.Operation: RESULT,
    t.Awaited: RESULT,
    t.Entered: RESULT,
    t.Decorated: RESULT,
    t.Attribute: ATTRIBUTE,
    t.Index: ITEM,
    t.Item: ITEM,
    t.Imported: IMPORTED,
}
MOST_STEPS = 30


def cause(frame: Frame, ref: t.Ref) -> Unknown:
    if ANY not in frame.value(ref):
        return UNKNOWN_VALUE if namespaces.receivers(frame.value(ref)) else ONLY_NONE
    term = frame.terms[ref]
    for _ in range(MOST_STEPS):
        sources = t.operands(term)
        if type(term) in (t.Call, t.Index):
            sources = sources[:1]
        lost = next((each for each in sources if each > 0 and ANY in frame.value(each)), None)
        if lost is None:
            break
        term = frame.terms[lost]
    return BY_TERM.get(type(term), UNKNOWN_VALUE)
