"""Files as people really save them give the findings of the clean file, or name their fault."""

import os

from refute.syntax.text import MAX_BYTES

CLEAN = '''\
# notes
import json


def save(note):
    """
    >>> len("é")
    2
    """
    return "é", json.serialise(note)
'''
VARIANTS = {
    "bom.py": b"\xef\xbb\xbf" + CLEAN.encode(),
    "crlf.py": CLEAN.replace("\n", "\r\n"),
    "cr.py": CLEAN.replace("\n", "\r"),
    "cookie.py": CLEAN.replace("# notes", "# coding: latin-1").encode("latin-1"),
    "form_feed.py": CLEAN.replace("\n\n\n", "\n\f\n\n").replace("notes", "a\fb\u2028c"),
    "emoji.py": CLEAN.replace('return "é"', 'return "🎉"'),
    "no_last_newline.py": CLEAN.rstrip(),
    "my notes/café (1).py": CLEAN,
}


def essence(result):
    findings = result["findings"] + result["contracts"]["findings"]
    return result["lines"], [(f["kind"], f["line"], f["column"], f["token"]) for f in findings]


def test_the_way_that_a_file_was_saved_changes_nothing(project, check_json):
    _, files = check_json(
        project({"clean.py": CLEAN, "tabs.py": CLEAN.replace("    ", "\t"), **VARIANTS})
    )
    lines, findings = essence(files["clean.py"])
    assert [finding[:3] for finding in findings] == [("ATTR", 10, 22), ("CONTRACT", 7, 9)]
    assert {name: essence(files[name]) for name in VARIANTS} == dict.fromkeys(
        VARIANTS, (lines, findings)
    )
    tabbed = [(kind, line, column - 3, token) for kind, line, column, token in findings]
    assert essence(files["tabs.py"]) == (lines, tabbed)


def test_an_unreadable_file_is_named_and_the_rest_are_checked(project, check_json, refute):
    causes = {
        "binary.py": (b"\x7fELF\0\0\0", "binary"),
        "utf16.py": (CLEAN.encode("utf-16"), "UTF-16"),
        "latin1.py": (CLEAN.encode("latin-1"), "not UTF-8"),
        "huge.py": ("#" * (MAX_BYTES + 1), "larger than the limit"),
        "broken.ipynb": ("{", "not a notebook"),
    }
    root = project({name: text for name, (text, _) in causes.items()} | {"good.py": "import os\n"})
    (root / "dangling.py").symlink_to("gone.py")
    os.mkfifo(root / "pipe.py")
    reasons = {name: reason for name, (_, reason) in causes.items()}
    reasons |= {"dangling.py": "no such file", "missing.py": "no such file", "pipe.py": "regular"}

    status, files = check_json(root, ".", "missing.py")
    assert (status, files.pop("good.py")["status"]) == (2, "checked")
    assert files.keys() == reasons.keys()
    for name, result in files.items():
        assert (result["status"], result["findings"]) == ("unreadable", [])
        assert reasons[name] in result["reason"]

    shown = refute("check", ".", "missing.py", cwd=root).stdout
    assert "binary.py UNREADABLE a binary file" in shown
    assert shown.splitlines()[-1].startswith("8 files could not be checked")


def test_a_lone_unreadable_file_never_reads_as_clean(project, refute):
    done = refute("check", "-", cwd=project({}), input="\0")
    assert done.returncode == 2
    assert "binary" in done.stdout
    assert "no findings" not in done.stdout.lower()


def test_output_survives_a_terminal_that_knows_only_ascii(project, refute):
    root = project({"café.py": VARIANTS["emoji.py"], os.fsdecode(b"\xff.py"): CLEAN})
    done = refute("check", "--no-run", cwd=root, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr, done.stdout.count(" ATTR ")) == (1, "", 2)
