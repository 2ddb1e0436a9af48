// Each verdict's look and words, in the viewer and in a report.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import type { HolderGrowth, Leaks } from "../src/api/questions";
import { signedSize } from "../src/format";
import type { Stage } from "./programs";
import { browserTest, shows } from "./support";

/** Records java-fixtures/Outside.java to a.lapse, with these commands before each dump. */
async function record(stage: Stage, dumps: number, ...commands: string[]): Promise<Leaks> {
  const jvm = await stage.jvm("", "-Xmx256m", "Outside");
  for (let dump = 1; dump <= dumps; dump++) {
    for (const command of commands) await jvm.ask(command);
    stage.heaplapse("dump", jvm.pid);
  }
  await jvm.end();
  return stage.json("leaks", "a.lapse");
}

async function inViewerAndReport(page: Page, stage: Stage, tone: string, check: () => Promise<void>): Promise<void> {
  stage.heaplapse("report", "a.lapse", "-o", "a.html");
  for (const url of [(await stage.viewer("a.lapse")).url, pathToFileURL(stage.path("a.html")).href]) {
    await page.goto(url);
    assert.equal(await page.locator(".verdict .notice").getAttribute("class"), `notice ${tone}`);
    assert.equal(await page.getByText("No leak found").count(), tone === "good" ? 1 : 0);
    await check();
  }
}

browserTest("a steady program is green, and its sum ends with the whole", async (page, stage) => {
  const leaks = await record(stage, 5, "ping");
  assert.equal(leaks.verdict, "steady");
  await inViewerAndReport(page, stage, "good", async () => {
    await shows(page.locator(".sum .whole"), signedSize(leaks.grown_bytes));
    await shows(page.locator(".outside"), "Direct buffers");
  });
});

browserTest("too few dumps give no verdict and no sum", async (page, stage) => {
  assert.equal((await record(stage, 3, "ping")).verdict, "unknown");
  await inViewerAndReport(page, stage, "plain", async () => {
    await shows(page, "3 dumps are too few");
    assert.equal(await page.locator(".sum").count(), 0);
  });
});

browserTest("native memory that rises with no suspect is a warning", async (page, stage) => {
  assert.equal((await record(stage, 5, "malloc 32")).verdict, "growing");
  await inViewerAndReport(page, stage, "warning", async () => {
    await shows(page.locator(".verdict"), /other native memory.*a leak is not ruled out/);
    await shows(page.locator(".outside .rising"), "Other native memory");
    await shows(page.locator(".outside"), "NativeMemoryTracking");
  });
});

browserTest("a leak of buffers shows their native bytes, and when direct memory runs out", async (page, stage) => {
  assert.equal((await record(stage, 5, "direct 2", "direct 2")).verdict, "leak");
  await inViewerAndReport(page, stage, "bad", async () => {
    await shows(page.getByRole("alert"), /^Leaking [\d.]+ [GT]iB an hour$/);
    await shows(page.getByRole("alert"), /^At this pace direct memory \(.*\) will run out in /);
    await shows(page.locator(".sum .leaks"), "+16.0 MiB outside the heap");
    await shows(page.locator(".suspect"), "20.0 MiB (+16.0 MiB)");
    await shows(page.locator(".suspect"), "high severity");
  });
});

browserTest("the sum folds trifles and small changes, and keeps their signs", async (page, stage) => {
  const real = await record(stage, 4, "ping");
  const term = (holder: string, judgement: HolderGrowth["judgement"], grown_bytes: number): HolderGrowth => ({
    holder,
    class: null,
    judgement,
    grown_bytes,
    native_grown_bytes: 0,
  });
  const json: Leaks = {
    ...real,
    grown_bytes: 3 * 2 ** 20 + 600,
    unexplained_bytes: -100,
    resources: [],
    holders: [
      term("Shop.cache", "levelled_off", 4 * 2 ** 20),
      term("Shop.log", "trifle", 500),
      term("Shop.names", "trifle", 400),
      term("Shop.queue", "fluctuating", -200),
      term("Shop.startup", "shrank", -(2 ** 20)),
    ],
  };
  await page.route("**/analysis/leaks?*", (route) => route.fulfill({ json }));
  await page.goto((await stage.viewer("a.lapse")).url);
  await shows(page, "Growth by holder");
  const lines = await page.locator(".sum tr").allInnerTexts();
  assert.deepEqual(
    lines.map((line) => line.replace(/\s+/g, " ").trim()),
    [
      "+4.0 MiB Shop.cache has levelled off",
      "-1.0 MiB Shop.startup shrank",
      "+900 B 2 trifles rising, but by too little to matter",
      "-200 B 1 smaller change",
      "-100 B Unexplained",
      "+3.0 MiB In all",
    ],
  );
});
