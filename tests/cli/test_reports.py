"""`refute check --report`."""

import json
import re
import subprocess
import sys
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from refute.output import markdown

SOURCE = '''\
import json
import absent_package  # pip install absent-package
def save(thing):
    """
    >>> 1 + 1
    2
    """
    thing.anything()
    json.serialise("</code><script>alert(1)</script> &amp; ```")
    return json.dumps(1)
'''


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def marks(report):
    return "".join(re.findall(r"^(\S) .*?\d+ \|", report.read_text(), re.MULTILINE))


def written(root):
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*.refute.*"))


def test_markdown_marks_each_line_and_numbers_the_findings(project, refute):
    root = project({"app.py": SOURCE})
    assert refute("check", "--no-run", "--report", "app.py", cwd=root).returncode == 1
    report = root / "app.py.refute.md"
    assert marks(report) == ".?..??.?X."
    assert "1. Line 9, **ATTR**" in report.read_text()
    assert "X [1]  9 |     json.serialise(" in report.read_text()
    page = Page(MarkdownIt().render(report.read_text()))
    assert all(line in page.text for line in SOURCE.splitlines())


def test_html_is_self_contained_and_source_stays_text(project, refute):
    root = project({"<b>.py": SOURCE.replace("import absent_package", "import os")})
    refute("check", "--report=html", cwd=root)
    page = Page((root / "<b>.py.refute.html").read_text())
    assert all(line in page.text for line in ["<b>.py", *SOURCE.splitlines()[2:]])
    assert not {"script", "link", "img"} & {tag for tag, _ in page.tags}
    ids = {attrs["id"]: attrs["class"] for _, attrs in page.tags if "id" in attrs}
    assert {attrs["href"] for _, attrs in page.tags if "href" in attrs} == {"#finding-1", "#L9"}
    assert "finding-1" in ids
    assert [ids[f"L{n}"] for n in (5, 8, 9, 10)] == [
        f"line {mark}" for mark in ("held", "not_checked", "refuted", "quiet")
    ]


def test_reports_are_written_only_when_asked_and_overwritten(project, refute):
    root = project({"a/app.py": SOURCE, "b/app.py": "import os\n"})
    refute("check", "--no-run", cwd=root)
    assert written(root) == []
    project({"out/b/app.py.refute.md": "stale"})
    refute("check", "--no-run", "--report", "both", "--out", "out", cwd=root)
    assert written(root) == [f"out/{d}/app.py.refute.{s}" for d in "ab" for s in ("html", "md")]
    assert marks(root / "out/b/app.py.refute.md") == "."


def test_lines_that_nobody_looked_at_are_not_painted_clean(project, commit, refute):
    root = project({"edited.py": "import json\njson.absent\n"})
    commit(root)
    project({"edited.py": "import json\njson.absent\nx = 1\n", "broken.py": "x = 1\ndef (\n"})
    refute("check", "--report", "--diff", "main", cwd=root)
    assert marks(root / "broken.py.refute.md") == "?X"
    assert marks(root / "edited.py.refute.md") == "??."


def test_a_notebooks_undecided_lines_are_marked(project, refute):
    cells = [{"cell_type": "code", "source": s} for s in ("x = 1", "def f(a):\n  a.anything()")]
    root = project({"n.ipynb": json.dumps({"cells": cells})})
    refute("check", "--report", cwd=root)
    assert marks(root / "n.ipynb.refute.md") == "..?"


def test_a_report_never_writes_through_a_link(project, refute):
    root = project({"a.py": "", "notes.txt": "mine"})
    (root / "a.py.refute.md").symlink_to("notes.txt")
    done = refute("check", "--report", cwd=root)
    assert (done.returncode, (root / "notes.txt").read_text()) == (2, "mine")
    assert "a.py.refute.md" in done.stderr


def test_a_report_that_cannot_be_finished_leaves_the_old_one(project):
    root = project({"a.py": "", "a.py.refute.html": "old"})
    program = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10));"
    program += "from refute.commands.writing import Path, write_file;"
    program += "write_file(Path('a.py.refute.html'), 'longer than the limit')"
    done = subprocess.run([sys.executable, "-Bc", program], cwd=root, capture_output=True)
    assert b"cannot write a.py.refute.html" in done.stderr
    assert [path.read_text() for path in root.glob("*refute*")] == ["old"]


@given(st.text("a`*_[]()<>&#!\\|~ ", min_size=1).filter(lambda text: text == text.strip()))
def test_any_text_survives_markdown(text):
    for escape, tags in [(markdown.plain, ["p"]), (markdown.code, ["p", "code"])]:
        page = Page(MarkdownIt().render(f"x {escape(text)} x"))
        assert (page.text, [tag for tag, _ in page.tags]) == (f"x {text} x\n", tags)
