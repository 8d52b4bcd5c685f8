import subprocess

import pytest

from refute.project.files import is_excluded, walk
from refute.project.projects import project_root


def found(folder, **options):
    return [path.relative_to(folder).as_posix() for path in walk(folder, **options)]


def test_environments_caches_and_litter_are_left_out(project):
    skipped = ["._a.py", ".#a.py", "notes.txt", "__pycache__/c.py", "node_modules/x/n.py"]
    skipped += ["any name/pyvenv.cfg", "any name/lib/m.py", "conda/conda-meta/h", "conda/m.py"]
    kept = ["a.py", "gui.pyw", "café au lait/b.py", "venv/not_an_environment.py"]
    assert found(project(dict.fromkeys(skipped + kept, ""))) == kept


@pytest.mark.parametrize("start", [".", "src", "src/deep"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_walk_agrees_with_git(project, start, newline):
    names = ["a.py", "top.py", "x_gen.py", "keep_gen.py", "build/b.py", "build/keep.py", "#c.py"]
    names += ["docs/d.py", "docs/conf.py", "local.py", "data/kept.py", "data/sub/s.py"]
    files = {f"{folder}{name}": "" for folder in ("", "src/", "src/deep/") for name in names}
    rules = ["# comment", "/top.py", "*_gen.py", "!keep_gen.py", "build/", "!build/keep.py"]
    rules += ["docs/*", "!docs/conf.py", r"\#c.py", "src/**/data/sub", "broken\\"]
    files[".gitignore"] = newline.join(rules)
    files["src/.gitignore"] = newline.join(["local.py", "!x_gen.py"])
    root = project(files)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    project({".git/info/exclude": "conf.py\na.py\n"})
    command = ["git", "ls-files", "--others", "--exclude-standard", "*.py"]
    by_git = subprocess.check_output(command, cwd=root / start, text=True).splitlines()
    assert sorted(found(root / start)) == sorted(by_git)


def test_a_tracked_file_is_found_though_it_is_ignored(project, commit):
    tracked = ["a.py", "lib/deep/b.py", "made.py"]
    left_out = ["lib/gone.py", "lib/node_modules/n.py", "lib/old/c.py", "lib/notes.txt"]
    commit(root := project(dict.fromkeys(tracked + left_out, "")))
    project({".gitignore": "lib/\nmade*.py", "lib/new.py": "", "made_too.py": ""})
    (root / "lib/gone.py").unlink()
    assert found(root, exclude=["old/"]) == tracked


def test_an_ignored_folder_is_walked_when_it_is_named(project):
    root = project({".git/HEAD": "", ".gitignore": "out/", "out/a.py": "", "out/deep/b.py": ""})
    assert found(root) == []
    assert found(root / "out") == ["a.py", "deep/b.py"]
    assert found(root / "out/deep") == ["b.py"]


def test_a_repository_inherits_no_rule_from_the_one_around_it(project):
    files = {".git/HEAD": "", ".gitignore": "a.py", "a.py": "", "lib/.git": "", "lib/a.py": ""}
    assert found(project(files)) == ["lib/a.py"]


@pytest.mark.parametrize("pattern", ["/src/old", "src/old", "src/old/", "./src/old", "src/old/*"])
def test_exclude_is_relative_to_the_project(project, pattern):
    root = project({"src/a.py": "", "src/old/b.py": "", "old/c.py": ""})
    assert found(root / "src", exclude=[pattern], root=root) == ["a.py"]
    assert is_excluded(root / "src/old/b.py", [pattern], root)
    assert not is_excluded(root / "old/c.py", [pattern], root)


def test_a_link_back_up_does_not_loop(project):
    root = project({"pkg/a.py": ""})
    (root / "pkg/again").symlink_to(root)
    assert found(root) == ["pkg/a.py"]


def test_a_folder_that_cannot_be_listed_is_reported(tmp_path):
    failures = []
    assert found(tmp_path / "gone", unreadable=lambda path, _: failures.append(path)) == []
    assert failures == [tmp_path / "gone"]


@pytest.mark.parametrize(
    "marker", ["pyproject.toml", "refute.toml", "setup.py", "setup.cfg", ".git"]
)
def test_the_nearest_marker_makes_the_project(project, marker):
    root = project({f"inner/{marker}": "# setuptools", "inner/pkg/a.py": "", "other/b.py": ""})
    assert project_root(root / "inner/pkg/a.py") == root / "inner"
    assert project_root(root / "other/b.py") == root


@pytest.mark.parametrize(
    ("text", "is_marker"),
    [
        ("from setuptools import setup\nsetup()", True),
        ("from skbuild import setup\nsetup(\n    name='shop')", True),
        ("from app import db\ndef setup(name=None): ...\nsetup()", False),
    ],
)
def test_a_setup_script_marks_a_project_only_if_it_builds_one(project, text, is_marker):
    root = project({"scripts/setup.py": text, "scripts/a.py": ""})
    assert project_root(root / "scripts/a.py") == (root / "scripts" if is_marker else root)


def test_with_no_marker_a_folder_inside_a_package_belongs_to_it(tmp_path):
    for folder in ("app/helpers", "scripts"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "app/__init__.py").touch()
    assert project_root(tmp_path / "app/helpers") == tmp_path
    assert project_root(tmp_path / "scripts") == tmp_path / "scripts"


def test_a_module_called_setup_is_no_marker(project):
    root = project({"pkg/__init__.py": "", "pkg/setup.py": "import setuptools"})
    assert project_root(root / "pkg/setup.py") == root
