"""The board as a table: for the terminal, as Markdown and as JSON."""

import textwrap
from collections.abc import Sequence

from refute.output import markdown, wording
from refute.output.excerpt import width
from refute.output.json import Json
from refute.output.style import Style, count, printable, shown, some
from refute.session.board import Standing

TITLE = "Defects per 100 lines, best first"
COLUMNS = (
    "Rank",
    "Folder",
    "Per 100 lines",
    "Findings",
    "Broken examples",
    "Lines",
    "Files",
    "Names decided",
)
FOLDER = COLUMNS.index("Folder")
CAVEAT = (
    "Attempting less scores better: code that calls few libraries and states no examples has "
    "little to refute. Compare folders that did the same task."
)
PARTLY = "A folder that was only partly checked ranks below every folder that was checked in full."
UNRUN = "An example that could not be checked is ranked as if it were broken."
IMPORTS_NAMED = 4


def row(standing: Standing) -> list[str]:
    """One cell for each of `COLUMNS`."""
    totals, name = standing.totals, printable(shown(standing.folder))
    if standing.failure:
        return ["-", name, "not checked", *["-"] * (len(COLUMNS) - 3)]
    all_files = totals.files + totals.unreadable
    return [
        str(standing.rank),
        name,
        rate(standing),
        f"{totals.findings:,}",
        _broken(standing),
        f"{totals.lines:,}",
        f"{totals.files:,} of {all_files:,}" if totals.unreadable else f"{all_files:,}",
        # Rounded down, so that 100% means all.
        f"{100 * totals.decided // totals.names}%" if totals.names else "-",
    ]


def _broken(standing: Standing) -> str:
    totals = standing.totals
    if judged := totals.held + totals.broken:
        return f"{totals.broken:,} of {judged:,}"
    if totals.examples_not_checked:
        return "not checked"
    return "not run" if standing.examples_skipped else "none stated"


def rate(standing: Standing) -> str:
    if standing.partly_checked:
        return f"at least {standing.rate:.2f}"
    if standing.totals.examples_not_checked:
        return f"{standing.rate:.2f} to {standing.worst_rate:.2f}"
    return f"{standing.rate:.2f}"


def commonest(standing: Standing) -> list[str]:
    return [
        f"{kind} `{token}`" + (f" ({times:,} times)" if times > 1 else "")
        for kind, token, times in standing.commonest
    ]


def shortfalls(standing: Standing) -> list[str]:
    """What could not be checked in a folder."""
    if standing.failure:
        return [f"not checked: {standing.failure}"]
    totals, said = standing.totals, []
    if totals.unreadable:
        said.append(f"{count(totals.unreadable, 'file')} could not be read")
    if names := [f"`{name}`" for name in standing.unchecked_imports]:
        said.append(f"imports not checked: {some(names, IMPORTS_NAMED)}")
    if totals.examples_not_checked:
        said.append(f"{count(totals.examples_not_checked, 'example')} not checked")
    return said


def caveats(standings: Sequence[Standing]) -> list[str]:
    said = [CAVEAT]
    if any(standing.partly_checked and standing.rank for standing in standings):
        said.append(PARTLY)
    if any(standing.totals.examples_not_checked for standing in standings):
        said.append(UNRUN)
    if asked := wording.who_was_asked([each for standing in standings for each in standing.asked]):
        said.append(asked)
    return said


def as_terminal(standings: Sequence[Standing], style: Style) -> str:
    head, *body = ("  ".join(cells) for cells in _aligned([COLUMNS, *map(row, standings)]))
    parts = ["\n".join([style.bold(TITLE), style.dim(head), *body])]
    for standing in standings:
        rows = [printable(finding) for finding in commonest(standing)]
        rows += [style.unsure(gap) for gap in shortfalls(standing)]
        if rows:
            parts.append("\n  ".join([style.bold(shown(standing.folder)), *rows]))
    caveat = textwrap.wrap(" ".join(caveats(standings)), width(head), break_on_hyphens=False)
    return "\n\n".join([*parts, "\n".join(map(style.dim, caveat))])


def as_markdown(standings: Sequence[Standing]) -> str:
    cells = [list(map(markdown.plain, row(standing))) for standing in standings]
    head, *body = _aligned([COLUMNS, *cells])
    rule = [("-" if at == FOLDER else ":").rjust(width(cell), "-") for at, cell in enumerate(head)]
    parts = [f"# {TITLE}", "\n".join(f"| {' | '.join(each)} |" for each in [head, rule, *body])]
    parts += map(markdown.plain, caveats(standings))
    for standing in standings:
        if rows := [*commonest(standing), *shortfalls(standing)]:
            parts.append(f"## {markdown.code(shown(standing.folder))}")
            parts.append("\n".join(f"- {markdown.sentence(each)}" for each in rows))
    return "\n\n".join(parts) + "\n"


def as_json(standings: Sequence[Standing]) -> Json:
    return {"folders": list(map(_standing_json, standings)), "caveats": caveats(standings)}


def _standing_json(standing: Standing) -> Json:
    totals, checked = standing.totals, not standing.failure
    partial = "partial" if standing.partly_checked else "checked"
    return {
        "folder": shown(standing.folder),
        "rank": standing.rank,
        "status": partial if checked else "unchecked",
        "reason": standing.failure or None,
        "rate": standing.rate if checked else None,
        "worst_rate": standing.worst_rate if checked and not standing.partly_checked else None,
        "fabrications": totals.findings,
        "broken_examples": totals.broken,
        "examples": totals.examples,
        "unchecked_examples": totals.examples_not_checked,
        "lines": totals.lines,
        "files": totals.files,
        "unreadable_files": totals.unreadable,
        "names": {"decided": totals.decided, "total": totals.names},
        "unchecked_imports": list(standing.unchecked_imports),
        "commonest": [
            {"kind": str(kind), "token": token, "count": times}
            for kind, token, times in standing.commonest
        ],
    }


def _aligned(table: Sequence[Sequence[str]]) -> list[list[str]]:
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]

    def padded(at: int, cell: str) -> str:
        padding = " " * (widths[at] - width(cell))
        return cell + padding if at == FOLDER else padding + cell

    return [[padded(at, cell) for at, cell in enumerate(cells)] for cells in table]
