"""Python imports that are found nowhere."""

import subprocess
import sys

import pytest

from refute.names.packages.distributions import provides
from refute.names.packages.standard import standard_elsewhere
from refute.workspace.interpreters import Interpreters

UNDECLARED = "neither installed nor declared"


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


def test_a_module_of_a_later_python(tool, tmp_path):
    old = Interpreters().choose(tmp_path, str(tool("python3.9")))
    assert standard_elsewhere("tomllib", old).startswith(
        "standard library of Python 3.11 and later"
    )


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


@pytest.mark.parametrize(
    "files",
    [
        {"app.py": "try:\n    import ghostlib\nexcept ImportError:\n    pass"},
        {"app.py": "import ghostlib", "a/b/ghostlib.py": ""},
        {"app.py": "import ghostlib", "out/x/ghostlib/x.py": "", ".gitignore": "out"},
        {"app.py": "import ghostlib", "native/ghostlib.pyx": ""},
        {"app.py": "import sys\nsys.path.append(sys.argv[1])\nimport ghostlib"},
        {"app.py": "import ghostlib_pb2, _ghostlib, bpy"},
        {"app.py": "import ghostlib", "pyproject.toml": "project.name = 'ghostlib'"},
        {"app.py": "import ghostlib", "requirements.txt": "ghostlib @ file:///wheels/a.whl"},
    ],
)
def test_local_and_guarded_imports_are_never_looked_up(ask, registry, files):
    assert ask(files).findings == ()
    assert registry.requests == []


@pytest.mark.parametrize(
    ("module", "misnamed"), [("cv2", "cv2"), ("humanize.time", "humanize.time")]
)
def test_a_misnamed_requirement_does_not_accuse_the_import(ask, registry, module, misnamed):
    registry.publish("humanize")
    assert ask({"app.py": f"import {module}", "requirements.txt": misnamed}).findings == ()


def test_an_ignore_comment_silences_it(verdicts):
    assert verdicts({"app.py": "import ghostlib  # refute: ignore[PACKAGE]"}) == {}
