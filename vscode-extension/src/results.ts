/** The Results view: what each command last found, with rows that jump to their place. */

import { basename } from "node:path";
import * as vscode from "vscode";

const VIEW = "refute.results";
const COMMANDS: Record<string, { title: string; opensView?: boolean }> = {
  "refute.runContracts": { title: "Examples" },
  "refute.probe": { title: "Probe" },
  "refute.score": { title: "Test suite score", opensView: true },
  "refute.mutate": { title: "Mutation", opensView: true },
};
const ICONS = {
  refuted: ["error", "problemsErrorIcon.foreground"],
  warning: ["warning", "problemsWarningIcon.foreground"],
  unchecked: ["circle-slash", "problemsInfoIcon.foreground"],
  held: ["pass", "testing.iconPassed"],
  stale: ["history", "disabledForeground"],
} as const;
const MOST_ROWS_UNFOLDED = 20;

type Status = Exclude<keyof typeof ICONS, "stale">;

interface Row {
  status: Status;
  label: string;
  detail: string;
  uri: string | null;
  line: number;
}

interface Group {
  title: string;
  total: number;
  rows: Row[];
}

/** The server's `refute/results` notification. */
export interface Results {
  command: string;
  status: Status;
  summary: string;
  stale: boolean;
  groups: Group[];
}

class Node extends vscode.TreeItem {
  constructor(
    label: string,
    readonly children: Node[] = [],
    isFolded = false,
  ) {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    super(label, children.length === 0 ? None : isFolded ? Collapsed : Expanded);
  }
}

export class ResultsView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  /** The latest first. */
  private runs: Results[] = [];
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });

  async update(results: Results): Promise<void> {
    const isOther = (run: Results) => run.command !== results.command;
    this.runs = results.stale
      ? this.runs.map((run) => (isOther(run) ? run : results))
      : [results, ...this.runs.filter(isOther)];
    this.changed.fire();
    if (results.stale) return;
    if (COMMANDS[results.command]?.opensView) {
      await this.show();
      if (results.status !== "unchecked") return;
    }
    // A notice with a button is shown whole; one without is cut to a line.
    const { showInformationMessage, showWarningMessage } = vscode.window;
    const notify = results.status === "held" ? showInformationMessage : showWarningMessage;
    if (await notify(`refute: ${results.summary}`, "Show Results")) await this.show();
  }

  /** A new server does not know what the results rested on, so it cannot keep them fresh. */
  outdate(): void {
    this.runs = this.runs.map((run) => ({ ...run, stale: true }));
    this.changed.fire();
  }

  clear(): void {
    this.runs = [];
    this.changed.fire();
  }

  getTreeItem(node: Node): Node {
    return node;
  }

  getChildren(parent?: Node): Node[] {
    return parent?.children ?? this.runs.map(runNode);
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changed).dispose();
  }

  private async show(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }
}

function runNode({ command, status, summary, stale, groups }: Results): Node {
  const title = COMMANDS[command]?.title ?? command;
  const children = groups.map((group) => groupNode(group, stale));
  const node = new Node(stale ? `${title} (out of date)` : title, children);
  node.description = summary;
  node.tooltip = stale ? `${summary}\nThe code has changed since this run.` : summary;
  node.iconPath = icon(stale ? "stale" : status);
  return node;
}

function groupNode({ title, total, rows }: Group, stale: boolean): Node {
  const children = rows.map((row) => rowNode(row, stale));
  if (total > rows.length) children.push(new Node(`and ${total - rows.length} more`));
  const node = new Node(title, children, total > MOST_ROWS_UNFOLDED);
  node.description = String(total);
  return node;
}

function rowNode({ status, label, detail, uri, line }: Row, stale: boolean): Node {
  const node = new Node(label);
  const file = uri ? vscode.Uri.parse(uri) : undefined;
  const place = file && `${basename(file.path)}:${line + 1}`;
  node.description = [place, detail].filter(Boolean).join("  ");
  node.tooltip = [label, detail].filter(Boolean).join("\n");
  node.iconPath = icon(stale ? "stale" : status);
  if (file) {
    const selection = new vscode.Range(line, 0, line, 0);
    node.command = { title: "Open", command: "vscode.open", arguments: [file, { selection }] };
  }
  return node;
}

function icon(status: keyof typeof ICONS): vscode.ThemeIcon {
  const [name, colour] = ICONS[status];
  return new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));
}
