// Tiles from bench/tile_server.c, whose values are known, checked pixel by pixel.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import type { Stage } from "./programs";
import { eventually } from "./eventually";
import { browserTest, panel, press, shows, tab } from "./support";

const [WHITE, EMPTY, BLUE, GREEN, ORANGE, BLACK, MARK] = [
  "#ffffff",
  "#e9edf3",
  "#3d7fd9",
  "#2aa785",
  "#ee8a2e",
  "#111111",
  "#c218c9",
];
const [MARGIN, SIZE, PITCH] = [8, 12, 15];

const canvasOf = (space: Locator) => space.locator(".tiles > div > canvas").first();
const middleOf = (tile: number) => ({ x: MARGIN + tile * PITCH + SIZE / 2, y: MARGIN + SIZE / 2 });

/** Within a tile of the first row. */
function expectPixel(space: Locator, tile: number, x: number, y: number, color: string): Promise<void> {
  const read = (canvas: HTMLCanvasElement, [left = 0, top = 0]: number[]) =>
    `#${[...(canvas.getContext("2d")?.getImageData(left, top, 1, 1).data.slice(0, 3) ?? [])].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  return eventually(async () =>
    assert.equal(await canvasOf(space).evaluate(read, [MARGIN + tile * PITCH + x, MARGIN + y]), color),
  );
}

async function openBlocks(page: Page, stage: Stage, events: number) {
  const { server, address } = await stage.tileServer(6000);
  const viewer = await stage.viewer("--gcspy", address);
  await page.goto(viewer.url);
  await shows(page, "No event has come yet");
  for (let event = 0; event < events; event++) server.tell("");
  await shows(page, `of ${events}`);
  const space = panel(page, "space").first();
  await space.getByLabel("Tile size").selectOption(String(SIZE));
  return { server, viewer, space };
}

browserTest("values, enumerations and controls are drawn in every style", async (page, stage) => {
  const { space } = await openBlocks(page, stage, 1);
  await expectPixel(space, 0, 6, 6, "#93b6e6");
  await expectPixel(space, 1, 6, 6, "#aab3c0");
  await expectPixel(space, 1, 6, 1, WHITE);
  await expectPixel(space, 2, 6, 6, WHITE);
  await expectPixel(space, 3, -3, 6, "#1c2430");
  await expectPixel(space, 4, SIZE + 1, 6, "#5a6678");
  await expectPixel(space, 5, 0, 0, BLACK);

  await press(space, "More options");
  await space.getByLabel("Values").selectOption("bars");
  await expectPixel(space, 0, 6, 5, EMPTY);
  await expectPixel(space, 0, 6, 6, BLUE);
  await space.getByLabel("Second stream").selectOption("Count");
  await space.getByLabel("Third stream").selectOption("State");
  await expectPixel(space, 20, 1, 11, BLUE);
  await expectPixel(space, 20, 5, 0, GREEN);
  await expectPixel(space, 20, 10, 2, ORANGE);
  await space.getByLabel("Enumerations").selectOption("patterns");
  await expectPixel(space, 20, 10, 2, EMPTY);
  await expectPixel(space, 20, 10, 1, ORANGE);
  await space.getByLabel("Enumerations").selectOption("monochrome");
  await expectPixel(space, 20, 10, 1, BLACK);

  await tab(page, "Legend").click();
  for (const text of ["Load", "Young", "Above the range"]) await shows(panel(page, "legend"), text);
  await tab(page, "Display").click();
  await panel(page, "colors").getByLabel("Load").fill("#010203");
  await panel(page, "colors").getByLabel("Background").fill("#fafafa");
  await expectPixel(space, 20, 1, 11, "#010203");
  await expectPixel(space, 2, 6, 6, "#fafafa");
  await press(page, "Reset the colours");
  await expectPixel(space, 2, 6, 6, WHITE);
  await press(page, "Light or dark");
  await expectPixel(space, 2, 6, 6, "#171b22");
});

browserTest("the pointer and the keyboard choose, magnify and mark tiles", async (page, stage) => {
  const { space } = await openBlocks(page, stage, 1);
  const properties = panel(page, "tile");
  const magnifier = page.locator(".magnifier");
  await canvasOf(space).click({ position: middleOf(3) });
  await shows(magnifier, "Block 3");
  await shows(properties, "80 units");
  await press(properties, "Copy as text");
  await shows(properties, "Copied");
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    "Blocks: Block 3\nLoad: 80 units\nCount: 3\nState: Free",
  );
  await shows(panel(page, "summary").getByRole("row").filter({ hasText: "State: Old" }), /^(1,999|2,000)$/);

  await space.locator(".tiles").focus();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await shows(properties, /NOT USED|UNUSED/);
  await page.keyboard.press("End");
  await shows(properties, "Block 5999");
  await eventually(async () => assert.ok(await space.locator(".tiles").evaluate((element) => element.scrollTop > 500)));
  await page.keyboard.press("Home");
  await page.keyboard.press("Space");
  await expectPixel(space, 0, 0, 0, MARK);
  await page.keyboard.press("Escape");
  await expectPixel(space, 0, 0, 0, "#93b6e6");
  await canvasOf(space).dragTo(canvasOf(space), { sourcePosition: middleOf(10), targetPosition: middleOf(19) });
  await canvasOf(space).click({ position: middleOf(30), modifiers: ["Control"] });
  await expectPixel(space, 15, 0, 0, MARK);
  await press(space, "Clear 11 marked");

  await press(page, "Maximise or restore");
  for (const x of [100, 1400]) {
    await page.mouse.move(x, 850, { steps: 2 });
    await eventually(async () => {
      const box = await magnifier.boundingBox();
      assert.ok(
        box && box.y + box.height < 850 && (x < 700 ? box.x > x && box.x < 200 : box.x + box.width < x && box.x > 1000),
      );
    });
  }
});

browserTest("the timeline, the three views of a stream, a lost server and a saved trace", async (page, stage) => {
  const { server, space } = await openBlocks(page, stage, 5);
  const properties = panel(page, "tile");
  const expectEvent = (event: number) => shows(properties, new RegExp(`^${49 + event} units`));
  await canvasOf(space).click({ position: middleOf(0) });
  await expectEvent(5);
  await page.getByLabel("Timeline").fill("2");
  await expectEvent(2);
  assert.match(page.url(), /#\/tiles\?event=2$/);
  await press(page, "Next event");
  await expectEvent(3);
  await page.getByLabel("Event number").fill("1");
  await page.keyboard.press("Enter");
  await expectEvent(1);
  await press(page, "Play");
  await expectEvent(5);

  const history = panel(page, "history").locator("canvas");
  assert.deepEqual(await history.evaluate((canvas: HTMLCanvasElement) => canvas.height), 5);
  await history.click({ position: { x: 0, y: 2 } });
  await eventually(async () => assert.equal(await page.getByLabel("Event number").inputValue(), "1"));
  await tab(page, "Histogram").click();
  await panel(page, "histogram").getByLabel("Stream").selectOption("State");
  await panel(page, "histogram").getByTitle("Free: 2,000 tiles").click();
  await shows(space, "Clear 2,000 marked");
  await tab(page, "Table").click();
  await press(panel(page, "table"), "Value");
  await panel(page, "table").getByText("150 units").click();
  await shows(properties, /Block 5$/);

  await server.end("SIGKILL");
  await shows(page.getByRole("alert"), "The events so far are still here");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Save trace" }).click(),
  ]);
  await download.saveAs(stage.path("saved.trace"));
  await page.goto(`${(await stage.viewer("saved.trace")).url}#/tiles?event=2`);
  await shows(page, "of 5");
  await canvasOf(space).click({ position: middleOf(0) });
  await expectEvent(2);
  await tab(page, "Events").click();
  await page.getByLabel("Sweep period").fill("3");
  await page.keyboard.press("Tab");
  await press(page, "Next event");
  await expectEvent(4);
});

