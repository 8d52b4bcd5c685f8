"""`refute explain`: prints the manual page of a kind of finding."""

from refute import manual
from refute.cli import options
from refute.finding import RefuteError
from refute.output.style import Style, printable

PAGE_WIDTH = 100


def main(argv: list[str]) -> int:
    parser = options.command_parser("explain")
    parser.add_argument("kind", nargs="?", metavar="KIND", help="such as ATTR (default: list all)")
    options.add_colour(parser)
    args = parser.parse_args(argv)
    style = options.style_for(args)
    if not args.kind:
        print(_index(style))
        return 0
    text = manual.page(_topic(args.kind))
    if style.colour:
        from rich.console import Console
        from rich.markdown import Markdown

        console = Console(force_terminal=True)
        console.print(Markdown(text, code_theme="ansi_dark"), width=min(console.width, PAGE_WIDTH))
    else:
        print(text.rstrip())
    return 0


def _topic(typed: str) -> str:
    for topic in manual.topics():
        if _key(topic) == _key(typed):
            return topic
    raise RefuteError(f"no page on `{printable(typed)}`; there are {', '.join(manual.topics())}")


def _key(name: str) -> str:
    return name.strip().upper().replace("-", "_").replace(" ", "_")


def _index(style: Style) -> str:
    width = max(map(len, manual.topics()))
    rows = [
        f"{style.bold(f'{topic:<{width}}')}  {manual.title(topic)}" for topic in manual.topics()
    ]
    return "\n".join([*rows, "", "See `refute explain KIND`."])
