"""Each test in these samples is named after the verdict that it must get."""

import pytest

from refute.suite.judge import Judge
from refute.syntax.text import Unreadable

HEADER = """
import contextlib, time, unittest, pytest
from unittest import mock
from unittest.mock import MagicMock, Mock, patch
import shop
from shop import Cart, total
"""

CONSTANTS = """
def test_vacuous_true(): assert True
def test_vacuous_empty(): pass
def test_vacuous_docstring(): "Checks the total."
def test_vacuous_print(): print("ok")
def test_vacuous_tuple(): assert (total([1]) == 2, "wrong total")
def test_vacuous_arithmetic(): assert 2 * 3 + 1 == 7
def test_vacuous_or_true(): assert total([1]) == 2 or True
def test_vacuous_or_constant(): assert total([1]) == 2 or 3
def test_vacuous_length(): assert len(shop.items()) >= 0
def test_vacuous_generator(): assert (item.ok for item in shop.items())
def test_vacuous_result_ignored():
    result = total([1])
    assert True
def test_vacuous_either_way():
    result = total([1])
    assert result is None or result is not None
def test_vacuous_own_data():
    data = {"a": [1, 2]}
    assert len(data["a"]) == 2
def test_sound_false_marks_a_failure():
    try:
        total(None)
        assert False
    except TypeError:
        assert True
def test_sound_list_filled_by_production():
    seen = []
    shop.each(seen.append)
    assert seen == []
def test_sound_flag_set_by_callback():
    quiet = True
    def noise():
        nonlocal quiet
        quiet = False
    shop.each(noise)
    assert quiet
def test_sound_huge_power_is_not_evaluated(): assert 9 ** 9 ** 9 > 0
def test_sound_starred_tuple(): assert (*shop.items(),)
"""

ITSELF = """
def test_vacuous_same_name():
    result = total([1])
    assert result == result
def test_vacuous_alias():
    result = total([1])
    expected = result
    assert result == expected
def test_vacuous_attribute():
    cart = Cart()
    assert cart.size == cart.size
def test_weak_call_twice(): assert total([1]) == total([1])
def test_sound_equality_is_the_subject():
    cart = Cart()
    assert cart == cart
def test_sound_two_objects(): assert Cart() == Cart()
def test_sound_property_keeps_its_object():
    cart = Cart()
    assert cart.lines is cart.lines
def test_sound_rebound():
    size = total([1])
    before = size
    size = total([1, 0])
    assert size == before
"""

FLOW = """
def test_vacuous_swallowed():
    try:
        assert total([1]) == 2
    except AssertionError:
        pass
def test_vacuous_logged():
    try:
        assert total([1]) == 2
    except Exception as error:
        print(error)
def test_vacuous_suppressed():
    with contextlib.suppress(AssertionError):
        assert total([1]) == 2
def test_vacuous_all_errors_dropped():
    try:
        total([1])
    except Exception:
        pass
def test_vacuous_after_return():
    return
    assert total([1]) == 2
def test_vacuous_if_false():
    if False:
        assert total([1]) == 2
def test_vacuous_no_cases():
    cases = []
    for case in cases:
        assert total(case) == 2
def test_vacuous_inner_never_called():
    def check():
        assert total([1]) == 2
def test_sound_other_error_dropped():
    try:
        assert total([1]) == 2
    except KeyError:
        pass
def test_sound_raised_again():
    try:
        assert total([1]) == 2
    except AssertionError:
        print("context")
        raise
def test_sound_pytest_fail_passes_through():
    try:
        total(None)
        pytest.fail("no error")
    except Exception:
        pass
def test_sound_retry():
    for _ in range(3):
        try:
            assert total([1]) == 2
            break
        except AssertionError:
            pass
    else:
        raise TimeoutError
def test_sound_callback():
    def check(item):
        assert item == 1
    shop.each(check)
def test_sound_raises():
    with pytest.raises(TypeError):
        total(None)
def test_weak_metaclass():
    class Other(metaclass=shop.Meta): pass
def test_sound_inner_reached_through_a_decorator(as_module):
    @as_module
    def module():
        def inner(): assert total([1]) == 1
    module.inner()
def test_weak_smoke(): total([1])
def test_weak_got_this_far():
    total([1])
    assert True
def test_weak_import(): import shop.extras
def test_weak_attribute(): shop.VERSION
def test_weak_not_none(): assert total([1]) is not None
def test_weak_any_error():
    with pytest.raises(Exception):
        total(None)
@pytest.mark.xfail(strict=True)
def test_sound_passing_fails_the_run(): assert True
def test_skipped_inside(): pytest.skip("later")
@pytest.mark.skip
def test_skipped_placeholder(): pass
"""

