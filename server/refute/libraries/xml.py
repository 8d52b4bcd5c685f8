"""A parser with a target of its own gives whatever that builds, and not an `Element`."""

from refute.semantic import (
    NONE,
    UNKNOWN,
    Arguments,
    ClassObject,
    Instance,
    Library,
    LiveFunction,
    Model,
    Type,
    Value,
)

PARSER = "xml.etree.ElementTree.XMLParser"
PLACE_OF_PARSER = {"parse": 1, "XML": 1, "fromstring": 1, "fromstringlist": 1, "XMLID": 1}
PLACE_OF_PARSER |= {"iterparse": 2}


class Xml(Library):
    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is ClassObject and callee.cls.qualified == PARSER:
            # With a target, it is as open as a subclass.
            return (Instance(callee.cls, False),) if arguments.get(-1, "target") else None
        if type(callee) is not LiveFunction or callee.entry["module"] != "xml.etree.ElementTree":
            return None
        place = PLACE_OF_PARSER.get(callee.name)
        parsers = arguments.get(place, "parser") if place else None
        return None if all(map(_is_plain, parsers or ())) else UNKNOWN


def _is_plain(parser: Value) -> bool:
    is_exact = type(parser) is Instance and parser.exact and parser.cls.qualified == PARSER
    return is_exact or parser is NONE


LIBRARY = Xml()
