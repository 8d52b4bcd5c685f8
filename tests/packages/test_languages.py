"""JavaScript, TypeScript, Rust and Go, through the real npm and cargo."""

import json
from datetime import UTC, datetime

import pytest

from refute.finding import Span

UNDECLARED = "neither installed nor declared"
NOW = datetime.now(UTC).isoformat()


@pytest.fixture
def npm(tool):
    return tool("npm")


@pytest.fixture
def cargo(tool):
    return tool("cargo")


def test_javascript_against_its_registry(ask, registry, npm):
    registry.publish("real-one", on="npm")
    registry.publish("fresh", on="npm", time=NOW)
    registry.publish("withdrawn", on="npm", files=False)
    registry.statuses["busy"] = 429
    declared = {"nick": "npm:real-one@1", "fresh": "1", "withdrawn": "1", "@acme/private": "1"}
    report = ask(
        {
            "app.mjs": "import a from 'ghost-js/sub';\nexport * from 'nick';\nrequire('fresh');\n"
            "import('withdrawn'); import 'busy'; import '@acme/private';",
            "package.json": json.dumps({"dependencies": declared}),
        }
    )
    assert [(f.token, f.span) for f in report.findings] == [("ghost-js", Span(1, 16, 1, 24))]
    reasons = {item.name: item.reason for item in report.not_checked}
    assert list(reasons) == ["fresh", "withdrawn", "busy", "@acme/private"]
    assert "very new" in reasons["fresh"]
    assert "has no files" in reasons["withdrawn"]
    assert reasons["busy"].endswith("(E429)")
    assert "private package" in reasons["@acme/private"]


def test_a_scope_has_its_own_registry(verdicts, registry, npm):
    registry.statuses["elsewhere"] = 403
    files = {"a.js": "import '@acme/kit'", ".npmrc": f"@acme:registry={registry.url}/elsewhere/"}
    assert verdicts(files | {"package.json": "{}"})["@acme/kit"].endswith("(E403)")


def test_what_typescript_resolves_by_itself_is_never_looked_up(ask, registry):
    names = """fs/promises node:test ./x ../y #internal @/a ~/b $lib/c virtual:d https://e.invalid/f
    raw-loader!g vscode installed typed-only @app/h utils own-name/i sibling linked by-bundler
    components/Button"""
    source = "".join(f"import '{name}';\n" for name in names.split())
    report = ask(
        {
            "src/app.tsx": source + "try { require('optional') } catch {}\nrequire(`a${1}`)",
            "package.json": '{"name": "own-name", "dependencies": {"linked": "workspace:*"}}',
            "tsconfig.json": '{"extends": "./base", /**/ "compilerOptions": {"baseUrl": "src",}}',
            "base.json": '{"compilerOptions": {"paths": {"@app/*": ["src/*"]}}}',
            "src/utils.ts": "",
            "web/components/Button.tsx": "",
            "packages/x/package.json": '{"name": "sibling"}',
            "vite.config.ts": "export default {resolve: {alias: {'by-bundler': '/x'}}}",
            "node_modules/installed/package.json": "{}",
            "node_modules/@types/typed-only/package.json": "{}",
        }
    )
    assert (report.findings, registry.requests) == ((), [])
    undecided = ["sibling", "linked", "by-bundler", "components", "optional"]
    assert [item.name for item in report.not_checked] == undecided


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.js": "import 'kit'", "package.json": '{"a": 1,}'}, "package.json could not be read"),
        ({"a.ts": "import 'kit'", "tsconfig.json": "```json"}, "(not valid JSON"),
        ({"a.rs": "use kit::A;", "Cargo.toml": "[package"}, "(not valid TOML"),
    ],
)
def test_a_broken_manifest_may_declare_anything(verdicts, registry, files, cause):
    assert cause in verdicts(files, online=False)["kit"]
    assert cause in verdicts(files)["kit"]
    assert registry.requests == []


