// How the server answers questions: as the commands do, in its own process, and only while somebody asks.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { withQuery, type Params, type Progress, type Question } from "../src/api/backend";
import type { Answers, Arguments, ErrorCode } from "../src/api/questions";
import { eventually } from "./eventually";
import { Stage, type Program } from "./programs";

const GOLDEN = resolve("../tests/golden/v1-jvm.lapse");
const GC_LOG = resolve("../tests/gclog/logs/jdk25-g1.log");
const SWITCH = "on";

interface Reply {
  status: number;
  body: unknown;
}

function stageOf(context: TestContext): Stage {
  const stage = new Stage();
  context.after(() => stage.close());
  return stage;
}

async function askOnce(url: string, route: string, options?: RequestInit): Promise<Reply> {
  const response = await fetch(`${url}api/${route}`, options);
  return { status: response.status, body: await response.json() };
}

async function ask(url: string, route: string, options?: RequestInit): Promise<Reply> {
  for (;;) {
    const reply = await askOnce(url, route, options);
    if (reply.status !== 202) return reply;
  }
}

function commandWords(question: Question, given: Params): string[] {
  return Object.entries(given).flatMap(([name, value = ""]) => {
    if (name === "query" || (name === "id" && question !== "calls")) return [value];
    return value === SWITCH ? [`--${name}`] : [`--${name}`, value];
  });
}

/** That file of each thread that has not ended meanwhile. */
function ofEachThread(server: Program, file: string): string[] {
  return readdirSync(`/proc/${server.pid}/task`).flatMap((thread) => {
    try {
      return readFileSync(`/proc/${server.pid}/task/${thread}/${file}`, "utf8").trim();
    } catch {
      return [];
    }
  });
}

const questionsInHand = (server: Program) => ofEachThread(server, "comm").filter((name) => name === "question").length;

