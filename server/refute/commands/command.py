"""How a command is declared: its options, its run, and what its result says."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import MISSING, dataclass, fields
from types import NoneType, UnionType
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, get_args, get_origin

from refute.commands.job import Job
from refute.finding import RefuteError
from refute.output.style import Style

Result = TypeVar("Result")


class UsageError(RefuteError):
    """The options do not make sense, whatever the files hold."""


class Option(NamedTuple):
    """In `Annotated[type, Option(...)]`, makes a command's field something that a user can set.

    A `bool` is a switch, a `bool | None` also has a `--no-` form, and a `Sequence` may be repeated.
    A field with no default is required.
    """

    help: str
    metavar: str | None = None
    flags: Sequence[str] | None = None
    """By default the field's name. Empty if the command line does not offer it."""
    positional: bool = False
    parse: Callable[[str], Any] | None = None
    """Reads one value, or raises ValueError with what was expected."""
    choices: Sequence[str] | None = None
    bare: str | None = None
    """The value of the flag when none follows it."""


class Parameter(NamedTuple):
    """An option, with what its field adds."""

    name: str
    option: Option
    type: type
    """Of one value."""
    is_repeated: bool
    is_required: bool
    default: Any


class View(NamedTuple):
    """How the user wants a result shown. With no `format`, the command chooses."""

    format: str | None = None
    style: Style = Style()
    quiet: bool = False


@dataclass(frozen=True, kw_only=True)
class Command(Generic[Result]):
    """A subclass is a frozen dataclass of options. Its `__post_init__` may raise UsageError."""

    FORMATS: ClassVar[Sequence[str]] = ()
    """The choices of `--format`, the default first."""
    EPILOG: ClassVar[str] = ""
    """The end of `--help`, with the exit statuses."""
    ACTIVITY: ClassVar[str] = ""
    """The label of its progress bar, if it has one."""
    COULD_NOT_RUN: ClassVar[int] = 2

    def chosen(self) -> "Command[Any]":
        """Another command, where an option asks for a different job."""
        return self

    def run(self, job: Job) -> Result:
        raise NotImplementedError

    def exit_status(self, result: Result) -> int:
        return 0

    def left_out(self, result: Result) -> str:
        """One line on what was not checked, which even a quiet run that passes prints."""
        return ""

    def summary(self, result: Result) -> str:
        """One sentence, for an agent or an editor."""
        raise NotImplementedError

    def as_json(self, result: Result) -> dict[str, Any]:
        raise NotImplementedError

    def as_text(self, result: Result, view: View) -> str:
        """The result in any format but JSON."""
        return "" if result is None else str(result)

    def render(self, result: Result, view: View) -> str:
        if view.format != "json":
            return self.as_text(result, view)
        import json

        return json.dumps(self.as_json(result), indent=2)

    def publish(self, result: Result, view: View) -> None:
        """Writes or posts what was asked for. It follows the printing, which a failure spares."""

    @classmethod
    def misused(cls, error: UsageError) -> int:
        """The exit status for bad arguments, if the command answers them itself."""
        raise error

    @classmethod
    def parameters(cls) -> Iterator[Parameter]:
        for field in fields(cls):
            match get_args(field.type):
                case [kind, Option() as option]:
                    is_repeated = get_origin(kind) is Sequence
                    if is_repeated or isinstance(kind, UnionType):
                        [kind] = set(get_args(kind)) - {NoneType}
                    is_required = field.default is MISSING
                    default = None if is_required else field.default
                    yield Parameter(field.name, option, kind, is_repeated, is_required, default)
