// Compiles the client into one file, with the licences of all that it contains beside it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("../..", import.meta.url));
const dist = join(root, "vscode-extension/dist");

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["vscode-extension/src/extension.ts"],
  outdir: dist,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node22",
  external: ["vscode"],
  metafile: true,
});

const packages = Object.keys(metafile.inputs).map(
  (input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? ".",
);
const licences = [...new Set([".", ...packages])].map((folder) => {
  const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file`);
  const name = folder === "." ? "refute" : folder.split("node_modules/").at(-1);
  return `${name}\n\n${readFileSync(join(root, folder, file), "utf8")}`;
});
writeFileSync(join(dist, "LICENSES.txt"), licences.join(`\n${"-".repeat(80)}\n`));
