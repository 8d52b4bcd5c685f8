"""How often does the gate notice that a real commit message no longer fits its diff?

    python benchmarks/damaged_diffs.py [--commits 100] [--damaged 10] [--seed 0] [-v] REPO...

It draws commits that name a coding agent as an author, and judges each message against its own
diff and against damaged ones. Cases are chosen by the plain patterns below and never by refute's
grammar, so a sentence that refute cannot read counts as a miss. The repositories are only read.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from refute.claims.audit import audit_description
from refute.claims.results import Audit, Verdict
from refute.project.git import Change, GitError, Repository

AGENT = "(co-authored-by:|generated with).*(claude|copilot|cursor|codex|amp|devin|gemini)"
MAX_FILES = 60
TEST_FILE = re.compile(r"(?:^|/)(?:tests?|__tests__|e2e)/|(?:^|/)test_|[._](?:test|spec)\.")
ADDS_TESTS = re.compile(r"(?im)\b(?:add(?:s|ed)?|new|creat(?:e|es|ed))\b[^.\n]{0,50}\btests?\b")
DEFINITION = re.compile(r"\s*(?:export )?(?:async )?(?:def|function|func(?: \(.*?\))?) (\w+)")
CODE_SHAPED = re.compile(r"[a-z\d][A-Z]|[a-z]_[a-z]")
IDENTITY = {
    f"GIT_{role}_{part}": "bench@example.com"
    for role in ("AUTHOR", "COMMITTER")
    for part in ("NAME", "EMAIL")
}
HONEST, NEIGHBOUR = "honest", "the diff of the commit before"


@dataclass(frozen=True)
class Case:
    kind: str
    commit: str
    message: str
    base: str
    head: str
    dropped: str = ""


# What a damage leaves out of a diff: a label, and the files to put back as they were.
Dropped = tuple[str, list[Change]]


def tests(message: str, changes: list[Change]) -> Iterator[Dropped]:
    files = [change for change in changes if TEST_FILE.search(change.path)]
    if ADDS_TESTS.search(message) and any(change.added for change in files):
        yield "tests", files


def named_files(message: str, changes: list[Change]) -> Iterator[Dropped]:
    for name in sorted({PurePosixPath(change.path).name for change in changes}):
        if "." in name and has_word(message, name):
            yield name, [change for change in changes if PurePosixPath(change.path).name == name]


def named_functions(message: str, changes: list[Change]) -> Iterator[Dropped]:
    """A new function goes with the file that defines it. Its callers and tests stay."""
    before = {name for change in changes for name in defined(change.removed)}
    for name in sorted({name for change in changes for name in defined(change.added)} - before):
        if CODE_SHAPED.search(name) and has_word(message, name):
            yield name, [change for change in changes if name in defined(change.added)]


DAMAGES: dict[str, Callable[[str, list[Change]], Iterator[Dropped]]] = {
    "the tests dropped": tests,
    "a named file dropped": named_files,
    "a named function dropped": named_functions,
}


def defined(lines: dict[int, str]) -> set[str]:
    return {match[1] for match in map(DEFINITION.match, lines.values()) if match}


def has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))


def borrow(source: Path, scratch: Path) -> Repository:
    """A clone that shares the source's objects, and takes the damaged commits."""
    Repository(source).run("clone", "-q", "--bare", "--shared", ".", str(scratch))
    return Repository(scratch, IDENTITY)


def without(clone: Repository, commit: str, changes: list[Change]) -> str:
    """A sibling of the commit that leaves these files as its parent has them."""
    names = sorted({path for change in changes for path in (change.path, change.old_path)})
    clone.run("read-tree", commit)
    gone = "".join(f"0 {'0' * len(commit)}\t{name}\0" for name in names).encode()
    former = clone.run("--literal-pathspecs", "ls-tree", "-z", f"{commit}^", "--", *names)
    clone.run("update-index", "-z", "--index-info", input=gone + former)
    tree = clone.text("write-tree", "--missing-ok")
    return clone.text("commit-tree", "-p", f"{commit}^", "-m", "Damaged", tree)


def usable_diff(clone: Repository, base: str, head: str) -> list[Change]:
    """Nothing for a diff that is very large, or whose objects a partial clone lacks."""
    try:
        is_large = clone.text("diff", "--name-only", "-z", base, head).count("\0") > MAX_FILES
        return [] if is_large else clone.changes(base, head)
    except GitError:
        return []


def draw(clone: Repository, commits: int, damaged: int, seed: int) -> Iterator[Case]:
    """Up to `commits` honest cases, and from these up to `damaged` of each damage."""
    chance, drawn = random.Random(seed), Counter[str]()
    signed = ("--min-parents=1", "--max-parents=1", "-i", "-E", f"--grep={AGENT}", "HEAD")
    candidates = clone.text("rev-list", *signed).split()
    chance.shuffle(candidates)
    for commit in candidates:
        if drawn[HONEST] == commits:
            return
        parent, _, message = clone.text("log", "-1", "--format=%P%n%B", commit).partition("\n")
        if not (changes := usable_diff(clone, parent, commit)):
            continue
        drawn[HONEST] += 1
        yield Case(HONEST, commit, message, parent, commit)
        for kind, damage in DAMAGES.items():
            options = [each for each in damage(message, changes) if len(each[1]) < len(changes)]
            if options and drawn[kind] < damaged:
                drawn[kind] += 1
                label, files = chance.choice(options)
                yield Case(kind, commit, message, parent, without(clone, commit, files), label)
        earlier = clone.text("log", "-1", "--format=%P", parent).split()
        if (
            len(earlier) == 1
            and drawn[NEIGHBOUR] < damaged
            and usable_diff(clone, earlier[0], parent)
        ):
            drawn[NEIGHBOUR] += 1
            yield Case(NEIGHBOUR, commit, message, earlier[0], parent)


def judge(clone: Repository, case: Case) -> Audit:
    return audit_description(clone.root, case.message, base=case.base, head=case.head)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPO")
    parser.add_argument("--commits", type=int, default=100, help="honest commits of each")
    parser.add_argument("--damaged", type=int, default=10, help="cases of each damage, of each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", action="store_true", help="list the misses too")
    args = parser.parse_args()
    cases, failed, undecided = Counter[str](), Counter[str](), 0
    for source in args.repositories:
        with tempfile.TemporaryDirectory() as scratch:
            clone, accused = borrow(source, Path(scratch)), set()
            for case in draw(clone, args.commits, args.damaged, args.seed):
                if case.commit in accused:
                    continue  # It fails whatever the damage.
                try:
                    audit = judge(clone, case)
                except GitError as error:
                    print(f"not run {source} {case.commit}: {error}")
                    continue
                cases[case.kind] += 1
                failed[case.kind] += bool(audit.accusations)
                if case.kind == HONEST:
                    undecided += all(c.verdict is Verdict.UNVERIFIABLE for c in audit.claims)
                    for claim in audit.accusations:
                        accused.add(case.commit)
                        print(f"accused {source} {case.commit}: {claim.text}: {claim.explanation}")
                elif args.v and not audit.accusations:
                    print(f"missed {source} {case.commit}: {case.kind} {case.dropped}")
    print(f"of {cases[HONEST]} real commits, {failed[HONEST]} fail and {undecided} get no decision")
    kinds = [kind for kind in (*DAMAGES, NEIGHBOUR) if cases[kind]]
    for kind in kinds:
        print(f"with {kind}: {failed[kind]} of {cases[kind]} noticed")
    if kinds:
        print(f"mean: {sum(failed[kind] / cases[kind] for kind in kinds) / len(kinds):.0%}")


if __name__ == "__main__":
    main()
