"""Probes of functions that need files, settings, collaborators or an object with some state."""

import pytest

from probe_support import assert_as_marked, probed, replay


def test_mocks_stand_in_for_collaborators_and_for_calls_that_leave_the_sandbox(project):
    result = assert_as_marked(
        project,
        """
        import asyncio, json, subprocess, sys
        from typing import Protocol

        class Store(Protocol):
            def rows(self) -> list[int]: ...

        def pages(store: Store, size: int) -> int:
            count = len(store.rows())
            return count // size  # expect: CRASH

        def share(parts: int) -> float:
            done = subprocess.run([sys.executable, "-V"], capture_output=True)
            size = len(done.stdout)
            return size / parts  # expect: CRASH

        async def greeting(flag: bool) -> list[str]:
            child = await asyncio.create_subprocess_exec(sys.executable, "-V")
            printed, _ = await child.communicate()
            reply = json.loads(f"{printed}\\n")
            names = [name.upper() for name, _ in reply.items()]
            return names[::-1]

        def answer() -> str:
            prompt = "name? ".title()
            return input(prompt).strip()
        """,
    )
    assert [each.stand_ins for each in result.functions[-2:]] == [("mocks",), ("mocks",)]
    assert "mock.patch('subprocess.run'" in result.findings[1].repro
    for finding in result.findings:
        assert replay(result, finding).startswith("ZeroDivisionError")


def test_a_mock_stands_in_for_the_display(project):
    pytest.importorskip("turtle")
    result = assert_as_marked(
        project,
        """
        import turtle

        def banner(score: int) -> None:
            text = str(score)
            turtle.Turtle().write(text)

        class Ship:
            def __init__(self) -> None:
                self.pen = turtle.Turtle()

            def glide(self, frames: int) -> None:
                self.pen.forward(100 / frames)  # expect: CRASH
        """,
    )
    assert result.functions[0].stand_ins == ("mocks",)


def test_the_lack_of_a_terminal_is_no_finding(project):
    text = "import termios\ndef mode(at: bool) -> object:\n    return termios.tcgetattr(0)[at]"
    (result,) = probed(project, text).functions
    assert result.status == "UNCHECKED" and "refused every input" in result.reason


def test_an_empty_command_is_a_finding_only_if_the_function_made_it(project):
    assert_as_marked(
        project,
        """
        import subprocess

        def status(words: list[str]) -> int:
            quiet = [*words, "-q"][:-1]
            return subprocess.run(words).returncode + len(quiet)

        def typed(line: str) -> int:
            words = line.split()
            return subprocess.run(words).returncode  # expect: CRASH typed('')
        """,
    )


def test_a_typer_command_gets_the_values_that_its_options_allow(project):
    text = """
        from typing import Annotated
        import typer

        def split(parts: int = typer.Option(2, min=1), name: str = typer.Argument("")) -> float:
            return len(name) / parts

        def share(parts: Annotated[int, typer.Option(help="How many")] = 2) -> float:
            return 1 / parts

        def vetted(parts: int = typer.Option(2, callback=abs)) -> float:
            return 1 / parts
        """
    statuses = [each.status for each in probed(project, text).functions]
    assert statuses == ["OK", "VIOLATED", "SKIPPED"]


def test_what_only_a_stand_in_breaks_is_no_finding_and_earns_no_verdict(project):
    text = """
        import json, sqlite3
        from pathlib import Path

        def price(db: sqlite3.Connection, cached: bool) -> int:
            if cached:
                return 0
            code = db.execute("select code from prices").fetchone()[0]
            amount = {"a": 1}[code]
            return amount * 100

        def port(path: Path) -> int:
            return int(json.loads(path.read_text())["port"])
        """
    price, port = probed(project, text).functions
    assert (price.status, port.status) == ("UNCHECKED", "UNCHECKED")
    assert price.reason == "the calls that returned ran 1 of its 4 statements"


def test_files_and_settings_are_like_the_project_s_own(project, commit):
    root = project(
        {
            "tests/data/shop.json": '{"prices": [3, 4]}',
            ".env.example": "SHOP_MODE=retail\n",
            ".gitignore": "private/\n",
            "private/test/shop.json": '{"prices": "hidden"}',
        }
    )
    commit(root)
    result = assert_as_marked(
        project,
        """
        import json, os
        from pathlib import Path

        MARKUP = {"retail": 2}[os.environ["SHOP_MODE"]]

        def each(folder: Path, buyers: int) -> float:
            total = 0
            for path in folder.glob("*.json"):
                total += sum(json.loads(path.read_text())["prices"]) / buyers  # expect: CRASH
            return total * MARKUP
        """,
    )
    assert result.findings[0].evidence == (
        "with made-up files: a",
        "with made-up environment variables: SHOP_MODE",
    )
    assert not (root / "a").exists()


