"""Whole probes of small programs. An unmarked function is correct, and must not be accused."""

from probe_support import assert_as_marked, only, probed, replay


def test_crashes(project):
    result = assert_as_marked(
        project,
        '''
        def variance(samples: list[float]) -> float:
            """:param samples: must not be empty"""
            return sum(samples) / (len(samples) - 1)  # expect: CRASH variance([0.0])

        def grade(score: int) -> str:
            """The letter for a score between 0 and 100."""
            return "FFFFFFDCBA"[score // 10]  # expect: CRASH grade(100)

        def parse_pair(text: str) -> tuple[str, str]:
            """Raises ValueError on malformed text."""
            return text.split("=")[0], text.split("=")[1]  # expect: CRASH parse_pair('')

        def fee(amount: int, country: str) -> float:
            if country == "CH" and amount > 25 * 1000:
                return amount * rate  # expect: CRASH fee(25001, 'CH')
            return 1.0

        def after_mark(data: bytes) -> int:
            if data.startswith(b"\\xfe\\xff"):
                return data[2]  # expect: CRASH after_mark(b'\\xfe\\xff')
            return 0

        def factorial(n: int) -> int:
            return 1 if n == 1 else n * factorial(n - 1)  # expect: CRASH factorial(0)

        def nick(user: dict[str, str]) -> str:
            """Every key is optional."""
            return user["nick"]  # expect: CRASH nick({})

        def port(address: str) -> str:
            """
            >>> port("tcp+tls://host.example:80")
            '80'
            """
            if address.partition(":")[0][::-1] == "slt+pct":
                return address.split(":")[2]  # expect: CRASH port('tcp+tls')
            return ""
        ''',
    )
    for finding in result.findings:
        assert replay(result, finding).partition(":")[0] in finding.detail.split(" raises ")[1]


def test_refusals_and_extremes_are_no_crash(project):
    assert_as_marked(
        project,
        '''
        import ast, math, re
        from typing import Any

        def guarded(n: int) -> float:
            if not n:
                raise ArithmeticError
            assert n != 1
            return 1 / (n - 1) / n

        def lookup(table: dict[str, int], key: str) -> int:
            """A missing key is a LookupError."""
            return table[key]

        def hex_to_int(text: str) -> int:
            return int(text, 16)

        def payload(raw: bytes) -> str:
            return raw.decode()

        def paired(a: list[bool], b: list[bool]) -> int:
            return len(list(zip(a, b, strict=True)))

        def matches(pattern: str) -> bool:
            return bool(re.search(pattern, "a"))

        def grow(x: int) -> float:
            return math.exp(x)

        def odds(z: float) -> float:
            p = 1 / (1 + math.exp(-z))
            return p / (1 - p)

        def depth(n: int) -> int:
            return 0 if n <= 0 else 1 + depth(n - 1) + 0 * 5000

        def names(rows: list[dict[str, Any]]) -> list[str]:
            return [row["name"].strip() for row in rows]

        def evaluated(source: str) -> Any:
            return ast.literal_eval(source)

        def seconds(unit: str = "hour") -> int:
            return {"hour": 3600}[unit]

        def category(char: str) -> int:
            return ord(char)

        class Page:
            def __init__(self, text: str) -> None:
                self.lines = text.split()

        def line_of(page: Page, line: int) -> str:
            return (page.lines or [""])[line]

        def page_of(fields: dict[str, Any]) -> bool:
            return bool(Page(**fields) if len(fields) < 2 else 0)

        def head(xs: list[int]) -> int:
            # Precondition: xs is not empty.
            return xs[0]
        ''',
    )


def test_return_annotations(project):
    result = assert_as_marked(
        project,
        """
        from typing import Iterator, Literal, Optional

        def describe(code: int) -> str:  # expect: RETURN describe(499)
            if code < 499:
                return "fine"
            if code >= 500:
                return "broken"

        def halves(xs: list[int]) -> list[int]:
            return [x / 2 for x in xs]  # expect: RETURN halves([0])

        def sign(n: int) -> Literal["+", "-"]:
            return "+" if n > 0 else "-" if n else "0"  # expect: RETURN sign(0)

        def letters(text: str) -> Iterator[str]:  # expect: RETURN list(letters('a'))
            yield from map(ord, text)

        def widened(flag: bool) -> Optional[float]:
            return 1 if flag else None
        """,
    )
    assert result.findings[0].evidence == ("it reaches its end without a `return`",)
    assert result.findings[1].detail == (
        "`halves([0])` returns [0.0], which holds 0.0 (of type float), "
        "but is declared to return `list[int]`"
    )


def test_endless_is_told_from_slow(project):
    assert_as_marked(
        project,
        """
        from typing import Iterator

        def ones(n: int) -> int:
            count = 0
            while n:  # expect: HANG ones(-1)
                count, n = count + n % 2, n >> 1
            return count

        def fibonacci(n: int) -> int:
            return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

        def masks(n: int) -> int:
            mask = 0
            while mask < 2**n:
                mask += 1
            return mask

        def forever(flag: bool) -> Iterator[bool]:
            while True:
                yield flag
        """,
    )


