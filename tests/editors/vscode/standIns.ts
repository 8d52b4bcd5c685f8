/** Stand-ins for the Python and Jupyter extensions, each answering from a setting of its own. */

import { createVSIX } from "@vscode/vsce";
import type { Scratch } from "./tools";

const PRELUDE = `
const vscode = require("vscode");
const chosen = (name, folder) => vscode.workspace.getConfiguration("standIn", folder).get(name);
const onChange = (listener) => vscode.workspace.onDidChangeConfiguration((change) => {
  if (change.affectsConfiguration("standIn")) listener({});
});`;

const APIS = {
  python: `{
    environments: {
      known: [],
      getActiveEnvironmentPath: (folder) => ({ id: "", path: chosen("python", folder) }),
      resolveEnvironment: async ({ path }) =>
        path ? { executable: { uri: vscode.Uri.file(path) } } : undefined,
      onDidChangeActiveEnvironmentPath: onChange,
    },
  }`,
  "vscode-python-envs": `{
    getEnvironments: async () => [],
    getEnvironment: async (folder) => {
      const executable = chosen("vscode-python-envs", folder);
      if (executable === "broken") throw new Error("switched off");
      return executable ? { execInfo: { run: { executable } } } : undefined;
    },
    onDidChangeEnvironment: onChange,
  }`,
  jupyter: `{
    getPythonEnvironment: (notebook) => {
      const path = chosen("jupyter", notebook);
      return path ? { id: path, path } : undefined;
    },
    onDidChangePythonEnvironment: (listener, self) =>
      onChange(() => vscode.workspace.notebookDocuments.map(({ uri }) => listener.call(self, uri))),
  }`,
};

export async function packageStandIns(
  scratch: Scratch,
  ...names: (keyof typeof APIS)[]
): Promise<string[]> {
  const packages = [];
  for (const name of names) {
    scratch.write(`${name}/main.js`, `${PRELUDE}\nexports.activate = () => (${APIS[name]});`);
    scratch.write(`${name}/package.json`, {
      name,
      publisher: name === "jupyter" ? "ms-toolsai" : "ms-python",
      version: "1.0.0",
      engines: { vscode: "^1.110.0" },
      main: "main.js",
      files: ["main.js"],
      activationEvents: [],
      contributes: {
        configuration: {
          properties: { [`standIn.${name}`]: { type: "string", scope: "resource" } },
        },
      },
    });
    const packagePath = scratch.path(`${name}.vsix`);
    const lenient = { dependencies: false, allowMissingRepository: true, skipLicense: true };
    await createVSIX({ cwd: scratch.path(name), packagePath, ...lenient });
    packages.push(packagePath);
  }
  return packages;
}
