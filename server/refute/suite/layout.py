"""Which files are tests, which support them, and which are the code under test."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from refute.syntax.text import Unreadable, read_text

# Gives the text of a file, by its path from the repository's root, or None.
Reader = Callable[[str], str | None]
# Gives the path of each file, when that is first needed.
Lister = Callable[[], Iterable[str]]

SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
SUFFIXES = (".py", ".go", *SCRIPTS)
TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "spec", "e2e"})
DATA_FOLDERS = frozenset({"testdata", "fixtures", "__fixtures__", "__mocks__"})
# These hold code that is not what the project ships, wherever they are or at the top only.
FOREIGN_FOLDERS = frozenset({"vendor", "_vendor", "third_party", "migrations"})
TOP_FOLDERS = frozenset(
    {"doc", "docs", "example", "examples", "demo", "samples", "scripts", "tools", "tasks"}
    | {"bench", "benchmark", "benchmarks", "build", "dist"}
)
BUILD_FILE = re.compile(r"(setup|noxfile|tasks|fabfile|manage|versioneer)\.py|.*\.config\.\w+")
PYTHON_TEST = re.compile(r"(test.*|.*_test)\.py")
SCRIPT_TEST = re.compile(r"(.*[._-])?(test|spec)\.\w+")
GENERATED = re.compile(r".*(\.min\.js|\.d\.[cm]?ts|\.pb\.go|_pb2(_grpc)?\.py)")


def is_test_file(path: str) -> bool:
    """Whether a test runner with default settings would look for tests in this relative path."""
    file = PurePosixPath(path)
    if file.suffix in SCRIPTS:
        in_tests = not {"test", "tests", "__tests__"}.isdisjoint(file.parts)
        named = bool(SCRIPT_TEST.fullmatch(file.name))
        return (named or in_tests) and DATA_FOLDERS.isdisjoint(file.parts)
    if file.suffix == ".go":
        return file.name.endswith("_test.go") and "testdata" not in file.parts
    return bool(PYTHON_TEST.fullmatch(file.name))


def is_test_code(path: str) -> bool:
    """Tests, and the helpers and data that live beside them."""
    # unittest's pattern, `test*.py`, also matches modules such as `testing.py`.
    is_lookalike = re.fullmatch(r"test(?!s?\.py|_).*\.py", path.rpartition("/")[2])
    return is_among_tests(path) or (is_test_file(path) and not is_lookalike)


def is_among_tests(path: str) -> bool:
    """Whether it is test code by where it lies. A name alone, such as `ab_test.py`, may mislead."""
    *folders, name = path.split("/")
    if name == "conftest.py" or folders[:1] == ["testing"]:
        return True
    return not (TEST_FOLDERS | DATA_FOLDERS).isdisjoint(folders)


def is_foreign(path: str) -> bool:
    """Vendored or generated, so not the project's to test or to tidy."""
    *folders, name = path.split("/")
    return not FOREIGN_FOLDERS.isdisjoint(folders) or bool(GENERATED.fullmatch(name))


def is_production(path: str) -> bool:
    return not (is_aside(path) or is_test_code(path) or is_foreign(path))


def is_aside(path: str) -> bool:
    """Docs, examples, scripts and build files."""
    top = path.partition("/")[0]
    return top in TOP_FOLDERS or top.startswith(".") or bool(BUILD_FILE.fullmatch(top))


def python_stamps(root: Path) -> dict[str, tuple[int, ...]]:
    """Each Python file's stamp, by relative path. Outside a project, only packages are walked."""
    from refute.syntax.index import Index

    stamps = Index(root, {}).stamps
    return {Path(path).relative_to(root).as_posix(): stamp for path, stamp in stamps.items()}


def disk_reader(root: Path) -> Reader:
    def read(path: str) -> str | None:
        try:
            return read_text(root / path)
        except Unreadable:
            return None

    return read
