/** Finding a Python, without a browser. */

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are variables of VS Code

import { chmodSync, existsSync, realpathSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { expect, test } from "@playwright/test";
import { chooseHost, expand, identify, identity } from "../../../vscode-extension/src/pythons";
import { Scratch, tool } from "./tools";

const unlogged = () => {};

test("paths are read as people write them", () => {
  const read = (value: string) => expand(value, "/a$&b", { api: "/api" });
  expect(read(" ~/env ")).toBe(`${homedir()}/env`);
  expect(read('"C:\\Program Files\\python.exe"')).toBe("C:\\Program Files\\python.exe");
  expect(read("${workspaceFolder}/.venv")).toBe("/a$&b/.venv");
  expect(read("${workspaceFolder:api}/.venv")).toBe("/api/.venv");
  expect(read("${userHome}:${env:PATH}")).toBe(`${homedir()}:${process.env.PATH}`);
  expect(read("env~/${workspaceFolder:gone}")).toBe("env~/${workspaceFolder:gone}");
});

test("the host is the installation behind the first environment that is new enough", async () => {
  const scratch = new Scratch();
  const candidates = [
    scratch.path("missing"),
    tool("true"),
    tool("python3.9"),
    scratch.environment("env", "python3.14"),
  ];
  const host = await chooseHost(candidates, [], unlogged).finally(() => scratch.remove());
  expect(realpathSync(host)).toBe(realpathSync(tool("python3.14")));
});

test("nothing in the workspace's checkout is started to find the host", async () => {
  const scratch = new Scratch();
  scratch.write("repo/.git/HEAD", "");
  scratch.write("repo/app/app.py", "");
  const shipped = scratch.write("repo/env/bin/python", `#!/bin/sh\ntouch "${scratch.path("ran")}"`);
  chmodSync(shipped, 0o755);
  scratch.write("repo/env/pyvenv.cfg", `home = ${scratch.path("repo/env/bin")}`);
  const candidates = [shipped, scratch.environment("repo/app/.venv", "python3.14")];
  const host = await chooseHost(candidates, [scratch.path("repo/app")], unlogged);
  const ran = existsSync(scratch.path("ran"));
  scratch.remove();
  expect([realpathSync(host), ran]).toEqual([realpathSync(tool("python3.14")), false]);
});

test("with no Python that is new enough, the message says what to install", async () => {
  await expect(chooseHost([tool("python3.9")], [], unlogged)).rejects.toThrow(
    /needs Python 3\.11 or later, and only Python 3\.9 was found\. Install/,
  );
  await expect(chooseHost([], [], unlogged)).rejects.toThrow("no working Python");
});

test("an interpreter is one under all its names, and an environment is another", async () => {
  const scratch = new Scratch();
  symlinkSync(dirname(tool("python3.14")), scratch.path("bin"));
  const inEnvironment = scratch.environment("env", "python3.14");
  const names = [
    tool("python3.14"),
    scratch.path("bin/python3"),
    inEnvironment,
    `${inEnvironment}3`,
  ];
  const keys = await Promise.all(
    names.map(async (name) => identity(name, await identify(name, []))),
  );
  scratch.remove();
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 2]);
});
