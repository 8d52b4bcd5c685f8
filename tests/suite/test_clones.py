import json

from refute.suite.clones import find_clones

LOAD = """def load(path, limit):
    rows = []
    with open(path) as file:
        for line in file:
            if len(rows) >= limit:
                break
            rows.append(line.strip())
    return sorted(rows)
"""
SCRIPT = """function load(items, limit) {
  const rows = [];
  for (const item of items) {
    if (rows.length >= limit) break;
    rows.push(`${item}!`);
  }
  rows.sort();
  return rows;
}
"""


def steps(first, last):
    return "".join(f"step({number})\n" for number in range(first, last))


def clusters(root, **options):
    return [
        (cluster.lines, [f"{site.path}:{site.line}-{site.end_line}" for site in cluster.sites])
        for cluster in find_clones(root, **options).clusters
    ]


def test_a_copy_is_reported_once_at_its_full_length_whatever_its_layout(project):
    dressed = LOAD.replace("rows = []", '"""Loads."""\n\n    rows=[]  # empty').replace(
        "\n", "\r\n"
    )
    root = project({"a.py": LOAD, "b.py": "\ufeffimport os\r\n" + dressed})
    assert clusters(root) == [(8, ["a.py:1-8", "b.py:2-11"])]
    assert clusters(root, min_lines=9) == []


def test_a_third_copy_of_a_part_does_not_cut_the_longer_pair_short(project):
    root = project({"a.py": steps(0, 40), "b.py": steps(0, 40), "c.py": steps(10, 20)})
    assert clusters(root) == [
        (40, ["a.py:1-40", "b.py:1-40"]),
        (10, ["a.py:11-20", "b.py:11-20", "c.py:1-10"]),
    ]


def test_a_block_repeated_back_to_back_is_one_cluster(project):
    root = project({"a.py": steps(0, 8) * 3, "same.py": "step()\n" * 5000})
    assert clusters(root) == [(8, ["a.py:1-8", "a.py:9-16", "a.py:17-24"])]


def test_a_run_does_not_cross_from_one_file_into_the_next(project):
    assert clusters(project({"a.py": steps(0, 4), "b.py": steps(4, 8), "c.py": steps(0, 8)})) == []


def test_only_a_consistent_renaming_is_a_copy(project):
    renamed = LOAD.replace("rows", "kept").replace("limit", "most")
    muddled = LOAD.replace("len(rows)", "len(line)")
    root = project({"a.py": LOAD, "b.py": renamed, "c.py": muddled})
    assert clusters(root) == []
    assert clusters(root, normalize_idents=True) == [(8, ["a.py:1-8", "b.py:1-8"])]


def test_lists_of_fields_are_not_renamed_copies(project):
    one, other = ("".join(f"self.{c} = {c}\n" for c in names) for names in ("abcdefg", "hijklmn"))
    assert clusters(project({"a.py": one, "b.py": other}), normalize_idents=True) == []


def test_other_languages_and_the_json(project, refute):
    root = project({"a.js": SCRIPT, "b.ts": "// b\n" + SCRIPT.replace("rows", "kept"), "c.py": "("})
    done = refute("clones", "--normalize-idents", "--json", cwd=root)
    report = json.loads(done.stdout)
    [cluster] = report["clusters"]
    assert (done.returncode, report["files_scanned"], cluster["lines"]) == (0, 2, 7)
    assert [(site["path"], site["line"]) for site in cluster["sites"]] == [("a.js", 1), ("b.ts", 2)]
    assert [entry["path"] for entry in report["not_checked"]] == ["c.py"]


def test_copies_in_the_source_come_first_and_those_in_tests_are_folded(project, refute):
    short, long = (
        "".join(f"{name}{n} = f({n})\n" for n in range(size)) for name, size in (("a", 6), ("b", 9))
    )
    root = project({"a.py": short, "b.py": short, "tests/a.py": long, "tests/b.py": long})
    assert [cluster.in_tests for cluster in find_clones(root).clusters] == [False, True]
    shown = refute("clones", cwd=root).stdout
    assert "tests/a.py" not in shown
    assert "1 cluster in 2 test files" in shown
    assert "tests/a.py:1-9" in refute("clones", "--tests", cwd=root).stdout
