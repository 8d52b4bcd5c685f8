"""Keeps git from starting programs that a repository's own settings name.

A clone brings no settings, but an archive does, and so does a bare repository inside a clone. The
user's own settings may also lead to the checkout's scripts, as `core.hooksPath` usually does.
"""

import os
import re
from collections.abc import Mapping

LIST_SETTINGS = ("config", "--list", "--show-scope", "-z")
OWN_SCOPES = ("local", "worktree")
ALWAYS = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "log.showSignature": "false"}
FILTER = re.compile(r"(filter\..*)\.(?:clean|smudge|process)")
HOOK = re.compile(r"(hook\..*)\.command")
USUAL_LFS = re.compile(r"git-lfs (?:clean -- %f|smudge -- %f|filter-process)")
# These come into play when a partial clone, or Git LFS, fetches what it lacks.
FETCHING = re.compile(
    r"core\.(?:sshcommand|gitproxy|askpass|alternaterefscommand)|credential\.(?:.*\.)?helper"
    r"|remote\..*\.(?:uploadpack|vcs)|protocol\.(?:.*\.)?allow|lfs\.(?:extension|customtransfer).*"
)


def without_programs(listing: str, environment: Mapping[str, str]) -> dict[str, str]:
    """What to add to git's `environment`, given its answer to `LIST_SETTINGS`."""
    fields = listing.split("\0")
    own = [
        setting.partition("\n")
        for scope, setting in zip(fields[::2], fields[1::2], strict=False)
        if scope in OWN_SCOPES
    ]
    settings, added = dict(ALWAYS), {}
    for key, _, value in own:
        if (found := FILTER.fullmatch(key)) and not USUAL_LFS.fullmatch(value):
            settings |= _switched_off(found[1])
        elif found := HOOK.fullmatch(key):
            settings[f"{found[1]}.enabled"] = "false"
        elif FETCHING.fullmatch(key):
            settings |= _switched_off("filter.lfs")
            added["GIT_ALLOW_PROTOCOL"] = "none"
    count = environment.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    for number, (key, value) in enumerate(settings.items(), first):
        added |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return added | {"GIT_CONFIG_COUNT": str(first + len(settings))}


def _switched_off(driver: str) -> dict[str, str]:
    return {f"{driver}.{key}": "" for key in ("clean", "smudge", "process", "required")}
