"""Code actions on made-up names: what is offered, and the text that each gives."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="module")

TOOLS = """\
def send(to, body, *, retries=0, timeout=5): ...
def pair(a, /, b): ...
def fetch_all(): ...
class Cart:
    def total(self): ...
"""
HEAD = "from tools import send, pair\n"

# The text, the word under the cursor, the action's title, and the text after it.
REWRITES = [
    (
        "import json\njson.dumsp(1)  # keep\n",
        "dumsp",
        "Rewrite: `dumsp` to `dumps`",
        "import json\njson.dumps(1)  # keep\n",
    ),
    (
        "import json\njson.dumsp(1)\nf = json.dumsp\n",
        "dumsp",
        "Rewrite: `dumsp` to `dumps` in all 2 places",
        "import json\njson.dumps(1)\nf = json.dumps\n",
    ),
    (
        "from tools import fetch_al\nfetch_al()\n",
        "fetch_al",
        "Rewrite: `fetch_al` to `fetch_all`",
        "from tools import fetch_all\nfetch_all()\n",
    ),
    (
        "from tools import fetch_al\nfetch_all = fetch_al()\n",
        "fetch_al",
        "Rewrite: `fetch_al` to `fetch_all`",
        "from tools import fetch_all as fetch_al\nfetch_all = fetch_al()\n",
    ),
    (
        "from collections import Mapping\n",
        "Mapping",
        "Rewrite: import `Mapping` from `collections.abc`",
        "from collections.abc import Mapping\n",
    ),
    (
        "from collections import (\r\n    Mapping as M,\r\n    deque,  # fast\r\n)\r\n",
        "Mapping",
        "Rewrite: import `Mapping` from `collections.abc`",
        "from collections.abc import Mapping as M\r\n"
        "from collections import (\r\n    deque,  # fast\r\n)\r\n",
    ),
    (
        "import collections\n\nx = collections.Mapping\n",
        "Mapping",
        "Rewrite: `Mapping` to `collections.abc.Mapping`",
        "import collections\nfrom collections.abc import Mapping\n\nx = Mapping\n",
    ),
    (
        "from json.decodr import JSONDecoder\n",
        "decodr",
        "Rewrite: `decodr` to `decoder`",
        "from json.decoder import JSONDecoder\n",
    ),
    (
        "import json.decodr\njson.decodr.JSONDecoder()\n",
        "decodr",
        "Rewrite: `decodr` to `decoder`",
        "import json.decoder\njson.decoder.JSONDecoder()\n",
    ),
    (
        "from json.fast import load\n",
        "fast",
        "Rewrite: import `load` from `json`",
        "from json import load\n",
    ),
]
CALLS = [
    ("send(1, 2, retrys=3)", "retrys", "rename `retrys` to `retries`", "send(1, 2, retries=3)"),
    ("send(1, 2, fast=(1), timeout=2)", "fast", "drop `fast`", "send(1, 2, timeout=2)"),
    ("send(1, (2), fast=1)", "fast", "drop `fast`", "send(1, (2))"),
    (
        "send(\n    1,  # to\n    2,\n    fast=1,\n)",
        "fast",
        "drop `fast`",
        "send(\n    1,  # to\n    2,\n)",
    ),
    ("send(1, 2, 3)", "send(", "pass `retries` by name", "send(1, 2, retries=3)"),
    ("send(1, 2, 3)", "send(", "pass `timeout` by name", "send(1, 2, timeout=3)"),
    ("send(1, 2, 3, timeout=1)", "send(", "drop the surplus argument", "send(1, 2, timeout=1)"),
    ("pair(1, 2, ('(', 3), 4)", "pair(", "drop the 2 surplus arguments", "pair(1, 2)"),
    ("send(1)", "send(", "add the missing `body`", "send(1, body=...)"),
    ("pair()", "pair(", "add the missing `a`, `b`", "pair(..., b=...)"),
    ("send(\n    1,\n)", "send(", "add the missing `body`", "send(\n    1,\n    body=...,\n)"),
]
IGNORES = [
    ("send(1)", "send(", "Ignore ARITY on this line", "send(1)  # refute: ignore[ARITY]"),
    (
        "send(1)  # refute: ignore[ATTR]",
        "send(",
        "Ignore ARITY on this line",
        "send(1)  # refute: ignore[ATTR, ARITY]",
    ),
]


@pytest.fixture(autouse=True)
def tools(project):
    project({"tools.py": TOOLS})


@pytest.mark.parametrize(
    ("text", "word", "title", "expected"),
    REWRITES
    + [(HEAD + t, word, f"Fix the call: {title}", HEAD + e) for t, word, title, e in CALLS]
    + [(HEAD + t, word, title, HEAD + e) for t, word, title, e in IGNORES],
)
async def test_a_fix_makes_a_minimal_edit_that_ends_the_finding(
    editor, text, word, title, expected
):
    editor.open("app.py", text)
    actions = await editor.actions("app.py", word)
    assert title in list(actions)
    assert editor.result_of("app.py", actions[title]) == expected
    editor.type("app.py", expected)
    assert (await editor.checked("app.py")).findings == 0


async def test_a_fix_that_would_bring_a_new_finding_is_not_offered(editor):
    editor.open("app.py", "import tools\ntools.fetch_al(1)\n")
    assert list(await editor.actions("app.py", "fetch_al")) == [
        "Ignore ATTR on this line",
        "Copy the finding with its evidence",
    ]


@pytest.mark.parametrize(("false", "preferred"), [("fecth_all", True), ("fetch", None)])
async def test_only_the_mending_of_a_slip_is_preferred(editor, false, preferred):
    editor.open("app.py", f"import tools\ntools.{false}()\n")
    actions = await editor.actions("app.py", false)
    assert actions[f"Rewrite: `{false}` to `fetch_all`"].is_preferred is preferred


async def test_fix_all_makes_the_sure_fixes_and_only_when_asked_for(editor):
    text = "import tools\r\ntools.fetch()\r\n[].push(json.dumps(' '.trim()))"
    editor.open("app.py", text)
    [action] = (await editor.actions("app.py", "import", only=["source.fixAll"])).values()
    assert editor.result_of("app.py", action) == (
        "import tools\r\nimport json\r\ntools.fetch()\r\n[].append(json.dumps(' '.strip()))"
    )
    assert not await editor.actions("app.py", "import")


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("sorted([], ascending=len(''))", "ascending"),
        ("class Door:\n    def lock(self): ...\nDoor().unlock()", "unlock"),
        ("def order(descending=False): ...\norder(ascending=True)", "ascending"),
    ],
)
async def test_a_name_is_not_swapped_for_its_opposite(editor, line, word):
    editor.open("app.py", line)
    titles = list(await editor.actions("app.py", word))
    assert len(titles) >= 2
    assert not [title for title in titles if f"`{word}` to" in title]


async def test_a_bare_generator_is_not_dropped_with_the_calls_parentheses(editor):
    editor.open("app.py", "import tools\ntools.fetch_all(x for x in [])\n")
    assert next(iter(await editor.actions("app.py", "fetch_all"))) == "Ignore ARITY on this line"


async def test_a_rename_that_would_repeat_a_keyword_is_not_offered(editor):
    editor.open("app.py", HEAD + "send(1, 2, retries=1, retrys=3)")
    titles = list(await editor.actions("app.py", "retrys"))
    assert "Fix the call: drop `retrys`" in titles
    assert "Fix the call: rename `retrys` to `retries`" not in titles


@pytest.mark.parametrize("rest", ['("""\n""")', " \\\n    (1)"])
async def test_a_line_that_cannot_take_a_comment_gets_none(editor, rest):
    editor.open("app.py", f"import json\njson.dumsp{rest}\n")
    titles = list(await editor.actions("app.py", "dumsp"))
    assert titles[0] == "Rewrite: `dumsp` to `dumps`"
    assert "Ignore ATTR on this line" not in titles


async def test_a_finding_is_copied_with_its_evidence(editor):
    editor.open("pkg/app.py", "import re\nre.sub('a', 'b', 'c', greedy=True)\n")
    copy = (await editor.actions("pkg/app.py", "greedy"))["Copy the finding with its evidence"]
    await editor.click(copy.command)
    for words in ("pkg/app.py:2:23: KWARG", "greedy=True)", "pattern, repl", "Asked Python 3."):
        assert words in editor.copied[-1]


async def test_correct_code_has_no_actions(editor):
    editor.open("app.py", "import json\njson.dumps(1)\n")
    assert not await editor.actions("app.py", "dumps")


async def test_fixes_stand_beside_newer_syntax_and_an_undeclared_import(
    start_editor, project, environment, tool
):
    environment((root := project({})) / ".venv", tool("python3.14"))
    editor = await start_editor(root)
    editor.open("app.py", "import ghostlib\ntype Pair = tuple\ndef pair(a): ...\npair(1, b=2)\n")
    titles = await editor.actions("app.py", "b=2")
    assert {"Fix the call: drop `b`", "Ignore KWARG on this line"} <= set(titles)
