"""Expressions that do the job of a false attribute or keyword, where no other name alone does.

Each line is `owners: false -> real`. A single letter stands for any expression, and `**k` for the
other keywords. `if CLASS` asks that of the first argument, and `?` marks what may not be meant.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from refute.edits import patterns, renames
from refute.edits.text import Editable, Fix
from refute.finding import Finding, Rewrite
from refute.semantic import Call, Instance, Model, Refuted, Type

_TABLE = r"""
list tuple str bytes dict set: x.length() -> len(x)
list tuple str bytes dict set: x.length -> len(x)
list tuple str bytes dict set: x.size() -> len(x)
list tuple str bytes dict set: x.len() -> len(x)
list tuple str bytes set: x.contains(a) -> a in x
list tuple str bytes: x.includes(a) -> a in x
dict set: x.has(a) -> a in x
dict: x.has_key(a) -> a in x
dict: x.containsKey(a) -> a in x
list: x.add(a) -> x.append(a)
list tuple: x.join(a) -> a.join(x)
str: x.reverse() -> x[::-1] ?
str: x.charAt(a) -> x[a]
json: x.stringify(a) -> x.dumps(a)
json: x.serialize(a) -> x.dumps(a)
json: x.parse(a) -> x.loads(a) if str
json: x.parse(a) -> x.loads(a) ?
datetime.timedelta: x.total_minutes() -> x.total_seconds() / 60
datetime.timedelta: x.total_hours() -> x.total_seconds() / 3600
xml.etree.ElementTree.Element: x.getchildren() -> list(x)
sorted list.sort: ascending=True -> reverse=False
sorted list.sort: ascending=False -> reverse=True
sorted list.sort: ascending=a -> reverse=not a ?
sorted list.sort: descending=a -> reverse=a
sorted list.sort: reversed=a -> reverse=a
numpy: x.asscalar(a) -> a.item()
numpy: x.alen(a) -> len(a)
numpy: x.msort(a) -> x.sort(a, axis=0)
numpy: x.asfarray(a) -> x.asarray(a, dtype=float) ?
numpy: x.in1d(a, b, **k) -> x.isin(a, b, **k).ravel()
numpy: x.NINF -> -x.inf
numpy: x.int -> int
numpy: x.float -> float
numpy: x.complex -> complex
numpy: x.object -> object
numpy: x.str -> str
numpy.ndarray: x.ptp(**k) -> numpy.ptp(x, **k)
numpy.ndarray: x.ptp(a) -> numpy.ptp(x, a)
numpy.ndarray: x.median(**k) -> numpy.median(x, **k)
numpy.ndarray: x.abs() -> numpy.abs(x)
numpy.ndarray: x.append(a) -> numpy.append(x, a) ?
pandas.DataFrame: x.append(a, **k) -> pandas.concat([x, a], **k) if pandas.DataFrame
pandas.DataFrame: x.append(a, **k) -> pandas.concat([x, *a], **k) if list[pandas.DataFrame]
pandas.DataFrame: x.append(a, **k) -> pandas.concat([x, pandas.DataFrame([a])], **k) if dict
pandas.DataFrame: x.append(a, **k) -> pandas.concat([x, a.to_frame().T], **k) if pandas.Series ?
pandas.DataFrame: x.append(a, **k) -> pandas.concat([x, pandas.DataFrame(a)], **k) if list[dict]
pandas.Series: x.append(a, **k) -> pandas.concat([x, a], **k) if pandas.Series
pandas.Series: x.append(a, **k) -> pandas.concat([x, *a], **k) if list[pandas.Series]
pandas.DataFrame pandas.Series: x.append(a, **k) -> pandas.concat([x, a], **k) if unknown ?
pandas.DataFrame pandas.Series: x.as_matrix() -> x.to_numpy()
pandas.DataFrame pandas.Series: x.mad() -> (x - x.mean()).abs().mean() ?
pandas.DataFrame.fillna pandas.Series.fillna: x.fillna(method='ffill', **k) -> x.ffill(**k)
pandas.DataFrame.fillna pandas.Series.fillna: x.fillna(method='pad', **k) -> x.ffill(**k)
pandas.DataFrame.fillna pandas.Series.fillna: x.fillna(method='bfill', **k) -> x.bfill(**k)
pandas.DataFrame.fillna pandas.Series.fillna: x.fillna(method='backfill', **k) -> x.bfill(**k)
pandas.read_csv: error_bad_lines=False -> on_bad_lines='warn'
pandas.read_csv: error_bad_lines=True -> on_bad_lines='error'
pandas.read_csv: delim_whitespace=True -> sep='\\\\s+'
pandas.DataFrame.sort_values pandas.Series.sort_values: descending=True -> ascending=False
pandas.DataFrame.sort_values pandas.Series.sort_values: descending=False -> ascending=True
pandas.DataFrame.sort_values pandas.Series.sort_values: reverse=True -> ascending=False
pandas.DataFrame.sort_values pandas.Series.sort_values: reverse=False -> ascending=True
polars.DataFrame.sort polars.LazyFrame.sort polars.Series.sort: ascending=True -> descending=False
polars.DataFrame.sort polars.LazyFrame.sort polars.Series.sort: ascending=False -> descending=True
polars.DataFrame.sort polars.LazyFrame.sort polars.Series.sort: reverse=a -> descending=a
"""
LINE = re.compile(r"(.+?): (.+?) -> (.+?)(?: if (\S+))?( \?)?")


@cache
def _rows() -> list[tuple[list[str], str, Rewrite]]:
    lines = filter(None, map(LINE.fullmatch, _TABLE.splitlines()))
    return [(m[1].split(), m[4] or "", Rewrite(m[2], m[3], is_sure=not m[5])) for m in lines]


def with_rewrites(refuted: Refuted, call: Call | None, model: Model) -> Refuted:
    """Where the job is known, a name that is merely spelled alike is no longer suggested."""
    owners = {refuted.owner} if refuted.owner else set(map(model.label, refuted.about))
    mention = re.compile(
        rf"\b{re.escape(refuted.name)}=" if refuted.owner else rf"x\.{refuted.name}\b"
    )
    rows = [row for row in _rows() if owners.issubset(row[0]) and mention.search(row[2].false)]
    if not (rows and owners and refuted.name) or not all(map(model.is_of_library, refuted.about)):
        return refuted
    first = call.argument(0) if call else None
    given = _classes(first.receivers, model) if first else ("unknown",)
    real = set(re.findall(r"\w+", " ".join(rewrite.real for *_, rewrite in rows)))
    apt = [rewrite for _, needed, rewrite in rows if needed in ("", *given)]
    if call and call.is_discarded and not refuted.owner:
        # The author expected a change in place, which a function's new result is not.
        apt = [replace(each, is_sure=each.is_sure and each.real[:2] == "x.") for each in apt]
    return replace(
        refuted,
        suggest=lambda: [replace(s, is_sure=False) for s in refuted.suggest() if s.name in real],
        evidence=(*refuted.evidence, *(f"For `{a.false}`, write `{a.real}`." for a in _hint(apt))),
        rewrites=tuple(apt),
    )


def _hint(rewrites: list[Rewrite]) -> list[Rewrite]:
    """Not where the forms differ by a value, which would be the wrong one half of the time."""
    return rewrites[:1] if len({each.false for each in rewrites}) == 1 else []


def _classes(values: Type, model: Model) -> tuple[str, ...]:
    """The label of their one class, and that with the class of its items."""
    labels = {model.label(each) if type(each) is Instance else "unknown" for each in values}
    if len(labels) != 1 or labels == {"unknown"}:
        return ("unknown",)
    [label] = labels
    items = tuple(item for v in values if type(v) is Instance and v.args for item in v.args[0])
    return (label, f"list[{_classes(items, model)[0]}]") if label == "list" else (label,)


def offers(source: Editable, finding: Finding, alike: Sequence[Finding]) -> Iterator[Fix]:
    if finding.rewrites:
        return patterns.offers(source, finding)
    return renames.offers(source, finding, alike)