browserTest("a tile keeps its meaning and the slider its width, at every dump", async (page, stage) => {
  const jvm = await stage.jvm("", "Values");
  for (const command of ["leak", "tenants", "leak"]) {
    await jvm.ask(command);
    stage.heaplapse("dump", jvm.pid);
  }
  await jvm.end();
  await page.goto(`${(await stage.viewer("a.lapse")).url}#/tiles`);
  await shows(panel(page, "summary"), "Dump 3");
  for (const space of await panel(page, "space").all()) {
    await space.locator(".tiles").focus();
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowUp");
    const seen = new Set<string>();
    for (const [button, dump] of [
      ["First event", 1],
      ["Last event", 3],
    ] as const) {
      await press(page, button);
      await shows(panel(page, "summary"), `Dump ${dump}`);
      seen.add(
        `${await panel(page, "tile").locator("strong").innerText()} ${(await page.getByLabel("Timeline").boundingBox())?.width}`,
      );
    }
    assert.equal(seen.size, 1, [...seen].join());
  }
});

browserTest("two viewers keep each other's colours, and one that cannot save says so", async (page, stage) => {
  const { viewer } = await openBlocks(page, stage, 1);
  const second = await page.context().newPage();
  await second.goto(viewer.url);
  const saved = () => readFileSync(stage.path("config/heaplapse/viewer.json"), "utf8");
  for (const [each, label, color] of [
    [page, "Load", "#010203"],
    [second, "Background", "#fafafa"],
  ] as const) {
    await tab(each, "Display").click();
    await panel(each, "colors").getByLabel(label).fill(color);
    await eventually(() => assert.ok(saved().includes(color)));
  }
  assert.ok(saved().includes("#010203"));
  rmSync(stage.path("config"), { recursive: true });
  writeFileSync(stage.path("config"), "");
  await panel(second, "colors").getByLabel("Load").fill("#040506");
  await shows(second, "cannot save the settings");
});

