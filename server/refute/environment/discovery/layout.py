"""Asks an interpreter, inside the sandbox, for its version and its folders."""

import ast
import os
import re
import site
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from refute.environment.discovery.installations import executable_in, of_other_versions
from refute.environment.discovery.managers import IN_PROJECT, activated
from refute.environment.discovery.requirements import text_at
from refute.finding import RefuteError
from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.project.interpreters import OLDEST, Interpreter
from refute.project.provenance import came_with, environment_of

SECONDS = 20
HOME_ENTRY = re.compile(r"^home *= *(.+?) *$", re.MULTILINE)
# Runs under -S, so that the answer depends on no installed package, and keeps.
QUESTION = """
import os, site, sys
env, shared = os.path.dirname(os.path.dirname(sys.executable)), True
try:
    with open(os.path.join(env, "pyvenv.cfg"), "rb") as config:
        shared = b"include-system-site-packages=true" in config.read().lower().replace(b" ", b"")
except (IOError, OSError):
    env = sys.prefix
base = getattr(sys, "base_prefix", sys.prefix)
sys.prefix = env
sites = site.getsitepackages([env])
if shared:
    sys.prefix = base
    sites += [site.getusersitepackages()] + site.getsitepackages([base])
print(ascii((sys.executable, sys.version_info[:3], sys.platform, env, base, sys.path, sites)))
"""


class Unusable(RefuteError):
    """The message says why the interpreter does not work."""


def own_interpreter() -> Interpreter:
    """refute's own, which needs no asking."""
    base = Path(sys.base_prefix)
    sites = site.getsitepackages()
    if site.ENABLE_USER_SITE or sys.prefix == sys.base_prefix:
        sites.insert(0, site.getusersitepackages())
    library = os.path.dirname(os.__file__)
    stdlib = [p for p in sys.path if p == library or p.endswith(("lib-dynload", "DLLs"))]
    return Interpreter(
        Path(sys.executable),
        sys.version_info[:3],
        sys.platform,
        Path(sys.prefix),
        base,
        _folders(stdlib),
        _folders(sites),
        origin="refute's own",
    )


def stamp_of(executable: Path) -> tuple[object, ...]:
    """Changes when the interpreter is replaced, or its environment is made again."""
    config = executable.parent.parent / "pyvenv.cfg"
    return executable, os.path.realpath(executable), file_stamp(executable), file_stamp(config)


def ask(executable: Path, checkout: Path | None, typed: bool) -> Interpreter:
    """`checkout` may have supplied it; one that the user `typed` is trusted. Raises Unusable."""
    if executable == Path(sys.executable):
        return own_interpreter()
    try:
        with executable.open("rb") as file:
            is_script = file.read(2) == b"#!"
    except OSError as error:
        raise Unusable(f"{error.strerror}: {executable}") from error
    shipped_in = checkout if checkout and not typed and came_with(checkout, executable) else None
    entry = entry_path("facts", "layout", stamp_of(executable), site.getuserbase())
    # What a script starts can change while the script does not.
    is_lasting = not is_script and not shipped_in
    if not (answer := is_lasting and load_entry(entry)):
        answer = _answer(_unasked(executable, shipped_in), checkout if is_script else None)
        if is_lasting:
            store_entry(entry, answer)
    return replace(_described(answer), shipped_in=shipped_in)


def _unasked(executable: Path, shipped_in: Path | None) -> Interpreter:
    """As much as its files tell: enough for the sandbox to show it its own installation."""
    prefix = environment_of(executable) or executable.parent.parent
    home = HOME_ENTRY.search(text_at(prefix / "pyvenv.cfg"))
    real = executable.resolve()
    if home and real.is_relative_to(prefix.resolve()):  # a copy, not a link
        real = Path(home[1], executable.name)
    base = real.parent.parent if real.parent.name == "bin" else real.parent
    return Interpreter(executable, (0, 0, 0), "", prefix, base, (), (), shipped_in=shipped_in)


def _answer(interpreter: Interpreter, checkout: Path | None) -> Any:
    from refute.sandbox import Policy, refusal, run_command

    argv = (interpreter.executable, "-I", "-S", "-c", QUESTION)
    policy = Policy(interpreter)
    if checkout:
        policy = Policy(interpreter, (checkout,), installations=tuple(_startable(checkout)))
    if reason := refusal(interpreter):
        raise Unusable(reason)
    done = run_command(argv, policy, timeout=SECONDS)
    said = done.output.strip().rpartition("\n")[2]
    try:
        answer = ast.literal_eval(said)
        _described(answer)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        reason = f"it did not answer as Python 3 does: in the sandbox it {done.reason}"
        raise Unusable(f"{reason} ({said[:200]})" if said else reason) from error
    return answer


def _startable(checkout: Path) -> Iterator[Path]:
    """The installations that a script which stands for an interpreter may start."""
    environments = [*(checkout / name for name in IN_PROJECT), *(path for path, _ in activated())]
    for executable in (*map(executable_in, environments), *of_other_versions()):
        described = _unasked(executable, None)
        yield from (described.prefix, described.base_prefix)


def _described(answer: Any) -> Interpreter:
    real, (major, minor, micro), platform, prefix, base, stdlib, sites = answer
    version = int(major), int(minor), int(micro)
    if version < OLDEST:
        raise Unusable(f"it is Python {major}.{minor}, and refute checks code for 3.9 and later")
    folders = Path(prefix), Path(base), _folders(stdlib), _folders(sites)
    return Interpreter(Path(real), version, str(platform), *folders)


def _folders(paths: list[str]) -> tuple[Path, ...]:
    return tuple(Path(path) for path in dict.fromkeys(paths) if os.path.isdir(path))
