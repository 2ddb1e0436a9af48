import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { eventually } from "./eventually";
import { browserTest, panel, press, shows, tab } from "./support";

async function seriousFaults(page: Page, place: string): Promise<string[]> {
  await eventually(async () => assert.equal(await page.locator(".progress:visible").count(), 0));
  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }),
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes: [first] }) => `${place}: ${id}: ${first?.html.slice(0, 150)} ${first?.any[0]?.message ?? ""}`);
}

browserTest("axe-core finds nothing serious in any view, in either theme", async (page, stage) => {
  const jvm = await stage.jvm("values=on,alloc=4k,calls=Values$*;Values", "-Xlog:gc:gc.log", "-Xmn2m", "Values");
  for (let dump = 1; dump <= 4; dump++) {
    await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid);
  }
  await jvm.ask("bulk");
  await jvm.end();
  const id = stage.json("objects", "a.lapse", "--class", "Values$Sample").objects[0]?.id;
  const views = [
    "overview",
    "classes?search=Values",
    "objects?class=Values$Sample",
    "diff?search=Values",
    "dominators?by=loader",
    `dominators?under=${id}`,
    "icicle",
    "threads?name=main",
    "loaders",
    "waste?of=boxes",
    "sql?query=select id from threads",
    "gc",
    "cluster",
    "call-matrix",
    "instances?class=Values$Sample",
    "class?name=Values$Session",
    `object?id=${id}`,
  ];
  const { url } = await stage.viewer("a.lapse", "gc.log");
  await page.goto(url);
  await page.evaluate(axe.source);
  const faults: string[] = [];
  const check = async (place: string) => {
    for (const theme of ["light", "dark"]) {
      faults.push(...(await seriousFaults(page, `${place}, ${theme}`)));
      await press(page, "Light or dark");
    }
  };
  for (const view of views) {
    await page.goto(`${url}#/${view}`);
    await panel(page, view.replace(/\?.*/, "")).locator("a, svg, canvas, .hint, .icicle, .card").first().waitFor();
    await check(view);
  }
  await page.goto(`${url}#/tiles`);
  await shows(panel(page, "summary"), "Dump 4");
  await check("tiles");
  for (const titles of [
    ["Legend", "Histogram"],
    ["Display", "Events"],
  ]) {
    for (const title of titles) await tab(page, title).click();
    await check(titles.join());
  }
  assert.deepEqual(faults, []);
});
