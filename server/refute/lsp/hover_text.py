"""An annotation in words: Markdown for hover, and plain text to paste to an assistant."""

from pathlib import Path
from textwrap import shorten

from refute.finding import Finding, category
from refute.lsp.annotations import Annotation
from refute.output.markdown import block, code, plain, sentence

MEMBERS_SHOWN = 3
LONGEST_SIGNATURE = 320
# What the codes that have no finding behind them mean, and what to do.
ADVICE = {
    "pants-on-fire": (
        "this is said to be done, and the change shows that it is not",
        "finish the work, or take the claim out",
    ),
    "contradicted": ("the change says otherwise", "decide which is wrong, the text or the change"),
    "vacuous": (
        "this test passes whatever the code under it does",
        "assert on something that the code computes",
    ),
    "survived": (
        "the suite still passed with this change made to a copy",
        "add a test that tells the two apart, unless they mean the same",
    ),
}


def hover_text(annotation: Annotation, folder: Path | None) -> str:
    asked = sentence(_authority(annotation, folder))
    if finding := annotation.finding:
        parts = _about_finding(annotation, finding, asked)
    elif annotation.code in ADVICE:
        meaning, remedy = ADVICE[annotation.code]
        parts = [f"**{annotation.code}**: {meaning}.", f"**What to do:** {remedy}."]
    else:
        parts = [f"**refute** · {sentence(annotation.text)}"]
        if annotation.unchecked:
            parts.append(f"Nothing that comes from it is checked. {asked}")
        elif annotation.related and not annotation.severity:
            parts.append("\n".join(_place(*place) for place in annotation.related))
    return "\n\n".join(parts)


def _place(path: Path, line: int, text: str) -> str:
    place = f"{path.name}:{line}" if line else path.name
    return f"- {plain(place)} {code(text)}"


def _about_finding(annotation: Annotation, finding: Finding, asked: str) -> list[str]:
    kind = finding.kind
    parts = [f"**{kind}** ({_with_article(category(kind))}): {sentence(finding.detail)}."]
    if finding.signature:
        parts.append(
            block(shorten(finding.signature, LONGEST_SIGNATURE, placeholder=" ...)"), "python")
        )
    if finding.repro not in finding.detail:
        parts.append(block(finding.repro, "python"))
    if finding.suggestions:
        listed = (
            f"- {code(str(real))}{f': {plain(real.doc)}' if real.doc else ''}"
            for real in finding.suggestions[:MEMBERS_SHOWN]
        )
        parts.append("\n".join(["Nearest real names:", *listed]))
    if finding.evidence:
        parts.append("  \n".join(map(sentence, finding.evidence)))
    stale = "The code has changed since this run. " if annotation.stale else ""
    parts += [stale + asked, f"**What to do:** {finding.action}."]
    return parts


def _with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def _authority(annotation: Annotation, folder: Path | None = None) -> str:
    if not annotation.asked:
        return ""
    package = annotation.finding.package if annotation.finding else ""
    package = "" if package == annotation.asked.label else package  # the standard library
    place = annotation.asked.prefix
    place = place.relative_to(folder) if folder and folder in place.parents else place
    return f"Asked {annotation.asked.label} in `{place}`" + (
        f", with {package}." if package else "."
    )


def clipboard_text(annotation: Annotation, finding: Finding, place: str, line: str) -> str:
    lines = [f"{place}: {finding.kind} {finding.detail}", f"    {line.strip()}", *finding.evidence]
    if finding.signature:
        lines.append(f"The real signature: {finding.signature}")
    if finding.repro:
        lines.append(f"To reproduce: {finding.repro}")
    if finding.suggestions:
        lines.append(f"Nearest real names: {', '.join(map(str, finding.suggestions))}")
    lines += [_authority(annotation), f"What to do: {finding.action}."]
    return "\n".join(filter(None, lines)) + "\n"
