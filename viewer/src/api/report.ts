import { withQuery, type Backend, type Question, type State } from "./backend";
import { Failure } from "./failure";
import type { Answers, Arguments } from "./questions";

interface ReportData {
  state: State;
  analyses: Record<string, unknown>;
  events: number[][];
  events_left_out: number;
  pictures: Record<string, string>;
}

const SETTINGS_KEY = "heaplapse";

/** What it throws becomes a rejection. */
function later<T>(work: () => T): Promise<T> {
  return Promise.resolve().then(work);
}

function absent(): never {
  throw new Failure("unanswerable", "a report does not have this; open the recording with heaplapse view");
}

export function reportFrom(json: string): Backend {
  const data = JSON.parse(json) as ReportData;
  data.state.tiles.event_count = data.events.length;
  data.state.file.is_growing = false;
  return {
    isReport: true,
    eventsLeftOut: data.events_left_out,
    state: () => later(() => data.state),
    analysis: <N extends Question>(name: N, given: Arguments[N]) =>
      later(
        () =>
          (data.analyses[withQuery(name, Object.fromEntries(Object.entries(given).sort()))] ?? absent()) as Answers[N],
      ),
    events: (from) => later(() => data.events.slice(from)),
    deflatedPicture: (number) =>
      later(() => new Blob([Uint8Array.from(atob(data.pictures[number] ?? absent()), (byte) => byte.charCodeAt(0))])),
    command: () => later(absent),
    loadSettings: () => later(() => JSON.parse(localStorage.getItem(SETTINGS_KEY) ?? "{}") as unknown),
    saveSettings: (settings) => later(() => localStorage.setItem(SETTINGS_KEY, JSON.stringify(settings))),
  };
}
