"""The attributes of the namespace that a file's argparse parser gives."""

from __future__ import annotations

import re
from collections.abc import Iterator

from refute.semantic import (
    Attribute,
    Call,
    Class,
    ClassDefinition,
    Definition,
    Display,
    Expression,
    Function,
    FunctionDefinition,
    Instance,
    LiveFunction,
    Model,
    SourceClass,
    only,
)

PARSERS = ("parse_args", "parse_known_args", "parse_intermixed_args", "parse_known_intermixed_args")
DECLARING = ("add_argument", "add_subparsers", "set_defaults")
MAKE_PARTS = ("add_parser", "add_subparsers", "add_argument_group", "add_mutually_exclusive_group")
ANY_NAME = ".*"
PATH = "_parsed_in"
NAMESPACE = "import argparse\nclass Namespace(argparse.Namespace):\n    {} = {!r}\n"
DEEPEST = 12


def class_for(model: Model) -> SourceClass:
    """Each file that parses has a class of its own, which a value keeps wherever it goes."""
    return model.made_class(NAMESPACE.format(PATH, model.module.path))


def parsed_in(model: Model, cls: Class) -> Definition | None:
    path = (
        model.own_classes(cls)[0].final(PATH)
        if cls.name == "Namespace" and not cls.package
        else None
    )
    return model.module_at(path.text) if path and path.text else None


def _calls(module: Definition) -> list[Call]:
    return [call for scope in module.walk() for call in scope.calls]


def declared(module: Definition) -> list[str]:
    patterns = module.model.remembered(_patterns, module, [ANY_NAME])
    return [name for each in patterns if re.escape(name := each.replace("\\", "")) == each]


def _patterns(module: Definition) -> list[str]:
    return [each for call in _calls(module) if call.name in DECLARING for each in _names(call)]


def _hands_method_on(module: Definition) -> bool:
    """As `partial(parser.add_argument, type=int)` does."""
    read = (each for scope in module.walk() for each in scope.sites(Attribute))
    return any(each.name in DECLARING and not each.is_called for each in read)


def _names(call: Call) -> Iterator[str]:
    """Regular expressions for the attributes that it declares."""
    if call.unpacks:
        yield ANY_NAME
    if call.name == "set_defaults":
        yield from call.keywords
    elif dest := call.keywords.get("dest"):
        yield from dest.spellings
    elif call.name == "add_argument":
        flags = [each.text for each in call.positional]
        if call.spreads or None in flags:
            spelled = [pattern for each in call.positional for pattern in each.spellings]
            yield from (re.sub(r"^(\\-)+", "", p).replace("\\-", "_") for p in spelled)
            yield from [ANY_NAME] * call.spreads
        elif texts := list(filter(None, flags)):
            first = next((each for each in texts if each.startswith("--")), texts[0])
            is_option = not re.match(r"\w", first)
            name = re.sub(r"^\W+", "", first).replace("-", "_") if is_option else first
            yield re.escape(name)


def may_have(module: Definition, name: str) -> bool:
    """Whether a computed option, an action, or other code that gets the parser may add it."""
    model, calls = module.model, _calls(module)
    if any(call.name in PARSERS and call.argument(1, "namespace") for call in calls):
        return True
    modules, is_shared = [module], False
    for each in modules:
        reached = [found for call in _calls(each) for found in _reach(call, each)]
        if None in reached or _hands_method_on(each):
            return True
        modules += [m for m in dict.fromkeys(reached) if m and m not in modules]
        is_shared |= any(
            call.name in PARSERS and _home(_receiver(call)) is None for call in _calls(each)
        )
    declaring = [call for each in DECLARING for call in model.calls_named(each)]
    if not is_shared:
        declaring = [
            call
            for call in declaring
            if call.model.module in modules or _home(_receiver(call)) in modules
        ]
    if any(re.fullmatch(each, name) for call in declaring for each in _names(call)):
        return True
    actions = [call.keywords["action"] for call in declaring if "action" in call.keywords]
    is_custom = any(a.text is None and not a.dotted.startswith("argparse.") for a in actions)
    return is_custom and model.is_quoted(name)


def _receiver(call: Call) -> Expression:
    return call.callee.receiver if isinstance(call.callee, Attribute) else call.callee


def _home(parser: Expression, depth: int = DEEPEST) -> Definition | None:
    """The module that makes a parser or a part of one; None if it comes from out of sight."""
    written = parser.origin
    if not isinstance(written, Call) or not depth:
        return None
    if written.name == "ArgumentParser":
        return written.model.module
    if written.name in MAKE_PARTS:
        return _home(_receiver(written), depth - 1)
    maker = only(written.callee.values)
    source = written.model.definition(maker) if type(maker) is Function else None
    results = source.results if isinstance(source, FunctionDefinition) else []
    homes = {_home(each, depth // 2) for each in results}
    return homes.pop() if len(homes) == 1 else None


def _reach(call: Call, module: Definition) -> list[Definition | None]:
    """The modules that the call lets add options to a parser; None for code that is not seen."""
    if call.name in PARSERS:
        return [_home(_receiver(call)) or module]
    if call.name in ("ArgumentParser", "add_parser") and (parents := call.argument(-1, "parents")):
        written = parents.origin
        return [_home(each) for each in written.items] if isinstance(written, Display) else [None]
    given = [*call.positional, *call.keywords.values()]
    if call.name in DECLARING or not any(map(_is_parser, given)):
        return []
    callee = only(call.callee.values)
    if type(callee) is LiveFunction and callee.entry["module"] in ("builtins", "argparse"):
        return []
    source = call.model.definition(callee) if callee else None
    if source is None or source.model.in_library:
        return [None]
    # A subclass in any file may override a method.
    owner = source.parent if isinstance(source, FunctionDefinition) else source
    below = call.model.subclasses(owner.cls) if isinstance(owner, ClassDefinition) else []
    return [source.model.module, *(call.model.own_classes(each)[0].model.module for each in below)]


def _is_parser(value: Expression) -> bool:
    if isinstance(value.origin, Call) and value.origin.name in ("ArgumentParser", *MAKE_PARTS):
        return True
    # What a function of this file does with its parameter is told by the methods that it calls.
    is_used = any(
        call.name in (*DECLARING, *MAKE_PARTS) and _receiver(call).origin.term == value.origin.term
        for call in value.model.here.calls
    )
    kinds = ("ArgumentParser", "_SubParsersAction", "_ArgumentGroup")
    return is_used or any(type(v) is Instance and v.cls.name in kinds for v in value.values)
