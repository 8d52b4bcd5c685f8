"""Whether a condition tests the environment, itself or through the flags that it reads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.guards import catchers, nesting
from refute.semantic.inference import (
    call_sites,
    extensions,
    hierarchy,
    modules,
    namespaces,
    outside_stores,
)
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, only
from refute.semantic.inference.values import (
    ANY,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Type,
    Value,
    literal,
)
from refute.syntax import terms as t
from refute.syntax.terms import last_name

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

PLATFORM, LIBRARY, OBJECT, PYTHON = "platform", "library", "object", "python"
"""What a test can be about. OBJECT is what some object, which is no part of Python, is like."""
OF_SYS = ["version", "version_info", "hexversion", "implementation", "frozen", "maxsize"]
OF_SYS += ["byteorder", "builtin_module_names", "pypy_version_info", "abiflags"]
INSPECTORS = ("signature", "getfullargspec", "getmembers")
STANDARD: dict[str, str] = {
    **dict.fromkeys(("sys.platform", "os.name", "os.uname", "os.sep"), PLATFORM),
    **{f"platform.{name}": PLATFORM for name in ("system", "platform", "mac_ver", "win32_ver")},
    **{f"sys.{name}": PYTHON for name in OF_SYS},
    **{f"inspect.{name}": OBJECT for name in INSPECTORS},
    **dict.fromkeys(("sys.modules", "typing.get_type_hints"), OBJECT),
    **dict.fromkeys(("importlib.util.find_spec", "pkgutil.find_loader"), OBJECT),
    "unittest.SkipTest": PYTHON,
}
"""The standard library's names that tell of the environment."""
WHOLE_MODULES = {"platform": PYTHON, "sysconfig": PYTHON}
WHOLE_MODULES |= dict.fromkeys(("importlib.metadata", "importlib_metadata"), LIBRARY)
FLAG_CLASSES = ("builtins.bool", "builtins.tuple", "builtins.str")
DATA = (t.Call, t.Attribute, t.Index, t.Item, t.Display)
MOST_PLACES = 200
Place = tuple["Scope", t.Ref]


def subjects(at: Frame, scope: Scope, test: t.Ref) -> set[str]:
    """What of the environment the test is about; nothing for most tests."""
    search = _Search(at)
    search.look(scope, test, is_tested=True)
    return search.found


def around(at: Frame, scope: Scope, guard: int) -> set[str]:
    """The subjects of all the tests that stand before a place."""
    chain = nesting.chain(scope, guard)
    return {subject for where, each in chain for subject in subjects(at, where, each.test)}


def asks_for(at: Frame, scope: Scope, test: t.Ref, name: str) -> bool:
    """Whether the test looks for this very name in a signature, a list of fields or the like."""
    search = _Search(at)
    search.look(scope, test, is_tested=True)
    terms = [where.unit.terms[ref] for where, ref in search.seen]
    return not search.found.isdisjoint((OBJECT, PYTHON)) and t.Constant(name, "str") in terms


class _Search:
    def __init__(self, at: Frame) -> None:
        self.at = at
        self.found: set[str] = set()
        self.seen: set[Place] = set()

    def look(self, scope: Scope, ref: t.Ref, is_tested: bool) -> None:
        """`is_tested` if the term's own value is, and not something that is computed from it."""
        if ref <= 0 or (scope, ref) in self.seen or len(self.seen) > MOST_PLACES:
            return
        self.seen.add((scope, ref))
        frame = self.at.visit(scope, TRUSTING)
        term = frame.terms[ref]
        if subject := _source(frame, ref):
            self.found.add(subject)
            return
        if type(term) in (t.Constant, t.Imported, t.Merge):
            self._where_set(scope, ref, is_tested)
        if type(term) is t.FunctionDef:
            self._in_function(self.at.visit(scope.child(term.body), TRUSTING).scope)
            return
        given = (
            [place for place in _given(frame, term) if self._may_be_flag(*place)]
            if is_tested
            else []
        )
        for place in given:
            self.look(*place, is_tested=True)
        inner = [term.definition] if type(term) is t.Decorated else t.operands(term)
        if type(term) is t.Declared:
            inner = [term.value]
        if type(term) is t.Attribute and _is_object(frame, term.receiver):
            inner = []  # an object that was made from the environment says nothing of it
        for place in (*((scope, each) for each in inner), *bindings(self.at, scope, term)):
            self.look(*place, is_tested and not isinstance(term, DATA))

    def _where_set(self, scope: Scope, ref: t.Ref, is_tested: bool) -> None:
        """A flag may have got this value inside a `try`, or a test of the environment."""
        before, number = set(self.found), scope.unit.conditional.get(ref, 0)
        term = scope.unit.terms[ref]
        is_flag = is_tested or (type(term) is t.Constant and term.type in ("bool", "NoneType"))
        for where, guard in nesting.chain(scope, number):
            if where is not scope:
                break
            is_tried = guard.test <= 0 and (guard.elsewhere or guard.may_catch_false_name)
            # Data that was merely worked out inside a `try` says nothing of the environment.
            if is_tried and (is_flag or guard.elsewhere or "ImportError" in guard.catches):
                self.found.add(_subject_of_try(scope, number))
            self.look(where, guard.test, is_tested=True)
        if not is_tested and self.found != before:
            # What a function that was picked for this Python makes of data does not tell Python's.
            self.found = before | {OBJECT}

    def _in_function(self, body: Scope) -> None:
        guards = [guard for guard in body.unit.guards if guard.may_catch_false_name or guard.hides]
        caught = {name for guard in guards for name in (*guard.catches, *guard.tolerates)}
        answers = [body.unit.terms[ref] for ref in body.unit.returns]
        is_probe = guards and not body.function.parameters and t.Constant(False, "bool") in answers
        if is_probe or caught & catchers.names_of("ImportError"):
            # Settings that were read with one parser or another do not tell which Python it is.
            self.found.add(PYTHON if is_probe else OBJECT)
        for ref in body.unit.returns:
            self.look(body, ref, is_tested=True)

    def _may_be_flag(self, scope: Scope, ref: t.Ref) -> bool:
        """Data often stems from the environment in some way, and says nothing about its names."""
        if ref <= 0 or not isinstance(term := scope.unit.terms[ref], DATA):
            return ref > 0
        frame = self.at.visit(scope, TRUSTING)
        is_bool = all(type(v) is Instance and v.cls.name == "bool" for v in frame.value(ref))
        return is_bool or bool(_source(frame, term.callee if type(term) is t.Call else ref))


