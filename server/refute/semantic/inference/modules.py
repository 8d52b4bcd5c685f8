"""Which module an import means, and what a module's names are."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from refute.semantic.inference import aliasing, live_values, outside_stores, type_forms
from refute.semantic.inference.frames import TRUSTING, Frame, evaluates
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    REPLACED,
    UNKNOWN,
    Module,
    Type,
    Value,
    join,
    without_contents,
)
from refute.syntax import terms as t
from refute.syntax.modules import Location, absolute_name, locate, submodule_names
from refute.syntax.summary import CallSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import File
    from refute.semantic.inference.world import World

# The interpreter has loaded these before it looks at any folder of the project.
PRELOADED = {"sys", "builtins", "os", "io", "abc", "time", "codecs", "site", "stat", "errno"}
PRELOADED |= {"itertools", "gc", "marshal", "posixpath", "encodings", "atexit", "pwd"}


def top_level(at: Frame, file: File, name: str) -> list[Module]:
    """All that `import name` may give in `file`: more than one if that depends on how it is run."""
    module = at.visit(file.scope, TRUSTING)
    return module.remember(("import", name), [], _top_level, module, name)


def _top_level(at: Frame, name: str) -> list[Module]:
    file, world = at.file, at.file.world
    if file.is_library or name in PRELOADED or name == "_typeshed":
        stub = at.env.stub(name) if file.is_stub or name == "_typeshed" else None
        return [Module(name, stub) if stub else Module(name, is_live=True)]
    folders = [os.path.dirname(file.path)]
    while len(os.path.dirname(folders[-1])) >= len(str(world.index and world.index.root)):
        folders.append(os.path.dirname(folders[-1]))
        if folders[-1] == folders[-2]:
            break
    usual = _on_the_path(at, name, folders)
    if not usual:
        return _beside_a_script(at, name)
    others = _in_projects_above(at, name, folders) + _in_packages_above(at, name, folders, usual)
    return list(dict.fromkeys(usual + others))


def _beside_a_script(at: Frame, name: str) -> list[Module]:
    """Unless the module there imports that name itself, and so only wraps an absent library."""
    world, unit = at.file.world, at.scope.unit
    found = locate(name, [os.path.dirname(at.file.path)], world.listing(at))
    if not found or not found.file or found.file == at.file.path:
        return []
    is_script = unit.as_script or any(type(s) is CallSite and s.discarded for s in unit.sites)
    is_meant = is_script and name not in at.notes(world.file(found.file)).imports
    return [_local(world, name, found)] if is_meant and not _is_entry_point(at) else []


def _is_entry_point(at: Frame) -> bool:
    """Whether an installed command loads the file, and the file leaves the import path as it is."""
    file, index = at.file, at.file.world.index
    if index is None or "sys.path" in (file.world.text(at.node, file.path) or ""):
        return False
    manifest = file.world.text(at.node, str(index.root / "pyproject.toml")) or ""
    from refute.syntax.entry_points import has_entry_point_in  # it loads tomllib

    return has_entry_point_in(manifest, file.module)


def _in_projects_above(at: Frame, name: str, folders: list[str]) -> list[Module]:
    """A folder around the file may be a project of its own, with another copy of a package."""
    world, listing = at.file.world, at.file.world.listing(at)
    if at.env.installed.has(name) or at.env.installed.is_standard(name):
        return []
    starts = [each for each in folders[:-1] if "__init__.py" not in listing(each)]
    starts += [os.path.join(each, "src") for each in starts if "src" in listing(each)]
    places = [locate(name, [each], listing) for each in starts if each not in world.roots]
    return [_local(world, name, place) for place in places if place and place.file != at.file.path]


def _in_packages_above(
    at: Frame, name: str, folders: list[str], usual: list[Module]
) -> list[Module]:
    """A script's folder is on the import path, even if it has an `__init__.py`."""
    file, world, listing = at.file, at.file.world, at.file.world.listing(at)
    packages = [folder for folder in folders if "__init__.py" in listing(folder)]
    found = locate(name, packages, listing)
    if not found or not found.file or found.file == file.path:
        return []
    if any(folder in folders for each in usual for folder in each.folders):
        return []  # the file's own package
    is_beside = os.path.dirname(found.folders[0] if found.folders else found.file) == folders[0]
    # The standard library's `test` is never what a project means.
    may_hide = name == "test" or not any(each.is_live for each in usual)
    if may_hide or (is_beside and file.path in world.mentions(at, "__main__")):
        return [_local(world, name, found)]
    return []


