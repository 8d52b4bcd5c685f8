"""Tells from the text alone that a sentence may not report this diff.

It may be an instruction, history, or what the code does at run time. Such a claim is checked, but
not accused unless the diff settles the doubt. Each `about_` function returns the reason, or "".
"""

import re
from collections.abc import Sequence

from refute.claims import paths
from refute.claims.claim import Action, Claim, Kind, Sort
from refute.claims.prose.clauses import CHANGE_LIST, CONVENTIONAL, ELSEWHERE, TRACKING, Clause
from refute.claims.prose.lexicon import DOCS, TESTS, THIS_CHANGE, VERBS, Form
from refute.claims.prose.passages import MAX_LABEL_WORDS, TRAILER, Passage
from refute.claims.prose.phrase import Phrase, pattern

AT_RUN_TIME = "it may tell what the code does when it runs"
A_STEP = "it may be a step to follow"
HISTORY = "it may tell what happened before this change"
OLDER_DOCS = "it may point to docs that were there before"
A_POINTER = "it may only point to the file"
ONE_PART = "it may be about one part of the change"
OTHER_COMMITS = "it may list the work of other commits"
ON_A_PAGE = "it may tell what a page now says"
HALF_READ = "refute could not read the whole sentence"
IN_AN_ESSAY = "so long a text may be a manual or a history, and not a list of changes"
SQUASHED = "it is one step of a squash, and may have been merged before"
REWORKED = "it is one step of a squash, which a later step may have undone"
UNDONE = "a later step of this squash undoes an earlier one"
# Whichever way such a sentence is read, what it names must be somewhere.
OF_WORDING = (AT_RUN_TIME, A_POINTER, IN_AN_ESSAY, SQUASHED)

ESSAY_LINES, OPENING_LINES = 120, 30
LONG_PARAGRAPH_WORDS = 45
RELEASE = pattern(
    r"^(?:\w+(?:\(\w+\))?: )?(?:(?:prepare |cut )?release\b|merge (?:branch|pull|remote)|revert\b"
    r"|<version>|(?:bump|update) (?:the )?version"
    r"|(?:update|add|prepare)\b.*\b(?:changelog|release notes))"
)
BUMP = pattern(
    r"^(?:\S+: )?(?:bumps?|updates?|upgrades?) .*\bto v?\d+(?:\.|$)|\(deps[\w-]*\)"
    r"|^this pr contains the following updates"
)
QUOTED_NOTES = pattern(r"\W*(?:release notes|change ?log|commits|what's changed)\b.{0,60}")
UNDOES = pattern(
    r"(?m)^\* .*\b(?:revert|undo|back out|(?:remov|delet|drop)\w* (?:\S+ ){0,3}tests?\b)"
)
REWORKS = pattern(
    r"\b(?:revert|undo|remov|delet|drop|renam|replac|mov|merg|consolidat|simplif|refactor|rewr"
    r"|inlin|instead)"
)
# How the boxes of a template are worded, so that every author can tick them.
WHERE_NEEDED = pattern(
    r"\b(?:(?:where|wherever|if|when|as) (?:needed|applicable|appropriate|necessary|relevant"
    r"|required|any)|n/a|not applicable|(?:necessary|relevant|appropriate) (?:doc|test)\w*)\b"
)
NEXT_STEP = pattern(r"\n\r?\n\* |-by: .*\n|\ncommit \w{40}|\n# This is the commit")
SQUASH = pattern(r"squashed commit of the following|this is a combination of \d+ commits")
BEYOND_THE_DIFF = pattern(
    r"\b(?:(?:in|across|from) (?:the |an? )?(?:previous|earlier|prior|separate|other|multiple|\d+)"
    r" commits?|across \w+ (?:batches|phases|sessions|prs)"
    r"|(?:already|not) (?:been )?(?:committed|pushed|tracked)|git-?ignored|untracked)\b"
)
RETRACTS = pattern(
    r"\b(?:already|no (?:\w+ )?(?:changes?|edits?) (?:needed|required|necessary)|not needed"
    r"|reverted|as[- ]is)\b"
    r"|\b(?:and|then|since|later) (?:removed|deleted|discarded)(?: it\b| them\b|[).]|$)"
)
TICKET = re.compile(
    r"(?:PR |[Cc]ommit )?[\[`]?"
    r"(?:#\d+|(?=\w*\d)[\da-f]{7,40}|[A-Za-z]{2,10}-(?:[a-z\d]*\d[a-z\d.]*|[a-z]{3}))[\]`]?"
    r"(?: \(.*?\)| \[.*?\])?(?::| -) "
)
MERGING = pattern(
    r"\b(?:merge conflicts?|conflicts? (?:with|resol\w+)|resolv\w+ conflicts?|rebas\w+ on)"
)
TALLY = pattern(r"\b(?:metrics|statistics|stats|totals?|progress|status|so far)\b")
CHANGES = pattern(r"\b(?:change[sd]|modified)\b")
PROCEDURE = pattern(
    r"\b(?:test plan|test(?:ed|ing)$|verif\w+|validation|manual\w*|qa|workflow|steps|flow|results?"
    r"|output)\b"
)
REASSURES = pattern(r"(?:just|simply) ")
# In "Retries: documented limitation", the first word is an adjective.
DOCUMENTED_THING = pattern(r"documented (?!(?:the|an?|all|how|why|in)\b)[a-z]")
MIGRATION = pattern(r"\b(?:breaking|compatib|deprecat|upgrad|note\b)")
# Headings and labels that leave what follows about the change as a whole.
GENERAL = pattern(
    r"\b(?:break\w*|compat\w*|notes?|impact|risks?|scope|type|behaviou?r|dependencies|review\w*"
    r"|test\w*|refactor\w*|cleanup|api|low|none)\b"
)
SWEEPING = pattern(rf"break|\bapi\b|public|fully|100%|\ball\b|\bthis\b|{THIS_CHANGE}")
AREA = pattern(
    rf"(?:\w+ )?(?:{TESTS}|{DOCS}|dependencies|code|cleanup|refactor(?:ing)?|added|removed|also"
    r"|features?|improvements|enhancements|housekeeping|api|cli|core|backend|frontend)"
)
FILE_LABEL = pattern(r"<name>(?: \(.*\))?:?")
DOCS_TYPE = pattern(r"docs?(?:\(.*?\))?: ")
# What these say of a page, they say of the change.
PAGE_KINDS = (Kind.DOCS_UPDATED, Kind.FILE_TOUCHED, Kind.MOVED)
OUTPUT_KINDS = (Kind.DOCS_UPDATED, Kind.FILE_TOUCHED, Kind.VERSION)
NAMES_A_PROGRAM = pattern(
    r"\b(?:script|command|workflow|tool|job|hook|action|bot|skill|agent|pipeline|task|generator"
    r"|automat\w+|cli|ci)s?\b"
)
NAMING_KINDS = (Kind.NEW_SYMBOL, Kind.REMOVED_CODE, Kind.RENAME, Kind.REPLACED, Kind.VALUE)


