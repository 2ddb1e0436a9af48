// Values and HPROF files, against the known heap of java-fixtures/Values.java.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { browserTest, panel, recordValues, shows, tab, treeRow } from "./support";

browserTest("a leak shows its keys, and an HPROF file its values and its waste", async (page, stage) => {
  await recordValues(stage, 4);
  await page.goto((await stage.viewer("a.lapse")).url);
  const example = page.locator(".suspect li").filter({ hasText: /"<i>key-(\d+)" ⇒ Values\$Session\{number=\1,/ });
  await example.first().getByRole("link").click();
  await shows(treeRow(panel(page, "object"), /^number/), /^[123]\d\d$/);
  await shows(panel(page, "object"), /"user[123]\d\d"/);

  stage.heaplapse("export", "a.lapse", "--format", "hprof", "-o", "a.hprof");
  await page.goto((await stage.viewer("a.hprof")).url);
  await shows(panel(page, "overview"), "have no identity to follow");
  await shows(panel(page, "overview"), "Nothing unusual fills this heap");
  await tab(page, "Waste").click();
  const waste = panel(page, "waste");
  await shows(waste.getByRole("row").filter({ hasText: '"a duplicate"' }), "301");
  await waste.getByLabel("Show").selectOption("collections");
  await shows(waste.getByRole("row").filter({ hasText: "Values$Row.notes" }), "200");
  await waste.getByLabel("Show").selectOption("sparse_arrays");
  await shows(waste, "Held by");

  stage.heaplapse("report", "a.hprof", "-o", "a.html");
  await page.goto(pathToFileURL(stage.path("a.html")).href);
  await shows(panel(page, "overview"), "have no identity to follow");
  assert.equal(await page.locator("i").count(), 0);
});
