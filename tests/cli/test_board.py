import json
import re

import pytest

PADDING = "x = 1\n" * 8
BROKEN_EXAMPLE = '"""\n>>> 1 + 1\n3\n"""\n'
FOLDERS = {
    "empty/notes.txt": "",
    "garbled/a.py": "\0",
    "half garbled/a.py": "\0",
    "half garbled/b.py": PADDING,
    "ghostly/a.py": "import absent_package\nabsent_package.anything()\n",
    "ghostly/requirements.txt": "absent-package",
    "sloppy/a.py": "import json\ndef a(): json.absent\ndef b(): json.absent\nx = 1\n",
    "<careful>/a.py": f"{BROKEN_EXAMPLE}import json\ndef a(): json.absent\n" + "x = 1\n" * 14,
    "<careful>/refute.toml": "run = false",
    "clean/a.py": PADDING,
    "also clean/a.py": PADDING,
}
NAMES = [*dict.fromkeys(name.partition("/")[0] for name in FOLDERS), "missing"]


def test_no_folder_wins_by_what_could_not_be_checked(project, refute):
    done = refute("board", *NAMES, "--json", cwd=project(FOLDERS))
    rows = json.loads(done.stdout)["folders"]
    assert done.returncode == 0
    assert [(row["folder"], row["rank"], row["rate"], row["status"]) for row in rows] == [
        ("clean", 1, 0, "checked"),
        ("also clean", 1, 0, "checked"),
        ("<careful>", 3, 10, "checked"),
        ("sloppy", 4, 50, "checked"),
        ("ghostly", 5, 0, "partial"),
        ("half garbled", 6, 0, "partial"),
        ("empty", None, None, "unchecked"),
        ("garbled", None, None, "unchecked"),
        ("missing", None, None, "unchecked"),
    ]
    assert (rows[2]["fabrications"], rows[2]["broken_examples"], rows[2]["lines"]) == (1, 1, 20)
    assert rows[3]["commonest"] == [{"kind": "ATTR", "token": "json.absent", "count": 2}]


def test_examples_that_were_not_checked_are_ranked_as_broken(project, refute):
    root = project(FOLDERS | {"vague/a.py": '"""\n>>> nobody_defined()\n1\n"""\nx = 1\n'})
    shown = refute("board", "vague", "sloppy", "clean", cwd=root).stdout
    assert re.search(r"1 +clean +0\.00 +0 +none stated", shown)
    assert re.search(r"2 +vague +0\.00 to 20\.00 +0 +not checked", shown)


def test_the_table_shows_both_kinds_of_defect_and_the_caveat(project, refute):
    root = project(FOLDERS)
    shown = refute("board", "sloppy", "<careful>", "ghostly", "--out", "b.md", cwd=root).stdout
    assert re.search(r"1 +<careful> +10\.00 +1 +1 of 1 +20 +1 +100%", shown)
    assert re.search(r"3 +ghostly +at least 0\.00", shown)
    page = (root / "b.md").read_text()
    assert re.search(r"\| +1 \| \\<careful\\> \| +10\.00 \|", page)
    for text in (shown, page):
        assert "Attempting less scores better" in text
        assert "ATTR `json.absent` (2 times)" in text
        assert "imports not checked: `absent_package`" in text


def test_the_bars_are_to_scale(project, refute):
    root = project(FOLDERS)
    refute("board", "sloppy", "<careful>", "empty", "--out", "out/b.html", cwd=root)
    page = (root / "out/b.html").read_text()
    bars = re.findall(r'<i class="(\w+)" [^>]*width:([\d.]+)%', page)
    assert bars == [("names", "10.0"), ("examples", "10.0"), ("names", "100.0")]
    assert "<careful>" not in page
    assert "&lt;careful&gt;" in page


@pytest.mark.parametrize(
    ("args", "said"),
    [(["clean", "--out", "b.pdf"], ".md or .html"), (["empty", "missing"], "no folder could be")],
)
def test_a_board_that_cannot_be_made_says_why(project, refute, args, said):
    done = refute("board", *args, cwd=project(FOLDERS))
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
