"""A loopback server that behaves as the four registries are documented to.

The `registry` fixture points pip, uv, npm, cargo and go at it, so no name leaves the machine.
"""

import base64
import hashlib
import io
import json
import os
import re
import tarfile
import threading
import zipfile
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest

LONG_AGO = "2015-03-01T12:00:00Z"
CLIENT_VARIABLE = re.compile(
    r"(?i)(pip|pipenv|pdm|uv|npm_config|cargo|corepack)_.*|go[a-z]+|.*_proxy|netrc"
)


@dataclass
class Release:
    time: str = LONG_AGO
    files: bool = True
    modules: tuple[str, ...] | None = ()
    """None for a Python project that has no wheel."""


@dataclass
class LoopbackRegistry:
    url: str = ""
    home: Path = Path()
    html: bool = False
    login: str = ""
    projects: dict = field(default_factory=dict)
    statuses: dict = field(default_factory=dict)
    """A status, or "hang", by part of a path."""
    requests: list = field(default_factory=list)
    strays: list = field(default_factory=list)
    closing: threading.Event = field(default_factory=threading.Event)

    def publish(self, name, on="simple", **release):
        """`on` is `simple`, `npm`, `cargo` or `go`; any other word is one more Python index."""
        self.projects[on, name] = Release(**release)

    @property
    def host(self):
        return self.url.removeprefix("http://")

    def was_asked(self, word):
        return any(word in path for path in self.requests)

    def answer(self, path):
        """A content type and a body, or None for "not found"."""
        kind, _, rest = path.strip("/").partition("/")
        handlers = {"files": self._file, "npm": self._npm, "cargo": self._cargo, "go": self._go}
        found = handlers[kind](rest) if kind in handlers else self._simple(kind, rest)
        return ("application/json", json.dumps(found)) if isinstance(found, dict) else found

    def _simple(self, index, name):
        if not (release := self.projects.get((index, name))):
            return None
        ending = ".tar.gz" if release.modules is None else "-py3-none-any.whl"
        files = [f"{name.replace('-', '_')}-1.0{ending}"] * release.files
        where = f"/files/{index}/{name}"
        if self.html:
            return "text/html", "".join(f'<a href="{where}/{file}">{file}</a>' for file in files)
        listed = [
            {"filename": f, "url": f"{where}/{f}", "hashes": {}, "upload-time": release.time}
            for f in files
        ]
        page = {"meta": {"api-version": "1.1"}, "name": name, "files": listed}
        return "application/vnd.pypi.simple.v1+json", json.dumps(page)

    def _file(self, rest):
        index, name, _ = rest.split("/")
        if index == "cargo":
            return "application/gzip", _crate(name)
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as wheel:
            wheel.writestr("padding.data/large", bytes(300_000))
            for module in self.projects[index, name].modules:
                wheel.writestr(f"{module}/__init__.py", "")
        return "application/zip", data.getvalue()

    def _npm(self, name):
        if not (release := self.projects.get(("npm", name))):
            return None
        if not release.files:
            return {"name": name, "time": {"unpublished": {"time": release.time}}}
        return {
            "name": name,
            "dist-tags": {"latest": "1.0.0"},
            "versions": {"1.0.0": {"name": name, "version": "1.0.0", "dist": {}}},
            "time": {"created": release.time},
        }

    def _cargo(self, rest):
        name = rest.rpartition("/")[2]
        if name == "config.json":
            return {"dl": f"{self.url}/files/cargo/{{crate}}/{{version}}"}
        if ("cargo", name) not in self.projects:
            return None
        checksum = hashlib.sha256(_crate(name)).hexdigest()
        return {"name": name, "vers": "1.0.0", "deps": [], "cksum": checksum, "features": {}}

    def _go(self, rest):
        escaped, _, wanted = rest.partition("/@v/")
        name = re.sub(r"!(.)", lambda letter: letter[1].upper(), escaped)
        if escaped != escaped.lower() or not (release := self.projects.get(("go", name))):
            return None
        if wanted == "list":
            return "text/plain", "v1.10.0\nv1.2.0\n"
        return {"Version": "v1.2.0", "Time": release.time} if wanted == "v1.2.0.info" else None


def _crate(name):
    data = io.BytesIO()
    files = {"Cargo.toml": f'[package]\nname = "{name}"\nversion = "1.0.0"\n', "src/lib.rs": ""}
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{name}-1.0.0/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    # Without its time stamp, the archive has the same checksum each time.
    return data.getvalue()[:4] + bytes(4) + data.getvalue()[8:]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        state, path = self.server.state, unquote(self.path)
        if not path.startswith("/"):
            return self.do_CONNECT()
        state.requests.append(path)
        status = next((status for part, status in state.statuses.items() if part in path), None)
        if status == "hang":
            return state.closing.wait()
        login = f"Basic {base64.b64encode(state.login.encode()).decode()}"
        if state.login and self.headers["Authorization"] != login:
            status = 401
        found = None if status else state.answer(path)
        if not found:
            return self.reply(status or 404, "text/plain", b"not found")
        form, body = found[0], found[1].encode() if isinstance(found[1], str) else found[1]
        if wanted := re.fullmatch(r"bytes=(\d+)-", self.headers["Range"] or ""):
            return self.reply(206, form, body[int(wanted[1]) :])
        return self.reply(200, form, body)

    def do_HEAD(self):
        self.do_GET()

    def do_CONNECT(self):
        """As everything's proxy, it stops whatever would have gone to another host."""
        self.server.state.strays.append(self.path)
        self.reply(502, "text/plain", b"")

    def reply(self, status, form, body):
        self.send_response(status)
        self.send_header("Content-Type", form)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    # A client that finds the queue full waits for seconds before it tries again.
    request_queue_size = 64


@pytest.fixture
def registry(tmp_path_factory, monkeypatch):
    server = Server(("127.0.0.1", 0), Handler)
    url, home = f"http://127.0.0.1:{server.server_port}", tmp_path_factory.mktemp("clients")
    server.state = state = LoopbackRegistry(url, home)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    (home / "config.toml").write_text(
        f'source.crates-io.replace-with = "loopback"\n'
        f'source.loopback.registry = "sparse+{url}/cargo/"\n'
    )
    for name in list(filter(CLIENT_VARIABLE.fullmatch, os.environ)):
        monkeypatch.delenv(name)
    variables = {
        "REFUTE_CACHE_DIR": home / "refute",
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": f"{url}/simple",
        "UV_NO_CONFIG": "1",
        "NETRC": home / "netrc",
        "npm_config_registry": f"{url}/npm/",
        "npm_config_userconfig": home / "npmrc",
        "npm_config_globalconfig": home / "global-npmrc",
        "npm_config_cache": home / "npm",
        "CARGO_HOME": home,
        "GOPROXY": f"{url}/go",
        "GOENV": "off",
        "http_proxy": url,
        "https_proxy": url,
        "no_proxy": "127.0.0.1",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("refute.environment.registries.registry.TIMEOUT_SECONDS", 60.0)
    yield state
    state.closing.set()
    server.shutdown()
    server.server_close()
    assert not state.strays, "a request was bound for another host"
