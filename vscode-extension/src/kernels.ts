/** Follows the kernel that the Jupyter extension runs each notebook on. It may be absent. */

import * as vscode from "vscode";

const JUPYTER = "ms-toolsai.jupyter";

/** Older releases lack both. */
interface JupyterApi {
  getPythonEnvironment?(notebook: vscode.Uri): { path: string } | undefined;
  onDidChangePythonEnvironment?: vscode.Event<vscode.Uri>;
}

/** The `refute/kernel` notification. With no `python`, the project's interpreter is asked. */
export interface Kernel {
  uri: string;
  python?: string;
}

export class Kernels implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Kernel>();
  readonly onDidChange = this.changed.event;
  private api: JupyterApi | undefined;
  private readonly disposables: vscode.Disposable[] = [
    this.changed,
    vscode.workspace.onDidOpenNotebookDocument(({ uri }) => this.announce(uri)),
    vscode.workspace.onDidCloseNotebookDocument(({ uri }) =>
      this.changed.fire({ uri: uri.toString() }),
    ),
  ];

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** For a server that has just started. */
  announceAll(): void {
    for (const { uri } of vscode.workspace.notebookDocuments) void this.announce(uri);
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async announce(notebook: vscode.Uri): Promise<void> {
    try {
      const python = (await this.connect())?.getPythonEnvironment?.(notebook)?.path;
      this.changed.fire({ uri: notebook.toString(), python });
    } catch (error) {
      this.log.warn(`${JUPYTER} gave no answer: ${error}`);
    }
  }

  private async connect(): Promise<JupyterApi | undefined> {
    const api = await vscode.extensions.getExtension<JupyterApi>(JUPYTER)?.activate();
    if (api && !this.api) {
      this.api = api;
      api.onDidChangePythonEnvironment?.(this.announce, this, this.disposables);
    }
    return api;
  }
}