def test_an_import_that_fails_is_tried_beside_the_files_without_optional_settings(project):
    root = project({"static/a.css": ""})
    text = """
        import os
        os.makedirs("uploads", exist_ok=True)
        assert not os.getenv("CACHE_URL") and os.listdir("static")
        def host() -> str:
            return os.environ["SHOP_URL"].split("//")[1]
        """
    (result,) = probed(project, text).functions
    assert (result.status, result.stand_ins) == ("OK", ("settings",))
    assert (root / "static/a.css").exists() and not (root / "uploads").exists()


def test_a_settings_class_is_built_again_with_the_variables_that_it_lacked(project, commit):
    example = "SHOP_MODE=retail\nSHOP_DATABASE_URL=postgres://db.invalid/shop\n"
    commit(project({".env.example": example}))
    result = assert_as_marked(
        project,
        """
        from pydantic import Field, v1
        from pydantic_settings import BaseSettings, SettingsConfigDict

        class Shop(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="shop_")
            mode: str
            database_url: str
            markup: int = 2

        class Mail(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="mail_", case_sensitive=True)
            port: int
            retries: int = Field(alias="SMTP_RETRIES")

        class Queue(v1.BaseSettings):
            queue_size: int

        SHOP = Shop()
        assert SHOP.database_url == "postgres://example.invalid/shop"

        def price(buyers: int) -> float:
            return {"retail": SHOP.markup}[SHOP.mode] / buyers  # expect: CRASH

        def port() -> int:
            return Mail().port + Queue().queue_size
        """,
    )
    assert result.findings[0].evidence == (
        "with made-up environment variables: SHOP_DATABASE_URL, SHOP_MODE",
    )
    assert (result.functions[1].status, result.functions[1].stand_ins) == ("OK", ("settings",))


def test_no_setting_is_made_up_without_the_kernel_s_sandbox(project, monkeypatch):
    monkeypatch.setenv("REFUTE_SANDBOX", "audit-hooks")
    text = "import os\nURL = os.environ['SHOP_URL']\ndef url() -> str:\n    return URL"
    assert "KeyError" in probed(project, text).functions[0].reason


def test_a_pydantic_model_takes_mocks_and_types_its_validators(project):
    result = assert_as_marked(
        project,
        """
        import sqlite3
        from pydantic import BaseModel, field_validator

        class User(BaseModel):
            age: int

            @field_validator("age")
            @classmethod
            def in_decades(cls, value):
                return value // 10

        def users(db: sqlite3.Connection) -> list[User]:
            User(age=30)
            first = User(age=db.cursor().lastrowid)
            return [first, *map(User.model_validate, db.cursor())]
        """,
    )
    assert [(f.status, f.statements_run) for f in result.functions] == [("OK", 1), ("OK", 3)]


def test_a_receiver_is_prepared_by_its_other_methods(project):
    result = assert_as_marked(
        project,
        """
        class Basket:
            def __init__(self) -> None:
                self.prices: list[int] = []

            def add(self, price: int) -> None:
                self.prices.append(price)

            def spread(self) -> float:
                if not self.prices:
                    return 0.0
                low = min(self.prices)
                high = max(self.prices)
                return high / low  # expect: CRASH [it := Basket(), it.add(0)][0].spread()
        """,
    )
    assert replay(result, result.findings[0]).startswith("ZeroDivisionError")


def test_a_class_a_request_handler_and_the_text_of_a_uuid_are_built(project):
    result = assert_as_marked(
        project,
        """
        import json, uuid
        from http.server import BaseHTTPRequestHandler
        from typing import Annotated

        class Row:
            table: str

        class Room(Row):
            table = "rooms"

        def query(kind: type[Room], pages: int) -> str:
            return f"{kind.table} {100 // pages}"  # expect: CRASH

        class Desk(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                self.send_response(200 if body else 400)
                self.end_headers()
                self.wfile.write(json.dumps(self.path).encode())

        def guest(guest_id: str) -> str:
            try:
                key = uuid.UUID(guest_id)
            except ValueError:
                raise LookupError(guest_id) from None
            return key.hex

        class Depends:
            dependency = None

        def me(user: Annotated[dict, Depends()], width: int) -> str:
            padding = " " * min(width, 9)
            return padding + str(user["name"])
        """,
    )
    assert [each.status for each in result.functions] == ["VIOLATED", "OK", "OK", "OK"]
    assert replay(result, result.findings[0]).startswith("ZeroDivisionError")


def test_a_missing_database_an_unknown_id_and_a_compiled_librarys_refusal_are_no_findings(project):
    pytest.importorskip("pydantic_core")
    assert_as_marked(
        project,
        """
        import sqlite3
        import pydantic_core

        def opened(is_shared: bool) -> None:
            sqlite3.connect("no/such/folder.db" if is_shared else ":memory:").close()

        def setting(is_set: bool) -> object:
            return pydantic_core.from_json("1" if is_set else "")

        class Jobs:
            def __init__(self) -> None:
                self.states = {"a": "new"}

            def state(self, job_id: str = "a") -> str:
                return self.states[job_id].upper()

        def level(is_set: bool) -> int:
            return int("1" if is_set else "")  # expect: CRASH
        """,
    )
