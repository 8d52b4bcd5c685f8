"""Finds, measures and ends the processes below the warden."""

from __future__ import annotations

import os
import signal
import sys

PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
PS = "/bin/ps"
HAS_PROC = sys.platform == "linux"


class Process:
    def __init__(self, parent: int, group: int, cpu_seconds: float, resident_bytes: int) -> None:
        self.parent = parent
        self.group = group
        self.cpu_seconds = cpu_seconds
        self.resident_bytes = resident_bytes


class Tree:
    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._members: set[int] = set()
        self._strangers: set[int] = set()

    def usage(self, memory_limit: int) -> tuple[int, float, int]:
        """The number of processes, their CPU seconds, and their resident bytes."""
        members = self._look()
        reaped = os.times()
        cpu = reaped.children_user + reaped.children_system if HAS_PROC else 0
        memory = sum(process.resident_bytes for process in members.values())
        if HAS_PROC and memory > memory_limit:
            memory = sum(_own_share(pid, process) for pid, process in members.items())
        return len(members), cpu + sum(p.cpu_seconds for p in members.values()), memory

    def end(self) -> None:
        """On Linux orphans pass to the warden, so none is left once it has no child."""
        while True:
            self._strangers.clear()
            # The group is all that is known where `ps` cannot be run.
            for pid in self._look() or ([] if HAS_PROC else [self._leader, -self._leader]):
                _kill(pid)
            try:
                os.wait()
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
            except ChildProcessError:
                return

    def _look(self) -> dict[int, Process]:
        if HAS_PROC:
            running = {int(name) for name in os.listdir("/proc") if name.isdigit()}
            self._strangers &= running
            table = {pid: p for pid in running - self._strangers if (p := _from_proc(pid))}
        else:
            table = _from_ps()
        members = {p for p in table if p in self._members or table[p].group == self._leader}
        parents = members | {os.getpid()}
        while parents := {pid for pid in table.keys() - members if table[pid].parent in parents}:
            members |= parents
        # A process whose parent ended during this look may yet turn out to be ours.
        settled = table.keys() | self._strangers | {0}
        others = table.keys() - members
        if all(table[pid].parent in settled for pid in others):
            self._strangers |= others
        if not HAS_PROC:
            # With no way to adopt orphans, they are known only from an earlier look.
            self._members = members
        return {pid: table[pid] for pid in members}


def _kill(pid: int) -> None:
    try:
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return


def _from_proc(pid: int) -> Process | None:
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            fields = file.read().rpartition(b")")[2].split()
        cpu_seconds = sum(map(int, fields[11:15])) / TICKS_PER_SECOND
        return Process(int(fields[1]), int(fields[2]), cpu_seconds, int(fields[21]) * PAGE_BYTES)
    except (OSError, IndexError):
        return None


def _own_share(pid: int, process: Process) -> int:
    """Resident bytes, with each shared page split among its users; slower to find."""
    try:
        with open(f"/proc/{pid}/smaps_rollup", "rb") as file:
            return sum(int(line.split()[1]) * 1024 for line in file if line.startswith(b"Pss:"))
    except ProcessLookupError:
        return 0
    except OSError:
        return process.resident_bytes


def _from_ps() -> dict[int, Process]:
    import subprocess

    columns = [f"-o{name}=" for name in ("pid", "ppid", "pgid", "rss", "time")]
    quiet = subprocess.DEVNULL
    try:
        ps = subprocess.Popen([PS, "-A", *columns], stdout=subprocess.PIPE, stderr=quiet, text=True)
    except OSError:  # It is setuid on macOS, so an agent's own sandbox refuses it.
        return {}
    rows = [line.split() for line in ps.communicate()[0].splitlines()]
    return {
        int(pid): Process(int(parent), int(group), _seconds(clock), int(kilobytes) * 1024)
        for pid, parent, group, kilobytes, clock in rows
        if int(pid) != ps.pid
    }


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace("-", ":").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600, 86400), strict=False))
