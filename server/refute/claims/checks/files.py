"""A file is said to have been added, changed, moved, deleted or left alone."""

import posixpath
import re
from dataclasses import replace
from pathlib import PurePosixPath

from refute.claims import paths
from refute.claims.checks.common import NAMES_NOTHING, says
from refute.claims.claim import Action, Claim, Kind, Name, Sort
from refute.claims.diff import Diff, folded, whole_files
from refute.claims.prose.ambiguity import A_POINTER
from refute.claims.prose.lexicon import DOCS
from refute.claims.results import (
    Evidence,
    Ruling,
    contradicted,
    corroborated,
    pants_on_fire,
    total,
    unverifiable,
)
from refute.claims.uses import leftovers
from refute.project.git import Change

EDITS = (Action.CHANGE, Action.FIX)
QUOTE = re.compile(r"""^(?!import |export |\} from ).*["'`]""")


def changes_to(name: Name, diff: Diff) -> list[Change]:
    both = {path for change in diff.changes for path in (change.path, change.old_path)}
    found = set(paths.matching(name.text, both))
    return [change for change in diff.changes if found & {change.path, change.old_path}]


def _first_file(written: str, diff: Diff) -> str:
    """Of `a.go/b.go`, `step1/2.py`, or a name that Chinese words lead up to with no space."""
    first = re.split(r"(?<=\w\.\w\w)/|(?<=\w\.\w\w\w)/", written)[0]
    shared = written.partition("/")[0] + posixpath.splitext(written)[1]
    readings = (shared, re.sub(r"^[^\x00-\x7f]+(?=[A-Za-z])", "", written))
    changed = (each for each in readings if paths.matching(each, diff.by_path))
    return next(changed, first if paths.is_source(first) else written)


def touched(claim: Claim, diff: Diff) -> Ruling | None:
    name = claim.target
    if name is None:
        return NAMES_NOTHING
    if not paths.matching(name.text, [*diff.old.files, *diff.by_path]):
        name = replace(name, text=_first_file(name.text, diff))
    changes = changes_to(name, diff)
    if claim.action is Action.MENTION:
        return None if changes else _never_there(claim, name, diff)
    existing = [Evidence(path) for path in paths.matching(name.text, diff.new.files)]
    if claim.indirect and not (changes or existing):
        return _never_there(claim, name, diff)
    if claim.action is Action.KEEP:
        # A bare file name may mean any one of several files.
        if changes and (not name.file_name or all(line.path in diff.by_path for line in existing)):
            return contradicted(f"{name} has changed", whole_files(changes))
        return (
            corroborated(f"{name} is not in the diff", existing)
            if existing and not changes
            else None
        )
    if changes:
        return _in_the_diff(claim, name, changes, diff)
    if not name.file_name and not (
        existing and name.marked and (name.is_path or name.sort is Sort.FILE)
    ):
        return None
    file_name = posixpath.basename(name.text.rstrip("/*"))
    if not existing and (same_name := changes_to(Name(file_name), diff)):
        return unverifiable(f"{name} is not in the diff, but its name is", whole_files(same_name))
    if _may_mean_a_reference(claim, file_name, bool(existing), diff):
        return unverifiable(f"{name} is not in the diff, but changed lines speak of it")
    if alike := [c for c in diff.changes if _is_alike(file_name, c.path, bool(existing))]:
        return unverifiable(f"{name} is not in the diff, but a like name is", whole_files(alike))
    # A title says where a fault showed. An item of a list says where it was mended.
    is_symptom = claim.action is Action.FIX and not (
        claim.listed and says(claim, rf"in .*{re.escape(file_name)}")
    )
    may_be_mended = is_symptom and _may_depend_on_the_change(existing, diff)
    if may_be_mended or (claim.qualified and claim.action is Action.REMOVE):
        return unverifiable(
            f"{name} is not in the diff; it may have been mended from elsewhere", existing
        )
    if existing:
        state = {Action.ADD: "was there before", Action.REMOVE: "is still there"}
        rule = contradicted if claim.indirect or claim.action is Action.FIX else pants_on_fire
        return rule(f"{name} {state.get(claim.action, 'is not in the diff')}", existing)
    # `.trim` and `.html` are shaped like hidden files too.
    is_created = claim.action is Action.ADD and (
        file_name[0] != "." or name.sort is Sort.FILE or says(claim, "creat\\w+")
    )
    # A changed script may be what writes the file.
    writers = filter(paths.is_source, diff.by_path)
    # A page that only a sentence speaks of may be the author's own notes.
    is_own = paths.is_source(name.text) or (claim.listed and claim.text == name.text)
    is_edited = claim.action in EDITS and is_own and _would_be_tracked(name, diff)
    if is_created or (is_edited and not any(diff.new.search(file_name, writers))):
        ruling = pants_on_fire(f"{name} is neither in the diff nor in the repository")
        return total(ruling) if paths.is_source(name.text) or paths.is_docs(name.text) else ruling
    return unverifiable(f"{name} is not a file that git tracks")


