"""Judges the places where one file uses one name, for callers that need no more than those."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from refute.checking.files import scopes
from refute.checking.judging import Accusation, Judge
from refute.semantic import Definition, Import, Site, Varies, Where
from refute.semantic.guards.excuses import Failure, excuse
from refute.semantic.inference.frames import JUDGING, frame_of
from refute.syntax.text import Source


class Judged(NamedTuple):
    site: Site
    line: int
    faults: dict[Where, str]
    """What `refute check` would report there, by the part of the site that it is about."""


def judged_sites(
    module: Definition, source: Source, is_wanted: Callable[[Site], bool]
) -> Iterator[Judged]:
    """Without those whose failure the author has allowed for."""
    for scope, placer in scopes(module.scope.file, source):
        judge = Judge(frame_of(scope, JUDGING))
        for number, raw in enumerate(scope.unit.sites):
            site = judge.site(number, judge.general)
            if isinstance(site, Definition) or not is_wanted(site):
                continue
            accusations = (each for each in judge.rulings(number) if type(each) is Accusation)
            faults = {each.where: each.finding.detail for each in accusations}
            error = "ImportError" if isinstance(site, Import) else "AttributeError"
            is_probed = getattr(site, "name", "") in scope.file.notes.probed
            if faults or not (
                is_probed
                or excuse(judge.at, raw.guard, Failure(error, Varies.ANYHOW, exists_elsewhere=True))
            ):
                yield Judged(site, placer.line(number), faults)
