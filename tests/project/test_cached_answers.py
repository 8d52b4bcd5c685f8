"""A cached answer is the one that a fresh run gives."""

import pytest

from refute.finding import RefuteError
from refute.session.session import FEWEST_TO_STORE, Checker

APP = "import dep\ndep.new\ndep.make().size\n"
FILES = {
    "dep/__init__.py": "from base.core import *\nfrom .made import make",
    "dep/made.py": "def make(): return ''",
    "base/core.py": "old = 1",
}


@pytest.fixture
def site(project, environment):
    root = project({f"app{number}.py": APP for number in range(FEWEST_TO_STORE)})
    site = environment(root / ".venv")("other")
    for name, text in FILES.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text)
    return site


def verdicts(checker, root):
    report, *_ = checker.check_many(sorted(root.glob("*.py")))
    return [each.token for each in report.findings] + [each.name for each in report.not_checked]


def fresh_process(root):
    with Checker() as checker:
        return verdicts(checker, root)


def test_an_edit_inside_any_package_that_was_loaded_is_seen(site, project):
    root = project({})
    with Checker() as running:
        assert verdicts(running, root) == ["dep.new", "dep.make().size"]
        assert not running.refresh()
        (site / "base/core.py").write_text("new = 1")
        assert fresh_process(root) == ["dep.make().size"]
        (site / "dep/made.py").write_text("class make: size = 1")
        assert fresh_process(root) == []
        assert running.refresh()
        assert verdicts(running, root) == []


def test_a_failed_import_is_asked_again(site, project):
    root, driver = project({}), site / "driver/ready"
    driver.parent.mkdir()
    (site / "base/core.py").write_text(f"open({str(driver)!r})")
    assert fresh_process(root) == fresh_process(root) == ["dep.make().size", "dep"]
    with Checker() as running:
        assert [item.name for item in running.check(root / "app0.py").not_checked] == ["dep"]
        driver.touch()
        assert running.refresh()
    assert fresh_process(root) == ["dep.new", "dep.make().size"]


def test_an_interpreter_that_cannot_start_is_an_error(site, project):
    (site / "broken.pth").write_text("import os; os._exit(3)")
    with pytest.raises(RefuteError, match="does not start in the sandbox"):
        fresh_process(project({}))
