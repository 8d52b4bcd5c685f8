"""Python's missing imports, and the names in its requirements."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import NotChecked
from refute.packages import distributions
from refute.packages.nearby import Nearby
from refute.packages.standard import standard_elsewhere, standard_versions
from refute.packages.verdicts import (
    DECLARED,
    UNDECLARED,
    Mention,
    undeclared,
    unread_manifest,
)
from refute.project.interpreters import Interpreter
from refute.project.manifests.indexes import Indexes
from refute.project.manifests.python import Declared, parser_for
from refute.project.manifests.requirements import NAME, Requirement, normalised

if TYPE_CHECKING:
    from refute.environment.registries.python import PythonIndex

DIRECT = "the project takes it from a path, an address or conda"
GENERATED = re.compile(r"_.*|.*_(pb2|pb2_grpc|rc|ui)|ui_.*|(local|secret)_.*|.*_(local|secrets?)")
MOVES_PATH = re.compile(r"sys\.(path|meta_path|modules)\b|addsitedir|%%writefile|git clone")
INSTALL_COMMAND = re.compile(r"\b(?:pip3? install|uv add|conda install) ([^\n\r#;&|\\]*)")
IMPORTED = re.compile(r"\b(?:import|from) +([\w.]+)")


class PythonRepository(Nearby):
    """Also knows what is declared in other folders, as by `deploy/requirements.txt`."""

    @cached_property
    def declared(self) -> list[str]:
        """Only names from the user's own index, to which they may be sent."""
        names: list[str] = []
        for path in map(Path, self.paths):
            if parser := parser_for(path):
                said = Declared()
                said.read(path, parser, rules=True)
                if said.indexes == Indexes():
                    names += (name for name in said.where if name not in said.direct)
        return names


@dataclass
class PythonPackages:
    """What one file's project and environment say of packages."""

    declared: Declared
    interpreter: Interpreter
    nearby: PythonRepository
    index: Callable[[], PythonIndex]

    def of_import(self, missing: NotChecked, text: str) -> Mention:
        """`text` is that of the importing file."""
        module, top = missing.name, missing.name.partition(".")[0]
        span = missing.span
        if span.line == span.end_line and span.end_column - span.column == len(module):
            span = replace(span, end_column=span.column + len(top))
        mention = Mention(span, top, registry=self.index, guarded=missing.guarded)
        known = distributions.known_distributions(module)
        if name := next((n for n in self._absent if distributions.provides(n, module)), None):
            declared = self._declared(mention, name)
            # A requirement may be misnamed, as `cv2` often is, while the import is right.
            return replace(
                declared,
                reason=f"{DECLARED} (`{name}` in {self.declared.where[name].name})",
                candidates=tuple(dict.fromkeys([name, *distributions.candidates(module)])),
                doubt=lambda: declared.doubt() or self._doubt(module, text),
            )
        if not known and (reason := standard_elsewhere(top, self.interpreter)):
            return replace(mention, reason=reason)
        if host := distributions.host_of(module):
            return replace(mention, reason=f"{UNDECLARED} (it comes with {host})")
        shared = distributions.is_shared_namespace(module)
        usual = f" (usually from `{known[0]}`)" if known and not shared else ""
        mention = replace(
            mention,
            reason=UNDECLARED + usual,
            candidates=distributions.candidates(module),
            withhold=lambda: self._why_local(top, text),
            doubt=lambda: self._doubt(module, text),
        )
        return undeclared(mention, self.declared.unread)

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
            withhold=lambda: DIRECT * (name in self.declared.direct),
            doubt=lambda: (
                f"{lock.name} once found it"
                if lock
                else unread_manifest(self.declared.unread) or self.nearby.holds(name)
            ),
        )

    def _why_local(self, top: str, text: str) -> str:
        if GENERATED.fullmatch(top):
            return "it is named like a generated or private module"
        if MOVES_PATH.search(text):
            return "the file changes where imports are found"
        if any(distributions.provides(own, top) for own in self.declared.own):
            return "it is the project's own name"
        return self.nearby.holds(top)

    def _doubt(self, module: str, text: str) -> str:
        if distributions.is_shared_namespace(module):
            return "many distributions share that namespace"
        if distributions.known_distributions(module):
            return "it is a well-known module"
        return self._provider(module, text)

    def _provider(self, module: str, text: str) -> str:
        """A distribution that the author asks for may hold a module of any name."""
        asked = [word for command in INSTALL_COMMAND.findall(text) for word in command.split()]
        if any("/" in word for word in asked):
            return "the file installs something from an address"
        in_text = [
            normalised(named[0]) for word in asked if (named := NAME.match(word.strip("\"'")))
        ]
        top = module.partition(".")[0]
        others = {name for name in IMPORTED.findall(text) if name.partition(".")[0] != top}

        def is_unexplained(name: str) -> bool:
            return not any(distributions.provides(name, other) for other in others)

        direct = [name for name in self._absent if name in self.declared.direct]
        if name := next(filter(is_unexplained, direct), None):
            return f"it may come from `{name}`, which is not installed"
        elsewhere = [name for name in self.nearby.declared if name not in self._installed]
        suspects = [*self._absent, *elsewhere, *in_text, *distributions.relatives(module)]
        contents = self.index().contents.ask(n for n in suspects if n not in self.declared.direct)
        for name, answer in contents.items():
            if top in (answer.modules or ()):
                return f"`{name}` provides it"
        unlisted = (name for name, answer in contents.items() if answer.modules is None)
        if name := next(filter(is_unexplained, unlisted), None):
            return f"it may come from `{name}`, whose contents could not be listed"
        return ""

    @cached_property
    def _absent(self) -> list[str]:
        present = self._installed | self.declared.own
        return [name for name in self.declared.where if name not in present]

    @cached_property
    def _installed(self) -> set[str]:
        return {
            normalised(os.path.splitext(entry)[0].partition("-")[0])
            for folder in self.interpreter.site_paths
            if folder.is_dir()
            for entry in os.listdir(folder)
            if entry.endswith((".dist-info", ".egg-info", ".egg-link"))
        }
