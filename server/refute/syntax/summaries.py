"""Makes a file's summary, or takes it from the disk."""

import contextlib
import hashlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from refute.environment.oracle import Oracle
from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.syntax.compiling import compile_error, compiles
from refute.syntax.newer import NewerParser
from refute.syntax.packing import pack, unpack
from refute.syntax.summary import Summary, Target
from refute.syntax.text import Source, Unreadable, parse, read_text

if TYPE_CHECKING:
    from refute.syntax.lowering import Functions


class Summaries:
    def __init__(self, oracle: Oracle) -> None:
        interpreter = oracle.installed.interpreter
        self.target = Target(interpreter.version[:2], interpreter.platform)
        self._oracle, self._installed = oracle, oracle.installed
        self.newer = NewerParser(lambda: oracle)

    def of_library(self, path: str) -> Summary:
        """Raises Unreadable, as the other methods do."""
        self._installed.use_file(path)
        return self._stored(path, file_stamp(path), None)

    def of_saved(self, path: str, source: Source, functions: "Functions | None" = None) -> Summary:
        return self._stored(path, _digest(source), source, functions)

    def saved_compiles(self, path: str, source: Source) -> bool:
        """False if only the project's interpreter could tell."""
        if self.target.version < sys.version_info[:2]:
            return False
        entry, digest = entry_path("summaries", "compiles", path), _digest(source)
        if load_entry(entry) == digest:
            return True
        if is_sound := compiles(source.text):
            store_entry(entry, digest)
        return is_sound

    def of_text(
        self,
        path: str,
        source: Source,
        functions: "Functions | None" = None,
        is_library: bool = False,
    ) -> Summary:
        from refute.syntax.lowering import summarise

        self.parse(source)
        return summarise(source, self.target, path.endswith(".pyi"), is_library, functions)

    def _stored(
        self, path: str, stamp: object, source: Source | None, functions: "Functions | None" = None
    ) -> Summary:
        entry = entry_path("summaries", path, *self.target, source is None)
        stored = load_entry(entry)
        if stored and stored[0] == stamp:
            return Summary(unpack(stored[1]), *stored[2:])
        made = self.of_text(path, source or _library_source(path), functions, source is None)
        store_entry(
            entry, (stamp, pack(made.unit), made.notes, made.is_stub, made.has_lazy_annotations)
        )
        return made

    def compile_error(self, source: Source) -> Unreadable | None:
        if self.target.version >= sys.version_info[:2] and compiles(source.text):
            return None
        self.parse(source)
        return compile_error(source, self._oracle)

    def parse(self, source: Source) -> None:
        """Gives `source` its tree, from the project's interpreter if its syntax is too new."""
        source.fallback = self.newer
        _ = source.tree


def _digest(source: Source) -> bytes:
    return hashlib.blake2b(source.text.encode(errors="replace"), digest_size=12).digest()


def _library_source(path: str) -> Source:
    """Its tree may lack the bodies of functions, which are lowered from its lines when needed."""
    from refute.syntax.skeleton import skeleton

    whole = Source(read_text(Path(path)))
    if not path.endswith(".pyi"):
        headers, code = skeleton("\n".join(whole.lines))
        with contextlib.suppress(Unreadable):
            source = Source(code)
            source.tree = parse(headers)
            return source
    return whole
