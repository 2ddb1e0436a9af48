// The server's guards and the commands' refusals.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { resolve } from "node:path";
import { test } from "node:test";
import { Stage } from "./programs";

const GOLDEN = resolve("../tests/golden/v1-jvm.lapse");

function statusOf(url: string, headers: Record<string, string> = {}, body?: string): Promise<number | undefined> {
  return new Promise((settle, fail) => {
    request(url, { headers, method: body === undefined ? "GET" : "POST" }, (response) =>
      settle(response.resume().statusCode),
    )
      .on("error", fail)
      .end(body);
  });
}

test("the server needs its token, its own host and its own origin", async (context) => {
  const stage = new Stage();
  context.after(() => stage.close());
  const { url } = await stage.viewer(GOLDEN);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const { origin, port } = new URL(url);
  assert.equal(await statusOf(url), 200);
  assert.equal(await statusOf(`${url}api/state`, { Host: "localhost:9", Origin: "http://localhost:9" }), 200);
  for (const path of ["/", "/api/state", `/${"0".repeat(32)}/api/state`])
    assert.equal(await statusOf(origin + path), 403);
  assert.equal(await statusOf(url, { Host: `rebound.example:${port}` }), 403);
  assert.equal(await statusOf(url, { Host: `localhost.example:${port}` }), 403);
  assert.equal(await statusOf(`${url}api/tiles/replay`, { Origin: "http://other.example" }, "{}"), 403);
  assert.equal(await statusOf(`${url}api/tiles/replay`, { Origin: "null" }, "{}"), 403);

  assert.equal(await statusOf(`${url}api/analysis/stop`), 404);
  assert.equal(await statusOf(`${url}api/dump`, {}, "{}"), 404);
  assert.equal(await statusOf(`${url}api/tiles/picture?number=-1`), 404);
  for (const [path, body] of [
    ["tiles/filters", "[1]"],
    ["tiles/connect", "{"],
    ["tiles/pause", ""],
    ["settings", "[]"],
  ])
    assert.equal(await statusOf(`${url}api/${path}`, {}, body), 422);
  await assert.rejects(statusOf(`${url}api/settings`, {}, " ".repeat(2 << 20)));
  assert.equal(await statusOf(url), 200);
});

test("view and report name what is wrong", async (context) => {
  const stage = new Stage();
  context.after(() => stage.close());
  writeFileSync(stage.path("notes.txt"), "not a recording at all, though long enough to be one");
  assert.throws(() => stage.heaplapse("view"), /one of FILE, --pid and --gcspy/);
  assert.throws(() => stage.heaplapse("view", "missing.lapse"), /No such file/);
  assert.throws(() => stage.heaplapse("view", "notes.txt"), /not a heaplapse recording/);
  assert.throws(() => stage.heaplapse("view", "-"), /cannot be a pipe/);
  assert.throws(() => stage.heaplapse("report", GOLDEN), /needs -o/);
  assert.throws(() => stage.heaplapse("report", GOLDEN, "-o", "missing/a.html"), /cannot write/);
  const { url } = await stage.viewer(GOLDEN);
  assert.throws(() => stage.heaplapse("view", GOLDEN, "--port", new URL(url).port), /in use/);
});
