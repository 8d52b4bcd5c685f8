"""What a library may add to its modules and objects after import, or on another platform."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from refute.semantic import surveys
from refute.semantic.inference import (
    extensions,
    hierarchy,
    library_definitions,
    namespaces,
    openness,
    outside_stores,
)
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.files import File, Scope
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import ANY, ClassObject, Instance, LiveFunction, Module, Value
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC
from refute.syntax.terms import last_name

# What code calls an object whose class it does not care about.
ANY_OBJECT = {"obj", "instance", "cls", "klass", "new", "result", "other", "target", "model", ""}
# PyInstaller, virtualenv and PyPy add these to `sys`.
OF_HOSTS = {"_MEIPASS", "frozen", "real_prefix", "pypy_version_info"}


def to_module(at: Frame, module: Module, name: str) -> bool:
    if module.name == "sys" and name in OF_HOSTS:
        return True
    stub, source = at.env.stub(module.name), at.env.source(module.name)
    if "platform" in library_definitions.written_elsewhere(stub, name) or _stub_defines(stub, name):
        return True
    unit = source.scope.unit if source else None
    if unit and (name in unit.final or name in unit.rebound):
        return True
    if unit and re.search("platform|os.name", unit.elsewhere.get(name, "")):
        return True
    last, word = re.escape(module.name.rpartition(".")[2]), re.escape(name)
    pattern = rf"""\b{last}\.{word} *=|setattr\({last}, *["']{word}"""
    reachable = surveys.imported_surveys(at, module.name.partition(".")[0])
    return any(
        has_text(path, pattern) for s in reachable for _, path in s.outside_stores.get(name, ())
    )


def lacks_for_type_checkers(at: Frame, owner: Value, name: str) -> bool:
    """Whether no stub, for any version of Python, could give a module this name."""
    if type(owner) is not Module or name.startswith("_"):
        return False
    if owner.file:
        folder, own = os.path.split(owner.file.path)
        return f"{own}i" not in owner.file.world.listing(at)(folder)
    stub, top = at.env.stub(owner.name), owner.name.partition(".")[0]
    if library_definitions.written_elsewhere(stub, name) or library_definitions.nested(
        stub, [name]
    ):
        return False
    # Without types of its own, a package may be described by stubs that are not installed here.
    package = at.env.location(top)
    is_typed = package and any("py.typed" in at.env.listing(each) for each in package.folders)
    return stub is not None or bool(is_typed)


def to_function(at: Frame, function: LiveFunction, name: str) -> bool:
    places = at.env.survey(function.entry["module"].partition(".")[0]).outside_stores.get(name, ())
    return any(module == function.entry["code"][0] for module, _ in places)


def _stub_defines(stub: File | None, name: str, depth: int = 0) -> bool:
    """A name that a stub merely imports for its annotations is not the module's."""
    if stub is None or depth > 3:
        return False
    unit = stub.scope.unit
    if name in unit.final:
        term = unit.terms[unit.final[name]]
        if type(term) is t.Imported and term.module == f"_{stub.module}":
            return _stub_defines(library_definitions.imported(stub, term.module), name, depth + 1)
        return (
            type(term) is t.Declared
            if library_definitions.predates(stub)
            else type(term) is not t.Imported
        )
    starred = (library_definitions.imported(stub, star) for star in unit.stars)
    return any(_stub_defines(each, name, depth + 1) for each in starred)


def has_text(path: str, pattern: str) -> bool:
    return re.search(pattern.encode(errors="surrogatepass"), _read(path)) is not None


def written_elsewhere(at: Frame, cls: Class, name: str) -> str:
    tests = (each.scope.unit.elsewhere.get(name) for each in hierarchy.static_mro(at, cls))
    return next(filter(None, tests), "")


def to_class(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    if re.search("platform|os.name", written_elsewhere(at, value.cls, name)):
        return True
    known = [cls for cls in hierarchy.mro(at, value.cls) if cls.package not in ("", "builtins")]
    known = [
        cls for cls in known if cls.package != "abc" and not outside_stores.is_abstract(at, cls)
    ]
    if not known or not outside_stores.takes_attributes(at, value):
        return False
    reachable = surveys.imported_surveys(at, *(cls.package for cls in known))
    places = [place for survey in reachable for place in survey.outside_stores.get(name, ())]
    return any(_assigns(at, *place, known, value, name) for place in places)


def is_counted_on(at: Frame, cls: Class, name: str) -> bool:
    """Whether the methods of a library's base read it from `self`, so that something adds it."""
    bases = [each for each in hierarchy.mro(at, cls) if at.env.installed.has(each.package)]
    sources = [each.source for each in bases if type(each) is LiveClass and each.source]
    return any(
        type(term) is t.Attribute
        and term.name == name
        and namespaces.is_receiver(scope, term.receiver, source.scope)
        for source in sources
        if has_text(source.scope.file.path, rf"\bself\.{name}\b")
        for scope in source.scope.walk(name)
        for term in scope.unit.terms
    )


def _assigns(
    at: Frame, module: str, path: str, known: list[Class], value: Instance | ClassObject, name: str
) -> bool:
    """Whether a library's file assigns such an attribute to what may be this object."""
    if has_text(path, rf"register_\w+\W+{re.escape(name)}\b|register_\w+_method"):
        return True
    knows_class = has_text(path, rf"\b(?:{'|'.join(re.escape(cls.name) for cls in known)})\b")
    names = " ".join(cls.name for cls in known).lower()
    variables = re.findall(rf"(\w*)\W?\.{re.escape(name)}\b|setattr\((\w*)".encode(), _read(path))
    spelled = {word.decode().strip("_").rpartition("_")[2] for pair in variables for word in pair}
    if not knows_class and not any(len(word) > 1 and word in names for word in spelled):
        return False
    for scope in at.env.world.file(path, module).scope.storing(name):
        for store in (store for store in scope.unit.stores if store.name == name):
            if outside_stores.is_on_own_receiver(scope, store):
                continue
            receivers = at.visit(scope).value(store.receiver) or (ANY,)
            is_on_class = any(type(each) is ClassObject for each in receivers)
            if not is_on_class and extensions.refuses_store(at, value.cls, name):
                continue
            if ANY not in receivers and any(outside_stores.may_be(at, r, value) for r in receivers):
                return True
            word = variable(scope, store.receiver).strip("_").rpartition("_")[2].lower()
            is_alike = len(word) > 1 and word in names
            is_general = knows_class and (word in ANY_OBJECT or bool(value.cls.package))
            if ANY in receivers and (is_alike or is_general):
                return True
    return False


def variable(scope: Scope, ref: t.Ref) -> str:
    term = scope.unit.terms[ref]
    if type(term) is t.Argument:
        return scope.function.parameters[term.position].name
    if isinstance(term, t.Narrowed | t.Suspected | t.Tested | t.NotNone | t.Loop):
        return variable(scope, term[0])
    return last_name(scope.unit.terms, ref)


def _read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError:
        return b""


def by_factory(at: Frame, value: Instance | ClassObject) -> bool:
    """Whether a library's class is a bare holder, or a factory gives it computed names."""
    live = value.cls.live if value.cls.package not in ("", "builtins") else None
    if not live or not live.source or not outside_stores.takes_attributes(at, value):
        return False
    if len(live.mro) <= 2 and all(name.startswith("__") for name in live.table["members"]):
        return "__init__" not in live.table["members"]
    return any(
        type(receiver) is Instance and receiver.exact and receiver.cls.live is live
        for scope, store in live.source.scope.file.scope.stores(DYNAMIC)
        if scope.parent and scope.parent.parent is None
        for receiver in at.visit(scope).value(store.receiver)
    )


def by_absent_base(at: Frame, cls: Class) -> bool:
    """Whether a library's class has a stand-in for a base whose package is not installed."""
    installed = at.env.installed
    return any(
        any(top and not installed.has(top) and not installed.is_standard(top) for top in tops)
        and tops.isdisjoint(above.package for above in each.mro[1:])
        for each in hierarchy.mro(at, cls)
        if type(each) is LiveClass and installed.has(each.package) and each.source
        for tops in _packages_of_bases(each.source)
    )


def _packages_of_bases(cls: SourceClass) -> Iterator[set[str]]:
    """For each base, all from which the code around the class tries to import it."""
    assert cls.scope.parent
    unit = cls.scope.parent.unit
    for base in cls.definition.bases:
        bound = (unit.terms[ref] for ref in unit.bound.get(last_name(unit.terms, base), ()))
        yield {term.module.partition(".")[0] for term in bound if type(term) is t.Imported}


def by_keyword(at: Frame, cls: Class, name: str) -> bool:
    """Whether a library passes the name to one of its own methods that assign any keyword."""
    if extensions.knows_reflection(at, cls) or not openness.assigns_computed_names(at, cls):
        return False
    packages = {each.package for each in hierarchy.mro(at, cls)} - {"", "builtins"}
    return any(name in at.env.survey(package).keywords for package in packages)
