"""Commit messages and descriptions, against real repositories."""

import pytest
from lsprotocol.types import DiagnosticSeverity as Severity

from lsp_support import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

MESSAGE = ".git/COMMIT_EDITMSG"
FALSE = "Renamed `fetch` to `load` and updated all call sites."


@pytest.fixture
def staged(project, git, commit):
    """A repository in which a rename that misses a caller is staged, on a branch."""
    root = project({"tools.py": "def fetch(): ...\n", "app.py": "import tools\ntools.fetch()\n"})
    commit(root)
    git(root, "switch", "--create", "work")
    git(project({"tools.py": "def load(): ...\n"}), "add", "--all")


async def test_a_commit_message_is_checked_as_it_is_typed(editor, staged):
    editor.open(MESSAGE, f"Tidy\n\n{FALSE}\n# Added tests for `load`.\n", language="git-commit")
    *others, false = await until(lambda: editor.diagnostics(MESSAGE))
    assert all(other.range.start.line == 2 for other in others)
    assert (false.code, false.severity, false.range.start.line) == (
        "pants-on-fire",
        Severity.Error,
        2,
    )
    places = [(r.location.uri, r.location.range.start.line) for r in false.related_information]
    assert (editor.uri("app.py"), 1) in places
    editor.type(MESSAGE, "Tidy\n\nAdded `load`.\n")
    await editor.shows(MESSAGE)


async def test_markdown_is_checked_once_asked_and_then_followed(editor, staged, commit):
    commit(editor.root, "Rename")
    name = "untitled:Untitled-1"
    editor.open(name, f"# Rename\n\n{FALSE}\n", language="markdown")
    assert not await editor.lenses(name)
    assert not editor.diagnostics(name)
    answer = await editor.run("checkClaims", name)
    assert answer["status"] == "refuted"
    assert "1 pants-on-fire" in answer["summary"]
    editor.type(name, f"{FALSE}\n\nAdded tests for `load`.\n")
    await until(lambda: {d.range.start.line for d in editor.diagnostics(name)} == {0, 2})
    editor.close(name)
    await until(lambda: not editor.diagnostics(name))


async def test_a_missing_base_is_not_a_pass(editor, staged):
    editor.open("pr.md", FALSE, language="markdown")
    answer = await editor.run("checkClaims", "pr.md", base="nowhere")
    assert answer["status"] == "unchecked"
    assert "nowhere" in answer["summary"]


async def test_a_message_outside_a_repository_is_not_checked(editor):
    editor.open("COMMIT_EDITMSG", FALSE, language="gitcommit")
    [found] = await until(lambda: editor.diagnostics("COMMIT_EDITMSG"))
    assert found.code == "NOT_CHECKED"


async def test_a_description_covers_uncommitted_work_and_follows_git(editor, project, git, commit):
    root = project({"tools.py": "def fetch(): ...\n", "app.py": "import tools\ntools.fetch()\n"})
    commit(root)
    git(root, "branch", "--move", "develop")
    project({"pr.md": FALSE})
    editor.open("pr.md", language="markdown")
    answer = await editor.run("checkClaims", "pr.md")
    assert answer["status"] == "unchecked"
    assert "nothing has changed since develop" in answer["summary"]

    def codes():
        return {found.code for found in editor.diagnostics("pr.md")}

    await until(lambda: codes() == {"NOT_CHECKED"})
    git(project({"tools.py": "def load(): ...\n"}), "add", "tools.py")
    await until(lambda: "pants-on-fire" in codes())
    project({"app.py": "import tools\ntools.load()\n"})
    await until(lambda: not codes())
    commit(root, "Rename")
    await until(lambda: codes() == {"NOT_CHECKED"})


async def test_the_base_is_asked_for_when_git_does_not_tell(editor, staged, git):
    git(editor.root, "branch", "--move", "main", "integration")
    editor.open("pr.md", FALSE, language="markdown")
    assert "since integration" in (await editor.run("checkClaims", "pr.md"))["summary"]
    assert editor.questions == [["integration", "None: check uncommitted work"]]
