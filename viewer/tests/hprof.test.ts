// One HPROF file and several, in the viewer and in a report.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { BUILD, JAVA } from "./programs";
import { browserTest, panel, press, shows, tab, treeRow } from "./support";

browserTest(
  "the dump of an OutOfMemoryError opens with its culprit, its thread and its locals",
  async (page, stage) => {
    stage.overflow("local");
    stage.heaplapse("report", "oom.hprof", "-o", "a.html");
    for (const url of [pathToFileURL(stage.path("a.html")).href, (await stage.viewer("oom.hprof")).url]) {
      await page.goto(url);
      await shows(page.getByRole("alert"), /^\d+% of this heap is held here$/);
      await shows(page.locator(".suspect"), "local in Overflowing.local");
      await shows(page, "ran out of memory");
    }
    await page.getByRole("link", { name: "main", exact: true }).click();
    await shows(treeRow(panel(page, "threads"), "Overflowing.local("), /MiB/);
    await shows(treeRow(panel(page, "threads"), /^java.util.ArrayList/), /MiB/);

    await tab(page, "Loaders").click();
    await panel(page, "loaders")
      .getByRole("row")
      .filter({ hasText: "AppClassLoader" })
      .getByRole("link", { name: /^\d+$/ })
      .click();
    await shows(panel(page, "classes"), "Overflowing$Session");
    assert.equal(await panel(page, "classes").getByText("HashMap").count(), 0);

    await tab(page, "SQL").click();
    const sql = panel(page, "sql");
    for (const example of ["Roots by kind", "The tables", "The longest strings", "What retains most"]) {
      await sql.getByLabel("Examples").selectOption(example);
      await shows(sql, /^\d+ rows\.$/);
    }
    await sql.getByLabel("Query").fill("SELECT nothing");
    await press(sql, "Run");
    await shows(sql, "Running the query failed");
    await sql
      .getByLabel("Query")
      .fill(
        "SELECT id, class_id FROM objects JOIN classes USING (class_id) WHERE name = 'Overflowing$Session' LIMIT 1",
      );
    await press(sql, "Run");
    await sql.getByRole("link").click();
    await shows(panel(page, "object").locator("h1"), "Overflowing$Session");
  },
);

browserTest("several files are compared in the order of their times", async (page, stage) => {
  const jvm = stage.start(JAVA, "-cp", `${BUILD}/fixtures`, "Values");
  await jvm.read();
  for (const name of ["d", "a", "c", "b"]) {
    for (let round = 0; round < 10; round++) await jvm.ask("leak");
    await jvm.ask(`hprof ${name}.hprof`);
  }
  const files = ["a.hprof", "b.hprof", "c.hprof", "d.hprof"];
  stage.heaplapse("report", ...files, "-o", "a.html");
  for (const url of [pathToFileURL(stage.path("a.html")).href, (await stage.viewer(...files)).url]) {
    await page.goto(url);
    await shows(page.getByRole("alert"), "Values.SESSIONS");
    await shows(page, "4 files up to b.hprof");
    await shows(page, "is inferred");
    await tab(page, "Diff").click();
    await shows(panel(page, "diff").getByRole("row").filter({ hasText: "Values$Session" }), "4,000");
  }
  await panel(page, "diff")
    .getByRole("row")
    .filter({ hasText: "Values$Session" })
    .getByRole("link", { name: "4,000" })
    .click();
  await shows(panel(page, "objects"), /^4,000 objects of/);
});
