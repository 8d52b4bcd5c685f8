"""Turns a command's options into flags, and a command line into a command."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from refute.commands.command import Command, Parameter, UsageError, View
from refute.output.style import Style


class Parser(argparse.ArgumentParser):
    def __init__(self, name: str, summary: str, command: type[Command[Any]]) -> None:
        is_laid_out = "\n" in command.EPILOG
        super().__init__(
            f"refute {name}",
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=command.EPILOG,
            allow_abbrev=False,  # a later flag would break the scripts that relied on one
            argument_default=argparse.SUPPRESS,
            formatter_class=argparse.RawDescriptionHelpFormatter
            if is_laid_out
            else argparse.HelpFormatter,
        )
        self._command = command
        for parameter in command.parameters():
            self._add(parameter)
        if command.FORMATS:
            self._add_view(command.FORMATS)

    def read(self, argv: Sequence[str]) -> tuple[Command[Any], View]:
        given = vars(self.parse_intermixed_args(argv))
        style = _style(given.pop("no_color", False))
        view = View(given.pop("format", None), style, given.pop("quiet", False))
        command = self._command(**{k: v for k, v in given.items() if v is not None})
        return command.chosen(), view

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    def _add(self, parameter: Parameter) -> None:
        option = parameter.option
        how: dict[str, Any] = {"help": option.help.replace("%", "%%")}
        if parameter.type is bool:
            is_switch = parameter.default is False
            how["action"] = "store_true" if is_switch else argparse.BooleanOptionalAction
        else:
            parse = _explaining(option.parse) if option.parse else parameter.type
            how |= {"type": parse, "metavar": option.metavar, "choices": option.choices}
        if option.positional:
            counts = ("+", "*") if parameter.is_repeated else (None, "?")
            how |= {"nargs": counts[0] if parameter.is_required else counts[1], "default": None}
            self.add_argument(parameter.name, **how)
            return
        if option.bare:
            how |= {"nargs": "?", "const": option.bare}
        if parameter.is_repeated:
            how |= {"action": "append", "help": f"{how['help']}; may be repeated"}
        flags = [f"--{parameter.name.replace('_', '-')}"] if option.flags is None else option.flags
        if flags:
            self.add_argument(*flags, dest=parameter.name, required=parameter.is_required, **how)

    def _add_view(self, formats: Sequence[str]) -> None:
        if len(formats) > 1:
            add = self.add_mutually_exclusive_group().add_argument
            add("--format", choices=formats, help=f"what to print (default: {formats[0]})")
            add("--json", dest="format", action="store_const", const="json", help="--format json")
            quiet = "print only what fails the run"
            self.add_argument("-q", "--quiet", action="store_true", help=quiet)
        plain = "print no colours (or set NO_COLOR)"
        self.add_argument("--no-color", "--no-colour", action="store_true", help=plain)


def _explaining(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """argparse would put its own words in place of a ValueError's."""

    def read(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return read


def _style(is_plain: bool) -> Style:
    if is_plain or os.environ.get("NO_COLOR"):
        return Style(colour=False)
    on_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return Style(colour=on_terminal or bool(os.environ.get("FORCE_COLOR")))