/** A child that has ended has left its page faults in the parent's `cminflt`. */
function assertNeverHadChild(server: Program): void {
  assert.equal(ofEachThread(server, "children").join(""), "");
  const [, , , , , , , , faultsOfChildren] =
    readFileSync(`/proc/${server.pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  assert.equal(faultsOfChildren, "0");
}

/** A GC log that ends in a terabyte's hole, so that only cancellation ends a question about it. */
function endlessLog(stage: Stage): string {
  copyFileSync(GC_LOG, stage.path("endless.log"));
  truncateSync(stage.path("endless.log"), 2 ** 40);
  return "endless.log";
}

/** It asks ever more heavy questions at once, until the replies are as wanted. The machine's speed is then no matter. */
async function overload(url: string, isEnough: (progress: Progress[]) => boolean): Promise<Progress[]> {
  for (let count = 4; count <= 64; count *= 2) {
    const routes = Array.from({ length: count }, (_, each) => `analysis/leaks?min-bytes=${count + each}`);
    const progress: Progress[] = [];
    for (let isWorking = true; isWorking;) {
      const replies = await Promise.all(routes.map((route) => askOnce(url, route)));
      for (const { status, body } of replies) assert.ok(status === 200 || status === 202, JSON.stringify(body));
      const working = replies.filter(({ status }) => status === 202);
      progress.push(...working.map(({ body }) => body as Progress));
      if (isEnough(progress)) return progress;
      isWorking = working.length > 0;
    }
  }
  throw new Error("the server never told of such progress");
}

test("each question's route gives the command's JSON, from the server's own process", async (context) => {
  const stage = stageOf(context);
  const jvm = await stage.jvm("values=on,calls=Values$*", "Values");
  for (let dump = 1; dump <= 4; dump++) {
    await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid);
  }
  await jvm.end();
  const type = "Values$Session";
  const id = String(stage.json("objects", "a.lapse", "--class", type, "--top", "1").objects[0]?.id);
  const cases: { [N in Question]: [Arguments[N], ...Arguments[N][]] } = {
    info: [{}],
    histogram: [{}, { dump: "2", sort: "new", top: "5" }],
    timeline: [{}, { by: "birth", class: type }],
    leaks: [{}, { "min-bytes": "1k", "min-objects": "10", top: "1" }],
    diff: [{}, { from: "1", to: "2", "alive-at": "last", by: "holder" }],
    lifetimes: [{}, { class: type }],
    dominators: [{}, { by: "loader" }, { under: id, fold: SWITCH }, { direct: SWITCH }],
    suspects: [{}],
    branches: [{}, { dump: "2", top: "5" }],
    threads: [{}, { grouped: SWITCH, top: "2" }],
    loaders: [{}],
    objects: [{ class: type }, { born: "2", sort: "retained", skip: "2", top: "3", values: SWITCH }],
    sql: [
      { query: "select count(*) from objects" },
      { query: "select id from objects order by id", dump: "2", top: "3" },
    ],
    path: [{ id }, { class: type, top: "2" }],
    object: [{ id }, { id, from: "3", top: "1", members: SWITCH }],
    waste: [{}, { dump: "1", top: "2" }],
    calls: [{}, { id, instances: SWITCH }, { objects: SWITCH, "per-class": "2" }],
    gclog: [{ chart: SWITCH }, { chart: SWITCH, from: "100ms", to: "1s" }],
  };
  // Without a cache, the command cannot be repeating what the route has stored.
  stage.environment.HEAPLAPSE_CACHE = "off";
  const { server, url } = await stage.viewer("a.lapse", GC_LOG);
  for (const question of Object.keys(cases) as Question[]) {
    for (const given of cases[question]) {
      const route = withQuery(`analysis/${question}`, given);
      const reply = await ask(url, route);
      const body = stage.json(question, question === "gclog" ? GC_LOG : "a.lapse", ...commandWords(question, given));
      assert.deepEqual({ route, ...reply }, { route, status: 200, body });
    }
  }
  assertNeverHadChild(server);
  assert.equal(await server.end(), 0);
});

test("a statement's rows are limited, even if it has no end", async (context) => {
  const { url } = await stageOf(context).viewer(GOLDEN);
  const query = "with recursive up(n) as (select 1 union all select n + 1 from up) select n from up";
  const rowsOf = async (top?: string) => {
    const { rows, has_more } = (await ask(url, withQuery("analysis/sql", { query, top }))).body as Answers["sql"];
    return [rows.length, has_more];
  };
  assert.deepEqual(await rowsOf(), [1000, true]);
  assert.deepEqual(await rowsOf("100000"), [100_000, true]);
  assert.equal((await ask(url, withQuery("analysis/sql", { query, top: "100001" }))).status, 422);
});

test("a failure has a code and a message", async (context) => {
  const stage = stageOf(context);
  const fails = async (url: string, route: string, status: number, code: ErrorCode, options?: RequestInit) => {
    const reply = await ask(url, route, options);
    const { error, ...rest } = reply.body as { error: string };
    assert.deepEqual({ route, status: reply.status, ...rest }, { route, status, code });
    assert.match(error, /\w \w/);
  };
  const { url } = await stage.viewer(GOLDEN);
  await fails(url, "nothing", 404, "not found");
  await fails(url, "analysis/nothing", 404, "not found");
  await fails(url, "tiles/picture?number=9", 404, "not found");
  await fails(url, "state", 405, "wrong usage", { method: "PUT" });
  await fails(url, "tiles/pause", 422, "invalid argument", { method: "POST" });
  await fails(url, "settings", 422, "invalid argument", { method: "POST", body: "[]" });
  await fails(url, "analysis/histogram?top=many", 422, "wrong usage");
  await fails(url, "analysis/dominators?by=colour", 422, "wrong usage");
  await fails(url, "analysis/object", 422, "wrong usage");
  await fails(url, "analysis/object?id=999999999", 422, "not found");
  await fails(url, "analysis/histogram?dump=99", 422, "not found");
  await fails(url, "analysis/diff?from=1&to=1", 422, "invalid argument");
  await fails(url, "analysis/calls", 422, "unanswerable");
  await fails(url, "analysis/gclog", 422, "unanswerable");
  await fails((await stage.viewer(GC_LOG)).url, "analysis/info", 422, "unanswerable");

  stage.heaplapse("export", GOLDEN, "--format", "hprof", "-o", "a.hprof");
  await fails((await stage.viewer("a.hprof")).url, "analysis/leaks", 422, "unanswerable");

  const whole = readFileSync(GOLDEN);
  writeFileSync(stage.path("a.lapse"), Buffer.concat([whole.subarray(0, -200), Buffer.alloc(200, 1)]));
  const damaged = await stage.viewer("a.lapse");
  await fails(damaged.url, "analysis/info", 422, "damaged");
  writeFileSync(stage.path("a.lapse"), whole);
  assert.equal((await ask(damaged.url, "analysis/info")).status, 200, "a failure is not remembered");
});

test("a question runs while somebody asks, even across a suspension, and is cancelled after", async (context) => {
  const stage = stageOf(context);
  const { server, url } = await stage.viewer(endlessLog(stage));
  const working = { status: 202, body: { is_waiting: false, dump: 0, dump_count: 0 } };
  await eventually(async () => assert.deepEqual(await askOnce(url, "analysis/gclog"), working));

  const held = askOnce(url, "analysis/gclog");
  await sleep(100);
  server.signal("SIGSTOP");
  await sleep(2500);
  server.signal("SIGCONT");
  assert.equal((await held).status, 202);
  assertNeverHadChild(server);

  await eventually(() => assert.equal(questionsInHand(server), 0));
  await eventually(async () => assert.deepEqual(await askOnce(url, "analysis/gclog"), working));
  assert.equal(await server.end("SIGINT"), 0);
});

test("heavy questions take turns and tell their progress, and Ctrl-C ends them", async (context) => {
  const stage = stageOf(context);
  const jvm = await stage.jvm("", "Markup");
  for (let dump = 1; dump <= 5; dump++) {
    for (let round = 0; round < 20; round++) await jvm.ask("leak");
    stage.heaplapse("dump", jvm.pid);
  }
  await jvm.end();
  stage.environment.HEAPLAPSE_CACHE = "off";
  const { server, url } = await stage.viewer("a.lapse");
  const progress = await overload(
    url,
    (all) => all.some(({ is_waiting }) => is_waiting) && all.some(({ dump }) => dump > 0),
  );
  for (const { is_waiting, dump, dump_count } of progress)
    assert.ok(dump === 0 || (!is_waiting && dump <= 5 && dump_count === 5));
  assertNeverHadChild(server);
  assert.equal(await server.end("SIGINT"), 0);
});
