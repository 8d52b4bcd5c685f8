/** Palette commands that hand the active file or the cursor to a command of the server. */

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";

type Target = "cursor" | "file" | "project" | "workspace";

// The client library registers the server's own ids, so the palette's have to differ.
const COMMANDS: Record<string, [command: string, target: Target]> = {
  "refute.contracts.here": ["refute.runContracts", "cursor"],
  "refute.contracts.file": ["refute.runContracts", "file"],
  "refute.contracts.workspace": ["refute.runContracts", "workspace"],
  "refute.probe.here": ["refute.probe", "cursor"],
  "refute.probe.file": ["refute.probe", "file"],
  "refute.check.workspace": ["refute.checkWorkspace", "workspace"],
  "refute.check.packages": ["refute.checkPackages", "file"],
  "refute.check.claims": ["refute.checkClaims", "file"],
  "refute.tests.score": ["refute.score", "project"],
  "refute.tests.mutate": ["refute.mutate", "file"],
};

export function registerCommands(server: Server): vscode.Disposable[] {
  return Object.entries(COMMANDS).map(([id, [command, target]]) =>
    vscode.commands.registerCommand(id, async () => {
      const argument = argumentFor(target, vscode.window.activeTextEditor);
      if (command === "refute.mutate" && argument && !(await saveForMutation())) return undefined;
      if (argument) return server.execute(command, argument);
      return void vscode.window.showWarningMessage("refute: Open a file first.");
    }),
  );
}

/** False if the user would rather keep their changes unsaved. */
async function saveForMutation(): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, languageId, uri }) => isDirty && languageId === "python" && uri.scheme === "file",
  );
  if (!unsaved.length) return true;
  const names = unsaved.map(({ uri }) => basename(uri.path)).join(", ");
  const question = `The tests run on the saved files. Save ${names}?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true }, "Save and Mutate"))) {
    return false;
  }
  return (await Promise.all(unsaved.map((document) => document.save()))).every(Boolean);
}

function argumentFor(target: Target, editor?: vscode.TextEditor): object | undefined {
  const uri = editor?.document.uri.toString();
  switch (target) {
    case "workspace":
      return {};
    case "project":
      return editor?.document.uri.scheme === "file" ? { uri } : {};
    case "file":
      return editor && { uri };
    case "cursor":
      return editor && { uri, line: editor.selection.active.line };
  }
}
