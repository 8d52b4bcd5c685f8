"""The environment of a sandboxed run: built from nothing, so that no secret is in it."""

import os
import site
from pathlib import Path

from refute.sandbox.policy import Policy

LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")
INHERITED = (
    *LIBRARY_PATHS,
    *("LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "USERNAME"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE"),
)
SCRATCH_NAMES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "RAYON")
FIXED = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8",
    # Else boto3 looks for credentials on the network before it does anything.
    "AWS_EC2_METADATA_DISABLED": "true",
    "MPLBACKEND": "Agg",
    "QT_QPA_PLATFORM": "offscreen",
    "SDL_VIDEODRIVER": "dummy",
    "POLARS_MAX_THREADS": "2",
    "VECLIB_MAXIMUM_THREADS": "1",
    **{f"{pool}_NUM_THREADS": "1" for pool in THREAD_POOLS},
}


def stripped_environment(policy: Policy, home: Path, cache: Path, fonts: Path) -> dict[str, str]:
    programs = [str(policy.interpreter.executable.parent), *os.get_exec_path()]
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(SCRATCH_NAMES, str(home)),
        **FIXED,
        "PATH": os.pathsep.join(filter(os.path.isabs, programs)),
        # Python would look for `pip install --user` packages under the scratch home.
        "PYTHONUSERBASE": site.getuserbase(),
        "XDG_CACHE_HOME": str(cache),
        "MPLCONFIGDIR": str(fonts),
        **policy.environment,
    }
