"""Picks the command. Each is imported only when it runs, which keeps start-up short."""

import atexit
import gc
import importlib
import io
import os
import sys

from refute import __version__
from refute.finding import RefuteError
from refute.output.style import complaint
from refute.project.own_bytecode import keep_own_bytecode

# Each command's class, below `refute`, and its line of help.
GROUPS = {
    "Check code": {
        "check": ("commands.check.Check", "find made-up names, and examples that do not hold"),
        "baseline": (
            "commands.baseline.RecordBaseline",
            "record today's findings, so that only new ones fail",
        ),
        "probe": ("commands.probe.Probe", "find an input that breaks a signature or docstring"),
        "board": ("commands.board.Board", "rank folders by defects per 100 lines"),
        "explain": (
            "commands.explain.Explain",
            "print the manual page of a finding or smell",
        ),
    },
    "Check what is said about a change": {
        "claims": ("commands.claims.Claims", "check a description against its diff"),
        "gate": ("commands.gate.Gate", "fail CI on a description that its diff disproves"),
        "commitmsg": (
            "commands.commitmsg.CommitMessage",
            "check a commit message against the staged diff",
        ),
    },
    "Check tests": {
        "testlint": (
            "commands.testlint.LintTests",
            "find tests that cannot fail, and other smells",
        ),
        "score": ("commands.score.ScoreTests", "grade a test suite from 0 to 100"),
        "mutate": ("commands.mutate.Mutate", "find changes that the tests do not notice"),
        "clones": ("commands.clones.FindClones", "find copied code"),
    },
    "Serve editors and agents": {
        "server": ("cli.server.Serve", "run the language server on stdio"),
        "mcp": ("cli.mcp.ServeTools", "serve the checks to an agent over MCP"),
        "hook": ("cli.hook.AnswerEvent", "hand findings back to a coding agent"),
    },
    "Set up": {
        "init": ("cli.init.Init", "write commented settings, or set up an agent"),
        "doctor": ("commands.doctor.Doctor", "show the interpreter, sandbox, settings and cache"),
        "clean": ("commands.clean.Clean", "empty the cache"),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}
SUBCOMMANDS = {
    f"claims {name}": (f"commands.claims_tools.{name.title()}", summary)
    for name, summary in {
        "patterns": "list the kinds of claim, each with an example and what is looked for",
        "template": "print a pull request template whose claims are easy to check",
        "demo": "check a made-up description against a made-up change",
        "calibrate": "compare the verdicts on your own changes with your labels",
        "report": "write the verdicts on many changes into one file",
    }.items()
}
ALIASES = {"mutiny": "mutate"}
COULD_NOT_RUN = 2
INTERRUPTED = 130


def usage() -> str:
    lines = ["usage: refute COMMAND [options] [PATH ...]", "", "Start with `refute check`."]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:<10} {line}" for name, (_, line) in group.items())]
    return "\n".join([*lines, "", "See `refute COMMAND --help`."])


def _unknown(name: str) -> str:
    import difflib

    meant = [f"check {name}"] if os.path.exists(name) else difflib.get_close_matches(name, COMMANDS)
    hint = f"; did you mean `refute {meant[0]}`?" if meant else ""
    return f"refute: no command `{name}`{hint}\n\n" if name else ""


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the whole result.
        sys.stdout.reconfigure(errors="backslashreplace")
    name, *rest = (sys.argv[1:] if argv is None else argv) or [""]
    if name == "help":
        name, *rest = [*rest, "--help"]
    name = ALIASES.get(name, name)
    # Most objects here live to the end; collecting them early and at exit slows a short run.
    gc.set_threshold(50_000 if name in ("server", "mcp") else 1_000_000, 20, 100)
    atexit.register(gc.freeze)
    if name in ("-h", "--help", "-V", "--version"):
        print(usage() if name in ("-h", "--help") else f"refute {__version__}")
        return 0
    if name not in COMMANDS:
        print(_unknown(name) + usage(), file=sys.stderr)
        return COULD_NOT_RUN
    if rest and f"{name} {rest[0]}" in SUBCOMMANDS:
        name = f"{name} {rest.pop(0)}"
    if argv is None:  # the process is refute's own
        keep_own_bytecode()
    place, summary = (COMMANDS | SUBCOMMANDS)[name]
    could_not_run = COULD_NOT_RUN
    try:
        from refute.cli.run import run

        module, _, attribute = f"refute.{place}".rpartition(".")
        command = getattr(importlib.import_module(module), attribute)
        could_not_run = command.COULD_NOT_RUN
        status = run(name, summary, command, rest)
        sys.stdout.flush()
    except RefuteError as error:
        print(complaint(error), file=sys.stderr)
        return could_not_run
    except KeyboardInterrupt:
        # If it struck inside an `exec`, as when a dataclass is made, Python would still die of the
        # signal on its way out. The next `exec` clears that mark.
        exec("")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone; without this, Python's last flush would complain too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return could_not_run
    except OSError as error:  # a full disk, say, or a working folder that has been deleted
        print(complaint(error), file=sys.stderr)
        return could_not_run
    except Exception:
        # Left to Python, a crash would exit with 1, which means "findings".
        sys.excepthook(*sys.exc_info())
        print("refute: stopped by an internal error; please report it", file=sys.stderr)
        return could_not_run
    return status
