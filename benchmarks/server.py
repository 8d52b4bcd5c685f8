"""Times the language server from outside, and watches its memory over many edits.

    uv run python benchmarks/server.py [--edits 5000]

The project is a copy of the installed rich, and the edited file its 1,000-line `table.py`.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
import rich

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from lsp_support import Editor

MODULE = "rich/table.py"
ANCHOR = "        self.rows.append(Row("
EXAMPLE = 'def double(x):\n    """\n    >>> double(2)\n    4\n    """\n    return 2 * x\n'
RUNS = 10


def family(editor: Editor) -> list[psutil.Process]:
    return [editor.process, *editor.process.children(recursive=True)]


def megabytes(editor: Editor) -> float:
    """Of all the server's processes, with shared pages counted once where the system can."""
    sizes = (process.memory_full_info() for process in family(editor))
    return sum(getattr(size, "pss", size.uss) for size in sizes) / 2**20


def cpu_seconds(editor: Editor) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in family(editor))


async def squiggle(editor: Editor, source: str, number: int) -> float:
    """Milliseconds from an edit to its diagnostic."""
    name = f"made_up_{number}_"
    text = source.replace(ANCHOR, f"        import os; os.{name}()\n{ANCHOR}", 1)
    start = time.perf_counter()
    editor.type(MODULE, text) if number else editor.open(MODULE, text)
    while not any(name in found.message for found in editor.diagnostics(MODULE)):
        await editor.client.wait_for_notification("textDocument/publishDiagnostics")
    del editor.published[editor.uri(MODULE)][:-1]
    return 1000 * (time.perf_counter() - start)


async def edits(root: Path, count: int) -> None:
    source = (root / MODULE).read_text()
    for cache in ("cold", "warm"):
        start = time.perf_counter()
        editor = await Editor.start(root)
        await squiggle(editor, source, 0)
        print(f"start to first squiggle, {cache} cache: {time.perf_counter() - start:.2f} s")
        await editor.run("checkWorkspace")
        if cache == "cold":
            await editor.stop()
    times, used = [], cpu_seconds(editor)
    for number in range(1, count + 1):
        times.append(await squiggle(editor, source, number))
        if number % max(count // 10, 1) == 0:
            await asyncio.sleep(1)  # a pause lets the closed files catch up
            print(f"memory after {number} edits: {megabytes(editor):.1f} MB")
    used = 1000 * (cpu_seconds(editor) - used) / count
    print(f"edit to squiggle: median {statistics.median(times):.1f} ms, {used:.1f} ms of CPU")
    used = cpu_seconds(editor)
    await asyncio.sleep(10)
    print(f"idle: {10 * (cpu_seconds(editor) - used):.1f}% of a core")
    await editor.stop()


async def examples(root: Path) -> None:
    editor = await Editor.start(root)
    editor.open("double.py", EXAMPLE)
    await editor.checked("double.py")
    await asyncio.sleep(2)  # the time to find the lens and click it
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        answer = await editor.run("runContracts", "double.py")
        times.append(1000 * (time.perf_counter() - start))
        assert answer["status"] == "held", answer
    print(f"one example: first {times[0]:.0f} ms, median {statistics.median(times):.0f} ms")
    await editor.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=5000)
    count = parser.parse_args().edits
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["REFUTE_CACHE_DIR"] = f"{scratch}/cache"
        small, large = Path(scratch, "small"), Path(scratch, "large")
        small.mkdir()
        shutil.copytree(rich.__path__[0], large / "rich")
        asyncio.run(examples(small))
        asyncio.run(edits(large, count))


if __name__ == "__main__":
    main()
