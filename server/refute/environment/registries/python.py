"""Python package indexes, through the simple repository API."""

import io
import re
import zipfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath

from packaging.version import InvalidVersion, Version
from unearth import Link, PackageFinder
from unearth.collector import IndexPage, parse_html_page, parse_json_response
from unearth.fetchers import PyPIClient

from refute.environment.registries.registry import Answer, NoAnswer, Registry, host_of
from refute.environment.registries.web import GONE, asking, get, new_client
from refute.project.manifests.indexes import Indexes
from refute.project.manifests.requirements import normalised

JSON = "application/vnd.pypi.simple.v1+json"
ACCEPT = f"{JSON}, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"
# A wheel ends with its table of contents. These are the sizes of tail that are tried.
TAIL_BYTES = (2**17, 2**22)
TOP_MODULE = re.compile(
    r"(?:[^/]+\.data/(?:pure|plat)lib/)?(\w+)(?:/|\.(?:[^/]*\.)?(?:py|so|pyd)$)"
)


class PythonIndex(Registry):
    def __init__(self, indexes: Indexes) -> None:
        super().__init__()
        self._indexes = indexes
        public = PackageFinder().sources[0]["url"]
        primary = public if indexes.primary is None else indexes.primary
        # Poetry lets a package name the public index, which has no entry of its own.
        self._named = {"pypi": primary or public} | {n.lower(): u for n, u in indexes.named[::-1]}
        # Extra indexes come first, so that a private name is not sent on to the public one.
        self._urls = list(dict.fromkeys(filter(None, [*indexes.extra, primary])))
        self._flat_links: dict[str, list[Link]] = {}
        self.contents = WheelContents(self)

    def addresses(self, name: str) -> list[str]:
        if pinned := self._indexes.pinned(normalised(name)):
            addresses = [self._named.get(index.lower(), index) for index in pinned]
            if unknown := [address for address in addresses if "://" not in address]:
                raise NoAnswer(f"it is pinned to the index `{unknown[0]}`, which has no address")
        elif self._urls:
            addresses = [*self._urls, *self._indexes.flat]
        else:
            raise NoAnswer("the package client is configured to use no index")
        if any("${" in address for address in addresses):
            raise NoAnswer("an index address holds a `${VARIABLE}`, which refute does not fill in")
        return addresses

    def fetch(self, name: str) -> Answer:
        links = self.files(name)
        if links is None:
            return Answer()
        times = [link.upload_time.isoformat() if link.upload_time else "" for link in links]
        return Answer(True, min(times, default=""), empty=not links)

    def files(self, name: str) -> list[Link] | None:
        """A project's files, or None when every index says that there is no such project."""
        links: list[Link] | None = None
        failure = None
        for address in self.addresses(name):
            try:
                found = self._on(address, normalised(name))
            except NoAnswer as error:
                failure = failure or error
                continue
            if found:
                return found
            links = links if found is None else found
        if failure:
            raise failure
        return links

    @cached_property
    def client(self) -> PyPIClient:
        said = self._indexes
        return new_client(
            [*self._urls, *said.flat, *self._named.values()],
            said.trusted_hosts,
            said.certificates,
            said.client_certificate,
        )

    def _on(self, address: str, name: str) -> list[Link] | None:
        with asking(address):
            if address not in self._indexes.flat:
                absent = [code for url, code in self._indexes.absent_statuses if url == address]
                return self._page(f"{address.rstrip('/')}/{name}/", (*GONE, *absent))
            if address not in self._flat_links:
                self._flat_links[address] = self._page(address) or []
            links = self._flat_links[address]
            return [f for f in links if normalised(f.filename).startswith(f"{name}-")] or None

    def _page(self, url: str, absent: Sequence[int] = GONE) -> list[Link] | None:
        if (link := Link(url)).is_file and link.file_path.is_dir():
            return [Link(path.as_uri()) for path in sorted(link.file_path.iterdir())]
        response = get(self.client, url, ACCEPT, absent)
        if response.status_code in absent:
            asked, answered = PurePosixPath(link.parsed.path), PurePosixPath(response.url.path)
            if response.history and answered.name != asked.name:
                raise NoAnswer(f"{host_of(url)} sent the question on to another page")
            return None
        form = response.headers["Content-Type"].lower()
        page = IndexPage(Link(str(response.url)), response.content, response.encoding, form)
        if form.startswith(JSON):
            return list(parse_json_response(page))
        if "html" not in form:
            raise ValueError(form)
        return list(parse_html_page(page))


class WheelContents(Registry):
    """Tells which modules a distribution holds, from the end of its newest wheel."""

    def __init__(self, index: PythonIndex) -> None:
        super().__init__()
        self._index = index

    def addresses(self, name: str) -> list[str]:
        return self._index.addresses(name)

    def fetch(self, name: str) -> Answer:
        links = self._index.files(name)
        if not links:
            return Answer(links is not None, empty=True, modules=[])
        wheels = [link for link in links if link.is_wheel]
        if not wheels:
            return Answer(True)
        url = max(reversed(wheels), key=_recency).url_without_fragment
        with asking(url):
            paths = self._table_of_contents(url)
        # A wheel that holds no module installs others, which may hold any.
        return Answer(True, modules=_modules(paths or []) or None)

    def _table_of_contents(self, url: str) -> list[str] | None:
        client = self._index.client
        size = int(client.head(url).raise_for_status().headers["Content-Length"])
        for tail in TAIL_BYTES:
            # Some file hosts refuse a range that is counted from the end.
            wanted = {"Range": f"bytes={max(size - tail, 0)}-"}
            with client.stream("GET", url, headers=wanted) as response:
                if response.raise_for_status().status_code != 206 and size > TAIL_BYTES[-1]:
                    return None
                try:
                    return zipfile.ZipFile(io.BytesIO(response.read())).namelist()
                except zipfile.BadZipFile:
                    continue
        return None


def _recency(wheel: Link) -> tuple[bool, Version]:
    """An index may list files in any order, and pip passes over pre-releases."""
    try:
        version = Version(wheel.filename.split("-")[1])
    except (InvalidVersion, IndexError):
        return False, Version("0")
    return not version.is_prerelease, version


def _modules(paths: list[str]) -> list[str]:
    return sorted({found[1] for found in map(TOP_MODULE.match, paths) if found})
