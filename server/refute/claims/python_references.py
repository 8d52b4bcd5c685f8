"""Follows Python names on one side of a diff, by asking the semantic model of that git tree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from refute.checking.name_uses import Judged, judged_sites
from refute.claims.code.outline import Definition, Found, Gap, Reference, Role
from refute.claims.diff_side import Side
from refute.libraries._patches import patch_of
from refute.semantic import (
    ANY,
    HELD,
    Absent,
    Attribute,
    Call,
    ClassDefinition,
    ClassObject,
    Expression,
    Function,
    Import,
    Instance,
    Module,
    NameRead,
    Site,
    Tree,
    Type,
    model_of_tree,
    only,
)
from refute.syntax.nodes import joined_name
from refute.syntax.text import Source

# Past so many files the model is searching the whole project, and one call of git is cheaper.
MAX_SINGLE_READS = 20


def _tree(side: Side) -> Tree:
    if side.python is None:
        files, reads = [path for path in side.files if path.endswith((".py", ".pyi"))], count()

        def read(path: str) -> str:
            if next(reads) == MAX_SINGLE_READS:
                side.load(files)
            return side.text(path)

        side.python = model_of_tree(files, read)
    return side.python


def exported(side: Side, path: str, name: str) -> Found:
    """What a module's name stands for in the end."""
    own = _defined(side, path, name)
    if isinstance(own, Definition) and not own.origin:
        return own
    imports = (use for use in references(side, path, name) if use.is_import)
    if path not in side.files or any(use.target is Gap.ABSENT for use in imports):
        return Gap.ABSENT
    return _attribute(side, (_tree(side).module(path).module_value,), name)


def member(side: Side, owner: Definition, name: str) -> Found:
    if isinstance(own := _defined(side, owner.path, name, owner.name), Definition):
        return own
    cls = _tree(side).module(owner.path).child(owner.name)
    return (
        _attribute(side, (Instance(cls.cls),), name)
        if isinstance(cls, ClassDefinition)
        else Gap.UNKNOWN
    )


def imported_files(side: Side, user: str, module: str) -> list[str]:
    """The project's files that an import in `user` may mean."""
    tree = _tree(side)
    found = Import(tree.module(user).model, module, []).found
    modules = map(tree.model.definition, found) if isinstance(found, list) else ()
    return [tree.path(each) for each in modules if each]


def references(side: Side, path: str, name: str) -> Iterator[Reference]:
    """The uses of a name in one file. Locals, and those that are guarded, are left out."""
    outline, module = side.outline(path), _tree(side).module(path)
    definitions = outline.definitions if outline else []
    called = {name, *(d.name for d in definitions if d.origin and d.origin.name == name)}

    def is_wanted(site: Site) -> bool:
        if isinstance(site, Import):
            return name in site.names
        if isinstance(site, Call):
            patch = patch_of(site)
            return name in patch.names if patch else site.callee.name in called
        return isinstance(site, Attribute | NameRead) and site.name == name

    for judged in judged_sites(module, Source(side.text(path)), is_wanted):
        if found := _reference(side, Reference(path, judged.line, Gap.UNKNOWN), name, judged):
            yield found
    listed = {line for each in definitions if each.name == "__all__" for line in each.lines}
    for line in (
        each.line
        for each in side.search(name, [path])
        if each.line in listed and each.text[0] != "#"
    ):
        yield Reference(path, line, _attribute(side, (module.module_value,), name))


def lost_imports(side: Side, path: str) -> Iterator[tuple[int, list[str]]]:
    """Each import that finds no file, with the modules that it may ask for."""
    module, source = _tree(side).module(path), Source(side.text(path))
    for site, line, faults in judged_sites(module, source, lambda site: isinstance(site, Import)):
        assert isinstance(site, Import)
        if not isinstance(site.found, list):
            yield line, [site.module]
        elif faults:
            yield line, [joined_name(site.module, name) for name in site.names]


def _reference(side: Side, at: Reference, name: str, judged: Judged) -> Reference | None:
    """None if it is a use of something outside the project."""
    site, _, faults = judged
    if isinstance(site, Import):
        lines = (each.line for each in side.search(name, [at.path]) if each.line >= at.line)
        at = replace(at, line=next(lines, at.line), is_import=True)
        is_found = isinstance(site.found, list)
        if faults and (not is_found or site.imported(site.names.index(name)) in faults):
            return replace(at, target=Gap.ABSENT)
        target = _attribute(side, tuple(site.found), name) if isinstance(site.found, list) else None
    elif isinstance(site, Call) and not patch_of(site):
        target, at = _value(side, site.callee), replace(at, misfit=next(iter(faults.values()), ""))
    elif faults:
        return replace(at, target=Gap.ABSENT)
    elif isinstance(site, Call) and (patch := patch_of(site)):
        target = _attribute(side, patch.owners(site.model), name)
    elif isinstance(site, Attribute):
        owners = site.receiver.receivers
        if site.model.member(owners, name) is not HELD and not site.receiver.dotted:
            return replace(at, is_called=site.is_called and ANY in owners)
        target = _attribute(side, owners, name)
    else:
        target = _value(side, site) if isinstance(site, NameRead) else None
    return replace(at, target=target) if isinstance(target, Definition) else None


def _attribute(side: Side, owners: Type, name: str) -> Found:
    """The definition that an attribute of a module, a class or an instance leads to."""
    tree, model = _tree(side), _tree(side).model
    if isinstance(model.member(owners, name), Absent):
        return Gap.ABSENT
    for owner in owners:
        if isinstance(owner, Instance | ClassObject):
            for cls in model.own_classes(owner.cls):
                found = _defined(side, tree.path(cls), name, cls.name)
                if isinstance(found, Definition):
                    return found
        elif isinstance(owner, Module) and (module := model.definition(owner)):
            if (bound := module.final(name)) is not None:
                found = _value(side, bound, name)
                return (
                    found if found is not Gap.UNKNOWN else _defined(side, tree.path(module), name)
                )
            return _made(side, model.attribute(owner, name))
    return Gap.UNKNOWN


def _value(side: Side, expression: Expression, name: str = "") -> Found:
    """A constant has no definition in the model, so it is sought where its value is written."""
    found = _made(side, expression.receivers)
    home = expression.origin.model.here
    if found is not Gap.UNKNOWN or home.parent:
        return found
    return _defined(side, _tree(side).path(home), name or expression.name)


def _made(side: Side, values: Type) -> Found:
    """The `def` or `class` of a value."""
    value = only(values)
    made = (
        _tree(side).model.definition(value) if isinstance(value, Function | ClassObject) else None
    )
    if made is None or made.parent is None:
        return Gap.UNKNOWN
    owner = made.parent.name if made.parent.parent else ""
    return _defined(side, _tree(side).path(made), made.name, owner)


def _defined(side: Side, path: str, name: str, owner: str = "") -> Found:
    outline = side.outline(path)
    found = (
        [d for d in outline.definitions if (d.name, d.owner) == (name, owner)] if outline else []
    )
    # An assignment to `self.name` does not replace a method of that name.
    return min(
        reversed(found), key=lambda d: bool(owner) and d.role is Role.VALUE, default=Gap.UNKNOWN
    )
