"""NAME: undefined name

The name has no value where it is read, so reading it raises `NameError` or `UnboundLocalError`.

## Example

```python
print(json.dumps({"id": 1}))
```

It is reported where:

- nothing binds it: not its function, a function around that, its module, or `builtins`;
- it is imported only under `if TYPE_CHECKING`, and is needed at run time;
- no path has assigned it yet, as when a later import in the function makes it local, or the module
  calls a function before it has defined what that needs;
- an import in one branch of an `if` makes it local, and so hides the module's from the code after;
- an `except` block goes on without it, or it was that block's own `except … as`;
- `__all__` lists it, and the module does not have it.

## When it stays quiet

- Some path assigns it, and neither an `except` block nor such an import is why another does not.
- A `with` block binds it and then raises, which its manager may swallow.
- A `from … import *` may bind the name, or the module fills its own `globals()`.
- Other code assigns it to the module or to `builtins`, or runs the file or the function with names
  of its own.
- It is bound for another platform or version, or is read under a test of those or of `locals()`.
- A `try` catches `NameError`.
- In a notebook, a later cell binds it, or a magic such as `%run` may.

## What to do

Add the import that is offered, or correct the spelling. If a helper of this name was never written,
write it. If an `except` block leaves it without a value, return from that block or give it one.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refute.edits import imports, renames
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Suggestion
from refute.rules import Rule
from refute.semantic import (
    HELD,
    Absent,
    Assignment,
    Call,
    Display,
    Import,
    Model,
    NameRead,
    Refuted,
    Unbound,
    Unknown,
    Varies,
    Verdict,
)

RULE = Rule("NAME", raises="NameError")
MOST_IMPORTS = 2
HIDES = "The function binds it too, which makes it local and hides the one outside."
NEVER_IMPORTED = "That block does not run. Import it outside, or put an annotation in quotes."
WORDS = {
    Unbound.LATER: ("is read before it is defined",),
    Unbound.DELETED: ("has been deleted",),
    Unbound.LOCAL: ("is read before it is assigned",),
    Unbound.SHADOWED: ("is read before it is assigned", HIDES),
    Unbound.AFTER_BRANCH: ("has no value unless the branch that imports it has run", HIDES),
    Unbound.FOR_TYPE_CHECKERS: ("is defined only under `TYPE_CHECKING`", NEVER_IMPORTED),
    Unbound.AFTER_HANDLER: ("has no value once the `except` block above has run",),
    Unbound.AFTER_OWN_HANDLER: ("is deleted at the end of its `except` block",),
}
# Of other versions of Python. No other undefined name can depend on the environment.
OTHER_BUILTINS = {"unicode", "basestring", "unichr", "long", "xrange", "raw_input", "file", "cmp"}
OTHER_BUILTINS |= {"reload", "reduce", "execfile", "intern", "buffer", "apply", "StandardError"}
OTHER_BUILTINS |= {"ExceptionGroup", "BaseExceptionGroup", "aiter", "anext", "EncodingWarning"}
LOCAL_ERRORS = ("NameError", "UnboundLocalError")


@RULE.checks(NameRead)
def check(read: NameRead, model: Model) -> Iterator[Verdict]:
    name = read.name

    def suggest() -> list[Suggestion]:
        importable = [
            replace(each, statement=imports.statement_for(each, name))
            for each in model.importable(name)[:MOST_IMPORTS]
        ]
        return [*importable, *model.similar(name, model.names_in_scope())][:3]

    found = read.binding
    is_global = found in (Unbound.NOWHERE, Unbound.LATER)
    varies = Varies.ANYHOW if is_global and name in OTHER_BUILTINS else Varies.NEVER
    if found is Unbound.NOWHERE:
        yield Refuted(read.where, f"`{name}` is not defined", suggest=suggest, varies=varies)
    elif isinstance(found, Unbound):
        problem, *evidence = WORDS[found]
        detail = f"`{name}` {problem}"
        # From 3.14 on, an annotation is evaluated only on demand.
        varies = max(varies, Varies.BY_VERSION) if read.is_late else varies
        yield Refuted(read.where, detail, tuple(evidence), raises=LOCAL_ERRORS, varies=varies)
    elif found is not HELD:
        yield found


@RULE.checks(Call)
def called_too_early(call: Call, model: Model) -> Iterator[Refuted]:
    for name in call.read_too_early[:1]:
        detail = f"`{call.name}` needs `{name}`, which is defined only after this call"
        yield Refuted(call.where, detail, varies=Varies.NEVER)


@RULE.checks(Import)
def imported(statement: Import, model: Model) -> Iterator[Refuted]:
    owners = statement.found if isinstance(statement.found, list) else []
    for number, name in enumerate(statement.names if owners else ()):
        if all(model.is_for_type_checkers(each, name) for each in owners):
            detail = f"`{owners[0].name}` defines `{name}` only under `TYPE_CHECKING`"
            where = statement.imported(number)
            yield Refuted(where, detail, raises=("ImportError",), varies=Varies.NEVER)


@RULE.checks(Assignment, named=["__all__"])
def exported(assignment: Assignment, model: Model) -> Iterator[Refuted | Unknown]:
    listed = assignment.value
    if model.here.parent or not isinstance(listed, Display) or listed.kind not in ("list", "tuple"):
        return
    for item in listed.items:
        found = model.member(model.own_module, item.text) if item.text else HELD
        if isinstance(found, Absent):
            detail = f"`__all__` lists `{item.text}`, which is not defined"
            evidence = ("`from … import *` raises `AttributeError` for it.",)
            yield Refuted(item.piece(found.name), detail, evidence, found.similar)
        elif isinstance(found, Unknown):
            yield found


@RULE.fixes
def fix(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    if HIDES in finding.evidence:
        edits = imports.without_repeats(source, finding.span.line, finding.token)
        yield Fix(f"Remove the second import of `{finding.token}`", edits, tuple(alike), True)
    if NEVER_IMPORTED in finding.evidence:
        yield from _quoted_annotation(source, finding)
    importable = [each for each in finding.suggestions if each.statement]
    for real in importable:
        edit = imports.added(source, real.statement, alike[0].span.line)
        is_sure = real.is_sure and len(importable) == 1 and _is_used_as_import(source, alike)
        yield Fix(f"Add `{real.statement}`", (edit,), tuple(alike), is_sure)
    others = [each for each in finding.suggestions if each not in importable]
    others = [replace(each, is_sure=each.is_sure and not importable) for each in others]
    yield from renames.offers(source, finding, alike, among=others)


def _is_used_as_import(source: Editable, alike: Sequence[Finding]) -> bool:
    """In `return token` a variable is missing, though there is a module of that name."""
    for finding in alike:
        *_, outer, node = source.nodes_around(finding.span)
        roles = [getattr(outer, each, None) for each in ("func", "annotation", "returns")]
        roles += [*getattr(outer, "bases", ()), *getattr(outer, "decorator_list", ())]
        roles += [outer.value] if isinstance(outer, ast.Attribute | ast.Subscript) else []
        if node in roles:
            return True
    return False


def _quoted_annotation(source: Editable, finding: Finding) -> Iterator[Fix]:
    for node in source.nodes_around(finding.span):
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if isinstance(annotation, ast.expr) and source.covers(annotation, finding.span):
            text = source.written(source.span(annotation))
            if not {'"', "\n"} & set(text):
                edit = source.replace(*source.extent(annotation), f'"{text}"')
                yield Fix("Put the annotation in quotes", (edit,), (finding,), preferred=True)
