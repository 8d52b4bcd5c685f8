"""A small repository in three languages, and changes to it, for the tests of verdicts."""

BASE = {
    "pyproject.toml": """\
[project]
name = "inn"
version = "1.2.0"
dependencies = [
    "httpx>=0.27",
    "PyYAML>=6.0",
]
""",
    "README.md": "# inn\n\nBooks rooms.\n",
    "CHANGELOG.md": "# Changes\n",
    "docs/usage.md": "Call `quote`.\n",
    "inn/__init__.py": "from inn.rates import nightly\n",
    "inn/rates.py": '''\
MAX_NIGHTS = 28


def nightly(room, weekend=False):
    """The price of one night."""
    base = room["price"]
    return base * 2 if weekend else base


def old_rate(room):
    return 50


def _cents(amount):
    return amount * 100


def is_long(nights):
    if nights < 0:
        raise ValueError(nights)
    return nights > MAX_NIGHTS
''',
    "inn/booking.py": """\
from . import rates
from .rates import nightly as per_night


class Booking:
    def __init__(self, room, nights):
        self.room = room
        self.nights = nights

    def cost(self):
        return per_night(self.room, weekend=False) * self.nights

    def update(self, nights):
        self.nights = nights

    def summary(self):
        return f"{self.cost()} {rates.is_long(self.nights)}"


def quote(room, nights):
    return Booking(room, nights).summary()
""",
    "inn/desk.py": """\
import argparse

from inn.booking import Booking


def extend(booking: Booking, notes):
    booking.update(booking.nights + 1)
    notes.update(extended=True)


def parser():
    made = argparse.ArgumentParser()
    made.add_argument("--loud", action="store_true")
    return made
""",
    "tests/test_rates.py": """\
from inn import rates


def test_nightly():
    assert rates.nightly({"price": 3}) == 3
""",
    "web/package.json": """\
{
  "name": "web",
  "version": "0.3.0",
  "dependencies": {
    "dayjs": "^1.11.0"
  }
}
""",
    "web/src/dates.ts": """\
export const LIMIT = 7;

export function span(from: number, to: number): number {
  return to - from;
}

export class Calendar {
  days: number[] = [];

  mark(day: number) {
    this.days.push(day);
  }

  markAll(days: number[]) {
    days.forEach((day) => this.mark(day));
  }
}
""",
    "web/src/view.ts": """\
import { span } from "./dates.js";

export const label = (a: number, b: number) => `${span(a, b)} nights`;
""",
    "web/src/old.js": "function shout(s) {\n  return s + '!';\n}\nmodule.exports = { shout };\n",
    "web/src/main.js": "const { shout } = require('./old');\nconsole.log(shout('hi'));\n",
    "go.mod": "module example.com/inn\n\ngo 1.22\n\nrequire (\n\tgithub.com/a/uuid v1.4.0\n)\n",
    "keys/keys.go": """\
package keys

type Ring struct {
\tsize int
}

// Cut makes a ring.
func Cut(size int) *Ring {
\treturn &Ring{size: size}
}

func (r *Ring) Size() int {
\treturn r.size
}

func (r *Ring) Full() bool {
\treturn r.Size() >= 10
}
""",
    "cmd/door/main.go": """\
package main

import "example.com/inn/keys"

func main() {
\tprintln(keys.Cut(2).Full())
}
""",
    "lib/tax.rb": 'HELP = "The rate in use"\ndef vat(x)\n  x * 0.2\nend\n',
}
RATES, BOOKING, DESK, INIT = (f"inn/{n}.py" for n in ("rates", "booking", "desk", "__init__"))
TESTS, DATES, VIEW = "tests/test_rates.py", "web/src/dates.ts", "web/src/view.ts"
KEYS, DOOR = "keys/keys.go", "cmd/door/main.go"


def swap(old, new, *paths):
    assert all(old in BASE[path] for path in paths)
    return {path: BASE[path].replace(old, new) for path in paths}


def append(path, text):
    return {path: BASE[path] + text}
