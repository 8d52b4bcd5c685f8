"""Tests that cannot fail, the score, and mutation."""

import pytest
from lsprotocol.types import DiagnosticSeverity as Severity

from lsp_support import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

CODE = "def is_adult(age):\n    return age >= 18\n"
HEAD = "from ages import is_adult\n\ndef test_adult():\n"
SOUND = HEAD + "    assert is_adult(30) is True\n    assert is_adult(3) is False\n"
VACUOUS = HEAD + "    assert (is_adult(30), 'message')\n"
WEAK = HEAD + "    assert is_adult(30) is not None\n"
# An environment without pytest, and so without its plugins, starts much sooner.
UNITTEST = """\
import unittest
from ages import is_adult

class Test(unittest.TestCase):
    def test_adult(self):
        self.assertTrue(is_adult(30))
"""


def codes(editor, name):
    return [(found.code, found.severity) for found in editor.diagnostics(name)]


async def test_a_test_that_cannot_fail_is_warned_of_as_it_is_typed(editor, project):
    project({"ages.py": CODE})
    editor.open("test_ages.py", SOUND)
    editor.type("test_ages.py", VACUOUS)
    await until(lambda: codes(editor, "test_ages.py") == [("vacuous", Severity.Warning)])
    assert "passes whatever" in await editor.hover("test_ages.py", "assert")
    ignore = (await editor.actions("test_ages.py", "assert"))["Ignore vacuous on this line"]
    editor.type("test_ages.py", editor.result_of("test_ages.py", ignore))
    await editor.shows("test_ages.py")


async def test_other_smells_are_opt_in(editor, project):
    project({"ages.py": CODE})
    editor.open("test_ages.py", WEAK + "\ndef test_nothing():\n    is_adult(3)\n")
    await until(lambda: codes(editor, "test_ages.py") == [("no-assert", Severity.Warning)])
    editor.configure(testSmells=["weak-assert"])
    await until(lambda: codes(editor, "test_ages.py")[0] == ("weak-assert", Severity.Information))


async def test_a_javascript_test_is_judged_too(editor):
    editor.open("a.test.js", "it('works', () => { expect(true).toBe(true) })", "javascript")
    await until(lambda: codes(editor, "a.test.js") == [("vacuous", Severity.Warning)])


@pytest.mark.parametrize(
    ("tests", "status", "words"),
    [
        (SOUND, "held", "100/100 (A)"),
        (VACUOUS, "refuted", "60/100 (C)"),
        ("", "unchecked", "0/100"),
    ],
)
async def test_the_score_is_shown(editor, project, tests, status, words):
    project({"ages.py": CODE, "test_ages.py": tests})
    assert (await editor.run("score"))["status"] == status
    await editor.told(words)


async def test_survivors_are_diagnostics_until_a_test_changes(editor, project, environment):
    root = project({"ages.py": CODE, "test_ages.py": UNITTEST})
    environment(root / ".venv")
    editor.open("ages.py")
    editor.open("test_ages.py")
    assert (await editor.run("mutate", "ages.py"))["status"] == "refuted"
    survivors = await until(lambda: editor.diagnostics("ages.py"))
    assert {(found.code, found.range.start.line) for found in survivors} == {("survived", 1)}
    assert (root / "ages.py").read_text() == CODE
    editor.type("test_ages.py", UNITTEST.replace("30", "18"))
    await until(lambda: "stale" in editor.diagnostics("ages.py")[0].message)


async def test_a_failing_suite_is_not_mutated(editor, project, environment):
    environment(project({"ages.py": CODE, "test_ages.py": UNITTEST.replace("30", "10")}) / ".venv")
    answer = await editor.run("mutate", "ages.py")
    assert answer["status"] == "unchecked"
    told = await editor.told("test_ages.Test.test_adult failed")
    assert "\n" not in told
    assert "refute.testCommand" in told
    assert any("AssertionError" in logged.message for logged in editor.client.log_messages)
    project({"test_other.py": UNITTEST})
    editor.configure(testCommand="python -m unittest test_other")
    assert "survived" in (await editor.run("mutate", "ages.py"))["summary"]


async def test_unsaved_text_is_not_passed_over_in_silence(editor, project):
    project({"ages.py": CODE, "test_ages.py": SOUND})
    editor.open("test_ages.py", VACUOUS)
    assert "save test_ages.py first" in (await editor.run("mutate", "ages.py"))["summary"]
    assert "without the changes to test_ages.py" in (await editor.run("score"))["summary"]


async def test_checking_the_workspace_shows_smells_in_closed_files(editor, project):
    script = "it('works', () => { expect(true).toBe(true) })"
    project({"ages.py": CODE, "test_ages.py": HEAD + "    is_adult(3)\n", "a.test.js": script})
    answer = await editor.run("checkWorkspace")
    assert (answer["status"], "2 test smells" in answer["summary"]) == ("refuted", True)
    await until(lambda: codes(editor, "test_ages.py") == [("no-assert", Severity.Warning)])
    await until(lambda: codes(editor, "a.test.js") == [("vacuous", Severity.Warning)])
    project({"test_ages.py": SOUND})
    await editor.shows("test_ages.py")


async def test_a_client_with_a_view_gets_rows_and_hears_when_they_are_stale(start_editor, project):
    editor = await start_editor(
        project({"ages.py": CODE, "test_ages.py": VACUOUS}), resultsView=True
    )
    await editor.run("score")
    [results] = await until(lambda: editor.results)
    assert (results.summary, results.stale) == ("60/100 (C) for 1 test", False)
    [group] = results.groups
    assert group.title == "Tests that cannot fail (-40 points)"
    assert [(r.label, r.uri, r.line) for r in group.rows] == [
        ("test_adult", editor.uri("test_ages.py"), 3)
    ]
    project({"test_more.py": SOUND})
    await until(lambda: editor.results[-1].stale)
