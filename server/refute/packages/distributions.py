"""Import names are not distribution names. This goes from the one to the other."""

import re
from functools import cache, lru_cache
from pathlib import Path

from refute.project.manifests.requirements import NAME, normalised

# How a distribution's name commonly differs from its module's.
SPELLINGS = ("{}", "python-{}", "py{}", "py-{}", "{}-python", "{}-py", "{}py", "django-{}")
# These are as likely to name an unrelated project.
LOOSE_SPELLINGS = ("{}-sdk", "{}-python-sdk", "{}-client", "{}-api", "{}-core", "{}-ai", "{}ai")
RESPELLINGS = (
    (r"-(sdk|api|client|core|py|python)$", ""),
    (r"^py-?", "py-"),
    (r"(?<=\w)(api|client|cpp|db|py|sdk|tools|utils)$", r"-\1"),
    (r"^sk(?=\w)", "scikit-"),
)
AFFIXES = re.compile(
    r"^(python3?|py|django|flask|pytest|scikit)-?|-?(python3?|py|binary|headless|sdk|lib|\d+)$"
)
NAMESPACE = "*"
HOSTED = "@"
SHORTEST_LIKENESS = 3


@cache
def _table() -> dict[str, list[str]]:
    text = Path(__file__).with_name("distributions.txt").read_text(encoding="utf-8")
    rows = (line.partition(":") for line in text.splitlines() if line and line[0] != "#")
    return {module: names.split() for modules, _, names in rows for module in modules.split()}


def known_distributions(module: str) -> list[str]:
    """What is known to install a module under another name."""
    names = _table().get(module.partition(".")[0], [])
    return [] if host_of(module) else [name for name in names if name != NAMESPACE]


def host_of(module: str) -> str:
    """The program or system that supplies a module which no index has."""
    words = _table().get(module.partition(".")[0], [])
    return " ".join(words[1:]) if words[:1] == [HOSTED] else ""


def is_shared_namespace(module: str) -> bool:
    return NAMESPACE in _table().get(module.partition(".")[0], [])


@lru_cache(maxsize=4096)
def candidates(module: str, is_namespace: bool = False) -> tuple[str, ...]:
    """The distributions that may install a module, likeliest first."""
    parts = module.split(".")
    joined = ["-".join(parts[:end]) for end in range(min(len(parts), 4), 1, -1)]
    if is_namespace or is_shared_namespace(module):
        names = joined or known_distributions(module)
    else:
        names = known_distributions(module) or [*(s.format(parts[0]) for s in SPELLINGS), *joined]
    return tuple(dict.fromkeys(normalised(name) for name in names if NAME.fullmatch(name)))


def similar_names(module: str) -> list[str]:
    """Distributions that are named somewhat like a module. Only their contents can tell."""
    top = normalised(module.partition(".")[0])
    respelled = [re.sub(pattern, replacement, top) for pattern, replacement in RESPELLINGS]
    names = [*respelled, *(spelling.format(top) for spelling in LOOSE_SPELLINGS)]
    return [name for name in names if NAME.fullmatch(name) and name not in candidates(module)]


def resembles(distribution: str, module: str) -> bool:
    """Whether it may well hold the module: a word of its name starts so, as in `pyusb`."""
    if is_shared_namespace(module) or known_distributions(module):
        return False
    top, words = re.sub(r"[-_]", "", module.split(".")[0]).lower(), distribution.split("-")
    tails = ["".join(words[start:]) for start in range(len(words))]
    tails += [re.sub(r"^(python|py|lib)", "", tail) for tail in tails]
    return len(top) >= SHORTEST_LIKENESS and any(tail.startswith(top) for tail in tails)


def is_in_table(distribution: str) -> bool:
    return any(distribution in names for names in _table().values())


def is_common_dependency(module: str) -> bool:
    """Whether many projects get it only as a dependency of another package."""
    text = Path(__file__).with_name("common_dependencies.txt").read_text(encoding="utf-8")
    return module.partition(".")[0] in re.sub(r"#.*", "", text).split()


@lru_cache(maxsize=2**16)
def provides(distribution: str, module: str) -> bool:
    """Whether, by its normalised name, a distribution is the one that a module comes from."""
    if distribution in candidates(module) or distribution in known_distributions(module):
        return True
    if is_shared_namespace(module):
        return distribution.startswith(f"{normalised(module)}-")
    bare = {distribution, AFFIXES.sub("", distribution), AFFIXES.sub("", distribution, count=1)}
    top = normalised(module.partition(".")[0])
    return (
        top.replace("-", "") in {name.replace("-", "") for name in bare}
        or any(distribution == spelling.format(top) for spelling in LOOSE_SPELLINGS)
        or ("-" in top and set(top.split("-")) <= set(distribution.split("-")))
    )
