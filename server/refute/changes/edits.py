"""What a change did to each file, in terms that other files can depend on."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from refute.changes.definitions import WORD, Definition, Form, Spread, definitions, names_in_string
from refute.changes.versions import Version
from refute.finding import Cause
from refute.project.files import PYTHON
from refute.syntax.text import Source, Unreadable, decode

MODULES = (*PYTHON, ".pyi")
CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
Key = tuple[str, str]
"""A definition's owner and name."""


class FileVersion:
    """One version of one file. It is empty where there is no file, or no text in it."""

    def __init__(self, version: Version, source: Callable[[Path, str], Source], path: Path) -> None:
        self._version, self._source, self.path = version, source, path
        self.exists = version.has(path)

    @cached_property
    def content(self) -> bytes:
        return self._version.read(self.path) or b""

    @cached_property
    def source(self) -> Source:
        try:
            return self._source(self.path, decode(self.content))
        except Unreadable:
            return Source("")

    @cached_property
    def tree(self) -> ast.Module | None:
        """None for a file that is not Python, or does not parse."""
        try:
            return self.source.tree if self.path.suffix in MODULES else None
        except Unreadable:
            return None

    @cached_property
    def definitions(self) -> list[Definition]:
        return definitions(self.tree) if self.tree else []

    @cached_property
    def by_key(self) -> dict[Key, list[Definition]]:
        found = defaultdict[Key, list[Definition]](list)
        for definition in self.definitions:
            found[definition.owner, definition.name].append(definition)
        return dict(found)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree)) if self.tree else []


@dataclass(frozen=True)
class Edit:
    """Code that uses `word` may have been broken, for the reason `cause`."""

    word: str
    cause: Cause
    module: Path | None = None
    """The module that the word must be taken from. None if it needs no import."""
    owner: str = ""
    spread: Spread = Spread.NONE
    lost: frozenset[str] = frozenset()
    """The names that can no longer be used as before: its own, and those of parameters."""
    is_member: bool = False
    """Whether it is used after a dot, as a keyword or in a string, and never bare."""
    is_data: bool = False
    """Whether it is of a file that only running code reads."""


def edits(files: Sequence[tuple[FileVersion, FileVersion]]) -> Iterator[Edit]:
    """`files` holds the old and the new text of each changed file."""
    arrivals = {
        key: (new.path, found[0])
        for old, new in files
        for key, found in new.by_key.items()
        if key not in old.by_key and found[0].form is not Form.IMPORT
    }
    renamed = renamed_files(files)
    for old, new in files:
        name = module_name(new.path)
        is_data = new.path.suffix not in MODULES
        if not old.exists:
            yield Edit(name, Cause(f"`{name}` was added", new.path), is_data=is_data)
        elif not new.exists:
            cause = Cause(f"`{name}` was deleted; it was", old.path)
            if old.path in renamed:
                cause = Cause(f"`{name}` was moved, and is now", renamed[old.path])
            yield Edit(name, cause, lost=frozenset([name]))
        elif new.tree is None or old.tree is None:
            yield Edit(name, Cause(f"`{name}` was changed", new.path), is_data=is_data)
        if old.tree and new.tree:
            yield from _of_definitions(old, new, arrivals)
            yield from _of_strings(old, new)


def renamed_files(files: Sequence[tuple[FileVersion, FileVersion]]) -> dict[Path, Path]:
    """A deleted file was renamed to the added one that has more than half of its lines."""
    deleted = [old for old, new in files if not new.exists]
    suffixes = {old.path.suffix for old in deleted}
    holders = defaultdict[tuple[str, str], list[Path]](list)
    for old, new in files:
        if not old.exists and new.path.suffix in suffixes:
            for line in set(new.source.lines):
                holders[new.path.suffix, line].append(new.path)
    renamed: dict[Path, Path] = {}
    for old in deleted:
        lines = set(old.source.lines) - {""}
        shared = Counter(
            path for line in lines for path in holders.get((old.path.suffix, line), ())
        )
        for path, number in shared.most_common(1):
            if number * 2 > len(lines):
                renamed[old.path] = path
    return renamed


def callees(old: FileVersion, new: FileVersion) -> set[str]:
    """The functions and classes that are now given other arguments."""
    return {name for name, _ in _calls(old) ^ _calls(new)} if new.tree else set()


def module_name(path: Path) -> str:
    name = path.parent.name if path.stem == "__init__" else path.stem
    return max(WORD.findall(name), key=len, default=name)


