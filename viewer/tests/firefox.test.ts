// The main path in Firefox. Playwright drives only its own build of that, so this uses Puppeteer.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram } from "./browser";
import { PATIENCE_MS } from "./eventually";
import { Stage } from "./programs";
import { recordValues } from "./support";

test("in Firefox, the verdict leads to the holder, an object, the icicle and the tiles", async (context) => {
  const stage = new Stage();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
    timeout: PATIENCE_MS,
  });
  context.after(() => browser.close().then(() => stage.close()));
  await recordValues(stage, 5);
  const page = await browser.newPage();
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewport({ width: 1280, height: 720 });
  const shows = (text: string) => page.waitForFunction((wanted) => document.body.innerText.includes(wanted), {}, text);
  const click = (selector: string) => page.locator(selector).click();

  await page.goto((await stage.viewer("a.lapse")).url);
  await shows("in dumps 1 to 5");
  const plot = (await (await page.waitForSelector(".layers .u-over"))?.boundingBox()) ?? assert.fail();
  const times = stage.json("info", "a.lapse").dumps.map(({ time_ms }) => time_ms);
  const second = ((times[1] ?? 0) - (times[0] ?? 0)) / ((times[4] ?? 0) - (times[0] ?? 0));
  await page.mouse.move(plot.x + second * plot.width, plot.y + 40);
  await page.mouse.down();
  await page.mouse.move(plot.x + plot.width - 2, plot.y + 40, { steps: 3 });
  await page.mouse.up();
  await shows("in dumps 2 to 5");

  await click(".sum a");
  await shows("Contents: 500");
  await click(".below .below .twisty:enabled");
  await click(".below .below .below a");
  await shows("Why it is alive");
  await shows("Values.SESSIONS");
  await click(".dv-tab ::-p-text(Icicle)");
  await shows("SESSIONS: HashMap");
  await click("nav a:last-child");
  await shows("Dump 5");
  assert.deepEqual(faults, []);
});
