"""Programs with the probe's verdict on the line: `# expect: KIND repro`."""

import re
import subprocess
import sys
import textwrap

from refute.session.probe import probe_file
from refute.session.session import Checker

REPLAY = "import sys, subject; exec(sys.argv[1], vars(subject))"


def probed(project, text, python=None, **options):
    path = project({"subject.py": textwrap.dedent(text)}) / "subject.py"
    with Checker(python=python and str(python)) as checker:
        return probe_file(checker, path, **{"timeout": 120, **options})


def only(project, text, **options):
    (result,) = probed(project, text, **options).functions
    return result


def assert_as_marked(project, text, python=None):
    """The marked findings and no others; every other function ran, and nothing failed."""
    result = probed(project, text, python)
    lines = enumerate(textwrap.dedent(text).split("\n"), 1)
    marked = [
        (n, *m.groups()) for n, line in lines if (m := re.search(r"# expect: (\w+) ?(.*)", line))
    ]
    repros = {line: repro for line, _, repro in marked}
    found = [(f.span.line, f.kind, repros.get(f.span.line) and f.repro) for f in result.findings]
    assert found == marked, f"{set(found) ^ set(marked)}"
    assert [(f.function, f.reason) for f in result.functions if f.status == "UNCHECKED"] == []
    return result


def replay(result, finding, python=sys.executable):
    """The last line of the traceback, if any, that the repro gives outside refute."""
    done = subprocess.run(
        [python, "-B", "-c", REPLAY, finding.repro],
        cwd=result.path.parent,
        capture_output=True,
        text=True,
        timeout=120,
    )
    return done.stderr.strip().rpartition("\n")[2]