def home_of(definition: Definition, path: Path) -> Path | None:
    """pytest hands out what a `conftest.py` defines without any import."""
    return None if definition.is_member or path.name == "conftest.py" else path


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _of_definitions(
    old: FileVersion, new: FileVersion, arrivals: dict[Key, tuple[Path, Definition]]
) -> Iterator[Edit]:
    path, before, after = new.path, old.by_key, new.by_key
    renames = _renames(old, new)
    for key in {**before, **after}:
        was, now = before.get(key, []), after.get(key, [])
        if [each.code for each in was] == [each.code for each in now] and not _differ(was, now):
            continue
        definition, (owner, name) = (now or was)[0], key
        if not was:
            # What is new can break old code only as a member that hides or obliges another.
            if ("", owner) not in before or definition.form is Form.ATTRIBUTE:
                continue
            cause = Cause(f"`{name}` was added", path, definition.line)
        elif not now:
            cause = _removal(definition, path, renames.get(key), arrivals.get(key))
        else:
            cause = _alteration(was, now, path)
        new_signature = bool(was and now) and _differ(was, now)
        spread = Spread.CALLS if new_signature else Spread.NONE
        if was and now and [each.value for each in was] != [each.value for each in now]:
            spread = Spread.VALUES
        lost = frozenset[str]()
        if new_signature or not now:
            kept = {parameter for each in now for parameter in each.parameters}
            lost = frozenset(p for each in was for p in each.parameters if now and p not in kept)
            lost |= {owner if is_special(name) else name}
        if owner and (of_class := _spread_to_class(definition, spread, bool(was and now))):
            yield Edit(owner, cause, path, "", of_class, lost)
        if name == "*" or (is_special(name) and not owner):
            yield Edit(module_name(path), cause)
        elif not is_special(name):
            yield Edit(
                name, cause, home_of(definition, path), owner, spread, lost, definition.is_member
            )


def _spread_to_class(member: Definition, spread: Spread, stays: bool) -> Spread | None:
    """Some members decide how their class is called, or what can be done with its instances."""
    is_abstract = not member.words.isdisjoint({"abstractmethod", ".abstractmethod"})
    if member.name in CONSTRUCTORS or member.form is Form.VARIABLE or is_abstract:
        return Spread.CALLS
    if is_special(member.name):
        return spread if stays else Spread.VALUES
    return None


def _differ(was: Sequence[Definition], now: Sequence[Definition]) -> bool:
    return {each.signature for each in was} != {each.signature for each in now}


def _renames(old: FileVersion, new: FileVersion) -> dict[Key, Definition]:
    """A definition was renamed if a new one has its code, or else its place and signature."""
    gone = [found[0] for key, found in old.by_key.items() if key not in new.by_key]
    come = [found[0] for key, found in new.by_key.items() if key not in old.by_key]
    old_places, new_places = _places(old), _places(new)
    likenesses: list[Callable[[Definition, dict[Key, Key]], object]] = [
        lambda each, places: (each.code, places[each.owner, each.name]),
        lambda each, _: each.code if each.form is Form.FUNCTION else each,
        lambda each, places: (
            (each.signature, places[each.owner, each.name]) if each.signature else each
        ),
    ]
    renames: dict[Key, Definition] = {}
    for likeness in likenesses:
        taken = set(renames.values())
        free = {(c.form, c.owner, likeness(c, new_places)): c for c in come if c not in taken}
        for each in gone:
            key = each.owner, each.name
            if key not in renames and (
                match := free.pop((each.form, each.owner, likeness(each, old_places)), None)
            ):
                renames[key] = match
    return renames


def _places(text: FileVersion) -> dict[Key, Key]:
    """The definition that comes before each."""
    return dict(zip(text.by_key, [("", ""), *text.by_key], strict=False))


def _removal(
    gone: Definition,
    path: Path,
    renamed: Definition | None,
    moved: tuple[Path, Definition] | None,
) -> Cause:
    if moved and gone.form is not Form.IMPORT:
        return Cause(f"`{gone.name}` was moved, and is now", moved[0], moved[1].line)
    if renamed:
        return Cause(f"`{gone.name}` was renamed", path, renamed.line, renamed.name)
    return Cause(f"`{gone.name}` was removed", path, gone.line)


def _alteration(was: Sequence[Definition], now: Sequence[Definition], path: Path) -> Cause:
    codes = {each.code for each in was}
    old, new = was[-1], next((each for each in now if each.code not in codes), now[0])
    name = f"{new.owner}.{new.name}" if new.owner and is_special(new.name) else new.name
    if not _differ(was, now):
        return Cause(f"`{name}` was changed", path, new.line)
    pairs = [(a, b) for a, b in zip(old.parameters, new.parameters, strict=False) if a != b]
    if len(pairs) == 1 and len(old.parameters) == len(new.parameters):
        [(before, after)] = pairs
        return Cause(f"the parameter `{before}` of `{name}` was renamed", path, new.line, after)
    return Cause(f"the signature of `{name}` was changed", path, new.line)


def _of_strings(old: FileVersion, new: FileVersion) -> Iterator[Edit]:
    """Strings declare names too: routes, slots, `__all__`, columns and keys."""
    before, after = _string_names(old), _string_names(new)
    for word in sorted(before.keys() - after.keys()) if new.exists else ():
        cause = Cause(f"the string `{word}` was removed", new.path, before[word])
        yield Edit(word, cause, is_member=True)


def _string_names(text: FileVersion) -> dict[str, int]:
    return {
        word: node.lineno
        for node in text.nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for word in names_in_string(node.value)
    }


def _calls(text: FileVersion) -> set[tuple[str, str]]:
    """Each callee, with each line on which one of its arguments starts."""
    found, lines = set[tuple[str, str]](), text.source.lines
    for node in text.nodes:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if node.args or node.keywords:
                arguments: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
                found.update((name, lines[each.lineno - 1]) for each in arguments)
    return found
