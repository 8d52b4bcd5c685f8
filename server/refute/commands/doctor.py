"""`refute doctor`: shows the interpreter, sandbox, settings and cache in force, and tries them."""

import json
import os
import platform
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from refute import __version__
from refute.commands import options
from refute.commands.command import Command, View
from refute.commands.job import Job
from refute.environment.discovery.requirements import project_packages
from refute.finding import RefuteError
from refute.output.json import Json
from refute.output.style import Style, printable, shown
from refute.project.cache import cache_folder
from refute.project.cache_cleanup import total_bytes
from refute.project.settings import KEYS, Settings, settings_file
from refute.sandbox import Level, Policy, level_in_force, run_command
from refute.sandbox.levels import obstacle
from refute.session.projects import Project, Projects

TRIAL_SECONDS = 30
LABEL_WIDTH = 13


@dataclass(frozen=True, kw_only=True)
class Doctor(Command[Json]):
    FORMATS = ("terminal", "json")
    EPILOG = "Exit status: 0 ready; 2 something would stop a check."

    path: Annotated[
        str, options.paths_option("a file or folder of the project (default: the working folder)")
    ] = "."
    python: options.Python = None

    def run(self, job: Job) -> Json:
        if not os.path.exists(self.path):
            raise RefuteError(f"{printable(self.path)}: no such file or folder")
        return _examine(Path(os.path.abspath(self.path)), self.python)

    def exit_status(self, result: Json) -> int:
        return self.COULD_NOT_RUN if result["problems"] else 0

    def as_json(self, result: Json) -> Json:
        return result

    def as_text(self, result: Json, view: View) -> str:
        return _render(result, view.style)


def _examine(path: Path, python: str | None) -> Json:
    """Each part is examined even if another fails, and is then None."""
    facts: Json = dict.fromkeys(("project", "interpreter", "settings", "sandbox"))
    problems = []
    project = None
    try:
        projects = Projects(python, Path.cwd())
        project = projects.of(path) if path.is_dir() else projects.of_file(path, None)
        facts |= _project_facts(project)
        problems += _missing_environment(project)
    except RefuteError as error:
        problems.append(str(error))
    try:
        facts["sandbox"] = _sandbox_facts()
        if project and not project.interpreter.problem:
            _start_in_sandbox(project)
    except RefuteError as error:
        problems.append(str(error))
    return {"version": __version__, **facts, "cache": _cache_facts(), "problems": problems}


def _project_facts(project: Project) -> Json:
    interpreter, file = project.interpreter, settings_file(project.root)
    return {
        "project": {"root": str(project.root), "import_roots": [*map(str, project.import_roots)]},
        "interpreter": None
        if interpreter.problem
        else {
            "path": str(interpreter.executable),
            "version": ".".join(map(str, interpreter.version)),
            "origin": interpreter.origin,
            "packages": [*map(str, interpreter.site_paths)],
            "notes": list(interpreter.notes),
        },
        "settings": {"file": file and str(file), "values": _values(project.settings)},
    }


def _missing_environment(project: Project) -> list[str]:
    interpreter = project.interpreter
    if interpreter.problem:
        return [interpreter.problem]
    if interpreter.origin == "named" or interpreter.prefix != interpreter.base_prefix:
        return []
    if unmet := project_packages(project.root).unmet_in(interpreter):
        lacking = f"{shown(interpreter.executable)} lacks `{next(iter(unmet))}`"
        return [f"{lacking}. Make the project's environment, or name it with --python"]
    return []


def _values(settings: Settings) -> Json:
    return {KEYS[name]: value for name, value in asdict(settings).items()}


def _sandbox_facts() -> Json:
    level = level_in_force()
    stronger = list(Level)[: list(Level).index(level)]
    passed_over = {each: obstacle(each) or "REFUTE_SANDBOX names another" for each in stronger}
    return {"level": level, "loopback": level.has_loopback, "passed_over": passed_over}


def _start_in_sandbox(project: Project) -> None:
    interpreter = project.interpreter
    argv = (interpreter.executable, "-c", "")
    finished = run_command(argv, Policy(interpreter), timeout=TRIAL_SECONDS)
    if finished.returncode != 0:
        said = finished.output.strip().rpartition("\n")[2]
        fate = ": ".join(filter(None, [finished.reason, said]))
        raise RefuteError(f"in the sandbox, {shown(interpreter.executable)} {fate}")


def _cache_facts() -> Json:
    folder = cache_folder().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    return {"folder": str(folder), "bytes": total_bytes(), "writable": writable}


def _render(facts: Json, style: Style) -> str:
    rows = [f"{style.dim(f'{label:<{LABEL_WIDTH}}')}{printable(t)}" for label, t in _rows(facts)]
    problems = [style.bad(f"{'problem':<{LABEL_WIDTH}}{text}") for text in facts["problems"]]
    ready = style.good("Ready: the interpreter starts in the sandbox.")
    return "\n".join([*rows, *(problems or [ready])])


def _rows(facts: Json) -> Iterator[tuple[str, str]]:
    own = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    yield "refute", f"{facts['version']}, run by {own}"
    if project := facts["project"]:
        yield "project", project["root"]
        yield "", f"imports from {', '.join(project['import_roots'])}"
    if python := facts["interpreter"]:
        yield "interpreter", f"Python {python['version']} at {python['path']} ({python['origin']})"
        yield from (("", f"packages in {folder}") for folder in python["packages"])
        yield from (("", note) for note in python["notes"])
    if settings := facts["settings"]:
        defaults = _values(Settings())
        changed = {key: v for key, v in settings["values"].items() if v != defaults[key]}
        yield "settings", settings["file"] if changed else "the defaults"
        yield from (("", f"{key} = {json.dumps(value)}") for key, value in changed.items())
    if sandbox := facts["sandbox"]:
        yield "sandbox", f"{sandbox['level']}: {sandbox['level'].summary}"
        yield from (("", f"not {level}: {why}") for level, why in sandbox["passed_over"].items())
        if not sandbox["level"].is_enforced:
            yield "", "examples run only when asked, as with --run"
    cache = facts["cache"]
    yield "cache", f"{cache['folder']} ({cache['bytes'] / 2**20:.1f} MB)"
    if not cache["writable"]:
        yield "", "it cannot be written, so checks are slower; REFUTE_CACHE_DIR moves it"