def _subject_of_try(scope: Scope, guard: int) -> str:
    import stdlibs  # slow to load, and seldom needed

    tops = {site.module.partition(".")[0] for site in nesting.imports_tried(scope, guard)}
    is_library = tops and tops.isdisjoint(stdlibs.stdlib_module_names(stdlibs.ALL))
    return LIBRARY if is_library else PYTHON


def _is_object(frame: Frame, ref: t.Ref) -> bool:
    """Whether it is an instance of a class of the project's, or of a library's but for versions."""
    packages = [v.cls.package if type(v) is Instance else "builtins" for v in frame.value(ref)]
    return not any(p == "packaging" or frame.env.installed.is_standard(p) for p in packages)


def _source(frame: Frame, ref: t.Ref) -> str:
    """What of the environment this very term shows; empty if nothing."""
    term = frame.terms[ref]
    if last_name(frame.terms, ref) == "TYPE_CHECKING":
        return OBJECT
    if {last_name(frame.terms, each) for each in t.operands(term)} == {"str", "bytes"}:
        return PYTHON if isinstance(term, t.Truth | t.Operation) else ""  # one class in Python 2
    if inspected := _inspected(frame, term):
        return PYTHON if any(_is_standard(frame, each) for each in inspected) else OBJECT
    if type(term) is t.Call and _is_probe_on_import(frame, term):
        return OBJECT
    if type(term) is t.Call:
        return LIBRARY if _asks_library(frame, term, ref) else ""
    if type(term) is t.Imported and term.name:
        owners, name = modules.resolve(frame, frame.file, term.module), term.name
    elif type(term) is t.Attribute:
        owners, name = frame.value(term.receiver), term.name
    else:
        return ""
    for owner in (each for each in owners if type(each) is Module and each.is_live):
        dotted = f"{owner.name}.{name}"
        if subject := STANDARD.get(dotted) or WHOLE_MODULES.get(owner.name):
            return subject
        # Such as `six.PY2`, `ssl.HAS_ALPN` and `django.VERSION`.
        is_standard = frame.env.installed.is_standard(dotted.partition(".")[0])
        values = frame.value(ref)
        if _are(values, ("builtins.bool",)):
            return PYTHON
        if _are(values, ("builtins.tuple",)) if is_standard else _may_be_version(frame, values):
            return LIBRARY
    if name == "__version__":
        return LIBRARY
    is_data = type(term) is t.Attribute and not any(
        type(c) is t.Call and c.callee == ref for c in frame.terms
    )
    return LIBRARY if is_data and ANY in owners and _is_from_absent_package(frame, ref) else ""


def _is_probe_on_import(frame: Frame, call: t.Call) -> bool:
    """Whether a module's own code asks an unknown object whether it has a name."""
    shape = last_name(frame.terms, call.callee), len(call.arguments)
    is_probe = frame.scope.parent is None and shape in (("hasattr", 2), ("getattr", 3))
    return is_probe and ANY in frame.value(call.arguments[0])


def _are(values: Type, classes: tuple[str, ...]) -> bool:
    return all(type(each) is Instance and each.cls.qualified in classes for each in values)


def _may_be_version(frame: Frame, values: Type) -> bool:
    """Whether it is plain, or a library's object that can be put in order."""
    one = only(values)
    order = hierarchy.mro(frame, one.cls) if type(one) is Instance else []
    holder = namespaces.holder_of(frame, order, "__lt__")
    return _are(values, FLAG_CLASSES) or bool(holder and frame.env.installed.has(holder.package))


