"""Each test in these samples is named after the verdict that it must get."""

import pytest

from refute.suite.judge import Judge
from refute.syntax.text import Unreadable

JAVASCRIPT = """
import { total, notify } from "../src/shop";
function sameTotal(items, n) { expect(total(items)).toBe(n); }
const through = (items) => sameTotal(items, 1);
describe("shop", () => {
  it("vacuous true", () => { expect(true).toBe(true); });
  it("vacuous empty", () => {});
  it("vacuous sum", () => expect(1 + 1).toEqual(2));
  it("vacuous itself", () => { const n = total([1]); expect(n).toBe(n); });
  it("vacuous no matcher", () => { expect(total([1]) === 2); });
  it("vacuous matcher not called", () => { expect(total([1])).toBeTruthy; });
  it("vacuous swallowed", () => { try { expect(total([1])).toBe(2); } catch (e) {} });
  it("vacuous after return", () => { return; expect(total([1])).toBe(2); });
  it("vacuous if false", () => { if (false) { expect(total([1])).toBe(2); } });
  it("vacuous assert", () => { assert.ok(true); });
  it("vacuous mock", () => { const f = jest.fn(); f(1); expect(f).toHaveBeenCalledWith(1); });
  it("vacuous echo", () => { api.get.mockReturnValue(3); expect(api.get()).toBe(3); });
  it("weak smoke", () => { total([1]); });
  it("weak got this far", () => { total([1]); expect(true).toBe(true); });
  it("weak defined", () => { expect(total([1])).toBeDefined(); });
  it("sound value", async () => { await expect(total([1])).resolves.toBe(1); });
  it("sound poll", async () => { await expect.poll(() => total([1])).toBe(1); });
  it("sound helper", () => { through([1]); });
  it("sound chai", () => { expect(total([])).to.be.false; });
  it("sound should", () => { total([1]).should.equal(1); });
  it("sound done", (done) => { notify(done); });
  it("sound mock", () => { const f = vi.fn(); notify(f); expect(f).toHaveBeenCalled(); });
  it("sound marker", () => { try { total(); expect(true).toBe(false); } catch (e) { throw e; } });
  it("sound counter", () => { let n = 0; notify(() => n++); expect(n).toBe(0); });
  it.each([1, 2])("sound each %i", (n) => { expect(total([n])).toBe(n); });
  it("sound context", (t) => { t.is(total([1]), 1); });
  it.skip("skipped one", () => {});
  it.todo("skipped todo");
});
"""

GO = """package shop

func helper(t *testing.T) {}
func TestMain(m *testing.M) { m.Run() }
func Testimony(t *testing.T) {}
func Test_vacuous_empty(t *testing.T) {}
func Test_vacuous_log(t *testing.T) { t.Log("ok") }
func Test_vacuous_true(t *testing.T) { assert.True(t, true) }
func Test_vacuous_if_false(t *testing.T) { if false { t.Fatal("no") } }
func Test_vacuous_itself(t *testing.T) {
	got := Total(1)
	if got != got { t.Errorf("no") }
}
func Test_vacuous_testify_itself(t *testing.T) {
	got := Total(1)
	require.Equal(t, got, got)
}
func Test_vacuous_after_return(t *testing.T) {
	return
	t.Fatal("no")
}
func Test_weak_smoke(t *testing.T) { Total(1) }
func Test_weak_only_logs(t *testing.T) { if Total(1) != 1 { t.Log("wrong") } }
func Test_sound_value(t *testing.T) { if Total(1) != 1 { t.Error("wrong") } }
func Test_sound_helper(t *testing.T) { sameTotal(t, 1) }
func Test_sound_subtest(t *testing.T) {
	t.Run("a", func(u *testing.T) { if Total(1) != 1 { u.Fail() } })
}
func Test_sound_filled_through_a_pointer(t *testing.T) {
	n := 0
	Fill(&n)
	if n != 0 { t.Fail() }
}
func (s *Shop) Test_sound_suite() { s.Equal(1, Total(1)) }
func Test_skipped_always(t *testing.T) { t.Skip("later") }
"""


@pytest.mark.parametrize("path", ["shop.test.js", "shop.spec.ts", "__tests__/shop.tsx"])
def test_javascript_and_typescript(path):
    tests = Judge().tests(path, JAVASCRIPT)
    assert len(tests) == JAVASCRIPT.count("\n  it")
    assert {t.name: t.reason for t in tests if not t.name.startswith(f"shop > {t.verdict} ")} == {}


def test_go():
    tests = Judge().tests("shop_test.go", GO)
    assert len(tests) == GO.count("Test_")
    assert {t.name: t.reason for t in tests if f"Test_{t.verdict}_" not in t.name} == {}


def test_a_file_that_does_not_parse_is_not_a_pass():
    with pytest.raises(Unreadable, match="on line 2"):
        Judge().tests("a.test.js", "\nit('a', () => { ]] });")
