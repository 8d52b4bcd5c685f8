"""The dependencies whose version a change alters.

Both sides of a change are checked against the packages that are installed now, so what an upgrade
broke shows in both. Only the manifest can tell that it may be new.
"""

import contextlib
from collections import defaultdict

from refute.changes.edits import FileVersion
from refute.finding import Cause
from refute.project.manifests.python import parser_for
from refute.project.manifests.reading import BadManifest
from refute.project.manifests.requirements import normalised


def upgrades(old: FileVersion, new: FileVersion) -> dict[str, Cause]:
    """The packages whose version differs, by normalised name. Empty but for a manifest."""
    before, after = _versions(old), _versions(new)
    return {
        name: Cause(f"the version of `{name}` was changed", new.path)
        for name, versions in after.items()
        if before.get(name, versions) != versions
    }


def _versions(text: FileVersion) -> dict[str, set[str]]:
    versions = defaultdict[str, set[str]](set)
    if parse := parser_for(text.path):
        with contextlib.suppress(BadManifest):
            for each in parse(text.source.text, text.path.parent).requirements:
                versions[normalised(each.name)].add(each.version)
    return versions
