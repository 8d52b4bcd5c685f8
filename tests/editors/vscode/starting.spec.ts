/** When the server must not start, and when it cannot. */

import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { ROOT } from "./tools";
import { Workbench } from "./workbench";

const SETTINGS = "editor/user/Machine/settings.json";

test.describe.configure({ mode: "serial" });

const editor = Workbench.shared((scratch) => {
  const failing = `#!/bin/sh\ntouch "${scratch.path("ran")}"\necho "cannot go on" >&2\nexit 1\n`;
  chmodSync(scratch.write("app/failing", failing), 0o755);
  scratch.write(SETTINGS, { "refute.path": "./failing" });
  scratch.write("app/.vscode/settings.json", { "refute.path": "./not-heeded" });
  const file = scratch.write("app/app.py", "import json\njson.serialise(1)\n");
  return { workspace: scratch.path("app"), file, askForTrust: true };
});

test("nothing runs until the workspace is trusted", async () => {
  await editor.page.getByRole("button", { name: "No, I don't trust" }).click();
  await editor.command("Developer: Show Running Extensions");
  await expect(editor.page.locator(".runtime-extensions-editor .extension").first()).toBeVisible();
  expect(editor.codeServer.log()).toBe("");
  expect(existsSync(editor.scratch.path("ran"))).toBe(false);
  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await expect.poll(() => existsSync(editor.scratch.path("ran"))).toBe(true);
});

test("a server that fails gives one message, with the remedy and the log", async () => {
  const notice = editor.notice("correct or clear the setting");
  await expect(notice).toBeVisible();
  await expect(editor.errorNotices).toHaveCount(1);
  await expect(editor.status).toContainText("not running");
  await editor.screenshot("failed");
  await notice.getByRole("button", { name: "Show Log" }).click();
  await expect(editor.page.locator(".output-view .view-lines")).toBeVisible();
  await expect.poll(() => editor.codeServer.log()).toContain("cannot go on");
});

test("correcting the setting starts the server", async () => {
  await editor.open("app/app.py");
  editor.scratch.write(SETTINGS, { "refute.path": "./missing" });
  await expect(editor.notice("names no program")).toBeVisible();
  editor.scratch.write(SETTINGS, { "refute.path": join(ROOT, ".venv/bin/refute") });
  await expect(editor.status).toContainText("refute: Python 3");
  await expect(editor.squiggles("error")).toHaveCount(1);
});

test("the palette restarts it", async () => {
  const starts = () => editor.codeServer.log().match(/Starting /g)?.length ?? 0;
  const before = starts();
  await editor.command("refute: Restart Server");
  await expect.poll(starts).toBeGreaterThan(before);
  await expect(editor.squiggles("error")).toHaveCount(1);
});