MOCKS = """
def test_vacuous_return_value():
    price = Mock(return_value=3)
    assert price() == 3
def test_vacuous_called_by_the_test():
    send = MagicMock()
    send("a")
    send.assert_called_once_with("a")
def test_vacuous_patched_subject():
    with patch("shop.total", return_value=3):
        assert shop.total([1]) == 3
@patch("shop.total")
def test_vacuous_decorated(fake):
    fake.return_value = 3
    assert shop.total([1]) == 3
def test_vacuous_beside_production(gateway):
    gateway.charge.return_value = "ok"
    cart = Cart(gateway)
    assert gateway.charge() == "ok"
def test_vacuous_assertion_not_called():
    send = Mock()
    shop.notify(send)
    send.assert_called_once
def test_sound_production_may_replace_the_mock(till):
    till.is_open = Mock(return_value=True)
    shop.close(till)
    assert till.is_open() is True
def test_sound_called_by_production():
    send = Mock()
    shop.notify(send)
    send.assert_called_once_with("a")
def test_sound_passes_through_production():
    with patch("shop.price", return_value=3):
        assert shop.total([1]) == 3
def test_sound_imported_before_the_patch():
    with patch("shop.total", return_value=3):
        assert total([1]) == 3
def test_sound_other_method_of_the_patched_object():
    with patch.object(shop, "price", return_value=3):
        assert shop.total([1]) == 3
"""

HELPERS = """
def same_total(items, expected): assert total(items) == expected
def through(items): same_total(items, 1)
def nothing(): pass
def again(): again()
@pytest.fixture
def audited():
    cart = Cart()
    yield cart
    assert cart.closed
def test_sound_helper(): through([1])
def test_sound_fixture(audited): audited.close()
def test_sound_helper_from_a_plugin(golden): golden(total([1]))
def test_sound_recursion(): again()
def test_weak_unknown_fixture(database): pass
def test_vacuous_idle_helper(): nothing()
@pytest.mark.parametrize("n", [1, 2])
def test_vacuous_parameters(n, tmp_path): pass
def test_vacuous_swallowed_helper():
    with contextlib.suppress(BaseException):
        through([1])
class Opening(unittest.TestCase):
    @classmethod
    def setUpClass(cls): shop.start()
    def test_weak_only_runs_the_set_up(self): pass
class Totals(unittest.TestCase):
    def same(self, items): self.assertEqual(total(items), 1)
    def test_sound_method(self): self.same([1])
    def test_sound_raises(self): self.assertRaises(TypeError, total, None)
    def differs(self, a):
        if a: raise self.failureException(a)
    def test_sound_helper_that_raises(self): self.differs(total([]))
    def test_sound_alias_of_an_inherited_helper(self):
        alike = self.closeEnough
        alike(total([1]), 1)
    def test_sound_alias(self):
        equal = self.assertEqual
        equal(total([1]), 1)
    def test_vacuous_true(self): self.assertTrue(True)
    def test_vacuous_equal(self): self.assertEqual(1, 1)
    def test_vacuous_meant_equal(self): self.assertTrue([1], total([1]))
    def test_weak_not_none(self): self.assertIsNotNone(total([1]))
"""


@pytest.mark.parametrize("sample", ["CONSTANTS", "ITSELF", "FLOW", "MOCKS", "HELPERS"])
def test_each_test_gets_the_verdict_in_its_name(sample):
    text = HEADER + globals()[sample]
    tests = Judge().tests("tests/test_shop.py", text)
    assert len(tests) == text.count("def test_")
    wrong = {t.name: t.reason for t in tests if f"test_{t.verdict}_" not in t.name}
    assert wrong == {}


def names(text, path="tests/test_shop.py", files=None):
    return [test.name for test in Judge((files or {}).get).tests(path, text)]


def test_only_what_a_runner_collects_is_a_test():
    text = """
import pytest, unittest
@pytest.fixture
def test_data(): pass
def test_outer():
    def test_inner(): pass
def test_opted_out(): pass
test_opted_out.__test__ = False
class Helper:
    def test_no(self): pass
class TestWithInit:
    def __init__(self): pass
    def test_no(self): pass
class TestHidden:
    __test__ = False
    def test_no(self): pass
class Mixin:
    def test_inherited(self): pass
    def test_placeholder(self): pass
class Real(Mixin, unittest.TestCase):
    def test_placeholder(self): pass
    class Sample(unittest.TestCase):
        def test_no(self): pass
def test_view(request): return "page"
class TestOuter:
    class TestInner:
        async def test_nested(self): pass
"""
    assert names(text) == [
        "test_outer",
        "Mixin.test_inherited",
        "Real.test_placeholder",
        "TestOuter.TestInner.test_nested",
    ]
    assert names(text, "shop/tests.py") == ["Mixin.test_inherited", "Real.test_placeholder"]
    assert names(text, "shop/cart.py") == []


