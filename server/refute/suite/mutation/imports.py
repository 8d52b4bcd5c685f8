"""Makes the tests import the copy, and proves that they did."""

import os
from collections.abc import Collection
from pathlib import Path

from refute.finding import RefuteError
from refute.project.editables import find_editables
from refute.project.interpreters import Interpreter
from refute.suite.files import Files
from refute.suite.layout import is_production, is_test_code
from refute.suite.mutation.copy import Copy
from refute.syntax.modules import package_parent


def import_roots(files: Files, interpreter: Interpreter, python_path: str) -> list[Path]:
    """The folders to put first on the import path, as they are named in the user's tree."""
    root = files.root
    roots = [root / folder for folder in python_path.split(os.pathsep) if folder]
    roots += [root / folder for folder in files.settings.source_roots]
    roots += [folder for folder in find_editables(interpreter).roots if folder.is_relative_to(root)]
    if (root / "src").is_dir() and not (root / "src" / "__init__.py").exists():
        roots.append(root / "src")
    for path in files.paths:
        package = (root / path).parent
        if path.endswith("/__init__.py") and is_production(path):
            # An ordinary install of the project would otherwise be the one that is found.
            is_installed = any((site / package.name).is_dir() for site in interpreter.site_paths)
            if is_installed and package_parent(package) == package.parent:
                roots.append(package.parent)
    return list(dict.fromkeys(Path(os.path.realpath(folder)) for folder in (*roots, root)))


def require_copy(
    ran: Collection[Path], copy: Copy, sources: Collection[str], interpreter: Interpreter
) -> None:
    """Raises unless the files that the unmutated suite ran show that it used the copy."""
    inside = {f.relative_to(copy.root).as_posix() for f in ran if f.is_relative_to(copy.root)}
    for path in sources:
        original = copy.original / path
        module = original.relative_to(package_parent(original.parent))
        installed = [(site / module).resolve() for site in interpreter.site_paths]
        for twin in (original, *(() if path in inside else installed)):
            if twin in ran:
                raise RefuteError(
                    f"the tests ran {twin}, not the copy of {path}, so its mutants would go "
                    "unseen; name the folder that holds its package in the `source_roots` setting"
                )
    if inside.isdisjoint(sources) and all(map(is_test_code, inside)):
        raise RefuteError(
            "the test command passed without running any of the project's code in the copy, "
            "so no mutant would be seen; give a `--test-cmd` that runs the tests directly "
            "with the project's interpreter"
        )
