"""A unit as bytes, for the disk. Each body is packed by itself, since most are never asked for.

`marshal` is about twice as quick as `pickle` here, but takes only plain tuples.
"""

import marshal
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, get_args

from refute.syntax.summary import Body, Deferred, Forwarding, Guard, Site, Store, Target, Unit
from refute.syntax.terms import FunctionDef, Parameter, Term

RECORDS: tuple[type, ...] = (*get_args(Term), *get_args(Site), Guard, Store)
CODES = {record: code for code, record in enumerate(RECORDS)}
RECORD_LISTS = ("terms", "sites", "guards", "stores")
PLAIN_FIELDS = [n for n in Unit.__slots__ if n not in (*RECORD_LISTS, "bodies", "forwarding")]
plain = itemgetter(slice(None))


def pack(unit: Unit) -> bytes:
    records: list[Sequence[Any]] = [getattr(unit, name) for name in RECORD_LISTS]
    codes = [bytes(map(CODES.__getitem__, map(type, each))) for each in records]
    rows = [list(map(plain, each)) for each in records]
    for body in unit.bodies:
        if type(term := unit.terms[body.definition]) is FunctionDef:
            rows[0][body.definition] = (term.name, tuple(map(plain, term.parameters)), *term[2:])
    bodies = [(_content(b), b.definition, b.guard, b.stored, b.length) for b in unit.bodies]
    fields = {name: value for name in PLAIN_FIELDS if (value := getattr(unit, name))}
    return marshal.dumps((codes, rows, bodies, unit.forwarding and plain(unit.forwarding), fields))


def unpack(data: bytes) -> Unit:
    codes, rows, bodies, forwarding, fields = marshal.loads(data)
    for name, kinds, values in zip(RECORD_LISTS, codes, rows, strict=True):
        fields[name] = list(map(tuple.__new__, map(RECORDS.__getitem__, kinds), values))
    unit = Unit(forwarding=forwarding and Forwarding(*forwarding), **fields)
    for content, definition, guard, stored, length in bodies:
        if type(content) is tuple:
            content = Deferred(content[0], Target(*content[1]), *content[2:])
        unit.bodies.append(Body(content, definition, guard, stored, length))
        if type(term := unit.terms[definition]) is FunctionDef:
            parameters = tuple(map(Parameter._make, term.parameters))
            unit.terms[definition] = FunctionDef(term.name, parameters, *term[2:])
    return unit


def _content(body: Body) -> object:
    content = body.content
    if type(content) is Deferred:
        return content.text, plain(content.target), *content[2:]
    return pack(content) if type(content) is Unit else content
