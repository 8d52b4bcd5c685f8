"""The extension's manifest agrees with the server that it bundles."""

import json
from pathlib import Path

from refute import __version__
from refute.lsp.settings import KEYS, EditorSettings

MANIFEST = json.loads((Path(__file__).parents[2] / "vscode-extension/package.json").read_text())
CAPABILITIES = {
    "statusNotifications",
    "clipboard",
    "resultsView",
    "diagnosticsInHover",
    "pullDiagnostics",
}
SETTINGS = {
    name.removeprefix("refute."): setting
    for name, setting in MANIFEST["contributes"]["configuration"]["properties"].items()
}


def fail(complaint):
    raise AssertionError(complaint)


def test_the_versions_are_the_same():
    assert MANIFEST["version"] == __version__


def test_each_setting_of_the_server_is_offered():
    assert KEYS.keys() - SETTINGS.keys() == CAPABILITIES


def test_the_defaults_are_the_servers():
    defaults = {name: setting["default"] for name, setting in SETTINGS.items()}
    assert EditorSettings().updated(defaults, fail) == EditorSettings()


def test_a_workspace_cannot_run_code_or_reach_the_network():
    assert SETTINGS["runOnSave"]["scope"] == SETTINGS["online"]["scope"] == "application"
    assert SETTINGS["path"]["scope"] == "machine"
