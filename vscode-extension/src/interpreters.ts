/** Decides which interpreter each folder names to the server, and lets the user pick one. */

import { homedir } from "node:os";
import { isAbsolute, relative, resolve } from "node:path";
import * as vscode from "vscode";
import type { PythonExtensions } from "./pythonExtensions";
import {
  environmentsIn,
  executableIn,
  expand,
  identify,
  identity,
  program,
  pythonsOnPath,
} from "./pythons";

type Choice = vscode.QuickPickItem & { python?: string };

function folderOf(resource?: vscode.Uri): vscode.WorkspaceFolder | undefined {
  const holding = resource && vscode.workspace.getWorkspaceFolder(resource);
  return holding ?? vscode.workspace.workspaceFolders?.[0];
}

export function rootOf(resource?: vscode.Uri): string {
  return folderOf(resource)?.uri.fsPath ?? homedir();
}

export function workspacePaths(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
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

  /** Undefined leaves the choice to the server, which finds each file's environment. */
  async named(folder?: vscode.Uri): Promise<string | undefined> {
    return pathSetting("python", folder) || (await this.extensions.active(folder));
  }

  /** Every interpreter in sight. The workspace's own come first, and the slow to list last. */
  async *candidates(): AsyncIterable<string> {
    const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? [undefined];
    for (const folder of folders) yield* await this.ofFolder(folder);
    yield* pythonsOnPath();
    yield* await this.extensions.known();
  }

  async select(): Promise<void> {
    const folder = await folderToConfigure();
    if (!folder && vscode.workspace.workspaceFolders?.length) return;
    const picked = await vscode.window.showQuickPick(this.choices(folder?.uri), {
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

  private async choices(folder?: vscode.Uri): Promise<Choice[]> {
    const paths = new Set(await this.ofFolder(folder));
    for await (const path of this.candidates()) paths.add(path);
    const answers = await Promise.allSettled(
      [...paths].map(async (path) => ({ path, ...(await identify(path, workspacePaths())) })),
    );
    const found = new Map<string, Choice>();
    for (const answer of answers.filter((answer) => answer.status === "fulfilled")) {
      const label = `Python ${answer.value.version.join(".")}`;
      const python = shortened(answer.value.path, rootOf(folder));
      const key = identity(answer.value.path, answer.value);
      if (!found.has(key)) found.set(key, { label, description: python, python });
    }
    return [
      {
        label: "Automatic",
        description: "the Python extension's choice, else the project's",
        python: "",
      },
      ...found.values(),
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
