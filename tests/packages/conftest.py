import pytest

from packages_support import registry as registry
from refute.session.packages import Packages, names_packages
from refute.session.session import Checker


@pytest.fixture(scope="session")
def checker():
    with Checker(python="self") as shared:
        yield shared


@pytest.fixture
def ask(checker, project, registry):
    """Writes the files and checks the first. Every test has the loopback registry in force."""

    def check(files, online=True):
        path = project(files) / next(iter(files))
        checker.refresh()
        packages = Packages(checker, online)
        return (
            packages.check(path) if names_packages(path) else packages.refine(checker.check(path))
        )

    return check


@pytest.fixture
def verdicts(ask):
    """The same, as {name: "PACKAGE", another kind and its evidence, or why it is unchecked}."""

    def check(files, online=True):
        report = ask(files, online)
        assert not report.unreadable
        reasons = {item.name: item.reason for item in report.not_checked}
        return reasons | {
            each.token: " ".join([each.kind, *each.evidence * (each.kind != "PACKAGE")])
            for each in report.findings
        }

    return check
