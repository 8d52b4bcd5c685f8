import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Interpreters } from "./interpreters";
import { PythonExtensions } from "./pythonExtensions";
import { Server } from "./server";
import { StatusItem } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("refute", { log: true });
  const status = new StatusItem();
  const extensions = new PythonExtensions(log);
  const interpreters = new Interpreters(extensions);
  const launcher = context.asAbsolutePath("dist/server/launch.py");
  const server = new Server(launcher, interpreters, status, log);
  context.subscriptions.push(
    log,
    status,
    extensions,
    ...registerCommands(server),
    vscode.commands.registerCommand("refute.selectInterpreter", () => interpreters.select()),
    vscode.commands.registerCommand("refute.restart", () => server.restart()),
    vscode.commands.registerCommand("refute.showLog", () => log.show()),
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
