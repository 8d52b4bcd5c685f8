"""The tools: which command each runs, and which of its options a model may set."""

import os
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from refute.claims.results import Audit
from refute.commands.check import Check
from refute.commands.claims import Claims
from refute.commands.clones import FindClones
from refute.commands.command import Command
from refute.commands.describe import Describe
from refute.commands.examples import RunExamples
from refute.commands.job import Job
from refute.commands.probe import Probe
from refute.commands.score import ScoreTests
from refute.commands.testlint import LintTests
from refute.finding import RefuteError
from refute.mcp.results import fitted
from refute.output import claims as claims_output
from refute.output import probe as probe_output
from refute.output.json import Json, file_json
from refute.output.style import shown
from refute.probe.catalogue import CATALOGUE
from refute.probe.results import FileProbe
from refute.project.files import NOTEBOOK, PYTHON, is_notebook
from refute.project.projects import holds_home, is_project_root, project_root
from refute.session.results import FileReport
from refute.session.summary import Results

# No import can reach this name, so a snippet hides no module.
SNIPPET = "<snippet>.py"
FENCED = re.compile(r"\A(\s*)```\w*(.*)```\s*\Z", re.DOTALL)
CODE = "Source to use in place of a file. Nothing is written."
FILE = "A Python file. With `code`: the file that it stands for."
PART = "The project's root, or a file or folder in it."
PROPERTIES = "More promises to test. " + " ".join(f"`{k}`: {v}." for k, v in CATALOGUE.items())


@dataclass(frozen=True)
class Tool:
    command: type[Command[Any]]
    description: str
    arguments: Mapping[str, str | None]
    """`path`, `code` and options of the command, each with any help that replaces its own."""
    required: tuple[str, ...] = ()
    """Besides those that the command requires."""
    fixed: Mapping[str, object] = field(default_factory=dict)
    path_option: str = "paths"
    """The command's option that gets the tool's `path`."""
    fields: Callable[[Any, Path], Json] | None = None
    """Makes the result's fields, where they are not the command's JSON."""
    runs_code: bool = False
    """Such a tool takes one file, and is not marked read-only: clients call those unasked."""


def _check_fields(results: Results, subject: Path) -> Json:
    def gravity(report: FileReport) -> tuple[int, bool, int]:
        return len(report.findings), bool(report.unreadable), len(report.not_checked)

    notable = [r for r in results.reports if r.path == subject or any(gravity(r))]
    files = {shown(r.path): file_json(r) for r in sorted(notable, key=gravity, reverse=True)}
    return {"files_checked": results.totals.files, "files": files}


def _probe_fields(probes: list[FileProbe], subject: Path) -> Json:
    if probes[0].unreadable:
        raise RefuteError(f"{shown(subject)} cannot be read: {probes[0].unreadable}")
    return probe_output.file_json(probes[0])


def _claims_fields(audit: Audit, _: Path) -> Json:
    worst_first = sorted(audit.claims, key=lambda claim: -claim.verdict.rank)
    fields = claims_output.as_json(replace(audit, claims=tuple(worst_first)))
    fields["counts"] = fields.pop("summary")
    return fields


