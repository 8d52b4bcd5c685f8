"""The package indexes that pip, uv and PDM are configured for.

Their files are read here because running the project's pip would run its `.pth` files unsandboxed.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote

from refute.project.manifests.reading import (
    BadManifest,
    Table,
    existing,
    items,
    parse_toml,
    read_manifest,
    strings,
    table,
)


@dataclass(frozen=True)
class Indexes:
    primary: str | None = None
    """What replaces the default index; empty when it is switched off."""
    extra: tuple[str, ...] = ()
    flat: tuple[str, ...] = ()
    """Folders and pages that list files, as `--find-links` names them."""
    trusted_hosts: tuple[str, ...] = ()
    certificates: str = ""
    client_certificate: str = ""
    named: tuple[tuple[str, str], ...] = ()
    """Each index's name and address. Some are searched only for the packages pinned to them."""
    pins: tuple[tuple[str, str], ...] = ()
    """A pattern of package names, and the name or address of the index that alone serves them."""
    absent_statuses: tuple[tuple[str, int], ...] = ()
    """An address, and a status with which it says that it has no such package."""

    def pinned(self, package: str) -> list[str]:
        patterns = ((re.sub(r"[-_.]+", "-", each).lower(), index) for each, index in self.pins)
        return [index for pattern, index in patterns if fnmatchcase(package, pattern)]


def combined(layers: Iterable[Indexes]) -> Indexes:
    """The first primary index wins. Other indexes add up, since any of them may hold a name."""
    layers = list(layers)
    return Indexes(
        next((layer.primary for layer in layers if layer.primary is not None), None),
        tuple(dict.fromkeys(url for layer in layers for url in layer.extra)),
        tuple(dict.fromkeys(url for layer in layers for url in layer.flat)),
        tuple(dict.fromkeys(host for layer in layers for host in layer.trusted_hosts)),
        next(filter(None, (layer.certificates for layer in layers)), ""),
        next(filter(None, (layer.client_certificate for layer in layers)), ""),
        tuple(pair for layer in layers for pair in layer.named),
        tuple(pair for layer in layers for pair in layer.pins),
        tuple(pair for layer in layers for pair in layer.absent_statuses),
    )


def users_indexes(folders: Sequence[Path], prefix: Path) -> Indexes:
    """Variables beat files; among equals, uv speaks first in a project that it manages."""
    variables = {key[4:]: value for key, value in os.environ.items() if key.startswith("PIP_")}
    pip = [pip_indexes(variables, Path.cwd()), _pip_files(prefix)]
    uv = [_uv_variables(), combined(_uv_files(folders))]
    first, second = (uv, pip) if any(existing(folders, "uv.lock", "uv.toml")) else (pip, uv)
    layers, pdm = [first[0], second[0], first[1], second[1]], list(_pdm_settings(folders))
    return combined(
        pdm + layers if any(existing(folders, "pdm.lock", "pdm.toml")) else layers + pdm
    )


def pip_indexes(options: Mapping[str, str], folder: Path) -> Indexes:
    options = {key.lower().replace("_", "-"): value.strip() for key, value in options.items()}

    def addresses(key: str) -> tuple[str, ...]:
        return tuple(_address(word, folder) for word in options.get(key, "").split())

    off = options.get("no-index", "").lower() in ("1", "true", "yes", "on")
    return Indexes(
        "" if off else next(reversed(addresses("index-url")), None),
        () if off else addresses("extra-index-url"),
        addresses("find-links"),
        tuple(options.get("trusted-host", "").split()),
        options.get("cert", ""),
        options.get("client-cert", ""),
    )


def uv_indexes(settings: Table, folder: Path) -> Indexes:
    """The indexes that a `uv.toml`, or the `tool.uv` table, names."""
    layers = []
    for index in map(table, items(settings.get("index"))):
        key = "index-url" if index.get("default") else "extra-index-url"
        key = "find-links" if index.get("format") == "flat" else key
        name = str(index.get("name", ""))
        url = _address(with_login(f"UV_INDEX_{name}", str(index.get("url", ""))), folder)
        searched = pip_indexes({key: url}, folder)
        if index.get("explicit") and key != "find-links":
            searched = Indexes("" if index.get("default") else None)
        codes = (code for code in items(index.get("ignore-error-codes")) if isinstance(code, int))
        statuses = tuple((url, code) for code in codes)
        layers.append(replace(searched, named=((name, url),), absent_statuses=statuses))
    for options in (settings, table(settings, "pip")):
        words = {key: " ".join(strings(value)) for key, value in options.items()}
        words["no-index"] = str(options.get("no-index"))
        words["trusted-host"] = words.get("allow-insecure-host", "")
        layers.append(pip_indexes(words, folder))
    return combined(layers)