def _on_the_path(at: Frame, name: str, folders: list[str]) -> list[Module]:
    """`folders` are those that hold the file, from the nearest to the project's root."""
    file, world, installed = at.file, at.file.world, at.env.installed
    library, listing, beside = Module(name, is_live=True), world.listing(at), folders[0]
    starts = [folder for folder in folders if "__init__.py" not in listing(folder)]
    if not starts or folders[-1] != starts[-1]:
        starts.append(os.path.dirname(folders[-1]))
    found = locate(name, dict.fromkeys([*starts[:1], *world.roots]), listing)
    if found and found.file == file.path and "__init__.py" in listing(os.path.dirname(beside)):
        found = None  # inside a package, a module that imports its own name wraps a library
    is_installed = installed.has(name) or installed.is_standard(name)
    if found and not found.is_namespace:
        own = _local(world, name, found)
        place = os.path.dirname(found.folders[0] if found.folders else found.file or "")
        is_sure = place in world.roots and not installed.is_standard(name)
        is_sure |= place == beside and found.file != file.path and place in world.roots
        is_sure &= not (is_installed and _is_in_namesake(at, name, found))
        return [own] if is_sure or not is_installed else [own, library]
    if is_installed:
        place_installed = at.env.location(name)
        is_shared = found and place_installed and place_installed.is_namespace
        return [Module(name, None, found.folders, True) if found and is_shared else library]
    return _elsewhere(at, name, found, starts)


def _is_in_namesake(at: Frame, name: str, own: Location) -> bool:
    """Whether the file lies in a folder that is named after a library, and is no copy of it."""
    if not own.folders or not at.file.path.startswith(os.path.join(own.folders[0], "")):
        return False
    entry = os.path.relpath(at.file.path, own.folders[0]).partition(os.sep)[0]
    library = at.env.location(name)
    return bool(library and not any(entry in at.env.listing(each) for each in library.folders))


def _elsewhere(at: Frame, name: str, namespace: Location | None, above: list[str]) -> list[Module]:
    world, editables = at.file.world, at.env.installed.editables
    listing = world.listing(at)
    inherited = [p for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if os.path.isabs(p)]
    hooked = editables.modules.get(name)
    found = locate(hooked.name, [str(hooked.parent)], listing) if hooked else None
    found = found or locate(name, [*map(str, editables.roots), *inherited], listing)
    if found and found.is_namespace and namespace:
        found = Location(None, (*namespace.folders, *found.folders))
    if found := found or namespace:
        return [_local(world, name, found)]
    if "members" in at.env.oracle.module(name):
        return [Module(name, is_live=True)]
    if found := _in_stray_root(at, name):
        return [_local(world, name, found)]
    # Test runners and `sys.path.insert` make modules importable from anywhere in a project.
    found = locate(name, above, listing)
    if found and not found.is_namespace and found.file != at.file.path:
        return [_local(world, name, found)]
    places = [locate(name, [holder], listing) for holder in holders(at, name)]
    return [_local(world, name, each) for each in places if each and each.file != at.file.path]


def _in_stray_root(at: Frame, name: str) -> Location | None:
    """A project's root is often run from, even if it has an `__init__.py`."""
    world = at.file.world
    root = str(world.index.root) if world.index else ""
    found = locate(name, [root], world.listing(at)) if root and root not in world.roots else None
    if found is None or found.folders or not found.file:
        return found
    # A module that imports its own name only wraps an absent library.
    return None if name in at.notes(world.file(found.file)).imports else found


def holders(at: Frame, name: str) -> list[str]:
    """The project's folders from which a module or folder of this name may be imported."""
    return at.file.world.search(at, _holders, name)


