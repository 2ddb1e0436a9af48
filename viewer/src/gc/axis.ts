// A GC log's axis of time, in seconds, and the dumps on it.
import { withKeys } from "../api/optional-keys";
import type { Dump, GcLog, Info } from "../api/questions";
import { clockTime, count } from "../format";

export type Range = [from: number, to: number];

export interface PlacedDump extends Dump {
  at: number;
}

export interface Axis {
  whole: Range;
  dumps: PlacedDump[];
  /** How far its zero is past a whole hour of the clock. */
  phase: number;
  label: (at: number, width: number) => string;
}

const STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];
const HOUR = 3600;

/** At round times of the clock, and no more than `most`. */
export function ticksIn([from, to]: Range, { phase }: Axis, most: number): number[] {
  const least = (to - from) / Math.max(1, most);
  const step = STEPS.find((each) => each >= least) ?? HOUR * Math.ceil(least / HOUR);
  const first = Math.ceil((from + phase) / step) * step - phase;
  return Array.from({ length: Math.floor((to - first) / step) + 1 }, (_, index) => first + index * step);
}

const SAME_START_MS = 2000;

function labelFor(log: GcLog, origin: number | undefined): Axis["label"] {
  if (log.from_s === undefined) return (at) => (Number.isInteger(at) ? `event ${count(at)}` : "");
  if (origin === undefined)
    return (at, width) => (width > 7200 ? `${Number((at / 3600).toFixed(2))} h` : `${Number(at.toFixed(3))} s`);
  return (at, width) => {
    const time = new Date(Math.round(origin + at * 1000));
    if (width > 86_400) return `${time.toLocaleDateString()} ${clockTime(+time).slice(0, 5)}`;
    return clockTime(+time) + (width < 12 ? `.${String(time.getMilliseconds()).padStart(3, "0")}` : "");
  };
}

/** A log that has only uptime is taken to be of the recording's JVM. */
export function axisOf(log: GcLog, recording?: Info): Axis {
  const { heap, pauses, concurrent, stalls } = withKeys(log, "chart").chart;
  const lastEvent = Math.max(...[heap, pauses, concurrent, stalls].map((points) => points.at(-1)?.[1] ?? 0));
  const [from, to] = [log.from_s ?? 0, log.to_s ?? lastEvent + 1];
  const jvmStart = Number(recording?.properties.jvm_start_ms) || undefined;
  const origin = log.origin_ms ?? (log.axis_is_uptime && log.runs === 1 ? jvmStart : undefined);
  const isSameJvm = Math.abs((origin ?? NaN) - (jvmStart ?? NaN)) < SAME_START_MS;
  const dumps = (recording?.dumps ?? [])
    .map((dump) => ({ ...dump, at: (dump.time_ms - (origin ?? NaN)) / 1000 }))
    .filter(({ at }) => isSameJvm || (at >= from && at <= to));
  const first = Math.min(from, dumps[0]?.at ?? from);
  const last = Math.max(to, first + 0.001, ...dumps.slice(-1).map(({ at, pause_ms }) => at + pause_ms / 1000));
  return { whole: [first, last], dumps, phase: ((origin ?? 0) / 1000) % HOUR, label: labelFor(log, origin) };
}
