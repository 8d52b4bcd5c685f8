"""An annotation in words: Markdown for hover, and plain text to paste to an assistant."""

import re
from pathlib import Path
from textwrap import shorten

from refute.finding import Finding
from refute.lsp.annotations import Annotation
from refute.output.markdown import block, code, plain, sentence

MEMBERS_SHOWN = 3
LONGEST_SIGNATURE = 320
# The next step, for the diagnostics that have no finding behind them.
ADVICE = {
    "pants-on-fire": "Finish the work, or take the claim out.",
    "contradicted": "Correct the text or the change, whichever is wrong.",
    "vacuous": "It passes whatever the code does. Assert on something that the code computes.",
    "no-assert": "Assert on the result, or say in its name that it shows that nothing raises.",
    "survived": "Add a test that tells the two apart, unless they mean the same.",
}
MAY_BE_MADE_UP = (
    "The name may be made up, and anyone can publish a package under such a name. "
    "Make sure that it is the one you mean before you add it to the project."
)
REST_CODE = re.compile(r"(?::[\w:]+:)?``?~?([^`<]+?)(?: *<[^`]*>)?``?_{0,2}|\*{1,2}(\w+)\*{1,2}")


def hover_text(annotation: Annotation, folder: Path | None, with_message: bool) -> str:
    """Some editors show the diagnostic's message above the hover, so that is then left out."""
    finding, is_shown = annotation.finding, annotation.severity and not with_message
    parts = [] if is_shown else ["  \n".join(map(sentence, annotation.text.split("\n")))]
    if finding:
        parts += _about_finding(finding)
    elif annotation.unchecked and annotation.unchecked.install:
        command, place = annotation.unchecked.install
        where = "" if place == folder else f" in {code(str(_shown(place, folder)))}"
        parts += [f"To install it, run this{where}:", block(command, "sh")]
    elif annotation.related and not annotation.severity:
        parts.append("\n".join(_place(*place) for place in annotation.related))
    parts += [ADVICE.get(annotation.code, ""), sentence(_authority(annotation, folder))]
    return "\n\n".join(filter(None, parts))


def _place(path: Path, line: int, text: str) -> str:
    place = f"{path.name}:{line}" if line else path.name
    return f"- {plain(place)} {code(text)}"


def _about_finding(finding: Finding) -> list[str]:
    # The message has named the first, so a list must add something to it.
    names = finding.suggestions[:MEMBERS_SHOWN]
    names = names if names[1:] or any(real.doc for real in names) else ()
    listed = (f"- {code(str(real))}{real.doc and ': '}{_prose(real.doc)}" for real in names)
    signature = shorten(finding.signature, LONGEST_SIGNATURE, placeholder=" ...)")
    return [
        MAY_BE_MADE_UP if finding.missing else "",
        "\n".join(listed),
        signature and block(signature, "python"),
        "  \n".join(map(sentence, finding.evidence)),
    ]


def _prose(doc: str) -> str:
    """A docstring's sentence, with reST's roles and literals as code spans."""
    return sentence(REST_CODE.sub(lambda found: f"`{found[1] or found[2]}`", doc))


def _authority(annotation: Annotation, folder: Path | None = None) -> str:
    if not annotation.asked:
        return ""
    package = annotation.finding.package if annotation.finding else ""
    package = "" if package == annotation.asked.label else package  # the standard library
    place = _shown(annotation.asked.prefix, folder)
    return f"Asked {annotation.asked.label} in `{place}`" + (
        f", with {package}." if package else "."
    )


def _shown(path: Path, folder: Path | None) -> Path:
    return path.relative_to(folder) if folder and folder in path.parents else path


def clipboard_text(annotation: Annotation, finding: Finding, place: str, line: str) -> str:
    lines = [f"{place}: {finding.kind} {finding.detail}", f"    {line.strip()}", *finding.evidence]
    if finding.signature:
        lines.append(f"The real signature: {finding.signature}")
    if finding.repro:
        lines.append(f"To reproduce: {finding.repro}")
    if finding.suggestions:
        lines.append(f"Nearest real names: {', '.join(map(str, finding.suggestions))}")
    lines.append(_authority(annotation))
    return "\n".join(filter(None, lines)) + "\n"
