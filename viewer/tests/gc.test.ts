// The GC log's view, against what heaplapse gclog prints.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { eventually } from "./eventually";
import { browserTest, dragOver, MARKUP, panel, press, shows, tab } from "./support";

const pauseCount = (page: Page) =>
  page.locator(".headlines .figure").filter({ hasText: "Pauses" }).locator("dd").innerText();

const heapPlot = (page: Page) => page.getByLabel("Heap", { exact: true }).locator(".u-over");

/** Whether the heap is drawn at each of these shares of the plot's width. */
function isDrawnAt(page: Page, shares: number[]): Promise<boolean[]> {
  return heapPlot(page).evaluate((over: HTMLElement, places) => {
    const context = over.parentElement?.querySelector("canvas")?.getContext("2d");
    const bottom = over.offsetTop + over.offsetHeight - 4;
    return places.map(
      (share) => (context?.getImageData(over.offsetLeft + share * over.offsetWidth, bottom, 1, 1).data[3] ?? 0) > 0,
    );
  }, shares);
}

const pauseLine = (end: number, id: number, ms: number) =>
  `[${end.toFixed(3)}s][info][gc] GC(${id}) Pause Young (Allocation Failure) 50M->20M(64M) ${ms}.000ms\n`;
const START = "[0.001s][info][gc] Using Serial\n";

browserTest(
  "an edge that cuts a pause counts its part, two runs have a gap, and a drag outlasts new lines",
  async (page, stage) => {
    const run = START + pauseLine(10, 0, 1) + pauseLine(20, 1, 1000) + pauseLine(20.5, 2, 1) + pauseLine(30, 3, 1);
    writeFileSync(stage.path("gc.log"), run + run);
    const { url } = await stage.viewer("gc.log");
    await page.goto(`${url}#/gc?from=19.721&to=20.721`);
    await shows(page, "72.00%");
    await eventually(async () => assert.deepEqual(await isDrawnAt(page, [0.01, 0.99]), [true, true]));
    await press(page, "Zoom out");
    await eventually(async () => assert.deepEqual(await isDrawnAt(page, [0.4, 0.58, 0.9]), [true, false, true]));

    await dragOver(heapPlot(page), 0.1, 0.3, false);
    appendFileSync(stage.path("gc.log"), pauseLine(31, 4, 1));
    await eventually(async () => assert.equal(await pauseCount(page), "9"));
    await page.mouse.up();
    await shows(page, "The figures are of this stretch");
  },
);

browserTest("a GC log alone is drawn, zoomed and followed", async (page, stage) => {
  copyFileSync("../tests/gclog/logs/jdk25-g1.log", stage.path("gc.log"));
  await page.goto((await stage.viewer("gc.log")).url);
  const whole = stage.json("gclog", "gc.log");
  await shows(page, whole.trend.text);
  await shows(page, `${whole.throughput_percent?.toFixed(2)}%`);
  await shows(page.getByRole("row").filter({ hasText: "G1 Evacuation Pause" }), "42.6 ms");
  assert.equal(await pauseCount(page), "26");

  await dragOver(heapPlot(page), 0.4, 0.7);
  await shows(page, "The figures are of this stretch");
  const [, from, to] = /from=([\d.]+)&to=([\d.]+)/.exec(page.url()) ?? [];
  const part = stage.json("gclog", "gc.log", "--from", `${from}s`, "--to", `${to}s`);
  assert.ok(part.pause_count < 26);
  assert.equal(await pauseCount(page), String(part.pause_count));
  await press(page, "Zoom out");
  await eventually(async () => assert.equal(await pauseCount(page), "26"));

  appendFileSync(stage.path("gc.log"), `[9.000s][info][gc] GC(99) Pause Full (${MARKUP}) 9M->8M(48M) 1.000ms\n`);
  await shows(panel(page, "gc"), `Pause Full: ${MARKUP}`);
});

browserTest("dumps are marked on a log that has only uptime, in a report too", async (page, stage) => {
  const jvm = await stage.jvm("", "-Xlog:gc:gc.log", "-Xmn4m", "-XX:+UseSerialGC", "Markup");
  for (let dump = 1; dump <= 3; dump++) {
    for (let round = 0; round < 10; round++) await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid);
  }
  await jvm.end();
  await page.goto(`${(await stage.viewer("gc.log", "a.lapse")).url}#/gc`);
  await eventually(async () => assert.deepEqual(await page.locator(".gc .dump").allInnerTexts(), ["1", "2", "3"]));
  await page.locator(".gc .dump a").nth(1).click();
  await eventually(async () => assert.equal(await panel(page, "classes").getByLabel("Dump").inputValue(), "2"));

  stage.heaplapse("report", "a.lapse", "gc.log", "-o", "both.html");
  await page.goto(pathToFileURL(stage.path("both.html")).href);
  await tab(page, "GC log").click();
  await eventually(async () => assert.equal(await page.locator(".gc .dump").count(), 3));
  await dragOver(heapPlot(page), 0.01, 0.02);
  await shows(page, "The figures are of the whole log");

  writeFileSync(stage.path("bare.log"), "GC(0) Pause Young (Allocation Failure) 9M->1M(64M) 5.000ms\n");
  assert.throws(() => stage.heaplapse("report", "bare.log", "-o", "bare.log", "--overwrite"), /choose another name/);
  stage.heaplapse("report", "bare.log", "-o", "bare.html");
  await page.goto(pathToFileURL(stage.path("bare.html")).href);
  await shows(page, "No trend to show");
  assert.equal(await page.getByText("Throughput").count(), 0);
});
