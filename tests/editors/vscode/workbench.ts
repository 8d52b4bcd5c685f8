/** What a user can do and see in a VS Code window. */

import { basename } from "node:path";
import { expect, type Locator, type Page, test } from "@playwright/test";
import { CodeServer, type Options } from "./codeServer";
import { PATIENCE_MS, Scratch } from "./tools";

const ATTEMPT = { timeout: 8_000 };
const PATIENT = { timeout: PATIENCE_MS };

interface Launch extends Options {
  /** A folder or a `.code-workspace` file. */
  workspace: string;
  file: string;
}

export class Workbench {
  page!: Page;
  scratch!: Scratch;
  codeServer!: CodeServer;

  /** One window for all the tests of a file, because opening it is the slow part. */
  static shared(prepare: (scratch: Scratch) => Launch | Promise<Launch>): Workbench {
    const editor = new Workbench();
    test.beforeAll(async ({ browser }) => {
      editor.scratch = new Scratch();
      const { workspace, file, ...options } = await prepare(editor.scratch);
      editor.codeServer = await CodeServer.start(editor.scratch, options);
      const url = new URL(editor.codeServer.url);
      url.searchParams.set(
        workspace.endsWith(".code-workspace") ? "workspace" : "folder",
        workspace,
      );
      url.searchParams.set(
        "payload",
        JSON.stringify([["openFile", `vscode-remote://${url.host}${file}`]]),
      );
      editor.page = await browser.newPage();
      await editor.page.goto(url.href);
      await expect(editor.activeTab).toContainText(basename(file));
      await expect(editor.text).toContainText("import");
    });
    test.afterEach(async () => {
      if (test.info().status === "passed") return;
      await editor.screenshot("failure");
      console.log(editor.codeServer.log());
    });
    test.afterAll(async () => {
      await editor.page?.close();
      await editor.codeServer?.stop();
      editor.scratch.remove();
    });
    return editor;
  }

  get activeTab(): Locator {
    return this.page.locator(".editor-group-container.active .tab.active");
  }

  get text(): Locator {
    return this.page.locator(".editor-instance .view-lines");
  }

  get status(): Locator {
    return this.page.locator('.statusbar-item[id="refute.refute.refute"]');
  }

  get errorNotices(): Locator {
    return this.page.locator(".notification-toast:has(.codicon-error)");
  }

  squiggles(severity: "error" | "warning" | "info"): Locator {
    return this.page.locator(`.monaco-editor .squiggly-${severity}:visible`);
  }

  lens(title: string): Locator {
    return this.page.locator(".codelens-decoration a", { hasText: title });
  }

  notice(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  /** A row of the Problems panel, which `showProblems` opens. */
  problem(text: string | RegExp): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text });
  }

  /** A row of refute's Results view. */
  result(text: string | RegExp): Locator {
    return this.page.locator(".panel .customview-tree .monaco-list-row", { hasText: text });
  }

  async useTheme(name: string): Promise<void> {
    await this.command("Preferences: Color Theme");
    await this.pick(name);
    const kind = name.startsWith("Dark") ? "vs-dark" : "vs";
    await expect(this.page.locator(`.monaco-workbench.${kind}`)).toBeVisible();
  }

  async screenshotInBothThemes(name: string): Promise<void> {
    for (const theme of ["Light Modern", "Dark Modern"]) {
      await this.useTheme(theme);
      await this.screenshot(`${name} ${theme}`);
    }
  }

  async showProblems(): Promise<void> {
    await this.command("Problems: Focus on Problems View");
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title, "F1");
  }

  /** Chooses a row of the quick input, which closes whenever something else takes the focus. */
  async pick(typed: string, row = typed, openingKey?: string): Promise<void> {
    const rows = this.page.locator(".quick-input-list .monaco-list-row", { hasText: row });
    const input = this.page.locator(".quick-input-box input");
    await expect(async () => {
      if (openingKey) {
        // The palette lists the commands that applied when it opened.
        if (await input.isVisible()) await this.page.keyboard.press("Escape");
        await this.page.keyboard.press(openingKey);
      }
      await input.fill(typed, ATTEMPT);
      await rows.first().click(ATTEMPT);
    }).toPass(PATIENT);
  }

  /** Opens a file by its path in the scratch folder. */
  async open(name: string, line = 1, column = 1): Promise<void> {
    await this.pick(`${this.scratch.path(name)}:${line}:${column}`, basename(name), "F1");
    await expect(this.activeTab).toContainText(basename(name));
    await expect(
      this.page.locator(".editor-instance:focus-within, .notebook-editor:visible").first(),
    ).toBeVisible();
  }

  /** Points at something until the hover that it shows has this text. */
  async hover(target: Locator, text: string): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: text });
    await expect(async () => {
      await this.page.mouse.move(0, 0);
      await target.hover({ force: true });
      await expect(hover).toBeVisible(ATTEMPT);
    }).toPass(PATIENT);
    return hover;
  }

  /** Chooses from the quick fixes at the cursor. */
  async quickFix(title: string): Promise<void> {
    const rows = this.page.locator(".action-widget .monaco-list-row.action");
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+Period");
      await expect(rows.filter({ hasText: title })).toBeVisible(ATTEMPT);
    }).toPass(PATIENT);
    await this.screenshot("fixes");
    // An overlay takes the clicks, so the row is reached by key.
    const position = (await rows.allTextContents()).findIndex((row) => row.includes(title));
    for (let step = 0; step < position; step++) await this.page.keyboard.press("ArrowDown");
    await this.page.keyboard.press("Enter");
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  }
}
