"""The package index is asked only when the user says so."""

import pytest

from lsp_support import until
from packages_support import registry  # noqa: F401

pytestmark = pytest.mark.asyncio(loop_scope="module")

TEXT = "import ghostlib.core\nimport humane\n"


@pytest.fixture
def index(registry):  # noqa: F811
    registry.publish("humane", modules=("humane",))
    return registry


def codes(editor, name):
    return [found.code for found in editor.diagnostics(name)]


async def test_an_action_asks_once(index, start_editor, project, environment):
    # A requirement that nothing imports could be the source of the other modules.
    declared = {"requirements-dev.txt": "phantomlib\n", "tool.py": "import phantomlib\n"}
    root = project({"app.py": TEXT, **declared})
    install = environment(root / ".venv")
    editor = await start_editor(root)
    editor.open("app.py")
    ask = (await editor.actions("app.py", "ghostlib"))["Ask the package index about `ghostlib`"]
    assert not index.requests

    assert (await editor.click(ask.command))["status"] == "refuted"
    await editor.shows("app.py", ("PACKAGE", "ghostlib"), ("DEPENDENCY", "humane"))
    editor.type("app.py", f"import spectrelib\n{TEXT}")
    await editor.checked("app.py")
    assert codes(editor, "app.py") == ["DEPENDENCY", "PACKAGE", "DEPENDENCY"]
    install("ghostlib", "import sys; sys.modules['ghostlib.core'] = sys")
    await until(lambda: "PACKAGE" not in codes(editor, "app.py"))
    assert not index.was_asked("spectrelib")

    editor.open("requirements-dev.txt", language="pip-requirements")
    await editor.run("checkPackages", "requirements-dev.txt")
    await editor.shows("requirements-dev.txt", ("PACKAGE", "phantomlib"))


async def test_the_action_is_offered_while_a_requirement_may_supply_the_import(
    index, start_editor, project, environment
):
    root = project({"app.py": "import ghostlib\n", "requirements.txt": "humane\n"})
    environment(root / ".venv")
    editor = await start_editor(root)
    editor.open("app.py")
    [unsure] = await editor.shows("app.py", ("NOT_CHECKED", "ghostlib"))
    assert "may come from `humane`" in unsure.message
    ask = (await editor.actions("app.py", "ghostlib"))["Ask the package index about `ghostlib`"]
    await editor.click(ask.command)
    await editor.shows("app.py", ("PACKAGE", "ghostlib"))


async def test_the_setting_asks_for_open_and_closed_files(index, start_editor, project):
    editor = await start_editor(project({"app.py": TEXT, "closed.py": TEXT}), online=True)
    editor.open("app.py")
    for name in ("app.py", "closed.py"):
        await editor.shows(name, ("PACKAGE", "ghostlib"), ("DEPENDENCY", "humane"))
    editor.configure(online=False)
    for name in ("app.py", "closed.py"):
        await until(lambda name=name: codes(editor, name) == ["DEPENDENCY"] * 2)


async def test_an_index_that_fails_is_not_a_verdict(index, start_editor, project):
    index.statuses["ghostlib"] = 403
    editor = await start_editor(project({"requirements.txt": "ghostlib"}))
    editor.open("app.py", "import ghostlib\n")
    answer = await editor.run("checkPackages", "app.py")
    assert answer["status"] == "unchecked"
    assert "403" in answer["summary"]


async def test_a_missing_package_says_how_to_get_it_or_that_it_may_not_exist(editor, project):
    project({"pyproject.toml": '[project]\ndependencies = ["tinylib"]', "uv.lock": ""})
    editor.open("app.py", "import tinylib\nimport ghostlib\n")
    await editor.checked("app.py")
    assert "```sh\nuv sync\n```" in await editor.hover("app.py", "tinylib")
    assert "Copy the install command: `uv sync`" in await editor.actions("app.py", "tinylib")
    undeclared = await editor.hover("app.py", "ghostlib")
    assert "may be made up" in undeclared
    assert "install " not in undeclared
