import os

from refute.project.cache import cache_folder, entry_path, load_entry, store_entry
from refute.project.cache_cleanup import trim


def test_the_oldest_entries_go_first(tmp_path, monkeypatch):
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path))
    paths = [entry_path("facts", age) for age in range(10)]
    for age, path in enumerate(paths):
        store_entry(path, bytes(1000))
        os.utime(path, (1000 - age, 1000 - age))
    trim(limit=20_000)
    assert all(map(load_entry, paths))
    trim(limit=5000)
    assert [path for path in paths if load_entry(path)] == paths[:3]


def test_clean_removes_only_what_refute_made(refute, project, tmp_path, monkeypatch):
    monkeypatch.setenv("REFUTE_CACHE_DIR", str(tmp_path / "shared"))
    refute("check", project({"app.py": "import json\njson.nope"}))
    mine = tmp_path / "shared/reports/junit.xml"
    mine.parent.mkdir()
    mine.write_text("mine")
    (cache_folder() / "hooks").symlink_to(mine.parent)
    assert len(list(cache_folder().iterdir())) > 1
    done = refute("clean")
    trim(limit=0)
    assert (done.returncode, done.stdout[:8]) == (0, "Removed ")
    assert [path.name for path in cache_folder().iterdir()] == ["hooks"]
    assert mine.read_text() == "mine"
