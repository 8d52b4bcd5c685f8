import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Interpreters } from "./interpreters";
import { Kernels } from "./kernels";
import { PythonExtensions } from "./pythonExtensions";
import { ResultsView } from "./results";
import { Server } from "./server";
import { StatusItem } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("refute", { log: true });
  const status = new StatusItem();
  const extensions = new PythonExtensions(log);
  const interpreters = new Interpreters(extensions);
  const kernels = new Kernels(log);
  const results = new ResultsView();
  const launcher = context.asAbsolutePath("dist/server/launch.py");
  const server = new Server(launcher, interpreters, kernels, status, results, log);
  context.subscriptions.push(
    log,
    status,
    extensions,
    kernels,
    results,
    ...registerCommands(server),
    vscode.commands.registerCommand("refute.selectInterpreter", () => interpreters.select()),
    vscode.commands.registerCommand("refute.restart", () => server.restart()),
    vscode.commands.registerCommand("refute.showLog", () => log.show()),
    vscode.commands.registerCommand("refute.clearResults", () => results.clear()),
    extensions.onDidChange(() => server.settingsChanged()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const affects = (section: string) => change.affectsConfiguration(section);
      if (affects("refute.path")) return server.restart();
      if (affects("refute") || affects("python.useEnvironmentsExtension")) {
        return server.settingsChanged();
      }
      return undefined;
    }),
  );
  running = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
