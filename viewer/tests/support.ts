import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Browser, Locator, Page } from "playwright-core";
import { launchBrowser } from "./browser";
import { PATIENCE_MS } from "./eventually";
import { Stage } from "./programs";

export const MARKUP = "</script><img src=x onerror=alert(1)>";
export const MARKUP_CLASS = MARKUP.replace("/", ".");

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

/** It fails too if the page throws, opens a dialog, makes an image, or asks anything of another server. */
export function browserTest(name: string, body: (page: Page, stage: Stage) => Promise<void>): void {
  test(name, async () => {
    const stage = new Stage();
    const context = await (
      await (browser ??= launchBrowser())
    ).newContext({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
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

/** A row of a tree, and not those below it. */
export const treeRow = (within: Page | Locator, text: string | RegExp) =>
  within.locator(".row").filter({ hasText: text }).first();
export const openRow = (within: Page | Locator, text: string | RegExp) =>
  treeRow(within, text).locator(".twisty").click();

/** From one share of the plot's width to another. It can leave the button down. */
export async function dragOver(plot: Locator, from: number, to: number, releases = true): Promise<void> {
  await plot.scrollIntoViewIfNeeded();
  const box = (await plot.boundingBox()) ?? assert.fail();
  const { mouse } = plot.page();
  await mouse.move(box.x + from * box.width, box.y + 40);
  await mouse.down();
  await mouse.move(box.x + to * box.width, box.y + 40, { steps: 3 });
  if (releases) await mouse.up();
}

/** Records java-fixtures/Values.java to a.lapse, with a leak before each dump. */
export async function recordValues(stage: Stage, dumps: number): Promise<void> {
  const jvm = await stage.jvm("values=on", "Values");
  for (let dump = 1; dump <= dumps; dump++) {
    await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid);
  }
  await jvm.end();
}

/** Records java-fixtures/Markup.java to a.lapse. */
export async function recordLeak(stage: Stage, dumps: number): Promise<void> {
  const jvm = await stage.jvm("alloc=4k", "Markup");
  for (let dump = 1; dump <= dumps; dump++) {
    await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid, "--label", dump === dumps ? MARKUP : "");
  }
  await jvm.end();
}
