"""Python imports that are found nowhere."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from refute.environment.discovery import Interpreters
from refute.finding import Span
from refute.packages.distributions import provides
from refute.packages.standard_library import standard_elsewhere

UNDECLARED = "neither installed nor declared"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[project]\ndependencies = ["Humanize>=4"]'),
        ("pyproject.toml", "[project.optional-dependencies]\nx = [\"humanize; os_name != 'a'\"]"),
        ("pyproject.toml", '[dependency-groups]\nx = [{include-group = "y"}, "humanize"]'),
        ("pyproject.toml", '[tool.poetry.group.dev.dependencies]\nhumanize = "^4"'),
        ("requirements.txt", "humanize==4.0 \\\n    --hash=sha256:00\n"),
        ("requirements/base.in", "humanize"),
        ("dev-requirements.txt", "-e git+https://host.invalid/a/b.git@v1#egg=humanize"),
        ("uv.lock", '[[package]]\nname = "humanize"'),
        ("poetry.lock", '[[package]]\nname = "humanize"'),
        ("pylock.toml", '[[packages]]\nname = "humanize"'),
        ("Pipfile", '[packages]\nhumanize = "*"'),
        ("pixi.toml", '[feature.docs.pypi-dependencies]\nhumanize = "*"'),
        ("hatch.toml", '[envs.docs]\ndependencies = ["humanize"]'),
        ("Pipfile.lock", json.dumps({"develop": {"humanize": {}}})),
        ("setup.cfg", "[options]\rinstall_requires =\r    humanize>=4"),
        ("setup.py", "setup(extras_require={'x': ['humanize']})"),
        ("environment.yml", "dependencies:\n  - python=3.12\n  - pip:\n    - humanize==4"),
        ("environment.yml", "dependencies: [python, humanize]  # not these, ghostlib"),
    ],
)
def test_declared_but_not_installed(verdicts, name, text):
    assert verdicts({"src/app.py": "import humanize, ghostlib", name: text}, online=False) == {
        "humanize": f"declared but not installed (`humanize` in {name.split('/')[-1]})",
        "ghostlib": "DEPENDENCY",
    }


APP = "tools/run/app.py"
ADDS = "import sys, os\nfrom pathlib import Path\nHERE = Path(__file__).resolve().parent\n"


@pytest.mark.parametrize(
    "files",
    [
        {APP: "import quirk", "services/api/src/quirk/deep/core.py": ""},
        {APP: "import quirk", "conf/quirk.py.example": ""},
        {APP: "import quirk", ".gitignore": "/conf/qui*.py"},
        {APP: "import quirk", "native/Cargo.toml": '[lib]\nname = "quirk"'},
        {APP: "import quirk", "native/setup.py": 'Extension("quirk", ["a.c"])'},
        {APP: "import quirk", ".gitmodules": "[submodule]\n\tpath = vendor/kit"},
        {APP: "import quirk", "deploy/requirements.txt": "libquirk-bindings"},
        {APP: "import quirk", "Dockerfile": "RUN pip install -q a \\\n  'quirk>=2'"},
        {APP: "import quirk", "tox.ini": "[testenv]\ndeps = quirk"},
        {APP: "import pytest\npytest.importorskip('quirk')\nimport quirk"},
        {APP: "import quirk", "conftest.py": "import sys\nsys.modules['quirk'] = object()"},
        {APP: "import quirk", "conftest.py": ADDS + "sys.path.append(os.environ['SDK'])"},
        {APP: "import paths, quirk", "tools/run/paths.py": ADDS + "sys.path.append('/opt/sdk')"},
        {APP: "import quirk", "conftest.py": ADDS + "sys.path.append(str(HERE.parent))"},
        {APP: "import quirk", "conftest.py": ADDS + "sys.path.append(str(HERE / 'built'))"},
        {APP: "import websocket", "requirements.txt": "other"},
        {APP: "import ledgerkit", "requirements.txt": "acme-billing-client"},
        {"noxfile.py": "import nox"},
        {APP: "import binhex", "requirements.txt": "standard-binhex"},
        {APP: "import commands", "lib/commands.py": ""},
        {APP: "import quirk", "refute.toml": 'ignore = ["DEPENDENCY"]'},
    ],
)
def test_an_import_that_the_repository_accounts_for_is_not_accused(ask, files):
    report = ask(files, online=False)
    assert (report.findings, report.unreadable) == ((), "")


def test_what_only_looks_like_a_reason_is_none(verdicts):
    edits = (
        "sys.path.insert(0, str(HERE / 'tools'))\n"
        "sys.path.append(HERE.joinpath('docs').parents[0])\n"
        "sys.path.append(os.path.join(os.path.dirname(__file__), 'docs', '..'))"
    )
    files = {
        APP: "import quirk, local_quirk, _quirk, quirk_pb2, websocket",
        "requirements.txt": "setupquirk",
        "uv.lock": '[[package]]\nname = "setupquirk"',
        "conftest.py": ADDS + edits,
        "tools/build.py": "import setupquirk",
        "docs/quirk.md": "pip install quirk",
        "docker/quirk/Dockerfile": "RUN pip install other",
        ".gitignore": "*.py[cod]",
    }
    assert list(verdicts(files, online=False).values()) == ["DEPENDENCY"] * 5


def test_a_script_declares_for_itself(verdicts):
    script = (
        '# /// script\r\n# dependencies = [\r\n#  "humanize",\r\n# ]\r\n# ///\r\nimport humanize'
    )
    assert verdicts({"tool.py": script}, online=False) == {
        "humanize": "declared but not installed (`humanize` in tool.py)"
    }


def test_offline_asks_nothing_and_loads_no_client(registry, project):
    root = project({"app.py": "import ghostlib", "requirements.txt": "ghostlib"})
    program = (
        "import sys; from refute.cli.main import main;"
        "status = main(['check', '--strict', 'app.py', 'requirements.txt']);"
        "print(status, {'unearth', 'httpx2'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True)
    assert done.stdout.endswith("1 set()\n")
    assert registry.requests == []


@pytest.mark.parametrize(
    ("module", "verdict"),
    [
        ("winreg", "standard library of another platform or build; this is Python 3."),
        ("urllib2", "MODPATH It is in the standard library of Python 2.7 and earlier."),
        ("binhex", "MODPATH It is in the standard library of Python 3.10 and earlier."),
    ],
)
def test_standard_modules_are_never_looked_up(verdicts, registry, module, verdict):
    assert verdicts({"app.py": f"import {module}"})[module].startswith(verdict)
    assert registry.requests == []


@pytest.mark.parametrize(("version", "verdict"), [("3.14", "standard"), ("3.10", "MODPATH")])
def test_a_function_may_say_which_python_it_needs(verdicts, version, verdict):
    text = f"def hints():\n    'Needs Python {version} or newer.'\n    import annotationlib\n"
    assert verdicts({"app.py": text})["annotationlib"].startswith(verdict)


def test_a_module_of_a_later_python(tool, tmp_path):
    old = Interpreters().choose(tmp_path, str(tool("python3.9")))
    assert standard_elsewhere("tomllib", old).startswith(
        "standard library of Python 3.11 and later"
    )


def test_tells_the_invented_from_the_merely_absent(ask, registry):
    registry.publish("humanize")
    report = ask({"app.py": "import humanize\nfrom ghostlib.core import thing\n"})
    absent, finding = report.findings
    assert (finding.kind, finding.token, finding.span) == ("PACKAGE", "ghostlib", Span(2, 6, 2, 14))
    assert finding.detail == f"there is no package `ghostlib` on {registry.host}"
    assert (absent.kind, absent.detail) == ("DEPENDENCY", f"`humanize` is {UNDECLARED}")
    assert absent.evidence == ("`humanize` is published",)


@pytest.mark.parametrize(
    ("module", "distribution"),
    [
        ("cv2", "opencv-python"),
        ("fitz", "pymupdf"),
        ("bs4", "beautifulsoup4"),
        ("slugify", "python-slugify"),
        ("taggit.models", "django-taggit"),
        ("Flask_Thing", "flask-thing"),
        ("acme.widgets.blue", "acme-widgets"),
        ("google.cloud.storage", "google-cloud-storage"),
    ],
)
def test_import_names_are_not_distribution_names(verdicts, registry, module, distribution):
    registry.publish(distribution)
    [reason] = verdicts({"app.py": f"import {module}"}).values()
    assert reason.endswith(f"`{distribution}` is published")


@pytest.mark.parametrize(
    ("distribution", "module", "expected"),
    [
        ("pyyaml", "yaml", True),
        ("scikit-learn", "sklearn.svm", True),
        ("pillow", "PIL.Image", True),
        ("opencv-python-headless", "cv2", True),
        ("psycopg2-binary", "psycopg2", True),
        ("google-cloud-storage", "google.cloud", True),
        ("google-cloud-storage", "google.cloud.bigquery", False),
        ("acme-client", "acme", True),
        ("acme-graphql-django", "acme_django", True),
        ("requests-toolbelt", "requests", False),
    ],
)
def test_which_distribution_provides_a_module(distribution, module, expected):
    assert provides(distribution, module) is expected


@pytest.mark.parametrize("module", ["google.cloud.pubsub_v1", "cv2"])
def test_a_known_module_is_not_accused_by_an_index_that_lacks_it(verdicts, module):
    [reason] = verdicts({"app.py": f"import {module}"}).values()
    assert " has no " in reason


@pytest.mark.parametrize(
    "files",
    [
        {"app.py": "try:\n    import ghostlib\nexcept ImportError:\n    pass"},
        {"app.py": "import ghostlib", "a/b/ghostlib.py": ""},
        {"app.py": "import ghostlib", "out/x/ghostlib/x.py": "", ".gitignore": "out"},
        {"app.py": "import ghostlib", "native/ghostlib.pyx": ""},
        {"app.py": "import sys\nsys.path.append(sys.argv[1])\nimport ghostlib"},
        {"app.py": "import ghostlib_pb2, bpy", "api/ghostlib.proto": ""},
        {"app.py": "import ghostlib", "pyproject.toml": "project.name = 'ghostlib'"},
        {"app.py": "import ghostlib", "requirements.txt": "ghostlib @ file:///wheels/a.whl"},
    ],
)
def test_local_and_guarded_imports_are_never_looked_up(ask, registry, files):
    assert ask(files).findings == ()
    assert registry.requests == []


@pytest.mark.parametrize(
    ("manifest", "folder"),
    [("requirements.txt", "quirk"), ("deploy/requirements.txt", "odd_name-1.0.data/purelib/quirk")],
)
def test_a_declared_distribution_may_hold_a_module_of_any_name(
    verdicts, registry, manifest, folder
):
    registry.publish("odd-name", modules=("odd_name", folder))
    said = verdicts({"app.py": "import odd_name, quirk, ghostlib", manifest: "odd-name"})
    assert said["quirk"].endswith("but `odd-name` provides it")
    assert said["ghostlib"] == "PACKAGE"


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"requirements.txt": "source-only"}, "`source-only`, whose contents could not be listed"),
        ({"requirements.txt": "umbrella"}, "`umbrella`, whose contents could not be listed"),
        ({"app.py": "import quirk  # pip install source-only"}, "could not be listed"),
        ({"requirements.txt": "git+https://host.invalid/a/kit.git"}, "`kit`, which is not install"),
        ({"requirements.txt": "-r gone.txt"}, "gone.txt could not be read"),
        ({"Pipfile": "[packages"}, "Pipfile could not be read"),
    ],
)
def test_in_doubt_it_is_not_called_invented(verdicts, registry, files, doubt):
    registry.publish("source-only", modules=None)
    registry.publish("umbrella", modules=())
    assert doubt in verdicts({"app.py": "import quirk"} | files)["quirk"]


def test_names_meant_for_another_index_are_not_sent_to_this_one(verdicts, registry):
    files = {"app.py": "import ghostlib", "other/requirements.txt": "-i file:///own\ninhouse"}
    assert verdicts(files) == {"ghostlib": "PACKAGE"}
    assert not registry.was_asked("inhouse")


def test_declaring_an_invention_does_not_make_it_real(verdicts):
    files = {"app.py": "import ghostlib", "requirements.txt": "ghostlib"}
    assert verdicts(files) == {"ghostlib": "PACKAGE"}


@pytest.mark.parametrize(
    ("module", "misnamed"), [("cv2", "cv2"), ("humanize.time", "humanize.time")]
)
def test_a_misnamed_requirement_does_not_accuse_the_import(ask, registry, module, misnamed):
    registry.publish("humanize")
    assert ask({"app.py": f"import {module}", "requirements.txt": misnamed}).findings == ()


def test_a_like_name_counts_only_if_it_holds_the_module(verdicts, registry):
    registry.publish("acme", modules=("acme_sdk",))
    registry.publish("zenith", modules=("zenith",))
    said = verdicts({"app.py": "import acme_sdk, zenith_sdk"})
    assert said["acme_sdk"].endswith("but `acme` provides it")
    assert said["zenith_sdk"] == "PACKAGE"


def test_being_published_proves_little(verdicts, registry):
    recently = datetime.now(UTC) - timedelta(days=3)
    registry.publish("fresh", time=recently.isoformat())
    registry.publish("hollow", files=False)
    said = verdicts({"app.py": "import fresh, hollow"})
    assert f"very new (first released on {recently.date()})" in said["fresh"]
    assert "has no files" in said["hollow"]


def test_an_ignore_comment_silences_it(verdicts):
    assert verdicts({"app.py": "import ghostlib  # refute: ignore[PACKAGE]"}) == {}


def test_a_notebooks_install_commands_and_ignore_comments_count(refute, project, registry):
    registry.publish("odd-name", modules=("quirk",))
    texts = ["%pip install odd-name", "import quirk, ghostlib", "import shade  # refute: ignore"]
    cells = [{"cell_type": "code", "source": text} for text in texts]
    root = project({"book.ipynb": json.dumps({"cells": cells}, indent=1)})
    report = json.loads(refute("check", "--online", "--json", cwd=root).stdout)["book.ipynb"]
    assert [(f["token"], f["cell"], f["line"]) for f in report["findings"]] == [("ghostlib", 2, 1)]


def test_only_the_user_can_go_online(refute, project, registry):
    root = project({"app.py": "import ghostlib", "refute.toml": "online = true"})
    refused = refute("check", cwd=root)
    assert (refused.returncode, registry.requests) == (2, [])
    (root / "refute.toml").unlink()
    done = refute("check", "--online", "--json", cwd=root)
    assert [finding["kind"] for finding in json.loads(done.stdout)["app.py"]["findings"]] == [
        "PACKAGE"
    ]


SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nsell = "shop.sell:main"',
    "src/shop/__init__.py": "",
    "src/shop/pricing.py": "def total(): ...",
}
AS_SCRIPT = "from pricing import total\nif __name__ == '__main__':\n    total()\n"
OUTSIDE = {"tests/test_it.py": "from pricing import total"}


@pytest.mark.parametrize(
    ("files", "is_accused"),
    [
        (OUTSIDE, True),
        (OUTSIDE | {"tests/test_other.py": ADDS + "sys.path.append(str(HERE.parent))"}, True),
        (OUTSIDE | {"tests/test_other.py": ADDS + "sys.path.append('src/shop')"}, False),
        (OUTSIDE | {"tests/test_other.py": ADDS + "sys.path.append(os.environ['A'])"}, False),
        (OUTSIDE | {"Makefile": "test:\n\tPYTHONPATH=src/shop pytest"}, False),
        (OUTSIDE | {"legacy/pricing.py": "def total(): ..."}, False),
        (OUTSIDE | {"pyproject.toml": '[project]\nname = "scripts"'}, False),
        ({"src/shop/sell.py": AS_SCRIPT}, True),
        ({"src/shop/tool.py": AS_SCRIPT}, False),
        ({"src/shop/sell.py": ADDS + "sys.path.append(str(HERE))\n" + AS_SCRIPT}, False),
        (
            {
                "src/shop/sell.py": "from shop import start\n" + AS_SCRIPT,
                "src/shop/start.py": "from shop import paths",
                "src/shop/paths.py": ADDS + "sys.path.append(str(HERE))",
            },
            False,
        ),
    ],
)
def test_a_module_of_the_own_package_is_imported_without_its_name(ask, files, is_accused):
    found = ask(files | SHOP | files, online=False).findings
    expected = [("MODPATH", ["shop.pricing"])] * is_accused
    assert [(each.kind, list(map(str, each.suggestions))) for each in found] == expected