@pytest.mark.parametrize(
    "files",
    [
        {"pytest.ini": "[pytest]\npython_files = check_*.py\npython_functions = *_works"},
        {"setup.cfg": "[tool:pytest]\npython_files = check_*.py\npython_functions = it_"},
        {"pyproject.toml": "[tool.pytest]\npython_files = ['check_*']\npython_functions = ['it']"},
    ],
)
def test_pytest_settings_decide_the_names(files):
    assert names("def it_works(): pass\ndef test_no(): pass", "check_a.py", files) == ["it_works"]


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "[tool.pytest.ini_options]\ntestpaths = ['unit']"},
        {"tox.ini": "[pytest]\nnorecursedirs = data"},
        {"pytest.ini": "[pytest]\naddopts = -q --ignore=tests/data"},
        {
            "pytest.ini": "[pytest]\ntestpaths=tests\nnorecursedirs=data",
            "tests/data/tox.ini": "[pytest]",
        },
        {"tests/conftest.py": "collect_ignore_glob = ['data/*']"},
    ],
)
def test_pytest_settings_decide_the_folders(files):
    assert names("def test_a(): pass", "tests/data/test_a.py") == ["test_a"]
    assert names("def test_a(): pass", "tests/data/test_a.py", files) == []


def test_helpers_and_fixtures_are_followed_into_other_files():
    files = {
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef cart():\n yield\n assert done()",
        "tests/tools.py": "def same(a, b):\n assert a == b\ndef build():\n return Cart()",
    }
    text = """
from .tools import same, build
def test_a(): same(total([1]), 1)
def test_b(cart): cart.close()
def test_c(): build()
"""
    verdicts = [
        test.verdict for test in Judge(files.get, files.keys).tests("tests/test_a.py", text)
    ]
    assert verdicts == ["sound", "sound", "weak"]


def test_helpers_are_followed_through_renames_stars_and_decorators():
    files = {
        "tests/kit/__init__.py": "from .plain import same as equal\nfrom .wrapped import *",
        "tests/kit/plain.py": "def same(a, b):\n assert a == b",
        "tests/kit/wrapped.py": "def near(a):\n assert a < 1\n@traced\ndef far(a):\n assert a > 1",
        "shop.py": "def audit(a):\n assert a",
    }
    text = """
from kit import equal, near
from kit import wrapped
from shop import audit
def test_a(): equal(total([1]), 1)
def test_b(): near(total([1]))
def test_c(): wrapped.far(total([1]))
def test_d(): audit(1)
"""
    tests = Judge(files.get, files.keys).tests("tests/unit/test_a.py", text)
    assert [test.verdict for test in tests] == ["sound", "sound", "sound", "weak"]


def test_a_package_named_test_is_the_projects_own():
    base = "import unittest\nclass Base(unittest.TestCase):\n def tearDown(self): assert done()"
    files = {"test/__init__.py": "", "test/kit.py": base}
    text = "from test import kit\nclass Cart(kit.Base):\n def test_a(self): close()"
    [test] = Judge(files.get, files.keys).tests("test/test_a.py", text)
    assert test.verdict == "sound"


def test_fixtures_and_mocks_are_known_as_the_checks_of_names_know_them():
    files = {
        "tests/conftest.py": "from kit import *",
        "tests/kit.py": "import pytest\n@pytest.fixture\ndef cart():\n yield\n assert done()",
    }
    text = """
from unittest import mock
stub = mock.patch
def test_a(cart): cart.close()
@mock.patch("shop.send")
class TestB:
    def test_b(self, cart): cart.close()
def test_c():
    with stub("shop.total", return_value=3) as total:
        assert total() == 3
"""
    tests = Judge(files.get, files.keys).tests("tests/test_a.py", text)
    assert [test.verdict for test in tests] == ["sound", "weak", "vacuous"]


def test_a_test_whose_name_is_taken_again_never_runs():
    first, second = Judge().tests(
        "test_a.py", "def test_a(): assert f(1)\ndef test_a(): assert f(2)"
    )
    assert first.cannot_fail
    assert first.reason == "it never runs: line 2 defines the same name again"
    assert not second.cannot_fail


def test_the_reason_points_at_the_assertion():
    [test] = Judge().tests("test_a.py", "\ufeff@mark\r\ndef test_é():\r\n  x = 'é'; assert x\r\n")
    assert (test.span.line, test.span.end_line) == (1, 3)
    assert (test.name_span.column, test.name_span.end_column) == (5, 11)
    assert (test.reason_span.line, test.reason_span.column) == (3, 12)
    assert test.reason == "`assert x` is always true"


def test_a_file_that_does_not_parse_is_not_a_pass():
    with pytest.raises(Unreadable, match="syntax error on line 1"):
        Judge().tests("test_a.py", "def test_a(:")
