import pytest_asyncio

from lsp_support import Editor


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_editor():
    editor = await Editor.start(clipboard=True)
    yield editor
    await editor.stop()


@pytest_asyncio.fixture(loop_scope="module")
async def editor(shared_editor, project):
    """A server that the module's tests share, with this test's `project` as its workspace."""
    shared_editor.use_folders(project({}))
    yield shared_editor
    shared_editor.reset()


@pytest_asyncio.fixture(loop_scope="module")
async def start_editor():
    """Starts a server for this test alone."""
    started = []

    async def start(*args, **kwargs):
        started.append(await Editor.start(*args, **kwargs))
        return started[-1]

    yield start
    for editor in started:
        await editor.stop()
