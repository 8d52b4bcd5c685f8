"""Chooses the mutants of a run."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from refute.finding import RefuteError
from refute.project.git import WORKTREE, Repository
from refute.suite.files import Files, repository_prefix
from refute.suite.mutation.mutants import Mutant, mutants_of


def find_mutants(files: Files, named: Sequence[Path], base: str | None) -> list[Mutant]:
    """The mutants of the `named` paths, else of all production code; with `base`, changed lines."""
    paths = _named(files, named) if named else list(filter(files.is_production, files.paths))
    if base is None:
        return [mutant for found in files.each(paths, mutants_of).values() for mutant in found]
    repository = Repository(files.root)
    prefix = repository_prefix(repository, files.root)
    changes = {c.path: c for c in repository.changes(repository.merge_base(base), WORKTREE)}
    changed = files.each([path for path in paths if prefix + path in changes], mutants_of)
    return [
        mutant
        for path, found in changed.items()
        for mutant in found
        if changes[prefix + path].touches(mutant.span.line, mutant.span.end_line)
    ]


def _named(files: Files, named: Sequence[Path]) -> list[str]:
    paths: set[str] = set()
    for given in named:
        real = Path(os.path.realpath(given))
        if not real.exists():
            raise RefuteError(f"{given} does not exist")
        if not real.is_relative_to(files.root):
            raise RefuteError(f"{given} is outside {files.root}; name its project with `--repo`")
        relative = real.relative_to(files.root).as_posix()
        if real.is_dir():
            below = [path for path in files.paths if Path(path).is_relative_to(relative)]
            paths.update(
                list(filter(files.is_production, below))
                or (p for p in below if not files.is_test_code(p))
            )
        elif real.suffix != ".py":
            raise RefuteError(f"{given} is not a Python file, and only those can be mutated")
        elif files.is_test_code(relative):
            raise RefuteError(f"{given} is test code; mutate the code that it tests")
        else:
            paths.add(relative)
    return sorted(paths)


def sample(mutants: list[Mutant], most: int | None, shard: tuple[int, int]) -> list[Mutant]:
    """The same on every machine. Shards divide the sample, so together they give all of it."""
    kept = set(sorted(mutants, key=_lot)[:most])
    index, shards = shard
    return [mutant for mutant in mutants if mutant in kept][index - 1 :: shards]


def _lot(mutant: Mutant) -> bytes:
    # Not by line number, so that an edit elsewhere leaves the sample as it was.
    identity = mutant.path, mutant.before[0], mutant.span.column, mutant.replacement
    return hashlib.sha256(ascii(identity).encode()).digest()
