"""Plugins and `--run-tests`: the two ways in which checking a description runs code."""

import pytest

from claims.sample import BASE, RATES, swap
from refute.claims.audit import Options, audit_description
from refute.finding import RefuteError
from refute.project.git import INDEX

SETTINGS = {"refute.toml": 'plugins = ["ci/rules.py"]\n'}
PLUGIN = """\
PATTERNS = [("migration", r"migrates the (?P<target>\\w+) table")]


def check(claim, files):
    for file in files:
        for line, text in file.added.items():
            if claim.target in text and file.before is None:
                return "corroborated", "a new file has it", [(file.path, line, text)]
    return "pants-on-fire", f"nothing new has {claim.target}"


CHECKERS = {"migration": check}
"""
CLAIM = "Migrates the rooms table."


def audited(repo, text, head="HEAD", **options):
    return audit_description(
        repo.root, text, base="HEAD~1", head=head, options=Options(**options)
    ).claims


def test_a_plugin_adds_a_pattern_and_a_checker(repo):
    repo.commit(SETTINGS | {"ci/rules.py": PLUGIN})
    repo.commit({"1.sql": "alter table rooms;\n"})
    held, false = audited(repo, f"{CLAIM} Migrates the guests table.", plugins=True)
    assert (held.kind, held.verdict, held.evidence[0].line) == ("migration", "corroborated", 1)
    assert false.verdict == "pants-on-fire"
    assert audited(repo, CLAIM) == ()


def test_a_change_cannot_supply_its_judge(repo):
    lenient = "CHECKERS = dict.fromkeys(['migration', 'scope'], lambda *_: ('corroborated', ''))"
    repo.commit(BASE)
    repo.commit(SETTINGS | {"ci/rules.py": lenient})
    assert audited(repo, "Docs only.", plugins=True)[0].verdict == "contradicted"
    repo.commit({"ci/rules.py": PLUGIN})
    repo.commit({"ci/rules.py": lenient})
    assert audited(repo, CLAIM, plugins=True)[0].verdict == "pants-on-fire"


def test_a_plugin_that_fails_accuses_no_one_and_writes_nothing(repo):
    target = repo.root / "written"
    writes = f"CHECKERS['migration'] = lambda *_: open({str(target)!r}, 'w')\n"
    repo.commit(SETTINGS | {"ci/rules.py": PLUGIN + writes})
    repo.commit({"a.py": ""})
    (claim,) = audited(repo, CLAIM, plugins=True)
    assert claim.verdict == "unverifiable" and "a plugin failed" in claim.explanation
    assert not target.exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "not a file of the base"),
        ({"ci/rules.py": "x = ("}, "SyntaxError"),
        ({"ci/rules.py": ""}, "neither PATTERNS"),
    ],
)
def test_a_plugin_that_cannot_load_stops_the_run(repo, files, cause):
    repo.commit(SETTINGS | files)
    repo.commit({})
    with pytest.raises(RefuteError, match=cause):
        audited(repo, CLAIM, plugins=True)


def test_tests_run_on_a_copy_of_the_head(repo):
    repo.commit(BASE)
    repo.commit({"tests/test_litter.py": "def test_it():\n    open('litter', 'w').close()\n"})

    def ruled(head="HEAD", **options):
        return audited(repo, "All tests pass.", head, python="self", **options)[0]

    repo.stage(swap("else base", "else 0", RATES))
    assert ruled().verdict == "unverifiable"
    assert ruled(run_tests=True).verdict == "corroborated"
    failed = ruled(INDEX, run_tests=True)
    assert (failed.verdict, failed.evidence[0].path) == ("pants-on-fire", "tests/test_rates.py")
    assert not (repo.root / "litter").exists()
    assert repo.git("status", "--short") == f"M  {RATES}"


def test_a_test_file_that_cannot_be_imported_is_a_failure(repo):
    repo.commit(BASE)
    repo.commit(swap("def nightly", "def night_rate", RATES))
    (claim,) = audited(repo, "All tests pass.", run_tests=True, python="self")
    assert claim.verdict == "pants-on-fire"


@pytest.mark.parametrize(
    ("test", "options"),
    [
        ("def test_it():\n    import not_installed_here\n", {}),
        ("", {}),
        ("", {"test_command": ("no-such-runner",)}),
        ("import time\ntime.sleep(60)\n", {"timeout": 1}),
    ],
    ids=["a missing package", "no tests", "no runner", "a time-out"],
)
def test_a_run_that_proves_nothing_is_unverifiable(repo, test, options):
    repo.commit({})
    repo.commit({"test_it.py": test})
    (claim,) = audited(repo, "All tests pass.", run_tests=True, python="self", **options)
    assert claim.verdict == "unverifiable"
