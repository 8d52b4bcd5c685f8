/** Palette commands that hand the active file or the cursor to a command of the server. */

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
    vscode.commands.registerCommand(id, () => {
      const argument = argumentFor(target, vscode.window.activeTextEditor);
      if (argument) return server.execute(command, argument);
      return void vscode.window.showWarningMessage("refute: Open a file first.");
    }),
  );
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
