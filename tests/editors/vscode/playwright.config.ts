import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { PATIENCE_MS, ROOT, tool } from "./tools";

export default defineConfig({
  outputDir: join(ROOT, "dist/editor-tests"),
  reporter: "list",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  maxFailures: process.env.CI ? 2 : 0,
  // The workbench moves the focus and closes notices by itself. A retry is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 300_000,
  expect: { timeout: PATIENCE_MS },
  use: {
    viewport: { width: 1100, height: 760 },
    actionTimeout: PATIENCE_MS,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: tool("chromium"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    },
  },
});
