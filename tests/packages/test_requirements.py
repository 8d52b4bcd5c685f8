"""Names in requirements files and pyproject."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refute.finding import Span
from refute.project.manifests.requirements import parse_requirements

REQUIREMENTS = """\
# tools
pytest
Humanize[extra] >= 4 ; python_version > "3"  # why
  ghost_lib==1.0 \\
    --hash=sha256:00
-e .
./vendor/thing-1.0.tar.gz
"""


@pytest.mark.parametrize(
    "data",
    [
        REQUIREMENTS.encode(),
        REQUIREMENTS.replace("\n", "\r\n").encode("utf-8-sig"),
        REQUIREMENTS.replace("\n", "\r").encode(),
        REQUIREMENTS.replace("\n", "\r\n").encode("utf-16"),
        REQUIREMENTS.replace("why", "caf\xe9").encode("cp1252"),
    ],
    ids=["plain", "bom", "cr", "powershell", "cp1252"],
)
def test_a_requirements_file_however_it_is_saved(ask, registry, data):
    registry.publish("humanize")
    report = ask({"requirements.txt": data})
    assert [(f.token, f.span) for f in report.findings] == [("ghost_lib", Span(4, 3, 4, 12))]
    assert [item.name for item in report.not_checked] == ["thing"]
    assert (report.decided, report.total) == (3, 4)
    assert sorted(registry.requests) == ["/simple/ghost-lib/", "/simple/humanize/"]


def test_pyproject_findings_stand_on_their_names(ask):
    text = """\
[project]
name = "app"
keywords = ["ghostlib"]
dependencies = [
    # "ghostlib",
    "ghostlib", "app[more]", "inhouse",
]
optional-dependencies.more = ['ghostlib', "other; os_name == \\"nt\\""]
[tool.uv.sources]
inhouse = { path = "../inhouse" }
[tool.poetry.dependencies]
python = "^3.11"
verse = { version = "1" }
"""
    places = [(f.token, f.span.line, f.span.column) for f in ask({"pyproject.toml": text}).findings]
    assert places == [("ghostlib", 6, 6), ("ghostlib", 8, 32), ("other", 8, 44), ("verse", 13, 1)]


def test_a_module_named_as_a_requirement_gets_a_hint(ask):
    module, standard = ask({"requirements.txt": "cv2\nsqlite3\n"}).findings
    assert [str(suggestion) for suggestion in module.suggestions] == ["opencv-python"]
    assert "standard library" in standard.evidence[-1]


def test_what_a_resolver_found_is_not_accused(verdicts):
    files = {"requirements.txt": "inhouse", "uv.lock": "[[package]]\nname = 'inhouse'"}
    assert verdicts(files)["inhouse"].endswith("uv.lock once found it")


def test_a_malformed_line_costs_only_itself(verdicts):
    said = verdicts({"requirements.txt": "numpy=1.2=py311\nghostlib\n-r requirements.txt"})
    assert said["numpy"].startswith("not a valid requirement")
    assert said["ghostlib"] == "PACKAGE"


@pytest.mark.parametrize("text", ["project = 1", "project.dependencies = [1, {}]", "tool.uv = []"])
def test_an_odd_pyproject_declares_nothing(ask, text):
    assert ask({"pyproject.toml": text}).total == 0


def test_broken_toml_is_unreadable(ask):
    assert ask({"pyproject.toml": "[project"}).unreadable.startswith("not valid TOML")


@given(st.lists(st.sampled_from([*'a1-_.=<[]#;@/\\ \n\r"', "-r", "-e", "-i", "--x", "://"])))
def test_any_text_parses_and_names_are_where_they_are_said_to_be(tmp_path_factory, parts):
    text = "".join(parts)
    for found in parse_requirements(text, tmp_path_factory.getbasetemp()).requirements:
        if not found.problem and not found.direct:
            line = text.splitlines()[found.span.line - 1]
            assert line[found.span.column - 1] == found.name[0]
