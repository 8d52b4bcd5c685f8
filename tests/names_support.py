import re
import venv

MARK = re.compile(r"# (expect|quiet): ([\w-]+)")


def environment_in(parent):
    """A real, empty virtual environment. Calling it installs {path: text} and gives its folder."""
    folder = parent / "environment"
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/python*/site-packages")

    def write(files):
        for name, text in files.items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_text(text)
        return folder

    return write


def assert_marks(checker, project, files):
    """The first file has just the findings, and at least the reasons, that its lines name."""
    [(name, text), *_] = files.items()
    path = project(files) / name
    lines = enumerate(text.split("\n"), 1)
    marks = [(number, *found.groups()) for number, line in lines if (found := MARK.search(line))]
    findings = [(each.span.line, each.kind) for each in checker.check(path).findings]
    assert findings == [(line, kind) for line, mark, kind in marks if mark == "expect"]
    quiet = {(line, key) for line, mark, key in marks if mark == "quiet"}
    reasons = {(each.span.line, each.reason) for each in checker.explain(path, dict(quiet))}
    assert quiet <= reasons
