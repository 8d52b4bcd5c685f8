import re
import subprocess
import sys

import pytest

from refute import manual
from refute.finding import Kind
from refute.suite.lint import lint_suite
from refute.suite.smells import SmellKind

RAISES = {
    "MODPATH": "ModuleNotFoundError",
    "IMPORT": "ImportError",
    "ATTR": "AttributeError",
    "KWARG": "TypeError",
    "ARITY": "TypeError",
}


def example(kind):
    return re.search(r"```python\n(.*?)```", manual.page(kind), re.DOTALL)[1]


def test_each_pages_example_gives_its_kind(project, check_json):
    _, files = check_json(project({f"{kind}.py": example(kind) for kind in RAISES}))
    assert {name: [f["kind"] for f in files[name]["findings"]] for name in files} == {
        f"{kind}.py": [kind] for kind in RAISES
    }


@pytest.mark.parametrize("kind", RAISES)
def test_each_pages_example_raises_what_the_page_says(kind):
    ran = subprocess.run([sys.executable, "-Ic", example(kind)], capture_output=True, text=True)
    assert ran.stderr.splitlines()[-1].startswith(RAISES[kind])
    assert f"`{RAISES[kind]}`" in manual.summary(kind)


@pytest.mark.parametrize("kind", SmellKind)
def test_each_smell_has_a_page_whose_example_has_it(project, kind):
    if "## Example" in manual.page(kind):
        test = f"import math, time\nfrom cart import total\n{example(kind)}"
        root = project({"test_cart.py": test, "cart.py": "total = sum"})
        assert [smell.kind for smell in lint_suite(root).smells] == [kind]
    assert manual.title(kind)
    assert kind not in manual.kinds()


def test_every_kind_is_listed_with_its_title(refute):
    listed = re.findall(r"^([A-Z_]+)  +\w", refute("explain").stdout, re.MULTILINE)
    assert {*Kind, "NO_CONTRACT"} <= set(listed)


def test_a_page_is_printed_whatever_the_case(refute):
    assert refute("explain", "attr").stdout == manual.page("ATTR")


def test_a_terminal_gets_the_page_typeset(refute):
    shown = refute("explain", "ATTR", env={"FORCE_COLOR": "1"}).stdout
    assert "When it stays quiet" in shown
    assert "##" not in shown


def test_an_unknown_kind_lists_the_real_ones(refute):
    done = refute("explain", "../ATTR")
    assert (done.returncode, done.stdout) == (2, "")
    assert "ARITY, ATTR" in done.stderr
