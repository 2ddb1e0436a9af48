// Times the first screen of a recording, whose path is the argument, each click of a hunt through it, and the redrawing of 100,000 tiles.
import { resolve } from "node:path";
import type { Page } from "playwright-core";
import { launchBrowser } from "../tests/browser";
import { Stage } from "../tests/programs";

const TILES = 100_000;
const REDRAWS = 21;

const print = (name: string, value: number) => console.log(`${name.padEnd(58)} ${value.toFixed(3).padStart(10)}`);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

async function measureFirstScreen(page: Page, stage: Stage, file: string): Promise<void> {
  let start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  await page.goto((await stage.viewer(file)).url);
  await page.locator(".headlines").waitFor();
  await page.locator(".layers canvas").first().waitFor();
  print("viewer: from the command to the first screen, s", seconds());
  await page.locator(".verdict .notice").waitFor({ timeout: 0 });
  const verdict = seconds();
  print("viewer: to the leak verdict, s", verdict);
  stage.heaplapse("cache", "clear");
  start = performance.now();
  stage.heaplapse("leaks", file);
  print("RATIO the viewer's verdict / heaplapse leaks", verdict / seconds());
}

/** Each is a name, and what to click in the view that the click before has left. */
const CLICKS: [string, string][] = [
  ["a suspect's holder", ".sum a"],
  ["an entry of its collection", ".below .below .twisty:enabled"],
  ["an object's page", ".below .below .below a"],
  ["a class's page", "h1 a"],
  ["a path's count", "td.number a"],
  ["Classes", '.dv-tab:has-text("Classes")'],
  ["a class's count", "tbody td.number a"],
  ["more of that list", ".more"],
  ["Diff", '.dv-tab:has-text("Diff")'],
  ["the born", "p.hint a"],
  ["Dominators", '.dv-tab:has-text("Dominators")'],
  ...[1, 2, 3].map((level): [string, string] => [`its level ${level}`, '.twisty[aria-expanded="false"]:enabled']),
  ["Icicle", '.dv-tab:has-text("Icicle")'],
  ["a box", ".icicle button"],
  ["Threads", '.dv-tab:has-text("Threads")'],
  ["Loaders", '.dv-tab:has-text("Loaders")'],
];

/** From the click until the second frame that has no progress bar. */
function timeClick(target: HTMLElement): Promise<number> {
  const start = performance.now();
  for (const type of ["pointerdown", "click"])
    target.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true }));
  return new Promise((settle) => {
    let calmFrames = 0;
    const look = () => {
      calmFrames = [...document.querySelectorAll(".progress")].some((each) => each.checkVisibility())
        ? 0
        : calmFrames + 1;
      if (calmFrames < 2) requestAnimationFrame(look);
      else settle((performance.now() - start) / 1000);
    };
    requestAnimationFrame(look);
  });
}

/** The first round warms the cache. The second has a new server, which remembers nothing itself. */
async function measureClicks(page: Page, stage: Stage, file: string): Promise<void> {
  for (const round of ["first", "warm"]) {
    const { server, url } = await stage.viewer(file);
    await page.goto(url);
    await page.locator(".sum").waitFor({ timeout: 0 });
    const times: number[] = [];
    for (const [name, selector] of CLICKS) {
      times.push(await page.locator(`${selector} >> visible=true`).first().evaluate(timeClick));
      print(`viewer, ${round}: ${name}, s`, times.at(-1) ?? NaN);
    }
    print(`viewer, ${round}: the slowest click, s`, Math.max(...times));
    await server.end();
  }
}

/** From the choice of another stream until the frame after it. */
function timeRedraw(select: HTMLSelectElement, stream: string): Promise<number> {
  return new Promise((settle) =>
    requestAnimationFrame(() => {
      const start = performance.now();
      select.value = stream;
      select.dispatchEvent(new Event("change", { bubbles: true }));
      setTimeout(() => settle(performance.now() - start));
    }),
  );
}

async function measureTiles(page: Page, stage: Stage): Promise<void> {
  const { server, address } = await stage.tileServer(TILES);
  await page.goto((await stage.viewer("--gcspy", address)).url);
  server.tell("");
  await page.getByLabel("Tile size").selectOption("3");
  await page.getByRole("button", { name: "Maximise or restore" }).first().click();
  await page.waitForFunction(() =>
    [...document.querySelectorAll(".tiles")].every((each) => each.scrollHeight <= each.clientHeight),
  );
  const times: number[] = [];
  for (let turn = 0; turn < REDRAWS; turn++)
    times.push(
      await page
        .locator(".space select")
        .first()
        .evaluate(timeRedraw, turn % 2 ? "Load" : "Count"),
    );
  print("viewer: redraw of 100,000 tiles in sight, median ms", median(times));
  print("viewer: the slowest of those, ms", Math.max(...times));
}

const browser = await launchBrowser();
const stage = new Stage();
try {
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  await measureFirstScreen(page, stage, resolve(process.argv[2] ?? ""));
  await measureClicks(page, stage, resolve(process.argv[2] ?? ""));
  await measureTiles(page, stage);
} finally {
  await browser.close();
  await stage.close();
}
