"""Time and memory of `refute check` as a project, or one file, grows.

python benchmarks/growth.py project 30000 300000 3000000
python benchmarks/growth.py file 5000 50000
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEADER = "import json\nimport re\nfrom dataclasses import dataclass\nfrom pathlib import Path\n"
BLOCK = """

@dataclass
class Record{n}:
    name: str
    folder: Path

    def words(self) -> list[str]:
        found = []
        for word in re.split(r"\\s+", self.name.strip()):
            if word and not word.startswith("#"):
                found.append(word.lower())
        return found


class Special{n}(Record{n}):
    def load(self):
        return json.loads((self.folder / self.words()[0]).read_text(encoding="utf-8"))


def use{n}(record: Record{n}, other: {other}) -> int:
    if record.name.endswith("!"):
        return len(record.load())
    return len(other.words()) + len(Special{n}(record.name, Path()).words())
"""
BLOCKS_PER_FILE = 20
FILES_PER_FOLDER = 50


def write(root, lines, per_file):
    """Each file uses a class of an earlier one, and holds one false name."""
    (root / "pyproject.toml").touch()
    blocks = lines // BLOCK.count("\n")
    for number, first in enumerate(range(0, blocks, per_file)):
        earlier = number // 2
        text, other = HEADER, f"Record{earlier * per_file}"
        if number:
            text += f"from part{earlier // FILES_PER_FOLDER}.file{earlier} import {other}\n"
        text += "".join(BLOCK.format(n=n, other=other) for n in range(first, first + per_file))
        folder = root / f"part{number // FILES_PER_FOLDER}"
        folder.mkdir(exist_ok=True)
        (folder / "__init__.py").touch()
        (folder / f"file{number}.py").write_text(f"{text}\n\nRecord{first}.made_up{first}()\n")
    return number + 1


def measure(root, cache):
    command = [sys.executable, "-m", "refute", "check", root, "--no-run", "--format", "concise"]
    start = time.perf_counter()
    environment = {**os.environ, "REFUTE_CACHE_DIR": cache}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        findings = process.stdout.read().count(" ATTR ")
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1024, findings


def main(shape, *sizes):
    for lines in map(int, sizes):
        with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as cache:
            per_file = BLOCKS_PER_FILE if shape == "project" else lines // BLOCK.count("\n")
            faults = write(Path(root), lines, per_file)
            (cold, memory, found), (again, _, _) = measure(root, cache), measure(root, cache)
            with Path(root, "part0", "file0.py").open("a") as imported_by_all:
                imported_by_all.write("\n\ndef added():\n    return 1\n")
            edited, _, _ = measure(root, cache)
            print(
                f"{lines:>9,} lines: cold {cold:.1f} s, again {again:.1f} s, "
                f"with one more function {edited:.1f} s, "
                f"largest process {memory:.0f} MB, {found} of {faults} faults found"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