def _would_be_tracked(name: Name, diff: Diff) -> bool:
    """Source or a page, plainly spelled, in a folder and a language that the repository has."""
    folder, suffix = posixpath.dirname(name.text), posixpath.splitext(name.text)[1]
    if not (name.file_name and re.fullmatch(r"(?a)\.?\w[\w./-]*", name.text)):
        return False
    is_known = paths.is_docs(name.text) or (
        paths.is_source(name.text) and any(path.endswith(suffix) for path in diff.new.files)
    )
    return is_known and bool(not folder or paths.matching(folder, diff.new.files))


def _may_mean_a_reference(claim: Claim, file_name: str, exists: bool, diff: Diff) -> bool:
    """Whether the change may be to a list of files, a link, or code that writes the file."""
    stem = file_name.rpartition(".")[0] or file_name
    spelled, by_stem = (
        [e for e in found if not (paths.is_record(e.path) or paths.is_release_notes(e.path))]
        for found in (
            diff.added.resembling(file_name) + diff.removed.resembling(file_name),
            diff.added.having(stem) + diff.removed.having(stem),
        )
    )
    is_data = not (paths.is_source(file_name) or paths.is_docs(file_name))
    # `.trim` and `console.log` are shaped like files too.
    is_code = file_name.startswith(".") or any(f"{file_name}(" in e.text for e in spelled)
    if is_data and (exists or is_code):
        return bool(spelled or (by_stem and not (exists and claim.action is Action.CHANGE)))
    is_entry = claim.doubt == A_POINTER and exists and "/" in claim.files[0].text
    if is_entry and diff.added.code(diff.added.having(claim.files[0].text)):
        return True  # The code may now list the same files.
    is_placed = claim.vague_place or (
        claim.qualified and (exists or claim.action is not Action.ADD)
    )
    if claim.indirect and paths.is_source(file_name) and not says(claim, "to|from"):
        # What is done "in" a file is not done by importing it, or by writing about it.
        is_on_a_page = spelled and all(map(paths.is_docs, diff.by_path)) and says(claim, DOCS)
        return bool(is_on_a_page) or any(QUOTE.search(e.text) for e in diff.added.code(spelled))
    if claim.indirect or is_placed or claim.action is Action.REMOVE:
        return bool(spelled) or bool(by_stem and not (exists and paths.is_source(file_name)))
    if exists:
        return claim.action is Action.ADD and bool(spelled or by_stem)
    # An import or a link needs the file. Only a program's text or an ignore list can do without.
    return any(
        line.path.endswith("ignore") or (paths.is_source(line.path) and QUOTE.search(line.text))
        for line in diff.added.code(spelled)
    )


def _may_depend_on_the_change(existing: list[Evidence], diff: Diff) -> bool:
    """Whether a file can have been mended from one that it names, or that names it."""
    mended = [line.path for line in existing]
    if not mended or any(map(paths.is_test, mended)):
        return True
    changed = [p for p in diff.by_path if not (paths.is_docs(p) or paths.is_test(p))]
    if not all(map(paths.is_source, changed)):
        return True
    diff.new.load([*mended, *changed])
    return any(
        (posixpath.dirname(first) == posixpath.dirname(second) and first.endswith(".go"))
        or _module(first) in diff.new.text(second)
        or _module(second) in diff.new.text(first)
        for first in mended
        for second in changed
    )


def _module(path: str) -> str:
    """The word by which an import would name a file."""
    file = PurePosixPath(path)
    return (
        file.parent.name
        if file.stem in ("__init__", "index") or file.suffix == ".go"
        else file.stem
    )


