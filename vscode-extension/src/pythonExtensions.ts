/** Asks Microsoft's two Python extensions. Either may be absent, switched off, broken or slow. */

import { setTimeout as sleep } from "node:timers/promises";
import type { PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

const ANSWER_MS = 10_000;

interface Source {
  active(folder?: vscode.Uri): Promise<string | undefined>;
  known(): Promise<(string | undefined)[]>;
  onDidChange: vscode.Event<unknown>;
}

interface Environment {
  execInfo: { run: { executable: string } };
}

interface EnvironmentsApi {
  getEnvironment(scope?: vscode.Uri): Promise<Environment | undefined>;
  getEnvironments(scope: "all"): Promise<Environment[]>;
  onDidChangeEnvironment: vscode.Event<unknown>;
}

const ENVIRONMENTS = "ms-python.vscode-python-envs";
const ADAPTERS: Record<string, (api: never) => Source> = {
  [ENVIRONMENTS]: (api: EnvironmentsApi) => ({
    active: async (folder) => (await api.getEnvironment(folder))?.execInfo.run.executable,
    known: async () => (await api.getEnvironments("all")).map((e) => e.execInfo.run.executable),
    onDidChange: (listener) => api.onDidChangeEnvironment(listener),
  }),
  "ms-python.python": ({ environments }: PythonExtension) => ({
    active: async (folder) => {
      const path = environments.getActiveEnvironmentPath(folder);
      return (await environments.resolveEnvironment(path))?.executable.uri?.fsPath;
    },
    known: async () => environments.known.map((known) => known.executable.uri?.fsPath),
    onDidChange: (listener) => environments.onDidChangeActiveEnvironmentPath(listener),
  }),
};

export class PythonExtensions implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly sources = new Map<string, Source>();
  /** Those that missed the deadline and have yet to answer. */
  private readonly late = new Set<string>();
  private readonly disposables: vscode.Disposable[] = [
    this.changed,
    vscode.extensions.onDidChange(() => this.changed.fire()),
  ];

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** The interpreter that the user chose there for this folder. */
  active(folder?: vscode.Uri): Promise<string | undefined> {
    return this.firstAnswer((source) => source.active(folder));
  }

  async known(): Promise<string[]> {
    const known = await this.firstAnswer((source) => source.known());
    return known?.filter((path) => path !== undefined) ?? [];
  }

  dispose(): void {
    vscode.Disposable.from(...this.disposables).dispose();
  }

  private async firstAnswer<T>(question: (source: Source) => Promise<T>): Promise<T | undefined> {
    const wanted = vscode.workspace.getConfiguration("python").get("useEnvironmentsExtension");
    for (const [id, adapt] of Object.entries(ADAPTERS)) {
      const extension = vscode.extensions.getExtension(id);
      if (!extension || this.late.has(id) || (id === ENVIRONMENTS && wanted === false)) {
        continue;
      }
      const asking = this.connect(extension, adapt).then(question);
      const answer = await this.inTime(id, asking);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }

  private async connect(
    extension: vscode.Extension<unknown>,
    adapt: (api: never) => Source,
  ): Promise<Source> {
    const api = await extension.activate();
    let source = this.sources.get(extension.id);
    if (!source) {
      source = adapt(api as never);
      this.disposables.push(source.onDidChange(() => this.changed.fire()));
      this.sources.set(extension.id, source);
    }
    return source;
  }

  /** A late answer counts as a change, so the server starts now and is told of it then. */
  private async inTime<T>(id: string, asking: Promise<T>): Promise<T | undefined> {
    const answer = asking.catch((error) => void this.log.warn(`${id} gave no answer: ${error}`));
    if (await Promise.race([answer.then(() => true), sleep(ANSWER_MS, false)])) return answer;
    this.log.warn(`${id} is slow to answer, so refute goes on without it for now`);
    this.late.add(id);
    void answer.then(() => this.late.delete(id) && this.changed.fire());
    return undefined;
  }
}
