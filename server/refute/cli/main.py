"""Picks the command. Each is imported only when it runs, which keeps start-up short."""

import atexit
import gc
import importlib
import io
import os
import sys

from refute import __version__
from refute.finding import RefuteError

# Each module has `main(argv: list[str]) -> int`.
COMMANDS = {
    "check": "find made-up names, and examples that do not hold",
    "server": "run the language server on stdio",
    "probe": "find an input on which a function breaks its signature or docstring",
    "claims": "check a description against its diff",
    "gate": "fail CI on a description that its diff disproves",
    "commitmsg": "check a commit message against the staged diff",
    "testlint": "find tests that cannot fail, and other smells",
    "score": "grade a test suite from 0 to 100",
    "clones": "find copied code",
    "mutate": "find changes to the code that the tests do not notice",
    "board": "rank folders by defects per 100 lines",
    "mcp": "serve the checks to an agent over MCP",
    "hook": "hand findings back to a coding agent",
    "init": "write commented settings, or set up an agent",
    "explain": "print the manual page of a kind of finding",
    "doctor": "show the interpreter, sandbox, settings and cache in force",
    "clean": "empty the cache",
}
ALIASES = {"mutiny": "mutate"}
COULD_NOT_RUN = 2
INTERRUPTED = 130


def usage() -> str:
    rows = "".join(f"  {name:<10} {summary}\n" for name, summary in COMMANDS.items())
    return f"usage: refute COMMAND [options]\n\n{rows}\nSee `refute COMMAND --help`."


def _unknown(name: str) -> str:
    import difflib

    meant = [f"check {name}"] if os.path.exists(name) else difflib.get_close_matches(name, COMMANDS)
    hint = f"; did you mean `refute {meant[0]}`?" if meant else ""
    return f"refute: no command `{name}`{hint}\n\n" if name else ""


def main(argv: list[str] | None = None) -> int:
    # Most objects here live to the end; collecting them early and at exit slows a short run.
    gc.set_threshold(50_000, 20, 100)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the whole result.
        sys.stdout.reconfigure(errors="backslashreplace")
    name, *rest = (sys.argv[1:] if argv is None else argv) or [""]
    name = ALIASES.get(name, name)
    if name in ("-h", "--help", "-V", "--version"):
        print(usage() if name in ("-h", "--help") else f"refute {__version__}")
        return 0
    if name not in COMMANDS:
        print(_unknown(name) + usage(), file=sys.stderr)
        return COULD_NOT_RUN
    try:
        status: int = importlib.import_module(f"refute.cli.{name}").main(rest)
        sys.stdout.flush()
    except RefuteError as error:
        print(f"refute: {error}", file=sys.stderr)
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        # If it struck inside an `exec`, as when a dataclass is made, Python would still die of the
        # signal on its way out. The next `exec` clears that mark.
        exec("")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone; without this, Python's last flush would complain too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return COULD_NOT_RUN
    except OSError as error:  # a full disk, say, or a working folder that has been deleted
        print(f"refute: {error}", file=sys.stderr)
        return COULD_NOT_RUN
    except Exception:
        # Left to Python, a crash would exit with 1, which means "findings".
        sys.excepthook(*sys.exc_info())
        print("refute: stopped by an internal error; please report it", file=sys.stderr)
        return COULD_NOT_RUN
    return status