def _never_there(claim: Claim, name: Name, diff: Diff) -> Ruling | None:
    """A file that no commit has ever had, and whose folder or wording makes it the project's."""
    file_name = name.file_name
    # A plan that was followed is often left out of git.
    is_placed = "/" in name.text and not (paths.is_docs(file_name) and claim.is_implied)
    if not ((claim.emphatic or is_placed) and _would_be_tracked(name, diff)):
        return None
    if any(_is_alike(file_name, path, False) for path in diff.by_path):
        return None
    if paths.matching(file_name, [*diff.new.files, *diff.old.files]) or diff.old.has(file_name):
        return None
    if _may_mean_a_reference(Claim(Kind.FILE_TOUCHED), file_name, False, diff):
        return None
    if diff.repository.text("rev-list", "-1", str(diff.old.at), "--", f"*{name.text}"):
        return None
    return total(contradicted(f"{name} is neither in the diff nor in the repository"))


def _is_alike(file_name: str, path: str, exists: bool) -> bool:
    """As `cart.js` is to `cart.ts`, and if there is no `cart.js`, to `cart/index.ts`."""
    stems = [posixpath.splitext(posixpath.basename(path))[0]] if exists else re.split(r"[/.]", path)
    stem = folded(posixpath.splitext(file_name)[0])
    is_named_so = stem in map(folded, stems) and not path.endswith(file_name)
    is_named_so |= path.endswith(f"-{file_name}")  # as `01-plan.md` is to `plan.md`
    return is_named_so and all(f(file_name) == f(path) for f in (paths.is_source, paths.is_test))


def _in_the_diff(claim: Claim, name: Name, changes: list[Change], diff: Diff) -> Ruling:
    wanted = {Action.ADD: "added", Action.REMOVE: "deleted"}.get(claim.action)
    fitting = [c for c in changes if wanted in (None, c.status) or c.status == "renamed"]
    if claim.action is Action.REMOVE and (broken := still_imported(fitting, diff)):
        return contradicted(f"{name} is gone, but is still imported", broken)
    if fitting:
        return corroborated(f"{name} was {fitting[0].status}", whole_files(fitting))
    is_whole = name.file_name and not claim.qualified and name.sort in (Sort.BARE, Sort.FILE)
    if (
        is_whole
        and says(claim, r"remov\w+|delet\w+|drop\w*")
        and claim.action is Action.REMOVE
        and not diff.mentions_in_lines(name.text)
    ):
        return contradicted(
            f"{name} was {changes[0].status}, and is still there", whole_files(changes)
        )
    if is_whole and claim.emphatic and not any(_is_rewritten(c, diff) for c in changes):
        return contradicted(f"{name} was there before this change", whole_files(changes))
    return unverifiable(f"{name} was {changes[0].status}, not {wanted}", whole_files(changes))


def _is_rewritten(change: Change, diff: Diff) -> bool:
    """A file that was written anew is "new", though git sees some of its lines stay."""
    return len(change.added) * 3 > len(diff.new.lines(change.path))


def still_imported(changes: list[Change], diff: Diff) -> list[Evidence]:
    outlines = diff.old.outlines(change.old_path for change in changes[:5])
    offered = [d for outline in outlines for d in outline.definitions if d.public and not d.owner]
    return leftovers(diff, [found for found in offered if not found.origin][:30]).broken


def moved(old: Name, new: Name, diff: Diff) -> Ruling | None:
    left = [c for c in changes_to(old, diff) if c.status in ("renamed", "deleted")]
    came = [c for c in changes_to(new, diff) if c.status in ("renamed", "added")]
    if left and came:
        if broken := still_imported(left, diff):
            return contradicted(
                f"{old} has moved, but is still imported from its old place", broken
            )
        return corroborated(f"{old} is now {new}", whole_files(came))
    existing = [Evidence(path) for path in paths.matching(old.text, diff.new.files)]
    if not (old.file_name and (existing or left)):
        return unverifiable(f"the diff does not show {old} becoming {new}") if old.marked else None
    arrived = [c for c in came if c.status == "added"]
    if arrived and len(existing) == 1 and not changes_to(old, diff):
        return contradicted(f"{old} was copied: it is still in its old place", existing)
    if (
        changes_to(new, diff)
        or not new.is_path
        or _is_shorthand(new, diff)
        or (diff.mentions_in_lines(new.text) and not existing)
    ):
        return unverifiable(f"the diff does not show {old} becoming {new}")
    if left:
        return contradicted(f"{old} is gone, but {new} is not in the diff", whole_files(left))
    return pants_on_fire(f"{old} is still there, and {new} is not in the diff", existing)


def _is_shorthand(name: Name, diff: Diff) -> bool:
    """`test_cart/order.py` may stand for `test_cart.py` and `test_order.py`."""
    first = name.text.partition("/")[0] + posixpath.splitext(name.text)[1]
    return "/" in name.text and bool(changes_to(Name(first), diff))
