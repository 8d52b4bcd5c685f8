"""A module of the project's own package that is imported without the package's name."""

import re
from pathlib import Path

from refute.packages import distributions
from refute.packages.path_edits import added_folders
from refute.packages.python_repository import PythonRepository
from refute.project.manifests.python import Declared
from refute.syntax.entry_points import has_entry_point_in
from refute.syntax.modules import package_parent
from refute.syntax.text import Source

SETS_PATH = re.compile(r"(?i).*(?:python_?path|extra_?paths|app-dir|WORKDIR|\bcd ).*")
SETTING_FILE = re.compile(r"(?i).*(dockerfile|makefile|justfile|\.(sh|ya?ml|toml|ini|cfg|bat|ps1))")


def full_name(
    top: str, path: Path, source: Source, declared: Declared, repository: PythonRepository
) -> str:
    """Empty unless the project has one such module, whose folder nothing puts on the path."""
    # Most missing imports name nothing here, which takes no pass over the files to tell.
    members = repository.named(rf"{top}(\.py)?") if repository.holds(top) else []
    if len(members) != 1 or not (members[0].parent / "__init__.py").is_file():
        return ""
    folder = members[0].parent
    start = package_parent(folder)
    package = folder.relative_to(start).parts
    if not any(distributions.provides(own, package[0]) for own in declared.own):
        return ""
    if path.is_relative_to(folder):
        # As a script it finds its neighbours, but an entry point loads it as a part of the package.
        module = ".".join(path.relative_to(start).with_suffix("").parts)
        manifests = map(repository.text, repository.named(r"pyproject\.toml"))
        if not any(has_entry_point_in(each, module) for each in manifests):
            return ""
        earlier = _imported_with(path, source, repository)
    else:
        # Tests share one process, so an edit of the path in any file may serve this one.
        files = repository.named(r".*\.py")
        earlier = {file: Source(repository.text(file), source.fallback) for file in files}
    for file, code in (earlier | {path: source}).items():
        edits = added_folders(code, file, repository.top)
        if any(added is None or folder in added for added in edits):
            return ""
    return "" if _is_configured(folder, repository) else ".".join([*package, top])


def _imported_with(path: Path, source: Source, repository: PythonRepository) -> dict[Path, Source]:
    found, pending = {path: source}, [path]
    for file in pending:
        new = {p: code for p, code in repository.run_before(file, found[file]) if p not in found}
        found |= new
        pending += new
    return found


def _is_configured(folder: Path, repository: PythonRepository) -> bool:
    """Whether a script or a setting may run the code from that folder, or put it on the path."""
    named = re.compile(rf"(?<![\w-]){re.escape(folder.name)}(?![\w-])")
    texts = map(repository.text, repository.named(SETTING_FILE))
    return any(named.search(line) for text in texts for line in SETS_PATH.findall(text))
