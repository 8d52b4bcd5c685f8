"""The package indexes that the manifests of Poetry, PDM, Pipenv, Pixi and Hatch name."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from refute.project.manifests.indexes import Indexes, combined, pip_indexes, with_login
from refute.project.manifests.reading import Table, items, strings, table

# Each of these tools calls the public index by this name.
PUBLIC = "pypi"


def poetry_indexes(settings: Table) -> Indexes:
    """A primary source switches the public index off, unless that is listed too."""
    sources = [table(source) for source in items(settings.get("source"))]
    named, searched, is_public_on = {}, [], None
    for source in sources:
        name = str(source.get("name", ""))
        priority = source.get("priority", "secondary" if source.get("secondary") else "primary")
        url = with_login(f"POETRY_HTTP_BASIC_{name}", str(source.get("url", "")))
        if url:
            named[name] = url
            searched += [url] * (priority != "explicit")
        if name.lower() == PUBLIC and not url:
            is_public_on = priority != "explicit"
        elif is_public_on is None and priority in ("primary", "default"):
            is_public_on = False
    primary = "" if is_public_on is False else None
    return Indexes(primary, tuple(searched), named=tuple(named.items()))


def pdm_indexes(settings: Table, folder: Path) -> Indexes:
    layers = []
    for source in map(table, items(settings.get("source"))):
        key = "index-url" if source.get("name") == PUBLIC else "extra-index-url"
        key = "find-links" if source.get("type") == "find_links" else key
        url = str(source.get("url", ""))
        pins = tuple((pattern, url) for pattern in strings(source.get("include_packages")))
        layers.append(replace(pip_indexes({key: url}, folder), pins=pins))
    return combined(layers)


def pipenv_indexes(document: Table) -> Indexes:
    """Only the first source is searched; the others serve the packages that name them."""
    sources = [table(source) for source in items(document.get("source"))]
    named = {str(source.get("name")): str(source.get("url", "")) for source in sources}
    if PUBLIC in named and (mirror := os.environ.get("PIPENV_PYPI_MIRROR")):
        named[PUBLIC] = mirror
    first, *others = named.values() or [None]
    searches_all = table(document, "pipenv").get("install_search_all_sources")
    extra = tuple(filter(None, others)) if searches_all else ()
    return Indexes(first, extra, named=tuple(named.items()))


def pixi_indexes(settings: Table, folder: Path) -> Indexes:
    holders = [settings, table(settings, "workspace"), table(settings, "project")]
    layers = []
    for holder in (*holders, *table(settings, "feature").values()):
        options = table(holder, "pypi-options")
        flat = [word for each in items(options.get("find-links")) for word in table(each).values()]
        words = {
            "index-url": strings(options.get("index-url")),
            "extra-index-url": strings(options.get("extra-index-urls")),
            "find-links": strings(flat),
        }
        layers.append(pip_indexes({key: " ".join(value) for key, value in words.items()}, folder))
    return _any_of(layers)


def hatch_indexes(settings: Table, folder: Path) -> Indexes:
    def said(variables: Table, *names: str) -> str:
        return " ".join(word for name in names for word in strings(variables.get(name)))

    layers = []
    for environment in table(settings, "envs").values():
        variables = table(environment, "env-vars")
        options = {
            "index-url": said(variables, "PIP_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX"),
            "extra-index-url": said(variables, "PIP_EXTRA_INDEX_URL", "UV_EXTRA_INDEX_URL"),
        }
        layers.append(pip_indexes(options, folder))
    return _any_of(layers)


def pins_of(name: str, choices: object) -> Iterator[tuple[str, str]]:
    """The indexes that a package's entry names: Poetry under `source`, the others under `index`."""
    for choice in map(table, items(choices)):
        yield from ((name, index) for index in strings(choice.get("index", choice.get("source"))))


def _any_of(environments: Iterable[Indexes]) -> Indexes:
    """Each environment may have another primary index, and a package may be on any of them."""
    layers = list(environments)
    return combined([*layers, Indexes(extra=tuple(filter(None, (e.primary for e in layers))))])
