"""`check --fix`: a mended program must do what its author meant, and any other stays as it was."""

import os
import subprocess
import sys

import pytest

FRAMES = 'import pandas as pd\na = pd.DataFrame({"n": [1.0, None]})\nb = pd.DataFrame({"n": [3]})\n'
# Each is what comes before, the false line, the line that it becomes, and what must then be true.
MENDED = [
    (FRAMES, "x = b.append(b)", "x = pd.concat([b, b])", "len(x) == 2"),
    (
        FRAMES,
        "x = a.append([b, b], sort=True)",
        "x = pd.concat([a, b, b], sort=True)",
        "len(x) == 4",
    ),
    (FRAMES + "c = [b, b]\n", "x = a.append(c)", "x = pd.concat([a, *c])", "len(x) == 4"),
    (
        FRAMES,
        'x = b.append({"n": 4})',
        'x = pd.concat([b, pd.DataFrame([{"n": 4}])])',
        "x.n.sum() == 7",
    ),
    (FRAMES, 'x = a.fillna(method="pad", limit=1)', "x = a.ffill(limit=1)", "x.n.sum() == 2"),
    (
        FRAMES,
        'x = b.sort_values("n", reverse=True)',
        'x = b.sort_values("n", ascending=False)',
        "len(x)",
    ),
    (FRAMES, "x = b.applymap(str)", "x = b.map(str)", "x.n[0] == '3'"),
    (
        "import numpy\nv = numpy.ones(1)\n",
        "x = numpy.asscalar(v + 1)",
        "x = (v + 1).item()",
        "x == 2",
    ),
    ("import numpy as np\n", "x = np.NINF ** 2", "x = (-np.inf) ** 2", "x > 0"),
    ("import numpy as np\n", "x = np.Inf, np.float(2)", "x = np.inf, float(2)", "x[1] == 2"),
    ("", "x = not {1: 2}.has_key(0 or 1)", "x = not ((0 or 1) in {1: 2})", "x is False"),
    ("", "x = ' a'.trim().toUpperCase()", "x = ' a'.strip().upper()", "x == 'A'"),
    ("", "x = sorted([1, 2], ascending=False)", "x = sorted([1, 2], reverse=True)", "x == [2, 1]"),
    ("import datetime\n", "x = datetime.now()", "x = datetime.datetime.now()", "x.year"),
    (
        "",
        "from collections import Sized",
        "from collections.abc import Sized",
        "isinstance([], Sized)",
    ),
    (
        "import sys\n",
        "x = textwrap.dedent(' a')",
        "import textwrap\nx = textwrap.dedent(' a')",
        "x == 'a'",
    ),
    ("import sys\n", "x = np.ones(2)", "import numpy as np\nx = np.ones(2)", "x.sum() == 2"),
    (
        "def f(max_retries): return max_retries\n",
        "x = f(maxRetries=2)",
        "x = f(max_retries=2)",
        "x == 2",
    ),
    (
        "class Box:\n    def receive(self): return 1\n",
        "x = Box().recieve()",
        "x = Box().receive()",
        "x",
    ),
    (
        "import asyncio\nasync def one(): return 1\nasync def two():\n",
        "    return one().real",
        "    return (await one()).real",
        "asyncio.run(two()) == 1",
    ),
]
OWN = "class Box:\n    def {}(self): ...\nBox().{}()\n"
PAIRS = "lock:unlock close:clone weight:height get_users:get_user load:loads layer1:layer2"
PAIRS += " _cache:cache set_size:get_size contract:contact created:create encode:decode Item:item"
LEFT = [OWN.format(*pair.split(":")) for pair in PAIRS.split()] + [
    FRAMES + "a.append(b)\n",
    FRAMES + "def f(row):\n    return a.append(row)\n",
    FRAMES + "x = a.append(  # with care\n    b)\n",
    FRAMES + "def f(how):\n    return a.fillna(method=how)\n",
    "import numpy as np\nfloat = 1\nx = np.float(2)\n",
    "def order(descending): ...\norder(ascending=True)\n",
    "def login():\n    return token\n",
    "class list:\n    def append(self, x): ...\nlist().push(1)\n",
    "import json\njson.stringify({}, None, 2)\n",
]
FALSE, TRUE = "print('é'.trim())", "print('é'.strip())"


