"""How long `refute probe` takes on one simple function: `python benchmarks/probe.py`."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5
FUNCTIONS = {
    "with a finding": "def first(xs: list[int]) -> int:\n    return xs[0]\n",
    "without one": "def total(xs: list[int], start: int) -> int:\n    return sum(xs, start)\n",
}


def measure(path: Path) -> tuple[float, float]:
    """Wall and CPU seconds of the whole command, from start-up to exit."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "refute", "probe", path], capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


with tempfile.TemporaryDirectory() as folder:
    for label, text in FUNCTIONS.items():
        subject = Path(folder, "subject.py")
        subject.write_text(text)
        walls, cpus = zip(*(measure(subject) for _ in range(RUNS)), strict=True)
        wall, cpu = statistics.median(walls), statistics.median(cpus)
        print(f"{label}: {wall:.2f} s, {cpu:.2f} CPU s (median of {RUNS})")
