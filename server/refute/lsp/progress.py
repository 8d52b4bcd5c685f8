"""The editor's progress bar, where it has one."""

import contextlib
import itertools
import time
from collections.abc import AsyncIterator, Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from refute.lsp.server import Server

SECONDS_BETWEEN_REPORTS = 0.1
Report = Callable[[int, int], None]
"""Takes how many steps are done, and how many there are."""

_numbers = itertools.count(1)


def unreported(done: int, total: int) -> None:
    pass


@contextlib.asynccontextmanager
async def progress(
    server: Server,
    title: str,
    token: types.ProgressToken | None = None,
    on_cancel: Callable[[], object] | None = None,
) -> AsyncIterator[Report]:
    bars, last_report = server.work_done_progress, 0.0
    if token is None and server.client_can("window.work_done_progress"):
        with contextlib.suppress(JsonRpcException):
            await bars.create_async(created := f"refute-{next(_numbers)}")
            token = created

    def report(done: int, total: int) -> None:
        nonlocal last_report
        if token is None or token not in bars.tokens:
            return
        if time.monotonic() - last_report > SECONDS_BETWEEN_REPORTS:
            last_report, share = time.monotonic(), min(100 * done // max(total, 1), 100)
            step = types.WorkDoneProgressReport(message=f"{done} of {total}", percentage=share)
            bars.report(token, step)

    if token is None:
        yield report
        return
    begin = types.WorkDoneProgressBegin(
        f"refute: {title}", cancellable=bool(on_cancel), percentage=0
    )
    bars.begin(token, begin)
    if on_cancel:
        bars.tokens[token].add_done_callback(lambda _: on_cancel())
    try:
        yield report
    finally:
        bars.end(token, types.WorkDoneProgressEnd())
