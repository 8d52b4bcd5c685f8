"""The verb of a clause and what follows it, in one form for every wording."""

from dataclasses import dataclass

from refute.claims.claim import Action
from refute.claims.prose.lexicon import Form
from refute.claims.prose.noun_phrases import Predicate


@dataclass(frozen=True)
class Act:
    action: Action
    predicate: Predicate
    doubt: str = ""
    verb: str = ""
    form: Form = Form.PAST
    """The past, too, for whatever is plainly said of this change: "this PR adds"."""
    may_be_old: bool = False
    """Its words would fit a thing that was there before: "`x` is implemented", "the new `x`"."""
