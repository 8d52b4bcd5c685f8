import subprocess
import sys

import pytest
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


@pytest.fixture(scope="session")
def environment():
    """Makes an empty virtual environment, and returns a function that installs one module."""

    def make(folder, python=sys.executable):
        subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
        site = next(folder.glob("lib/python*/site-packages"))

        def install(name, text, version="1.0"):
            for old in site.glob(f"{name}-*.dist-info"):
                old.rename(site / f"{name}-{version}.dist-info")
            about = site / f"{name}-{version}.dist-info"
            (site / f"{name}.py").write_text(text)
            about.mkdir(exist_ok=True)
            (about / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
            (about / "RECORD").write_text(f"{name}.py,,\n")
            return site

        return install

    return make