def test_each_promise_of_the_catalogue(project):
    result = assert_as_marked(
        project,
        '''
        def sorted_sizes(xs: list[int]) -> list[int]:
            return [abs(x) for x in sorted(xs)]  # expect: PROPERTY

        def tags(raw: list[str]) -> list[str]:
            """The result contains no duplicates."""
            return [tag.lower() for tag in dict.fromkeys(raw)]  # expect: PROPERTY

        def smooth(xs: list[int]) -> list[int]:
            """The output has the same length as the input."""
            return [a + b for a, b in zip(xs, xs[1:])]  # expect: PROPERTY smooth([0])

        def angle(degrees: int) -> int:
            """Normalise an angle to [0, 360)."""
            return degrees % 360 or 360  # expect: PROPERTY angle(0)

        def left(spent: int) -> int:
            """What is left, never negative."""
            return 7 - spent  # expect: PROPERTY left(8)

        def top(scores: list[int]) -> list[int]:
            """Does not modify its input."""
            scores.sort()
            return scores[-1:]  # expect: PROPERTY

        def peak(xs: list[int]) -> int:
            """xs must be non-empty. Raises ValueError if xs is empty."""
            return max(xs, default=0)  # expect: PROPERTY peak([])

        def squeeze(text: str) -> str:
            """Idempotent."""
            return text.replace("  ", " ")  # expect: PROPERTY squeeze(squeeze('   '))

        def escape(text: str) -> str:
            return text.replace("&", "&&")

        def unescape(text: str) -> str:  # expect: PROPERTY unescape(escape('&'))
            """The inverse of `escape`."""
            return text.replace("&&", "")
        ''',
    )
    assert result.findings[4].detail == (
        '`left(8)` returns -1, which is below 0; the docstring says "What is left, never negative"'
    )
    assert result.findings[0].detail.endswith("which is not sorted; its name is `sorted_sizes`")
    assert [replay(result, finding) for finding in result.findings[-3:]] == [""] * 3


def test_promises_that_are_kept(project):
    result = assert_as_marked(
        project,
        '''
        def find(xs: list[int], x: int) -> int:
            """Return a non-negative index, or -1 when x is absent."""
            return xs.index(x) if x in xs else -1

        def clamp(x: float, low: float, high: float) -> float:
            """Clamp x between low and high."""
            return max(low, min(high, x))

        def ordered(xs: list[int], reverse: bool = False) -> list[int]:
            """Return the numbers in ascending order."""
            return sorted(xs, reverse=reverse)

        def chunks(xs: list[int], size: int) -> list[list[int]]:
            """An empty list gives []. Raises ValueError if size is less than 1."""
            if xs and size < 1:
                raise ValueError
            return [xs[at : at + size] for at in range(0, len(xs), size or 1)]

        def to_number(text: str) -> int:
            return int(text)

        def to_text(n: int) -> str:
            """Inverse of to_number."""
            return str(n)
        ''',
    )
    assert [each.properties for each in result.functions] == [
        ("never-negative",),
        ("within-bounds",),
        ("sorted",),
        ("raises",),
        (),
        ("inverse-of",),
    ]


def test_a_precondition_that_cannot_be_read_gives_neither_a_finding_nor_a_pass(project):
    result = only(
        project,
        '''
        def slope(dx: int, dy: int) -> float:
            """The line must not be vertical."""
            return dy / dx
        ''',
    )
    assert (result.status, result.finding) == ("UNCHECKED", None)
    assert "`slope(0, 0)` raises ZeroDivisionError" in result.reason
    assert '"The line must not be vertical"' in result.reason


def test_an_unread_sentence_about_an_argument_that_was_left_out_excludes_nothing(project):
    text = '''
        def first(xs: list[int], modulus: int = 7) -> int:
            """:param modulus: must be prime"""
            return xs[0] % modulus
        '''
    assert only(project, text).finding.repro == "first([])"


def test_an_unread_sentence_excuses_only_what_it_could_account_for(project):
    result = probed(
        project,
        '''
        def apart(xs: list[int], digits: int) -> float:
            """:param digits: typically no more than the display has"""
            return round(1 / len(xs), digits)

        def related(xs: list[int], k: int) -> int:
            """:param k: must name a place that is taken"""
            return xs[k]

        def always_wrong(n: int) -> int:
            """n must be prime."""
            return n / 2

        def sometimes_wrong(n: int) -> int:
            """n must be prime."""
            return 2**n

        def forgotten(n: int) -> int:
            """The fee. The first 5 are free."""
            if n != 5:
                return n
        ''',
    )
    assert [each.status for each in result.functions] == [
        *("VIOLATED", "UNCHECKED", "VIOLATED", "UNCHECKED", "VIOLATED")
    ]


def test_a_failure_that_a_fresh_process_does_not_repeat_is_not_reported(project):
    result = only(
        project,
        """
        SEEN = []

        def wears_out(n: int) -> int:
            SEEN.append(n)
            return 1 // (len(SEEN) < 3)
        """,
    )
    assert result.status == "UNCHECKED"
    assert result.reason.endswith("but not in a fresh process")


def test_a_crash_in_a_helper_is_shown_at_the_call(project):
    (finding,) = probed(
        project,
        """
        def _first(xs):
            return xs[0]

        def größe(xs: list[int]) -> int:
            é = 1; return é + _first(xs)
        """,
    ).findings
    assert (finding.span.line, finding.span.column, finding.span.end_column) == (6, 23, 33)
    assert finding.evidence == ("raised on line 3: return xs[0]",)
