"""HTTP for the registries that refute asks by itself."""

import logging
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import httpx2
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import PyPIClient

from refute.environment.registries import registry
from refute.environment.registries.registry import NoAnswer, host_of

GONE = (404, 410)

# They log whole addresses, and an address may hold a token.
for library in ("unearth", "httpx2"):
    logging.getLogger(library).setLevel(logging.CRITICAL)


def new_client(
    addresses: Sequence[str],
    trusted_hosts: Sequence[str] = (),
    certificates: str = "",
    client_certificate: str = "",
) -> PyPIClient:
    """A client that logs in as pip would: by the address, `.netrc` or the keyring."""
    try:
        context = ssl.create_default_context(cafile=certificates) if certificates else None
        context = context or httpx2.create_ssl_context()
        if client_certificate:
            context.load_cert_chain(client_certificate, password="")
        return PyPIClient(
            trusted_hosts=trusted_hosts,
            verify=context,
            timeout=registry.TIMEOUT_SECONDS,
            follow_redirects=True,
            auth=MultiDomainBasicAuth(prompting=False, index_urls=addresses),
        )
    except (OSError, ValueError, ImportError) as error:
        raise NoAnswer("the configured certificates or proxy cannot be used") from error


@contextmanager
def asking(address: str) -> Iterator[None]:
    """Turns any failure into NoAnswer, in words of our own: the library's quote the address."""
    host = host_of(address)
    try:
        yield
    except httpx2.HTTPStatusError as error:
        raise NoAnswer(f"{host} answered with status {error.response.status_code}") from None
    except httpx2.TimeoutException:
        raise NoAnswer(f"{host} did not answer in {registry.TIMEOUT_SECONDS:g} s") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        raise NoAnswer(f"{host} could not be reached ({type(error).__name__})") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise NoAnswer(f"{host} did not answer as a package registry does") from None


def get(
    client: PyPIClient, url: str, accept: str = "*/*", absent: Sequence[int] = GONE
) -> httpx2.Response:
    """A success or a "not found". Call it within `asking`."""
    response = client.get(url, headers={"Accept": accept})
    return response if response.status_code in absent else response.raise_for_status()
