"""Opens a nested scope, which stays packed or as text until it is asked for."""

from refute.syntax.packing import unpack
from refute.syntax.summary import Body, Deferred, Unit


def may_have(body: Body, word: str) -> bool:
    """Told without opening it."""
    content = body.content
    if type(content) is bytes:
        return word.encode(errors="surrogatepass") in content
    return type(content) is not Deferred or word in content.text


def unit_of(body: Body) -> Unit:
    content = body.content
    if type(content) is Deferred:
        from refute.syntax.lowering.definitions import lower_deferred

        content = lower_deferred(content).unit
    elif type(content) is not Unit:
        content = unpack(content) if type(content) is bytes else Unit()
    body.content = content
    return content
