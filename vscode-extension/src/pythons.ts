/** Finds Python executables on disk and asks them what they are. Knows nothing of VS Code. */

import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import which from "which";

const ENVIRONMENTS = [".venv", "venv", ".env"];
const EXECUTABLES = ["bin/python", "bin/python3", "Scripts/python.exe", "python.exe"];
const ON_PATH = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const OLDEST_HOST_MINOR = 11;
const ANSWER_MS = 20_000;
// Python 2 refuses -I, and so is passed over.
const QUESTION = `import json, sys
print(json.dumps([getattr(sys, "_base_executable", sys.executable), sys.version_info[:3]]))`;

export interface Python {
  /** The installation behind a virtual environment, else the executable itself. */
  base: string;
  version: [number, number, number];
}

/** A failure whose message tells the user what to do. */
export class StartError extends Error {}

/** Fills in `~` and the variables that people know from `launch.json`. */
export function expand(value: string, folder = "", named: Record<string, string> = {}): string {
  const variable = (text: string, name: string, argument?: string) => {
    if (name === "env") return process.env[argument ?? ""] ?? "";
    if (name === "userHome") return homedir();
    return argument === undefined ? folder : (named[argument] ?? text);
  };
  return value
    .trim()
    .replace(/^"(.*)"$/, "$1") // as Windows copies a path
    .replace(/^~(?=$|[\\/])/, homedir)
    .replace(/\$\{(env|userHome|workspaceFolder)(?::([^}]+))?\}/g, variable);
}

/** The program that a setting names: a path from `folder`, else a name on PATH. */
export function program(name: string, folder: string): string | undefined {
  const path = resolve(folder, name);
  return which.sync(path, { nothrow: true }) ?? which.sync(name, { nothrow: true }) ?? undefined;
}

export function executableIn(environment: string): string | undefined {
  return EXECUTABLES.map((name) => join(environment, name)).find(existsSync);
}

export function environmentsIn(folder: string): string[] {
  return ENVIRONMENTS.flatMap((name) => executableIn(join(folder, name)) ?? []);
}

export function pythonsOnPath(): string[] {
  return ON_PATH.flatMap((name) => which.sync(name, { all: true, nothrow: true }) ?? []);
}

/** Rejects unless it answers as Python 3 does. With -I -S, nothing of the project's is run. */
export async function identify(executable: string): Promise<Python> {
  const asking = promisify(execFile)(executable, ["-I", "-S", "-c", QUESTION], {
    timeout: ANSWER_MS,
    windowsHide: true,
  });
  asking.child.stdin?.end();
  const [base, version] = JSON.parse((await asking).stdout);
  return { base: existsSync(base) ? base : executable, version };
}

/** The same for all the names of one interpreter: links, shims, and `/bin` beside `/usr/bin`. */
export function identity(executable: string, { base }: Python): string {
  const environment = dirname(dirname(executable));
  return realpathSync(existsSync(join(environment, "pyvenv.cfg")) ? environment : base);
}

/**
 * The first candidate that can run the server. For a virtual environment that is its base
 * installation, so that the environment can be deleted and made again under a running server.
 */
export async function chooseHost(
  candidates: Iterable<string> | AsyncIterable<string>,
  log: (line: string) => void,
): Promise<string> {
  const tooOld = new Set<string>();
  for await (const candidate of candidates) {
    try {
      const { base, version } = await identify(candidate);
      if (version[1] >= OLDEST_HOST_MINOR) return base;
      tooOld.add(`${version[0]}.${version[1]}`);
      log(`${candidate} is Python ${version.join(".")}, too old to run the server`);
    } catch (error) {
      log(`${candidate} did not answer as Python 3 does: ${error}`);
    }
  }
  const found = tooOld.size ? `only Python ${[...tooOld].join(" and ")}` : "no working Python";
  throw new StartError(
    `The server needs Python 3.${OLDEST_HOST_MINOR} or later, and ${found} was found. ` +
      "Install a newer one on PATH and restart the server. Your project can keep its own.",
  );
}
