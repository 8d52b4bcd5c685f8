/** The status bar item: who was asked about the active file, and what could not be checked. */

import * as vscode from "vscode";
import { rootOf, shortened } from "./interpreters";

const MOST_LISTED = 10;
const LINKS = {
  "refute.selectInterpreter": "Select interpreter",
  "refute.restart": "Restart",
  "refute.showLog": "Show log",
};

/** The server's `refute/status` notification. */
export interface FileStatus {
  uri: string;
  state: "checking" | "checked" | "unreadable" | "error";
  message: string;
  python: { label: string; executable: string; origin: string; notes: string[] } | null;
  names: { decided: number; total: number };
  notChecked: { name: string; reason: string }[];
}

interface View {
  text: string;
  lines: string[];
  failed?: boolean;
}

const STARTING: View = { text: "$(loading~spin) refute", lines: ["The server is starting."] };
const CHECKING: View = { text: "$(loading~spin) refute", lines: ["Checking this file."] };

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "refute",
    vscode.StatusBarAlignment.Right,
    100,
  );
  private readonly files = new Map<string, FileStatus>();
  /** Set while no server is running. */
  private outage: View | undefined = STARTING;
  private readonly subscriptions = vscode.Disposable.from(
    this.item,
    vscode.window.onDidChangeActiveTextEditor(() => this.render()),
    vscode.window.onDidChangeActiveNotebookEditor(() => this.render()),
    // A change of language closes and opens the document.
    vscode.workspace.onDidOpenTextDocument(() => this.render()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.files.delete(uri.toString())),
    vscode.workspace.onDidCloseNotebookDocument(({ uri }) => this.files.delete(uri.toString())),
  );

  constructor() {
    this.item.name = "refute";
  }

  starting(): void {
    this.files.clear();
    this.setOutage(STARTING);
  }

  running(): void {
    this.setOutage(undefined);
  }

  failed(message: string): void {
    this.setOutage({ text: "$(error) refute: not running", lines: [message], failed: true });
  }

  update(status: FileStatus): void {
    this.files.set(vscode.Uri.parse(status.uri).toString(), status);
    this.render();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private setOutage(outage: View | undefined): void {
    this.outage = outage;
    this.render();
  }

  private render(): void {
    const uri = activePython();
    const view = this.outage ?? (uri && describe(uri, this.files.get(uri.toString())));
    if (!view || !(uri || view.failed)) {
      this.item.hide();
      return;
    }
    this.item.text = view.text;
    this.item.tooltip = tooltip(view.lines);
    this.item.command = this.outage ? "refute.showLog" : "refute.selectInterpreter";
    this.item.backgroundColor = view.failed
      ? new vscode.ThemeColor("statusBarItem.errorBackground")
      : undefined;
    this.item.show();
  }
}

/** The Python file or notebook that has the focus, if it is one that the server is sent. */
function activePython(): vscode.Uri | undefined {
  const notebook = vscode.window.activeNotebookEditor?.notebook;
  const document = vscode.window.activeTextEditor?.document;
  const isPython = notebook
    ? notebook.notebookType === "jupyter-notebook"
    : document?.languageId === "python";
  const uri = (notebook ?? document)?.uri;
  return isPython && (uri?.scheme === "file" || uri?.scheme === "untitled") ? uri : undefined;
}

function describe(uri: vscode.Uri, status?: FileStatus): View {
  if (!status || status.state === "checking") return CHECKING;
  const { state, message, python, names, notChecked } = status;
  const lines = python
    ? [`Asked ${python.label} at ${shortened(python.executable, rootOf(uri))}`, ...python.notes]
    : [];
  if (state !== "checked") {
    const failed = state === "error";
    const text = `$(${failed ? "error" : "circle-slash"}) refute: file not checked`;
    return { text, lines: [`Not checked: ${message}`, ...lines], failed };
  }
  const skipped = [...new Set(notChecked.map((n) => `Not checked: ${n.name} (${n.reason})`))];
  lines.push(`Decided ${names.decided} of ${names.total} names`, ...skipped.slice(0, MOST_LISTED));
  if (skipped.length > MOST_LISTED) lines.push(`and ${skipped.length - MOST_LISTED} more`);
  const icon = python?.notes.length ? "$(warning) " : "";
  const gaps = skipped.length ? ` · ${skipped.length} not checked` : "";
  return { text: `${icon}refute: ${python?.label ?? "no interpreter asked"}${gaps}`, lines };
}

function tooltip(lines: string[]): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString();
  markdown.isTrusted = { enabledCommands: Object.keys(LINKS) };
  for (const line of lines) {
    // `appendText` would make the spaces unbreakable, and a long reason could then not wrap.
    markdown.appendMarkdown(`${line.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&")}\n\n`);
  }
  const links = Object.entries(LINKS).map(([command, title]) => `[${title}](command:${command})`);
  return markdown.appendMarkdown(`---\n\n${links.join(" · ")}`);
}
