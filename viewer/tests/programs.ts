// The processes that the tests and the benchmark start. Each ends with its stage.
import { execFileSync, spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Answers } from "../src/api/questions";

/** Relative to viewer/, where they run. */
export const BUILD = resolve(process.env.HEAPLAPSE_BUILD ?? "../build/sanitize");
const AGENT = resolve("../build/libheaplapse-agent.so");
export const JAVA = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin/java") : "java";

export class Program {
  private readonly lines: AsyncIterator<string>;
  private readonly ending: Promise<unknown[]>;

  constructor(private readonly child: ChildProcess) {
    if (!child.stdout) throw new Error("the program has no output");
    this.lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    this.ending = once(child, "exit");
  }

  get pid(): string {
    return String(this.child.pid);
  }

  async read(): Promise<string> {
    const next = await this.lines.next();
    if (next.done) throw new Error(`${this.child.spawnargs.join(" ")} has ended`);
    return next.value;
  }

  tell(line: string): void {
    this.child.stdin?.write(`${line}\n`);
  }

  ask(line: string): Promise<string> {
    this.tell(line);
    return this.read();
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  /** Its exit status. */
  async end(signal: NodeJS.Signals = "SIGTERM"): Promise<unknown> {
    this.signal(signal);
    return (await this.ending)[0];
  }
}

/** A folder, and all that was started in it. */
export class Stage {
  readonly folder = mkdtempSync(join(tmpdir(), "heaplapse-viewer-"));
  private readonly programs: Program[] = [];
  /** A change holds for what is started afterwards. */
  readonly environment: NodeJS.ProcessEnv = {
    ...process.env,
    XDG_CONFIG_HOME: join(this.folder, "config"),
    XDG_CACHE_HOME: join(this.folder, "cache"),
  };
  private readonly options = { cwd: this.folder, env: this.environment };

  path(name: string): string {
    return join(this.folder, name);
  }

  start(command: string, ...words: string[]): Program {
    const program = new Program(spawn(command, words, { ...this.options, stdio: ["pipe", "pipe", "ignore"] }));
    this.programs.push(program);
    return program;
  }

  heaplapse(...words: string[]): string {
    return execFileSync(join(BUILD, "heaplapse"), words, {
      ...this.options,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
    });
  }

  json<N extends keyof Answers>(question: N, ...words: string[]): Answers[N] {
    return JSON.parse(this.heaplapse(question, ...words, "--json")) as Answers[N];
  }

  /** Once it is ready. It is recorded to a.lapse, on request. */
  async jvm(options: string, ...words: string[]): Promise<Program> {
    const jvm = this.start(
      JAVA,
      `-agentpath:${AGENT}=file=a.lapse,interval=off,${options}`,
      "-cp",
      join(BUILD, "fixtures"),
      ...words,
    );
    await jvm.read();
    return jvm;
  }

  /** Runs java-fixtures/Overflowing.java until it has left oom.hprof. */
  overflow(way: string): void {
    const flags = [
      "-Xmx16m",
      "-XX:+HeapDumpOnOutOfMemoryError",
      "-XX:+ExitOnOutOfMemoryError",
      "-XX:HeapDumpPath=oom.hprof",
    ];
    spawnSync(JAVA, [...flags, "-cp", join(BUILD, "fixtures"), "Overflowing", way], this.options);
  }

  async viewer(...words: string[]): Promise<{ server: Program; url: string }> {
    const server = this.start(join(BUILD, "heaplapse"), "view", ...words);
    return { server, url: await server.read() };
  }

  async tileServer(tiles: number): Promise<{ server: Program; address: string }> {
    const server = this.start(join(BUILD, "bench/tile-server"), String(tiles));
    return { server, address: await server.read() };
  }

  async close(): Promise<void> {
    for (const program of this.programs.reverse()) await program.end();
    rmSync(this.folder, { recursive: true });
  }
}
