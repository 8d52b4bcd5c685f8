"""Whether a generator or a lambda is handed to a function that reads its code, as an ORM may."""

from __future__ import annotations

from refute.semantic import mentions
from refute.semantic.exemptions.library_additions import has_text
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import LiveFunction
from refute.syntax import terms as t

CODE = ("gi_frame", "gi_code")
DEEPEST_CALL = 3


def is_only_read(at: Frame, callee: t.Ref) -> bool:
    """Decorators often hide the function, so it is looked for by its name."""
    name = t.last_name(at.terms, callee)
    if not name.isidentifier():
        return False
    files = [file for word in CODE for file in mentions.matches(at, word, rf"\bdef {name}\(")]
    modules = [each.entry["module"] for each in at.value(callee) if type(each) is LiveFunction]
    installed = [each for each in modules if at.env.installed.has(each.partition(".")[0])]
    sources = filter(None, map(at.env.source, installed))
    files += [each for each in sources if has_text(each.path, "|".join(CODE))]
    return any(_reads_code(file, name) for file in files)


def _reads_code(file: File, function: str) -> bool:
    """Itself, or through others of its module."""
    scopes = [scope for scope in file.scope.walk() if scope.is_function]
    names = {function}
    for _ in range(DEEPEST_CALL):
        terms = [x for scope in scopes if scope.function.name in names for x in scope.unit.terms]
        names = {term.name for term in terms if isinstance(term, t.Name | t.Attribute)}
        if not names.isdisjoint(CODE):
            return True
    return False
