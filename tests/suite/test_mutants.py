import ast
import colorsys
from pathlib import Path

import pytest

from refute.suite.mutation.mutants import mutants_of
from refute.suite.mutation.targets import sample


def mutated(text):
    return [mutant.text for mutant in mutants_of("a.py", text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a+-b", ["a--b"]),
        ("a //= b", ["a /= b"]),
        ("(a  # x + y\r\n ) * (b)", ["(a  # x + y\r\n ) / (b)"]),
        ("'é' < a is not b", ["'é' <= a is not b", "'é' < a is b"]),
        ("a and b and c", ["a or b and c", "a and b or c"]),
        ("not a in b", ["a in b", "not a not in b"]),
        ("f(True, 0x10, 0.5)", ["f(False, 0x10, 0.5)", "f(True, 17, 0.5)", "f(True, 0x10, 1.5)"]),
        ("def f():\n return (\n  a)\nb", ["def f():\n return None\nb"]),
        ("def f(): return None", []),
        ("def f(a: int | None) -> A | B: ...", []),
        ("if TYPE_CHECKING:\n a = 1\nelse:\n a = 2", ["if TYPE_CHECKING:\n a = 1\nelse:\n a = 3"]),
        ("if __name__ == '__main__':\n f(1)", []),
        ("def f():  # pragma: no cover\n return 1", []),
        ("a = 1  # pragma: no mutate\nb = 1  # refute: ignore[survived]", []),
    ],
)
def test_one_change_at_a_time(text, expected):
    assert mutated(text) == expected


def test_every_mutant_of_real_code_parses_and_differs():
    text = Path(colorsys.__file__).read_text()
    trees = [ast.dump(ast.parse(changed)) for changed in [text, *mutated(text)]]
    assert len(set(trees)) == len(trees) > 100


def test_shards_divide_the_sample():
    mutants = mutants_of("a.py", "".join(f"a = {number}\n" for number in range(50)))
    whole = sample(mutants, 20, (1, 1))
    parts = [mutant for index in (1, 2, 3) for mutant in sample(mutants, 20, (index, 3))]
    assert len(whole) == 20
    assert whole != mutants[:20]
    assert sorted(parts, key=mutants.index) == whole
