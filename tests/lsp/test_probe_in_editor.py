"""Probing, from a lens or the palette."""

from textwrap import dedent

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="module")

STATS = dedent('''\
    def median(values: list[int]) -> int:
        """The middle value."""
        return sorted(values)[len(values) // 2]


    def double(number: int) -> int:
        return 2 * number


    def unwritten(thing):
        pass
''')


async def test_a_lens_probes_its_function_and_the_repro_becomes_an_example(editor):
    editor.open("stats.py", STATS)
    lenses = await editor.lenses("stats.py")
    assert [lens.title for lens in lenses] == ["Probe", "Probe"]
    assert editor.squiggles("stats.py") == []

    assert (await editor.click(lenses[0]))["status"] == "refuted"
    titles = [lens.title for lens in await editor.lenses("stats.py")]
    assert ("failing input" in titles[0], titles[1]) == (True, "Probe")
    [crash] = editor.diagnostics("stats.py")
    assert (crash.code, crash.range.start.line) == ("CRASH", 2)
    assert "median([])" in crash.message
    assert "IndexError" in await editor.hover("stats.py", "sorted")

    add = (await editor.actions("stats.py", "sorted"))["Add the failing call as an example"]
    assert not add.is_preferred
    added = editor.result_of("stats.py", add)
    example = 'value.\n\n    >>> median([])\n    <expected result>\n    """'
    assert added == STATS.replace('value."""', example)
    editor.type("stats.py", added)
    assert (
        "result is not filled in yet" in (await editor.run("runContracts", "stats.py"))["summary"]
    )
    editor.type("stats.py", STATS.replace("2]\n", "2] if values else 0\n"))
    await editor.shows("stats.py")


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        (6, "held", "`double`: nothing failed"),
        (10, "unchecked", "no body"),
        (None, "refuted", "3 functions in stats.py: 1 failed, 1 held on the inputs tried, 1 not"),
    ],
)
async def test_a_line_picks_its_function_else_the_file(editor, line, status, words):
    editor.open("stats.py", STATS)
    answer = await editor.run("probe", "stats.py", line=line)
    assert answer["status"] == status
    assert words in answer["summary"]
