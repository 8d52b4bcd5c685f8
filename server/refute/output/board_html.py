"""The board as a page: a bar chart, the table, and each folder's commonest findings."""

from collections.abc import Iterator, Sequence

from refute.output import board, wording
from refute.output.html_page import page, sentence, text
from refute.output.style import shown
from refute.session.board import Standing
from refute.session.summary import per_hundred

LEGEND = {
    "names": "findings",
    "examples": "broken examples",
    "unrun": "examples not checked",
    "partly": "folder only partly checked",
}


def render(standings: Sequence[Standing]) -> str:
    legend = "".join(f'<li><i class="{name}"></i>{label}</li>' for name, label in LEGEND.items())
    parts = [
        f'<header><p class="brand">refute board</p><h1>{board.TITLE}</h1></header>',
        f'<ul class="legend">{legend}</ul><div class="chart">',
        *_bars(standings),
        f'</div><p class="caveat">{text(" ".join(board.caveats(standings)))}</p>',
        '<h2>Figures</h2><div class="scroll"><table>',
        _row("th", board.COLUMNS),
        *(_row("td", board.row(standing)) for standing in standings),
        '</table></div><h2>Commonest findings</h2><div class="folders">',
        *map(_details, standings),
        f"</div><footer>{text(wording.LIMITS)}</footer>",
    ]
    return page("refute board", "\n".join(parts), "board")


def _bars(standings: Sequence[Standing]) -> Iterator[str]:
    longest = max(standing.worst_rate for standing in standings) or 1
    for standing in standings:
        totals = standing.totals
        counts = {
            "names": totals.findings,
            "examples": totals.broken,
            "unrun": totals.examples_not_checked,
        }
        segments = "".join(
            f'<i class="{name}" title="{LEGEND[name]}: {number:,}" '
            f'style="width:{100 * per_hundred(number, totals.lines) / longest:.1f}%"></i>'
            for name, number in counts.items()
            if number
        )
        partly = standing.partly_checked or standing.failure
        label = "not checked" if standing.failure else board.rate(standing)
        yield (
            f'<div class="rank">{standing.rank or "-"}</div>'
            f'<div class="folder">{text(shown(standing.folder))}</div>'
            f'<div class="track{" partly unsure" if partly else ""}">'
            f"{segments}<span>{label}</span></div>"
        )


def _row(tag: str, cells: Sequence[str]) -> str:
    name_class = "folder" if tag == "td" else "label"
    return "<tr>{}</tr>".format(
        "".join(
            f'<{tag} class="{name_class if at == board.FOLDER else "number"}">{text(cell)}</{tag}>'
            for at, cell in enumerate(cells)
        )
    )


def _details(standing: Standing) -> str:
    rows = [f"<p>{sentence(finding)}</p>" for finding in board.commonest(standing)]
    rows += [f'<p class="unsure">{sentence(gap)}</p>' for gap in board.shortfalls(standing)]
    said = "".join(rows) or '<p class="soft">Nothing was refuted.</p>'
    return f'<section><h3 class="folder">{text(shown(standing.folder))}</h3>{said}</section>'