def _holders(at: Frame, name: str) -> list[str]:
    index = at.file.world.index
    assert index
    marks, start = (f"{os.sep}{name}{os.sep}", f"{os.sep}{name}.py"), len(str(index.root))
    paths = index.files(at.node)
    found = {p[:n] for p in paths for mark in marks if (n := p.find(mark, start)) >= 0}
    packages = {each for each in found if "__init__.py" in index.listing(at.node, each)}
    return sorted(found - {each for each in packages if not _is_imported_from(at, each, name)})


def _is_imported_from(at: Frame, package: str, name: str) -> bool:
    """Whether its `__init__.py` is a stray, as most of the project's imports of `name.…` show."""
    world = at.file.world
    own = set(submodule_names([os.path.join(package, name)], world.listing(at)))
    if len(own) < 2 or not world.index:
        return False
    find = re.compile(rf"(?m)^\s*(?:from|import) {name}\.(\w+)".encode()).findall
    files = world.read(at, world.mentions(at, name))
    wanted = {each.decode() for file in files for each in find(world.index.text(file.path))}
    return len(wanted & own) > max(len(wanted - own), 1)


def _local(world: World, name: str, location: Location) -> Module:
    return Module(name, world.file(location.file) if location.file else None, location.folders)


def start_of(at: Frame, file: File, module: str) -> tuple[list[Module], list[str]]:
    """Where a dotted name starts, and the submodules that follow."""
    rest = module.lstrip(".")
    if rest == module or file.is_library:
        first, *steps = absolute_name(module, file.module, file.is_package).split(".")
        return top_level(at, file, first) if first else [], steps
    folder = file.path
    for _ in range(len(module) - len(rest)):
        folder = os.path.dirname(folder)
    name = absolute_name(module.removesuffix(rest), file.module, file.is_package)
    is_package = "__init__.py" in file.world.listing(at)(folder)
    location = Location(os.path.join(folder, "__init__.py") if is_package else None, (folder,))
    start = _local(file.world, name or os.path.basename(folder), location)
    return [start], rest.split(".") if rest else []


def submodule(at: Frame, module: Module, name: str) -> Module | None:
    """The one on disk, which exists whether or not anything has imported it."""
    dotted = f"{module.name}.{name}"
    if module.file and module.file.is_library:
        stub = at.env.stub(dotted)
        return Module(dotted, stub, is_live=not stub) if stub or at.env.location(dotted) else None
    world = module.file.world if module.file else at.file.world
    found = locate(name, module.folders, world.listing(at)) if world.index else None
    is_live = module.is_live and live_values.has_submodule(at, module.name, name)
    if found and (found.file or not is_live or not found.folders):
        return _local(world, dotted, found)
    return Module(dotted, None, found.folders if found else (), True) if is_live else None


def resolve(at: Frame, file: File, module: str) -> Type:
    found, steps = start_of(at, file, module)
    for step in steps:
        below = [submodule(at, each, step) or _served(each, step) for each in found]
        found = [each for each in below if each]
    return tuple(found) or UNKNOWN


def _served(module: Module, name: str) -> Module | None:
    """A library may provide a submodule that has no file, as `os` does `os.path`."""
    return Module(f"{module.name}.{name}", is_live=True) if module.is_live else None


@evaluates(t.Imported)
def imported(at: Frame, term: t.Imported) -> Type:
    found = resolve(at, at.file, term.module)
    return at.each(found, _imported_name, term.name) if term.name else found


def _imported_name(at: Frame, module: Value, name: str) -> Type:
    assert type(module) is Module
    if module.file is at.file:
        # A package that imports from itself means its submodule, or a name bound earlier.
        below = submodule(at, module, name)
        if below or at.scope.parent is None:
            return (below,) if below else UNKNOWN
    return member(at, module, name, is_early=at.scope.parent is None and at.file.is_test)


