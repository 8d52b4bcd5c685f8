/** Two folders, whose environments are both too old to run the server. */

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { packageStandIns } from "./standIns";
import { tool } from "./tools";
import { Workbench } from "./workbench";

const SINCE_3_11 = "from math import cbrt\n";
const SETTINGS = "modern/.vscode/settings.json";

const editor = Workbench.shared(async (scratch) => {
  for (const folder of ["legacy", "modern"]) {
    scratch.write(`${folder}/${folder}.py`, SINCE_3_11);
    scratch.environment(`${folder}/.venv`, "python3.9");
  }
  scratch.environment("modern/new env", "python3.14");
  const folders = [{ path: "legacy" }, { path: "modern" }];
  return {
    workspace: scratch.write("both.code-workspace", { folders }),
    file: scratch.path("legacy/legacy.py"),
    extensions: await packageStandIns(scratch, "python", "vscode-python-envs"),
  };
});

async function expectVerdictOf(version: "3.9" | "3.14"): Promise<void> {
  await expect(editor.status).toContainText(`Python ${version}.`);
  await expect(editor.squiggles("error")).toHaveCount(version === "3.9" ? 1 : 0);
}

test("another Python runs the server, and the workspace's gives the verdict", async () => {
  await expectVerdictOf("3.9");
  await expect.poll(() => editor.codeServer.log()).toContain("too old to run the server");
});

test("the setting outranks both Python extensions, which outrank .venv", async () => {
  await editor.open("modern/modern.py");
  await expectVerdictOf("3.9");
  const [old, recent] = [tool("python3.9"), tool("python3.14")];
  const steps: [object, "3.9" | "3.14"][] = [
    [{ "standIn.python": recent }, "3.14"],
    [{ "standIn.python": recent, "standIn.vscode-python-envs": old }, "3.9"],
    [{ "standIn.python": recent, "standIn.vscode-python-envs": "broken" }, "3.14"],
    [{ "standIn.python": recent, "refute.python": ".venv" }, "3.9"],
    // biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of VS Code
    [{ "standIn.python": old, "refute.python": "${workspaceFolder}/new env" }, "3.14"],
  ];
  for (const [settings, version] of steps) {
    editor.scratch.write(SETTINGS, settings);
    await expectVerdictOf(version);
  }
  await editor.open("legacy/legacy.py");
  await expectVerdictOf("3.9");
  expect(editor.codeServer.log().match(/Starting /g)).toHaveLength(1);
});

test("an interpreter that does not work is named, and the status item picks another", async () => {
  await editor.open("modern/modern.py");
  editor.scratch.write(SETTINGS, { "refute.python": "gone/python" });
  await expect(editor.status).toContainText("file not checked");
  await editor.hover(editor.status, "gone/python");
  await editor.screenshot("broken");
  await editor.status.click();
  await expect(editor.page.locator(".quick-input-list")).toContainText("Automatic");
  await editor.screenshot("picker");
  await editor.pick("3.9", "Python 3.9");
  await expectVerdictOf("3.9");
  expect(readFileSync(editor.scratch.path(SETTINGS), "utf8")).toContain('".venv/bin/python"');
});