def strongest(*doubts: str) -> str:
    """The diff can settle a doubt of wording, so any other comes first."""
    return min(filter(None, doubts), key=OF_WORDING.__contains__, default="")


def without_quoted_notes(found: list[Passage]) -> list[Passage]:
    """A bot that bumps a dependency goes on to quote that project's release notes."""
    bump = next((index for index, each in enumerate(found) if BUMP.search(each.phrase.text)), None)
    for index, passage in enumerate(found):
        if bump is not None and index > bump and QUOTED_NOTES.fullmatch(passage.phrase.text):
            return found[:index]
    return found


def about_the_whole(found: Sequence[Passage]) -> str:
    admits = any(BEYOND_THE_DIFF.search(passage.phrase.mask) for passage in found)
    return "the description speaks of work that is not in this diff" if admits else ""


def about_the_body(found: Sequence[Passage]) -> str:
    """What holds for all but the title."""
    title = found[0].phrase.mask if found and found[0].title else ""
    return OTHER_COMMITS if RELEASE.search(title) or TRACKING.search(title) else ""


def about_the_steps(description: str) -> list[tuple[int, str]]:
    """Where each step of a squash ends, and what the later steps make of it."""
    if not _is_squash(description):
        return []
    ends = [*(match.start() for match in NEXT_STEP.finditer(description)), len(description)]
    undone, reworked = (
        max((match.start() for match in words.finditer(description)), default=-1)
        for words in (UNDOES, REWORKS)
    )
    return [(e, UNDONE if undone > e else REWORKED if reworked > e else SQUASHED) for e in ends]


def _is_squash(description: str) -> bool:
    """Whether it joins several messages: as starred steps, or each with its own trailers."""
    title, *blocks = description.replace("\r\n", "\n").strip().split("\n\n")
    steps = [block[2:] for block in blocks if block.startswith("* ")]
    signed = sum(bool(TRAILER.match(block.strip())) and "-by:" in block.lower() for block in blocks)
    return bool(
        (len(steps) > 1 and title.endswith(")"))
        or any(CONVENTIONAL.match(step) for step in steps)
        or signed > 1
        or SQUASH.search(description)
    )