def _address(location: str, folder: Path) -> str:
    if "://" in location or location.startswith("$"):
        return location
    return Path(os.path.abspath(folder / os.path.expanduser(location))).as_uri()


def with_login(prefix: str, url: str) -> str:
    """The URL, with the user name and password from the variables of this prefix."""
    prefix = re.sub(r"[^A-Z0-9]", "_", prefix.upper())
    login = [quote(os.environ.get(f"{prefix}_{part}", ""), "") for part in ("USERNAME", "PASSWORD")]
    return url.replace("://", f"://{':'.join(login)}@", 1) if any(login) else url


def _uv_variables() -> Indexes:
    def addresses(*variables: str) -> str:
        words = [word for variable in variables for word in os.environ.get(variable, "").split()]
        named = [re.fullmatch(r"(?:([\w.-]+)=)?(.*)", word) for word in words]
        return " ".join(with_login(f"UV_INDEX_{m[1] or ''}", m[2]) for m in named if m)

    options = {
        "index-url": addresses("UV_INDEX_URL", "UV_DEFAULT_INDEX"),
        "extra-index-url": addresses("UV_INDEX", "UV_EXTRA_INDEX_URL"),
        "find-links": os.environ.get("UV_FIND_LINKS", "").replace(",", " "),
        "trusted-host": os.environ.get("UV_INSECURE_HOST", ""),
    }
    return pip_indexes(options, Path.cwd())


def _uv_files(folders: Sequence[Path]) -> Iterator[Indexes]:
    if named := os.environ.get("UV_CONFIG_FILE"):
        files = list(filter(Path.is_file, [Path(named)]))
    elif os.environ.get("UV_NO_CONFIG"):
        files = []
    else:
        shared = [folder / "uv" for folder in reversed(_configuration_folders())]
        files = list(existing([*folders, *shared], "uv.toml"))
    for path in files:
        yield uv_indexes(_settings_file(path), path.parent)


def _pdm_settings(folders: Sequence[Path]) -> Iterator[Indexes]:
    yield pip_indexes({"index-url": os.environ.get("PDM_PYPI_URL", "")}, Path.cwd())
    shared = [folder / "pdm" for folder in reversed(_configuration_folders())]
    shared.append(Path.home() / "Library/Application Support/pdm")
    for path in (*existing(folders, "pdm.toml"), *existing(shared, "config.toml")):
        sources = table(_settings_file(path), "pypi")
        others = [url for source in sources.values() for url in strings(table(source).get("url"))]
        options = {"index-url": str(sources.get("url", "")), "extra-index-url": " ".join(others)}
        yield pip_indexes(options, path.parent)


def _settings_file(path: Path) -> Table:
    try:
        return parse_toml(read_manifest(path))
    except BadManifest as error:
        raise BadManifest(f"{path}: {error}") from error


def _pip_files(prefix: Path) -> Indexes:
    import configparser

    named = os.environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return Indexes()
    *system, user = _configuration_folders()
    folders = [folder / "pip" for folder in system] + system
    if not (named and os.path.exists(named)):
        home = Path.home()
        folders += [home / ".pip", home / "Library/Application Support/pip", user / "pip"]
    files = [
        *existing([*folders, prefix], "pip.conf", "pip.ini"),
        *([Path(named)] if named else []),
    ]
    parser = configparser.RawConfigParser()
    try:
        parser.read(files, encoding="utf-8-sig")
    except (configparser.Error, UnicodeDecodeError) as error:
        # Its message quotes the line, which may hold a password.
        raise BadManifest("pip's configuration file cannot be parsed") from error
    sections = [parser[name] for name in ("global", "install") if name in parser]
    return pip_indexes({k: v for section in sections for k, v in section.items()}, Path.cwd())


def _configuration_folders() -> list[Path]:
    """The system's, and last the user's."""
    if sys.platform == "win32":
        return [Path(os.environ.get(name, "")) for name in ("PROGRAMDATA", "APPDATA")]
    system = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
    user = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return [*map(Path, system), Path("/Library/Application Support"), Path("/etc"), Path(user)]
