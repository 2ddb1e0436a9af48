// The state of the server and of the recording, kept up to date.
import { computed, signal } from "@preact/signals";
import type { State } from "../api/backend";
import { failureOf, messageOf, type Failure } from "../api/failure";
import type { Info } from "../api/questions";
import { reportFrom } from "../api/report";
import { server } from "../api/server";

const POLL_MS = 300;
const LOG_AGAIN_MS = 3000;

const embedded = document.getElementById("report")?.textContent;
export const backend = embedded ? reportFrom(embedded) : server;

export const state = signal<State | undefined>(undefined);
export const info = signal<Info | undefined>(undefined);
export const infoFailure = signal<Failure | undefined>(undefined);
export const isServerLost = signal(false);
/** Of the user's last command. */
export const complaint = signal("");

export const dumps = computed(() => info.value?.dumps ?? []);
export const dumpCount = computed(() => dumps.value.length);

/** The numbers have gaps where the agent has dropped dumps. */
export const dumpByNumber = computed(() => new Map(dumps.value.map((each) => [each.dump, each])));
export const lastDump = computed(() => dumps.value.at(-1)?.dump ?? 0);

/** It changes whenever a dump comes or goes. */
export const dumpsVersion = computed(() => lastDump.value * 2 ** 21 + dumpCount.value);

/** The numbers of the dumps that are kept, from the first up to this one. */
export const dumpsUpTo = (number: number) => dumps.value.map(({ dump }) => dump).filter((dump) => dump <= number);

/** From HPROF: one moment, whose objects have no identity. */
export const isImported = computed(() => dumps.value[0]?.engine === "hprof");

/** The number of the dump that is kept before this one. */
export const dumpBefore = (number: number) => dumpsUpTo(number - 1).at(-1);

export const comparesFiles = computed(() => Boolean(state.value?.file.compared_files));
export const hasValues = computed(() => info.value?.properties.values === "on");
export const hasLog = computed(() => Boolean(state.value?.log));

export type Material = "dumps" | "changes" | "log" | "calls" | "values";
export const materials = computed(() => {
  const tracesCalls = (info.value?.properties.calls ?? "off") !== "off" && !backend.isReport;
  const has = {
    dumps: dumpCount.value > 0,
    changes: dumpCount.value > 0 && (comparesFiles.value || !(isImported.value || backend.isReport)),
    values: dumpCount.value > 0 && hasValues.value,
    log: hasLog.value,
    calls: tracesCalls && (dumpCount.value > 0 || !info.value?.truncated),
  };
  return (Object.keys(has) as Material[]).filter((material) => has[material]);
});

/** The log's size, which is let change only now and then: each change reads it all again. */
export const logVersion = signal(0);

let logNotedAt = -Infinity;
let stateText = "";
let infoVersion = "";
let isReadingInfo = false;

async function refreshInfo({ file }: State): Promise<void> {
  const version = `${file.file_bytes}-${file.is_growing}`;
  if (file.kind !== "recording" || version === infoVersion || isReadingInfo) return;
  isReadingInfo = true;
  try {
    const fresh = await backend.analysis("info", {}, { asOf: version });
    if (JSON.stringify(fresh) !== JSON.stringify(info.value)) info.value = fresh;
    infoFailure.value = undefined;
    infoVersion = version;
  } catch (error) {
    const failure = failureOf(error);
    // A lost connection says nothing of the file, so the next poll asks again.
    if (failure.code !== "unreachable" && failure.code !== "forbidden") {
      infoFailure.value = failure;
      infoVersion = version;
    }
  }
  isReadingInfo = false;
}

async function refresh(): Promise<void> {
  try {
    const fresh = await backend.state();
    const text = JSON.stringify(fresh);
    if (performance.now() - logNotedAt > LOG_AGAIN_MS) {
      logVersion.value = fresh.log?.file_bytes ?? 0;
      logNotedAt = performance.now();
    }
    if (text !== stateText) state.value = fresh;
    stateText = text;
    isServerLost.value = false;
    void refreshInfo(fresh);
  } catch {
    isServerLost.value = true;
    infoVersion = "";
  }
}

export async function followSession(): Promise<void> {
  await refresh();
  if (!backend.isReport) setTimeout(() => void followSession(), isServerLost.value ? 5 * POLL_MS : POLL_MS);
}

export async function command(path: string, body?: unknown): Promise<void> {
  complaint.value = "";
  await backend.command(path, body).catch((error) => (complaint.value = messageOf(error)));
  await refresh();
}
