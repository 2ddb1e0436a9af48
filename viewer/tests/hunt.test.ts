// From the verdict to the object, with no dead end: through a forwarded port, on uneven dumps.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { eventually } from "./eventually";

import { browserTest, dragOver, openRow, panel, press, recordLeak, recordValues, shows, tab, treeRow } from "./support";

/** As ssh -L does. While it is cut, it drops every connection. */
async function forward(url: string) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}).unref());
    near.pipe(far).pipe(near);
  })
    .listen(0, "127.0.0.1")
    .unref();
  await once(server, "listening");
  const cut = (cuts: boolean) => {
    isCut = cuts;
    if (cuts) for (const socket of sockets) socket.destroy();
  };
  return { url: url.replace(/:\d+\//, `:${(server.address() as AddressInfo).port}/`), cut };
}

browserTest(
  "a drag chooses the range, and its suspect leads to a field, an entry and an object",
  async (page, stage) => {
    const jvm = await stage.jvm("values=on", "Values");
    for (const waitMs of [0, 0, 900, 0, 300, 0]) {
      await jvm.ask("leak");
      await sleep(waitMs);
      stage.heaplapse("dump", jvm.pid);
    }
    await jvm.end();
    await page.goto((await forward((await stage.viewer("a.lapse")).url)).url);
    const overview = panel(page, "overview");
    await shows(overview.getByRole("alert"), "Values.SESSIONS");

    const times = stage.json("info", "a.lapse").dumps.map(({ time_ms }) => time_ms);
    const placeOf = (dump: number) => ((times[dump - 1] ?? 0) - (times[0] ?? 0)) / ((times[5] ?? 0) - (times[0] ?? 0));
    await dragOver(overview.locator(".layers .u-over").first(), placeOf(2), placeOf(5));
    await shows(overview, "in dumps 2 to 5");
    assert.match(page.url(), /overview\?from=2&to=5$/);

    await overview.locator(".suspect header").getByRole("link", { name: "Values.SESSIONS" }).click();
    const objects = panel(page, "objects");
    await shows(objects, "Contents: 500");
    await openRow(objects, /"<i>key-\d+" ⇒/);
    await shows(treeRow(objects, /^user/), /"user\d+"/);
    await treeRow(objects, /^user/).getByRole("link").click();
    await shows(panel(page, "object").locator(".path"), "Values.SESSIONS");

    await page.goBack();
    await page.goBack();
    await overview.locator(".suspect").getByRole("link", { name: "500", exact: true }).click();
    await shows(objects, /^500 objects of/);
    await tab(page, "Icicle").click();
    await press(panel(page, "icicle"), /^Values\$Session, /);
    await shows(panel(page, "icicle"), /600 objects/);
    await shows(panel(page, "icicle"), /83\.3% born since dump 1/);
  },
);

browserTest("every count leads to as many objects, and the inspector has every field", async (page, stage) => {
  await recordValues(stage, 5);
  const { url } = await stage.viewer("a.lapse");
  const objects = panel(page, "objects");
  for (const [view, counts] of [
    ["classes?search=Values$Session&dump=4", ["400", "100", "300"]],
    ["diff?search=Values$Session&from=1&to=4&alive-at=last", ["300", "100"]],
    ["class?name=Values$Row", ["300"]],
  ] as const) {
    for (const count of counts) {
      await page.goto(`${url}#/${view}`);
      await panel(page, view.replace(/\?.*/, ""))
        .locator("table")
        .getByRole("link", { name: count, exact: true })
        .first()
        .click();
      await shows(objects, new RegExp(`^${count} objects of`));
    }
  }
  await press(objects, "Show more of the other 250");
  await eventually(async () => assert.equal(await objects.locator(".node").count(), 100));

  const idOf = (type: string) => stage.json("objects", "a.lapse", "--class", type).objects[0]?.id;
  const object = panel(page, "object");
  await page.goto(`${url}#/object?id=${idOf("Values$Row[]")}`);
  for (const left of [180, 60]) await press(object, `Show more of the other ${left}`);
  await shows(treeRow(object, "[299]"), "Values$Row");
  await page.goto(`${url}#/object?id=${idOf("Values$Sample")}`);
  await shows(treeRow(object, /^inherited/), "-9223372036854775808");
  await openRow(object, /^slots/);
  await shows(treeRow(object, "[4]"), "null");
  await openRow(object, /^weak/);
  await shows(treeRow(object, /^referent/), "weak");
  await shows(treeRow(object, /^next/), "null");
  await openRow(object, "by java.lang.Object[0]");
  await shows(object, "by java.util.ArrayList.elementData");

  await page.goto(`${url}#/waste`);
  await panel(page, "waste")
    .getByRole("row")
    .filter({ hasText: '"a duplicate"' })
    .getByRole("link", { name: /^#/ })
    .click();
  await shows(object.locator(".path"), "Values$Row.status");
});

browserTest("what is chosen outlasts leaving, a new tab and a cut connection", async (page, stage) => {
  await recordLeak(stage, 3);
  const { url, cut } = await forward((await stage.viewer("a.lapse")).url);
  await page.goto(`${url}#/dominators`);
  const dominators = panel(page, "dominators");
  await treeRow(dominators, "class Markup").locator(".number").first().click();
  await openRow(dominators, /^LEAKED/);
  await openRow(dominators, /^elementData/);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await treeRow(second, /^\[\d+\]/).waitFor();
  await second.close();

  await tab(page, "Diff").click();
  const from = panel(page, "diff").getByLabel("From");
  await from.selectOption("2");
  for (const leave of [
    tab(page, "Classes"),
    page.getByRole("link", { name: "Tiles" }),
    panel(page, "diff").locator("tbody a").first(),
  ]) {
    await leave.click();
    await from.waitFor({ state: "hidden" });
    await page.goBack();
    assert.equal(await from.inputValue(), "2");
    assert.match(page.url(), /diff\?from=2$/);
  }
  await panel(page, "diff").getByLabel("Search").fill("no such name");
  await shows(page, "No class matches");

  const [young] = stage.json("objects", "a.lapse", "--born", "3").objects;
  await page.goto(`${url}#/object?id=${young?.id}&dump=1`);
  await shows(page, "Retains in dump 3");
  assert.equal(await panel(page, "object").getByLabel("Dump").inputValue(), "3");
  await shows(page, "--values on");

  cut(true);
  await tab(page, "Threads").click();
  await shows(panel(page, "threads"), "Try again");
  cut(false);
  await shows(panel(page, "threads"), "Reference Handler");
});

browserTest("a range comes from the command, and two dumps have a true axis", async (page, stage) => {
  const jvm = await stage.jvm("", "Leaks", "SameListener", "leaking");
  for (let dump = 1; dump <= 7; dump++) {
    await jvm.ask("work");
    stage.heaplapse("dump", jvm.pid, "--label", dump === 2 ? "warm" : "");
  }
  await jvm.end();
  assert.throws(() => stage.heaplapse("view", "a.lapse", "--from", "9"), /no dump 9/);
  stage.heaplapse("report", "a.lapse", "--from", "warm", "-o", "a.html");
  for (const url of [(await stage.viewer("a.lapse", "--from", "warm")).url, pathToFileURL(stage.path("a.html")).href]) {
    await page.goto(url);
    await shows(page, "in dumps 2 to 7");
    await shows(page.locator(".suspect"), "The same objects are added again and again");
  }

  stage.heaplapse("extract", "a.lapse", "--to", "2", "-o", "two.lapse");
  await page.addInitScript(() => {
    const written: string[] = [];
    Object.assign(window, { written });
    CanvasRenderingContext2D.prototype.fillText = (text) => void written.push(text);
  });
  await page.goto((await stage.viewer("two.lapse")).url);
  await eventually(async () => assert.equal(await page.locator("canvas").count(), 4));
  const labels = await page.evaluate(() => (window as unknown as { written: string[] }).written);
  assert.ok(
    labels.some((label) => /^\d\d:\d\d:\d\d$/.test(label)) && !labels.some((label) => /\d{4}/.test(label)),
    labels.join(),
  );
});

browserTest("the first screen asks nothing for the panels behind it", async (page, stage) => {
  await recordValues(stage, 4);
  const asked = new Set<string | undefined>();
  page.on("request", (request) => asked.add(/analysis\/(\w+)/.exec(request.url())?.[1]));
  await page.goto((await stage.viewer("a.lapse")).url);
  await shows(panel(page, "overview").getByRole("alert"), "Values.SESSIONS");
  asked.delete(undefined);
  assert.deepEqual([...asked].sort(), ["info", "leaks", "timeline"]);
});