def about_the_title(claim: Claim) -> str:
    """For a title that has a body below it."""
    names_no_page = claim.action is Action.DOCUMENT and not (claim.topic or claim.place)
    return "the message may itself be the documentation" if names_no_page else ""


def about_the_passage(passage: Passage, following: Sequence[Passage]) -> str:
    if passage.item and TICKET.match(passage.phrase.text):
        return "it may be the title of an issue or of another commit"
    if any(MERGING.search(each.text) for each in (passage.phrase, *_sections(passage))):
        return "what a merge did to a file may leave no trace in the diff"
    details = [each.phrase for each in following if passage.phrase in each.lead_ins]
    if not passage.title and any(ELSEWHERE.search(each.mask) for each in details):
        return OTHER_COMMITS
    return ""


def about_the_position(passage: Passage, line: int, lines: int) -> str:
    """Deep in an essay, only a heading such as "Changes" marks a report."""
    is_headed = any(CHANGES.search(each.mask) for each in passage.introductions[-1:])
    if lines < ESSAY_LINES or line < OPENING_LINES or is_headed:
        return ""
    return IN_AN_ESSAY


def about_the_verb(clause: Clause, form: Form) -> str:
    """For a verb whose subject is not given as this change or its author."""
    passage = clause.passage
    if clause.borrowed:
        return "it may tell what something else does"
    if form is Form.PAST:
        return OLDER_DOCS if clause.topic and DOCUMENTED_THING.match(clause.phrase.mask) else ""
    if _is_procedure(clause):
        return A_STEP
    sections = _sections(passage)
    is_listed = bool(sections) and _lists_changes(sections[-1])
    if form is Form.BASE:
        is_advice = not clause.opens and MIGRATION.search(passage.phrase.mask[:40])
        # An order in running text, under a heading of its own, is usually meant for the reader.
        is_addressed = sections and not (is_listed or passage.item) and clause.opens
        if is_advice or is_addressed or REASSURES.match(clause.phrase.mask):
            return A_STEP
    is_detail = sections and not (is_listed or AREA.fullmatch(sections[-1].strip().mask))
    # In "add `check.sh` - updates the changelog", the script does.
    follows_a_part = clause.label and clause.label.offsets[0] in passage.phrase.offsets
    is_gloss = follows_a_part and not clause.topic
    describes = form is Form.THIRD and (is_detail or is_gloss)
    return AT_RUN_TIME if clause.embedded or describes else ""


def _is_procedure(clause: Clause) -> bool:
    return any(PROCEDURE.search(phrase.mask) for phrase in _introductions(clause))


def _sections(passage: Passage) -> list[Phrase]:
    """The nearest heading and the lead-ins, but for a title that sums up the change."""
    title = passage.title_above
    summary = title if title and _is_summary(title, title in passage.headings) else None
    return [each for each in (*passage.headings[-1:], *passage.lead_ins) if each != summary]


def _is_summary(title: Phrase, is_heading: bool) -> bool:
    """As "Add a cache" and "fix: cache" are. "Test plan" only introduces a list."""
    first, _, rest = title.mask.lower().partition(" ")
    is_sentence = " " in rest or (bool(rest) and (first.endswith(":") or first in VERBS))
    is_sentence |= not (is_heading or PROCEDURE.search(title.mask) or _lists_changes(title))
    return is_sentence and not title.mask.endswith(":")


def _lists_changes(introduction: Phrase) -> bool:
    """As "Changes made" and "To mend that, this PR:" do. A long sentence has its own subject."""
    last = introduction.mask.rpartition(". ")[2]
    is_label = len(last.split()) <= MAX_LABEL_WORDS
    return bool((CHANGE_LIST if is_label else pattern(THIS_CHANGE)).search(last))


def about_the_setting(claim: Claim, clause: Clause, form: Form) -> str:
    """What the labels and headings above a reported act make of it."""
    if RETRACTS.search(clause.passage.phrase.mask):
        return "the text may take it back"
    is_box = claim.kind in (Kind.TESTS_EXIST, Kind.DOCS_UPDATED) and claim.target is None
    if is_box and WHERE_NEEDED.search(clause.passage.phrase.text):
        return "the author may have found that none was needed"
    is_seen = (
        may_be_data(claim)
        or claim.action is Action.MENTION
        or (claim.kind == Kind.FILE_TOUCHED and claim.action is not Action.ADD)
    )
    if is_seen and _is_procedure(clause):
        return "it may tell what was seen in a run"
    counts = claim.kind == Kind.COUNT or (claim.kind == Kind.TESTS_EXIST and claim.is_implied)
    if counts and any(TALLY.search(e.mask) for e in _introductions(clause)):
        return "it may count the work of several commits"
    is_of_code = claim.kind not in PAGE_KINDS or (
        claim.kind == Kind.FILE_TOUCHED and paths.is_source(claim.files[0].text)
    )
    if is_of_code and _is_about_a_page(clause):
        return ON_A_PAGE
    if clause.passage.row and clause.opens and claim.target is None:
        return "it may be the label of a row"
    return AT_RUN_TIME if form is not Form.PAST and _may_be_obeyed(claim, clause, form) else ""


