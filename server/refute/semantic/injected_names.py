"""Names that a module gets from outside its own text: from a host program, or from other code."""

from __future__ import annotations

import re
from pathlib import PurePath

from refute.semantic import mentions
from refute.semantic.exemptions import assignments, indirect_stores
from refute.semantic.inference import computed_names, outside_stores
from refute.semantic.inference.computed_names import ANY_NAME
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import Function, Module
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC, CallSite

FROM_GETTEXT = {"_", "gettext", "ngettext", "pgettext", "npgettext"}
FROM_SPARK = {"spark", "sc", "sqlContext", "dbutils", "display", "displayHTML"}
FROM_IPYTHON = {"display", "In", "Out", "_", "__", "___", "_i", "_ih", "_oh"}
# What a program gives to the files that it runs, by the pattern of their paths.
FROM_HOSTS = {
    "*.ipynb": FROM_IPYTHON | FROM_SPARK,
    "conf.py": {"tags"},  # Sphinx
    "*_config.py": {"c", "get_config", "load_subconfig"},  # Jupyter and IPython
    "*": {"get_ipython", "__IPYTHON__"},
}
CELL_MARK = r"(?m)^# (?:Databricks notebook source|%%|In\[)"
RUNS_IN_ONE_NAMESPACE = ("exec", "execfile", "split_settings")
LITERAL = (t.Constant, t.Display, t.Held, t.Item, t.Merge, t.Loop)
RUNS_WITH_NAMES = ("run_path", "run_module", "exec_module", "load_module")


def is_from_host(at: Frame, name: str) -> bool:
    path = PurePath(at.file.path)
    return any(name in names and path.match(files) for files, names in FROM_HOSTS.items())


def is_injected(at: Frame, name: str) -> bool:
    """It searches the project."""
    if name in FROM_GETTEXT and mentions.matches(
        at, "gettext", r"\.install\(|gettext import.*install"
    ):
        return True
    if mentions.matches(at, name, rf"""__(?:builtins|globals)__\W+{name}\b"""):
        return True
    if name in FROM_HOSTS["*.ipynb"] and at.file in mentions.matches(at, name, CELL_MARK):
        return True
    if name == "snakemake" and any(each == "Snakefile" for each in _names_above(at)):
        return True
    if any(indirect_stores.is_filled_by_callee(at, s, name) for s in {at.scope, at.file.scope}):
        return True
    if _is_run_afresh(at, name) or assignments.is_starred_in(at, at.file, name):
        return True
    return _is_assigned(at, name) or _is_given_by_runner(at, name) or _is_filled_in(at, name)


def _is_run_afresh(at: Frame, name: str) -> bool:
    """Whether an inner function is only ever handed, with the name, to one that calls `exec`."""
    parent = at.scope.parent
    if not at.scope.is_function or not parent or not parent.is_function:
        return False
    outer, own = at.visit(parent, TRUSTING), at.scope.body.definition
    uses = [term for term in outer.terms if own in t.operands(term)]
    return bool(uses) and all(_runs_with(outer, use, name) for use in uses)


def _runs_with(at: Frame, call: t.Term, name: str) -> bool:
    if type(call) is not t.Call:
        return False
    given = [at.terms[ref] for each in t.operands(call)[1:] for ref in t.sources(at.terms, each)]
    tables = [each for each in given if type(each) is t.Display and each.type == "dict"]
    if not any(at.terms[key] == (name, "str") for each in tables for key in each.items[::2]):
        return False
    runners = [at.visit(each.scope) for each in at.value(call.callee) if type(each) is Function]
    sites = [site for each in runners for site in each.scope.unit.sites]
    return any(type(site) is CallSite and site.name == "exec" for site in sites)


def _is_filled_in(at: Frame, name: str) -> bool:
    """Whether the file is a template: another has both its name and this one in strings."""
    path = PurePath(at.file.path)
    wanted = ((name, name), (path.stem, re.escape(path.name)))
    one, other = (mentions.matches(at, word, f"""["']{text}["']""") for word, text in wanted)
    return any(each in other and each is not at.file and not each.is_test for each in one)


def _names_above(at: Frame) -> list[str]:
    listing = at.file.world.listing(at)
    return [name for folder in PurePath(at.file.path).parents[:3] for name in listing(str(folder))]


def _is_assigned(at: Frame, name: str) -> bool:
    targets = (Module("builtins", is_live=True), Module(at.file.module, at.file))
    computed = outside_stores.stores_from_outside(at, DYNAMIC)
    for frame, store in (*outside_stores.stores(at, name), *computed):
        reached = [outside_stores.reached(at, frame, store, target) for target in targets]
        if any(outside_stores.sure(at, each) for each in reached):
            names = [name] if store.name else computed_names.of_store(frame, store)
            if ANY_NAME in names or computed_names.matches(names, name):
                return True
    return False


def _is_given_by_runner(at: Frame, name: str) -> bool:
    """Whether a file that names this one or its folder runs code, and has the name to give."""
    path, world = PurePath(at.file.path), at.file.world
    pattern = _naming(path)
    having = world.mentions(at, name) - {at.file.path}
    beside = [each for each in map(PurePath, sorted(having)) if each.parent == path.parent]
    for runner in (*RUNS_IN_ONE_NAMESPACE, *RUNS_WITH_NAMES) if having else ():
        for file in mentions.matches(at, runner, pattern):
            if file is at.file or not (runner == "split_settings" or _calls(file, runner)):
                continue
            if file.is_test and not at.file.is_test:
                continue
            if runner == "exec" and _runs_only_its_own_text(at, file):
                continue
            # Fragments that are run one after another share their names.
            is_shared = beside and file in mentions.matches(at, runner, _naming(*beside))
            if runner in RUNS_IN_ONE_NAMESPACE and (is_shared or file.path in having):
                return True
            given = rf"""["']{name}["']|\b{name}=|\.{name} *=(?!=)"""
            if file in mentions.matches(at, name, given):
                return True
    return False


def _calls(file: File, runner: str) -> bool:
    """A method named `exec`, as of a database session or a dialog, runs no Python."""
    calls = [(scope.unit.terms, site.term) for scope, site in file.calls(runner)]
    callees = [terms[t.operands(terms[ref])[0]] for terms, ref in calls]
    return any(runner != "exec" or type(each) is not t.Attribute for each in callees)


def _naming(*paths: PurePath) -> str:
    """Matches a string that names one of the files, or its folder."""
    words = {word for each in paths for word in (each.name, each.stem, each.parent.name)}
    return rf"""["'/](?:{"|".join(map(re.escape, sorted(words)))})["'/]"""


def _runs_only_its_own_text(at: Frame, file: File) -> bool:
    """Whether all that it gives to `exec` is written out in the function that does so."""
    for scope, site in file.calls("exec"):
        terms = at.visit(scope, TRUSTING).terms
        code = t.operands(terms[site.term])[1:2]
        parts = [terms[ref] for each in code for ref in t.sources(terms, each)]
        is_filled = any(type(each) is t.Held and each.name in scope.unit.mutated for each in parts)
        if is_filled or not parts or not all(_is_written_out(terms, each) for each in parts):
            return False
    return True


def _is_written_out(terms: list[t.Term], part: t.Term) -> bool:
    part = terms[part.callee] if type(part) is t.Call else part
    return part.name in ("items", "values") if type(part) is t.Attribute else type(part) in LITERAL
