"""The worker processes that run the servers' jobs."""

from contextlib import closing

import pytest

from processes_support import process_id
from refute.commands.workers.pool import NO_LISTENER, Pool
from refute.commands.workers.process import Choice
from refute.finding import RefuteError


async def test_a_process_outlasts_a_refusal_but_not_an_internal_error():
    with closing(Pool()) as pool:
        first = await pool.run(Choice(), NO_LISTENER, process_id)
        with pytest.raises(RefuteError, match=r"^no such file$"):
            await pool.run(Choice(), NO_LISTENER, process_id, RefuteError("no such file"))
        assert await pool.run(Choice(), NO_LISTENER, process_id) == first
        with pytest.raises(RefuteError, match="internal error"):
            await pool.run(Choice(), NO_LISTENER, process_id, KeyError())
        assert await pool.run(Choice(), NO_LISTENER, process_id) != first
