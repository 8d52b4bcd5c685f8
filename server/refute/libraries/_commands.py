"""The keywords with which click calls a command's function."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from refute.semantic import Attribute, Call, Expression, FunctionDefinition, Parameter, reason
from refute.syntax.terms import DOUBLE_STAR, EITHER, KEYWORD_ONLY

UNSEEN_OPTIONS = reason(
    "unseen-options", "a decorator or a custom class may change what the command's function gets"
)
PACKAGES = ("click", "rich_click", "asyncclick")
COMMANDS = ("command", "group")
PASS_FIRST = ("pass_context", "pass_obj", "make_pass_decorator")
PASS_NOTHING = ("version_option", "help_option", "confirmation_option")


@dataclass
class Command:
    parameters: list[Parameter]
    """Those that are left for keywords."""
    given: dict[str, Expression] = field(default_factory=dict)
    """Each keyword, with the string that it is made of."""
    may_get_more: bool = False
    is_seen: bool = True

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.parameters if each.kind in (EITHER, KEYWORD_ONLY)]

    @property
    def surplus(self) -> list[str]:
        takes_any = any(each.kind == DOUBLE_STAR for each in self.parameters)
        return [] if takes_any else [name for name in self.given if name not in self.names]

    @property
    def unfilled(self) -> list[Parameter]:
        named = [each for each in self.parameters if each.name in self.names]
        return [each for each in named if each.name not in self.given and not each.default]


def _own_name(decorator: Expression) -> str:
    """Its name in click; empty if it is not click's."""
    written = decorator.origin
    dotted = (written.callee if isinstance(written, Call) else written).dotted
    return dotted.rpartition(".")[2] if dotted.partition(".")[0] in PACKAGES else ""


def command_of(function: FunctionDefinition) -> Command | None:
    decorators = function.decorators
    place = next((n for n, each in enumerate(decorators) if each.name in COMMANDS), None)
    if place is None or function.is_method:
        return None
    maker = decorators[place]
    is_plain = _own_name(maker) or _is_plain_group(
        maker.callee if isinstance(maker, Call) else maker
    )
    if not is_plain and not any(map(_own_name, decorators)):
        return None
    found = Command(function.parameters, may_get_more=not is_plain)
    for number, decorator in enumerate(decorators):
        name, written = _own_name(decorator), decorator.origin
        call = written if isinstance(written, Call) else None
        if call and (call.unpacks or call.spreads or "cls" in call.keywords):
            found.is_seen = False
        elif number == place:
            found.may_get_more |= bool(call and "params" in call.keywords)
        elif name in PASS_FIRST:
            found.parameters = found.parameters[1:]
        elif call and name in ("option", "argument", "password_option"):
            _add(found, call, name)
        elif name not in PASS_NOTHING:
            found.may_get_more = True
            found.is_seen &= number < place
    return found


def _is_plain_group(method: Expression) -> bool:
    group = method.model.defined_by(method.receiver) if isinstance(method, Attribute) else None
    makers = [each for each in group.decorators if each.name == "group"] if group else []
    is_custom = any(isinstance(each, Call) and "cls" in each.keywords for each in makers)
    methods = [each.callee if isinstance(each, Call) else each for each in makers]
    return not is_custom and any(_own_name(each) or _is_plain_group(each) for each in methods)


def _add(command: Command, call: Call, kind: str) -> None:
    exposed = call.keywords.get("expose_value")
    # A callback may put other values in the context, or take them out.
    command.may_get_more |= "callback" in call.keywords
    if exposed and not exposed.may_be_true:
        return
    strings = call.positional
    if not strings and kind == "password_option":
        command.given["password"] = call
    elif (
        not strings
        or any(not each.text for each in strings)
        or (exposed and exposed.literal is not True)
    ):
        command.is_seen = False
    elif named := [
        each for each in strings if kind != "argument" and str(each.text).isidentifier()
    ]:
        command.given[str(named[0].text)] = named[0]
    else:
        longest = max(strings, key=lambda each: str(each.text).startswith("--"))
        command.given[flag(longest).replace("-", "_").lower()] = longest


def flag(string: Expression) -> str:
    """`dry-run` in `--dry-run/--for-real`."""
    found = re.search(r"\w[\w-]*", string.text or "")
    return found[0] if found else ""
