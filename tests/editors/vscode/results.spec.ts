/** Results that are listed, that age with the code, and that can be read in either theme. */

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { packageStandIns } from "./standIns";
import { Workbench } from "./workbench";

const PRICES = `import rates


def gross(net: int) -> int:
    """
    >>> gross(100)
    120
    """
    return net + net * rates.percent() // 100


def mean(values: list[int]) -> float:
    return sum(values) / len(values)
`;
const TESTS = `from prices import gross


def test_gross():
    assert gross(100) > 100


def test_call():
    gross(1)
`;

const editor = Workbench.shared(async (scratch) => {
  const workspace = scratch.copy("editors", "shop");
  scratch.write("shop/prices.py", PRICES);
  scratch.write("shop/rates.py", "import tax\n\n\ndef percent():\n    return tax.VAT\n");
  scratch.write("shop/tax.py", "VAT = 20\n");
  scratch.write("shop/tests/test_prices.py", TESTS);
  scratch.write("shop/tests/cart.test.js", "it('works', () => {})\n");
  scratch.environment("shop/.venv", "python3.14", "pytest==8.4.2");
  scratch.environment("kernel", "python3.9");
  const extensions = await packageStandIns(scratch, "jupyter");
  return { workspace, file: scratch.path("shop/prices.py"), extensions };
});

test.afterEach(async () => {
  expect(await editor.errorNotices.allTextContents()).toEqual([]);
  expect(editor.codeServer.log()).not.toContain("Traceback");
  await editor.command("Notifications: Clear All Notifications");
});

test("a result goes stale when a module two imports away is written", async () => {
  await editor.lens("Run 1 example").click();
  await expect(editor.lens("1 example held")).toBeVisible();
  await editor.notice("1 example held in gross").getByText("Show Results").click();
  editor.scratch.write("shop/tax.py", "VAT = 21\n");
  await expect(editor.lens("changed since the last run")).toBeVisible();
  await expect(editor.result("Examples (out of date)")).toBeVisible();
  await editor.screenshot("stale");
  await editor.command("refute: Clear Results");
});

test("the score lists its causes and what the bundle cannot read, and jumps", async () => {
  await editor.command("refute: Show Test Suite Score");
  await expect(editor.result(/Test suite score.*\d+\/100/)).toBeVisible();
  await editor.command("View: Toggle Maximized Panel");
  await expect(editor.result(/refute\.path.*cart\.test\.js/)).toBeVisible();
  await editor.screenshotInBothThemes("score");
  await editor.command("View: Toggle Maximized Panel");
  await editor.result("test_call").click();
  await expect(editor.activeTab).toContainText("test_prices.py");
  await expect(editor.squiggles("warning")).toHaveCount(1);
  await editor.command("refute: Clear Results");
});

test("mutation asks to save first, and lists the survivors", async () => {
  await editor.open("shop/prices.py");
  await editor.page.keyboard.insertText("# Prices.\n");
  await editor.command("refute: Mutate File");
  await editor.page.locator(".monaco-dialog-box").getByText("Save and Mutate").click();
  await expect(editor.result(/Mutation.*prices\.py.*survived/)).toBeVisible();
  expect(readFileSync(editor.scratch.path("shop/prices.py"), "utf8")).toContain("# Prices.");
  await editor.screenshot("mutants");
});

test("a failing test is named, and its row leads to it", async () => {
  editor.scratch.write("shop/tests/test_prices.py", TESTS.replace("> 100", "< 100"));
  await editor.command("refute: Mutate File");
  await expect(editor.result(/test_gross.*test_prices\.py:4/)).toBeVisible();
  await expect(editor.notice("refute.testCommand")).toBeVisible();
  await editor.screenshot("failing");
  await editor.command("refute: Clear Results");
});

test("a probe's totals are shown whole, and its functions are listed", async () => {
  await editor.open("shop/prices.py");
  await editor.command("refute: Probe File");
  await expect(editor.notice(/2 functions in prices\.py: 1 failed/)).toBeVisible();
  await expect(editor.result(/mean.*ZeroDivisionError/)).toBeVisible();
  await editor.screenshot("probe");
});

test("a hover says the finding once", async () => {
  await editor.open("shop/export.py");
  for (const theme of ["Light Modern", "Dark Modern"]) {
    await editor.useTheme(theme);
    await editor.hover(editor.squiggles("info"), "pip install");
    await editor.screenshot(`missing ${theme}`);
    const hover = await editor.hover(editor.squiggles("error").first(), "Asked Python");
    expect((await hover.innerText()).match(/has no attribute/g)).toHaveLength(1);
    await editor.screenshot(`hover ${theme}`);
  }
});

test("names are checked in Markdown and in pyproject.toml", async () => {
  editor.scratch.write("shop/README.md", "```python\nimport prices\nprices.gross(1)\n```\n");
  editor.scratch.write("shop/pyproject.toml", '[project.scripts]\nshop = "prices:gross"\n');
  for (const [name, line, column] of [
    ["README.md", 3, 8],
    ["pyproject.toml", 2, 16],
  ] as const) {
    await editor.open(`shop/${name}`, line, column);
    await editor.page.keyboard.insertText("x");
    await editor.hover(editor.squiggles("error"), "xgross");
  }
});

test("a notebook is judged by its kernel, and not by the project's environment", async () => {
  const cell = (source: string) => ({ cell_type: "code", metadata: {}, outputs: [], source });
  const cells = ["import math", "def broken(:", "math.cbrt(8)"].map(cell);
  const metadata = { language_info: { name: "python" } };
  editor.scratch.write("shop/roots.ipynb", { cells, metadata, nbformat: 4, nbformat_minor: 2 });
  await editor.open("shop/roots.ipynb");
  await expect(editor.status).toContainText("Python 3.14");
  await expect(editor.squiggles("error")).toHaveCount(1);
  editor.scratch.write("shop/.vscode/settings.json", {
    "standIn.jupyter": editor.scratch.path("kernel/bin/python"),
  });
  await expect(editor.status).toContainText("Python 3.9");
  await expect(editor.squiggles("error")).toHaveCount(2);
  await editor.screenshot("kernel");
});
