"""`refute claims`, `gate` and `commitmsg`, run as their users run them."""

import json
import os
import sys

import pytest
from markdown_it import MarkdownIt

from claims.sample import BASE, RATES, TESTS, swap
from refute.claims import samples
from refute.claims.audit import audit_description, audit_message
from refute.claims.claim import Kind
from refute.claims.prose.extract import extract
from refute.project.git import INDEX, WORKTREE

EDIT = swap("return 50", "return 50 * len(room)", RATES)
TRUE, OPEN, FALSE, LIE = "Updated `old_rate`.", "It is faster.", "Docs only.", "Added tests."


@pytest.fixture
def branch(repo):
    repo.commit(BASE)
    repo.git("switch", "-qc", "work")
    repo.commit(EDIT, TRUE)
    return repo


def verdicts(done):
    assert done.returncode == 0, done.stderr
    return [claim["verdict"] for claim in json.loads(done.stdout)["claims"]]


def test_json_has_the_promised_shape(branch, refute):
    done = refute(
        "claims",
        "--desc",
        "-",
        "--format",
        "json",
        cwd=branch.root / "inn",
        input=f"Title\n\n- {TRUE}\n- {LIE}\n",
    )
    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert result["meta"] == {
        "base_ref": "main",
        "head_ref": "HEAD",
        "base_sha": branch.git("rev-parse", "main"),
        "head_sha": branch.git("rev-parse", "HEAD"),
        "files_changed": 1,
        "insertions": 1,
        "deletions": 1,
    }
    assert result["summary"] == {
        "corroborated": 1,
        "unverifiable": 0,
        "contradicted": 0,
        "pants-on-fire": 1,
    }
    assert result["claims"][0] == {
        "kind": "symbol-changed",
        "text": "Updated `old_rate`",
        "line": 3,
        "column": 3,
        "end_line": 3,
        "end_column": 21,
        "target": "old_rate",
        "detail": "",
        "verdict": "corroborated",
        "explanation": "`old_rate` has changed",
        "evidence": [{"path": RATES, "line": 10, "text": "def old_rate(room):", "side": "head"}],
    }


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (OPEN, [], 0),
        (FALSE, [], 1),
        (LIE, [], 2),
        (OPEN, ["--fail-on", "unverifiable"], 1),
        (FALSE, ["--fail-on", "pants-on-fire"], 0),
        (LIE, ["--fail-on", "never"], 0),
        (TRUE, ["--fail-on", "typo"], 3),
        (TRUE, ["--base", "nowhere"], 3),
        (TRUE, ["--base", "HEAD"], 3),
    ],
)
def test_gate_statuses(branch, refute, text, flags, status):
    assert refute("gate", "--desc=-", *flags, cwd=branch.root, input=text).returncode == status


def test_the_diff_starts_at_the_merge_base_and_ignores_the_working_tree(branch):
    branch.git("switch", "-q", "main")
    branch.commit({"tests/test_other.py": "def test_a():\n    assert len('a') == 1\n"})
    branch.git("switch", "-q", "work")
    branch.write({"tests/test_new.py": BASE[TESTS]})
    objects = branch.git("count-objects")

    def verdict(**where):
        return audit_description(branch.root, LIE, **where).claims[0].verdict

    assert (verdict(), verdict(head=INDEX)) == ("pants-on-fire", "pants-on-fire")
    assert verdict(head=WORKTREE) == "corroborated"
    assert branch.git("status", "--short") == "?? tests/test_new.py"
    assert branch.git("count-objects") == objects


def test_each_commit_answers_for_its_own_message(branch, refute):
    second = branch.commit({"README.md": "New.\n"}, TRUE + " Updated the README.")
    done = refute("claims", "--commits", "--format=json", cwd=branch.root)
    claims = json.loads(done.stdout)["claims"]
    assert [claim["verdict"] for claim in claims] == [
        "corroborated",
        "unverifiable",
        "corroborated",
    ]
    assert claims[-1]["commit"] == second


def test_commits_that_undo_each_other_are_still_checked(branch, refute):
    branch.git("revert", "--no-edit", "HEAD")
    done = refute("gate", "--commits", cwd=branch.root)
    assert (done.returncode, "is empty" in done.stdout) == (0, False)


def test_a_first_commit_is_compared_with_nothing(repo, refute):
    repo.commit(BASE, "Add `quote` function")
    assert verdicts(refute("claims", "--commits", "--format=json", cwd=repo.root)) == [
        "corroborated"
    ]