TOOLS = {
    "check": Tool(
        Check,
        "Find made-up packages, modules, attributes and arguments in Python.\n\n"
        "Asks the project's interpreter, and runs none of the project's code. By default it "
        "checks the whole project. What is under `not_checked` is neither upheld nor refuted.",
        {
            "path": "A file or folder. With `code`: the file that it stands for.",
            "code": CODE,
            "diff": None,
        },
        fixed={"run_examples": False},
        fields=_check_fields,
    ),
    "describe": Tool(
        Describe,
        "Get the real members, signature and purpose of a module, class or function.\n\n"
        "The answer is for the version that the project has installed. Use it before you call an "
        "unfamiliar API, and after a finding.",
        {"name": None, "path": "A file or folder of the project whose interpreter is asked."},
        path_option="path",
    ),
    "contracts": Tool(
        RunExamples,
        "Run the `>>>` examples in a file's docstrings, in a sandbox, and report those that fail."
        "\n\nGive `path`, `code` or both. `unstated` lists the functions that have no example.",
        {"path": FILE, "code": CODE, "function": None},
        path_option="path",
        runs_code=True,
    ),
    "probe": Tool(
        Probe,
        "Search for an input on which a function breaks its signature or docstring.\n\n"
        "Calls the functions that look pure, or only `function`, in a sandbox. Each finding has a "
        "`repro` to run. Give `path`, `code` or both. That nothing failed is no proof.",
        {"path": FILE, "code": CODE, "function": None, "properties": PROPERTIES, "seed": None},
        fields=_probe_fields,
        runs_code=True,
    ),
    "claims": Tool(
        Claims,
        "Check each claim in a description of a change against the change's diff.\n\n"
        "Use it before you commit, or report that work is done. `contradicted` and `pants-on-fire` "
        "cite their proof: finish the work or correct the text. `unverifiable` is not a pass.",
        {
            "description": None,
            "base": "The git ref that the change starts from: `HEAD` for what is not committed "
            "yet. By default the main branch.",
            "head": "The git ref that it ends at. By default the working tree.",
            "path": "A folder of the repository.",
        },
        required=("description",),
        fixed={"plugins": False, "uncommitted": True},
        path_option="repo",
        fields=_claims_fields,
    ),
    "testlint": Tool(
        LintTests,
        "Find tests that cannot fail, repeat another, assert little or reach no real code.\n\n"
        "Reads Python, JavaScript, TypeScript and Go, and runs nothing.",
        {"path": PART, "base": None},
    ),
    "score": Tool(
        ScoreTests,
        "Grade a test suite from 0 to 100 by its smells, and say what each deduction is for.\n\n"
        "It runs no test. `regressions` compares it with the saved baseline, if there is one.",
        {"path": PART},
    ),
    "clones": Tool(
        FindClones,
        "Find copied code. The clusters that waste the most lines come first.",
        {"path": PART, "min_lines": None, "normalize_idents": None},
    ),
}


def call(job: Job, name: str, arguments: dict[str, Any], online: bool) -> Json:
    """Runs in a worker process."""
    tool, options = TOOLS[name], dict(arguments)
    code = options.pop("code", "")
    path = options.pop("path", "" if code or tool.runs_code else ".")
    with _subject(job, path, code) as subject:
        _require_in_reach(subject, tool.runs_code)
        if tool.runs_code and os.path.isdir(subject):
            raise RefuteError(f"{path} is a folder; name one file")
        options[tool.path_option] = [str(subject)] if tool.path_option == "paths" else subject
        if hasattr(tool.command, "online"):
            options["online"] = online
        command = tool.command(**options, **tool.fixed)
        result = command.run(job)
    fields = tool.fields(result, subject) if tool.fields else command.as_json(result)
    return fitted(command.summary(result), fields)


def _require_in_reach(subject: Path, runs_code: bool) -> None:
    """A model's path must not make the user's other files readable, or quote them."""
    real, served = subject.resolve(), Path.cwd().resolve()
    is_below, is_in_project = real.is_relative_to(served), is_project_root(project_root(real))
    if is_below and not holds_home(served):
        return
    if runs_code:
        is_in_dot_folder = any(part.startswith(".") for part in real.parts[len(served.parts) :])
        is_in_reach = is_below and (real.parent == served or is_in_project) and not is_in_dot_folder
    else:
        is_in_reach = real.suffix in (*PYTHON, NOTEBOOK) or is_in_project or not real.is_file()
    if not is_in_reach:
        raise RefuteError(f"{shown(subject)} is not in a project below {served}, which is served")


@contextmanager
def _subject(job: Job, path: str, code: str) -> Iterator[Path]:
    if not path and not code:
        raise RefuteError("give `path`, `code` or both")
    if "\0" in path:
        raise RefuteError("a path cannot hold a null character")
    file = Path(os.path.abspath(os.path.expanduser(path)))
    if not code:
        if not os.path.exists(file):  # a model cannot see the server's working folder
            raise RefuteError(f"there is no {path}; relative paths start from {Path.cwd()}")
        yield file
        return
    if os.path.isdir(file) or is_notebook(file):
        file = (file if os.path.isdir(file) else file.parent) / SNIPPET
        code = textwrap.dedent(FENCED.sub(r"\1\2", code))
    with job.holding(file, code):
        yield file
