"""`--pr` and `--comment`, against a stand-in for `gh` that keeps its state in a file."""

import json
import os
import shlex
import sys

import pytest

from claims.sample import BASE
from refute.claims.pull_request import MARKER

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in is a script")
GH = """\
import json, sys
path = sys.argv[0] + ".json"
state, words = json.load(open(path)), sys.argv[1:]
if words[:2] == ["pr", "view"]:
    print(json.dumps(state["pr"]))
elif words[1] == "user":
    print(json.dumps({"login": state["me"]})) if state["me"] else sys.exit("HTTP 403")
elif "--method" not in words:
    assert words[-1].endswith("/issues/7/comments")
    print("".join(json.dumps([comment]) for comment in state["comments"]) or "[]")
elif state["read_only"]:
    sys.exit("HTTP 403")
elif words[2] == "POST":
    user = {"login": state["me"], "type": "User" if state["me"] else "Bot"}
    state["comments"].append({"id": len(state["comments"]), "user": user, **json.load(sys.stdin)})
else:
    state["comments"][int(words[3].rpartition("/")[2])].update(json.load(sys.stdin))
json.dump(state, open(path, "w"))
"""


@pytest.fixture
def hub(repo, refute, tmp_path):
    repo.commit(BASE)
    repo.git("switch", "-qc", "stable")
    repo.commit({"CHANGELOG.md": "1.3\n"})
    repo.git("switch", "-qc", "work")
    head = repo.commit({"README.md": "New.\n"})
    repo.git("switch", "-q", "main")
    (tmp_path / "gh").write_text(f"#!{sys.executable}\n{GH}")
    (tmp_path / "gh").chmod(0o755)
    body = "Updated the changelog."
    pr = {"number": 7, "title": "Update the README", "body": body, "baseRefName": "stable"}
    state = {"pr": pr | {"headRefOid": head}, "comments": [], "me": "ann", "read_only": False}

    def run(*args):
        (tmp_path / "gh.json").write_text(json.dumps(state))
        env = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "GITHUB_REF": ""}
        done = refute(*args, cwd=repo.root, env=env)
        state.update(json.loads((tmp_path / "gh.json").read_text()))
        return done

    run.state = state
    return run


def test_a_pull_request_brings_its_own_base_and_head(hub):
    claims = json.loads(hub("claims", "--pr=7", "--format=json").stdout)["claims"]
    assert [claim["verdict"] for claim in claims] == ["corroborated", "pants-on-fire"]
    hub.state["pr"]["headRefOid"] = "1" * 40
    assert "gh pr checkout 7" in hub("claims", "--pr=7").stderr


@pytest.mark.parametrize("me", ["ann", ""], ids=["as a user", "as a workflow"])
def test_the_one_comment_is_updated_in_place(hub, me):
    planted = {"id": 0, "user": {"login": "eve", "type": "User"}, "body": f"{MARKER} mine"}
    hub.state.update(me=me, comments=[planted])
    assert hub("gate", "--pr=7", "--comment").returncode == 2
    assert "pants-on-fire" in hub.state["comments"][1]["body"]
    hub.state["pr"]["body"] = None
    assert hub("gate", "--pr=7", "--comment").returncode == 0
    theirs, ours = hub.state["comments"]
    assert theirs == planted and "pants-on-fire" not in ours["body"]


def test_a_token_that_cannot_comment_leaves_the_verdict(hub):
    hub.state["read_only"] = True
    done = hub("gate", "--desc=-", "--head=work", "--comment")
    assert done.returncode == 0 and "no comment was posted: `gh` failed: HTTP 403" in done.stderr


def test_another_command_runs_without_a_shell(hub):
    command = (
        f"{shlex.quote(sys.executable)} -c 'import sys; print(*sys.argv[1:])' Fixes #{{pr}} $HOME;"
    )
    done = hub("claims", "--pr=7", "--pr-cmd", command, "--format=json")
    assert json.loads(done.stdout)["claims"][0]["detail"] == "#7"
    missing = hub("gate", "--pr=7", "--pr-cmd", "no-such-forge {pr}")
    assert missing.returncode == 3 and "cannot run `no-such-forge`" in missing.stderr