def test_git_trouble_names_its_cause(branch, refute, tmp_path):
    shallow = tmp_path / "shallow"
    branch.git("clone", "-q", "--depth=1", "--no-single-branch", branch.root.as_uri(), shallow)
    for flags, cause in [
        (["--repo", shallow], "fetch --unshallow"),
        (["--repo", branch.root, "--head", "gone"], "`gone` names no commit"),
        (["--repo", tmp_path], "not a git repository"),
    ]:
        done = refute("claims", "--desc=-", *flags, input=TRUE)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr


def test_an_empty_description_is_not_shown_as_a_pass(branch, refute):
    done = refute("claims", "--desc=-", cwd=branch.root, input="\n")
    assert "the description is empty" in done.stdout
    assert "nothing was checked" in done.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_description_reads_the_same_however_it_was_saved(branch, refute, tmp_path, encoding):
    (tmp_path / "pr.md").write_bytes(f"- {LIE}\r\n- Café: {TRUE}\r\n".encode(encoding))
    done = refute("claims", "--desc", tmp_path / "pr.md", "--format=json", cwd=branch.root)
    assert verdicts(done) == ["pants-on-fire", "corroborated"]


def test_binary_files_and_odd_names(branch, refute):
    odd = [
        "a b/ünï [1].py",
        "-dash.py",
        *(['q"\n.py', os.fsdecode(b"\xff.py")] * (sys.platform == "linux")),
    ]
    branch.commit({"logo.png": b"\x89PNG\0\1"} | dict.fromkeys(odd, "def tip():\n    return 1\n"))
    text = "Added `logo.png`. Added `a b/ünï [1].py`. Added `tip()`. No breaking changes."
    done = refute(
        "claims", "--desc=-", "--base=HEAD~1", "--format=json", cwd=branch.root, input=text
    )
    assert verdicts(done) == ["corroborated"] * 4
    assert (
        refute("claims", "--desc=-", "--base=HEAD~1", cwd=branch.root, input=text).returncode == 0
    )


def test_quoted_text_stays_text(branch, refute):
    branch.commit({"inn/x.py": "def tip():  # </details><img src=x> `` \x1b[31m\n    pass\n"})
    text = "Added `tip()` <script>x</script> @all ![a](b) #1\n\nAdded tests for `<b>|*x*`"
    page = refute("claims", "--desc=-", "--format=markdown", cwd=branch.root, input=text).stdout
    inlines = [t for token in MarkdownIt().parse(page) for t in token.children or ()]
    assert {t.type for t in inlines} == {"text", "code_inline", "strong_open", "strong_close"}
    assert "@all" not in "".join(t.content for t in inlines if t.type == "text")
    assert "\x1b" not in refute("claims", "--desc=-", cwd=branch.root, input=text).stdout


def test_settings_come_from_the_base(repo, refute):
    repo.commit(BASE | {"refute.toml": 'fail_on = "unverifiable"\nformat = "json"\n'})
    repo.git("switch", "-qc", "work")
    repo.commit(EDIT | {"refute.toml": 'fail_on = "never"\nbase = "work"\nexclude = ["*"]\n'})
    done = refute("gate", "--desc=-", cwd=repo.root, input=FALSE)
    assert done.returncode == 1
    assert "those of the base were used" in json.loads(done.stdout)["notes"][0]


def test_excluded_files_do_not_count_against_a_claim(repo):
    repo.commit(BASE | {"refute.toml": 'exclude = ["inn/booking.py"]\n'})
    repo.commit(swap("is_long", "is_lengthy", RATES))
    audit = audit_description(repo.root, "Renamed `is_long` to `is_lengthy`", base="HEAD~1")
    assert not audit.accusations


@pytest.fixture
def hooked(repo):
    repo.commit(BASE, "Begin")
    hook = repo.root / ".git/hooks/commit-msg"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m refute commitmsg "$1"\n')
    hook.chmod(0o755)
    return repo


def test_the_hook_blocks_only_pants_on_fire(hooked):
    hooked.stage(EDIT)
    hooked.write({"tests/test_unstaged.py": "def test_a():\n    assert len('a')\n"})
    blocked = hooked.git("commit", "-m", LIE, check=False)
    assert blocked.returncode and "pants-on-fire" in blocked.stderr
    warned = hooked.git("commit", "-m", FALSE, check=False)
    assert warned.returncode == 0 and "contradicted" in warned.stderr


