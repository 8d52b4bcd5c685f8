"""`refute check --report`: decides where each file's report goes, and writes it."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from refute.commands.writing import require_inside, write_file
from refute.output import file_html, file_markdown
from refute.output.style import printable, shown
from refute.session.summary import Results

RENDERERS = {"md": file_markdown.render, "html": file_html.render}
FILES_NAMED = 5


def write_reports(results: Results, choice: str, out: Path | None, quiet: bool) -> None:
    """Beside each source, or under `out` in the same arrangement, so that no two collide."""
    reports = [r for r in results.reports if not r.unreadable or os.path.isfile(r.path)]
    base = Path.cwd()
    if not all(report.path.is_relative_to(base) for report in reports):
        base = Path(os.path.commonpath([report.path.parent for report in reports]))
    suffixes = list(RENDERERS) if choice == "both" else [choice]
    few = len(reports) <= FILES_NAMED
    for report in reports:
        source = out / report.path.relative_to(base) if out else report.path
        for suffix in suffixes:
            target = source.with_name(f"{source.name}.refute.{suffix}")
            if out:
                require_inside(out, target.parent)
            text = RENDERERS[suffix](replace(results, reports=(report,)))
            write_file(target, text, announce=few and not quiet, follow_link=False)
    if not (few or quiet):
        where = f"under {printable(shown(out))}" if out else "beside their sources"
        print(f"wrote {len(reports) * len(suffixes):,} reports {where}", file=sys.stderr)
