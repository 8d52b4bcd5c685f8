/** A day's work, with only the VSIX and an environment that has an old attrs and no pygls. */

import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { devNull } from "node:os";
import { expect, test } from "@playwright/test";
import { tool } from "./tools";
import { Workbench } from "./workbench";

const editor = Workbench.shared((scratch) => {
  const workspace = scratch.copy("editors", "shop");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...args], {
      cwd: workspace,
      env: { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" },
    });
  git("init", "--quiet", "--initial-branch=main");
  git("add", ".");
  git("commit", "--quiet", "--message=Start");
  git("switch", "--quiet", "--create", "change");
  scratch.write("shop/notes.txt", "Nothing else changed.\n");
  git("add", ".");
  git("commit", "--quiet", "--message=Add notes");
  scratch.write("shop/pull.md", "Renamed `first_item` to `page_start` everywhere.\n");
  scratch.write("shop/.vscode/settings.json", { "refute.runOnSave": true });
  scratch.environment("shop/.venv", "python3.14", "attrs==19.3.0", "pytest==8.4.2");
  return { workspace, file: scratch.path("shop/export.py") };
});

test.afterEach(async () => {
  expect(await editor.errorNotices.allTextContents()).toEqual([]);
  expect(editor.codeServer.log()).not.toContain("Traceback");
  if (await editor.notice("refute").count()) {
    await editor.command("Notifications: Clear All Notifications");
  }
});

test("made-up names are red, and an import that was not checked is not", async () => {
  await expect(editor.squiggles("error")).toHaveCount(2);
  await expect(editor.squiggles("info")).toHaveCount(1);
});

test("the status item names the interpreter and what was not checked", async () => {
  await expect(editor.status).toHaveText(/refute: Python 3\.14\.\d+ · 1 not checked/);
  const tooltip = await editor.hover(editor.status, "Not checked: humanize");
  await expect(tooltip).toContainText(".venv/bin/python");
  await editor.screenshot("status");
});

test("closed files are in Problems, judged by the workspace's packages", async () => {
  await editor.showProblems();
  await expect(editor.problem(/math.*has no attribute.*average/)).toBeVisible();
  // The bundle has a new attrs and pygls, and neither may stand in for the project's.
  await expect(editor.problem(/attr.*has no attribute.*define/)).toBeVisible();
  await expect(editor.problem(/pygls.*not checked/)).toBeVisible();
  await editor.command("refute: Check Workspace");
  await expect(editor.notice(/in \d+ files/)).toBeVisible();
});

test("hover gives the claim, who was asked and the real name", async () => {
  const hover = await editor.hover(editor.squiggles("error").first(), "Asked Python");
  await expect(hover).toContainText(/copy_tree.*copytree.*Python 3\.14/s);
  await expect(hover).toContainText("Quick Fix");
  await editor.screenshot("hover");
  await editor.command("View: Toggle Panel Visibility");
});

test("a finding is copied with its evidence", async () => {
  await editor.open("shop/export.py", 9, 14);
  await editor.quickFix("Copy the finding");
  await expect
    .poll(() => editor.page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/export\.py:9.*ATTR.*copytree/s);
});

test("one fix rewrites a name and another fixes a call", async () => {
  await editor.open("shop/export.py", 9, 14);
  await editor.quickFix("Rewrite:");
  await expect(editor.text).toContainText('shutil.copytree("templates", folder)');
  await expect(editor.squiggles("error")).toHaveCount(1);
  await editor.open("shop/export.py", 11, 41);
  await editor.quickFix("Fix the call: rename");
  await expect(editor.text).toContainText("pages_needed(len(orders), per_page=20)");
  await expect(editor.squiggles("error")).toHaveCount(0);
});

test("a workspace's own settings cannot make saving run its code", async () => {
  await editor.open("shop/paging.py");
  await editor.command("File: Save");
  await editor.open("shop/paging.py", 16);
  await editor.command("refute: Run Examples Here");
  await expect(editor.lens("1 example held")).toBeVisible();
  await expect(editor.lens("Run 2 examples")).toBeVisible();
});

test("a lens runs a function's examples", async () => {
  await editor.open("shop/paging.py");
  await editor.lens("Run 2 examples").click();
  await expect(editor.lens("1 of 2 examples did not hold")).toBeVisible();
  await editor.hover(editor.squiggles("error"), "was stated to give `4` but gave `3`");
  await editor.screenshot("contract");
});

test("the palette runs the examples of the file and of the workspace", async () => {
  await editor.open("shop/paging.py");
  await editor.command("refute: Run Examples in File");
  await expect(editor.notice(/1 of 3 examples did not hold.*paging\.py/)).toBeVisible();
  await editor.command("refute: Run Examples in Workspace");
  await expect(editor.notice(/1 of 3 examples did not hold.*workspace/)).toBeVisible();
});

test("probing needs nothing but the bundle", async () => {
  await editor.open("shop/paging.py", 22);
  await editor.command("refute: Probe Function");
  await expect(editor.notice(/mean: found a failing input/)).toBeVisible();
  await editor.screenshot("probe");
});

test("a Markdown file is checked as a pull request's description", async () => {
  await editor.open("shop/pull.md");
  await editor.command("refute: Check as Pull Request Description");
  await editor.hover(editor.squiggles("error").or(editor.squiggles("warning")), "first_item");
  await editor.screenshot("claims");
});

test("an untitled buffer is checked", async () => {
  await editor.command("File: New Untitled Text File");
  await expect(editor.activeTab).toContainText("Untitled");
  await editor.page.keyboard.insertText("import math; math.sqrt(2, 3)");
  await editor.command("Change Language Mode");
  await editor.pick("Python");
  await editor.hover(editor.squiggles("error"), "ARITY");
});

test("the server runs on the workspace's Python, and comes back when it is killed", async () => {
  await editor.open("shop/closed.py");
  await expect(editor.squiggles("error")).toHaveCount(1);
  const [server] = editor.codeServer.servers();
  if (!server) throw new Error("no server is running");
  const [python = ""] = server.command.split(" -I -S ");
  expect(realpathSync(python)).toBe(realpathSync(tool("python3.14")));
  process.kill(server.pid, "SIGKILL");
  await editor.page.keyboard.insertText("import os; os.getpwd()\n");
  await expect(editor.squiggles("error")).toHaveCount(2);
  await expect.poll(() => editor.codeServer.servers()).toHaveLength(1);
});

// Last, because a notebook's squiggles stay in the page once it has been open.
test("a notebook's cell sees the names of the cells above it", async () => {
  await editor.open("shop/analysis.ipynb");
  await expect(editor.squiggles("error")).toHaveCount(1);
  const hover = await editor.hover(editor.squiggles("error"), "Asked Python");
  await expect(hover).toContainText(/statistics.* has no attribute .*average/);
  await expect(editor.status).toContainText("Python 3.14");
  await editor.screenshot("notebook");
});
