"""Runs the plugins that add patterns and checkers for claims."""

from __future__ import annotations

import re
import sys
from types import ModuleType, SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from refute.guest.channel import Channel

VERDICTS = ("corroborated", "unverifiable", "contradicted", "pants-on-fire")


def serve(channel: Channel) -> None:
    checkers: dict[str, Any] = {}
    files: list[SimpleNamespace] = []
    while request := channel.receive():
        if "files" in request:
            files = [_file(each) for each in request["files"]]
        try:
            if "load" in request:
                channel.send(_load(request["load"], checkers))
            else:
                claim = SimpleNamespace(**request["claim"])
                channel.send(_ruling(checkers[claim.kind](claim, files)))
        except Exception as error:
            channel.send({"error": f"{type(error).__name__}: {error}"})


def _file(fields: dict[str, Any]) -> SimpleNamespace:
    for side in ("added", "removed"):
        fields[side] = {int(number): text for number, text in fields[side].items()}
    return SimpleNamespace(**fields)


def _load(sources: dict[str, str], checkers: dict[str, Any]) -> dict[str, object]:
    patterns = []
    for path, source in sources.items():
        module = sys.modules[path] = ModuleType(path)
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        if not {"PATTERNS", "CHECKERS"} & set(vars(module)):
            raise ValueError(f"{path} has neither PATTERNS nor CHECKERS")
        for kind, pattern in getattr(module, "PATTERNS", ()):
            compiled = re.compile(pattern, re.IGNORECASE) if isinstance(pattern, str) else pattern
            patterns.append((str(kind), compiled.pattern, compiled.flags))
        checkers.update(getattr(module, "CHECKERS", {}))
    return {"patterns": patterns, "checkers": list(checkers)}


def _ruling(answer: Any) -> dict[str, object]:
    if answer is None:
        return {"verdict": None}
    verdict, explanation, evidence = (*answer, ())[:3]
    if verdict not in VERDICTS:
        raise ValueError(f"{verdict!r} is none of {', '.join(VERDICTS)}")
    lines = [(str(path), int(line), str(text)) for path, line, text in evidence]
    return {"verdict": verdict, "explanation": str(explanation), "evidence": lines}
