/** The programs that the tests drive, and scratch projects made with them. */

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import which from "which";

export const ROOT = resolve(__dirname, "../../..");
/** Generous, for a loaded machine: every wait is on a condition. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

/** A program in `.tools`, where `.ci/run` puts it, or on PATH. */
export function tool(name: string): string {
  const path = [join(ROOT, ".tools", name, "bin"), process.env.PATH].join(delimiter);
  const found = which.sync(name, { path, nothrow: true });
  if (!found) throw new Error(`${name} is not installed; .ci/run installs it`);
  return found;
}

export class Scratch {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "refute-")));

  path(name: string): string {
    return join(this.root, name);
  }

  /** An object is written as JSON. */
  write(name: string, content: string | object): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
    return this.path(name);
  }

  copy(fixture: string, name: string): string {
    cpSync(join(ROOT, "fixtures", fixture), this.path(name), { recursive: true });
    return this.path(name);
  }

  /** Makes a virtual environment and returns its executable. */
  environment(name: string, python: string, ...packages: string[]): string {
    const executable = join(this.path(name), "bin/python");
    execFileSync("uv", ["venv", "--quiet", "--python", tool(python), this.path(name)]);
    if (packages.length) {
      execFileSync("uv", ["pip", "install", "--quiet", "--python", executable, ...packages]);
    }
    return executable;
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
