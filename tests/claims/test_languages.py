import pytest

from refute.finding import Span
from refute.syntax.languages import descendants, field_text, parse
from refute.syntax.text import Unreadable


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.js", "function run() { return <b/> }"),
        ("a.ts", "function run(): number { return <number>1 }"),
        ("a.tsx", "function run(): Node { return <b/> }"),
        ("a.go", "package a\nfunc run() {}"),
        ("a.rs", "fn run() {}"),
    ],
)
def test_each_language_parses(path, code):
    root = parse(path, code).root
    [function] = descendants(root, "function_declaration", "function_item")
    assert field_text(function, "name") == "run" and not root.has_error


def test_spans_count_characters():
    tree = parse("a.js", "\ufeff\r\n'é😀'; run()")
    [name] = descendants(tree.root, "identifier")
    assert tree.span(name) == Span(2, 7, 2, 10)


def test_another_language_is_refused():
    with pytest.raises(Unreadable):
        parse("a.rb", "")
