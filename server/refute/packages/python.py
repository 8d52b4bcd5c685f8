"""Python's missing imports, and the names in its requirements."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import Finding, Kind, NotChecked, Suggestion
from refute.packages import distributions
from refute.packages.installing import install_command
from refute.packages.own_members import full_name
from refute.packages.python_repository import (
    IMPORTED,
    PythonRepository,
    installed_by,
    requirement_names,
)
from refute.packages.standard_library import (
    is_documented,
    other_pythons,
    standard_elsewhere,
    standard_versions,
)
from refute.packages.verdicts import (
    DECLARED,
    UNDECLARED,
    Mention,
    undeclared,
    unread_manifest,
)
from refute.project.files import NOTEBOOK, is_notebook
from refute.project.interpreters import Interpreter
from refute.project.manifests.python import Declared
from refute.project.manifests.requirements import Requirement, normalised
from refute.syntax.text import Source

if TYPE_CHECKING:
    from refute.environment.registries.python import PythonIndex

DIRECT = "the project takes it from a path, an address or conda"
GENERATED = re.compile(r"_.*|.*_(pb2|pb2_grpc|rc|ui)|ui_.*|(local|secret)_.*|.*_(local|secrets?)")
MOVES_PATH = re.compile(r"sys\.(path|meta_path|modules)\b|addsitedir|%%writefile|git clone")
# In a notebook, these put modules where no file of the repository shows them.
FETCHES_CODE = re.compile(r"(?m)^\s*(%%writefile|%cd|!.*\b(git clone|wget|curl|unzip|cp))\b")
# What the program that runs a file of this name brings with it.
RUNNERS = {
    "setup.py": ("setuptools", "pkg_resources", "distutils", "wheel"),
    "noxfile.py": ("nox",),
    "conanfile.py": ("conan", "conans"),
    NOTEBOOK: ("IPython",),
}


@dataclass
class PythonPackages:
    """What one file's project and environment say of packages."""

    declared: Declared
    interpreter: Interpreter
    repository: PythonRepository
    index: Callable[[], PythonIndex]

    def of_import(self, missing: NotChecked, path: Path, source: Source, text: str) -> Mention:
        """`source` is the importing file as Python, and `text` as it was typed."""
        module, top = missing.name, missing.name.partition(".")[0]
        span = missing.span
        if span.line == span.end_line and span.end_column - span.column == len(module):
            span = replace(span, end_column=span.column + len(top))
        is_optional = top in _looked_for(text)
        guarded = missing.guarded or bool(is_optional)
        mention = Mention(span, top, registry=self.index, guarded=guarded)
        known = distributions.known_distributions(module)
        if name := next((n for n in self._absent if distributions.provides(n, module)), None):
            declared, manifest = self._declared(mention, name), self.declared.where[name]
            command = install_command(name, manifest, self.interpreter)
            declared = replace(declared, install=(command, manifest.parent) if command else None)
            reason = f"{DECLARED} (`{name}` in {manifest.name})"
            if self.declared.indexes.pinned(name):  # other spellings would go to another index
                return replace(declared, reason=reason)
            # A requirement may be misnamed, as `cv2` often is, while the import is right.
            return replace(
                declared,
                reason=reason,
                candidates=tuple(dict.fromkeys([name, *distributions.candidates(module)])),
                provider=lambda: self._provider(module, text),
                why_maybe_real=lambda: (
                    declared.why_maybe_real() or self._why_maybe_real(module, text)
                ),
            )
        if host := distributions.host_of(module):
            return replace(mention, reason=f"{UNDECLARED} (it comes with {host})")
        standard = standard_elsewhere(top, self.interpreter)
        others = other_pythons(top, self.interpreter)
        if standard and not known and (not others or is_documented(top, source, span.line)):
            return replace(mention, reason=standard)
        is_own = not (guarded or known or standard or distributions.is_common_dependency(module))
        if is_own and (full := full_name(top, path, source, self.declared, self.repository)):
            detail = f"`{top}` can be imported here only as `{full}`"
            evidence = ("Nothing in the project puts its folder on the import path.",)
            meant = (Suggestion(full),) * (f"import {top}" not in text)  # that would bind no `top`
            fault = Finding(Kind.MODPATH, span, top, detail, evidence, meant)
            return replace(mention, reason=UNDECLARED, fault=fault)
        excuse = "" if guarded else self._excuse(module, path, source, text)
        if standard and not known:
            detail = f"{self.interpreter.label} has no module `{top}`"
            evidence = (f"It is in the standard library of {others}.",)
            mention = replace(mention, reason=standard)
            fault = Finding(Kind.MODPATH, span, top, detail, evidence)
        else:
            shared = distributions.is_shared_namespace(module) or self._is_installed(top)
            usual = f" (usually from `{known[0]}`)" if known and not shared else ""
            mention = replace(
                mention,
                reason=UNDECLARED + usual,
                candidates=distributions.candidates(module, shared),
                why_private=lambda: self._why_private(top, text),
                provider=lambda: self._provider(module, text),
                why_maybe_real=lambda: self._why_maybe_real(module, text),
            )
            detail = f"`{module if shared else top}` is {mention.reason}"
            fault = Finding(Kind.DEPENDENCY, span, top, detail, missing=True)
        if guarded or excuse or self.declared.unread:
            reason = f"not installed, but {excuse}" if excuse else mention.reason
            return undeclared(replace(mention, reason=reason), self.declared.unread)
        return replace(mention, fault=fault)

    def _excuse(self, module: str, path: Path, source: Source, text: str) -> str:
        """Why an import that no manifest above it names may yet work where the file is run."""
        top = module.partition(".")[0]
        if top in RUNNERS.get(path.name, RUNNERS.get(path.suffix, ())):
            return f"the program that runs {path.name} supplies it"
        if any(distributions.provides(own, top) for own in self.declared.own):
            return "it is the project's own name"
        if reason := self.repository.may_supply(top, path, source):
            return reason
        asked = installed_by(text)
        if any("/" in word for word in asked) or (is_notebook(path) and FETCHES_CODE.search(text)):
            return "the file fetches code"
        requested = dict.fromkeys(requirement_names(asked), path) | self.repository.requested
        for name, where in (requested | self.declared.where).items():
            is_like = distributions.provides(name, module) or distributions.resembles(name, module)
            if is_like and name not in self._installed and name not in self.declared.own:
                return f"{where.name} asks for `{name}`"
        direct = (name for name in self._absent if name in self.declared.unnamed)
        suspects = [name for name in direct if _is_unexplained(name, top, text)]
        if top == "distutils" and "setuptools" in self.declared.for_running:
            suspects.append("setuptools")
        if suspects:
            return f"it may come from `{suspects[0]}`"
        is_unresolved = not self.declared.locked and self.declared.for_running & {*self._absent}
        if is_unresolved and distributions.is_common_dependency(module):
            return "it may come with a declared package that is not installed either"
        is_known = distributions.known_distributions(module) or standard_versions(top)
        if is_known or distributions.is_common_dependency(module):
            return ""
        # The text may be unsaved, or a notebook, and so have imports that the repository lacks.
        suspects = [name for name in self._unaccounted if _is_unexplained(name, top, text)]
        return f"it may come from `{suspects[0]}`" if suspects else ""

    def of_requirement(self, found: Requirement) -> Mention:
        name = normalised(found.name)
        mention = Mention(found.span, found.name, registry=self.index, listing_suffices=True)
        if found.problem:
            return replace(mention, reason=f"not a valid requirement: {found.problem}")
        if name in self._installed or name in self.declared.own:
            return mention
        known = distributions.known_distributions(found.name)
        hint = f"`{found.name}` is a module's name; `{known[0]}` installs it" if known else ""
        if standard_versions(found.name):
            hint = f"`{found.name}` is a module of the standard library, and needs no installing"
        suggestions = tuple(known[:1]) if name not in known else ()
        mention = replace(mention, reason=DECLARED, hint=hint, suggestions=suggestions)
        return self._declared(mention, name)

    def _declared(self, mention: Mention, name: str) -> Mention:
        lock = self.declared.locked.get(name)
        return replace(
            mention,
            candidates=(name,),
            why_private=lambda: DIRECT * (name in self.declared.direct),
            why_maybe_real=lambda: (
                f"{lock.name} once found it"
                if lock
                else unread_manifest(self.declared.unread) or self.repository.holds(name)
            ),
        )

    def _why_private(self, top: str, text: str) -> str:
        if GENERATED.fullmatch(top):
            return "it is named like a generated or private module"
        if MOVES_PATH.search(text):
            return "the file changes where imports are found"
        if any(distributions.provides(own, top) for own in self.declared.own):
            return "it is the project's own name"
        return self.repository.holds(top)

    def _why_maybe_real(self, module: str, text: str) -> str:
        if distributions.is_shared_namespace(module) or self._is_installed(module.split(".")[0]):
            return "many distributions share that namespace"
        if distributions.known_distributions(module):
            return "it is a well-known module"
        if any("/" in word for word in installed_by(text)):
            return "the file installs something from an address"
        top = module.partition(".")[0]
        direct = [name for name in self._absent if name in self.declared.direct]
        if name := next((name for name in direct if _is_unexplained(name, top, text)), None):
            return f"it may come from `{name}`, which is not installed"
        contents = self._contents([*self._wanted(text), *distributions.similar_names(module)])
        if provider := _holder(contents, top):
            return provider
        unlisted = (name for name, modules in contents.items() if modules is None)
        if name := next((name for name in unlisted if _is_unexplained(name, top, text)), None):
            return f"it may come from `{name}`, whose contents could not be listed"
        return ""

    def _provider(self, module: str, text: str) -> str:
        """A distribution that the author asks for may hold a module of any name."""
        if distributions.is_shared_namespace(module) or distributions.known_distributions(module):
            return ""
        return _holder(self._contents(self._wanted(text)), module.partition(".")[0])

    def _wanted(self, text: str) -> list[str]:
        elsewhere = [name for name in self.repository.declared if name not in self._installed]
        in_text = requirement_names([word for word in installed_by(text) if "/" not in word])
        return [*self._absent, *elsewhere, *in_text]

    def _contents(self, names: list[str]) -> dict[str, list[str] | None]:
        answers = self.index().contents.ask(n for n in names if n not in self.declared.direct)
        return {name: answer.modules for name, answer in answers.items()}

    def _is_installed(self, top: str) -> bool:
        """Then it is a namespace, and only a part of it is missing."""
        return any((folder / top).is_dir() for folder in self.interpreter.site_paths)

    @cached_property
    def _absent(self) -> list[str]:
        present = self._installed | self.declared.own
        return [name for name in self.declared.where if name not in present]

    @cached_property
    def _unaccounted(self) -> list[str]:
        """An absent requirement that nothing imports by its name may have a module of any name."""
        return [
            name
            for name in self._absent
            if name in self.declared.for_running
            and not distributions.is_in_table(name)
            and not any(distributions.provides(name, m) for m in self.repository.imported)
        ]

    @cached_property
    def _installed(self) -> set[str]:
        folders = [folder for folder in self.interpreter.site_paths if folder.is_dir()]
        return _distributions(tuple(entry for each in folders for entry in os.listdir(each)))


@lru_cache(4)
def _distributions(entries: tuple[str, ...]) -> set[str]:
    records = (each for each in entries if each.endswith((".dist-info", ".egg-info", ".egg-link")))
    return {normalised(os.path.splitext(each)[0].partition("-")[0]) for each in records}


def _holder(contents: dict[str, list[str] | None], top: str) -> str:
    return next(
        (f"`{name}` provides it" for name, tops in contents.items() if top in (tops or ())), ""
    )


def _is_unexplained(distribution: str, top: str, text: str) -> bool:
    """Whether no other import of the file is what the distribution is there for."""
    others = {name for name in IMPORTED.findall(text) if name.partition(".")[0] != top}
    return not any(distributions.provides(distribution, other) for other in others)


@lru_cache(1)
def _looked_for(text: str) -> set[str]:
    """The packages whose presence the file tests."""
    patterns = (rf"""{name}\(\s*["'](\w+)["'.]""" for name in ("importorskip", "find_spec"))
    return {top for pattern in patterns for top in re.findall(pattern, text)}
