"""Reads list items that take their verb or subject from a label: "Removed:", "`a.py`: gone"."""

from refute.claims.claim import Action, Sort
from refute.claims.prose import ambiguity
from refute.claims.prose.act import Act
from refute.claims.prose.clauses import CHANGE_LIST, Clause
from refute.claims.prose.lexicon import VERBS, Form
from refute.claims.prose.noun_phrases import parse_predicate, parse_things
from refute.claims.prose.phrase import Phrase, filled, pattern

ARROW = pattern(r"(?:<name>|[\w-]+) ?(?:(?P<old><value>) ?)?(?:→|-+>|=>) ?(?:<name>|<value>)$")
LISTED = pattern(r"<name>(?:(?:,|,? and) <name>)*(?: \w+)?$")
LIST_OF = pattern(
    r"(?:(?:\w+ )?(?:files?|tests?|functions?|methods?|dependencies|flags?|code) )?(?P<verb>\w+)"
    r"(?: (?:the |following |\d+ |new |unused |dead |unit )*(?P<noun>files?|tests?|functions?"
    r"|methods?|helpers?|dependencies|flags?|code))?$"
)
WITH_A_SHARE = pattern(r"^\S+ ?[-:\u2013—]+ ?[\d.]+ ?[%/]")  # as in a report of coverage
MENDED = pattern(r"\b(?:fix|fail|pass|result|verif)")


def label_is_subject(clause: Clause) -> bool:
    """As in "`old.py`: deleted" and "Docs: updated"."""
    things = parse_things(clause.label)
    if not things or clause.opens or clause.aside:
        return False
    return things[0].sort in (Sort.DOCS, Sort.TESTS) or bool(LISTED.match(clause.label.mask))


def listed(phrase: Phrase, clause: Clause) -> Act | None:
    """A name with no verb of its own takes one from its label: "Removed:", "Files changed"."""
    heading = LIST_OF.match(clause.label.mask)
    verb = heading["verb"].lower() if heading else ""
    action, form = (Action.ADD, Form.PAST) if verb == "new" else VERBS.get(verb, (None, None))
    if arrow := ARROW.match(phrase.mask):
        if arrow["old"]:
            name, values = phrase[: arrow.start("old")].strip(), phrase[arrow.start("old") :]
            return Act(Action.SET, parse_predicate(filled("{0} from {1}", name, values)))
        if action in (Action.RENAME, Action.MOVE):
            return Act(action, parse_predicate(phrase))
    if pattern(r"<value> ?(?:→|-+>|=>) ?<value>$").match(phrase.mask) and label_is_subject(clause):
        return Act(Action.SET, parse_predicate(filled("{0} from {1}", clause.label, phrase)))
    if not LISTED.match(phrase.mask):
        return None
    predicate = parse_predicate(phrase)
    if action in (Action.ADD, Action.REMOVE) and form is not Form.THIRD:
        if "test" in clause.label.mask.lower() and not pattern(r"test|spec").search(phrase.text):
            return None
        if "dependencies" in clause.label.mask.lower():
            predicate = parse_predicate(filled("{0} dependency", phrase))
        return Act(action, predicate, verb=verb)
    names = [thing.named for thing in predicate.objects]
    if clause.aside or not all(name and name.is_path for name in names):
        return None
    passage = clause.passage
    if WITH_A_SHARE.search(passage.phrase.text):
        return None
    if "test" in phrase.text and any(MENDED.search(each.mask) for each in passage.introductions):
        return Act(Action.FIX, predicate)
    if action is Action.CHANGE:
        return Act(action, predicate)
    is_label = not passage.title and passage.phrase.mask.startswith(f"{phrase.mask}:")
    is_entry = (clause.opens and (passage.item or is_label)) or CHANGE_LIST.search(
        clause.label.mask
    )
    return Act(Action.CHANGE, predicate, ambiguity.A_POINTER) if is_entry else None
