import json

import pytest

from refute.cli.main import main


@pytest.fixture
def run(project, monkeypatch, capsys):
    """Runs a command in the project, in this process, and gives its status and all its output."""
    monkeypatch.chdir(project({}))

    def run(*args):
        status = main(list(args))
        captured = capsys.readouterr()
        return status, captured.out + captured.err

    return run


@pytest.fixture
def found(run):
    """The findings of `refute check`, as {"path:line": the cause, or else the name}."""

    def found(*args):
        status, output = run("check", "--json", *args)
        findings = {
            f"{path}:{each['line']}": each.get("cause", {}).get("text")
            or each["token"].rpartition(".")[2]
            for path, report in json.loads(output).items()
            for each in report["findings"] + report["contracts"]["findings"]
        }
        assert status == bool(findings)
        return findings

    return found
