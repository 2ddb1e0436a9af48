// heaplapse mcp, through the protocol's own client.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Answers } from "../src/api/questions";
import { BUILD, Stage } from "./programs";
import { recordValues } from "./support";

type Given = Record<string, unknown>;
type Paged<N extends keyof Answers> = Answers[N] & { next?: { offset: number }; notes?: string[] };

const MOST_BYTES = 16_000;
const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";

async function start(context: TestContext, stage: Stage, ...words: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const env = stage.environment as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: join(BUILD, "heaplapse"), args: ["mcp", ...words], cwd: stage.folder, env }),
  );
  context.after(() => client.close());
  const call = async (name: string, given: Given) => {
    const result = await client.callTool({ name, arguments: given });
    assert.ok(given.max_bytes || JSON.stringify(result).length < MOST_BYTES, `${name} is too long`);
    return { text: (result.content as { text: string }[])[0]?.text ?? "", isError: result.isError };
  };
  const ask = async <N extends keyof Answers>(name: N, given: Given) => {
    const { text, isError } = await call(name, given);
    assert.equal(isError, false, text);
    return JSON.parse(text) as Paged<N>;
  };
  const refusal = async (name: string, given: Given) => {
    const { text, isError } = await call(name, given);
    assert.equal(isError, true, text);
    return text;
  };
  return { client, call, ask, refusal };
}

function stageOf(context: TestContext): Stage {
  const stage = new Stage();
  context.after(() => stage.close());
  return stage;
}

test("from leaks to path to object, a page at a time, with values only when they are allowed", async (context) => {
  const stage = stageOf(context);
  await recordValues(stage, 4);
  const file = "a.lapse";
  const { client, call, ask, refusal } = await start(context, stage);
  const { tools } = await client.listTools();
  for (const name of "info leaks suspects diff histogram dominators objects object path threads waste sql gclog".split(
    " ",
  ))
    assert.match(tools.find((tool) => tool.name === name)?.description ?? "", /\. (Use|Start)/);
  assert.ok(!tools.some(({ name }) => name === "dump"));

  const leaks = await ask("leaks", { file });
  const id = leaks.suspects[0]?.example_id;
  assert.deepEqual([leaks.verdict, leaks.suspects[0]?.holder], ["leak", "Values.SESSIONS"]);
  assert.ok((await ask("path", { file, id })).paths[0]?.path.includes("Values.SESSIONS"));
  assert.equal((await ask("object", { file, id })).class, "Values$Session");

  for (const [name, key, given, words] of [
    ["histogram", "classes", { class: "java.util.*", top: 25 }, ["--class", "java.util.*"]],
    ["objects", "objects", { class: "Values$Row", top: 500 }, ["--class", "Values$Row"]],
  ] as const) {
    const rows: unknown[] = [];
    for (let offset: number | undefined = 0; offset !== undefined;) {
      const page: Paged<"histogram"> | Paged<"objects"> = await ask(name, { file, ...given, offset });
      rows.push(...((page as unknown as Given)[key] as unknown[]));
      offset = page.next?.offset;
    }
    assert.deepEqual(rows, (stage.json(name, file, ...words) as unknown as Given)[key]);
  }

  const idOf = (type: string) => stage.json("objects", file, "--class", type, "--sort", "retained").objects[0]?.id;
  const secrets = /key-\d|user\d|a duplicate|123456789/;
  const telling: [string, Given][] = [
    ["leaks", {}],
    ["waste", {}],
    ["objects", { class: "Values$Session", values: true }],
    ["object", { id }],
    ["object", { id: idOf("java.util.HashMap"), from: "last" }],
    ["object", { id: idOf("Values$Sample"), from: "last", members: true }],
    ["sql", { query: "SELECT text FROM strings WHERE text LIKE 'user1%'" }],
    ["sql", { query: "SELECT 'user1' FROM strings NATURAL JOIN (SELECT 'user1' AS text)" }],
    ["sql", { query: "SELECT key FROM entries WHERE key LIKE '<i>%'" }],
  ];
  const allowed = await start(context, stage, "--allow-values");
  for (const [name, given] of telling) {
    assert.doesNotMatch((await call(name, { file, ...given })).text, secrets);
    assert.match((await allowed.call(name, { file, ...given })).text, secrets);
  }
  assert.match(await refusal("sql", { file, query: "SELECT * FROM field_values" }), /--allow-values/);
  for (const { name, inputSchema } of tools.filter(({ inputSchema }) => inputSchema.required?.length === 1))
    assert.doesNotMatch((await call(name, { file })).text, secrets, JSON.stringify(inputSchema.required));
});

