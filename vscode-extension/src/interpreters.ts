/** Decides which interpreter each folder names to the server, and lets the user pick one. */

import { homedir } from "node:os";
import { isAbsolute, relative, resolve } from "node:path";
import * as vscode from "vscode";
import type { PythonExtensions } from "./pythonExtensions";
import { environmentsIn, executableIn, expand, identify, program, pythonsOnPath } from "./pythons";

export function folderOf(resource?: vscode.Uri): vscode.WorkspaceFolder | undefined {
  const holding = resource && vscode.workspace.getWorkspaceFolder(resource);
  return holding ?? vscode.workspace.workspaceFolders?.[0];
}

export function rootOf(resource?: vscode.Uri): string {
  return folderOf(resource)?.uri.fsPath ?? homedir();
}

/** The value of a setting that holds a path, with its variables filled in. */
export function pathSetting(name: "python" | "path", resource?: vscode.Uri): string {
  const value = vscode.workspace.getConfiguration("refute", resource).get(name);
  const named = (vscode.workspace.workspaceFolders ?? []).map((f) => [f.name, f.uri.fsPath]);
  return expand(String(value ?? ""), rootOf(resource), Object.fromEntries(named));
}

/** A path as short as it can be while it still leads there from `root`. */
export function shortened(path: string, root: string): string {
  const inside = relative(root, path);
  return inside.startsWith("..") || isAbsolute(inside) ? path : inside;
}

export class Interpreters {
  constructor(private readonly extensions: PythonExtensions) {}

  /** Undefined leaves the choice to the server, which looks for a `.venv` above each file. */
  async named(folder?: vscode.Uri): Promise<string | undefined> {
    return pathSetting("python", folder) || (await this.extensions.active(folder));
  }

  /** Every interpreter in sight, the workspace's own first. */
  async candidates(): Promise<string[]> {
    const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? [undefined];
    const own = await Promise.all(folders.map((folder) => this.ofFolder(folder)));
    return [...new Set([...own.flat(), ...pythonsOnPath(), ...(await this.extensions.known())])];
  }

  async select(): Promise<void> {
    const folder = await folderToConfigure();
    if (!folder && vscode.workspace.workspaceFolders?.length) return;
    const picked = await vscode.window.showQuickPick(this.choices(rootOf(folder?.uri)), {
      title: `The interpreter that refute asks${folder ? ` in ${folder.name}` : ""}`,
      matchOnDescription: true,
    });
    if (!picked) return;
    const python = picked.python ?? (await askForPath(folder));
    if (python === undefined) return;
    const { WorkspaceFolder, Global } = vscode.ConfigurationTarget;
    const settings = vscode.workspace.getConfiguration("refute", folder);
    const target = folder ? WorkspaceFolder : Global;
    await settings.update("python", python || undefined, target);
    // Removing the folder's value may have uncovered the user's or the workspace's.
    if (!python && pathSetting("python", folder?.uri)) await settings.update("python", "", target);
  }

  private async ofFolder(folder?: vscode.Uri): Promise<string[]> {
    const root = rootOf(folder);
    const name = await this.named(folder);
    const named = name && (executableIn(resolve(root, name)) ?? program(name, root));
    return [...(named ? [named] : []), ...environmentsIn(root)];
  }

  private async choices(root: string): Promise<(vscode.QuickPickItem & { python?: string })[]> {
    const found = (await this.candidates()).map(async (path) => {
      const { version } = await identify(path);
      const python = shortened(path, root);
      return { label: `Python ${version.join(".")}`, description: python, python };
    });
    const working = (await Promise.allSettled(found)).filter((r) => r.status === "fulfilled");
    return [
      { label: "Automatic", description: "the Python extension's choice, else .venv", python: "" },
      ...working.map((result) => result.value),
      { label: "Enter a path…" },
    ];
  }
}

async function folderToConfigure(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const active = vscode.window.activeTextEditor?.document.uri;
  if (folders.length < 2) return folders[0];
  return (
    (active && vscode.workspace.getWorkspaceFolder(active)) ??
    vscode.window.showWorkspaceFolderPick()
  );
}

function askForPath(folder?: vscode.WorkspaceFolder): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    prompt: "A Python executable or an environment folder",
    value: vscode.workspace.getConfiguration("refute", folder).get("python", ""),
  });
}
