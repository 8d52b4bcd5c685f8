"""Markdown and `pyproject.toml` in the editor, and the fixes for names inside strings."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="module")

FILES = {"shop/__init__.py": "", "shop/cli.py": "def run(): ...\n", "shop/tax.py": ""}
FENCE = "# Shop\n\n```python\n{}\n```\n"
LISTED = "- Run:\n\n  ```python\n  import shop.cli\n  shop.cli.{}()\n  ```\n"
SCRIPTS = '[project]\nname = "shop"\n[project.scripts]\nshop = "{}"\n'
TEST = "def test_total({0}):\n    assert {0}.exists()\n"
PATCH = 'from unittest.mock import patch\npatch("{}")\n'


async def test_a_readme_follows_the_code_that_it_describes(editor, project):
    project(FILES)
    editor.open("README.md", FENCE.format("from shop.cli import run"), "markdown")
    assert (await editor.checked("README.md")).findings == 0
    editor.open("shop/cli.py", "def start(): ...\n")
    await editor.shows("README.md", ("IMPORT", "run"))


@pytest.mark.parametrize(
    ("name", "template", "false", "word", "real"),
    [
        (
            "README.md",
            FENCE,
            "from shop.cli import runn\nrunn()",
            "runn",
            "from shop.cli import run\nrun()",
        ),
        ("README.md", LISTED, "runn", "runn", "run"),
        ("pyproject.toml", SCRIPTS, "shop.cli:runn", "runn", "shop.cli:run"),
        ("pyproject.toml", SCRIPTS, "shop.tax:run", "run", "shop.cli:run"),
        ("test_shop.py", TEST, "tmp_pth", "tmp_pth", "tmp_path"),
        ("app.py", PATCH, "shop.clii.run", "clii", "shop.cli.run"),
    ],
)
async def test_the_first_fix_gives_the_real_name(
    editor, project, name, template, false, word, real
):
    project(FILES)
    editor.open(name, template.format(false), name.rpartition(".")[2].replace("py", "python"))
    first, *_ = (await editor.actions(name, word)).values()
    assert editor.result_of(name, first) == template.format(real)