def member(at: Frame, module: Module, name: str, is_early: bool = False) -> Type:
    if module.name in type_forms.MODULES and (special := type_forms.special(at, name)):
        return special
    if (module.name, name) == ("_typeshed", "MaybeNone"):
        return (NONE,)  # it is `Any` only to spare users a test for None
    found = NEVER
    if module.file:
        found = exported(at, module.file, name)
        if not module.file.is_library:
            found = without_contents(found)
            if found and name not in module.file.scope.unit.final:
                # Until a later `import *` hides it, the name means the submodule.
                found = join([found, tuple(filter(None, [submodule(at, module, name)]))])
    elif module.is_live:
        found = live_values.module_member(at, module.name, name)
    is_imported = module.file is None or _is_import(at, module.file, name)
    if not (found and is_imported and ANY not in found) and (below := submodule(at, module, name)):
        is_bound = module.file is None or name in module.file.scope.unit.final
        found = join([found, (below,)]) if is_bound else (below,)
        if at.is_sceptical and module.is_live:
            found = join([found, live_values.served_for_submodule(at, module.name, name)])
    if at.is_sceptical and module.file and _replaces_itself(at, module.file):
        return REPLACED
    if at.is_sceptical and found:
        found = join([found, outside_stores.assigned(at, module, name, is_early=is_early)])
    return found or UNKNOWN


def _replaces_itself(at: Frame, file: File) -> bool:
    """Whether it assigns to `sys.modules[__name__]`, so that imports get another object."""
    if file.is_library or not at.notes(file).alters_imports:
        return False
    unit = at.visit(file.scope).scope.unit
    places = ([t.last_name(unit.terms, ref) for ref in each] for each in aliasing.stored_into(unit))
    return outside_stores.OWN_MODULE in places


def _is_import(at: Frame, file: File, name: str) -> bool:
    unit = at.visit(file.scope).scope.unit
    return name not in unit.final or type(unit.terms[unit.final[name]]) is t.Imported


def exported(at: Frame, file: File, name: str) -> Type:
    """A module's name once the module has run; nothing if it has none."""
    module = at.visit(file.scope)
    return module.remember(("exported", name), UNKNOWN, _exported, module, name)


def _exported(module: Frame, name: str) -> Type:
    unit = module.scope.unit
    if module.file.is_stub and name in unit.final:
        return module.value(unit.final[name])
    found = [module.value(unit.final[name])] if name in unit.final else []
    if name in unit.rebound:
        found.append(rebound(module, name))
    if unit.is_dynamic and not found:
        return UNKNOWN
    return join([*found, starred(module, unit.stars_for(name), name)])


def rebound(module: Frame, name: str) -> Type:
    """What functions assign to a `global` name."""
    file = module.read_uses(module.file, name)
    scopes = [scope for scope in file.scope.walk(name) if name in scope.unit.outer_stores]
    return join([module.visit(scope).values(scope.unit.outer_stores[name]) for scope in scopes])


def starred(at: Frame, stars: tuple[str, ...], name: str) -> Type:
    """What `from … import *` of these modules may bind to `name`."""
    found: list[Type] = []
    for star in stars:
        for module in resolve(at, at.file, star):
            if type(module) is not Module:
                found.append(UNKNOWN)
            elif module.name in type_forms.MODULES and (special := type_forms.special(at, name)):
                found.append(special)
            elif module.file:
                is_listed = "__all__" in at.visit(module.file.scope).scope.unit.bound
                if module.file is not at.file and (name[0] != "_" or is_listed):
                    below = submodule(at, module, name)
                    # The stub of a built module may leave names out.
                    is_built = module.file.is_stub and not module.file.is_library
                    found += [UNKNOWN] * (is_built and not exported(at, module.file, name))
                    found.append(exported(at, module.file, name) or ((below,) if below else ()))
            elif module.is_live:
                found.append(_starred_from_library(at, module, name))
            elif not module.folders:
                found.append(UNKNOWN)
    return join(found)


def _starred_from_library(at: Frame, module: Module, name: str) -> Type:
    table = at.env.oracle.module(module.name)
    if "members" not in table:
        return UNKNOWN
    if table["all"] is not None:
        return member(at, module, name) if name in table["all"] else NEVER
    is_there = name in table["members"] or live_values.has_submodule(at, module.name, name)
    return member(at, module, name) if is_there and name[0] != "_" else NEVER
