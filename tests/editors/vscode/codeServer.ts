/** A private code-server with the packaged extension installed. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ROOT, type Scratch, tool } from "./tools";

const QUIET_WORKBENCH = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "always",
};

export interface Options {
  /** Other packaged extensions to install. */
  extensions?: string[];
  askForTrust?: boolean;
}

export class CodeServer {
  private constructor(
    readonly url: URL,
    private readonly child: ChildProcess,
    private readonly scratch: Scratch,
  ) {}

  static async start(scratch: Scratch, options: Options = {}): Promise<CodeServer> {
    const program = tool("code-server");
    const { VIRTUAL_ENV: _venv, CONDA_PREFIX: _conda, ...inherited } = process.env;
    const env = {
      ...inherited,
      // conda-forge's launcher takes the Node beside it from PATH.
      PATH: [dirname(program), process.env.PATH].join(delimiter),
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: scratch.path("editor/config"),
      XDG_DATA_HOME: scratch.path("editor/data"),
      REFUTE_CACHE_DIR: scratch.path("editor/cache"),
    };
    scratch.write("editor/user/User/settings.json", QUIET_WORKBENCH);
    const common = [
      ...["--disable-telemetry", "--disable-update-check"],
      ...["--user-data-dir", scratch.path("editor/user")],
      ...["--extensions-dir", scratch.path("editor/extensions")],
    ];
    const packages = [join(ROOT, "refute.vsix"), ...(options.extensions ?? [])];
    const install = packages.flatMap((vsix) => ["--install-extension", vsix]);
    execFileSync(program, [...common, ...install], { env });
    const serve = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"];
    if (!options.askForTrust) serve.push("--disable-workspace-trust");
    // In a process group of its own, because the launcher does not pass signals on.
    const child = spawn(program, [...common, ...serve], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    return new CodeServer(await announcedUrl(child), child, scratch);
  }

  /** The running language servers of this installation, with their command lines. */
  servers(): { pid: number; command: string }[] {
    const launcher = `${this.scratch.path("editor/extensions")}/refute`;
    const found = execFileSync("ps", ["-Aww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(launcher) && line.endsWith("launch.py server"))
      .map((line) => {
        const [pid, parent, ...words] = line.trim().split(/\s+/);
        return { pid: Number(pid), parent: Number(parent), command: words.join(" ") };
      });
    // A forked worker has its server's command line.
    return found.filter((each) => !found.some((other) => other.pid === each.parent));
  }

  /** All that the extension has written to its log. */
  log(): string {
    const logs = this.scratch.path("editor/user/logs");
    return (existsSync(logs) ? readdirSync(logs, { recursive: true, encoding: "utf8" }) : [])
      .filter((name) => name.endsWith("refute.log"))
      .map((name) => readFileSync(join(logs, name), "utf8"))
      .join("");
  }

  async stop(): Promise<void> {
    if (!this.child.pid) return;
    const closed = once(this.child, "exit");
    process.kill(-this.child.pid, "SIGKILL");
    await closed;
  }
}

function announcedUrl(child: ChildProcess): Promise<URL> {
  return new Promise((resolve, reject) => {
    let output = "";
    child.stdout?.on("data", (chunk) => {
      output += chunk;
      const url = output.match(/listening on (http:\S+)\s/)?.[1];
      if (url) resolve(new URL(url));
    });
    child.on("exit", () => reject(new Error(`code-server ended: ${output}`)));
  });
}