test("from suspects to threads on HPROF, within its folder, and it outlives bad calls", async (context) => {
  const stage = stageOf(context);
  stage.overflow("local");
  mkdirSync(stage.path("open"));
  copyFileSync(stage.path("oom.hprof"), stage.path("open/a.hprof"));
  copyFileSync("../tests/gclog/logs/jdk25-g1.log", stage.path("open/gc.log"));
  symlinkSync("../oom.hprof", stage.path("open/link.hprof"));
  writeFileSync(stage.path("open/notes.txt"), "not a recording at all, though long enough to be one");
  const { client, ask, refusal } = await start(context, stage, "open");
  const file = "a.hprof";

  for (const outside of ["../oom.hprof", stage.path("oom.hprof"), "link.hprof", "missing.hprof", "-"])
    assert.match(await refusal("info", { file: outside }), /there is no file .* start heaplapse mcp with its folder/);
  assert.match(await refusal("diff", { file, more_files: ["../oom.hprof"] }), /there is no file/);
  assert.match(await refusal("info", { file: "notes.txt" }), /not a heaplapse recording/);
  assert.match(await refusal("info", {}), /`file` takes a path/);
  assert.match(await refusal("leaks", { file }), /suspects/);
  assert.match(await refusal("object", { file }), /needs its id/);
  assert.match(await refusal("histogram", { file, sort: "colour" }), /bytes\|objects/);
  assert.match(await refusal("histogram", { file, colour: 1 }), /no argument `colour`/);
  await assert.rejects(client.callTool({ name: "dump", arguments: { pid: 1 } }), /--allow-pause/);

  const stop = new AbortController();
  const reports: number[] = [];
  const onprogress = ({ progress }: { progress: number }) => reports.push(progress) === 3 && stop.abort();
  const endless = () =>
    client.callTool({ name: "sql", arguments: { file, query: ENDLESS } }, undefined, {
      signal: stop.signal,
      onprogress,
    });
  await Promise.all([assert.rejects(endless()), assert.rejects(endless())]);

  const { suspects, out_of_memory } = await ask("suspects", { file });
  assert.equal(suspects[0]?.holder, "local in Overflowing.local");
  const [thread] = (await ask("threads", { file, name: out_of_memory?.name })).threads;
  assert.ok(
    thread?.frames.some(
      ({ method, locals }) => method === "local" && locals.some(({ retained_bytes }) => retained_bytes > 5e6),
    ),
  );
  assert.equal((await ask("gclog", { file: "gc.log" })).pause_count, 26);
  const cut = await ask("sql", { file, query: "SELECT printf('%.50000c', 'x') AS long" });
  assert.match(String(cut.notes), /only the start of `long`/);
});

test("a dump is offered behind its flag, and what is no request gets an error", async (context) => {
  const stage = stageOf(context);
  const jvm = await stage.jvm("", "Values");
  const { call, ask } = await start(context, stage, "--allow-pause");
  assert.match((await call("dump", { pid: Number(jvm.pid), label: "before" })).text, /"dump":1/);
  assert.equal((await ask("info", { file: "a.lapse" })).dumps[0]?.label, "before");

  const server = stage.start(join(BUILD, "heaplapse"), "mcp");
  assert.match(await server.ask("{"), /-32700/);
  assert.match(await server.ask(`"${"x".repeat(2 << 20)}"`), /-32700/);
  assert.match(await server.ask("[]"), /-32600/);
  assert.match(await server.ask('{"id":"a","method":"resources/list"}'), /"id":"a".*-32601/);
  assert.match(await server.ask('{"id":0,"method":"ping"}\r'), /"id":0,"result":\{\}/);
});
