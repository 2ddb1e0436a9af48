// The heap's views on a file, against what the commands print and what the fixture is known to hold.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Locator } from "playwright-core";
import { eventually } from "./eventually";
import { browserTest, grouped, MARKUP, MARKUP_CLASS, panel, press, recordLeak, shows, tab } from "./support";

const firstRow = (view: Locator) => view.locator("tbody tr:not([aria-hidden])").first().locator("td").allInnerTexts();

browserTest("the first screen names the leak, and everything clicks through", async (page, stage) => {
  await recordLeak(stage, 5);
  const { url } = await stage.viewer("a.lapse");
  await page.goto(url);
  const overview = panel(page, "overview");
  await shows(overview.getByRole("alert"), /^Leaking .* an hour$/);
  await shows(overview.getByRole("alert"), "Markup.LEAKED");
  await shows(overview.getByRole("alert"), /^At this pace the heap \(.*\) will run out in /);
  await shows(overview.locator(".sum tr").filter({ hasText: "Markup.LEAKED" }), "leaks");
  const [suspect] = stage.json("leaks", "a.lapse").suspects;
  assert.equal(await overview.locator(".diagnosis").innerText(), suspect?.text);
  await shows(overview.locator(".suspect"), `${suspect?.severity} severity`);
  await shows(overview, grouped(stage.json("info", "a.lapse").dumps[4]?.objects ?? 0));
  await overview.getByText(/more frames?$/).click();
  await shows(overview.locator(".suspect"), "Markup.leak(Markup.java:");
  await eventually(async () => assert.equal(await overview.locator("canvas").count(), 5));
  await shows(overview.locator(".key").first(), `In dump 5 · ${MARKUP}`);

  await overview.locator(".suspect h3 a").click();
  const type = panel(page, "class");
  assert.equal(await type.locator("h1").innerText(), MARKUP_CLASS);
  await shows(type.getByRole("row").filter({ hasText: "Markup.LEAKED" }), "5,000");
  await shows(type, "4,000 were born after the first dump, and 0 of those have died");

  await type.getByRole("row").filter({ hasText: "Markup.LEAKED" }).getByRole("link", { name: /^#/ }).click();
  const object = panel(page, "object");
  await shows(object.locator(".path"), "ArrayList.elementData");
  await shows(object.locator(".inspector"), "payloadField");
  await object
    .locator(".path")
    .first()
    .getByRole("link", { name: /ArrayList/ })
    .click();
  await object.locator(".ties .gained").first().waitFor();
  const objectUrl = page.url();
  assert.match(objectUrl, /#\/object\?id=\d+/);

  await page.goBack();
  await shows(object.locator("h1"), MARKUP_CLASS);
  await page.goto("about:blank");
  await page.goto(objectUrl);
  await shows(object.locator("h1"), "ArrayList");

  await tab(page, "Overview").click();
  const plot = overview.locator(".suspect .u-over").first();
  await eventually(async () => {
    await plot.dragTo(plot, { sourcePosition: { x: 100, y: 50 }, targetPosition: { x: 300, y: 50 }, steps: 3 });
    await overview.getByRole("button", { name: "Zoom out" }).click({ timeout: 2000 });
  });
  await overview
    .locator(".layers .u-over")
    .first()
    .click({ position: { x: 2, y: 50 } });
  await eventually(async () => assert.equal(await panel(page, "classes").getByLabel("Dump").inputValue(), "1"));

  const [thread] = /(?<=^thread )\d+(?=.*onerror)/m.exec(stage.heaplapse("cat", "a.lapse", "--dump", "5")) ?? [];
  await page.goto(`${url}#/object?id=${thread}`);
  await shows(object.locator(".figures"), MARKUP);
  await page.goto(`${url}#/object?id=999999999`);
  await shows(object, "No dump has an object 999999999");
});

browserTest("classes sort and search, dumps compare, and dominators descend", async (page, stage) => {
  await recordLeak(stage, 3);
  const { url } = await stage.viewer("a.lapse");
  await page.goto(`${url}#/classes`);
  const classes = panel(page, "classes");
  await press(classes, "Growth");
  await eventually(async () => assert.equal((await firstRow(classes))[0], "int[]"));
  await press(classes, "Died");
  await eventually(async () => assert.match(String(await firstRow(classes)), /^(byte\[\]|java.lang.StringBuilder),/));
  await classes.getByLabel("Search").fill("IMG onerror");
  await classes.getByLabel("Dump").selectOption("2");
  await eventually(async () =>
    assert.deepEqual(
      (await firstRow(classes)).filter((_, column) => [0, 3, 5, 6, 7].includes(column)),
      [MARKUP_CLASS, "2,000", "1,000", "1,000", "0"],
    ),
  );
  await page.reload();
  await eventually(async () => assert.equal((await firstRow(classes))[3], "2,000"));

  await classes.getByLabel("Search").fill("");
  const scroll = () => classes.locator(".rows").evaluate((rows) => rows.scrollTop);
  await eventually(() =>
    classes
      .locator(".rows")
      .evaluate((rows) => rows.scrollTo(0, 2000))
      .then(async () => assert.equal(await scroll(), 2000)),
  );
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await tab(page, "Overview").click();
  await shows(panel(page, "overview"), "too few");
  await page.goBack();
  await eventually(async () => assert.equal(await scroll(), 2000));

  await tab(page, "Diff").click();
  const diff = panel(page, "diff");
  await diff.getByLabel("To", { exact: true }).selectOption("2");
  await diff.getByLabel("Still alive in").selectOption("3");
  await diff.getByLabel("Search").fill("java.lang.StringBuilder");
  await eventually(async () =>
    assert.deepEqual(
      (await firstRow(diff)).filter((_, column) => [2, 3, 5].includes(column)),
      ["3,000", "3,000", "0"],
    ),
  );
  await diff.getByLabel("By").selectOption("holder");
  await diff.getByLabel("Search").fill("LEAKED");
  await shows(diff, "Markup.LEAKED");
  await diff.getByLabel("From").selectOption("3");
  await shows(diff, "the earlier first");

  await tab(page, "Dominators").click();
  const dominators = panel(page, "dominators");
  const [largest] = stage.json("dominators", "a.lapse").objects ?? [];
  await shows(dominators.locator(".node").first(), `#${largest?.id}`);
  await dominators.getByLabel("By").selectOption("class");
  await shows(dominators, MARKUP_CLASS);

  const sizes = stage.json("info", "a.lapse").dumps.map(({ bytes }) => bytes);
  for (const by of ["class", "birth"]) {
    const { layers } = stage.json("timeline", "a.lapse", "--by", by);
    assert.deepEqual(
      sizes.map((_, dump) => layers.reduce((sum, { bytes }) => sum + (bytes[dump] ?? 0), 0)),
      sizes,
    );
  }
  const cohorts = stage.json("timeline", "a.lapse", "--by", "birth", "--class", MARKUP_CLASS).layers;
  assert.deepEqual(
    cohorts.map(({ objects }) => objects),
    [
      [1000, 1000, 1000],
      [0, 1000, 1000],
      [0, 0, 1000],
    ],
  );
});

browserTest(
  "a single dump, a file cut short, a damaged one and a lost server each say what to do",
  async (page, stage) => {
    await recordLeak(stage, 2);
    const whole = readFileSync(stage.path("a.lapse"));
    const lastDump = stage.json("info", "a.lapse").dumps[1]?.file_bytes ?? 0;
    writeFileSync(stage.path("cut.lapse"), whole.subarray(0, whole.length - lastDump / 2));
    const { server, url } = await stage.viewer("cut.lapse");
    await page.goto(url);
    await shows(page, "The file ends early");
    await shows(page, "One dump cannot show what grows");
    await tab(page, "Diff").click();
    await shows(page, "A diff needs two dumps");
    assert.equal(await server.end(), 0);
    await shows(page, "The connection to heaplapse view is lost");

    writeFileSync(stage.path("empty.lapse"), whole.subarray(0, 2000));
    await page.goto((await stage.viewer("empty.lapse")).url);
    await shows(page, "This recording has no whole dump");

    writeFileSync(stage.path("damaged.lapse"), Buffer.concat([whole.subarray(0, -200), Buffer.alloc(200, 1)]));
    await page.goto((await stage.viewer("damaged.lapse")).url);
    await shows(page, "This recording cannot be read");
    await shows(page, "heaplapse verify says more");
  },
);

browserTest("a report is one file that needs no server", async (page, stage) => {
  await recordLeak(stage, 5);
  stage.heaplapse("report", "a.lapse", "-o", "leak.html");
  assert.throws(() => stage.heaplapse("report", "a.lapse", "-o", "leak.html"), /--overwrite/);
  assert.throws(() => stage.heaplapse("report", "a.lapse", "-o", "a.lapse", "--overwrite"), /choose another name/);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(stage.path("leak.html")).href);
  await shows(page.getByRole("alert"), "Markup.LEAKED");
  await shows(page.locator(".suspect h3"), MARKUP_CLASS);
  await eventually(async () => assert.equal(await page.locator("canvas").count(), 5));
  await tab(page, "Classes").click();
  await shows(panel(page, "classes"), MARKUP_CLASS);
  await page.getByRole("link", { name: "Tiles" }).click();
  await shows(panel(page, "summary"), `Dump 5: ${MARKUP}`);
  await page.getByLabel("Timeline").fill("1");
  await shows(panel(page, "summary"), /Dump 1|No dump yet/);
});
