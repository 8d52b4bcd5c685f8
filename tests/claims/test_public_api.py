"""Which lost names make "no breaking changes" false."""

import pytest

from refute.claims.audit import audit_description

PYTHON, GO, SCRIPT = "def pay():\n    pass\n", "func Pay() {}\n", "export function pay() {}\n"
COMMAND = {"pyproject.toml": '[project.scripts]\nshop = "shop.cli:main"\n'}
PACKAGE = {"shop/__init__.py": ""}
MODULE = {"go.mod": "module shop\n"}


@pytest.mark.parametrize(
    ("path", "others", "breaks"),
    [
        ("shop/till.py", PACKAGE, True),
        ("shop/till.py", PACKAGE | COMMAND, False),
        ("shop/till.py", PACKAGE | {"Dockerfile": ""}, False),
        ("shop/till.py", PACKAGE | {"shop/__main__.py": ""}, False),
        ("shop/till.py", COMMAND | {"shop/__init__.py": "from .till import pay\n"}, True),
        ("shop/till.py", {"shop/__init__.py": "__all__ = []\n"}, False),
        ("shop/back/till.py", PACKAGE | {"shop/back/__init__.py": ""}, False),
        ("shop/back/till.py", PACKAGE | {"shop/back/__init__.py": "from .till import pay\n"}, True),
        ("till/till.go", MODULE, True),
        ("till/till.go", MODULE | {"main.go": "package main\n"}, False),
        ("src/till.ts", {"package.json": '{"main": "dist/till.js"}'}, True),
        ("src/till.ts", {"package.json": '{"main": "dist/shop.js"}'}, False),
        ("src/till.ts", {"package.json": '{"scripts": {"start": "node ."}}'}, False),
        ("src/till.ts", {"package.json": "{}", "src/index.ts": 'export * from "./till";'}, True),
    ],
)
def test_only_what_is_offered_can_break(repo, path, others, breaks):
    top, code = {"py": ("", PYTHON), "go": ("package till\n", GO), "ts": ("", SCRIPT)}[path[-2:]]
    repo.commit(others | {path: top + code})
    repo.commit({path: top})
    (claim,) = audit_description(repo.root, "No breaking changes.", base="HEAD~1").claims
    assert claim.verdict == ("contradicted" if breaks else "unverifiable")
