// What the page needs from outside: a server answers it, or the data inside a report.
import type { Answers, Arguments } from "./questions";

export type Question = keyof Answers;

export type Params = Record<string, string | undefined>;

export interface Progress {
  is_waiting: boolean;
  dump: number;
  dump_count: number;
}

export interface Filter {
  enabled: boolean;
  delay_ms: number;
  pause: boolean;
  period: number;
}

export interface TileSource {
  run: number;
  is_server: boolean;
  address: string;
  phase: "idle" | "running" | "pausing" | "paused" | "stepping" | "ended" | "failed";
  message: string;
  filters: Filter[];
  event_count: number;
  name?: string;
  info?: string;
  event_names?: string[];
  spaces?: { name: string; is_main: boolean }[];
}

export interface State {
  file: {
    kind: "none" | "recording" | "trace";
    name: string;
    pid: number;
    is_growing: boolean;
    file_bytes: number;
    /** How many HPROF files there are, if there are several. The others' questions are then about the latest. */
    compared_files: number;
    /** These two are from --from and --to, or 0. */
    first_dump: number;
    last_dump: number;
  };
  log?: { name: string; files: number; file_bytes: number };
  tiles: TileSource;
}

export interface Asking {
  /** The version of the file. The server remembers an answer until this changes. */
  asOf: string;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

/** Its promises reject with a Failure. */
export interface Backend {
  isReport: boolean;
  eventsLeftOut: number;
  state(): Promise<State>;
  analysis<N extends Question>(name: N, given: Arguments[N], asking: Asking): Promise<Answers[N]>;
  events(from: number): Promise<number[][]>;
  deflatedPicture(number: number): Promise<Blob>;
  command(path: string, body?: unknown): Promise<void>;
  loadSettings(): Promise<unknown>;
  saveSettings(settings: unknown): Promise<void>;
}

export function withQuery(path: string, params: Params): string {
  const given = Object.entries(params).filter((pair): pair is [string, string] => Boolean(pair[1]));
  const query = new URLSearchParams(given).toString();
  return query ? `${path}?${query}` : path;
}
