"""Go module proxies, through the GOPROXY protocol."""

import json
import os
import re
import shutil
from fnmatch import fnmatchcase
from functools import cached_property

from unearth.fetchers import PyPIClient

from refute.environment.registries.registry import Answer, NoAnswer, Registry, host_of, run_client
from refute.environment.registries.web import GONE, asking, get, new_client

VARIABLES = ("GOPROXY", "GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOSUMDB")
# A proxy also answers "not found" when it could not finish looking.
UNFINISHED = re.compile(r"timed out|timeout|deadline|temporar|try again", re.IGNORECASE)


class GoProxy(Registry):
    def addresses(self, name: str) -> list[str]:
        settings = self._settings
        choices = [choice.strip() for choice in re.split(r"[,|]", settings["GOPROXY"])]
        proxies = [choice for choice in choices if choice not in ("", "direct", "off")]
        private = ",".join(settings[key] for key in ("GOPRIVATE", "GONOPROXY", "GONOSUMDB"))
        if any(_covers(pattern.strip(" /"), name) for pattern in private.split(",")):
            raise NoAnswer("go is configured to treat it as private")
        if not proxies:
            raise NoAnswer("neither `go env` nor GOPROXY names a module proxy")
        return [proxy if "://" in proxy else f"https://{proxy}" for proxy in proxies]

    def fetch(self, name: str) -> Answer:
        for proxy in self.addresses(name):
            with asking(proxy):
                if answer := self._on(proxy, name):
                    return answer
        # With the checksum database on, go itself refuses what only `direct` can find.
        if "direct" in self._settings["GOPROXY"] and self._settings["GOSUMDB"] == "off":
            raise NoAnswer("no proxy has it, and go may fetch it straight from its host")
        return Answer()

    def _on(self, proxy: str, name: str) -> Answer | None:
        base = f"{proxy.rstrip('/')}/{_escaped(name)}/@v"
        listing = get(self._client, f"{base}/list")
        if listing.status_code in GONE:
            if UNFINISHED.search(listing.text.replace(name, "")):
                raise NoAnswer(f"{host_of(proxy)} could not finish looking")
            return None
        versions = re.findall(r"(?m)^v\d[\w.+-]*", listing.text)
        if not versions:
            return Answer(published=True)
        first = min(versions, key=lambda version: [int(n) for n in re.findall(r"\d+", version)])
        info = get(self._client, f"{base}/{_escaped(first)}.info")
        return Answer(True, str(info.json().get("Time", "")) if info.is_success else "")

    @cached_property
    def _settings(self) -> dict[str, str]:
        said = dict(os.environ)
        if shutil.which("go"):
            try:
                said = json.loads(run_client("go", "env", "-json", *VARIABLES).stdout)
            except ValueError:
                raise NoAnswer("`go env` failed") from None
        return {key: said.get(key, "") for key in VARIABLES}

    @cached_property
    def _client(self) -> PyPIClient:
        return new_client([])


def _covers(pattern: str, module: str) -> bool:
    wanted, parts = pattern.split("/"), module.split("/")
    return len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted))


def _escaped(text: str) -> str:
    return re.sub(r"[A-Z]", lambda capital: f"!{capital[0].lower()}", text)
