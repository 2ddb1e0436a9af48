// The views of calls, on a fixture with known counts and on a real database.
import assert from "node:assert/strict";
import { join } from "node:path";
import { distinctNames } from "../src/format";
import { BUILD, JAVA } from "./programs";
import { eventually } from "./eventually";
import { browserTest, grouped, panel, press, shows, tab } from "./support";

browserTest("the four views of calls follow a live JVM, and its timeline", async (page, stage) => {
  const jvm = await stage.jvm("calls=Calling$*;!*Plain", "Calling");
  await jvm.ask("shop");
  stage.heaplapse("dump", jvm.pid);
  await page.goto(`${(await stage.viewer("--pid", jvm.pid)).url}#/call-matrix`);
  const matrix = panel(page, "call-matrix");
  await press(matrix, "Calling$Cart → Calling$Item: 200");
  await matrix.getByLabel("Calling$Basket.add(Calling$Item) → Calling$Priced.price(): 100").waitFor();
  await matrix.getByLabel("Search").fill("Item");
  assert.equal(await matrix.getByLabel("Calling$Cart → Calling$Item: 200").innerText(), "200");
  await matrix.locator(".totals").first().waitFor();
  await matrix.getByLabel("Search").fill("");
  for (const command of ["brief", "gc"]) await jvm.ask(command);
  stage.heaplapse("dump", jvm.pid);
  await matrix.getByLabel("Calling$Cart → Calling$Item: 220").waitFor();
  await matrix.getByLabel("Calls", { exact: true }).selectOption("on");
  await matrix.getByLabel("Calling$Cart → Calling$Item: 20", { exact: true }).waitFor();
  await matrix.getByLabel("Dump", { exact: true }).fill("1");
  await matrix.getByLabel("Calling$Cart → Calling$Item: 200").waitFor();

  await tab(page, "Allocations").click();
  const allocations = panel(page, "allocations");
  await press(allocations, "Calling$Cart → Calling$Item: 100");
  await allocations.getByLabel("fill(int) → <init>(): 100").waitFor();
  await allocations.getByLabel("Calls", { exact: true }).selectOption("");
  await allocations.getByLabel("Dump", { exact: true }).fill("3");

  await tab(page, "Instances").click();
  const instances = panel(page, "instances");
  await eventually(async () => assert.equal(await instances.locator(".destroyed").count(), 11));
  await press(instances, /^Calling\$Cart #\d+: 104 received$/);
  await shows(instances.getByLabel("Creator"), "(untraced code)");
  await shows(instances.getByLabel("Received"), "Calling$Cart.fill → add");
  await press(instances.getByLabel("Sent"), "add → Calling$Item.price");
  await eventually(async () => assert.equal(await instances.locator(".lit").count(), 100));

  await press(instances, /^Calling\$Item #\d+: destroyed/);
  await press(instances.getByLabel("Creator"), "Calling$Cart.fill → <init>");
  await instances.locator(".lit.destroyed").waitFor();
  await instances.locator(".messages h2 a").click();
  await shows(panel(page, "object"), "lived between two dumps");
  await shows(panel(page, "object"), "Calling$Cart");
});

browserTest("a traced database gives the same results, and a cluster that can be read", async (page, stage) => {
  const words = ["-cp", `${join(BUILD, "fixtures")}:/usr/share/java/h2.jar`, "Querying"];
  const plain = stage.start(JAVA, ...words);
  const traced = await stage.jvm("calls=org.h2.*,max-call-detail=50000", ...words);
  await plain.read();
  for (let round = 0; round < 2; round++) {
    const expected = await plain.ask("load");
    assert.match(expected, /^customer 0 \d+ [\d.]+;.*23505$/);
    assert.equal(await traced.ask("load"), expected);
  }
  await traced.ask("block");
  stage.heaplapse("dump", traced.pid);
  await page.goto(`${(await stage.viewer("a.lapse")).url}#/cluster`);
  const cluster = panel(page, "cluster");

  assert.match((await cluster.locator(".active text").textContent()) ?? "", /JavaMethod/);
  assert.ok((await cluster.locator("polyline").count()) > 3);
  const boxes = await cluster
    .locator("rect")
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON() as DOMRect));
  assert.ok(boxes.length >= 50 && boxes.every(({ height }) => height > 12));
  const overlaps = (a: DOMRect, b: DOMRect) =>
    a !== b && a.left < b.right - 2 && b.left < a.right - 2 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  assert.ok(boxes.every((one) => !boxes.some((other) => overlaps(one, other))));

  const widthOf = async () => (await cluster.locator("rect").first().boundingBox())?.width ?? 0;
  const before = await widthOf();
  await press(cluster, "Zoom in");
  await eventually(async () => assert.ok((await widthOf()) > 1.4 * before));
  const ranked = await cluster.locator(".ranking .number").allInnerTexts();
  assert.ok(Number(ranked[0]?.replaceAll(",", "")) > Number(ranked.at(-1)?.replaceAll(",", "")));
  assert.deepEqual(["a.x.Node", "a.y.Node", "a.List"].map(distinctNames(["a.x.Node", "a.y.Node", "a.List"])), [
    "x.Node",
    "y.Node",
    "List",
  ]);

  await tab(page, "Call matrix").click();
  const [busiest] = stage.json("calls", "a.lapse", "--by", "caller-class,class").calls ?? [];
  await press(
    panel(page, "call-matrix"),
    `${busiest?.caller_class} → ${busiest?.class}: ${grouped(busiest?.count ?? 0)}`,
  );
  await page.locator(".methods .matrix button").first().waitFor();
  await tab(page, "Instances").click();
  await shows(panel(page, "instances"), /calls are folded/);
});