@pytest.fixture
def fix(refute):
    return lambda root, *more: refute("check", "--fix", "--python", sys.executable, *more, cwd=root)


def test_sure_fixes_keep_the_meaning_and_guesses_are_not_made(project, fix):
    files = {
        f"m{n}.py": f"{top}{false}\nassert {test}\n"
        for n, (top, false, _, test) in enumerate(MENDED)
    }
    left = {f"left{n}.py": text for n, text in enumerate(LEFT)}
    root = project(files | left)
    done = fix(root, "--format", "concise")
    written = [(root / name).read_text() for name in files]
    assert written == [f"{top}{true}\nassert {test}\n" for top, _, true, test in MENDED]
    subprocess.run(
        [sys.executable, "-c", f"import {', '.join(n[:-3] for n in files)}"], cwd=root, check=True
    )
    assert {name: (root / name).read_text() for name in left} == left
    assert {line.partition(":")[0] for line in done.stdout.splitlines() if ".py:" in line} == set(
        left
    )
    assert "fixed m0.py:4: Rewrite: `b.append(b)` to `pd.concat([b, b])`" in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize(
    "head, encoding, end",
    [
        ("", "utf-8-sig", "\r\n"),
        ("# coding: latin-1\n", "latin-1", "\n"),
        ("pass\r\n", "utf-8", ""),
    ],
)
def test_a_file_keeps_its_form_and_a_dry_run_is_the_same_patch(
    project, fix, git, head, encoding, end
):
    root = project({})
    path, before, after = (
        root / "app.py",
        *(f"{head}{x}{end}".encode(encoding) for x in (FALSE, TRUE)),
    )
    path.write_bytes(before)
    path.chmod(0o750)
    command = [sys.executable, "-m", "refute", "check", "--fix", "--dry-run"]
    shown = subprocess.run(command, cwd=root, capture_output=True)
    assert (shown.returncode, path.read_bytes()) == (1, before)
    assert fix(root).returncode == 0
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (after, 0o750)
    path.write_bytes(before)
    (root / "patch").write_bytes(shown.stdout)
    git(root, "apply", "patch")
    assert path.read_bytes() == after


def test_a_change_is_fixed_and_old_faults_are_left(project, commit, fix):
    root = project({"app.py": "[].push(1)\n"})
    commit(root)
    (root / "app.py").write_text(f"[].push(1)\n{FALSE}\n")
    assert fix(root, "--diff", "HEAD").returncode == 0
    assert (root / "app.py").read_text() == f"[].push(1)\n{TRUE}\n"


@pytest.mark.skipif(os.name == "posix" and os.getuid() == 0, reason="root may write any file")
def test_a_read_only_file_is_left(project, fix):
    root = project({"app.py": FALSE})
    (root / "app.py").chmod(0o444)
    assert "read-only" in fix(root).stderr
    assert (root / "app.py").read_text() == FALSE


@pytest.mark.parametrize("options", [["--dry-run"], ["--fix", "-"]])
def test_options_that_make_no_sense_are_refused(refute, options):
    done = refute("check", *options)
    assert (done.returncode, "--fix" in done.stderr.splitlines()[-1]) == (2, True)


def test_each_fix_is_listed_on_its_line_of_the_fixed_file(project, refute):
    root = project({"a.py": "import json\n[].push(1)\nsys.argv\nos.getcwd()\n"})
    listed = refute("check", "--fix", cwd=root).stderr.splitlines()
    lines = (root / "a.py").read_text().splitlines()
    fixed = [lines[int(row.split(":")[1]) - 1] for row in listed]
    assert fixed == ["[].append(1)", "sys.argv", "os.getcwd()"]
