import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { launchBrowser } from "./browser";
import { PATIENCE_MS } from "./eventually";
import { Stage } from "./programs";

export const MARKUP = "</script><img src=x onerror=alert(1)>";
export const MARKUP_CLASS = MARKUP.replace("/", ".");

const browser = launchBrowser();
after(async () => (await browser).close());

/** It fails too if the page throws, opens a dialog, makes an image, or asks anything of another server. */
export function browserTest(name: string, body: (page: Page, stage: Stage) => Promise<void>): void {
  test(name, async () => {
    const stage = new Stage();
    const context = await (
      await browser
    ).newContext({ viewport: { width: 1440, height: 900 }, permissions: ["clipboard-read", "clipboard-write"] });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
    page.on(
      "request",
      (request) => /^(file:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
    );
    try {
      await body(page, stage);
      assert.equal(await page.locator("img").count(), 0);
    } finally {
      await context.close();
      await stage.close();
      assert.deepEqual(faults, []);
    }
  });
}

export const shows = (within: Page | Locator, text: string | RegExp) => within.getByText(text).first().waitFor();
export const panel = (page: Page, view: string) => page.locator(`[data-view="${view}"]`);
export const press = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true }).first().click();
export const tab = (page: Page, title: string) =>
  page.locator(".dv-tab").filter({ has: page.getByText(title, { exact: true }) });
export const grouped = (value: number) => value.toLocaleString("en-US");

/** Records java-fixtures/Markup.java to a.lapse. */
export async function recordLeak(stage: Stage, dumps: number): Promise<void> {
  const jvm = await stage.jvm("alloc=4k", "Markup");
  for (let dump = 1; dump <= dumps; dump++) {
    await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid, "--label", dump === dumps ? MARKUP : "");
  }
  await jvm.end();
}
