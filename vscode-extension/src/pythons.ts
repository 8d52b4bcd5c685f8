/** Finds Python executables on disk and asks them what they are. Knows nothing of VS Code. */

import { execFile } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { promisify } from "node:util";
import which from "which";

const ENVIRONMENTS = [".venv", "venv", ".env", "env"];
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

function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The top of all that came along with a workspace folder, unless that is the home folder. */
function checkoutOf(folder: string): string[] {
  const home = realpathSync(homedir());
  const found = [];
  let each = existsSync(folder) ? realpathSync(folder) : home;
  for (; !isWithin(home, each) && each !== dirname(each); each = dirname(each)) {
    if (found.length === 0 || existsSync(join(each, ".git"))) found.push(each);
  }
  return found.slice(-1);
}

/**
 * The Python to start in place of `executable`. Nothing that lies in a checkout is started, as the
 * extension has no sandbox: an environment there is known by the installation that it was made from.
 */
function startable(executable: string, workspace: string[]): string {
  const checkouts = workspace.flatMap(checkoutOf);
  const isOutside = (path: string) => !checkouts.some((top) => isWithin(realpathSync(path), top));
  const config = join(dirname(dirname(executable)), "pyvenv.cfg");
  const home = existsSync(config) && readFileSync(config, "utf8").match(/^home *= *(.+)$/m)?.[1];
  const choices = [executable, realpathSync(executable)];
  if (home && isAbsolute(home)) choices.push(join(home.trim(), basename(executable)));
  const found = choices.find(
    (path) =>
      /^py/i.test(basename(path)) && existsSync(path) && [path, dirname(path)].every(isOutside),
  );
  if (!found) throw new Error("it is no Python of the machine's own, so it is not started");
  return found;
}

/** Rejects unless it answers as Python 3 does. With -I -S, nothing of the project's is run. */
export async function identify(executable: string, workspace: string[]): Promise<Python> {
  const started = startable(executable, workspace);
  const asking = promisify(execFile)(started, ["-I", "-S", "-c", QUESTION], {
    cwd: homedir(), // a version manager's shim obeys the files of its working folder
    timeout: ANSWER_MS,
    windowsHide: true,
  });
  asking.child.stdin?.end();
  const [base, version] = JSON.parse((await asking).stdout);
  return { base: existsSync(base) ? base : started, version };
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
  workspace: string[],
  log: (line: string) => void,
): Promise<string> {
  const tooOld = new Set<string>();
  for await (const candidate of candidates) {
    try {
      const { base, version } = await identify(candidate, workspace);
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