def _asks_library(frame: Frame, call: t.Call, ref: t.Ref) -> bool:
    """As `torch.cuda.is_available()` does. Any other argument makes it a question about data."""
    if last_name(frame.terms, call.callee) == "importorskip":
        return True
    callees = frame.value(call.callee)
    if call.arguments or call.keywords:
        return False
    if ANY not in frame.value(ref) and not _may_be_version(frame, frame.value(ref)):
        return False
    if ANY in callees:
        return _is_from_absent_package(frame, call.callee)
    functions = [each for each in callees if type(each) is LiveFunction and not each.receiver]
    return any(frame.env.installed.has(extensions.package_of(each)) for each in functions)


def _is_from_absent_package(frame: Frame, ref: t.Ref) -> bool:
    while type(term := frame.terms[ref]) is t.Attribute:
        ref = term.receiver
    bound = [scope.unit.terms[each] for scope, each in bindings(frame, frame.scope, term)]
    return ANY in frame.value(ref) and any(type(each) is t.Imported for each in (term, *bound))


def _inspected(frame: Frame, term: t.Term) -> list[Value]:
    """The modules, classes, functions and library objects that the term looks into for names."""
    if type(term) is t.Call and term.arguments:
        subjects, name = frame.value(term.arguments[0]), last_name(frame.terms, term.callee)
        if name in ("hasattr", "dir") and any(map(_is_library_object, subjects)):
            return list(subjects)
        if name not in ("hasattr", "getattr", "dir", "fields", *INSPECTORS):
            # A helper that is handed a library's class or function and a name looks for that name.
            names = [literal(frame.value(each)) for each in term.arguments[1:]]
            is_probe = any(isinstance(each, str) and each.isidentifier() for each in names)
            subjects = tuple(filter(_is_library_code, subjects)) if is_probe else ()
    elif type(term) is t.Attribute and term.name not in ("__name__", "__version__"):
        subjects = frame.value(term.receiver)
        if not term.name.startswith("__"):
            # A class's list of its fields.
            return [v for v in subjects if type(v) is ClassObject and term.name.endswith("fields")]
    elif type(term) is t.Namespace:
        subjects = frame.value(term.owner)
    else:
        return []
    return [v for v in subjects if isinstance(v, Module | ClassObject | Function | LiveFunction)]


def _is_standard(frame: Frame, value: Value) -> bool:
    """Whether it is a part of Python. What an interface stands for may be anything."""
    if type(value) is Module:
        package = value.name.partition(".")[0] if value.is_live else ""
    elif type(value) is Instance or type(value) is ClassObject:
        package = "" if outside_stores.is_abstract(frame, value.cls) else value.cls.package
    else:
        package = extensions.package_of(value) if type(value) is LiveFunction else ""
    return frame.env.installed.is_standard(package)


def _is_library_object(value: Value) -> bool:
    return type(value) is Instance and bool(value.cls.package)


def _is_library_code(value: Value) -> bool:
    if type(value) is ClassObject:
        return value.cls.package not in ("", "builtins")
    return type(value) is LiveFunction or (type(value) is Module and value.is_live)


def bindings(at: Frame, scope: Scope, term: t.Term) -> Iterator[Place]:
    if type(term) is t.Name:
        outer = scope.parent or scope
        while outer.parent and (outer.is_class or term.name not in outer.unit.bound):
            outer = outer.parent
        if term.name in at.visit(outer, TRUSTING).scope.unit.rebound:
            yield outer, t.UNKNOWN
        yield from ((outer, ref) for ref in outer.unit.bound.get(term.name, ()))
    elif isinstance(term, t.Imported | t.Attribute):
        frame = at.visit(scope, TRUSTING)
        if isinstance(term, t.Imported):
            owners = modules.resolve(frame, scope.file, term.module)
        else:
            owners = frame.value(term.receiver)
        for owner in owners:
            if type(owner) is Module and owner.file and not owner.file.is_library:
                unit = at.visit(owner.file.scope, TRUSTING).scope.unit
                yield from ((owner.file.scope, ref) for ref in unit.bound.get(term.name, ()))


def _given(frame: Frame, term: t.Term) -> list[Place]:
    """Some of what a parameter, or an attribute of the project's own object, gets."""
    found: list[Place] = []
    if type(term) is t.Argument:
        assert frame.scope.parent
        found.append((frame.scope.parent, frame.scope.function.parameters[term.position].default))
        found += [(at.scope, ref) for at, ref in call_sites.passed(frame, term.position)]
    owners = frame.value(term.receiver) if type(term) is t.Attribute else ()
    classes = [owner.cls for owner in owners if isinstance(owner, Instance | ClassObject)]
    for cls in (each for known in classes for each in hierarchy.mro(frame, known)):
        if type(cls) is SourceClass and type(term) is t.Attribute:
            bound = hierarchy.home(frame, cls).scope.unit.bound.get(term.name, ())
            found += [(cls.scope, ref) for ref in bound]
            found += namespaces.self_stores(frame, cls, term.name)
    return found