def test_without_the_client_nothing_is_checked(verdicts, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "`npm` is not on PATH" in verdicts({"a.ts": "import x = require('ghost')"})["ghost"]


CARGO_TOML = """\
[package]
name = "my-app"
[dependencies]
nick = { package = "real-crate", version = "1" }
md-5 = "1"
forked-old-tar = "1"
ghost-declared = "1"
near = { path = "../near" }
[target.'cfg(unix)'.dev-dependencies]
resolved = "1"
"""


def test_rust_against_its_registry(verdicts, registry, cargo):
    for name in ("real-crate", "md-5", "with-dash"):
        registry.publish(name, on="cargo")
    registry.statuses["busy"] = 503
    source = """
        use std::{collections::hash_map, fmt as show};
        use {nick::A, md5::B, with_dash::C, busy::D};
        use ::ghost_crate::E as F;
        extern crate ghost_declared; extern crate self as me; use old_tar::N;
        use hash_map::Entry; use show::Debug; use my_app::G; use crate::H; use near::I;
        use resolved::J; use Colour::Red; mod inner {} use inner::K; use beside::L;
        #[cfg(feature = "x")]
        use optional::M;
    """
    files = {"src/main.rs": source, "src/beside.rs": "", "Cargo.toml": CARGO_TOML}
    said = verdicts(files | {"Cargo.lock": "[[package]]\nname = 'resolved'"})
    assert said == {
        "ghost_crate": "PACKAGE",
        "ghost_declared": "PACKAGE",
        "with_dash": f"{UNDECLARED}; `with_dash` is published",
        "busy": f"{UNDECLARED}; cargo's registry `crates-io` gave no answer (status 503)",
        "near": "declared but not installed (`near` in Cargo.toml)",
        "beside": f"{UNDECLARED}; not looked up: the project has src/beside.rs",
        "optional": UNDECLARED,
        "old_tar": f"{UNDECLARED}; cargo's registry `crates-io` has no `old_tar`, "
        "but it may be the library of `forked-old-tar`",
    }


def test_a_projects_cargo_settings_give_addresses_and_run_nothing(ask, project, registry, cargo):
    registry.publish("inhouse", on="cargo")
    root = project({"wrapper": '#!/bin/sh\ntouch "$0.ran"\nexec "$@"'})
    (root / "wrapper").chmod(0o755)
    report = ask(
        {
            "src/lib.rs": "use inhouse::A;",
            "Cargo.toml": "dependencies.inhouse = { version = '1', registry = 'own' }",
            ".cargo/config.toml": f"registries.own.index = 'sparse+{registry.url}/cargo/'\n"
            f"build.rustc-wrapper = '{root}/wrapper'",
        }
    )
    assert (report.decided, report.findings) == (1, ())
    assert not (root / "wrapper.ran").exists()


def test_a_vendored_source_denies_nothing(verdicts, registry, cargo):
    (registry.home / "vendor").mkdir()
    (registry.home / "config.toml").write_text(
        f"source.crates-io.replace-with = 'v'\nsource.v.directory = '{registry.home}/vendor'"
    )
    assert "gave no answer" in verdicts({"src/lib.rs": "use anything::A;"})["anything"]


GO_MOD = """\
module example.test/app // ours

require (
    example.test/Real/kit v1.2.0
    example.test/summed v1.0.0
    example.test/ghost-declared v1.0.0
)
replace example.test/moved => ../moved
"""


def test_go_against_its_proxy(verdicts, registry, monkeypatch):
    monkeypatch.setenv("GOPRIVATE", "*.corp.test")
    registry.publish("example.test/Real/kit", on="go")
    registry.publish("example.test/fresh", on="go", time=NOW)
    registry.statuses.update({"busy": 500, "gone": 410})
    hosted = "app/db Real/kit/sub summed moved ghost-declared/x gone/a fresh/deep/er busy"
    paths = ["net/http", "C", "git.corp.test/x", *(f"example.test/{p}" for p in hosted.split())]
    source = "package main\nimport (\n" + "".join(f'  _ "{path}"\n' for path in paths) + ")"
    said = verdicts({"main.go": source, "go.mod": GO_MOD, "go.sum": "example.test/summed v1 h1:"})
    assert said.pop("example.test/ghost-declared/x") == said.pop("example.test/gone/a") == "PACKAGE"
    assert "`example.test/fresh` is published, but is very new" in said.pop(
        "example.test/fresh/deep/er"
    )
    assert said.pop("example.test/busy").endswith("status 500")
    assert said.pop("git.corp.test/x").endswith("treat it as private")
    assert not said
    assert not any(map(registry.was_asked, ("corp", "app", "summed", "moved", "http")))


def test_go_without_a_proxy(verdicts, monkeypatch):
    monkeypatch.setenv("GOPROXY", "off")
    said = verdicts({"main.go": 'package a\nimport "example.test/x"', "go.mod": GO_MOD})
    assert said["example.test/x"].endswith("names a module proxy")
