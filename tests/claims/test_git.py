import os
import shutil

import pytest

from refute.project.git import INDEX, WORKTREE, GitError, Repository

ODD_NAMES = ["a b.py", 'q"uote.py', "new\nline.py", "ünï.py", "-dash.py", ":colon.py", "b/x b/y"]


def test_changes_carry_status_and_numbered_lines(repo):
    long = "".join(f"line {n}\n" for n in range(20))
    old = repo.commit({"edit": "a\nb\nc\nd\n", "gone": "x\n", "old": long, "image": b"\0\1"})
    new = repo.commit(
        {"edit": "++ a\nb\nd\n", "gone": None, "old": None, "moved": long, "image": b"\0\2"}
    )
    edit, gone, image, moved = Repository(repo.root).changes(old, new)
    assert (edit.added, edit.removed, edit.gaps) == ({1: "++ a"}, {1: "a", 3: "c"}, (2,))
    assert edit.touches(2, 3) and not edit.touches(3, 9)
    assert (gone.status, image.binary) == ("deleted", True)
    assert (moved.status, moved.old_path, moved.path) == ("renamed", "old", "moved")


def test_odd_file_names_keep_their_own_lines(repo):
    head = repo.commit({name: f"diff --git {n}\n" for n, name in enumerate(ODD_NAMES)})
    git = Repository(repo.root)
    added = {change.path: change.added for change in git.changes(git.parent(head), head)}
    assert added == {name: {1: f"diff --git {n}"} for n, name in enumerate(ODD_NAMES)}
    assert set(git.containing(head, ["--git"])) == set(git.files(head)) == set(ODD_NAMES)
    assert git.read(head, "new\nline.py") == b"diff --git 2\n"


def test_a_change_of_type_or_mode_does_not_shift_later_files(repo):
    old = repo.commit({"a": "1\n", "m": "1\n", "z": "1\n"})
    repo.write({"a": None})
    (repo.root / "a").symlink_to("z")
    (repo.root / "m").chmod(0o755)
    new = repo.commit({"z": "2\n"})
    assert [c.added for c in Repository(repo.root).changes(old, new)] == [{1: "z"}, {}, {1: "2"}]


def test_the_index_and_the_working_tree_are_different_sides(repo):
    head = repo.commit({"a": "one\n", "sub/touched": "same\n"})
    repo.stage({"a": "two\n"})
    repo.write({"a": "three\n", "sub/touched": "same\n", "z": "new\n"})
    repo.git("config", "diff.context", "5")
    repo.git("config", "color.ui", "always")
    git = Repository(repo.root / "sub")
    assert [c.added for c in git.changes(head, INDEX)] == [{1: "two"}]
    assert [(c.status, c.added) for c in git.changes(head, WORKTREE)] == [
        ("modified", {1: "three"}),
        ("untracked", {}),
    ]
    assert git.containing(INDEX, ["two"]) == ["a"]
    assert git.read(INDEX, "a") == b"two\n" and git.read(INDEX, "z") is None
    assert list(git.blobs(git.files(INDEX).values()).values()) == [b"two\n", b"same\n"]


def test_commits_come_oldest_first(repo):
    first = repo.commit({}, "One")
    second = repo.commit({}, "Two\n\nBody")
    one, two = Repository(repo.root).commits(None, "HEAD")
    assert (one.sha, one.parents, two.sha, two.parents) == (first, (), second, (first,))
    assert two.message.strip() == "Two\n\nBody"


def test_errors_name_their_cause(repo, tmp_path):
    with pytest.raises(GitError, match="not a git repository"):
        Repository(tmp_path)
    with pytest.raises(GitError, match="has none yet"):
        Repository(repo.root).resolve("HEAD")
    repo.commit({})
    repo.commit({})
    with pytest.raises(GitError, match="`--all` names no commit"):
        Repository(repo.root).resolve("--all")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    with pytest.raises(GitError, match="shallow clone"):
        Repository(tmp_path / "shallow").parent("HEAD")


def test_settings_and_attributes_hide_no_line_and_the_index_is_left_alone(repo, monkeypatch):
    head = repo.commit({".gitattributes": "*.py -diff\n", "a.py": "same\n", "z.py": "1\n2\n3\n"})
    repo.git("config", "diff.autoRefreshIndex", "false")
    repo.write({"z.py": "1\n2\n4\n"})
    os.utime(repo.root / "a.py", (1, 1))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u3")
    index = (repo.root / ".git/index").read_bytes()
    [change] = Repository(repo.root).changes(head, WORKTREE)
    assert (change.path, change.added) == ("z.py", {3: "4"})
    assert (repo.root / ".git/index").read_bytes() == index


def test_what_git_exports_to_a_hook_does_not_move_the_root(repo, monkeypatch):
    head = repo.commit({"src/a": "1\n"})
    shutil.copy(repo.root / ".git/index", repo.root / ".git/next-index")
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    repo.stage({"src/a": "2\n"})
    git = Repository(repo.root / "src")
    assert (git.root, [c.added for c in git.changes(head, INDEX)]) == (repo.root, [{1: "2"}])
