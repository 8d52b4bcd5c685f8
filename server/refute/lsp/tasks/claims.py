"""Judges a description against its diff."""

from pathlib import Path
from typing import TYPE_CHECKING

from refute.claims.results import Audit
from refute.lsp.tasks import Caller

if TYPE_CHECKING:
    from refute.session.session import Checker


def of_message(_: "Checker", caller: Caller, path: Path, text: str) -> Audit:
    from refute.claims.audit import Options, audit_message

    return audit_message(path, text, options=Options(cancel=caller.gone))


def of_description(
    _: "Checker", caller: Caller, folder: Path, text: str, base: str | None
) -> Audit:
    from refute.claims.audit import Options, audit_description

    return audit_description(folder, text, base=base, options=Options(cancel=caller.gone))