def test_the_hook_sees_commit_all_and_amend(hooked):
    hooked.write({"README.md": "New.\n"})
    assert hooked.git("commit", "-qam", "Update the README", check=False).stderr == ""
    hooked.stage(EDIT)
    amended = hooked.git(
        "commit", "-q", "--amend", "-m", f"Updated the README. {TRUE}", check=False
    )
    assert (amended.returncode, amended.stderr) == (0, "")
    hooked.stage({"notes.py": "X = 1\n"})
    assert hooked.git("commit", "-m", "Updated the README.", check=False).returncode


def test_a_message_in_an_editor(branch, tmp_path):
    branch.git("worktree", "add", "-q", tmp_path / "linked", "main")
    (tmp_path / "linked/README.md").write_text("New.\n")
    branch.git("-C", tmp_path / "linked", "add", "-A")
    text = (
        f"# Removed `quote`\nUpdate the README\n\n{LIE}\n"
        "# ------------------------ >8 ------------------------\nDeleted inn/desk.py\n"
    )
    audit = audit_message(branch.root / ".git/worktrees/linked/COMMIT_EDITMSG", text)
    assert [(c.span.line, c.verdict) for c in audit.claims] == [
        (2, "corroborated"),
        (4, "pants-on-fire"),
    ]
    amending = f"{TRUE}\n\n# Date:      Mon Jan 1\n"
    assert (
        audit_message(branch.root / ".git/COMMIT_EDITMSG", amending).claims[0].verdict
        == "corroborated"
    )


def test_a_message_before_the_first_commit(repo):
    repo.stage(BASE)
    assert audit_message(repo.root, "Add `quote` function").claims[0].verdict == "corroborated"


def test_every_listed_pattern_is_read_as_its_kind(refute):
    assert set(samples.PATTERNS) == set(Kind)
    for kind, (example, _) in samples.PATTERNS.items():
        assert kind in [claim.kind for claim in extract(example)], example
    assert "call-sites" in refute("claims", "patterns").stdout


def test_the_template_claims_nothing_until_it_is_filled_in(refute):
    template = refute("claims", "template").stdout
    assert all(claim.is_implied for claim in extract(template))
    bullets = [line for line in template.splitlines() if line.startswith("- [")]
    stated = [claim for claim in extract("\n".join(bullets)) if not claim.is_implied]
    assert [f"[{claim.kind}]" for claim in stated] == [b.split()[1] for b in bullets]


def test_the_demo_shows_every_verdict(refute, tmp_path):
    assert len(set(verdicts(refute("claims", "demo", "--format=json", cwd=tmp_path)))) == 4


def test_calibration(branch, refute):
    folder = branch.root.parent
    rows = [
        {
            "name": "a",
            "repo": "repo",
            "description": LIE,
            "labels": {"tests-exist": "corroborated"},
        },
        {"name": "b", "repo": "repo", "base": "main", "head": "work", "description": FALSE},
    ]
    cases, sheet = folder / "cases.jsonl", folder / "sheet.jsonl"
    cases.write_text("\n\n".join(map(json.dumps, rows)))
    result = json.loads(
        refute("claims", "calibrate", "--cases", cases, "--json", "--emit-worksheet", sheet).stdout
    )
    assert (result["labels"], result["agreed"], result["false_accusations"]) == (1, 0, 1)
    sheet.write_text(sheet.read_text().replace('"scope": ""', '"scope": "contradicted"'))
    # Written again from fewer cases, it keeps every label, and names no absolute path.
    (folder / "fewer.jsonl").write_text(json.dumps(rows[1]))
    refute("claims", "calibrate", "--cases", folder / "fewer.jsonl", "--emit-worksheet", sheet)
    assert [json.loads(line)["repo"] for line in sheet.read_text().splitlines()] == ["repo"] * 2
    assert "1 of 2 labels agree" in refute("claims", "calibrate", "--cases", sheet).stdout
    assert refute("claims", "report", "--cases", cases, "--out", folder / "r.md").returncode == 0
    assert "## b: 1 claim: 1 contradicted" in (folder / "r.md").read_text()
    refute("claims", "report", "--cases", cases, "--out", folder / "r.html")
    assert "<code>Docs only</code>" in (folder / "r.html").read_text()
    assert "holds the cases" in refute("claims", "report", "--cases", cases, "--out", cases).stderr
    cases.write_text(json.dumps(rows[0] | {"head": "gone"}))
    failed = refute("claims", "calibrate", "--cases", cases)
    assert failed.returncode == 2 and "not checked: `gone`" in failed.stdout
    cases.write_text('\n{"repo": 1}')
    assert "cases.jsonl:2: `repo` must be" in refute("claims", "calibrate", "--cases", cases).stderr
