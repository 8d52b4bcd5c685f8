"""Classifies files by their path: source, test, documentation or generated record."""

import contextlib
import fnmatch
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from refute.claims.claim import SOURCE_SUFFIXES
from refute.suite import layout

SOURCE = re.compile(rf".*\.(?:{'|'.join(SOURCE_SUFFIXES.split())})", re.DOTALL)
PAGE = re.compile(
    r"(?i)\.(?:mdx?|mdc|markdown|rst|adoc|org|pod|tex|[1-8])$|(?:^|/)(?:readme|change(?:log|s)"
    r"|history"
    r"|news|license|notice|authors|contributing|llms[\w-]*)(?:\.txt)?$"
)
DOCS_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:docs?|documentation|man|website|wiki|\.changeset|changelog\.d)/"
)
OTHER_TESTS = re.compile(
    r"(?:^|[/._-])(?i:tests?|specs?|e2e|testing|testdata|testutils?|evals?|__snapshots__)"
    r"(?:[/._-]|$)"
    r"|[a-z]Tests?[./]|\.(?:bats|feature|snap)$"
)
# Written by tools, or kept as a log: a name in one of these says nothing about the code.
RECORD = re.compile(r"\.(?:jsonl|log|map|min\.js|patch|diff)$")
LOCK = re.compile(r"\.(?:lock|sum)$|-lock\.(?:json|yaml)$")
TRACKER = re.compile(r"(?i)(?:^|/)(?:\.beads/[^/]+$|(?:issues|tasks|tickets)\.jsonl$)")
RELEASE_NOTES = re.compile(
    r"(?i)(?:^|/)(?:(?:change(?:log|s)|history|news|release.?notes)(?:\.(?:md|rst|txt))?$"
    r"|(?:\.changeset|changelog\.d)/)"
)
CI = re.compile(
    r"(?i)^\.(?:github|gitlab|circleci|buildkite|travis)|(?:^|/)(?:ci/|jenkinsfile|azure-pipelines)"
)


def is_source(path: str) -> bool:
    return bool(SOURCE.fullmatch(path))


def is_docs(path: str) -> bool:
    return bool(PAGE.search(path) or (DOCS_FOLDER.search(path) and not is_source(path)))


def is_test(path: str) -> bool:
    """Tests and their data, in any language."""
    return layout.is_test_code(path) or bool(OTHER_TESTS.search(path))


def is_record(path: str) -> bool:
    return bool(RECORD.search(path)) or is_lock(path) or is_tracker(path)


def is_lock(path: str) -> bool:
    return bool(LOCK.search(path))


def is_tracker(path: str) -> bool:
    return bool(TRACKER.search(path))


def is_release_notes(path: str) -> bool:
    return bool(RELEASE_NOTES.search(path))


def is_foreign(path: str) -> bool:
    return layout.is_foreign(path) or bool(re.search(r"(?:^|/)(?:node_modules|dist)/", path))


def is_shipped(path: str) -> bool:
    aside = is_test(path) or is_foreign(path) or DOCS_FOLDER.search(path)
    return is_source(path) and layout.is_production(path) and not aside


def matching(written: str, candidates: Iterable[str]) -> list[str]:
    """The paths that a writer may mean: by their ending, a folder, a module or a wildcard."""
    name = re.sub(r"(?::\d+(?:-\d+)?|#.*|::.*)$", "", _plain(written).replace("\\", "/")).strip("/")
    shapes = [f"*/{name}", f"*/{name}/*", f"*/.{name}"]
    if not name.startswith("."):
        shapes.append(f"*/{name}.*")
    if "/" not in name and "." in name.strip("."):
        module = name.removesuffix(".py").replace(".", "/")
        shapes.append(f"*/{module}.py")
        if not name.endswith(".py"):
            shapes.append(f"*/{module}/*")
    if "*" not in name:
        shapes = [shape.replace("[", "[[]") for shape in shapes]
    pattern = re.compile("|".join(fnmatch.translate(shape.replace("**/", "*")) for shape in shapes))
    return [path for path in candidates if pattern.match(f"/{_plain(path)}")]


def _plain(path: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", path).lower()


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Matches as `.gitignore` does, which skips a malformed line."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for pattern in patterns:
        with contextlib.suppress(ValueError):
            spec += GitIgnoreSpec.from_lines([pattern])
    return spec.match_file
