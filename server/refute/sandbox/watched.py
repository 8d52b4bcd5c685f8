"""One process tree under a warden, seen from refute's side."""

import contextlib
import marshal
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, cast

from refute.finding import RefuteError
from refute.sandbox.policy import Limits
from refute.sandbox.warden.orders import Orders, View
from refute.sandbox.warden.paths import remove_tree

MB = 2**20
LAST_WORDS_BYTES = 400
ENDING_BYTES = 32
START_WARDEN = "import sys; sys.path.append(sys.argv[1]); import warden.main as w; w.main()"


class CannotStart(RefuteError):
    """The interpreter must not be started, or the machine has no room for a run."""


class RunFolder:
    """Holds the scratch folders of one run and, out of its reach, the warden's files."""

    def __init__(self) -> None:
        import tempfile

        try:
            self.path = Path(tempfile.mkdtemp(prefix="refute-")).resolve()
        except OSError as error:
            raise CannotStart(f"cannot make a scratch folder: {error.strerror}") from error
        self.work, self.home, self.output = (self.path / n for n in ("work", "home", "output"))
        folders = [self.work, self.home, self.path / "tmp", self.path / "shm"]
        self.writable = [*folders, self.output]
        with self.preparing():
            for folder in folders:
                folder.mkdir()
            self.output.touch()
            (self.path / "blank").touch()
            # Takes its room now, so that a run which fills the disk is still reported.
            (self.path / "ending").write_text(" " * ENDING_BYTES)

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        """Deletes the folder if what leads up to the run fails, or is interrupted."""
        try:
            yield
        except BaseException as error:
            remove_tree(str(self.path))
            if isinstance(error, OSError):
                where = self.path.parent
                raise CannotStart(f"cannot start a sandbox in {where}: {error.strerror}") from error
            raise


@dataclass(frozen=True)
class Ending:
    returncode: int | None
    """Negative for a signal; None when the sandbox or the caller stopped it."""
    reason: str
    timed_out: bool = False


class Watched:
    """Starts `argv`. With `piped`, its standard input and output are `process`'s pipes."""

    def __init__(
        self,
        argv: Sequence[str],
        folder: RunFolder,
        level: str,
        view: View,
        limits: Limits,
        environment: dict[str, str],
        *,
        cwd: Path | None = None,
        loopback: bool = False,
        piped: bool = False,
    ) -> None:
        self.folder = folder
        self._limits = limits
        self._owner = os.getpid()
        self._closing = threading.Lock()
        orders = Orders(
            argv=list(argv),
            cwd=str(cwd or folder.work),
            environment=environment,
            level=str(level),
            view=view,
            loopback=loopback,
            owner=self._owner,
            folder=str(folder.path),
            wall_seconds=limits.wall_seconds,
            cpu_seconds=limits.cpu_seconds,
            memory_bytes=int(limits.memory_mb * MB),
            processes=limits.processes,
            file_bytes=limits.file_mb * MB,
            output_bytes=limits.output_mb * MB,
        )
        warden = [sys.executable, "-I", "-S", "-c", START_WARDEN, os.path.dirname(__file__)]
        with folder.preparing():
            (folder.path / "orders").write_bytes(marshal.dumps(cast(dict[str, Any], orders)))
            with folder.output.open("ab") as output:
                self.process = subprocess.Popen(
                    [*warden, folder.path / "orders"],
                    stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                    stdout=subprocess.PIPE if piped else output,
                    stderr=output,
                    bufsize=0,
                    # Ctrl-C is for refute alone, which then ends the run in order.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )

    def wait(self) -> Ending:
        """Returns once every process of the tree has ended."""
        self.process.wait()
        try:
            report = (self.folder.path / "ending").read_text()
        except OSError:
            report = ""
        return _ending(report, self._limits)

    def output(self, last_bytes: int | None = None) -> str:
        """The end of what the tree has printed."""
        with contextlib.suppress(OSError), self.folder.output.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - (last_bytes or self._limits.output_mb * MB)))
            return file.read().decode(errors="replace")
        return ""

    def last_words(self) -> str:
        return self.output(LAST_WORDS_BYTES).strip().rpartition("\n")[2]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def close(self) -> None:
        # A forked copy of refute must leave its parent's runs alone.
        if os.getpid() == self._owner:
            with self._closing:
                self.stop()
                remove_tree(str(self.folder.path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _ending(report: str, limits: Limits) -> Ending:
    match report.split():
        case ["exit", status] if int(status) >= 0:
            return Ending(int(status), f"exited with status {status}")
        case ["exit", status]:
            cause = signal.strsignal(-int(status)) or f"signal {-int(status)}"
            return Ending(int(status), f"crashed ({cause.lower()})")
        case ["wall"]:
            return Ending(None, f"timed out after {limits.wall_seconds:g} s", timed_out=True)
        case ["cpu"]:
            return Ending(None, f"used more than {limits.cpu_seconds:g} s of CPU", timed_out=True)
        case ["memory"]:
            return Ending(None, f"used more than {limits.memory_mb} MB of memory")
        case ["processes"]:
            return Ending(None, f"ran more than {limits.processes} processes")
        case ["output"]:
            return Ending(None, f"printed more than {limits.output_mb} MB")
    return Ending(None, "was stopped")
