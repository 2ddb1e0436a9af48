// A live JVM. java-fixtures/Ticking.java adds to a file for as long as it runs.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "./eventually";
import { browserTest, panel, press, shows, tab } from "./support";

browserTest("a live recording is followed from before its first dump to its end", async (page, stage) => {
  const jvm = await stage.jvm("", "Markup");
  await page.goto((await stage.viewer("--pid", jvm.pid)).url);
  await shows(page, "Waiting for the first dump");
  await jvm.ask("leak");
  await press(page, "Dump now");
  await shows(page, "This page follows as more arrive");
  for (let dump = 2; dump <= 5; dump++) {
    await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid);
  }
  await shows(page.getByRole("alert"), "Markup.LEAKED");
  await page.getByRole("link", { name: "Tiles" }).click();
  await shows(panel(page, "summary"), "Dump 5");
  await shows(page, "attach with --gcspy 0");
  stage.heaplapse("dump", jvm.pid);
  await shows(panel(page, "summary"), "Dump 6");
  await jvm.end("SIGKILL");
  await shows(page, "The recording has ended");
  await page.getByRole("link", { name: "Heap over time" }).click();
  await shows(page, "The file ends early");
});

browserTest("the program really pauses, steps and resumes, and its events are filtered", async (page, stage) => {
  const jvm = await stage.jvm("gcspy=0,gcspy-max-hold=off,interval=300ms", "Ticking");
  const ticks = () => statSync(stage.path("ticks")).size;
  const eventCount = async () => Number(await page.getByLabel("Timeline").getAttribute("max"));
  const expectPaused = async () => {
    await shows(page, /is paused$/);
    const before = ticks();
    await sleep(700);
    assert.equal(ticks(), before);
  };
  const expectRunning = async () => {
    const before = ticks();
    await eventually(() => assert.ok(ticks() > before));
  };
  const viewer = await stage.viewer("--pid", jvm.pid);
  await page.goto(`${viewer.url}#/tiles`);
  await shows(panel(page, "summary"), /Dump \d/);
  await press(page, "Pause");
  await expectPaused();
  const before = await eventCount();
  await press(page, "Step");
  await eventually(async () => assert.equal(await eventCount(), before + 1));
  await press(page, "Resume");
  await expectRunning();

  await tab(page, "Events").click();
  await shows(panel(page, "events"), /Elapsed .* of which gathering/);
  await page.getByLabel("Heap dump pause").click();
  await expectPaused();
  await shows(page.locator(".event-name"), "Heap dump");
  await press(page, "Reset the filters");
  await eventually(async () => assert.equal(await page.getByLabel("Heap dump pause").isChecked(), false));
  await press(page, "Disconnect");
  await expectRunning();

  await page.getByLabel("Pause on connect").check();
  await press(page, "Connect");
  await expectPaused();
  await press(page, "Show the file");
  await expectRunning();
  await shows(page, "Following a.lapse");
  await page.getByLabel("Pause on connect").check();
  await press(page, "Connect");
  await shows(page, /is paused$/);
  assert.equal(await viewer.server.end(), 0);
  await expectRunning();
});

browserTest(
  "a step and the end of a hold show though no event follows, and a second client is told why it waits",
  async (page, stage) => {
    const jvm = await stage.jvm("gcspy=0,gcspy-max-hold=6s", "-Xmn200m", "Values");
    await page.goto(`${(await stage.viewer("--pid", jvm.pid)).url}#/tiles`);
    await shows(page, /is running$/);
    await press(page, "Pause");
    await press(page, "Step");
    await shows(page, /runs until its next event$/);
    stage.heaplapse("dump", jvm.pid);
    await shows(page, /is paused$/);
    await shows(page, /is running$/);

    assert.match(stage.heaplapse("status", jvm.pid), /held by the client at 127\.0\.0\.1:\d+/);
    await page.goto(`${(await stage.viewer("--pid", jvm.pid)).url}#/tiles`);
    await shows(page, "Another GCspy client seems to hold this server");
  },
);

browserTest("a hold that runs out shows as running, and typing outlasts new events", async (page, stage) => {
  const jvm = await stage.jvm("gcspy=0,gcspy-max-hold=1s,interval=200ms", "Ticking");
  await page.goto(`${(await stage.viewer("--pid", jvm.pid, "--pause")).url}#/tiles`);
  await shows(page, /is running$/);
  const eventCount = async () => Number(await page.getByLabel("Timeline").getAttribute("max"));
  await page.getByLabel("Event number").fill("777");
  const before = await eventCount();
  await eventually(async () => assert.ok((await eventCount()) > before + 1));
  assert.equal(await page.getByLabel("Event number").inputValue(), "777");
});