browserTest("panels dock, resize, float, close and reopen, and a new server remembers them", async (page, stage) => {
  const { server, viewer, space } = await openBlocks(page, stage, 1);
  const widthOf = async (view: Locator) => (await view.boundingBox())?.width ?? 0;
  const menu = async (item: string) => {
    await page.getByText("Panels", { exact: true }).click();
    await press(page, item);
  };
  const sash = (await space.boundingBox()) ?? assert.fail();
  await page.mouse.move(sash.width, sash.y + 100);
  await page.mouse.down();
  await page.mouse.move(800, sash.y + 100, { steps: 4 });
  await page.mouse.up();
  await eventually(async () => assert.ok(Math.abs((await widthOf(space)) - 800) < 8));

  await menu("New view of Blocks");
  const second = panel(page, "space").nth(1);
  await second.getByLabel("Stream", { exact: true }).selectOption("State");
  await second.getByLabel("Tile size").selectOption("24");
  assert.equal(await space.getByLabel("Stream", { exact: true }).inputValue(), "Load");
  await tab(page, "Tile").locator(".dv-default-tab-action").click();
  await panel(page, "tile").waitFor({ state: "detached" });
  await menu("Tile");
  await panel(page, "tile").waitFor();
  await eventually(async () => assert.equal(await widthOf(panel(page, "tile")), await widthOf(panel(page, "summary"))));
  await tab(page, "Table").dragTo(space);
  await eventually(async () => assert.ok(((await panel(page, "table").boundingBox())?.y ?? 900) < 300));
  await press(page.locator(".dv-groupview").filter({ has: panel(page, "table") }), "Float");
  await page.locator(".dv-resize-container").locator('[data-view="table"]').waitFor();
  await press(page, "Light or dark");

  const saved = stage.path("config/heaplapse/viewer.json");
  await eventually(() => assert.ok(existsSync(saved) && /"dark"/.test(readFileSync(saved, "utf8"))));
  const address = await page.evaluate(
    async () => ((await (await fetch("api/state")).json()) as { tiles: { address: string } }).tiles.address,
  );
  await viewer.server.end();
  await page.goto((await stage.viewer("--gcspy", address)).url);
  server.tell("");
  await eventually(async () => assert.equal(await second.getByLabel("Tile size").inputValue(), "24"));
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await press(page, "Dock");
  await page.locator(".dv-resize-container").waitFor({ state: "detached" });
  await menu("Reset the layout");
  await eventually(async () => assert.equal(await panel(page, "space").count(), 1));
});
