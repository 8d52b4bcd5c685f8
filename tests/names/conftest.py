import pytest

from names_support import environment_in
from refute.session.session import Checker


@pytest.fixture
def install(tmp_path):
    return environment_in(tmp_path)


@pytest.fixture
def check(project):
    """Writes a project, and gives the report of one of its files."""

    def run(files, name="app.py", python="self"):
        root = project(files)
        with Checker(str(python)) as checker:
            return checker.check(root / name)

    return run


@pytest.fixture
def accused(check):
    """The same, as the kind and the false name of each finding."""

    def run(files, name="app.py", python="self"):
        report = check(files, name, python)
        assert not report.unreadable
        lines = files[name].split("\n")
        spans = [(finding.kind, finding.span) for finding in report.findings]
        return [f"{kind} {lines[s.line - 1][s.column - 1 : s.end_column - 1]}" for kind, s in spans]

    return run
