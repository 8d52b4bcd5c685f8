"""Tells from the diff that an accused sentence may mean something else, and so is not accused."""

import re
from pathlib import PurePosixPath

from refute.claims import paths
from refute.claims.checks.common import defined, says
from refute.claims.claim import Action, Claim, Kind
from refute.claims.diff import Diff, folded, once
from refute.claims.manifests import is_manifest
from refute.claims.prose.ambiguity import may_be_data
from refute.claims.prose.lexicon import DETERMINERS, VERBS

SETTINGS_PLACE = re.compile(
    r"\b(?:to|in|from) (?:the )?`?([\w~./-]*\.(?:json|ya?ml|toml|ini|env))\b"
)
CODE_PLACE = re.compile(
    r"(?i)\b(?:cli|api|code|parser|command|module|class|function|method|package|library|suite"
    r"|tests?|docs|guide|readme|signature|constructor|interface|struct|script|dict|enum|schema"
    r"|model|response|result|output)s?$"
)
SPECS = re.compile(r"(?i)^(?!.*\btest).*\bspecs\b")
SPEC_FILE = re.compile(r"[._]spec\.(?:[jt]sx?|rb|lua)$")
VERSION_NUMBER = re.compile(r"\d\.\d")
ABOUT_A_LOG = re.compile(
    r"(?i)^(?:chore|docs?|bd)\b|\b(?:change ?log|release|issues?|tasks?|tickets?|beads?|backlog"
    r"|track\w*|sync\w*|plan\w*|epics?)\b"
)
MIN_ECHOED_WORDS = 2
ECHOED_SHARE = 0.75


def excuse(claim: Claim, diff: Diff, title: str) -> str:
    """What else the sentence may mean, as the end of an explanation; empty if nothing."""
    if claim.stated or claim.kind == Kind.SUMMARY:
        return ""
    if place := _untracked_place(claim, diff):
        return f"git does not track `{place}`"
    if claim.may_be_old and claim.action is Action.ADD and _was_there(claim, diff):
        return "the words need not mean that it is new"
    if _may_be_thinned(claim, diff):
        return "it may only have been thinned out"
    if claim.kind == Kind.DEPENDENCY and claim.target and _is_published(claim.target.text, diff):
        return "the repository also publishes a package of that name"
    if _is_placed_elsewhere(claim, diff):
        return f'"{claim.vague_place}" may point outside the code'
    if diff.moves_a_submodule:
        return "the work may be in a submodule"
    if SPECS.search(claim.text) and _specs_are_pages(diff):
        return "the specs may be documents"
    if path := _echo(claim, diff, title):
        return f"it may only sum up what `{path}` now says"
    return ""


def _untracked_place(claim: Claim, diff: Diff) -> str:
    """A file of local settings that the work is said to be in, and that no diff would show."""
    known = [*diff.old.files, *diff.new.files]
    named = SETTINGS_PLACE.findall(claim.text)
    return next((name for name in named if not paths.matching(name, known)), "")


def _was_there(claim: Claim, diff: Diff) -> bool:
    name = claim.target
    if name is None or (claim.kind == Kind.TESTS_EXIST and claim.topic != "named"):
        return says(claim, "the new|these new|our new")
    return bool(paths.matching(name.text, diff.old.files)) or diff.old.has(name.last)


def _may_be_thinned(claim: Claim, diff: Diff) -> bool:
    """To prune a list is to take some of its entries out."""
    if claim.target is None or not says(claim, r"prun\w+|strip\w*|purg\w+"):
        return False
    homes = [found.path for found in defined(diff.new, claim.target)]
    return bool(diff.removed.where(within=homes + paths.matching(claim.target.text, diff.by_path)))


def _is_published(name: str, diff: Diff) -> bool:
    own = re.compile(rf"""(?im)^\s*"?name"?\s*[:=]\s*["']{re.escape(name)}["']""")
    return any(own.search(diff.new.text(path)) for path in filter(is_manifest, diff.by_path))


def _is_placed_elsewhere(claim: Claim, diff: Diff) -> bool:
    """Keys, docs and tests can be put in a dashboard, a ticket or a checklist."""
    place = claim.vague_place
    is_text = claim.kind in (Kind.DOCS_UPDATED, Kind.TESTS_EXIST)
    # Tests and docs are added "to" do something, unless "the" follows.
    is_portable = may_be_data(claim) or (is_text and not re.match(r"to (?!the |an? |our )", place))
    if not place or not is_portable or CODE_PLACE.search(place):
        return False
    modules = {folded(PurePosixPath(path).stem) for path in diff.new.files if paths.is_source(path)}
    word = place.split()[-1]
    return folded(word) not in modules and not (word.istitle() and diff.new.definitions(word))


def _specs_are_pages(diff: Diff) -> bool:
    has_page = any("spec" in path.lower() and paths.is_docs(path) for path in diff.by_path)
    return has_page or not any(map(SPEC_FILE.search, diff.new.files))


def _echo(claim: Claim, diff: Diff, title: str) -> str:
    """A page or a record that gains the sentence's own words, in a change that writes no code."""
    words = _words(claim.text) - DETERMINERS - VERBS.keys()
    is_of_a_page = claim.kind == Kind.FILE_TOUCHED and paths.is_docs(claim.files[0].text)
    if len(words) < MIN_ECHOED_WORDS or is_of_a_page or _writes_code(diff):
        return ""
    for change in diff.changes:
        # These repeat a claim without bearing it out, unless the change is about them.
        is_log = paths.is_tracker(change.path) or paths.is_release_notes(change.path)
        if paths.is_source(change.path) or (is_log and not ABOUT_A_LOG.search(title)):
            continue
        text = " ".join(change.added.values())
        if len(words & _words(text)) >= ECHOED_SHARE * len(words):
            return change.path
    return ""


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


@once
def _writes_code(diff: Diff) -> bool:
    sources = (change for change in diff.changes if paths.is_source(change.path))
    lines = (line for each in sources for line in (*each.added.values(), *each.removed.values()))
    return not all(map(VERSION_NUMBER.search, lines))