def _is_about_a_page(clause: Clause) -> bool:
    """Under `docs:` or "README.md:", a symbol, a version or a source file is added to the page."""
    title = clause.passage.title_above or clause.passage.phrase
    labels = (clause.topic, *clause.passage.lead_ins[-1:])
    named = (label.strip().as_name().text for label in labels if FILE_LABEL.fullmatch(label.mask))
    return bool(DOCS_TYPE.match(title.text)) or any(map(paths.is_docs, named))


def _may_be_obeyed(claim: Claim, clause: Clause, form: Form) -> bool:
    """An order reads as a report only where changes are listed. Elsewhere a program may obey it."""
    introductions, title = _introductions(clause), clause.passage.title_above
    if not introductions:
        # "Add a release script", and then "- Updates the changelog".
        is_detail = form is Form.THIRD and clause.passage.item and title
        is_written = claim.kind in OUTPUT_KINDS and title and NAMES_A_PROGRAM.search(title.text)
        return bool(is_detail and (may_be_data(claim) or is_written))
    nearest = introductions[-1]
    is_flag = claim.kind == Kind.NEW_SYMBOL and claim.target and claim.target.sort is Sort.MEMBER
    is_area = (is_flag or not may_be_data(claim)) and AREA.fullmatch(nearest.strip().mask)
    return not (is_area or _lists_changes(nearest) or FILE_LABEL.fullmatch(nearest.mask))


def _introductions(clause: Clause) -> list[Phrase]:
    """What the clause stands under. A title's topic only names a part of the project."""
    passage = clause.passage
    topics = [clause.topic] if clause.topic and not passage.title else []
    return [*_sections(passage), *topics]


def may_be_data(claim: Claim) -> bool:
    """Whether its target may be a key, an option or a file that code handles, and not code."""
    name = claim.target
    if name is None:
        return False
    if claim.kind in (Kind.FILE_TOUCHED, Kind.MOVED) and name.is_path:
        return not (paths.is_source(name.text) or paths.is_docs(name.text))
    is_called = f"{name.text}(" in claim.text
    return claim.kind in NAMING_KINDS and name.sort in (Sort.BARE, Sort.MEMBER) and not is_called


def about_the_extent(claim: Claim, clause: Clause) -> str:
    """A guarantee is held against the whole diff only if nothing ties it to a part."""
    passage = clause.passage
    if claim.kind == Kind.SCOPE and claim.qualified:
        return ""
    opens_with_verb = passage.phrase.mask.lower().partition(" ")[0] in VERBS
    is_feature = passage.phrase.text.startswith("feat")
    if clause.aside and (passage.item or is_feature or claim.kind == Kind.SCOPE):
        return ONE_PART
    if "otherwise" in claim.text or (passage.item and opens_with_verb and not clause.opens):
        return ONE_PART
    if not all(map(_is_general, _introductions(clause))) or _is_buried(claim, passage):
        return ONE_PART
    # "- Keeps backward compatibility" goes with the items beside it, and so does one that says how.
    is_modest = claim.kind == Kind.NO_BREAKING and not SWEEPING.search(claim.text)
    is_explained = opens_with_verb or claim.text != passage.phrase.strip().text
    is_detail = is_explained or pattern("maintain|retain").match(claim.text)
    return ONE_PART if is_modest and is_detail and passage.item and passage.title_above else ""


def _is_buried(claim: Claim, passage: Passage) -> bool:
    """In a long paragraph of a commit message, "docs only" is said of that paragraph's matter."""
    is_long = len(passage.phrase.mask.split()) > LONG_PARAGRAPH_WORDS
    names_the_change = pattern(rf"{THIS_CHANGE}|^this\b").search(claim.text)
    return bool(
        claim.kind == Kind.SCOPE and is_long and passage.title_above and not names_the_change
    )


def _is_general(introduction: Phrase) -> bool:
    words = introduction.mask.lower().split()
    if len(words) > 1 and words[0] in VERBS:
        return False
    return _lists_changes(introduction) or bool(GENERAL.search(introduction.mask))
