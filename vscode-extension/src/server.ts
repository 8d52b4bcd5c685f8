/** Starts the language server, keeps it running, and says what to do when it cannot. */

import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  type Executable,
  LanguageClient,
  type LanguageClientOptions,
  MessageType,
  ShowMessageNotification,
  type ShowMessageParams,
} from "vscode-languageclient/node";
import { type Interpreters, pathSetting, rootOf, workspacePaths } from "./interpreters";
import type { Kernels } from "./kernels";
import { chooseHost, program, StartError } from "./pythons";
import type { Results, ResultsView } from "./results";
import type { FileStatus, StatusItem } from "./status";

const CRASHES_ALLOWED = 3;
const CRASH_MEMORY_MS = 180_000;
const START_MS = 120_000;
const NOTICE_WIDTH = 50;
const DOCUMENTS = [
  ...["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({ scheme, language: "python" })),
  ...["file", "untitled"].map((scheme) => ({ scheme, language: "markdown" })),
  { scheme: "file", pattern: "**/{COMMIT_EDITMSG,pyproject.toml}" },
];
/** The bundle has no parsers for these. */
const OTHER_LANGUAGES = ["javascript", "javascriptreact", "typescript", "typescriptreact", "go"];

class Client extends LanguageClient {
  /** The library would show several notices for one failure to start, none with a remedy. */
  override error(message: string, data?: unknown, notify: boolean | "force" = true): void {
    super.error(message, data, notify === true);
  }
}

export class Server {
  private client: Client | undefined;
  private queue: Promise<void> = Promise.resolve();
  private restartQueued = false;
  private crashes: number[] = [];

  constructor(
    private readonly launcher: string,
    private readonly interpreters: Interpreters,
    private readonly kernels: Kernels,
    private readonly status: StatusItem,
    private readonly results: ResultsView,
    private readonly log: vscode.LogOutputChannel,
  ) {
    kernels.onDidChange((kernel) => this.client?.sendNotification("refute/kernel", kernel));
  }

  /** Requests that arrive while one is waiting are merged with it. */
  restart(): Promise<void> {
    if (!this.restartQueued) {
      this.restartQueued = true;
      this.queue = this.queue.then(async () => {
        this.restartQueued = false;
        await this.stop();
        await this.start().catch((error) => this.fail(error));
      });
    }
    return this.queue;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(`while stopping: ${error}`));
  }

  /** The server asks for the new values itself. One that could not start gets another try. */
  async settingsChanged(): Promise<void> {
    await this.queue;
    if (!this.client) return this.restart();
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  }

  /** The server shows the result itself. */
  async execute(command: string, argument: object): Promise<unknown> {
    await this.queue;
    if (!this.client) await this.restart();
    return this.client && vscode.commands.executeCommand(command, argument);
  }

  private async start(): Promise<void> {
    this.status.starting();
    this.results.outdate();
    const installed = pathSetting("path");
    const executable = installed ? installedServer(installed) : await this.bundledServer();
    this.log.info(`Starting ${[executable.command, ...(executable.args ?? [])].join(" ")}`);
    const client = new Client("refute", "refute", executable, this.options(Boolean(installed)));
    client.onNotification("refute/status", (status: FileStatus) => this.status.update(status));
    client.onNotification("refute/results", (results: Results) => this.results.update(results));
    client.onNotification("refute/copy", async ({ text }: { text: string }) => {
      await vscode.env.clipboard.writeText(text);
    });
    try {
      await Promise.race([client.start(), failAfter(START_MS)]);
    } catch (error) {
      this.log.error(String(error));
      client.dispose().catch(() => {}); // rejects as it never ran, yet ends the process
      const remedy = installed
        ? "correct or clear the setting refute.path"
        : "select another interpreter or reinstall the extension";
      throw new StartError(`The server did not start. See the log for why, then ${remedy}.`);
    }
    this.client = client;
    client.onNotification(ShowMessageNotification.type, showWhole);
    this.kernels.announceAll();
    this.status.running();
  }

  private async bundledServer(): Promise<Executable> {
    const log = (line: string) => this.log.info(line);
    const command = await chooseHost(this.interpreters.candidates(), workspacePaths(), log);
    // -I hides the project's files and PYTHONPATH from the server; -S hides installed packages.
    return { command, args: ["-I", "-S", this.launcher, "server"] };
  }

  private options(hasParsers: boolean): LanguageClientOptions {
    const others = hasParsers ? OTHER_LANGUAGES : [];
    return {
      documentSelector: [...DOCUMENTS, ...others.map((language) => ({ scheme: "file", language }))],
      initializationOptions: {
        statusNotifications: true,
        clipboard: true,
        resultsView: true,
        diagnosticsInHover: true,
        pullDiagnostics: false,
      },
      outputChannel: this.log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (this.client) setImmediate(() => this.crashed());
          return { action: CloseAction.DoNotRestart, handled: true, message: "The server ended." };
        },
      },
      middleware: {
        workspace: {
          configuration: ({ items }) => Promise.all(items.map((i) => this.settings(i.scopeUri))),
        },
      },
    };
  }

  private async settings(scope?: string): Promise<object> {
    const folder = scope ? vscode.Uri.parse(scope) : undefined;
    const python = await this.interpreters.named(folder);
    const settings = vscode.workspace.getConfiguration(undefined, folder).get<object>("refute");
    return { ...settings, python };
  }

  private async crashed(): Promise<void> {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_MEMORY_MS), now];
    if (this.crashes.length <= CRASHES_ALLOWED) return this.restart();
    this.crashes = [];
    await this.stop();
    this.fail(new StartError("The server keeps stopping. See the log for why, then restart it."));
  }

  private fail(error: unknown): void {
    const message =
      error instanceof StartError
        ? error.message
        : `The server did not start (${error}). See the log, then restart it.`;
    this.log.error(error instanceof StartError ? message : (error as Error));
    this.status.failed(message);
    void offerRemedies(message);
  }
}

function installedServer(name: string): Executable {
  const command = program(name, rootOf());
  if (command) return { command, args: ["server"] };
  throw new StartError(
    "The setting refute.path names no program. Correct it, or clear it to use the bundled server.",
  );
}

/** A notice is cut to one line unless it has a button. */
async function showWhole({ type, message }: ShowMessageParams): Promise<void> {
  const { showInformationMessage, showWarningMessage } = vscode.window;
  const notify = type === MessageType.Info ? showInformationMessage : showWarningMessage;
  const buttons = message.length > NOTICE_WIDTH ? ["Show Log"] : [];
  if (await notify(message, ...buttons)) await vscode.commands.executeCommand("refute.showLog");
}

function failAfter(milliseconds: number): Promise<never> {
  return new Promise((_, reject) => {
    setTimeout(reject, milliseconds, new Error("the server did not answer")).unref();
  });
}

async function offerRemedies(message: string): Promise<void> {
  const picked = await vscode.window.showErrorMessage(
    `refute: ${message}`,
    { title: "Show Log", command: "refute.showLog" },
    { title: "Settings", command: "workbench.action.openSettings" },
    { title: "Restart", command: "refute.restart" },
  );
  if (picked) await vscode.commands.executeCommand(picked.command, "@ext:refute.refute");
}
