"""The shell of a self-contained HTML page: no script, and nothing fetched."""

import html
from pathlib import Path

from refute import __version__
from refute.output.markdown import CODE_SPAN
from refute.output.style import legible

STYLES = Path(__file__).with_name("styles")
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(title: str, body: str, *stylesheets: str) -> str:
    """`body` is HTML. `stylesheets` are names in `styles/`, added to the common one."""
    css = "".join(
        (STYLES / f"{name}.css").read_text(encoding="utf-8") for name in ("page", *stylesheets)
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="generator" content="refute {__version__}">
<title>{text(title)}</title>
<style>
{css}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""


def text(words: str) -> str:
    return html.escape(legible(words))


def sentence(words: str) -> str:
    """One of refute's sentences, with its `code spans` set as code."""
    parts = map(text, CODE_SPAN.split(words))
    return "".join(f"<code>{part}</code>" if at % 2 else part for at, part in enumerate(parts))
